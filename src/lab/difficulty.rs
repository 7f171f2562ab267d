//! `kibitz train difficulty`: a ridge regression on the ratings of Lichess's puzzles.

use std::path::PathBuf;

use anyhow::{Context, Result};
use nalgebra::{DMatrix, DVector};

use super::{files, parallel_coach::ParallelCoach, puzzles};
use crate::{
    coach::difficulty::{self, Formula},
    engines::ModelOptions,
};

const RIDGE: f64 = 1.0;
/// One puzzle in this many is kept for validation.
const VALIDATION_STRIDE: usize = 10;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Lichess's puzzle CSV, plain or zstd
    #[arg(long)]
    puzzles: PathBuf,
    /// The most puzzles to take from it
    #[arg(long, default_value_t = 40_000)]
    count: usize,
    /// Other puzzles, to measure the formula on
    #[arg(long)]
    test: Option<PathBuf>,
    /// Where the formula goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
}

/// A puzzle's features and its rating.
pub type Example = (Vec<f64>, f64);

pub fn examples(puzzles: &[puzzles::Puzzle], parallel: &ParallelCoach) -> Result<Vec<Example>> {
    parallel.each(puzzles, |puzzle| {
        Ok((
            difficulty::features(&puzzle.game, &puzzle.solution, &parallel.models.predictor)?,
            puzzle.rating.into(),
        ))
    })
}

pub fn root_mean_square_error(formula: &Formula, examples: &[Example]) -> f64 {
    let squares =
        examples.iter().map(|(features, rating)| (f64::from(formula.rate(features)) - rating).powi(2));
    (squares.sum::<f64>() / examples.len() as f64).sqrt()
}

pub fn train(options: &Options) -> Result<()> {
    let parallel = ParallelCoach::open(&options.models)?;
    let all = examples(&puzzles::read(&options.puzzles, options.count, |_| true)?, &parallel)?;
    let (validation, training) = all.split_at(all.len() / VALIDATION_STRIDE);
    let width = difficulty::terms(&training[0].0).len();
    let (mut normal, mut moments) = (DMatrix::identity(width, width) * RIDGE, DVector::zeros(width));
    for (features, rating) in training {
        let terms = DVector::from_vec(difficulty::terms(features));
        normal.syger(1.0, &terms, &terms, 1.0);
        moments += terms * *rating;
    }
    let weights = normal.cholesky().context("the puzzles do not determine a formula")?.solve(&moments);
    let formula =
        Formula { weights: weights.iter().map(|&weight| crate::coach::round_to(weight, 3)).collect() };
    let error = root_mean_square_error(&formula, validation);
    println!(
        "{} puzzles fitted; root mean square error {error:.0} on {} others",
        training.len(),
        validation.len()
    );
    if let Some(path) = &options.test {
        let test = examples(&puzzles::read(path, usize::MAX, |_| true)?, &parallel)?;
        println!("Test: {:.0} on {} puzzles", root_mean_square_error(&formula, &test), test.len());
    }
    files::write(&options.out.join("difficulty.json"), serde_json::to_string(&formula)? + "\n")
}
