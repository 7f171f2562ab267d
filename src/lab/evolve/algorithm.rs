//! Runs one of the three optimisers until it stops improving.

use std::time::Instant;

use anyhow::Result;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{
    cma, differential, genetic,
    optimiser::{Optimiser, Problem, Rated},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Algorithm {
    /// A genetic algorithm on a bit string
    Ga,
    /// Differential evolution
    De,
    /// Covariance matrix adaptation
    CmaEs,
}

pub struct Run {
    pub best: Rated<Vec<i32>>,
    /// The best fitness so far, after each generation.
    pub history: Vec<f64>,
    pub seconds: f64,
}

#[derive(Clone, Copy)]
pub struct Stopping {
    pub generations: usize,
    /// Generations without a rise.
    pub patience: usize,
}

impl Algorithm {
    pub const ALL: [Self; 3] = [Self::Ga, Self::De, Self::CmaEs];

    pub fn name(self) -> &'static str {
        ["ga", "de", "cma-es"][self as usize]
    }

    pub fn run(
        self,
        problem: Problem,
        seed: u64,
        stopping: Stopping,
        on_generation: impl Fn(f64),
    ) -> Result<Run> {
        let (rng, started) = (ChaCha8Rng::seed_from_u64(seed), Instant::now());
        let mut optimiser: Box<dyn Optimiser> = match self {
            Self::Ga => Box::new(genetic::Genetic::new(problem, rng)),
            Self::De => Box::new(differential::Differential::new(problem, rng)),
            Self::CmaEs => Box::new(cma::Cma::new(problem, rng)?),
        };
        let (mut best, mut history, mut risen_at) =
            (Rated { genome: Vec::new(), fitness: f64::NEG_INFINITY }, Vec::new(), 0);
        while history.len() < stopping.generations && history.len() - risen_at <= stopping.patience {
            let Some(candidate) = optimiser.generation() else { break };
            if candidate.fitness > best.fitness {
                (best, risen_at) = (candidate, history.len());
            }
            history.push(best.fitness);
            on_generation(best.fitness);
        }
        Ok(Run { best, history, seconds: started.elapsed().as_secs_f64() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPTIMUM: [i32; 6] = [3, 63, 0, 31, 32, 700];

    fn bowl(values: &[i32]) -> f64 {
        -values.iter().zip(OPTIMUM).map(|(value, best)| f64::from(value - best).powi(2)).sum::<f64>()
    }

    #[test]
    fn each_optimiser_finds_a_known_optimum_stops_and_repeats_itself() {
        let problem = Problem { bits: &[6, 6, 6, 6, 6, 10], fitness: &bowl };
        for algorithm in Algorithm::ALL {
            let run = |seed| {
                algorithm.run(problem, seed, Stopping { generations: 1_000, patience: 60 }, |_| {}).unwrap()
            };
            let first = run(1);
            assert_eq!(first.best.genome, OPTIMUM, "{algorithm:?}");
            assert!(first.history.len() < 1_000, "{algorithm:?}");
            assert_eq!(first.history, run(1).history, "{algorithm:?}");
            assert_ne!(first.history, run(2).history, "{algorithm:?}");
        }
    }
}
