//! The material that a branch wins, at once or slowly.

use shakmaty::{Chess, Move, Position, Role};

use super::{side_line, tactical};
use crate::{
    chess::{Score, exchange},
    coach::reason::{
        candidate::{Basis, Candidate},
        evidence::{Branch, Evidence},
        facts::ReasonKind,
        settled::{PAWN, SettledLine},
        tactic::Tactic,
        topics::{Concept, Motif, Theme},
        types::{Flag, Reason},
    },
};

/// A longer line is no explanation for a student.
const MOST_QUOTED_PLIES: usize = 11;
/// Other defences are tried only at the first three turns.
const MOST_PROVED_PLIES: usize = 7;
const MOST_PLIES_FOR_A_PAWN: usize = 7;

pub fn of_fault(evidence: &Evidence, branch: &Branch) -> Vec<Candidate> {
    let (fault, Some(key)) = (evidence.fault, branch.key_move()) else { return Vec::new() };
    // A capture that the best line matches, as in taking back, is no credit against what the move then loses.
    let taken = exchange::immediate_gain(fault.played);
    let was_due = branch.kind == ReasonKind::Allowed
        && taken > 0
        && f64::from(taken - PAWN / 2) <= evidence.opposite(branch).mean_gain()
        && key.to() != fault.played.to();
    let (baseline, credit) =
        if was_due { (branch.game.position(), taken) } else { (fault.game.position(), 0) };
    let gain = |(reason, tactic): (Reason, Tactic)| {
        let flag = if branch.kind == ReasonKind::Allowed { Flag::HungPiece } else { Flag::MissedFreePiece };
        let flag = (reason.material > 0 && takes_a_piece(&tactic)).then_some(flag);
        let reason = side_line::behind_the_gain(reason, branch);
        Candidate { flag, ..Candidate::new(reason, Basis::Gain { tactic: Box::new(tactic), credit }) }
    };
    let won = proved(branch, baseline).or_else(|| likely(branch, baseline));
    // What falls on the way to a mate is no gain of its own, unless the first move takes it.
    let won = won
        .filter(|(_, tactic)| !matches!(branch.score, Score::Mate(1..)) || tactic.moves.len() == 1)
        .map(gain);
    // A tactic can cost the game though it comes out about even in material, as when a piece goes for pawns.
    let is_proved = won.as_ref().is_some_and(|won| won.reason.material > 0);
    let motif =
        Tactic::until_prize(&branch.game, &branch.lines[0]).filter(|_| !is_proved).and_then(|tactic| {
            let reason = tactical::motif(branch.kind, &tactic, branch.score)?;
            Some(Candidate::new(reason, Basis::Motif(Box::new(tactic))))
        });
    won.into_iter().chain(motif).chain(lead(evidence, branch).filter(|_| !is_proved)).collect()
}

/// The gain against the sensible defence that keeps most, if the line is forcing and no defence keeps everything.
pub fn proved(branch: &Branch, baseline: &Chess) -> Option<(Reason, Tactic)> {
    let of_line = |line: &Vec<Move>| Tactic::new(&branch.game, line, baseline);
    let mut tactic = Some(of_line(&branch.lines[0])).filter(|main| {
        main.gain >= PAWN
            && main.is_forcing()
            && main.moves.len() <= MOST_PROVED_PLIES
            && is_fair(main, branch)
    })?;
    for (line, settled) in branch.lines.iter().zip(&branch.settled).skip(1) {
        let (other, lead) =
            (of_line(line), |position: &Chess| exchange::balance(position.board(), branch.winner()));
        // A defence that is mated has kept nothing, nor has one that only takes longer to lose as much.
        let keeps_more = other.gain.max(lead(settled.end()) - lead(baseline)) < tactic.gain;
        if keeps_more && !Tactic::whole(&branch.game, line).mates() {
            tactic = other;
        }
    }
    if tactic.gain < PAWN {
        return None;
    }
    let if_taken = side_line::if_taken(branch, &tactic, baseline);
    let reason = tactical::gain(branch.kind, &tactic, if_taken.as_ref(), branch.score);
    Some((side_line::with_capture(reason, branch, if_taken.as_ref()), tactic))
}

/// The quickest way in which a line wins material. The checks then ask whether most lines do.
fn likely(branch: &Branch, baseline: &Chess) -> Option<(Reason, Tactic)> {
    let of_line = |line: &Vec<Move>| {
        let quick = Some(Tactic::new(&branch.game, line, baseline)).filter(|tactic| tactic.gain >= PAWN);
        quick.or_else(|| Tactic::slow(&branch.game, line, baseline))
    };
    let tactic = (branch.lines.iter().filter_map(of_line))
        .filter(|tactic| {
            is_fair(tactic, branch)
                && tactic.idle_moves() <= 1
                && (tactic.gain > PAWN || tactic.moves.len() <= MOST_PLIES_FOR_A_PAWN)
        })
        .filter(|tactic| tactic.proof.len() <= MOST_QUOTED_PLIES && !matches!(branch.score, Score::Mate(1..)))
        .min_by_key(|tactic| tactic.moves.len())?;
    let reason = tactical::likely_gain(branch.kind, &tactic, branch.score);
    let if_taken = side_line::if_taken(branch, &tactic, baseline);
    Some((side_line::with_capture(reason, branch, if_taken.as_ref()), tactic))
}

/// An attack or a capture in a branch that wins material is how that tactic starts, so it has the tactic's `motifs`.
pub fn as_part_of_a_tactic(candidate: Candidate, branch: &Branch, motifs: &[Motif]) -> Candidate {
    let is_a_blow = matches!(candidate.reason.concept, Some(Concept::Initiative | Concept::LooseMaterial));
    if !is_a_blow || branch.mean_gain() < f64::from(PAWN) {
        return candidate;
    }
    let reason = candidate.reason.with_motifs(motifs.iter().copied());
    Candidate {
        reason: Reason { theme: Theme::Material, concept: Some(Concept::LooseMaterial), ..reason },
        ..candidate
    }
}

/// Whether the loser gives nothing away but to meet the key move's threat.
fn is_fair(tactic: &Tactic, branch: &Branch) -> bool {
    tactic.first_gift().is_none_or(|index| {
        index == 1
            && side_line::threat(branch).is_some_and(|it| it.mates() || it.gain >= tactic.gain.max(2 * PAWN))
    })
}

/// The first exchange is over and the winner is ahead, where the opposite branch would have left it less.
fn lead(evidence: &Evidence, branch: &Branch) -> Option<Candidate> {
    let (line, key, winner) = (&branch.settled[0], branch.key_index(), branch.winner());
    let ply = line.quiet.iter().copied().find(|&ply| ply > key).filter(|&ply| ply <= key + 5)?;
    let lead = |line: &SettledLine, ply: usize| exchange::balance(line.positions[ply].board(), winner);
    let is_kept = branch.settled.iter().all(|other| lead(other, other.first_quiet_ply()) >= lead(line, ply));
    let follows_a_capture = line.moves[..ply].iter().any(|m| m.is_capture());
    (lead(line, ply) >= PAWN
        && is_kept
        && follows_a_capture
        && evidence.material_edge(branch) >= f64::from(PAWN / 2))
    .then(|| {
        let reason = tactical::lead(branch.kind, &branch.game, &line.moves[key..ply], branch.score);
        Candidate::new(reason, Basis::MaterialLead(lead(line, ply)))
    })
}

/// One capture that wins a whole piece, for a pawn at most.
fn takes_a_piece(tactic: &Tactic) -> bool {
    let first = tactic.moves[0];
    let is_whole_piece = tactic.gain >= 3 * PAWN || (tactic.gain >= 2 * PAWN && tactic.won.rook == 0);
    is_whole_piece
        && first.capture().is_some_and(|role| role != Role::Pawn)
        && exchange::gain(tactic.board(0), tactic.winner, first) >= 2 * PAWN
}
