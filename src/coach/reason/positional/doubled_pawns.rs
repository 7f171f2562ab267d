//! Two pawns on one file, which cannot guard each other.

use shakmaty::{Bitboard, Chess, Color, File, Position};

use super::{Claim, Contrast, Feature, Finding, shapes::*};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    contrast.arises(doubled)
}

fn doubled(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let on_file = |file| {
        let stack =
            Some(pawns(board, !winner) & Bitboard::from_file(file)).filter(|stack| stack.more_than_one())?;
        let front = stack.first()?;
        let is_by_the_king = has_queen(board, winner) && board.king_of(!winner)?.file().distance(file) <= 1;
        let size = 30 + 25 * i32::from(is_isolated(board, front, !winner)) + 15 * i32::from(is_by_the_king);
        Some(Feature::new(Claim::DoubledPawns, size).against(stack))
    };
    File::ALL.into_iter().filter_map(on_file).collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::DoubledPawns, testing::judged};

    #[test]
    fn pawns_that_are_doubled_and_stay_so() {
        let position = "r2q2k1/ppp1bppp/5n2/6B1/8/8/PPP2PPP/R3Q1K1 b - -";
        assert_eq!(
            judged(DoubledPawns, position, "Bc5 Bxf6 gxf6 Qe4", "h6 Bxf6 Bxf6 c3").unwrap(),
            "After Bc5 Bxf6 gxf6, Black has doubled pawns on f6 and f7."
        );
        assert_eq!(judged(DoubledPawns, position, "Bc5 Bxf6 Qxf6 c3", "h6 Bxf6 Bxf6 c3"), None);
    }
}
