//! A check by a piece that did not move, or a capture along a line that the previous move opened.

use shakmaty::{Move, Position, Role};

use super::{Claim, Motif, Sighting, Tactic, capture_path, lead_up};

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    let (motif, after) = (Motif::DiscoveredAttack, &tactic.positions[index + 1]);
    if let Some(checker) = after.checkers().without(m.to()).first().filter(|_| !m.is_castle()) {
        return Some(Sighting::new(
            motif,
            Claim::DiscoveredCheck,
            index,
            tactic,
            checker,
            after.our(Role::King),
        ));
    }
    let (path, (opener, _), from) = (capture_path(tactic, index, m)?, lead_up(tactic, index)?, m.from()?);
    let applies =
        path.contains(opener.from()?) && !opener.is_castle() && opener.to() != m.to() && opener.to() != from;
    applies.then(|| {
        Sighting::new(motif, Claim::DiscoveredAttack, index - 2, tactic, from, [m.to()])
            .cashed_by(tactic, index)
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::DiscoveredAttack, testing::*};

    #[test]
    fn the_line_must_have_been_shut_before() {
        assert_eq!(
            told(DiscoveredAttack, "4k3/p7/8/8/3q4/3B4/P7/2KR4 w - -", "Bb5+ Ke7 Rxd4 Ke6"),
            "Best is Bb5+, uncovering an attack on the queen on d4. White wins a queen."
        );
        assert!(!shows(DiscoveredAttack, "4k3/p7/8/8/3q4/8/P3B3/2KR4 w - -", "Bb5+ Ke7 Rxd4"));
    }

    #[test]
    fn a_discovered_check_is_called_one() {
        assert_eq!(
            told(DiscoveredAttack, "4k3/p7/8/1q6/4N3/8/P7/4R1K1 w - -", "Nc3+ Kf7 Nxb5 Kf6"),
            "Best is Nc3+, with a discovered check from the rook on e1. White wins a queen."
        );
    }
}
