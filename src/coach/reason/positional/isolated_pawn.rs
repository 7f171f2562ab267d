//! A pawn with no pawn on either side that could guard it.

use shakmaty::{Chess, Color, Position, Square};

use super::{Claim, Contrast, Feature, Finding, shapes::*};

/// Among fewer pawns, most are isolated.
const LEAST_PAWNS: usize = 4;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    contrast.arises(isolated)
}

fn isolated(position: &Chess, winner: Color) -> Vec<Feature> {
    let (board, own) = (position.board(), pawns(position.board(), !winner));
    let is_weak = |&pawn: &Square| {
        own.count() >= LEAST_PAWNS && is_isolated(board, pawn, !winner) && !is_passed(board, pawn, !winner)
    };
    let feature = |pawn| {
        let is_open_to_rooks = (pawns(board, winner) & file_of(pawn)).is_empty();
        Feature::new(Claim::IsolatedPawn, 20 + 15 * i32::from(is_open_to_rooks)).against([pawn])
    };
    own.into_iter().filter(is_weak).map(feature).collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::IsolatedPawn, testing::judged};

    #[test]
    fn a_pawn_that_loses_its_last_neighbour() {
        let position = "3r2k1/pp3ppp/4p3/2p5/3P4/2P2N2/PP3PPP/3R2K1 w - -";
        assert_eq!(
            judged(IsolatedPawn, position, "h3 cxd4 cxd4 Kf8", "Kf1 cxd4 Nxd4 Kf8").unwrap(),
            "After h3 cxd4 cxd4, White has an isolated pawn on d4."
        );
        assert_eq!(judged(IsolatedPawn, position, "h3 cxd4 Nxd4 Kf8", "Kf1 cxd4 Nxd4 Kf8"), None);
    }
}
