//! CMA-ES, from the cmaes crate.

use anyhow::{Result, anyhow};
use cmaes::{CMAES, CMAESOptions, DVector, Mode, ParallelObjectiveFunction};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::optimiser::{Optimiser, POPULATION, Problem, Rated};

const FIRST_STEP: f64 = 0.3;

/// The search is unbounded, so space is folded into the unit cube like a concertina.
fn values_at(problem: &Problem, point: &DVector<f64>) -> Vec<i32> {
    let folded: Vec<f64> =
        point.iter().map(|coordinate| 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs()).collect();
    problem.values_at(&folded)
}

impl ParallelObjectiveFunction for Problem<'_> {
    fn evaluate_parallel(&self, point: &DVector<f64>) -> f64 {
        (self.fitness)(&values_at(self, point))
    }
}

pub struct Cma<'a> {
    problem: Problem<'a>,
    state: CMAES<Problem<'a>>,
    has_ended: bool,
}

impl<'a> Cma<'a> {
    pub fn new(problem: Problem<'a>, mut rng: ChaCha8Rng) -> Result<Self> {
        let options = CMAESOptions::new(problem.random_point(&mut rng), FIRST_STEP).mode(Mode::Maximize);
        let state = options.population_size(POPULATION).seed(rng.random()).build(problem);
        Ok(Self {
            problem,
            state: state.map_err(|error| anyhow!("CMA-ES cannot start: {error:?}"))?,
            has_ended: false,
        })
    }
}

impl Optimiser for Cma<'_> {
    fn generation(&mut self) -> Option<Rated<Vec<i32>>> {
        if self.has_ended {
            return None;
        }
        self.has_ended = self.state.next_parallel().is_some();
        let best = self.state.current_best_individual()?;
        Some(Rated { genome: values_at(&self.problem, &best.point), fitness: best.value })
    }
}
