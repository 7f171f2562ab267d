//! Chooses among the answers of several threads.

use super::Report;
use crate::chess::Score;

/// Added to each thread's lead over the lowest score, so that every thread has a say.
const LEAST_VOTE_CP: i32 = 10;

/// The answer whose move has the most votes, each weighed by its depth and its score. A thread that has proved a
/// mate needs no votes. The main thread's answer comes first, and wins ties.
pub fn elect(mut reports: Vec<Report>) -> Report {
    let centipawns = |report: &Report| report.best().score.capped_cp();
    let lowest = reports.iter().map(centipawns).min().unwrap_or(0);
    let standing = |report: &Report| {
        let allies = reports.iter().filter(|other| other.best().moves[0] == report.best().moves[0]);
        let votes: i64 = allies
            .map(|ally| i64::from(centipawns(ally) - lowest + LEAST_VOTE_CP) * i64::from(ally.depth))
            .sum();
        let mate = match report.best().score {
            Score::Mate(moves) if moves > 0 => Some(-moves),
            _ => None,
        };
        (mate, votes, report.depth)
    };
    let winner = (0..reports.len()).rev().max_by_key(|&index| standing(&reports[index])).unwrap_or(0);
    let (depth, stopped_by) = (reports[0].depth, reports[0].stopped_by);
    // An answer shallower than the main thread's would claim a depth that it does not have.
    let elected = reports.swap_remove(if reports[winner].depth < depth { 0 } else { winner });
    Report { depth, stopped_by, ..elected }
}
