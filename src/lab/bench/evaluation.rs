//! A model's scores: how true they are, and how fast they come.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use shakmaty::{Chess, Position};

use super::{Source, mean};
use crate::{
    chess::{Game, Score, exchange, random},
    engines::{DEFAULT_MODEL, ModelOptions, Registry},
    lab::{files, labels},
    search::{Limits, Memory, Task, Unmonitored},
};

const BATCH_SIZES: [usize; 6] = [1, 4, 16, 64, 256, 1_024];
const TIME_FOR_EACH_SIZE: Duration = Duration::from_millis(500);
const SEARCHED_POSITIONS: usize = 1_500;
/// Positions this many plies apart say different things.
const STRIDE: usize = 7;

#[derive(Debug, clap::Args)]
pub struct ScoreOptions {
    #[command(flatten)]
    source: Source,
    #[arg(long, default_value = DEFAULT_MODEL)]
    model: String,
    /// For each search
    #[arg(long, default_value_t = 30_000)]
    nodes: u64,
}

pub fn scores(options: &ScoreOptions) -> Result<()> {
    let mut labelled = Vec::new();
    for game in files::games(&options.source.file)?.take(options.source.most()) {
        labelled.extend(labels::evaluated_positions(&game?));
    }
    ensure!(!labelled.is_empty(), "{} has no [%eval] comments", options.source.file.display());
    let registry = Registry::open(&options.source.models)?;
    let (positions, truths): (Vec<Chess>, Vec<i32>) = labelled.iter().cloned().unzip();
    let error =
        |guesses: Vec<i32>| {
            mean(guesses.iter().zip(&truths).map(|(&guess, &truth)| {
                (Score::Cp(guess).win_percent() - Score::Cp(truth).win_percent()).abs()
            }))
        };
    let by_material = error(
        positions.iter().map(|position| exchange::balance(position.board(), position.turn())).collect(),
    );
    let by_model = error(registry.evaluator(&options.model)?.1.run_blocking(positions)?);
    println!(
        "Mean error in win percent on {} quiet positions: {by_model:.2}; material: {by_material:.2}",
        truths.len()
    );

    let (searcher, mut memory) = (registry.searcher(&options.model)?.1, Memory::with_bytes(4 << 20));
    let ratio = labels::median_ratio(labelled.iter().step_by(STRIDE), SEARCHED_POSITIONS, |position| {
        let game = Game::new(position.clone());
        Ok(Some(
            searcher
                .search(&Task::new(&game, Limits::nodes(options.nodes)), &mut memory, &Unmonitored)
                .best()
                .score,
        ))
    })?;
    ratio.iter().for_each(|ratio| {
        println!("Median of the searched score over the label, from 100 to 600 cp: {ratio:.3}")
    });
    Ok(())
}

#[derive(Debug, clap::Args)]
pub struct BatchOptions {
    #[arg(long, default_value = DEFAULT_MODEL)]
    model: String,
    #[command(flatten)]
    models: ModelOptions,
}

pub fn batches(options: &BatchOptions) -> Result<()> {
    let largest = BATCH_SIZES[BATCH_SIZES.len() - 1];
    let registry = Registry::open(&ModelOptions { max_batch: largest, ..options.models.clone() })?;
    let ((model, batcher), positions) = (registry.evaluator(&options.model)?, random::positions(1, largest));
    let on_cpu = Registry::open(&ModelOptions {
        models_dir: options.models.models_dir.clone(),
        ..ModelOptions::default()
    })?;
    let (ours, cpus) = (
        batcher.run_blocking(positions.clone())?,
        on_cpu.evaluator(&options.model)?.1.run_blocking(positions.clone())?,
    );
    let gap = ours.iter().zip(cpus).map(|(ours, cpus)| ours.abs_diff(cpus)).max().unwrap_or(0);
    println!("{} on {}; the largest difference from the CPU is {gap} cp", model.name, model.device);
    for size in BATCH_SIZES {
        let (started, mut done) = (Instant::now(), 0);
        for batch in positions.chunks(size).cycle().take_while(|_| started.elapsed() < TIME_FOR_EACH_SIZE) {
            done += batcher.run_blocking(batch.to_vec())?.len();
        }
        println!("batch {size:4}: {:.0} positions a second", done as f64 / started.elapsed().as_secs_f64());
    }
    Ok(())
}
