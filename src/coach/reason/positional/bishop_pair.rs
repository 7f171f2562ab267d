//! Two bishops, which cover both colours, against a side that has not.

use shakmaty::{Bitboard, Board, Chess, Color, Position};

use super::{Claim, Contrast, Feature, Finding};

const SIZE: i32 = 40;
/// With no more pawns than this on the board, bishops have open lines.
const OPEN_BOARD_PAWNS: usize = 12;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    // A bishop that is simply lost is a matter of material.
    let is_trade = contrast.shown.gain(contrast.winner).abs() <= 100;
    let found = contrast.arises(edge).filter(|_| is_trade)?;
    let is_open = contrast.shown.end().board().pawns().count() <= OPEN_BOARD_PAWNS;
    Some(Finding { weight: found.weight + 15 * i32::from(is_open), ..found })
}

fn has_pair(board: &Board, color: Color) -> bool {
    let bishops = board.by_piece(color.bishop());
    (bishops & Bitboard::DARK_SQUARES).any() && (bishops & Bitboard::LIGHT_SQUARES).any()
}

/// Counted up from the worst case, in which only the loser has the pair.
fn edge(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    match (has_pair(board, winner), has_pair(board, !winner)) {
        (false, true) => Vec::new(),
        (true, false) => vec![Feature::new(Claim::BishopPair, 2 * SIZE).by(board.by_piece(winner.bishop()))],
        _ => vec![Feature::new(Claim::BishopPairGone, SIZE).against(board.by_piece((!winner).bishop()))],
    }
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::BishopPair, testing::judged};

    #[test]
    fn a_bishop_for_a_knight_gives_up_the_pair() {
        let position = "2b3k1/pp2bppp/5n2/6B1/8/3B1N2/PP3PPP/6K1 w - -";
        assert_eq!(
            judged(BishopPair, position, "Bxf6 Bxf6 b3", "h3 h6 Be3").unwrap(),
            "After Bxf6 Bxf6, Black has the pair of bishops, and White does not."
        );
        assert_eq!(
            judged(BishopPair, "2b3k1/pp2nppp/5b2/6B1/8/3B1N2/PP3PPP/6K1 w - -", "Bxf6 gxf6 b3", "h3 h6 Be3"),
            None
        );
    }
}
