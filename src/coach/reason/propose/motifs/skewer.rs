//! A dearer piece is driven off a line, and the exposed piece behind it falls.

use shakmaty::{Move, Position, Role};

use super::{Claim, Motif, MotifMatch, Tactic, capture_path, lead_up, worth};
use crate::chess::attacks::is_exposed;

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (path, (_, fled)) = (capture_path(tactic, index, m)?, lead_up(tactic, index)?);
    let (front, victim) = (fled.from()?, m.capture()?);
    let applies = victim != Role::Pawn
        && path.contains(front)
        && worth(fled.role()) > worth(victim)
        && is_exposed(tactic.board(index), m.to())
        && !tactic.positions[index + 1].is_checkmate();
    let found = MotifMatch::new(Motif::Skewer, Claim::Skewer, index - 2, tactic, m.from()?, [front, m.to()]);
    applies.then(|| found.cashed_by(tactic, index))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::Skewer, testing::*};

    #[test]
    fn the_piece_in_front_must_be_the_dearer() {
        assert_eq!(
            told(Skewer, "8/8/8/1r2k3/p7/8/P7/4K2R w - -", "Rh5+ Ke4 Rxb5 Kd4"),
            "Best is Rh5+, skewering the king and the rook on b5. White wins the rook on b5."
        );
        assert!(!shows(Skewer, "k7/8/8/1r2n3/p7/8/P7/4K2R w - -", "Rh5 Nc6 Rxb5"));
    }
}
