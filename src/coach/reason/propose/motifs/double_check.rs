//! Two pieces check at once.

use shakmaty::{Move, Position, Role};

use super::{Claim, Motif, MotifMatch, Tactic};

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let after = Some(&tactic.positions[index + 1]).filter(|after| after.checkers().more_than_one())?;
    Some(MotifMatch::new(
        Motif::DoubleCheck,
        Claim::DoubleCheck,
        index,
        tactic,
        m.to(),
        after.our(Role::King),
    ))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::DoubleCheck, testing::*};

    #[test]
    fn both_pieces_must_give_check() {
        let position = "4k3/p7/8/1q6/4N3/8/P7/4R1K1 w - -";
        assert_eq!(
            told(DoubleCheck, position, "Nd6+ Kd7 Nxb5 Kd8"),
            "Best is Nd6+, a double check that the king must run from. After Kd7 Nxb5, White wins the queen on b5."
        );
        assert!(!shows(DoubleCheck, position, "Nc3+ Kf7 Nxb5"));
    }
}
