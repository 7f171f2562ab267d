//! A move that achieves nothing, while the opponent gets on with the game.

use shakmaty::{Move, Position};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{is_safe, pieces, rank_of, safe_moves},
};
use crate::coach::{
    Phase,
    reason::{facts::Claim, propose::motifs::newly_attacked},
};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([goes_back(contrast), chases_to_a_better_square(contrast), empty_check(contrast)])
}

/// The piece's best course is to go back where it came from.
fn goes_back(contrast: &Contrast) -> Option<Finding> {
    let ((before, played, _), moves) = (contrast.fault()?, &contrast.shown.moves);
    let undoes = |m: Move, earlier: Move| {
        !m.is_capture() && m.from() == Some(earlier.to()) && Some(m.to()) == earlier.from()
    };
    // A piece that had to flee, or that took something, did not go for nothing.
    let is_by_choice = !played.is_capture() && !before.is_check() && is_safe(before.board(), played.from()?);
    let is_repetition = moves.get(3).is_none_or(|&next| undoes(next, moves[1]));
    // In an ending, pieces go to and fro at no cost.
    let time_counts =
        Phase::of(before.board()) != Phase::Endgame && pieces(before.board()).contains(played.from()?);
    (is_by_choice && undoes(*moves.get(2)?, played) && !is_repetition && time_counts)
        .then(|| Finding::new(Claim::GoesBack).with_targets([moves[2].to()]).at(3))
}

/// The fault attacks a piece, which answers by going forward or to more squares.
fn chases_to_a_better_square(contrast: &Contrast) -> Option<Finding> {
    let ((before, played, _), (attacked, m, after)) = (contrast.fault()?, contrast.lasting_key_move()?);
    let from = m.from().filter(|from| {
        pieces(attacked.board()).contains(*from) && newly_attacked(before, played).contains(from)
    })?;
    let gained = safe_moves(after.board(), m.to()) as i32 - safe_moves(before.board(), from) as i32;
    let advances = rank_of(m.to(), contrast.winner) > rank_of(from, contrast.winner);
    (!m.is_capture() && (advances || gained > 0)).then(|| {
        Finding::new(Claim::ChasesToBetterSquare)
            .with_size(gained)
            .with_actors([m.to()])
            .with_targets([from])
            .at(2)
            .targets_at(1)
    })
}

/// The fault is a check that takes nothing, and no other follows.
fn empty_check(contrast: &Contrast) -> Option<Finding> {
    let ((_, played, after), (_, reply, _)) = (contrast.fault()?, contrast.key_move()?);
    let goes_on = contrast.step(2).is_some_and(|(_, m, next)| m.is_capture() || next.is_check());
    (after.is_check() && !played.is_capture() && !reply.is_capture() && !goes_on).then(|| {
        Finding::new(Claim::EmptyCheck)
            .with_size(newly_attacked(after, reply).len())
            .with_actors([reply.to()])
            .at(2)
    })
}
