//! `classic`: a weighted sum of things that a student can see on the board.

mod census;
mod terms;
mod weights;

use std::sync::Arc;

pub use census::Census;
use shakmaty::{Chess, Position};
pub use terms::{COUNT, FULL_PHASE, TERMS};
pub use weights::Weights;

use super::Evaluator;

pub const NAME: &str = "classic";

#[derive(Clone)]
pub struct Classic {
    /// For each phase: the centipawns for one of each term's things.
    worth: Arc<[[f32; COUNT]]>,
}

impl Classic {
    pub fn new(weights: &Weights) -> Self {
        let unit = weights.scale / f64::from(FULL_PHASE * terms::GRAIN);
        let at = |phase| {
            std::array::from_fn(|term| {
                (unit * f64::from(weights.values[term] * TERMS[term].share(phase))) as f32
            })
        };
        Self { worth: (0..=FULL_PHASE).map(at).collect() }
    }

    /// Each term's centipawns for White. The score is their sum.
    #[inline]
    pub fn terms(&self, census: &Census) -> [i32; COUNT] {
        let (worth, counts) = (&self.worth[census.phase as usize], &census.counts);
        std::array::from_fn(|term| {
            let exact = worth[term] * (counts.white[term] - counts.black[term]) as f32;
            (exact + 0.5_f32.copysign(exact)) as i32
        })
    }

    /// Centipawns for the side to move.
    pub fn score(&self, position: &Chess) -> i32 {
        self.terms(&Census::of(position)).iter().sum::<i32>() * position.turn().fold_wb(1, -1)
    }
}

impl Evaluator for Classic {
    fn evaluate(&mut self, position: &Chess) -> i32 {
        self.score(position)
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::EnPassantMode;

    use super::*;
    use crate::chess::random;

    #[test]
    fn mirroring_a_position_negates_every_term() {
        let classic = Classic::new(&Weights::by_hand());
        let mut seen = [false; COUNT];
        for position in random::positions(1, 3_000) {
            let setup = position.to_setup(EnPassantMode::Legal).into_mirrored();
            let mirrored: Chess = setup.position(position.castles().mode()).unwrap();
            let terms = classic.terms(&Census::of(&position));
            assert_eq!(classic.terms(&Census::of(&mirrored)), terms.map(|term| -term));
            seen.iter_mut().zip(terms).for_each(|(seen, term)| *seen |= term != 0);
        }
        assert_eq!(seen, [true; COUNT]);
    }
}
