//! What the three optimisers share: the problem and the interface.

use rand::Rng;
use rayon::prelude::*;

/// The same for every optimiser, so that equal generations are equal work.
pub const POPULATION: usize = 100;

/// Find the whole numbers, each of so many bits, with the highest fitness.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub bits: &'a [u32],
    pub fitness: &'a (dyn Fn(&[i32]) -> f64 + Sync),
}

#[derive(Clone)]
pub struct Rated<G> {
    pub genome: G,
    pub fitness: f64,
}

impl Problem<'_> {
    /// The values at a point of the unit cube.
    pub fn values_at(&self, point: &[f64]) -> Vec<i32> {
        point
            .iter()
            .zip(self.bits)
            .map(|(share, bits)| (share.clamp(0.0, 1.0) * f64::from((1 << bits) - 1)).round() as i32)
            .collect()
    }

    pub fn random_point(&self, rng: &mut impl Rng) -> Vec<f64> {
        self.bits.iter().map(|_| rng.random()).collect()
    }

    /// In parallel.
    pub fn rate<G: Send>(&self, genomes: Vec<G>, decode: impl Fn(&G) -> Vec<i32> + Sync) -> Vec<Rated<G>> {
        genomes
            .into_par_iter()
            .map(|genome| Rated { fitness: (self.fitness)(&decode(&genome)), genome })
            .collect()
    }
}

pub trait Optimiser {
    /// Rates [`POPULATION`] candidates and returns the best one alive; `None` once it has nothing left to try.
    fn generation(&mut self) -> Option<Rated<Vec<i32>>>;
}
