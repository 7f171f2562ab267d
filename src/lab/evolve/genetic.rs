//! A genetic algorithm on a bit string.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::optimiser::{Optimiser, POPULATION, Problem, Rated};

const ELITE: usize = 4;
const TOURNAMENT: usize = 3;
const CROSSOVER_RATE: f64 = 0.8;
/// Flipped bits in a child, on average.
const MUTATIONS: f64 = 2.0;

type Chromosome = Vec<bool>;

pub struct Genetic<'a> {
    problem: Problem<'a>,
    rng: ChaCha8Rng,
    /// Fittest first.
    population: Vec<Rated<Chromosome>>,
}

/// Each value is in Gray code, so that its neighbours are one flip away.
fn decode(chromosome: &[bool], bits: &[u32]) -> Vec<i32> {
    let mut genes = chromosome.iter();
    let value = |&bits: &u32| {
        genes.by_ref().take(bits as usize).fold(0, |value, &gene| value << 1 | (value & 1) ^ i32::from(gene))
    };
    bits.iter().map(value).collect()
}

impl<'a> Genetic<'a> {
    pub fn new(problem: Problem<'a>, rng: ChaCha8Rng) -> Self {
        Self { problem, rng, population: Vec::new() }
    }

    /// The place of the fittest of a few drawn at random.
    fn select(&mut self) -> usize {
        (0..TOURNAMENT).map(|_| self.rng.random_range(0..self.population.len())).min().unwrap_or(0)
    }

    fn child(&mut self) -> Chromosome {
        let length = self.problem.bits.iter().sum::<u32>() as usize;
        if self.population.is_empty() {
            return (0..length).map(|_| self.rng.random()).collect();
        }
        let parents = [self.select(), self.select()];
        let crosses = self.rng.random_bool(CROSSOVER_RATE);
        let gene = |place: usize| {
            let parent = &self.population[parents[usize::from(crosses && self.rng.random())]];
            parent.genome[place] ^ self.rng.random_bool(MUTATIONS / length as f64)
        };
        (0..length).map(gene).collect()
    }
}

impl Optimiser for Genetic<'_> {
    fn generation(&mut self) -> Option<Rated<Vec<i32>>> {
        let (children, bits) = ((0..POPULATION).map(|_| self.child()).collect(), self.problem.bits);
        self.population.truncate(ELITE);
        self.population
            .extend(self.problem.rate(children, |chromosome: &Chromosome| decode(chromosome, bits)));
        self.population.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        self.population
            .first()
            .map(|best| Rated { genome: decode(&best.genome, bits), fitness: best.fitness })
    }
}
