//! `kibitz train wdl`: how games end, by the score and the material along the way.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shakmaty::{Color, Position};

use super::{
    files,
    logit::{self, Choice},
};
use crate::chess::{
    Score,
    pgn::PgnGame,
    wdl::{self, TERMS, WdlModel},
};

/// Neighbouring positions say much the same, so one in this many is taken.
const PLY_STRIDE: usize = 7;
const RIDGE: f64 = 1.0;
const BINS: usize = 10;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// A PGN file with results and [%eval] comments, plain or zstd
    #[arg(long)]
    games: PathBuf,
    /// The most games to read from it
    #[arg(long, default_value_t = 40_000)]
    count: usize,
    /// Other games, to measure the fit on
    #[arg(long)]
    test: Option<PathBuf>,
    /// Where the model goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
}

/// White's win, the draw and White's loss are the options.
type Example = Choice<TERMS, 1>;

/// None from a game that the clock or a disconnection decided.
fn examples_of(pgn: &PgnGame) -> Vec<Example> {
    let was_played_out = pgn.tag("Termination").is_none_or(|cause| cause.eq_ignore_ascii_case("normal"));
    let Some(outcome) = pgn.header().result().filter(|_| was_played_out) else { return Vec::new() };
    let chosen = outcome.winner().map_or(1, |winner: Color| winner.fold_wb(0, 2));
    let (mut position, mut examples) = (pgn.start.clone(), Vec::new());
    for (ply, (played, node)) in (1..).zip(pgn.moves().zip(&pgn.main_line.nodes)) {
        position.play_unchecked(played);
        if let Some(Score::Cp(cp)) = node.eval().filter(|_| ply % PLY_STRIDE == 0) {
            let [win, loss] =
                wdl::terms(cp, position.board()).map(|terms| (0.0, terms.map(|term| term as f32)));
            examples.push(Choice {
                options: vec![win, (0.0, [0.0; TERMS]), loss],
                circumstances: [1.0],
                chosen,
            });
        }
    }
    examples
}

fn read(path: &Path, count: usize) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for pgn in files::games(path)?.take(count) {
        examples.extend(examples_of(&pgn?));
    }
    ensure!(!examples.is_empty(), "{} has no finished game with [%eval] comments", path.display());
    Ok(examples)
}

/// The gap is between the stated chances and how often they came true, over ten bins weighted by their sizes.
fn report(name: &str, examples: &[Example], model: &WdlModel) {
    let mut surpluses = [[0.0; BINS]; 3];
    for example in examples {
        for (result, chance) in example.probabilities(&model.weights).into_iter().enumerate() {
            let bin = ((chance * BINS as f64) as usize).min(BINS - 1);
            surpluses[result][bin] += chance - f64::from(result == example.chosen);
        }
    }
    let count = examples.len() as f64;
    let [win, draw, loss] = surpluses.map(|bins| 100.0 * bins.map(f64::abs).iter().sum::<f64>() / count);
    let log_loss = examples.iter().map(|example| example.log_loss(&model.weights)).sum::<f64>() / count;
    println!(
        "{name}: {count} positions, log loss {log_loss:.3}; gaps of {win:.1}, {draw:.1} and {loss:.1} points"
    );
}

pub fn train(options: &Options) -> Result<()> {
    let examples = read(&options.games, options.count)?;
    let model = WdlModel { weights: logit::fit(&Vec::from_iter(&examples), RIDGE)?.map(|[weight]| weight) };
    report("Fitted", &examples, &model);
    if let Some(path) = &options.test {
        report("Test", &read(path, usize::MAX)?, &model);
    }
    files::write(&options.out.join("wdl.json"), serde_json::to_string(&model)? + "\n")
}
