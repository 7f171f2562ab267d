//! A rook on a file with no pawns, or with none of its own.

use shakmaty::{Chess, Position, Role};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{file_of, pawns},
};
use crate::coach::reason::facts::Claim;

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([takes_a_file(contrast), gives_up_a_file(contrast)])
}

/// The key move brings a rook to such a file from another.
fn takes_a_file(contrast: &Contrast) -> Option<Finding> {
    let (_, m, after) = contrast
        .quiet_key_move()
        .filter(|(_, m, _)| m.role() == Role::Rook && !contrast.comes_anyway(*m, 1))?;
    let (board, file) = (after.board(), file_of(m.to()));
    let claim = if (board.pawns() & file).is_empty() { Claim::OpenFile } else { Claim::HalfOpenFile };
    let heavy = (board.rooks_and_queens() & board.by_color(contrast.winner) & file).count();
    (!file.contains(m.from()?) && (pawns(board, contrast.winner) & file).is_empty()).then(|| {
        Finding::new(claim).with_size(heavy).with_actors([m.to()]).with_square(m.to()).at(contrast.key + 1)
    })
}

/// The fault takes the last rook off an open file, to one that is not, and the best move leaves it there.
fn gives_up_a_file(contrast: &Contrast) -> Option<Finding> {
    let ((before, played, after), (_, _, after_best)) = (contrast.fault()?, contrast.other_first_move()?);
    let (from, loser) = (played.from()?, !contrast.winner);
    let is_open = |square| (before.board().pawns() & file_of(square)).is_empty();
    let holds = |position: &Chess| (position.board().by_piece(loser.rook()) & file_of(from)).any();
    let is_taken = contrast
        .shown
        .moves_of(contrast.winner)
        .take(2)
        .any(|m| m.role() == Role::Rook && m.to().file() == from.file());
    (played.role() == Role::Rook
        && !played.is_capture()
        && is_open(from)
        && !is_open(played.to())
        && !holds(after)
        && holds(after_best))
    .then(|| {
        Finding::new(Claim::GivesUpFile)
            .with_size(is_taken)
            .with_targets([played.to()])
            .with_square(from)
            .at(1)
    })
}
