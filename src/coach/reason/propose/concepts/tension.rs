//! Two pawns attack each other. Taking or pushing past settles that for good.

use shakmaty::{Bitboard, Position, Role, Square};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{pieces, safe_moves, step_ahead},
};
use crate::coach::reason::{facts::Claim, settled::SettledLine};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([releases(contrast), locks(contrast)])
}

/// The fault trades pawns, where the best move takes nothing. The piece that gains most squares by it is named.
fn releases(contrast: &Contrast) -> Option<Finding> {
    let ((before, played, _), (_, reply, after)) = (contrast.fault()?, contrast.key_move()?);
    let is_pawn_trade =
        played.role() == Role::Pawn && played.capture() == Some(Role::Pawn) && reply.to() == played.to();
    let gained = |piece: Square| {
        let earlier = if piece == reply.to() { reply.from()? } else { piece };
        Some((safe_moves(after.board(), piece).checked_sub(safe_moves(before.board(), earlier))?, piece))
    };
    let freed =
        (pieces(after.board()) & !after.board().queens() & after.them()).into_iter().filter_map(gained).max();
    let freed = freed.filter(|(gained, _)| *gained >= 2);
    let found = Finding::new(Claim::ReleasesTension).with_size(freed.map_or(0, |(gained, _)| gained));
    (is_pawn_trade && contrast.other_first_move()?.1.to() != played.to())
        .then(|| found.with_actors(freed.map(|(_, piece)| piece)).at(2))
}

/// The fault pushes a central pawn up against the opponent's, where the best line opens the game.
fn locks(contrast: &Contrast) -> Option<Finding> {
    let ((_, played, after), other) = (contrast.fault()?, contrast.other?);
    let is_blocked =
        step_ahead(played.to(), !contrast.winner).is_some_and(|stop| after.our(Role::Pawn).contains(stop));
    let pawns_left =
        |line: &SettledLine| line.positions[line.first_quiet_ply()].board().pawns().count() as i32;
    let kept = pawns_left(contrast.shown) - pawns_left(other);
    (played.role() == Role::Pawn
        && !played.is_capture()
        && Bitboard::CENTER.contains(played.to())
        && is_blocked
        && contrast.survives(played.to(), 1)
        && kept >= 0)
        .then(|| Finding::new(Claim::LocksCentre).with_size(kept).with_targets([played.to()]).at(1))
}
