//! The standard devices of pawn and rook endings.

use shakmaty::{Board, File, Position, Role, Square};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{file_of, is_passed, pawns, pieces, rank_of, ranks_ahead},
};
use crate::coach::{
    Phase,
    reason::{facts::Claim, settled::PAWN},
};

/// A side that would score this much more by passing is in zugzwang.
const ZUGZWANG_CP: i32 = 150;

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    let is_ending = Phase::of(contrast.before().board()) == Phase::Endgame;
    let found = [rook_behind_pawn(contrast), cuts_off(contrast), key_square(contrast), zugzwang(contrast)];
    all(found.map(|found| found.filter(|_| is_ending)))
}

fn rook_behind_pawn(contrast: &Contrast) -> Option<Finding> {
    let (before, m, after) = contrast.quiet_key_move().filter(|(_, m, _)| m.role() == Role::Rook)?;
    let pawn_ahead = |board: &Board, rook: Square| {
        (board.attacks_from(rook) & file_of(rook) & board.pawns()).into_iter().find(|&pawn| {
            board
                .color_at(pawn)
                .is_some_and(|owner| is_passed(board, pawn, owner) && ranks_ahead(rook, owner).contains(pawn))
        })
    };
    let pawn = pawn_ahead(after.board(), m.to())
        .filter(|_| m.from().and_then(|from| pawn_ahead(before.board(), from)).is_none())?;
    Some(Finding::new(Claim::RookBehindPawn).with_actors([m.to()]).with_targets([pawn]).at(contrast.key + 1))
}

/// The rook takes the file or the rank between the king and a passed pawn, with nothing in its way beside the king.
fn cuts_off(contrast: &Contrast) -> Option<Finding> {
    let (_, m, after) = contrast.quiet_key_move().filter(|(_, m, _)| m.role() == Role::Rook)?;
    let (board, rook, from) = (after.board(), m.to(), m.from()?);
    let king = board.king_of(!contrast.winner).filter(|_| pieces(board) == board.rooks())?;
    let is_between = |king: i32, rook: i32, pawn: i32| (king - rook) * (pawn - rook) < 0;
    let by_file = |pawn: Square| {
        from.file() != rook.file()
            && is_between(king.file().into(), rook.file().into(), pawn.file().into())
            && board.attacks_from(rook).contains(Square::from_coords(rook.file(), king.rank()))
    };
    let by_rank = |pawn: Square| {
        from.rank() != rook.rank()
            && is_between(king.rank().into(), rook.rank().into(), pawn.rank().into())
            && board.attacks_from(rook).contains(Square::from_coords(king.file(), rook.rank()))
    };
    let is_passer = |&pawn: &Square| board.color_at(pawn).is_some_and(|owner| is_passed(board, pawn, owner));
    let pawn = board.pawns().into_iter().filter(is_passer).find(|&pawn| by_file(pawn) || by_rank(pawn))?;
    let found = Finding::new(Claim::CutsOff)
        .with_size(board.occupied().count())
        .with_actors([rook])
        .with_targets([king, pawn]);
    Some(found.at(contrast.key + 1))
}

/// With one pawn left, its king reaches a square from which the pawn queens whatever the other king does.
fn key_square(contrast: &Contrast) -> Option<Finding> {
    let winner = contrast.winner;
    let reaches_one = |index: usize| {
        let (_, m, after) = contrast.step(index).filter(|(_, m, _)| m.role() == Role::King)?;
        let pawn = (after.board().occupied() & !after.board().kings()).single_square()?;
        let (rank, king) = (rank_of(pawn, winner), rank_of(m.to(), winner));
        let is_key =
            m.to().file().distance(pawn.file()) <= 1 && (king == rank + 2 || (rank >= 4 && king == rank + 1));
        let applies =
            pawns(after.board(), winner).contains(pawn) && !matches!(pawn.file(), File::A | File::H);
        (is_key && applies).then(|| Finding::new(Claim::KeySquare).with_actors([m.to(), pawn]).at(index + 1))
    };
    (contrast.key..)
        .step_by(2)
        .take(3)
        .find_map(reaches_one)
        .filter(|_| contrast.branch.score.capped_cp() >= 3 * PAWN)
}

fn zugzwang(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, _), passed) = (contrast.quiet_key_move()?, contrast.branch.threat.as_ref()?);
    let (score, if_passed) = (contrast.branch.score.capped_cp(), passed.line.score.capped_cp());
    (score - if_passed >= ZUGZWANG_CP
        && if_passed <= PAWN
        && pieces(passed.game.position().board()).count() <= 2)
        .then(|| Finding::new(Claim::Zugzwang).with_actors([m.to()]).at(contrast.key + 1))
}
