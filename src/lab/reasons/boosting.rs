//! Gradient boosting on the log loss, with oblivious trees and an intercept for each class.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::labels::Grade;
use crate::coach::{
    reason::{Model, Row, Tree, feature_names, logistic},
    round_to,
};

const TREES: usize = 600;
const DEPTH: usize = 4;
const RATE: f64 = 0.05;
const LEAF_RIDGE: f64 = 10.0;
const CLASS_RIDGE: f64 = 2.0;
/// Each split is the best of so many random ones, which overfits less than the best of all.
const OFFERS: usize = 24;
const QUANTILES: usize = 16;
/// A false sentence counts as this many that are beside the point.
const FALSE_WEIGHT: f64 = 5.0;

pub struct Example<'a> {
    pub row: &'a Row,
    pub grade: Grade,
}

/// The sums of the loss's first and second derivatives over some examples.
#[derive(Clone, Copy, Default)]
struct Slope {
    gradient: f64,
    hessian: f64,
}

impl Slope {
    fn of(example: &Example, log_odds: f64) -> Self {
        let weight = if example.grade == Grade::False { FALSE_WEIGHT } else { 1.0 };
        let (chance, target) = (logistic(log_odds), f64::from(example.grade.makes_the_point()));
        Self { gradient: weight * (target - chance), hessian: weight * chance * (1.0 - chance) }
    }

    fn add(&mut self, other: Self) {
        (self.gradient, self.hessian) = (self.gradient + other.gradient, self.hessian + other.hessian);
    }

    fn gain(self) -> f64 {
        self.gradient.powi(2) / (self.hessian + LEAF_RIDGE)
    }
}

/// One feature's possible splits, and for each example the number of them that it exceeds.
struct Binned {
    cuts: Vec<f32>,
    bins: Vec<usize>,
}

impl Binned {
    fn new(values: Vec<f32>) -> Self {
        let mut sorted = values.clone();
        sorted.sort_by(f32::total_cmp);
        let mut cuts: Vec<f32> = (0..QUANTILES).map(|step| sorted[step * sorted.len() / QUANTILES]).collect();
        cuts.dedup();
        Self { bins: values.iter().map(|value| cuts.partition_point(|cut| value > cut)).collect(), cuts }
    }

    /// The gain of splitting all the present leaves at this cut.
    fn gain(&self, cut: usize, leaves: &[usize], slopes: &[Slope]) -> f64 {
        let mut sums = [Slope::default(); 1 << DEPTH];
        for ((&leaf, &bin), &slope) in leaves.iter().zip(&self.bins).zip(slopes) {
            sums[2 * leaf + usize::from(bin > cut)].add(slope);
        }
        sums.into_iter().map(Slope::gain).sum()
    }
}

/// The threshold is left for the caller to set.
pub fn fit(examples: &[Example]) -> Model {
    let mut model = Model { features: feature_names(), rates: rates(examples), ..Model::default() };
    let column = |feature: usize| Binned::new(examples.iter().map(|it| it.row.values[feature]).collect());
    let columns: Vec<Binned> = (0..model.features.len()).map(column).collect();
    let (mut corrections, mut random) = (vec![0.0; examples.len()], ChaCha8Rng::seed_from_u64(1));
    model.log_odds = model.rates.keys().map(|class| (class.clone(), 0.0)).collect();
    for _ in 0..TREES {
        let slope =
            |(it, correction): (&Example, &f64)| Slope::of(it, model.log_odds[&it.row.class] + correction);
        let slopes: Vec<Slope> = examples.iter().zip(&corrections).map(slope).collect();
        let tree = grow(&columns, &slopes, &mut random);
        examples.iter().zip(&mut corrections).for_each(|(it, sum)| *sum += tree.leaves[tree.leaf(it.row)]);
        model.trees.push(tree);
        let mut by_class: BTreeMap<&str, Slope> = BTreeMap::new();
        examples
            .iter()
            .zip(slopes)
            .for_each(|(it, slope)| by_class.entry(&it.row.class).or_default().add(slope));
        for (log_odds, slope) in model.log_odds.values_mut().zip(by_class.values()) {
            let step = (slope.gradient - CLASS_RIDGE * *log_odds) / (slope.hessian + CLASS_RIDGE);
            *log_odds = round_to(*log_odds + RATE * step, 3);
        }
    }
    model
}

fn grow(columns: &[Binned], slopes: &[Slope], random: &mut impl Rng) -> Tree {
    let (mut leaves, mut splits) = (vec![0; slopes.len()], Vec::new());
    for _ in 0..DEPTH {
        let offer = |_| {
            let feature = random.random_range(0..columns.len());
            let cut = random.random_range(0..columns[feature].cuts.len());
            (columns[feature].gain(cut, &leaves, slopes), feature, cut)
        };
        let (_, feature, cut) = (0..OFFERS).map(offer).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let column = &columns[feature];
        leaves
            .iter_mut()
            .zip(&column.bins)
            .for_each(|(leaf, &bin)| *leaf = 2 * *leaf + usize::from(bin > cut));
        splits.push((feature, column.cuts[cut]));
    }
    let mut sums = [Slope::default(); 1 << DEPTH];
    leaves.iter().zip(slopes).for_each(|(&leaf, &slope)| sums[leaf].add(slope));
    let value = |sum: &Slope| round_to(RATE * sum.gradient / (sum.hessian + LEAF_RIDGE), 3);
    Tree { splits, leaves: sums.iter().map(value).collect() }
}

/// Each class starts as if two of its candidates had missed the point, so that a rare one is not trusted at once.
fn rates(examples: &[Example]) -> BTreeMap<String, f64> {
    let mut counts: BTreeMap<String, (f64, f64)> = BTreeMap::new();
    for example in examples {
        let (hits, all) = counts.entry(example.row.class.clone()).or_insert((0.0, 2.0));
        (*hits, *all) = (*hits + f64::from(example.grade.makes_the_point()), *all + 1.0);
    }
    counts.into_iter().map(|(class, (hits, all))| (class, round_to(hits / all, 2))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_a_class_and_a_feature() {
        let row = |class: &str, value: f32| Row {
            class: class.to_owned(),
            values: vec![value; feature_names().len()],
        };
        let rows = [row("good", 0.0), row("mixed", 0.0), row("mixed", 1.0)];
        let grades = [Grade::Point, Grade::Beside, Grade::Best];
        let examples = rows.iter().zip(grades).map(|(row, grade)| Example { row, grade });
        let model = fit(&Vec::from_iter(examples.cycle().take(300)));
        let [good, low, high] = rows.each_ref().map(|row| model.confidence(row));
        assert!(good > 0.8 && low < 0.2 && high > 0.8, "{good} {low} {high}");
        assert_eq!(model.confidence(&row("unseen", 1.0)), 0.0);
    }
}
