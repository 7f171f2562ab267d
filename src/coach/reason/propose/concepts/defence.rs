//! A move that meets a threat of mate or of a capture, or that takes a square from the opponent.

use shakmaty::{Chess, Position, Role};

use super::contrast::{Contrast, Finding, all};
use crate::{
    chess::exchange,
    coach::reason::{
        facts::Claim,
        propose::motifs::newly_attacked,
        settled::{PAWN, SettledLine},
        tactic::mate_threat,
    },
};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([meets_threat(contrast), keeps_out(contrast), escapes(contrast)])
}

/// The reply to the played move goes to a square where the best move would have it taken.
fn keeps_out(contrast: &Contrast) -> Option<Finding> {
    let played = contrast.other.filter(|_| contrast.key == 0)?;
    let (reply, (_, best, after_best)) = (*played.moves.get(1)?, contrast.key_move()?);
    let (after_played, loser) = (&played.positions[1], !contrast.winner);
    let is_stopped = after_best.board().attacks_from(best.to()).contains(reply.to())
        && after_best.legal_moves().contains(&reply)
        && exchange::gain(after_best.board(), loser, reply) < 0
        && exchange::gain(after_played.board(), loser, reply) >= 0
        && contrast.shown.moves_of(loser).take(3).all(|m| m.to() != reply.to());
    let attacks = newly_attacked(after_played, reply).len();
    (!reply.is_capture() && !reply.is_castle() && is_stopped).then(|| {
        Finding::new(Claim::KeepsOut)
            .with_size(attacks)
            .with_targets(reply.from())
            .with_square(reply.to())
            .at(1)
    })
}

fn meets_threat(contrast: &Contrast) -> Option<Finding> {
    let (before, m, after) = contrast.key_move().filter(|_| contrast.key == 0)?;
    // A mate that the played move lets through is proved, and told as such.
    if let Some(mate) = mate_threat(before).filter(|_| !after.is_check() && contrast.other.is_none()) {
        return Some(Finding::new(Claim::StopsMate).with_square(mate.to()).at(1));
    }
    let loss_on = |position: &Chess, square| exchange::loss_on(position.board(), square);
    let attacked = before.us().into_iter().max_by_key(|&square| loss_on(before, square))?;
    let is_saved = loss_on(after, if m.from() == Some(attacked) { m.to() } else { attacked }) == 0;
    // A piece that would only be traded, even at the cost of a pawn, is not saved.
    let least = if before.board().pawns().contains(attacked) { PAWN } else { 2 * PAWN };
    let is_lost_otherwise = contrast.other.is_none_or(|other| {
        let lost = |line: &SettledLine| line.gain_at(line.first_quiet_ply(), !contrast.winner);
        let is_traded = other.moves_of(contrast.winner).take(2).any(|m| {
            m.capture().is_some_and(|taken| {
                taken != Role::Pawn
                    && Some(exchange::value(taken)) >= before.board().role_at(attacked).map(exchange::value)
            })
        });
        other.moves[0].from() != Some(attacked)
            && !is_traded
            && lost(other) - lost(contrast.shown) >= least
            && other.moves_of(!contrast.winner).take(2).any(|m| m.to() == attacked)
    });
    let at_stake = loss_on(before, attacked) / PAWN;
    let is_saved_anyway =
        contrast.other_first_move().is_some_and(|(_, _, after_played)| loss_on(after_played, attacked) == 0);
    (at_stake > 0 && is_saved && is_lost_otherwise && !is_saved_anyway)
        .then(|| Finding::new(Claim::Saves).with_size(at_stake).with_targets([attacked]).at(1).targets_at(0))
}

/// The reply takes a piece away that the best line wins where it stands.
fn escapes(contrast: &Contrast) -> Option<Finding> {
    let ((before, m, _), other) = (contrast.quiet_key_move().filter(|_| contrast.key == 1)?, contrast.other?);
    let is_won = other
        .moves_of(!contrast.winner)
        .take(3)
        .any(|also| Some(also.to()) == m.from() && also.capture() == Some(m.role()));
    (is_won
        && newly_attacked(before, m).is_empty()
        && m.role() != Role::Pawn
        && other.gain(!contrast.winner) > contrast.shown.gain(!contrast.winner))
    .then(|| Finding::new(Claim::Escapes).with_targets(m.from()).at(2).targets_at(1))
}
