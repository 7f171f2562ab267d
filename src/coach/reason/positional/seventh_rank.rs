//! A rook on the seventh rank, where it has pawns to attack or a king to shut in.

use shakmaty::{Bitboard, Chess, Color, Position, Rank};

use super::{Claim, Contrast, Feature, Finding, shapes::*};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    contrast.arises(rooks_on_the_seventh)
}

fn rooks_on_the_seventh(position: &Chess, winner: Color) -> Vec<Feature> {
    let (board, seventh) = (position.board(), Bitboard::from_rank(winner.relative_rank(Rank::Seventh)));
    let shuts_king_in = (board.by_piece((!winner).king()) & (!winner).backrank()).any();
    let targets = (pawns(board, !winner) & seventh).count().min(3) as i32 + 2 * i32::from(shuts_king_in);
    let rooks = (board.by_piece(winner.rook()) & seventh).into_iter().filter(|_| targets > 0);
    rooks.map(|rook| Feature::new(Claim::SeventhRank, 40 + 7 * targets).by([rook])).collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::SeventhRank, testing::judged};

    #[test]
    fn a_rook_on_the_seventh_needs_something_to_do_there() {
        let position = "r5k1/pp3ppp/4p3/8/8/4P3/PP3PPP/2R3K1 b - -";
        assert_eq!(
            judged(SeventhRank, position, "h6 Rc7 b6", "Rd8 Kf1 Rd7").unwrap(),
            "After h6 Rc7, the rook on c7 is on the seventh rank."
        );
        assert_eq!(
            judged(SeventhRank, "r7/8/pp2pkpp/8/8/4P3/PP3PPP/2R3K1 b - -", "h5 Rc7 b5", "Rd8 Kf1 Rd7"),
            None
        );
    }
}
