//! Squares that a move gives up: a hole, a whole colour, or one that the moved piece was guarding.

use shakmaty::{Bitboard, Chess, Color, File, Position, Role, Square};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{can_be_guarded, files_beside, rank_of},
};
use crate::{
    chess::{attacks::attackers, attacks::pawn_attacks, exchange},
    coach::reason::{facts::Claim, propose::motifs::newly_attacked, settled::PAWN},
};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([hole(contrast).or_else(|| gives_up_a_square(contrast)), weak_colour(contrast)])
}

/// A pawn goes past a square that no other can guard. One that a piece of the opponent's comes to is named first.
fn hole(contrast: &Contrast) -> Option<Finding> {
    let ((before, played, after), (_, _, after_best)) = (contrast.fault()?, contrast.other_first_move()?);
    let (winner, loser) = (contrast.winner, !contrast.winner);
    let is_hole = |&square: &Square| {
        let [was, is, otherwise] =
            [before, after, after_best].map(|it| can_be_guarded(it.board(), square, loser));
        let is_useful =
            (2..=3).contains(&rank_of(square, loser)) && !matches!(square.file(), File::A | File::H);
        is_useful && was && !is && otherwise && !after.board().pawns().contains(square)
    };
    let holes: Bitboard = files_beside(played.from()?).into_iter().filter(is_hole).collect();
    let lands = |index: usize| {
        let (_, m, _) = contrast.step(index)?;
        (holes.contains(m.to()) && m.role() != Role::Pawn && contrast.survives(m.to(), index + 1))
            .then_some((index, m.to()))
    };
    let found = Finding::new(Claim::Hole);
    if let Some((index, square)) = [1, 3, 5].into_iter().find_map(lands) {
        return Some(found.with_size(2).with_actors([square]).with_square(square).at(index + 1));
    }
    let is_outpost = |&square: &Square| {
        pawn_attacks(after.board(), winner).contains(square) || Bitboard::CENTER.contains(square)
    };
    let has_a_piece_for_it = after.our(Role::Knight).any();
    Some(found.with_square(holes.into_iter().find(is_outpost).filter(|_| has_a_piece_for_it)?).at(1))
}

/// The opponent's reply goes to a square that the moved piece no longer guards, and that the best move keeps.
fn gives_up_a_square(contrast: &Contrast) -> Option<Finding> {
    let ((before, played, after), (_, reply, _)) = (contrast.fault()?, contrast.lasting_key_move()?);
    let guards = |position: &Chess| attackers(position.board(), reply.to(), !contrast.winner);
    let is_given_up = guards(before).contains(played.from()?)
        && !guards(after).contains(played.to())
        && !played.is_castle();
    let is_safe_in = |position: &Chess| exchange::gain(position.board(), contrast.winner, reply) >= 0;
    let was_held = !is_safe_in(before) && !is_safe_in(contrast.other_first_move()?.2);
    let found = Finding::new(Claim::GivesUpSquare)
        .with_size(newly_attacked(after, reply).len())
        .with_actors([reply.to()]);
    (is_given_up && was_held && !reply.is_capture() && !reply.is_castle())
        .then(|| found.with_square(reply.to()).at(2))
}

/// The loser's bishop is traded while the winner keeps the one of that colour, and the pawns by the king are on the other.
fn weak_colour(contrast: &Contrast) -> Option<Finding> {
    let (line, winner, other) = (contrast.shown, contrast.winner, contrast.other?);
    let bishops = |position: &Chess, color: Color| position.board().by_piece(color.bishop());
    let is_lost = |position: &Chess, colour: Bitboard| (bishops(position, !winner) & colour).is_empty();
    let ply =
        line.quiet.iter().copied().find(|&ply| ply > contrast.key).filter(|&ply| ply <= contrast.key + 3)?;
    let (now, king) = (&line.positions[ply], line.positions[ply].board().king_of(!winner)?);
    [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES].into_iter().find_map(|colour| {
        let is_weak = |square: &Square| {
            square.distance(king) <= 2
                && rank_of(*square, !winner) == 2
                && !can_be_guarded(now.board(), *square, !winner)
        };
        let weak: Vec<Square> = (colour & !now.board().pawns()).into_iter().filter(is_weak).collect();
        let is_new = is_lost(now, colour) && !is_lost(&other.positions[other.first_quiet_ply()], colour);
        (is_new
            && !weak.is_empty()
            && (bishops(now, winner) & colour).any()
            && line.gain_at(ply, winner).abs() <= PAWN)
            .then(|| {
                Finding::new(Claim::WeakColour)
                    .with_size(weak.len())
                    .with_targets([king])
                    .with_square(weak[0])
                    .at(ply)
            })
    })
}
