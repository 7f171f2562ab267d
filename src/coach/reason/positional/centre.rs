//! Pawns and pieces on the four central squares.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, shapes::*};
use crate::coach::Phase;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let has_pieces = Phase::of(contrast.before().board()) != Phase::Endgame;
    heaviest([
        contrast.arises(pawn_centre).filter(|_| has_pieces),
        advance(contrast),
        central_piece(contrast),
    ])
}

fn pawn_centre(position: &Chess, winner: Color) -> Vec<Feature> {
    let central = |color| pawns(position.board(), color) & Bitboard::CENTER;
    let lead = central(winner).count() as i32 - central(!winner).count() as i32;
    Vec::from_iter((lead > 0).then(|| Feature::new(Claim::PawnCentre, 30 * lead).by(central(winner))))
}

/// A pawn goes to a central square, or attacks a pawn on one.
fn advance(contrast: &Contrast) -> Option<Finding> {
    let (before, winner) = (contrast.before().board(), contrast.winner);
    let strikes = |m: Move| {
        let attacked = shakmaty::attacks::pawn_attacks(winner, m.to()) & pawns(before, !winner);
        m.role() == Role::Pawn && !m.is_capture() && (attacked.with(m.to()) & Bitboard::CENTER).any()
    };
    let (_, m, _) = contrast.chosen_move(strikes)?;
    Some(Feature::new(Claim::CentreBreak, 36).by([m.to()]).at(1))
}

fn central_piece(contrast: &Contrast) -> Option<Finding> {
    let centralises = |m: Move| {
        matches!(m.role(), Role::Knight | Role::Bishop | Role::Queen)
            && !m.is_capture()
            && Bitboard::CENTER.contains(m.to())
    };
    let (_, m, after) = contrast.chosen_move(centralises)?;
    (is_safe(after.board(), m.to()) && contrast.survives(m.to(), 1))
        .then(|| Feature::new(Claim::CentralPiece, 30).by([m.to()]).at(1))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::Centre, testing::judged};

    #[test]
    fn the_centre_goes_to_the_side_with_more_pawns_there() {
        let position = "rnbqkbnr/ppp2ppp/4p3/3p4/2PP4/2N5/PP2PPPP/R1BQKBNR b KQkq -";
        assert_eq!(
            judged(Centre, position, "dxc4 e3 Nf6 Bxc4", "Nf6 Nf3 Be7").unwrap(),
            "After dxc4, White has more pawns in the centre."
        );
        assert_eq!(judged(Centre, position, "Be7 Nf3 Nf6", "Nf6 Nf3 Be7"), None);
    }
}
