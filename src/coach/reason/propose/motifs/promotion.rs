//! The line queens a pawn.

use shakmaty::Move;

use super::{Claim, Motif, MotifMatch, Tactic};

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    m.promotion()?;
    // A new piece that is taken at once has still won what it took, or what took it.
    let is_taken = tactic.proof.get(index + 1).is_some_and(|reply| reply.to() == m.to());
    let found = MotifMatch::new(Motif::Promotion, Claim::Promotion, index, tactic, m.to(), []);
    Some(MotifMatch { is_incidental: is_taken, ..found.about(m.to()) })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::Promotion, testing::*};

    #[test]
    fn the_pawn_must_arrive() {
        let position = "8/7p/P6k/8/8/8/8/6K1 w - -";
        assert_eq!(
            told(Promotion, position, "a7 Kg5 a8=Q Kg4"),
            "Best is a7, after which White promotes a pawn within 2 moves."
        );
        assert!(!shows(Promotion, position, "a7 Kg5 Kg2"));
    }
}
