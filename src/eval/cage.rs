//! How near a king is to being mated. Networks learn from winning chances, so they can hardly tell one won position
//! from another, and a search needs this to head for the mate.

use shakmaty::{Chess, Position, attacks::king_attacks};

use crate::chess::attacks::attacked_by;

/// Centipawns for each attacked square beside the king, each of its eight steps that it cannot take, and each step
/// that the other king has come nearer.
const ATTACKED: i32 = 100;
const CLOSED: i32 = 150;
const NEAR: i32 = 40;
/// The bonus comes in over this many centipawns, so that scores have no step.
const RAMP: i32 = 256;

/// What to add to `score`, which is for the side to move, where either side leads by more than `won`.
#[inline]
pub fn bonus(position: &Chess, score: i32, won: i32) -> i32 {
    let lead = score.abs() - won;
    if lead <= 0 {
        return 0;
    }
    let (board, strong) = (position.board(), if score > 0 { position.turn() } else { !position.turn() });
    // Other pieces must first make a queen, or find the right corner.
    if board.rooks_and_queens().is_disjoint(board.by_color(strong)) {
        return 0;
    }
    let Some((hunter, king)) = board.king_of(strong).zip(board.king_of(!strong)) else { return 0 };
    let (ring, attacked) = (king_attacks(king), attacked_by(board, strong));
    let free = ring & !attacked & !board.by_color(!strong);
    let cage = ATTACKED * (ring & attacked).count() as i32
        + CLOSED * (8 - free.count() as i32)
        + NEAR * (7 - king.distance(hunter) as i32);
    score.signum() * cage * lead.min(RAMP) / RAMP
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::fen;

    #[test]
    fn a_tighter_cage_counts_for_more_and_only_in_a_won_position() {
        let [loose, tight] =
            ["8/8/8/3k4/8/8/p7/K5Q1 w - -", "7k/8/5K2/8/8/8/p7/6Q1 w - -"].map(fen::position);
        assert!(bonus(&tight, 1_500, 1_000) > bonus(&loose, 1_500, 1_000));
        assert_eq!(bonus(&tight, 1_000, 1_000), 0);
        let defender_to_move = tight.clone().swap_turn().unwrap();
        assert_eq!(bonus(&defender_to_move, -1_500, 1_000), -bonus(&tight, 1_500, 1_000));
    }

    #[test]
    fn a_bishop_and_a_knight_get_no_bonus_in_the_wrong_corner() {
        assert_eq!(bonus(&fen::position("7k/5K2/8/8/8/8/8/1B2N3 w - -"), 3_000, 1_000), 0);
    }
}
