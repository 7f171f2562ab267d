//! A guard is forced or lured away, and what it guarded falls.

use shakmaty::{Move, Position, Square};

use super::{Claim, Motif, MotifMatch, Tactic, lead_up, worth};

/// The square of the guard that the winner's previous move drew away from where `m` now takes or promotes.
pub fn departed_guard(tactic: &Tactic, index: usize, m: Move) -> Option<Square> {
    let (lure, reply) = lead_up(tactic, index)?;
    let (guard, prize) = (reply.from()?, m.to());
    let covered = tactic.board(index - 1).attacks_from(guard);
    let guarded = covered.contains(prize)
        || (m.is_promotion() && guard.file() == prize.file() && covered.contains(m.from()?));
    let had_to_move = reply.to() == lure.to() || tactic.positions[index - 1].is_check();
    let needed_its_guard =
        m.is_promotion() || m.capture().is_some_and(|victim| worth(victim) <= worth(m.role()));
    let has_left = ![reply.to(), lure.to()].contains(&prize)
        && !tactic.board(index).attacks_from(reply.to()).contains(prize);
    (guarded && had_to_move && needed_its_guard && has_left).then_some(guard)
}

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (guard, (lure, _)) = (departed_guard(tactic, index, m)?, lead_up(tactic, index)?);
    // Taking back in a fair trade is no lure, though it may show an overload.
    let is_trade = lure.capture().is_some_and(|taken| worth(taken) >= worth(lure.role()));
    (!is_trade).then(|| {
        MotifMatch::new(Motif::Deflection, Claim::Deflection, index - 2, tactic, lure.to(), [guard])
            .about(m.to())
            .cashed_by(tactic, index)
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::Deflection, testing::*};

    #[test]
    fn the_piece_that_is_drawn_away_must_have_been_a_guard() {
        assert_eq!(
            told(Deflection, "3qk3/p4p2/8/8/2B5/8/P7/3QK3 w - -", "Bxf7+ Kxf7 Qxd8 a6"),
            "Best is Bxf7+, drawing the king away from the defence of d8. After Kxf7 Qxd8, White wins a queen for a bishop."
        );
        assert!(!shows(Deflection, "4k3/p4p2/3q4/8/2B5/8/P7/3QK3 w - -", "Bxf7+ Kxf7 Qxd6"));
    }
}
