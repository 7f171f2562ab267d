//! A guard is captured, and what it guarded falls.

use shakmaty::{Move, Position};

use super::{Claim, Motif, MotifMatch, Tactic, lead_up};
use crate::chess::{attacks::is_loose, exchange};

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (removal, reply) = lead_up(tactic, index)?;
    let (before, now, guard) = (tactic.board(index - 2), tactic.board(index), removal.to());
    let was_guarded = removal.is_capture() && before.attacks_from(guard).contains(m.to());
    // A victim that a cheaper piece attacks was lost with or without its guard.
    let needed_its_guard =
        m.capture().is_some_and(|victim| exchange::value(victim) <= exchange::value(m.role()));
    // A mating attack that starts with a check works by the check.
    let mates = tactic.positions[index + 1].is_checkmate() && !tactic.positions[index - 1].is_check();
    let falls =
        mates || (!tactic.mates() && needed_its_guard && is_loose(now, m.to()) && reply.to() != m.to());
    (was_guarded && falls && m.from() != Some(guard) && !tactic.positions[index - 2].is_check()).then(|| {
        MotifMatch::new(Motif::RemovesDefender, Claim::RemovesDefender, index - 2, tactic, guard, [guard])
            .about(m.to())
            .cashed_by(tactic, index)
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::RemovesDefender, testing::*};

    #[test]
    fn the_captured_piece_must_have_guarded_the_victim() {
        assert_eq!(
            told(RemovesDefender, "4k3/p5p1/7n/8/3Q2b1/8/P7/2B1K3 w - -", "Bxh6 gxh6 Qxg4 Kf7"),
            "Best is Bxh6, removing the knight on h6, the guard of g4. After gxh6 Qxg4, White wins a knight."
        );
        assert!(!shows(RemovesDefender, "4k3/p5p1/7n/8/1b1Q4/8/P7/2B2K2 w - -", "Bxh6 gxh6 Qxb4"));
    }
}
