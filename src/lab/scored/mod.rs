//! Scored positions to learn from: built as shards in a folder, and streamed from there.

mod build;
mod label;
mod questions;
mod recipe;
mod sample;
mod shard;
mod stream;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub use sample::Sample;
use stream::Stream;

use crate::lab::{files, labels::evaluated_positions, uci_client::EngineSpec};

/// One game in this many is kept for validation.
pub const VALIDATION_STRIDE: usize = 100;

#[derive(Clone, Debug, clap::Args)]
pub struct DataOptions {
    /// PGN files, plain or zstd
    #[arg(long, num_args = 1.., required = true)]
    pub games: Vec<PathBuf>,
    /// The most games to take from each file
    #[arg(long)]
    pub max_games: Option<usize>,
    /// Stop at about this many positions, taking a shard from each source in turn
    #[arg(long, value_parser = crate::positive)]
    pub positions: Option<usize>,
    /// A UCI engine that labels positions; without one, only [%eval] comments are used
    #[arg(long)]
    pub engine: Option<EngineSpec>,
    /// The depth of the engine's labels
    #[arg(long, default_value_t = 1)]
    pub label_depth: u32,
    /// Lines asked of the engine in each position; each gives one label
    #[arg(long, default_value_t = 5)]
    pub label_lines: u32,
    /// The share of each game's positions that the engine is asked about
    #[arg(long, default_value_t = 0.25)]
    pub label_share: f64,
    /// How many times the engine goes through each file, with other positions and moves each time
    #[arg(long, default_value_t = 1, value_parser = crate::positive)]
    pub label_passes: usize,
    /// Centipawns by which the engine underrates the side that it is asked about, with all 32 pieces on the board
    #[arg(long, default_value_t = 0, allow_hyphen_values = true)]
    pub label_bias: i32,
    /// Questions sent to the engine at once; above 1 it must queue its commands, as Stockfish does
    #[arg(long, default_value_t = 1, value_parser = crate::positive)]
    pub label_batch: usize,
    /// Chess960 games that Kibitz plays against itself, for the engine to label
    #[arg(long, default_value_t = 0, requires = "engine")]
    pub self_play: usize,
    /// The same from random endgames
    #[arg(long, default_value_t = 0, requires = "engine")]
    pub endgames: usize,
    /// Train on every shard already in the work folder, however it was made, and label no more
    #[arg(long)]
    pub skip_labelling: bool,
}

pub struct Dataset {
    pub training: Stream,
    pub validation: Vec<Sample>,
}

impl DataOptions {
    /// Builds what is missing in `folder`.
    pub fn dataset(&self, folder: &Path, most_for_validation: usize) -> Result<Dataset> {
        let mut shards =
            if self.skip_labelling { recipe::all_shards(folder)? } else { build::run(self, folder)? };
        shards.sort();
        let mut total = 0;
        shards.retain(|shard| {
            let is_wanted = self.positions.is_none_or(|wanted| total < wanted);
            total += shard.positions;
            is_wanted
        });
        ensure!(total > 0, "the games have no [%eval] comments: name a labeller with --engine");
        let held_out = shards.iter().map(|shard| shard.positions).sum::<usize>() / (VALIDATION_STRIDE - 1);
        let stride = held_out.div_ceil(most_for_validation).max(1);
        let mut validation = Vec::new();
        for shard in &shards {
            validation.extend(shard.validation()?.into_iter().step_by(stride));
        }
        Ok(Dataset { training: Stream::new(shards), validation })
    }

    /// For a card.
    pub fn describe(&self, positions: usize) -> String {
        let by_engine = if self.engine.is_some() { "engine-labelled, or " } else { "" };
        format!("{positions} positions, {by_engine}from `[%eval]` comments")
    }
}

/// The evaluated positions of each game that training leaves for validation.
pub fn held_out(paths: &[PathBuf]) -> Result<impl Iterator<Item = Result<Vec<(shakmaty::Chess, i32)>>>> {
    let files = paths.iter().map(|path| files::games(path)).collect::<Result<Vec<_>>>()?;
    Ok(files
        .into_iter()
        .flat_map(|games| games.step_by(VALIDATION_STRIDE))
        .map(|game| Ok(evaluated_positions(&game?))))
}
