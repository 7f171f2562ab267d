//! Differential evolution: each member is pulled towards one of the best and pushed by the difference of two others.

use rand::{Rng, seq::index};
use rand_chacha::ChaCha8Rng;

use super::optimiser::{Optimiser, POPULATION, Problem, Rated};

const LEADERS: usize = POPULATION / 10;
/// The step is drawn afresh for each trial.
const STEPS: std::ops::Range<f64> = 0.4..0.8;
const CROSSOVER_RATE: f64 = 0.9;

pub struct Differential<'a> {
    problem: Problem<'a>,
    rng: ChaCha8Rng,
    /// Points of the unit cube, fittest first.
    population: Vec<Rated<Vec<f64>>>,
}

impl<'a> Differential<'a> {
    pub fn new(problem: Problem<'a>, rng: ChaCha8Rng) -> Self {
        Self { problem, rng, population: Vec::new() }
    }

    fn trial(&mut self, member: usize) -> Vec<f64> {
        let Self { problem, rng, population } = self;
        let Some(own) = population.get(member).map(|own| &own.genome) else {
            return problem.random_point(rng);
        };
        let pair = index::sample(rng, POPULATION, 2);
        let [leader, first, second] = [rng.random_range(0..LEADERS), pair.index(0), pair.index(1)]
            .map(|place| &population[place].genome);
        let (step, forced) = (rng.random_range(STEPS), rng.random_range(0..own.len()));
        let coordinate = |axis: usize| {
            if axis != forced && !rng.random_bool(CROSSOVER_RATE) {
                return own[axis];
            }
            let moved = own[axis] + step * (leader[axis] - own[axis] + first[axis] - second[axis]);
            // Past a wall it goes halfway there, or members would pile up on it.
            if (0.0..=1.0).contains(&moved) { moved } else { f64::midpoint(own[axis], moved.clamp(0.0, 1.0)) }
        };
        (0..own.len()).map(coordinate).collect()
    }
}

impl Optimiser for Differential<'_> {
    fn generation(&mut self) -> Option<Rated<Vec<i32>>> {
        let (trials, problem) = ((0..POPULATION).map(|member| self.trial(member)).collect(), self.problem);
        for (member, trial) in
            problem.rate(trials, |point: &Vec<f64>| problem.values_at(point)).into_iter().enumerate()
        {
            match self.population.get_mut(member) {
                Some(own) if trial.fitness >= own.fitness => *own = trial,
                Some(_) => {}
                None => self.population.push(trial),
            }
        }
        self.population.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        self.population
            .first()
            .map(|best| Rated { genome: problem.values_at(&best.genome), fitness: best.fitness })
    }
}
