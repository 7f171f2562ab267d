//! One piece guards two things and cannot keep both.

use shakmaty::{Move, Role};

use super::{Claim, Motif, MotifMatch, Tactic, deflection::departed_guard, lead_up};
use crate::chess::attacks::is_loose;

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (guard, (first, reply)) = (departed_guard(tactic, index, m)?, lead_up(tactic, index)?);
    let guarded_both = first.is_capture() && reply.to() == first.to() && m.is_capture();
    // A king that takes back is simply drawn away.
    let is_piece = reply.role() != Role::King;
    (guarded_both && is_piece && is_loose(tactic.board(index), m.to())).then(|| {
        MotifMatch::new(Motif::Overload, Claim::Overload, index - 2, tactic, first.to(), [guard])
            .about(m.to())
            .cashed_by(tactic, index)
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::Overload, testing::*};

    #[test]
    fn a_guard_with_a_helper_is_not_overloaded() {
        assert_eq!(
            told(Overload, "7k/3q3p/2n5/8/B5b1/8/7P/5KR1 w - -", "Bxc6 Qxc6 Rxg4 h6"),
            "Best is Bxc6: the queen on d7 cannot guard both c6 and g4. After Qxc6 Rxg4, White wins a knight."
        );
        assert!(!shows(Overload, "7k/3q4/2n5/7p/B5b1/8/7P/5KR1 w - -", "Bxc6 Qxc6 Rxg4"));
    }
}
