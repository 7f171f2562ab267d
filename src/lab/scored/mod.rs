//! Scored positions to learn from, built as small files in a folder. What is already there is not built again.

mod label;
mod sample;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::{
    chess::pgn::PgnGame,
    lab::{files, labels::evaluated_positions, progress, uci_client::EngineSpec},
};
use label::Labeller;
pub use sample::Sample;

const GAMES_PER_SHARD: usize = 2_000;
/// One game in this many is kept for validation.
pub const VALIDATION_STRIDE: usize = 100;
const SCALE_POSITIONS: usize = 20_000;

#[derive(Clone, Debug, clap::Args)]
pub struct DataOptions {
    /// PGN files, plain or zstd
    #[arg(long, num_args = 1.., required = true)]
    pub games: Vec<PathBuf>,
    /// The most games to take from each file
    #[arg(long)]
    pub max_games: Option<usize>,
    /// A UCI engine that labels every position; without one, only [%eval] comments are used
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
    /// Chess960 games that the engine plays against itself
    #[arg(long, default_value_t = 0, requires = "engine")]
    pub self_play: usize,
    /// Train on the positions already in the work folder, and label no more
    #[arg(long)]
    pub skip_labelling: bool,
}

impl DataOptions {
    /// Builds what is missing in `folder`, and loads it all.
    pub fn dataset(&self, folder: &Path, most_for_validation: usize) -> Result<Dataset> {
        if !self.skip_labelling {
            build(self, folder)?;
        }
        let mut data = load(folder)?;
        ensure!(
            !data.training.is_empty(),
            "the games have no [%eval] comments: name a labeller with --engine"
        );
        let stride = data.validation.len().div_ceil(most_for_validation).max(1);
        data.validation = data.validation.into_iter().step_by(stride).collect();
        Ok(data)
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

#[derive(Default)]
pub struct Dataset {
    pub training: Vec<Sample>,
    pub validation: Vec<Sample>,
}

/// The games behind one file of samples.
enum Shard {
    SelfPlay { number: usize, games: usize },
    Read { source: String, number: usize, games: Vec<PgnGame> },
}

/// Labels on every core, with an engine for each.
fn build(options: &DataOptions, folder: &Path) -> Result<()> {
    let start = |spec| Labeller::start(spec, options.label_depth, options.label_lines);
    let bar = progress::bar("labelling games", None);
    let mut scale = 1.0;
    if let Some(spec) = &options.engine {
        scale = start(spec)?.fit_scale(&scale_positions(&options.games)?)?;
        progress::report(&bar, &format!("the engine's scores are multiplied by {scale:.3}"));
    }
    shards(options)?.par_bridge().try_for_each(|shard| {
        let mut labeller = options.engine.as_ref().map(start).transpose()?;
        labeller.iter_mut().for_each(|labeller| labeller.scale = scale);
        bar.inc(label(&shard?, labeller, options.label_share, folder)? as u64);
        anyhow::Ok(())
    })?;
    bar.finish_and_clear();
    Ok(())
}

fn shards(options: &DataOptions) -> Result<impl Iterator<Item = Result<Shard>> + Send> {
    let self_play = (0..options.self_play).step_by(GAMES_PER_SHARD).enumerate();
    let self_play = self_play.map(|(number, first)| {
        Ok(Shard::SelfPlay { number, games: GAMES_PER_SHARD.min(options.self_play - first) })
    });
    let of_file = |path: &PathBuf| {
        let (mut stream, source) =
            (files::games(path)?.take(options.max_games.unwrap_or(usize::MAX)), files::stem(path));
        Ok((0..).map_while(move |number| {
            match stream.by_ref().take(GAMES_PER_SHARD).collect::<Result<Vec<_>>>() {
                Ok(games) if games.is_empty() => None,
                read => Some(read.map(|games| Shard::Read { source: source.clone(), number, games })),
            }
        }))
    };
    Ok(self_play.chain(options.games.iter().map(of_file).collect::<Result<Vec<_>>>()?.into_iter().flatten()))
}

/// Returns the number of games.
fn label(shard: &Shard, labeller: Option<Labeller>, share: f64, folder: &Path) -> Result<usize> {
    match *shard {
        Shard::SelfPlay { number, games } => {
            let mut labeller = labeller.context("self-play needs --engine")?;
            write_shard(folder, "self-play", number, games, |_, rng, samples| {
                labeller.self_play(rng, samples)
            })?;
            Ok(games)
        }
        Shard::Read { ref source, number, ref games } => {
            write_shard(folder, &format!("{source}-evals"), number, games.len(), |index, _, samples| {
                samples.extend(
                    evaluated_positions(&games[index])
                        .iter()
                        .map(|(position, cp)| Sample::new(position, *cp)),
                );
                Ok(())
            })?;
            if let Some(mut labeller) = labeller {
                write_shard(
                    folder,
                    &format!("{source}-engine"),
                    number,
                    games.len(),
                    |index, rng, samples| labeller.label_game(&games[index], share, rng, samples),
                )?;
            }
            Ok(games.len())
        }
    }
}

/// Evaluated positions from the first games of each file.
fn scale_positions(paths: &[PathBuf]) -> Result<Vec<(shakmaty::Chess, i32)>> {
    let mut positions = Vec::new();
    for path in paths {
        for game in files::games(path)?.take(GAMES_PER_SHARD) {
            positions.extend(evaluated_positions(&game?).into_iter().step_by(3));
        }
    }
    positions.truncate(SCALE_POSITIONS);
    Ok(positions)
}

fn write_shard(
    folder: &Path,
    source: &str,
    shard: usize,
    games: usize,
    mut label: impl FnMut(usize, &mut ChaCha8Rng, &mut Vec<Sample>) -> Result<()>,
) -> Result<()> {
    let path = |part: &str| folder.join(format!("{source}-{shard:05}.{part}"));
    if path("train").exists() {
        return Ok(());
    }
    let mut rng = ChaCha8Rng::seed_from_u64(shard as u64);
    let mut set = Dataset::default();
    for game in 0..games {
        let held_out = game % VALIDATION_STRIDE == 0;
        label(game, &mut rng, if held_out { &mut set.validation } else { &mut set.training })?;
    }
    let bytes = |samples: &[Sample]| samples.iter().flat_map(|sample| sample.0).collect::<Vec<u8>>();
    files::write(&path("valid"), bytes(&set.validation))?;
    files::write(&path("train"), bytes(&set.training))
}

fn load(folder: &Path) -> Result<Dataset> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let mut set = Dataset::default();
    for path in paths {
        let part = match path.extension().and_then(|extension| extension.to_str()) {
            Some("train") => &mut set.training,
            Some("valid") => &mut set.validation,
            _ => continue,
        };
        part.extend(
            fs::read(&path)?
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(Sample)
                .filter(|sample| !sample.has_winning_capture()),
        );
    }
    Ok(set)
}
