//! `kibitz train practical`: the chance of a mistake and the expected score, from Lichess's verdicts and results.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::{
    bench::FIRST_COUNTED_PLY,
    files,
    logit::{self, Choice},
    parallel_coach::ParallelCoach,
    verdicts::EvaluatedGame,
};
use crate::{
    chess::pgn::PgnGame,
    coach::{
        self, Analyst, Budget,
        practical::{
            ALLOWANCE, Assessment, DEFAULT_NODES, Mover, POSITION_SHARE,
            model::{Model, RISK_FEATURES, SCORE_FEATURES, predict},
        },
        rating,
    },
    engines::{ModelOptions, human::Timing},
};

const RIDGE: f64 = 1.0;
/// Games are assessed, and kept, in chunks of so many.
const CHUNK: usize = 250;
/// One game in so many is held out.
const VALIDATION_STRIDE: usize = 4;
/// The first so many features of the expected score know only the score and the two ratings.
const BASELINE_FEATURES: usize = 5;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Lichess games with results and [%eval] comments, plain or zstd
    #[arg(long)]
    games: PathBuf,
    /// The most games to read from it
    #[arg(long, default_value_t = 8_000, value_parser = crate::positive)]
    count: usize,
    /// One ply in so many is used. An odd number takes both sides' moves
    #[arg(long, default_value_t = 27, value_parser = crate::positive)]
    stride: usize,
    /// Other games, to measure the fit on
    #[arg(long)]
    test: Option<PathBuf>,
    #[arg(long, default_value_t = 13, value_parser = crate::positive)]
    test_stride: usize,
    /// Keeps the assessments, so that a run can be resumed
    #[arg(long, default_value = "target/practical")]
    work: PathBuf,
    /// Where the model goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
}

/// One position of a game, for the side to move.
#[derive(Serialize, Deserialize)]
struct Example {
    game: usize,
    /// The moves before it.
    ply: usize,
    risk_features: [f64; RISK_FEATURES],
    score_features: [f64; SCORE_FEATURES],
    has_choice: bool,
    erred: bool,
    /// The mover's share of the point.
    points: f64,
}

impl Example {
    fn risk(&self, weights: &[f64; RISK_FEATURES]) -> f64 {
        if self.has_choice { predict(weights, &self.risk_features) } else { 0.0 }
    }

    fn baseline_features(&self) -> [f64; BASELINE_FEATURES] {
        std::array::from_fn(|index| self.score_features[index])
    }
}

fn examples_of(number: usize, pgn: &PgnGame, stride: usize, analyst: &mut Analyst) -> Result<Vec<Example>> {
    let header = pgn.header();
    let (Some(evaluated), Some(result)) = (EvaluatedGame::of(pgn), header.result()) else {
        return Ok(Vec::new());
    };
    let mut examples = Vec::new();
    let plies = evaluated.stages().into_iter().zip(evaluated.verdicts()).skip(number % stride);
    for (game, verdict) in plies.step_by(stride) {
        let turn = game.position().turn();
        let rated = |color| {
            Some(rating::clamp(header.rating(color, header.rating_scale())?.lichess_rapid, &mut Vec::new()))
        };
        let Some((rating, opponent_rating)) =
            rated(turn).zip(rated(!turn)).filter(|_| game.status().outcome.is_none())
        else {
            continue;
        };
        let mover =
            Mover { rating, opponent_rating, timing: Timing { speed: header.speed(), clock_ms: None } };
        // An answer starts with an empty hash table too.
        analyst.forget();
        let Assessment { risk_features, score_features, .. } =
            Assessment::new(&game, mover, POSITION_SHARE, analyst)?;
        let points = result.winner().map_or(0.5, |winner| f64::from(winner == turn));
        examples.push(Example {
            game: number,
            ply: game.moves().len(),
            risk_features,
            score_features,
            has_choice: game.position().legal_moves().len() > 1,
            erred: verdict.is_serious,
            points,
        });
    }
    Ok(examples)
}

fn examples(file: &Path, stride: usize, options: &Options, parallel: &ParallelCoach) -> Result<Vec<Example>> {
    let is_evaluated = |pgn: &PgnGame| pgn.main_line.nodes.first().is_some_and(|node| node.eval().is_some());
    let games = files::games(file)?.filter(|pgn| pgn.as_ref().map_or(true, is_evaluated)).take(options.count);
    let games: Vec<(usize, PgnGame)> =
        games.enumerate().map(|(number, pgn)| Ok((number, pgn?))).collect::<Result<_>>()?;
    let folder = options.work.join(format!(
        "{}-{}-{}-{stride}",
        files::stem(file),
        parallel.models.engine.fingerprint,
        coach::VERSION
    ));
    let mut examples = Vec::new();
    for (index, chunk) in games.chunks(CHUNK).enumerate() {
        let assess = || {
            parallel.analyse(
                chunk,
                Budget::nodes(DEFAULT_NODES / ALLOWANCE as u64),
                |(number, pgn), analyst| examples_of(*number, pgn, stride, analyst),
            )
        };
        examples.extend(
            files::cached(&folder.join(format!("{index}-{}.json", chunk.len())), assess)?
                .into_iter()
                .flatten(),
        );
    }
    Ok(examples)
}

/// A logistic regression. Each outcome is 0, a half or 1.
fn fit<const N: usize>(rows: impl Iterator<Item = ([f64; N], f64)>) -> Result<[f64; N]> {
    let choices = rows.flat_map(|(features, outcome)| {
        // Each row counts twice, so that a draw can be one win and one loss.
        [0.25, 0.75].map(|border| Choice::<N, 1> {
            options: vec![(0.0, [0.0; N]), (0.0, features.map(|feature| feature as f32))],
            circumstances: [1.0],
            chosen: usize::from(outcome > border),
        })
    });
    Ok(logit::fit(&Vec::from_iter(&Vec::from_iter(choices)), RIDGE)?.map(|[weight]| weight))
}

/// The model, and an expected score from the score and the ratings alone.
fn fit_all(examples: &[&Example]) -> Result<(Model, [f64; BASELINE_FEATURES])> {
    let model = Model {
        risk: fit(examples
            .iter()
            .filter(|it| it.has_choice)
            .map(|it| (it.risk_features, f64::from(it.erred))))?,
        expected_score: fit(examples.iter().map(|it| (it.score_features, it.points)))?,
    };
    Ok((model, fit(examples.iter().map(|it| (it.baseline_features(), it.points)))?))
}

fn measure(name: &str, fitted: &(Model, [f64; BASELINE_FEATURES]), examples: &[&Example]) {
    let (early, late): (Vec<&Example>, Vec<&Example>) =
        examples.iter().partition(|it| it.ply < FIRST_COUNTED_PLY);
    print_figures(&format!("{name}, to ply {FIRST_COUNTED_PLY}"), fitted, &early);
    print_figures(&format!("{name}, after it"), fitted, &late);
}

fn print_figures(name: &str, (model, baseline): &(Model, [f64; BASELINE_FEATURES]), examples: &[&Example]) {
    let mut risks = Vec::from_iter(examples.iter().map(|it| (it.risk(&model.risk), it.erred)));
    risks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut sound, mut ordered_pairs) = (0, 0);
    risks.iter().for_each(|&(_, erred)| if erred { ordered_pairs += sound } else { sound += 1 });
    println!("{name}, {} positions", risks.len());
    println!("  Risk: AUC {:.3}", ordered_pairs as f64 / (sound * (risks.len() - sound)).max(1) as f64);
    for fifth in risks.chunks(risks.len().div_ceil(5).max(1)) {
        let mean = |value: fn(&(f64, bool)) -> f64| {
            100.0 * fifth.iter().map(value).sum::<f64>() / fifth.len() as f64
        };
        println!("    stated {:.1}%, observed {:.1}%", mean(|it| it.0), mean(|it| it.1.into()));
    }
    let error = |expected: &dyn Fn(&Example) -> f64| {
        examples.iter().map(|it| (expected(it) - it.points).powi(2)).sum::<f64>() / examples.len() as f64
    };
    let [own, plain] = [
        error(&|it| predict(&model.expected_score, &it.score_features)),
        error(&|it| predict(baseline, &it.baseline_features())),
    ];
    println!("  Expected score: squared error {own:.4}, and {plain:.4} from the score and the ratings alone");
}

pub fn train(options: &Options) -> Result<()> {
    let parallel = ParallelCoach::open(&options.models)?;
    let all = examples(&options.games, options.stride, options, &parallel)?;
    let (held_out, training): (Vec<&Example>, Vec<&Example>) =
        all.iter().partition(|it| it.game % VALIDATION_STRIDE == 0);
    ensure!(
        !held_out.is_empty() && !training.is_empty(),
        "{} has too few rated games with results and [%eval] comments",
        options.games.display()
    );
    measure("Held-out games", &fit_all(&training)?, &held_out);
    let fitted = fit_all(&Vec::from_iter(&all))?;
    if let Some(file) = &options.test {
        measure(
            "Test games",
            &fitted,
            &Vec::from_iter(&examples(file, options.test_stride, options, &parallel)?),
        );
    }
    files::write(&options.out.join("practical.json"), serde_json::to_string(&fitted.0)? + "\n")
}
