//! A piece with hardly a safe square to go to.

use shakmaty::{Chess, Color, Position, Square};

use super::{Claim, Contrast, Feature, Finding, shapes::*};

const MOST_MOVES: usize = 2;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let found = contrast.arises(passive).filter(|_| contrast.gains_room())?;
    // A piece that is at home and always was is undeveloped, not passive.
    let square = *found.feature.targets.first()?;
    let (before, now) = (contrast.before().board(), contrast.shown.positions[found.ply].board());
    let has_moved = before.piece_at(square) != now.piece_at(square);
    (has_moved || safe_moves(before, square) >= safe_moves(now, square) + 3).then_some(found)
}

fn passive(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let feature = |piece: Square| {
        let missing =
            (MOST_MOVES + 1).checked_sub(safe_moves(board, piece)).filter(|&missing| missing > 0)?;
        Some(Feature::new(Claim::PassivePiece, 25 + 10 * missing as i32).against([piece]))
    };
    (board.by_color(!winner) & !board.pawns() & !board.kings()).into_iter().filter_map(feature).collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::PassivePiece, testing::judged};

    #[test]
    fn a_knight_in_the_corner_has_nowhere_to_go() {
        let position = "6k1/pp3ppp/1n6/2P5/8/5N2/PP3PPP/6K1 b - -";
        assert_eq!(
            judged(PassivePiece, position, "Na8 b4 Kf8", "Nd5 Kf1 Kf8").unwrap(),
            "After Na8, the knight on a8 has hardly any safe squares."
        );
        assert_eq!(judged(PassivePiece, position, "Nd7 b4 Kf8", "Nd5 Kf1 Kf8"), None);
    }
}
