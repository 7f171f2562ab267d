//! A piece lands between a guard and what it guarded.

use shakmaty::{Move, Position, Square, attacks::between};

use super::{Claim, Motif, MotifMatch, Tactic, lead_up};
use crate::chess::attacks::{attackers, is_loose};

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (first, reply) = lead_up(tactic, index)?;
    let now = tactic.board(index);
    if !m.is_capture() || reply.to() == m.to() || !is_loose(now, m.to()) {
        return None;
    }
    // The piece in the way is the winner's, or one that the loser had to put there.
    let is_cut_off = |&guard: &Square| {
        let path = between(guard, m.to()) & now.occupied();
        now.by_color(!tactic.winner).contains(guard)
            && (path.contains(first.to()) || path.contains(reply.to()))
    };
    let guard = attackers(tactic.board(index - 2), m.to(), !tactic.winner).into_iter().find(is_cut_off)?;
    let found =
        MotifMatch::new(Motif::Interference, Claim::Interference, index - 2, tactic, first.to(), [guard]);
    let is_forced = reply.to() == first.to() || tactic.positions[index - 1].is_check();
    (is_forced || between(guard, m.to()).contains(first.to()))
        .then(|| found.about(m.to()).cashed_by(tactic, index))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::Interference, testing::*};

    #[test]
    fn the_piece_must_land_on_the_guards_line() {
        let position = "3r4/p4k1p/8/2P5/4N3/3b4/P7/K2R4 w - -";
        assert_eq!(
            told(Interference, position, "Nd6+ Ke6 Rxd3 h6"),
            "Best is Nd6+, cutting the rook on d8 off from the defence of d3. After Ke6 Rxd3, White wins the bishop on d3."
        );
        assert!(!shows(Interference, position, "Ng5+ Kf6 Rxd3"));
    }
}
