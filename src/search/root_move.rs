//! What is known of each move at the root, and how the moves are ranked.

use std::cmp::Reverse;

use shakmaty::{Move, Role};

use super::{
    Tuning,
    tablebase::RootVerdict,
    value::{self, INFINITY},
};

#[derive(Clone)]
pub struct RootMove {
    /// The move, then what follows it.
    pub line: Vec<Move>,
    /// The latest score that is not just an upper bound, and the depth that gave it.
    pub score: i32,
    scored_at: i32,
    /// An upper bound that a search has found since then.
    pub ceiling: i32,
    pub nodes: u64,
    verdict: Option<RootVerdict>,
}

impl RootMove {
    pub fn new(m: Move, score: i32, verdict: Option<RootVerdict>) -> Self {
        Self { line: vec![m], score, scored_at: 0, ceiling: INFINITY, nodes: 0, verdict }
    }

    pub fn set_score(&mut self, score: i32, depth: i32) {
        (self.score, self.scored_at, self.ceiling) = (score, depth, INFINITY);
    }

    /// Moves of a better class by the endgame tables come first, whatever the search thinks.
    pub fn class(&self) -> i32 {
        self.verdict.map_or(0, |verdict| verdict.class)
    }

    pub fn reported_score(&self) -> i32 {
        match self.verdict {
            Some(verdict) if verdict.score == 0 || value::plies_to_mate(self.score).is_none() => {
                verdict.score
            }
            _ => self.score,
        }
    }

    pub fn underpromotes(&self) -> bool {
        self.line[0].promotion().is_some_and(|role| role != Role::Queen)
    }

    /// Whether it queens the pawn that `other` underpromotes, on the same square.
    fn is_queening_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.line[0], other.line[0]);
        let same_squares = (ours.from(), ours.to()) == (theirs.from(), theirs.to());
        same_squares && other.underpromotes() && !self.underpromotes()
    }
}

/// By how much an underpromotion must beat queening. Two searches of what is really the same position differ by
/// noise, which grows with the score; a mate is exact. Where queening wins easily, only a mate beats it.
fn underpromotion_margin(score: i32, tuning: &Tuning) -> i32 {
    if value::is_decisive(score) {
        0
    } else if score >= tuning.easy_win {
        value::LEAST_WIN - 1 - score
    } else {
        tuning.underpromotion_margin + score.abs() * tuning.underpromotion_share / 256
    }
}

/// The score that `moves[index]` must beat to replace the first, where any other move must beat `alpha`.
pub fn bar(moves: &[RootMove], index: usize, alpha: i32, tuning: &Tuning) -> i32 {
    let (candidate, margin) = (&moves[index], underpromotion_margin(alpha, tuning));
    if candidate.is_queening_of(&moves[0]) && moves[0].score == alpha {
        let wins_easily = alpha >= tuning.easy_win && !value::is_decisive(alpha);
        if wins_easily { tuning.easy_win - 1 } else { alpha - margin - 1 }
    } else if candidate.underpromotes() && moves.iter().any(|other| other.is_queening_of(candidate)) {
        alpha + margin
    } else {
        alpha
    }
}

/// Puts the best first, after a search to `depth` that may have been stopped part way.
pub fn rank(lines: &mut [RootMove], depth: i32, tuning: &Tuning) {
    // The lines that this depth reached were each the best of what was left, so an older score cannot be higher.
    let reached = lines.iter().filter(|line| line.scored_at == depth).map(|line| line.score).min();
    for index in 0..lines.len() {
        let line = &lines[index];
        let queening = lines.iter().find(|other| other.is_queening_of(line)).map(|other| other.score);
        let limit = match reached {
            Some(least) if line.scored_at < depth => Some(least.min(line.ceiling)),
            _ => queening.filter(|&score| line.score <= score + underpromotion_margin(score, tuning)),
        };
        lines[index].score = line.score.min(limit.unwrap_or(INFINITY));
    }
    lines.sort_by_key(|line| Reverse((line.class(), line.score, line.scored_at, !line.underpromotes())));
}
