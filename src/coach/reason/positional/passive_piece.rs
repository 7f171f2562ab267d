//! A piece with hardly a safe square to go to, or a knight at the edge of the board.

use shakmaty::{Chess, Color, File, Move, Position, Role, Square};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, shapes::*};

const MOST_MOVES: usize = 2;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    heaviest([hemmed_in(contrast), knight_on_edge(contrast)])
}

/// The move takes a knight to the a-file or the h-file, where it stays, and the other line keeps it off the edge.
fn knight_on_edge(contrast: &Contrast) -> Option<Finding> {
    let (played, other) = (contrast.fault()?, contrast.other?);
    let goes_to_edge = |m: Move| m.role() == Role::Knight && matches!(m.to().file(), File::A | File::H);
    let stays = (contrast.shown.positions.get(5)?.board().by_piece((!contrast.winner).knight()))
        .contains(played.to());
    let goes_anyway = other.moves_of(!contrast.winner).any(goes_to_edge);
    (goes_to_edge(played) && !played.is_capture() && stays && !goes_anyway)
        .then(|| Feature::new(Claim::KnightOnEdge, 42).against([played.to()]).at(1))
}

fn hemmed_in(contrast: &Contrast) -> Option<Finding> {
    let found = contrast.arises(passive).filter(|_| contrast.gains_room())?;
    // A piece that is at home and always was is undeveloped, not passive.
    let square = *found.feature.targets.first()?;
    let (before, now) = (contrast.before().board(), contrast.shown.positions[found.ply].board());
    let has_moved = before.piece_at(square) != now.piece_at(square);
    (has_moved || safe_moves(before, square) >= safe_moves(now, square) + 3).then_some(found)
}

fn passive(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let feature = |piece: Square| {
        let missing =
            (MOST_MOVES + 1).checked_sub(safe_moves(board, piece)).filter(|&missing| missing > 0)?;
        Some(Feature::new(Claim::PassivePiece, 25 + 10 * missing as i32).against([piece]))
    };
    (board.by_color(!winner) & !board.pawns() & !board.kings()).into_iter().filter_map(feature).collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::PassivePiece, testing::judged};

    #[test]
    fn a_knight_in_the_corner_has_nowhere_to_go() {
        let position = "6k1/pp3ppp/1n6/2P5/8/5N2/PP3PPP/6K1 b - -";
        assert_eq!(
            judged(PassivePiece, position, "Na8 b4 Kf8", "Nd5 Kf1 Kf8").unwrap(),
            "After Na8, the knight on a8 has hardly any safe squares."
        );
        assert_eq!(judged(PassivePiece, position, "Nd7 b4 Kf8", "Nd5 Kf1 Kf8"), None);
    }

    #[test]
    fn a_knight_on_the_edge_is_out_of_play_unless_it_is_passing_through() {
        let position = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -";
        let best = "Nc3 Nf6 Nf3 Nc6 d3";
        assert_eq!(
            judged(PassivePiece, position, "Na3 Nf6 d3 Nc6 Nf3", best).unwrap(),
            "After Na3, the knight on a3 is out of play at the edge of the board."
        );
        assert_eq!(judged(PassivePiece, position, "Na3 Nf6 Nc4 Nc6 d3", best), None);
    }
}
