//! A piece that is shut in, that goes back to do less, or that goes to the edge of the board.

use shakmaty::{Bitboard, Chess, File, Move, Position, Role, Square};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{is_safe, pieces, rank_of, safe_moves},
};
use crate::coach::reason::facts::Claim;

/// The safe moves that a piece must lose, and the most that it may be left with.
const LOST_MOVES: usize = 3;
const MOST_MOVES: usize = 4;

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([shut_in(contrast), knight_on_edge(contrast).or_else(|| retreats(contrast))])
}

/// The move takes a knight to the a-file or the h-file, where it stays, and the other line keeps it off the edge.
fn knight_on_edge(contrast: &Contrast) -> Option<Finding> {
    let ((_, played, _), other) = (contrast.fault()?, contrast.other?);
    let goes_to_edge = |m: Move| m.role() == Role::Knight && matches!(m.to().file(), File::A | File::H);
    let stays =
        contrast.shown.positions.get(3)?.board().by_piece((!contrast.winner).knight()).contains(played.to());
    (goes_to_edge(played)
        && !played.is_capture()
        && stays
        && !other.moves_of(!contrast.winner).take(2).any(goes_to_edge))
    .then(|| Finding::new(Claim::KnightOnEdge).with_targets([played.to()]).at(1))
}

/// The piece goes back to fewer squares than it had, or than the best move gives it.
fn retreats(contrast: &Contrast) -> Option<Finding> {
    let ((before, played, after), (_, best, after_best)) = (contrast.fault()?, contrast.other_first_move()?);
    let (from, loser) =
        (played.from().filter(|&from| pieces(before.board()).contains(from))?, !contrast.winner);
    let otherwise = if best.from() == Some(from) { best.to() } else { from };
    let lost =
        safe_moves(after_best.board(), otherwise) as i32 - safe_moves(after.board(), played.to()) as i32;
    let goes_back = rank_of(played.to(), loser) < rank_of(from, loser).min(rank_of(otherwise, loser));
    (goes_back && lost >= 2 && !played.is_capture() && !after.is_check() && contrast.survives(played.to(), 1))
        .then(|| Finding::new(Claim::Retreats).with_size(lost).with_targets([played.to()]).at(1))
}

/// The fault, or a pawn's key move, takes most of the squares from a piece that stays where it is.
fn shut_in(contrast: &Contrast) -> Option<Finding> {
    let (line, loser) = (contrast.shown, !contrast.winner);
    let by_move = |index: usize| {
        let (before, m, after) = contrast
            .step(index)
            .filter(|(_, m, _)| !m.is_capture() && contrast.survives(m.to(), index + 1))?;
        let loses = |piece: Square| {
            let reach = |position: &Chess| {
                (position.board().attacks_from(piece) & !position.board().by_color(loser)).count()
            };
            let (had, left) = if index < contrast.key {
                (reach(before), reach(after))
            } else {
                (safe_moves(before.board(), piece), safe_moves(after.board(), piece))
            };
            (had >= left + LOST_MOVES && left <= MOST_MOVES && is_safe(after.board(), piece))
                .then(|| (had - left, piece))
        };
        let stay = pieces(before.board()) & pieces(after.board()) & after.board().by_color(loser);
        // A player's own move shuts in a bishop by a pawn, or a rook by the king. Any other piece can step aside again.
        let stay = match m.role() {
            _ if index >= contrast.key => stay & !after.board().queens(),
            Role::Pawn => stay & after.board().bishops(),
            Role::King => stay & after.board().rooks(),
            _ => Bitboard::EMPTY,
        };
        let (lost, piece) = stay
            .into_iter()
            .filter_map(loses)
            .max()
            .filter(|_| index < contrast.key || m.role() == Role::Pawn)?;
        let is_free_otherwise =
            contrast.other.is_none_or(|other| !other.moves[..other.first_quiet_ply().min(4)].contains(&m));
        is_free_otherwise.then(|| {
            Finding::new(Claim::ShutsIn)
                .with_size(lost)
                .with_actors([m.to()])
                .with_targets([piece])
                .at(index + 1)
        })
    };
    (0..=contrast.key.min(line.moves.len())).find_map(by_move)
}
