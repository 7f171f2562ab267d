//! How a line wins when no motif says it: by a capture, or by a threat that cannot be met.

use shakmaty::{Chess, Move, Position, Role, Square};

use super::{Claim, MotifMatch, PAWN, Tactic, worth_on};
use crate::{
    chess::{
        attacks::{attackers, pins},
        exchange,
    },
    coach::reason::tactic::mate_threat,
};

pub fn describe(tactic: &Tactic) -> MotifMatch {
    let first = tactic.moves[0];
    let sighting = |claim, targets: &[Square]| {
        MotifMatch::new(None, claim, 0, tactic, first.to(), targets.iter().copied())
    };
    let prize = tactic.prize().unwrap_or(first);
    if first.is_capture() && !first.is_en_passant() && (tactic.moves.len() == 1 || is_won_outright(tactic)) {
        let takes_back = tactic.previous.is_some_and(|last| last.is_capture() && last.to() == first.to());
        let claim = if takes_back { Claim::Recapture } else { Claim::Capture };
        return sighting(claim, &[first.to()]).about(first.to());
    }
    let attacked = newly_attacked(&tactic.positions[0], first);
    // A piece that later falls where the king stood is not what the check attacked.
    let falls = attacked.contains(&prize.to()) && !tactic.board(1).kings().contains(prize.to());
    // A piece that is about to be taken back attacks nothing.
    let is_taken = tactic.proof.get(1).is_some_and(|reply| reply.to() == first.to());
    let is_piece = |square: &Square| !(tactic.board(1).pawns() | tactic.board(1).kings()).contains(*square);
    let piece = attacked.iter().copied().find(is_piece).filter(|_| !is_taken);
    match (mate_threat(&tactic.positions[1]), attacked.as_slice()) {
        (Some(mate), _) => sighting(Claim::MateThreat, &[]).about(mate.to()),
        (None, [dearest, other, ..]) if falls => sighting(
            Claim::DoubleAttack,
            &[*dearest, if *dearest == prize.to() { *other } else { prize.to() }],
        ),
        (None, [only]) if falls => sighting(Claim::Attack, &[*only]),
        // The moves that follow tell the rest.
        _ => match (new_pin(&tactic.positions[1], first), piece) {
            (Some((shield, behind)), _) if shield == prize.to() => sighting(Claim::Pin, &[shield, behind]),
            (_, Some(piece)) => sighting(Claim::Attack, &[piece]),
            _ => sighting(Claim::KeyMove, &[]),
        },
    }
}

/// What `m` has pinned, and the king or the dearer queen behind it.
pub fn new_pin(after: &Chess, m: Move) -> Option<(Square, Square)> {
    let (board, king) = (after.board(), after.our(Role::King));
    let behind = if m.role() == Role::Queen { king } else { king | after.our(Role::Queen) };
    behind.into_iter().find_map(|behind| {
        let (shield, _) = pins(board, after.turn(), behind).find(|&(_, pinner)| pinner == m.to())?;
        let is_held = !board.attacks_from(shield).contains(m.to()) && exchange::loss_on(board, m.to()) == 0;
        is_held.then_some((shield, behind))
    })
}

/// Whether the first move simply takes a rook or more, and the rest of the line adds little to that.
pub fn is_won_outright(tactic: &Tactic) -> bool {
    tactic.moves.first().is_some_and(|&first| {
        let taken = exchange::gain(tactic.board(0), tactic.winner, first);
        let is_paid_for = |last: Move| last.to() == first.to() && exchange::immediate_gain(last) >= taken;
        let is_even_trade = tactic.previous.is_some_and(is_paid_for) && tactic.gain < taken;
        !first.is_promotion() && !is_even_trade && taken >= 5 * PAWN && 3 * taken >= 2 * tactic.gain
    })
}

/// The opponent's king if `m` checks it, and the pieces that `m` newly threatens to win, dearest first.
pub fn newly_attacked(before: &Chess, m: Move) -> Vec<Square> {
    let mut after = before.clone();
    after.play_unchecked(m);
    let board = after.board();
    let is_new = |&square: &Square| match board.king_of(after.turn()) {
        Some(king) if king == square => after.is_check(),
        _ => {
            let by = |board| attackers(board, square, before.turn());
            exchange::loss_on(board, square) > exchange::loss_on(before.board(), square)
                && !by(board).is_subset(by(before.board()))
        }
    };
    let mut attacked: Vec<Square> = after.us().into_iter().filter(is_new).collect();
    attacked.sort_by_key(|&square| -worth_on(board, square));
    attacked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coach::reason::{
        Motif::DiscoveredAttack,
        testing::{tactic, told},
    };

    #[test]
    fn taking_back_is_the_point_only_if_that_is_what_wins() {
        let trade = tactic("4r1k1/5p1p/6p1/6N1/8/8/5PPP/R3R1K1 b - -", "Rxe1+ | Rxe1 Kf8 Nxh7+ Kg8 Ng5 Kg7");
        assert_eq!((trade.gain, describe(&trade).claim), (PAWN, Claim::KeyMove));
        let queen_for_rook = tactic("4q1k1/5ppp/8/8/8/8/5PPP/R3R1K1 b - -", "Qxe1+ | Rxe1 Kf8 f3 g6");
        assert_eq!(describe(&queen_for_rook).claim, Claim::Recapture);
    }

    #[test]
    fn a_check_does_not_attack_what_later_stands_on_the_kings_square() {
        let line = tactic("r3k3/8/8/8/8/8/8/3Q2K1 w - -", "Qe2+ Kf7 Qf3+ Kg7 Qe3 Re8 Qxe8 Kf6 Kg2");
        assert_eq!((line.gain, describe(&line).claim), (5 * PAWN, Claim::KeyMove));
    }

    #[test]
    fn a_queen_that_is_simply_taken_comes_before_what_the_capture_uncovers() {
        let text = told(DiscoveredAttack, "8/3n3k/1p6/2q5/3P4/8/P7/3R3K w - -", "dxc5 bxc5 Rxd7+ Kg6");
        assert!(text.starts_with("Best is dxc5, taking the queen on c5."), "{text}");
    }
}
