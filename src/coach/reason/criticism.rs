//! Takes a fault through the four stages.

use shakmaty::{Position, Role};

use super::{
    candidate::Candidate,
    check,
    evidence::Evidence,
    facts::{Claim, ReasonKind},
    fault::Fault,
    propose::{self, forced},
    rank::{self, features, model::Row},
    settled::PAWN,
    topics::Theme,
    types::{Flag, Reason},
};
use crate::{
    chess::{Game, Score, exchange},
    coach::Analyst,
    search::RankedLine,
};

const MAX_REASONS: usize = 3;
/// A move that costs fewer centipawns than this gave its piece up on purpose.
const OVERSIGHT_CP: i32 = 150;
/// Scores level off beyond this, where a whole piece may move them by only a third of that.
const SATURATED_CP: i32 = 1_500;

/// What there is to say against a move.
#[derive(Default)]
pub struct Criticism {
    /// The one that most likely makes the point first.
    pub reasons: Vec<Reason>,
    pub flags: Vec<Flag>,
}

impl Fault<'_> {
    pub fn reasons(self, analyst: &mut Analyst) -> Vec<Reason> {
        self.criticism(analyst).reasons
    }

    /// For a move that is known to be bad.
    pub fn criticism(self, analyst: &mut Analyst) -> Criticism {
        let evidence = Evidence::gather(self, analyst);
        let mut candidates = ranked(&evidence);
        candidates.retain(|it| {
            is_oversight(it, &evidence, PAWN) || is_sure_to_queen(it, &evidence) || rank::is_confident(it)
        });
        tell(candidates)
    }

    /// For a move that no label faults: only a short mate or a whole piece is worth a word.
    pub fn oversights(self, analyst: &mut Analyst) -> Criticism {
        let takes_a_piece = |game: &Game, line: &RankedLine| {
            let position = game.position();
            line.moves
                .first()
                .is_some_and(|&m| exchange::gain(position.board(), position.turn(), m) >= 2 * PAWN)
        };
        let is_saturated = matches!(self.best.score, Score::Cp(cp) if cp.abs() >= SATURATED_CP);
        let least_drop = if is_saturated { OVERSIGHT_CP / 3 } else { OVERSIGHT_CP };
        let may_be_material = self.drop_cp() >= least_drop
            && (takes_a_piece(self.game, self.best) || takes_a_piece(&self.after(), self.reply));
        let is_short = |line: &RankedLine| matches!(line.score, Score::Mate(1..=forced::SHORT_MATE));
        let may_be_mate = (forced::allows_mate(self) && is_short(self.reply))
            || (forced::misses_mate(self) && is_short(self.best));
        if !may_be_material && !may_be_mate {
            return Criticism::default();
        }
        let evidence = Evidence::gather(self, analyst);
        let mut candidates = ranked(&evidence);
        candidates.retain(|it| {
            is_oversight(it, &evidence, OVERSIGHT_CP) && (may_be_material || it.reason.theme == Theme::Mate)
        });
        tell(candidates)
    }

    /// Every candidate that passes the checks, with what the model sees of it: the material of its training.
    pub fn candidates(self, analyst: &mut Analyst) -> Vec<(Reason, Row)> {
        let evidence = Evidence::gather(self, analyst);
        let candidates = check::keep_sound(propose::candidates(&evidence), &evidence);
        let rows = features::of_all(&candidates, &evidence);
        candidates.into_iter().map(|candidate| candidate.reason).zip(rows).collect()
    }
}

fn ranked(evidence: &Evidence) -> Vec<Candidate> {
    rank::by_confidence(check::keep_sound(propose::candidates(evidence), evidence), evidence)
}

/// Whether it has a flag, for a mate or for a piece that makes a difference of `least_cp` in material. A piece that is
/// soon won back makes none, nor does one that was trapped or pinned before.
fn is_oversight(candidate: &Candidate, evidence: &Evidence, least_cp: i32) -> bool {
    let edge = evidence.material_edge(&evidence.branches[candidate.branch]);
    candidate.flag.is_some() && (candidate.reason.theme == Theme::Mate || edge >= f64::from(least_cp))
}

/// Whether a pawn promotes and wins a rook's worth in every line. The model has seen too few to tell them from the
/// other large and slow gains, which it rightly doubts.
fn is_sure_to_queen(candidate: &Candidate, evidence: &Evidence) -> bool {
    let (branch, rook) = (&evidence.branches[candidate.branch], exchange::value(Role::Rook));
    candidate.claim() == Claim::Promotion
        && branch.settled.iter().all(|line| line.gain(branch.winner()) >= rook)
        && evidence.material_edge(branch) >= f64::from(rook)
}

/// One reason for what the move allowed and one for what it missed, and another only for a flag of its own.
fn tell(candidates: Vec<Candidate>) -> Criticism {
    let mut told = Criticism::default();
    let mut kinds: Vec<ReasonKind> = Vec::new();
    for Candidate { reason, flag, .. } in candidates {
        let flag = flag.filter(|flag| !told.flags.contains(flag));
        if told.reasons.len() < MAX_REASONS && (flag.is_some() || !kinds.contains(&reason.kind)) {
            kinds.push(reason.kind);
            told.flags.extend(flag);
            told.reasons.push(reason);
        }
    }
    told
}
