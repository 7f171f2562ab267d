//! `kibitz train performance`: the weights by which moves say what their player's rating is.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color};

use super::{files, parallel_coach::ParallelCoach, percent};
use crate::{
    chess::{
        pgn::{PgnGame, Speed},
        rating::RatingScale,
    },
    coach::{
        self, Budget,
        performance::{self, CENTRE, Evidence, FEATURES, Features, Model, PRECISION_FEATURES, STAGES, UNIT},
        round_to,
    },
    engines::ModelOptions,
};

const SHIFT_WEIGHTS: usize = 1 + STAGES * FEATURES;
const WEIGHTS: usize = SHIFT_WEIGHTS + 1 + STAGES * PRECISION_FEATURES;
const RIDGE: f64 = 20.0;
const NEWTON_STEPS: usize = 30;
/// Games are rated, and kept, in chunks of so many.
const CHUNK: usize = 200;
/// One game in so many is held out.
const VALIDATION_STRIDE: usize = 5;
/// A rating is also estimated from so many games together.
const GAMES_TOGETHER: usize = 20;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Rated Lichess games, plain or zstd
    #[arg(long)]
    games: PathBuf,
    /// The most games to read from it
    #[arg(long, default_value_t = 2_000, value_parser = crate::positive)]
    count: usize,
    /// Other games, to measure the fit on
    #[arg(long)]
    test: Option<PathBuf>,
    /// The games of one player, named Student, in their order, to measure ratings from 20 games on
    #[arg(long)]
    player: Option<PathBuf>,
    /// The most games to read from each of those two
    #[arg(long, default_value_t = 600, value_parser = crate::positive)]
    test_count: usize,
    /// Keeps what `human` says of the games, so that a run can be resumed
    #[arg(long, default_value = "target/performance")]
    work: PathBuf,
    /// Where the model goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
}

/// One side of a game.
#[derive(Clone, Serialize, Deserialize)]
struct Example {
    /// On Lichess's rapid scale.
    rating: f64,
    is_student: bool,
    features: Features,
}

fn examples(file: &Path, count: usize, options: &Options, parallel: &ParallelCoach) -> Result<Vec<Example>> {
    let rating = |pgn: &PgnGame, color| pgn.header().rating(color, pgn.header().rating_scale());
    let is_usable = |pgn: &PgnGame| {
        let is_timed = pgn.header().speed().is_some_and(|speed| speed != Speed::Correspondence);
        is_timed && pgn.start == Chess::new() && Color::ALL.iter().all(|&color| rating(pgn, color).is_some())
    };
    let games: Vec<PgnGame> = files::games(file)?
        .filter(|pgn| pgn.as_ref().map_or(true, is_usable))
        .take(count)
        .collect::<Result<_>>()?;
    let folder = options.work.join(format!(
        "{}-{}-{}",
        files::stem(file),
        parallel.models.engine.fingerprint,
        coach::VERSION
    ));
    let mut examples = Vec::new();
    for (index, chunk) in games.chunks(CHUNK).enumerate() {
        let rate = || {
            parallel.analyse(chunk, Budget::nodes(1), |pgn, analyst| {
                let features = performance::features(&pgn.to_game(), pgn.header().speed(), analyst)?;
                Ok([Color::White, Color::Black].map(|color| Example {
                    rating: rating(pgn, color).map_or(0.0, |rating| rating.lichess_rapid as f64),
                    is_student: pgn.header().player(color) == Some("Student"),
                    features: features[color],
                }))
            })
        };
        examples.extend(files::cached(&folder.join(format!("{index}-{}.json", chunk.len())), rate)?.concat());
    }
    Ok(examples)
}

/// The games of like-rated players, as if one player had played them all. Only the moves of `stages` count.
fn pooled(examples: &[&Example], stages: Range<usize>) -> Vec<Example> {
    let mut sorted = examples.to_vec();
    sorted.sort_by(|a, b| a.rating.total_cmp(&b.rating));
    let pool = |group: &[&Example]| {
        let sum = |stage: usize, index: usize| group.iter().map(|it| it.features[stage][index]).sum();
        Example {
            rating: group.iter().map(|it| it.rating).sum::<f64>() / group.len() as f64,
            is_student: false,
            features: std::array::from_fn(|stage| {
                std::array::from_fn(|index| if stages.contains(&stage) { sum(stage, index) } else { 0.0 })
            }),
        }
    };
    sorted.chunks_exact(GAMES_TOGETHER).map(pool).collect()
}

/// The greatest likelihood of the ratings under normal distributions, by Newton's method. That is a convex problem,
/// since both natural parameters are linear in the weights.
fn fit(examples: &[&Example]) -> Result<Model> {
    // On single games, the prior can cancel a bias in the weights. Over many games or in one phase it cannot.
    let pools = [0..STAGES, 0..2, 2..3, 3..4].map(|stages| pooled(examples, stages)).concat();
    let rows = Vec::from_iter(examples.iter().copied().chain(&pools).map(|example| {
        let (mut shift, mut precision) = (DVector::zeros(WEIGHTS), DVector::zeros(WEIGHTS));
        let shift_terms = std::iter::once(1.0).chain(example.features.concat());
        let precision_terms = std::iter::once(1.0)
            .chain(example.features.iter().flat_map(|stage| stage[..PRECISION_FEATURES].to_vec()));
        shift.iter_mut().zip(shift_terms).for_each(|(cell, term)| *cell = term);
        precision.iter_mut().skip(SHIFT_WEIGHTS).zip(precision_terms).for_each(|(cell, term)| *cell = term);
        ((example.rating - CENTRE) / UNIT, shift, precision)
    }));
    let mut ridge = DVector::from_element(WEIGHTS, RIDGE);
    (ridge[0], ridge[SHIFT_WEIGHTS]) = (0.01, 0.01);
    let cost = |weights: &DVector<f64>| {
        let each = rows.iter().map(|(rating, shift, precision)| {
            let (shift, precision) = (shift.dot(weights), precision.dot(weights));
            (precision * (rating - shift / precision).powi(2) - precision.ln()) / 2.0
        });
        each.sum::<f64>() + weights.component_mul(&ridge).dot(weights) / 2.0
    };
    let mut weights = DVector::zeros(WEIGHTS);
    weights[SHIFT_WEIGHTS] = 1.0;
    for _ in 0..NEWTON_STEPS {
        let (mut gradient, mut hessian) = (weights.component_mul(&ridge), DMatrix::from_diagonal(&ridge));
        for (rating, shift, precision) in &rows {
            let variance = 1.0 / precision.dot(&weights);
            let mean = shift.dot(&weights) * variance;
            gradient +=
                shift * (mean - rating) + precision * ((rating * rating - mean * mean - variance) / 2.0);
            let slope = shift - precision * mean;
            hessian.ger(variance, &slope, &slope, 1.0);
            hessian.ger(variance * variance / 2.0, precision, precision, 1.0);
        }
        let (step, present) = (
            hessian.cholesky().context("the games do not determine a fit")?.solve(&gradient),
            cost(&weights),
        );
        let Some(better) = (0..20)
            .map(|halvings| &weights - &step * 0.5_f64.powi(halvings))
            .find(|tried| cost(tried) < present)
        else {
            break;
        };
        weights = better;
    }
    let at = |index: usize| round_to(weights[index], 5);
    Ok(Model {
        prior: Evidence { shift: at(0) as f32, precision: at(SHIFT_WEIGHTS) as f32, moves: 0 },
        shift_weights: std::array::from_fn(|stage| {
            std::array::from_fn(|index| at(1 + stage * FEATURES + index))
        }),
        precision_weights: std::array::from_fn(|stage| {
            std::array::from_fn(|index| at(SHIFT_WEIGHTS + 1 + stage * PRECISION_FEATURES + index))
        }),
    })
}

/// Each of `groups` is rated as one player, whose true rating is its mean.
fn measure<'a>(name: &str, model: &Model, groups: impl Iterator<Item = &'a [&'a Example]>) {
    let (mut errors, mut bias, mut held, mut count) = (0.0, 0.0, 0, 0);
    for group in groups {
        let evidence = group.iter().flat_map(|example| model.weigh(&example.features)).sum();
        let Some(estimate) = model.estimate(evidence, group.len(), RatingScale::LichessRapid) else {
            continue;
        };
        let truth = group.iter().map(|example| example.rating).sum::<f64>() / group.len() as f64;
        (errors, bias) =
            (errors + (estimate.rating as f64 - truth).abs(), bias + estimate.rating as f64 - truth);
        held += usize::from((estimate.interval[0]..=estimate.interval[1]).contains(&(truth as i64)));
        count += 1;
    }
    let [error, bias] = [errors, bias].map(|sum| sum / count.max(1) as f64);
    println!(
        "{name}: off by {error:.0} on average ({bias:+.0} with signs), and {:.1}% of {count} intervals hold the rating",
        percent(held, count)
    );
}

pub fn train(options: &Options) -> Result<()> {
    let parallel = ParallelCoach::open(&options.models)?;
    let all = examples(&options.games, options.count, options, &parallel)?;
    ensure!(
        all.len() >= 2 * VALIDATION_STRIDE,
        "{} has too few rated games with a time control",
        options.games.display()
    );
    let part = |is_held_out: bool| {
        Vec::from_iter(
            all.chunks(2)
                .enumerate()
                .filter(|(game, _)| (game % VALIDATION_STRIDE == 0) == is_held_out)
                .flat_map(|(_, sides)| sides),
        )
    };
    let (trial, mut held_out) = (fit(&part(false))?, part(true));
    measure("One held-out game", &trial, held_out.chunks(1));
    held_out.sort_by(|a, b| a.rating.total_cmp(&b.rating));
    measure("20 held-out games of like-rated players", &trial, held_out.chunks_exact(GAMES_TOGETHER));

    let model = fit(&Vec::from_iter(&all))?;
    if let Some(file) = &options.test {
        measure(
            "One test game",
            &model,
            Vec::from_iter(&examples(file, options.test_count, options, &parallel)?).chunks(1),
        );
    }
    if let Some(file) = &options.player {
        let sides = examples(file, options.test_count, options, &parallel)?;
        measure(
            "20 games of one player",
            &model,
            Vec::from_iter(sides.iter().filter(|side| side.is_student)).chunks_exact(GAMES_TOGETHER),
        );
    }
    files::write(&options.out.join("performance.json"), serde_json::to_string(&model)? + "\n")
}
