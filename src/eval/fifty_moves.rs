//! How much of an advantage is left as the fifty-move draw nears.

use shakmaty::{Board, Chess, Position};

use super::{basic_mates, endgame};

/// About the most plies that it takes to mate with these pieces, or else to force a capture or a pawn move.
const BISHOP_AND_KNIGHT_PLIES: u32 = 66;
const TWO_BISHOPS_PLIES: u32 = 38;
const PROGRESS_PLIES: u32 = 30;
/// Up to this count of plies, [`fade`] changes nothing.
const SAFE_CLOCK: u32 = 100 - basic_mates::LONGEST;

/// The `score` that is left after `clock` plies without a capture or a pawn move.
///
/// A known win keeps its score until it is too late, since a steep fade would drown the small steps that lead the
/// search to the mate. [`fade_known_win`] is for showing one.
#[inline]
pub fn fade(position: &Chess, clock: u32, score: i32) -> i32 {
    if clock <= SAFE_CLOCK {
        score
    } else if endgame::known_win(position.board()).is_none() {
        ramp(score, clock, PROGRESS_PLIES)
    } else if mates_in_time(position, clock) == Some(false) {
        0
    } else {
        score
    }
}

/// The `score` that is left of an [`endgame::known_win`].
pub fn fade_known_win(position: &Chess, clock: u32, score: i32) -> i32 {
    match (clock > SAFE_CLOCK).then(|| mates_in_time(position, clock)).flatten() {
        Some(true) => score,
        Some(false) => 0,
        None => ramp(score, clock, plies_needed(position.board())),
    }
}

fn plies_needed(board: &Board) -> u32 {
    match (board.occupied().count(), board.bishops().count(), board.knights().count()) {
        (4, 1, 1) => BISHOP_AND_KNIGHT_PLIES,
        (4, 2, _) => TWO_BISHOPS_PLIES,
        _ => PROGRESS_PLIES,
    }
}

/// Falls to 0 over the last `needed` plies. It lands gently, so that a score does not jump when a deeper search
/// reaches the draw itself.
fn ramp(score: i32, clock: u32, needed: u32) -> i32 {
    let left = 100_u32.saturating_sub(clock).min(needed);
    score * left.pow(2) as i32 / needed.pow(2) as i32
}

/// Known exactly for a lone rook or queen.
fn mates_in_time(position: &Chess, clock: u32) -> Option<bool> {
    let board = position.board();
    let square = board.rooks_and_queens().single_square().filter(|_| board.occupied().count() == 3)?;
    let piece = board.piece_at(square)?;
    let (attacker, lone) = ((board.king_of(piece.color)?, square, piece.role), board.king_of(!piece.color)?);
    Some(basic_mates::mates_within(
        100_u32.saturating_sub(clock),
        attacker,
        lone,
        position.turn() == piece.color,
    ))
}
