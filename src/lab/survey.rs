//! `kibitz train survey`: fits how far a deeper search moves a position's score, which decides where a review searches.

use std::path::PathBuf;

use anyhow::{Context, Result};
use nalgebra::{SMatrix, SVector};

use super::{files, parallel_coach::ParallelCoach, verdicts::GameOptions};
use crate::{
    coach::{
        Budget,
        review::survey::{
            training_examples,
            uncertainty::{FEATURES, Model},
        },
        round_to,
    },
    engines::ModelOptions,
};

const NEWTON_STEPS: usize = 30;
const RIDGE: f64 = 0.01;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    games: GameOptions,
    /// A review's effort for a position
    #[arg(long, default_value_t = 15_000)]
    nodes: u64,
    /// Where the model goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
}

pub fn train(options: &Options) -> Result<()> {
    let by_game = ParallelCoach::open(&options.models)?.analyse(
        &options.games.read()?,
        Budget::nodes(options.nodes),
        |game, analyst| Ok(training_examples(&game.game, analyst)),
    )?;
    let examples = by_game.concat();
    let model = fit(&examples).context("the games do not determine a model")?;
    println!("{} searches; the weights are {:?}", examples.len(), model.weights);
    files::write(&options.out.join("survey.json"), serde_json::to_string(&model)? + "\n")
}

/// Poisson regression by Newton's method.
fn fit(examples: &[([f64; FEATURES], f64)]) -> Option<Model> {
    let mut model = Model { weights: [0.0; FEATURES] };
    for _ in 0..NEWTON_STEPS {
        let mut gradient = -RIDGE * SVector::from(model.weights);
        let mut hessian = RIDGE * SMatrix::<f64, FEATURES, FEATURES>::identity();
        for (features, change) in examples {
            let (expected, features) = (model.expected_change(features), SVector::from(*features));
            gradient += (change - expected) * features;
            hessian += expected * features * features.transpose();
        }
        model.weights = (SVector::from(model.weights) + hessian.cholesky()?.solve(&gradient)).into();
    }
    Some(Model { weights: model.weights.map(|weight| round_to(weight, 3)) })
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_weights_behind_the_changes_are_found() {
        let (truth, mut rng) = (
            Model { weights: [0.2, 0.4, -0.3, 0.0, 0.5, 0.1, 0.0, -0.4, -1.0] },
            rand_chacha::ChaCha8Rng::seed_from_u64(1),
        );
        let features = (0..2_000).map(|_| [(); FEATURES].map(|()| rng.random_range(-1.0..1.0)));
        let examples = Vec::from_iter(features.map(|features| (features, truth.expected_change(&features))));
        assert_eq!(fit(&examples).unwrap().weights, truth.weights);
    }
}
