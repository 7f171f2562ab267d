//! A threat on the board that has to be answered, though no defence need lose material to it.

use shakmaty::{Move, Position, Role, Square};

use super::{
    contrast::{Contrast, Finding, Step, all},
    shapes::{is_safe, pieces},
};
use crate::{
    chess::{
        attacks::{attackers, pins},
        exchange,
    },
    coach::reason::{
        facts::Claim,
        propose::motifs::{new_pin, newly_attacked},
        settled::PAWN,
        tactic::after_pass,
    },
};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    let at = |index| all([attacks(contrast, index), pin(contrast, index), fork_threat(contrast, index)]);
    contrast.forcing_indices().flat_map(at).collect()
}

fn lasting_step<'a>(contrast: &Contrast<'a>, index: usize) -> Option<Step<'a>> {
    contrast.step(index).filter(|(_, m, _)| contrast.survives(m.to(), index + 1) && !m.is_castle())
}

fn attacks(contrast: &Contrast, index: usize) -> Option<Finding> {
    let (before, m, after) = lasting_step(contrast, index)?;
    let (board, attacked) = (after.board(), newly_attacked(before, m));
    let is_piece = |square: &Square| pieces(board).contains(*square);
    let moves_away = |piece| {
        !m.is_capture() && contrast.step(index + 1).is_some_and(|(_, reply, _)| reply.from() == Some(piece))
    };
    let has_just_moved =
        |piece| contrast.fault().is_some_and(|(_, played, _)| played.to() == piece && index == 1);
    let (claim, count) = match attacked[..] {
        // A check that also looks at a pawn is a check.
        [_, second, ..] if !after.is_check() || is_piece(&second) => (Claim::DoubleAttack, 2),
        _ if after.is_check() => return None,
        [piece] if is_piece(&piece) && moves_away(piece) && has_just_moved(piece) => (Claim::ExposedPiece, 1),
        [piece] if is_piece(&piece) && moves_away(piece) => (Claim::GainsTime, 1),
        [target] if index == contrast.key || is_piece(&target) => (Claim::Attack, 1),
        _ => return None,
    };
    let at_stake = exchange::loss_on(board, attacked[count - 1]) / PAWN;
    Some(
        Finding::new(claim)
            .with_size(at_stake)
            .with_actors([m.to()])
            .with_targets(attacked.into_iter().take(count))
            .at(index + 1),
    )
}

/// The knight or pawn that moved could next go safely to a square where it attacks two pieces.
fn fork_threat(contrast: &Contrast, index: usize) -> Option<Finding> {
    let (_, m, after) = lasting_step(contrast, index)?;
    let is_forker = matches!(m.role(), Role::Knight | Role::Pawn) && is_safe(after.board(), m.to());
    let passed = after_pass(after).filter(|_| is_forker)?;
    let (board, winner) = (passed.board(), passed.turn());
    // Where the step takes a piece, the capture is the threat.
    let is_safe_step = |next: &Move| {
        next.from() == Some(m.to())
            && exchange::immediate_gain(*next) <= PAWN
            && exchange::gain(board, winner, *next) >= 0
    };
    passed.legal_moves().into_iter().filter(is_safe_step).find_map(|next| {
        let reach = shakmaty::attacks::attacks(next.to(), m.role().of(winner), board.occupied());
        let mut prey = newly_attacked(&passed, next);
        prey.retain(|&square| reach.contains(square) && !board.pawns().contains(square));
        (prey.len() > 1).then(|| {
            Finding::new(Claim::ForkThreat)
                .with_actors([m.to()])
                .with_targets(prey)
                .with_square(next.to())
                .at(index + 1)
        })
    })
}

fn pin(contrast: &Contrast, index: usize) -> Option<Finding> {
    let (before, m, after) = lasting_step(contrast, index)?;
    let is_new = |&(shield, behind): &(Square, Square)| {
        pins(before.board(), !contrast.winner, behind).all(|(pinned, _)| pinned != shield)
    };
    let (shield, behind) = new_pin(after, m).filter(is_new)?;
    let pressure = attackers(after.board(), shield, contrast.winner).count();
    (pressure > 1 || !after.board().pawns().contains(shield)).then(|| {
        Finding::new(Claim::Pin)
            .with_size(pressure)
            .with_actors([m.to()])
            .with_targets([shield, behind])
            .at(index + 1)
    })
}
