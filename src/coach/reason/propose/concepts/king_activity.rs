//! In an ending the king is a fighting piece, and the one that gets to the pawns first wins them.

use shakmaty::{Bitboard, Move, Position, Role, Square};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{is_pawn_ending, pawns},
};
use crate::coach::{Phase, reason::facts::Claim};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    // With a queen about, a king that comes forward is in danger and not active.
    let board = contrast.before().board();
    let applies = board.queens().is_empty() && Phase::of(board) == Phase::Endgame;
    all([opposition(contrast), approaches(contrast), helped_by_check(contrast), strays(contrast)]
        .map(|found| found.filter(|_| applies)))
}

/// The mean number of king moves from `square` to one of `goals`, in tenths.
fn distance(square: Square, goals: Bitboard) -> i32 {
    let total: usize = goals.into_iter().map(|goal| square.distance(goal) as usize).sum();
    (10 * total).checked_div(goals.count()).unwrap_or(0) as i32
}

/// The king heads for the pawn that it ends nearest to, or else for the centre.
fn approaches(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, after), line) =
        (contrast.key_move().filter(|(_, m, _)| m.role() == Role::King && !m.is_capture())?, contrast.shown);
    let (from, end) = (m.from()?, line.positions[line.first_quiet_ply()].board().king_of(contrast.winner)?);
    let prey = pawns(after.board(), !contrast.winner).into_iter().min_by_key(|pawn| pawn.distance(end));
    let prey = prey.filter(|pawn| pawn.distance(end) <= 2 && pawn.distance(m.to()) < pawn.distance(from));
    let comes_in = distance(m.to(), Bitboard::CENTER) < distance(from, Bitboard::CENTER);
    let found = Finding::new(Claim::KingApproaches)
        .with_size(from.distance(end))
        .with_actors([m.to()])
        .with_targets(prey);
    ((comes_in || prey.is_some()) && !contrast.comes_anyway(m, 1)).then(|| found.at(contrast.key + 1))
}

/// The move is a check, and the king answers by coming nearer the pawns than it gets in the other line.
fn helped_by_check(contrast: &Contrast) -> Option<Finding> {
    let ((_, check, _), (checked, step, _)) = (contrast.fault()?, contrast.key_move()?);
    let away =
        |king| distance(king, pawns(checked.board(), !contrast.winner)) + distance(king, Bitboard::CENTER);
    let elsewhere = contrast.other?.positions.get(2)?.board().king_of(contrast.winner)?;
    let gained = away(step.from()?).min(away(elsewhere)) - away(step.to());
    (checked.is_check()
        && !check.is_capture()
        && step.role() == Role::King
        && !step.is_capture()
        && gained > 0)
        .then(|| Finding::new(Claim::CheckHelpsKing).with_size(gained / 5).with_actors([step.to()]).at(2))
}

/// Both lines start with the king, and the played move takes it further from the centre and the pawns.
fn strays(contrast: &Contrast) -> Option<Finding> {
    let ((before, played, _), (_, best, _)) = (contrast.fault()?, contrast.other_first_move()?);
    let is_step = |m: Move| m.role() == Role::King && !m.is_capture() && !m.is_castle();
    let further = |goals| distance(played.to(), goals) - distance(best.to(), goals);
    (is_step(played)
        && is_step(best)
        && further(Bitboard::CENTER) >= 5
        && further(before.board().pawns()) > 0)
        .then(|| Finding::new(Claim::KingStrays).with_targets([played.to()]).with_square(best.to()).at(1))
}

/// The kings face each other one square apart, and the one that must move gives way.
fn opposition(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, after), ply) = (contrast.key_move()?, contrast.key + 1);
    let other = after.board().king_of(!contrast.winner)?;
    let face =
        m.to().distance(other) == 2 && (m.to().file() == other.file() || m.to().rank() == other.rank());
    let gives_way = contrast.step(ply).is_some_and(|(_, reply, _)| reply.role() == Role::King);
    (m.role() == Role::King && is_pawn_ending(after.board()) && face && gives_way)
        .then(|| Finding::new(Claim::Opposition).with_actors([m.to()]).with_targets([other]).at(ply))
}
