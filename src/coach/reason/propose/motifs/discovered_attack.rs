//! A check by a piece that did not move, or a capture along a line that the previous move opened.

use shakmaty::{Move, Position, Role, Square, attacks::between};

use super::{Claim, Motif, MotifMatch, Tactic, capture_path, lead_up};
use crate::chess::attacks::attackers;

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (motif, after) = (Motif::DiscoveredAttack, &tactic.positions[index + 1]);
    if let Some(checker) = after.checkers().without(m.to()).first().filter(|_| !m.is_castle()) {
        return Some(MotifMatch::new(
            motif,
            Claim::DiscoveredCheck,
            index,
            tactic,
            checker,
            after.our(Role::King),
        ));
    }
    by_a_capture(tactic, index, m).or_else(|| behind_a_check(tactic, index, m))
}

/// A check uncovers an attack, and the attacked piece can only block the check and be taken there.
fn behind_a_check(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (check, block) = lead_up(tactic, index).filter(|_| tactic.positions[index - 1].is_check())?;
    let (opened, victim) = (check.from()?, block.from()?);
    let is_uncovered =
        |&attacker: &Square| between(attacker, victim).contains(opened) && attacker != check.to();
    let attacker =
        attackers(tactic.board(index - 1), victim, tactic.winner).into_iter().find(is_uncovered)?;
    (block.to() == m.to() && !block.is_capture()).then(|| {
        MotifMatch::new(
            Motif::DiscoveredAttack,
            Claim::DiscoveredAttack,
            index - 2,
            tactic,
            attacker,
            [victim],
        )
        .cashed_by(tactic, index)
    })
}

fn by_a_capture(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let motif = Motif::DiscoveredAttack;
    let (path, (opener, _), from) = (capture_path(tactic, index, m)?, lead_up(tactic, index)?, m.from()?);
    let applies =
        path.contains(opener.from()?) && !opener.is_castle() && opener.to() != m.to() && opener.to() != from;
    applies.then(|| {
        // If another piece still stood in the way, no attack was uncovered until the reply moved it.
        let is_incidental = path.intersects(tactic.board(index - 1).occupied());
        let found = MotifMatch::new(motif, Claim::DiscoveredAttack, index - 2, tactic, from, [m.to()]);
        MotifMatch { is_incidental, ..found.cashed_by(tactic, index) }
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::DiscoveredAttack, testing::*};

    #[test]
    fn the_line_must_have_been_shut_before() {
        assert_eq!(
            told(DiscoveredAttack, "4k3/p7/8/8/3q4/3B4/P7/2KR4 w - -", "Bb5+ Ke7 Rxd4 Ke6"),
            "Best is Bb5+, uncovering an attack on the queen on d4. After Ke7 Rxd4, White wins the queen on d4."
        );
        assert!(!shows(DiscoveredAttack, "4k3/p7/8/8/3q4/8/P3B3/2KR4 w - -", "Bb5+ Ke7 Rxd4"));
    }

    #[test]
    fn no_attack_is_uncovered_on_a_piece_that_is_still_screened() {
        let text = told(DiscoveredAttack, "6k1/p5b1/5n2/8/8/2N5/P7/R5K1 b - -", "Ne4 Nxe4 Bxa1 Kg2");
        assert!(!text.contains("uncovering"), "{text}");
    }

    #[test]
    fn the_attacked_piece_may_fall_as_it_blocks_the_check() {
        let text = told(DiscoveredAttack, "4k3/p7/8/8/3q4/3B4/P7/2KR4 w - -", "Bb5+ Qd7 Bxd7+ Ke7");
        assert!(text.starts_with("Best is Bb5+, uncovering an attack on the queen on d4."), "{text}");
    }

    #[test]
    fn a_discovered_check_is_called_one() {
        assert_eq!(
            told(DiscoveredAttack, "4k3/p7/8/1q6/4N3/8/P7/4R1K1 w - -", "Nc3+ Kf7 Nxb5 Kf6"),
            "Best is Nc3+, with a discovered check from the rook on e1. After Kf7 Nxb5, White wins the queen on b5."
        );
    }
}
