//! The tail of an engine's line is barely looked at, and may stop short of its point.

use crate::{
    chess::{Game, Score},
    coach::Analyst,
    search::RankedLine,
};

const PLIES: usize = 14;
/// Of a position's budget, for each search.
const SHARE: f64 = 0.1;
/// Points of win percent. A score that moves further shows a poor move, after which the line proves nothing.
const MAX_DRIFT: f64 = 15.0;

/// The line with a fresh search after every second move, for as long as those bear out its score.
pub fn play_out(game: &Game, line: &RankedLine, analyst: &mut Analyst) -> RankedLine {
    let (mut current, mut ahead) = (game.clone(), line.moves.clone());
    let played = |current: &Game| current.moves()[game.moves().len()..].to_vec();
    while !ahead.is_empty() {
        ahead.drain(..ahead.len().min(2)).for_each(|m| current.play(m));
        let (status, plies) = (current.status(), played(&current).len());
        if status.outcome.is_some() || status.can_claim_draw || plies >= PLIES {
            break;
        }
        let next = analyst.best(&current, SHARE);
        let score = if plies % 2 == 0 { next.score } else { -next.score };
        // A mate that the first search did not see may not be forced.
        let agrees = matches!(score, Score::Cp(_))
            && (score.win_percent() - line.score.win_percent()).abs() <= MAX_DRIFT;
        if !agrees || analyst.is_degraded() {
            break;
        }
        ahead = next.moves;
    }
    RankedLine { moves: played(&current), ..*line }
}
