//! An exposed piece has no safe square and no equal trade, and is taken.

use shakmaty::{Chess, Move, Position, Role, Square};

use super::{Claim, Motif, MotifMatch, Tactic, lead_up, worth};
use crate::{
    chess::attacks::{self, is_exposed},
    coach::reason::tactic::after_pass,
};

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (trapping, reply) = lead_up(tactic, index)?;
    m.capture().filter(|&role| role != Role::Pawn && !reply.is_promotion())?;
    let square = if reply.to() == m.to() { reply.from()? } else { m.to() };
    let was_trapped =
        after_pass(&tactic.positions[index - 2]).is_some_and(|passed| is_trapped(&passed, square));
    (is_trapped(&tactic.positions[index - 1], square) && !was_trapped).then(|| {
        MotifMatch::new(Motif::TrappedPiece, Claim::TrappedPiece, index - 2, tactic, trapping.to(), [square])
            .cashed_by(tactic, index)
    })
}

fn is_trapped(position: &Chess, square: Square) -> bool {
    let board = position.board();
    let is_pinned = board
        .king_of(position.turn())
        .is_some_and(|king| attacks::pins(board, position.turn(), king).any(|(shield, _)| shield == square));
    let escapes = |m: &Move| {
        let mut after = position.clone();
        after.play_unchecked(*m);
        m.capture().map_or(0, worth) >= worth(m.role()) || !is_exposed(after.board(), m.to())
    };
    !position.is_check()
        && !is_pinned
        && is_exposed(board, square)
        && !position.legal_moves().iter().filter(|m| m.from() == Some(square)).any(escapes)
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::TrappedPiece, testing::*};

    #[test]
    fn a_piece_with_one_safe_square_is_not_trapped() {
        assert_eq!(
            told(TrappedPiece, "6k1/6pp/8/8/8/8/5PPP/n1K1B1N1 w - -", "Kb2 Kf7 Kxa1 Ke6"),
            "Best is Kb2, trapping the knight on a1. White wins the knight on a1."
        );
        assert!(!shows(TrappedPiece, "6k1/6pp/8/8/p7/8/5PPP/n1K1B1N1 w - -", "Kb2 Kf7 Kxa1"));
    }
}
