//! A king that stays in the middle while the opponent has the pieces to attack it.

use shakmaty::{Bitboard, Chess, Color, File, Position};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, shapes::*};
use crate::coach::{Phase, reason::ReasonKind};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let could_castle = contrast.before().castles().has_color(!contrast.winner);
    heaviest([contrast.arises(stuck), puts_off_castling(contrast)]).filter(|_| could_castle)
}

/// A king on the middle files, which is worse for each of them that has opened.
fn central_king(position: &Chess, winner: Color, claim: Claim, size: i32) -> Option<Feature> {
    let board = position.board();
    let king = board.king_of(!winner).filter(|king| (File::D..=File::F).contains(&king.file()))?;
    let is_open = |file: &File| {
        (pawns(board, !winner) & Bitboard::from_file(*file)).is_empty()
            || (pawns(board, winner) & Bitboard::from_file(*file)).is_empty()
    };
    let open = [File::D, File::E].iter().filter(|file| is_open(file)).count() as i32;
    (has_queen(board, winner) && Phase::of(board) != Phase::Endgame)
        .then(|| Feature::new(claim, size + 15 * open).against([king]))
}

fn stuck(position: &Chess, winner: Color) -> Vec<Feature> {
    let has_lost_the_right = !position.castles().has_color(!winner);
    Vec::from_iter(
        central_king(position, winner, Claim::KingStuckInCentre, 60).filter(|_| has_lost_the_right),
    )
}

/// The best move castles, and after the played one the king never does.
fn puts_off_castling(contrast: &Contrast) -> Option<Finding> {
    let best_castles = contrast.kind == ReasonKind::Allowed && contrast.other?.moves[0].is_castle();
    let still_central = |position| central_king(position, contrast.winner, Claim::KingInCentre, 35);
    let ply = contrast.shown.moves.len().min(2);
    still_central(contrast.shown.end()).filter(|_| best_castles)?;
    Some(still_central(&contrast.shown.positions[ply])?.at(ply))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::KingInCentre, testing::judged};

    #[test]
    fn a_king_that_can_no_longer_castle_matters_while_queens_are_on() {
        let position = "rnbqk2r/ppp1bppp/5n2/1B6/8/2N2N2/PPP2PPP/R1BQ1RK1 b kq -";
        assert_eq!(
            judged(KingInCentre, position, "Kf8 Qe2 h6", "c6 Bd3 O-O").unwrap(),
            "After Kf8, the king on f8 is stuck in the centre and can no longer castle."
        );
        assert_eq!(
            judged(
                KingInCentre,
                "rnb1k2r/ppp1bppp/5n2/1B6/8/2N2N2/PPP2PPP/R1B2RK1 b kq -",
                "Kf8 Re1 h6",
                "c6 Bd3 O-O"
            ),
            None
        );
    }
}
