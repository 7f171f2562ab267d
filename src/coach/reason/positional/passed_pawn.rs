//! A pawn that no pawn can stop, the more so the further it has come.

use shakmaty::{Chess, Color, Position};

use super::{Claim, Contrast, Feature, Finding, shapes::*};
use crate::coach::Phase;

/// By rank, from the pawn's own side.
const SIZES: [i32; 8] = [0, 25, 30, 45, 75, 125, 200, 0];

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    contrast.arises(passed)
}

fn passed(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let feature = |pawn| {
        let is_blocked = step_ahead(pawn, winner).is_some_and(|stop| board.by_color(!winner).contains(stop));
        let quarters = if Phase::of(board) == Phase::Endgame { 6 } else { 4 } - i32::from(is_blocked);
        Feature::new(Claim::PassedPawn, SIZES[rank_of(pawn, winner)] * quarters / 4).by([pawn])
    };
    pawns(board, winner).into_iter().filter(|&pawn| is_passed(board, pawn, winner)).map(feature).collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::PassedPawn, testing::judged};

    #[test]
    fn a_pawn_with_no_pawn_left_to_stop_it() {
        let position = "r5k1/p4ppp/2p5/3P4/8/8/P4PPP/3R2K1 b - -";
        assert_eq!(
            judged(PassedPawn, position, "c5 d6 Kf8", "cxd5 Rxd5 Kf8").unwrap(),
            "After c5, White has a passed pawn on d5."
        );
        assert_eq!(
            judged(PassedPawn, "r5k1/p1p2ppp/2p5/3P4/8/8/P4PPP/3R2K1 b - -", "c5 Kf1 Kf8", "cxd5 Rxd5 Kf8"),
            None
        );
    }
}
