//! A pawn that is pushed against another, so that one of them is taken and lines open.

use shakmaty::{Move, Position, Role, attacks::pawn_attacks};

use super::{Claim, Contrast, Feature, Finding, shapes::*};
use crate::coach::{Phase, reason::PAWN};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, after), other) = (contrast.first_move()?, contrast.other?);
    let (ply, board) = (contrast.first_index() + 1, after.board());
    let met = pawn_attacks(contrast.winner, m.to()) & pawns(board, !contrast.winner);
    let is_push = m.role() == Role::Pawn && !m.is_capture();
    let opens = |taking: &&Move| {
        let is_between_them = taking.to() == m.to() || taking.from() == Some(m.to());
        taking.capture() == Some(Role::Pawn) && is_between_them
    };
    let taking = contrast.shown.moves[ply..].iter().take(4).find(opens)?;
    let target = met.into_iter().max_by_key(|&pawn| taking.to() == pawn || taking.from() == Some(pawn))?;
    let comes_anyway = other.moves_of(contrast.winner).any(|also| also == m);
    // A break is often a sacrifice, but it is beside the point where a piece is at stake.
    let is_about_pawns = contrast.material_edge().abs() <= PAWN;
    let size = if Phase::of(board) != Phase::Endgame && is_central(m.to().file()) { 52 } else { 42 };
    (is_push && !comes_anyway && is_about_pawns)
        .then(|| Feature::new(Claim::PawnBreak, size).by([m.to()]).against([target]).at(ply))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::PawnBreak, testing::judged};

    #[test]
    fn a_break_counts_if_it_opens_lines_and_the_best_move_stops_it() {
        let position = "rn1qkbnr/pbpp2pp/1p2p3/5p2/3P1B2/2N1PN2/PPP2PPP/R2QKB1R b KQkq -";
        let (played, best) = ("Be7 d5 Nf6 dxe6 dxe6 Nd4", "Bb4 Bd3 Nf6 O-O");
        assert_eq!(
            judged(PawnBreak, position, played, best).unwrap(),
            "Be7 allows d5, a pawn break against the pawn on e6."
        );
        assert_eq!(judged(PawnBreak, position, "Be7 d5 Nf6 Bc4 O-O O-O", best), None);
        assert_eq!(judged(PawnBreak, position, played, "a6 d5 Nf6 dxe6 dxe6"), None);
    }
}
