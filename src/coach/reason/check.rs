//! The third stage: a claim must hold in most of the sensible lines, and must be the fault's own doing.

use shakmaty::{Move, Position};

use super::{
    candidate::{Basis, Candidate},
    evidence::{Branch, Evidence},
    facts::{Claim, PieceKind, ReasonKind},
    propose::concepts,
    settled::{PAWN, SettledLine},
    tactic::Tactic,
    topics::{Concept, Theme},
};
use crate::chess::Score;

pub fn keep_sound(mut candidates: Vec<Candidate>, evidence: &Evidence) -> Vec<Candidate> {
    let claims_by_line = |branch: &Branch| concepts::claims_by_line(branch, evidence.opposite(branch));
    let claims: Vec<Vec<Vec<Claim>>> = evidence.branches.iter().map(claims_by_line).collect();
    candidates.retain_mut(|candidate| {
        let branch = &evidence.branches[candidate.branch];
        let holds_in = |index: usize| match &candidate.basis {
            Basis::Forced | Basis::MaterialLead(_) => true,
            Basis::Gain { credit, .. } => candidate.reason.material > 0 || wins_in(branch, index, *credit),
            // A motif of the first move stands on the board whatever follows.
            Basis::Motif(tactic) => {
                branch.lines[index].starts_with(&tactic.moves[..candidate.facts().moves.len()])
            }
            Basis::Concept { claim, .. } => claims[candidate.branch][index].contains(claim),
        };
        // The engine's own line was searched most deeply, so it counts twice.
        let votes = (0..branch.lines.len()).chain([0]).filter(|&index| holds_in(index)).count();
        candidate.support = votes as f64 / (branch.lines.len() + 1) as f64;
        candidate.support >= 0.5
            && (matches!(candidate.basis, Basis::Forced)
                || candidate.facts().moves.is_empty()
                || !comes_anyway(evidence, branch))
            && candidate.tactic().is_none_or(|it| is_the_faults_doing(it, evidence, branch))
    });
    let is_needed: Vec<bool> =
        candidates.iter().map(|it| !candidates.iter().any(|other| says_more(other, it))).collect();
    let mut candidates: Vec<_> =
        candidates.into_iter().zip(is_needed).filter_map(|(it, is_needed)| is_needed.then_some(it)).collect();
    // Two branches can lead to one sentence about the fault itself.
    let mut texts = std::collections::HashSet::new();
    candidates.iter_mut().for_each(|candidate| candidate.reason.word(Default::default()));
    candidates.retain(|candidate| texts.insert(candidate.reason.text.clone()));
    candidates
}

/// Whether `other` makes the candidate needless, by saying what matters more about the same moves.
fn says_more(other: &Candidate, candidate: &Candidate) -> bool {
    let (facts, claim) = (candidate.facts(), candidate.claim());
    let is_result = match other.basis {
        Basis::Forced => other.reason.theme != Theme::Mate,
        // Two attacks at once may be all that there is to see of a tactic.
        _ => other.reason.material >= 2 && (claim != Claim::DoubleAttack || other.claim() == Claim::Fork),
    };
    let is_less = match &candidate.basis {
        Basis::Concept { .. } => true,
        // A pawn that falls later is a detail of a draw or of a won ending.
        Basis::Gain { tactic, .. } => matches!(other.basis, Basis::Forced) && tactic.gain <= PAWN,
        _ => false,
    };
    if is_result && is_less && other.branch == candidate.branch {
        return true;
    }
    let is_same_move = other.branch == candidate.branch && other.facts().moves == facts.moves;
    is_same_move
        && matches!(candidate.basis, Basis::Concept { .. })
        && if is_capture(claim) {
            is_capture(other.claim()) && matches!(other.basis, Basis::Gain { .. })
        } else if facts.also_takes.is_some() {
            // Material comes before position.
            is_capture(other.claim())
                && !matches!(claim, Claim::MateThreat | Claim::DoubleAttack)
                && !(claim == Claim::Saves && facts.targets[0].role != PieceKind::Pawn)
        } else {
            claim == Claim::KeyMove
                && other.reason.side_line.is_some()
                && matches!(other.reason.concept, Some(Concept::Initiative | Concept::LooseMaterial))
                && other.claim() != claim
        }
}

fn is_capture(claim: Claim) -> bool {
    matches!(claim, Claim::Capture | Claim::HangingPiece | Claim::Recapture)
}

/// Whether the opponent answers the best move in the same way, and wins as much.
fn comes_anyway(evidence: &Evidence, branch: &Branch) -> bool {
    branch.kind == ReasonKind::Allowed
        && branch.key_move().is_some_and(|key| key.to() != evidence.fault.played.to())
        && evidence.opposite(branch).lines[0].get(1).copied() == branch.key_move()
        && evidence.material_edge(branch) < f64::from(PAWN)
}

fn wins_in(branch: &Branch, index: usize, credit: i32) -> bool {
    let line = &branch.settled[index];
    let gain = line.gain(branch.winner()).max(line.gain_at(line.first_quiet_ply(), branch.winner()));
    gain + credit >= PAWN || Tactic::whole(&branch.game, &branch.lines[index]).mates()
}

fn is_the_faults_doing(tactic: &Tactic, evidence: &Evidence, branch: &Branch) -> bool {
    let (fault, opposite) = (evidence.fault, evidence.opposite(branch));
    // Material is beside the point for a side that is mated, or mates, whichever move is played.
    let is_decided = matches!(opposite.score, Score::Mate(..0)) || matches!(branch.score, Score::Mate(..0));
    let costs_nothing = evidence.material_edge(branch) < f64::from(PAWN / 2);
    let falls_anyway = costs_nothing && opposite.settled.iter().all(|line| prize_falls_in(line, tactic));
    let is_won_back = costs_nothing && tactic.gain > PAWN && branch.mean_gain() < 0.0;
    let happens_anyway = match branch.kind {
        ReasonKind::Allowed => branch.after_the_best.as_ref().is_some_and(|other| {
            let is_good = other.line.score.capped_cp() + fault.best.score.capped_cp() >= -PAWN / 2;
            is_good && other.tactic(fault.game.position()).is_some_and(|too| too.gain >= tactic.gain)
        }),
        // A move does not miss what it takes itself.
        _ => {
            let (played, takes_it) = (&opposite.settled[0], |m: Move| m.to() == fault.played.to());
            fault.played.is_capture()
                && tactic.winners_moves().any(|(_, m)| takes_it(m))
                && played.gain_at(played.quiet[0], fault.game.position().turn()) >= tactic.gain
        }
    };
    !(is_decided || falls_anyway || is_won_back || happens_anyway)
}

pub fn prize_falls_in(other: &SettledLine, tactic: &Tactic) -> bool {
    tactic.prize().is_some_and(|prize| {
        other.moves_of(tactic.winner).any(|m| m.to() == prize.to() && m.capture() == prize.capture())
    })
}
