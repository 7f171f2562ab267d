//! A forcing move comes before the expected recapture, and gains by it.

use shakmaty::{Move, Position};

use super::{Claim, Motif, MotifMatch, Tactic, lead_up};
use crate::chess::attacks::attackers;

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (between, reply) = lead_up(tactic, index)?;
    let answered = if index == 2 { tactic.previous? } else { tactic.moves[index - 3] };
    let takes_back_late = answered.is_capture() && answered.to() == m.to() && between.to() != m.to();
    let could_take_at_once = tactic.positions[index - 2].legal_moves().contains(&m);
    // Drawing a guard of the square away is another motif.
    let moves_a_guard = attackers(tactic.board(index - 1), m.to(), !tactic.winner).contains(reply.from()?);
    (takes_back_late && could_take_at_once && !moves_a_guard).then(|| MotifMatch {
        is_incidental: !between.is_capture() && !tactic.positions[index - 1].is_check(),
        ..MotifMatch::new(
            Motif::InBetweenMove,
            Claim::InBetweenMove,
            index - 2,
            tactic,
            between.to(),
            [m.to()],
        )
        .about(m.to())
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::InBetweenMove, testing::*};

    #[test]
    fn the_recapture_must_come_second() {
        let position = "3r2k1/p5pp/4p3/8/2B5/8/P4PPP/3R1RK1 b - -";
        assert_eq!(
            told(InBetweenMove, position, "Rxd1 | Bxe6+ Kf8 Rxd1 Ke7"),
            "Best is Bxe6+, an in-between move before taking back on d1. After Kf8 Rxd1, White wins the pawn on e6."
        );
        assert!(!shows(InBetweenMove, position, "Rxd1 | Rxd1 Kf8 Bxe6"));
    }
}
