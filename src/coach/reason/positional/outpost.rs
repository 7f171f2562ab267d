//! A knight or bishop in the opponent's half that a pawn guards and no pawn can drive away.

use shakmaty::{Chess, Color, File, Position, Square};

use super::{Claim, Contrast, Feature, Finding, shapes::*};
use crate::chess::attacks::pawn_attacks;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    contrast.arises(outposts)
}

fn outposts(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let is_outpost = |&square: &Square| {
        (3..=5).contains(&rank_of(square, winner))
            && !matches!(square.file(), File::A | File::H)
            && pawn_attacks(board, winner).contains(square)
            && (pawns(board, !winner) & files_beside(square) & ranks_ahead(square, winner)).is_empty()
    };
    let feature = |square| {
        let size = if board.knights().contains(square) { 45 } else { 15 }
            + 12 * (rank_of(square, winner) as i32 - 3);
        Feature::new(Claim::Outpost, size).by([square])
    };
    ((board.knights() | board.bishops()) & board.by_color(winner))
        .into_iter()
        .filter(is_outpost)
        .map(feature)
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::Outpost, testing::judged};

    #[test]
    fn a_square_that_a_pawn_can_attack_is_no_outpost() {
        let position = "r5k1/pp2pppp/3p2b1/8/4P3/2N2P2/PP4PP/3R2K1 b - -";
        assert_eq!(
            judged(Outpost, position, "e5 Nd5 Kf8", "e6 Kf2 Rd8").unwrap(),
            "After e5 Nd5, the knight on d5 has an outpost that no pawn can attack."
        );
        assert_eq!(judged(Outpost, position, "a6 Nd5 Kf8", "e6 Kf2 Rd8"), None);
    }
}
