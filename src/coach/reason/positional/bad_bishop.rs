//! A bishop that is shut in by its own pawns, fixed on its colour.

use shakmaty::{Bitboard, Chess, Color, Position, Square};

use super::{Claim, Contrast, Feature, Finding, shapes::*};

const LEAST_PAWNS: usize = 4;
const LEAST_FIXED: usize = 2;
const MOST_MOVES: usize = 4;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    contrast.arises(bad_bishops)
}

fn bad_bishops(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let feature = |bishop: Square| {
        let colour = if bishop.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
        let own = pawns(board, !winner) & colour;
        let is_fixed = |&pawn: &Square| {
            step_ahead(pawn, !winner).is_some_and(|stop| pawns(board, winner).contains(stop))
        };
        let fixed = own.into_iter().filter(is_fixed).count();
        let is_behind_them = (own & ranks_ahead(bishop, !winner)).count() >= LEAST_FIXED;
        (own.count() >= LEAST_PAWNS
            && fixed >= LEAST_FIXED
            && is_behind_them
            && safe_moves(board, bishop) <= MOST_MOVES)
            .then(|| Feature::new(Claim::BadBishop, 15 + 15 * fixed as i32).against([bishop]))
    };
    board.by_piece((!winner).bishop()).into_iter().filter_map(feature).collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::BadBishop, testing::judged};

    #[test]
    fn a_bishop_is_bad_behind_pawns_on_its_own_colour() {
        let position = "2b3k1/pp3ppp/3pp3/4P3/3P4/5N2/PP3PPP/6K1 b - -";
        assert_eq!(
            judged(BadBishop, position, "d5 Kf1 Kf8", "dxe5 dxe5 Bd7").unwrap(),
            "After d5, the bishop on c8 is shut in behind its own pawns."
        );
        assert_eq!(
            judged(
                BadBishop,
                "3b2k1/pp3ppp/3pp3/4P3/3P4/5N2/PP3PPP/6K1 b - -",
                "d5 Kf1 Kf8",
                "dxe5 dxe5 Bc7"
            ),
            None
        );
    }
}
