//! Scores inside the search: centipawns for the side to move, with mates at the far ends.

use crate::chess::Score;

pub const MAX_PLY: usize = 128;
pub const INFINITY: i32 = 32_001;
/// No score at all.
pub const NONE: i32 = 32_002;
pub const MATE: i32 = 32_000;
const LEAST_MATE: i32 = MATE - 2 * MAX_PLY as i32;
/// A win by the endgame tables, less its distance from the root.
pub const TABLE_WIN: i32 = 20_000;
pub const LEAST_WIN: i32 = TABLE_WIN - 2 * MAX_PLY as i32;
/// The most that an evaluator may claim.
pub const MAX_EVAL: i32 = 9_000;

pub fn mated_at(ply: usize) -> i32 {
    ply as i32 - MATE
}

/// Whether the score is a proven result rather than a judgment.
pub fn is_decisive(value: i32) -> bool {
    value.abs() >= LEAST_WIN
}

pub fn plies_to_mate(value: i32) -> Option<i32> {
    (value.abs() >= LEAST_MATE).then_some(MATE - value.abs())
}

/// Moves a decisive score's distance by `plies`: the hash table counts from the node, the search from the root.
pub fn shift(value: i32, plies: i32) -> i32 {
    if is_decisive(value) && value != NONE { value + value.signum() * plies } else { value }
}

pub fn to_score(value: i32) -> Score {
    plies_to_mate(value).map_or(Score::Cp(value), |plies| Score::Mate(value.signum() * ((plies + 1) / 2)))
}

/// Moves a judgment towards `bound` by a `share` in 256. Proven results stay as they are.
#[inline]
pub fn towards(value: i32, bound: i32, share: i32) -> i32 {
    if is_decisive(value) || is_decisive(bound) {
        value
    } else {
        value + (bound - value) * share.min(256) / 256
    }
}
