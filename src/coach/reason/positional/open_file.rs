//! A rook on a file with no pawns, or with none of its own.

use shakmaty::{Chess, Color, Move, Position, Role};

use super::{Claim, Contrast, Feature, Finding, shapes::*};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    contrast.arises(rooks_on_files).filter(|_| contrast.gains_room()).or_else(|| takes_a_file(contrast))
}

/// The best move brings a rook from a closed file to one that is not, and the played move does nothing of the kind.
fn takes_a_file(contrast: &Contrast) -> Option<Finding> {
    let own_pawns = pawns(contrast.before().board(), contrast.winner);
    let is_closed = |square| (own_pawns & file_of(square)).any();
    let finds_a_file = |m: Move| {
        m.role() == Role::Rook && !m.is_capture() && m.from().is_some_and(is_closed) && !is_closed(m.to())
    };
    let (_, m, after) = contrast.chosen_move(finds_a_file).filter(|_| contrast.other.is_some())?;
    let feature =
        rooks_on_files(after, contrast.winner).into_iter().find(|found| found.actors == [m.to()])?;
    contrast.survives(m.to(), 1).then(|| feature.at(1))
}

fn rooks_on_files(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let feature = |rook| {
        let file = file_of(rook);
        let is_contested = (board.by_piece((!winner).rook()) & file).any();
        let (claim, size) = match (board.pawns() & file, pawns(board, winner) & file) {
            (all, _) if all.is_empty() => (Claim::OpenFile, if is_contested { 28 } else { 40 }),
            (_, own) if own.is_empty() => (Claim::HalfOpenFile, 22),
            _ => return None,
        };
        Some(Feature::new(claim, size).by([rook]).about(rook))
    };
    board.by_piece(winner.rook()).into_iter().filter_map(feature).collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::OpenFile, testing::judged};

    #[test]
    fn a_rook_needs_a_file_without_its_own_pawns() {
        let position = "r5k1/pp3ppp/4p3/8/8/4P3/PP3PPP/R5K1 w - -";
        assert_eq!(
            judged(OpenFile, position, "h3 Kf8 a3", "Rd1 Kf8 Kf1").unwrap(),
            "h3 misses Rd1. Then the rook on d1 has the open d-file."
        );
        assert_eq!(judged(OpenFile, position, "h3 Kf8 a3", "Re1 Kf8 Kf1"), None);
    }

    #[test]
    fn a_file_is_missed_even_if_the_rook_gets_there_later() {
        let judge = |played| {
            judged(OpenFile, "r5k1/pp3ppp/4p3/8/8/4P3/PP3PPP/R5K1 w - -", played, "Rd1 Kf8 Kf1 Ke7 Ke2 a6")
        };
        assert_eq!(
            judge("h3 Kf8 a3 Ke7 Rd1 a6").unwrap(),
            "h3 misses Rd1. Then the rook on d1 has the open d-file."
        );
        assert_eq!(judge("Rc1 Kf8 a3 Ke7 Rd1 a6"), None);
    }
}
