//! A pawn that its neighbours have left behind on a half-open file, and that cannot safely advance.

use shakmaty::{Chess, Color, Position, Square};

use super::{Claim, Contrast, Feature, Finding, shapes::*};
use crate::chess::attacks::pawn_attacks;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    contrast.arises(backward)
}

fn backward(position: &Chess, winner: Color) -> Vec<Feature> {
    let (board, own) = (position.board(), pawns(position.board(), !winner));
    let is_backward = |&pawn: &Square| {
        let neighbours = own & files_beside(pawn);
        neighbours.any()
            && neighbours.is_subset(ranks_ahead(pawn, !winner))
            && (board.pawns() & file_of(pawn) & ranks_ahead(pawn, !winner)).is_empty()
            && step_ahead(pawn, !winner).is_some_and(|stop| pawn_attacks(board, winner).contains(stop))
    };
    own.into_iter()
        .filter(is_backward)
        .map(|pawn| Feature::new(Claim::BackwardPawn, 40).against([pawn]))
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::BackwardPawn, testing::judged};

    #[test]
    fn a_pawn_is_backward_only_if_it_cannot_advance() {
        let position = "3r2k1/pp2pppp/3p4/8/2P1P3/8/PP3PPP/3R2K1 b - -";
        assert_eq!(
            judged(BackwardPawn, position, "e5 Rd5 Kf8", "Kf8 Kf1 Ke8").unwrap(),
            "After e5, Black has a backward pawn on d6."
        );
        assert_eq!(
            judged(
                BackwardPawn,
                "3r2k1/pp2pppp/3p4/8/8/2P1P3/PP3PPP/3R2K1 b - -",
                "e5 Rd5 Kf8",
                "Kf8 Kf1 Ke8"
            ),
            None
        );
    }
}
