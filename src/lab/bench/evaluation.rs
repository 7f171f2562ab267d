//! How true a model's scores are.

use anyhow::{Result, ensure};
use shakmaty::{Chess, Position};

use super::Source;
use crate::{
    chess::{Game, exchange},
    engines::{DEFAULT_MODEL, Registry},
    lab::{files, labels},
    search::{Limits, Memory, Task, Unmonitored},
};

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

fn labelled(source: &Source) -> Result<Vec<(Chess, i32)>> {
    let mut labelled = Vec::new();
    for game in files::games(&source.file)?.take(source.most()) {
        labelled.extend(labels::evaluated_positions(&game?));
    }
    ensure!(!labelled.is_empty(), "{} has no [%eval] comments", source.file.display());
    Ok(labelled)
}

pub fn static_error(source: &Source, model: &str) -> Result<String> {
    let (positions, truths): (Vec<Chess>, Vec<i32>) = labelled(source)?.into_iter().unzip();
    let balances = positions.iter().map(|position| exchange::balance(position.board(), position.turn()));
    let by_material = labels::mean_error(balances, &truths);
    let scores = Registry::open(&source.models)?.evaluator(model)?.1.run_blocking(positions)?;
    let by_model = labels::mean_error(scores, &truths);
    Ok(format!(
        "Mean error in win percent on {} quiet positions: {by_model:.2}; material: {by_material:.2}",
        truths.len()
    ))
}

pub fn scores(options: &ScoreOptions) -> Result<()> {
    println!("{}", static_error(&options.source, &options.model)?);
    let (labelled, registry) = (labelled(&options.source)?, Registry::open(&options.source.models)?);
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
