//! Pieces that gather round a king, captures that bare it, and checks that drive it about.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, Square, attacks::king_attacks};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{file_of, files_beside, has_queen, is_central, pawns, pieces, rank_of, ranks_ahead},
};
use crate::{
    chess::attacks::attackers,
    coach::reason::{facts::Claim, settled::PAWN, tactic::mate_threat},
};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    let mate_threat = contrast.forcing_indices().find_map(|index| threatens_mate(contrast, index));
    let checks = chase(contrast).or_else(|| ends_castling(contrast));
    all([mate_threat, checks, breaks_cover(contrast), contrast.new_or_grown_fact(attack)])
}

fn threatens_mate(contrast: &Contrast, index: usize) -> Option<Finding> {
    let (_, m, after) = contrast.step(index)?;
    let found = Finding::new(Claim::MateThreat).with_actors([m.to()]).with_targets(after.our(Role::King));
    Some(found.with_square(mate_threat(after)?.to()).at(index + 1))
        .filter(|_| contrast.survives(m.to(), index + 1))
}

/// Two or more pieces that bear on the squares round the king, where they outnumber its guards.
pub fn attack(position: &Chess, winner: Color) -> Vec<Finding> {
    let board = position.board();
    let Some(king) = board.king_of(!winner) else { return Vec::new() };
    let bears_on = |&piece: &Square| (board.attacks_from(piece) & king_attacks(king).with(king)).any();
    let mut attacking: Vec<Square> =
        (board.by_color(winner) & pieces(board)).into_iter().filter(bears_on).collect();
    attacking.sort_by_key(|&piece| std::cmp::Reverse(board.role_at(piece)));
    let is_weak = |&square: &Square| {
        attackers(board, square, winner).count() > attackers(board, square, !winner).without(king).count()
    };
    let weak = king_attacks(king).into_iter().filter(is_weak).count();
    let has_the_means = attacking.len() >= 2 && weak > 0 && has_queen(board, winner);
    Vec::from_iter(has_the_means.then(|| {
        Finding::new(Claim::KingAttack)
            .with_size(attacking.len() + weak)
            .with_actors(attacking)
            .with_targets([king])
    }))
}

/// One of the winner's first moves takes a pawn in front of the king, or draws it away by a capture.
fn breaks_cover(contrast: &Contrast) -> Option<Finding> {
    let (line, loser) = (contrast.shown, !contrast.winner);
    let (start, _, _) =
        contrast.key_move().filter(|(before, ..)| has_queen(before.board(), contrast.winner))?;
    let king = start.board().king_of(loser).filter(|&king| rank_of(king, loser) <= 1)?;
    let near = (files_beside(king) | file_of(king)) & ranks_ahead(king, loser);
    let cover: Bitboard = (pawns(start.board(), loser) & near)
        .into_iter()
        .filter(|pawn| pawn.distance(king) <= 2 && !is_central(pawn.file()))
        .collect();
    let breaks = |index: usize| {
        let (_, m, _) = contrast.step(index).filter(|(_, m, _)| m.is_capture())?;
        let taken_back =
            contrast.step(index + 1).map(|(_, reply, _)| reply).filter(|reply| reply.to() == m.to());
        let is_broken = cover.contains(m.to())
            || taken_back.and_then(Move::from).is_some_and(|from| cover.contains(from));
        is_broken.then_some(index + 1 + usize::from(taken_back.is_some()))
    };
    let ply = [contrast.key, contrast.key + 2].into_iter().find_map(breaks)?;
    let left = |position: &Chess| (pawns(position.board(), loser) & cover).count();
    let is_kept_otherwise = contrast
        .other
        .is_none_or(|other| left(&other.positions[other.first_quiet_ply()]) > left(&line.positions[ply]));
    let now = line.positions[ply].board().king_of(loser);
    is_kept_otherwise.then(|| {
        Finding::new(Claim::BreaksCover)
            .with_size(-line.gain_at(ply, contrast.winner) / PAWN)
            .with_targets(now)
            .at(ply)
    })
}

/// A check that the king does best to step out of, though it could still have castled.
fn ends_castling(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, _), ply) = (contrast.key_move()?, contrast.key + 1);
    let (after, reply, _) = contrast.step(ply)?;
    let (is_driven, king) =
        (after.is_check() && reply.role() == Role::King && !reply.is_capture(), reply.from()?);
    (is_driven && after.castles().has_color(after.turn()) && contrast.other.is_some()).then(|| {
        Finding::new(Claim::EndsCastling).with_actors([m.to()]).with_targets([king]).with_square(king).at(ply)
    })
}

/// The winner's first moves are checks, and the king has to walk.
fn chase(contrast: &Contrast) -> Option<Finding> {
    let (line, key, loser) = (contrast.shown, contrast.key, !contrast.winner);
    let is_driven =
        |&index: &usize| line.positions[index].is_check() && line.moves[index].role() == Role::King;
    let steps = (key + 1..line.moves.len()).step_by(2).take(3).take_while(is_driven).count();
    let ply = key + 2 * steps;
    let (from, to) =
        (line.positions[key].board().king_of(loser)?, line.positions[ply].board().king_of(loser)?);
    let is_out = rank_of(to, loser) > rank_of(from, loser) || from.distance(to) >= 2;
    (steps > 1 && is_out && has_queen(line.positions[ply].board(), contrast.winner))
        .then(|| Finding::new(Claim::KingChase).with_size(steps).with_targets([to]).at(ply))
}
