//! Makes the shards that are missing, on every core, with an engine for each.

use std::{
    iter,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow};
use parking_lot::Mutex;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shakmaty::Chess;

use super::{
    DataOptions, Sample, VALIDATION_STRIDE,
    label::Labeller,
    questions::Explorer,
    recipe::{self, EngineLabels, Source},
    shard::Shard,
};
use crate::{
    chess::pgn::PgnGame,
    engines,
    eval::nnue::Quantised,
    lab::{files, labels::evaluated_positions, progress, uci_client::EngineSpec},
    search,
};

const GAMES_PER_SHARD: usize = 2_000;
/// A game of self-play gives more positions than one that is read.
const SELF_PLAY_PER_SHARD: usize = 1_000;
const SCALE_POSITIONS: usize = 10_000;

/// The games behind one shard.
enum Games {
    Read(Vec<PgnGame>),
    Chess960(usize),
    Endgames(usize),
}

/// One shard of each kind of label from the same games.
struct Job {
    number: usize,
    games: Games,
    by_comments: Option<PathBuf>,
    by_engine: Option<PathBuf>,
}

type Jobs = Box<dyn Iterator<Item = Result<Job>> + Send>;

struct Engines<'a> {
    spec: &'a EngineSpec,
    options: &'a DataOptions,
    settings: EngineLabels,
    idle: Mutex<Vec<Labeller>>,
    /// Guides the choice of positions. It is the frozen one, so that a new `nnue` leaves the data as it is.
    net: Arc<Quantised>,
}

/// Returns the shards that `options` stand for.
pub fn run(options: &DataOptions, folder: &Path) -> Result<Vec<Shard>> {
    let engines = options.engine.as_ref().map(|spec| Engines::start(spec, options)).transpose()?;
    let (shards, bar) = (Mutex::new(Vec::new()), progress::bar("positions", None));
    let sources = sources(options, engines.as_ref().map(|engines| &engines.settings), folder)?;
    // A round that has begun is finished, so that the shards chosen do not depend on which thread was quicker.
    let mut last_round = 0;
    let jobs = in_turn(sources).take_while(|job| {
        let round = job.as_ref().map_or(last_round, |job| job.number);
        if options.positions.is_none_or(|wanted| bar.position() < wanted as u64) {
            last_round = round;
        }
        round == last_round
    });
    let threads = rayon::ThreadPoolBuilder::new().stack_size(search::STACK_BYTES).build()?;
    threads.install(|| {
        jobs.par_bridge().try_for_each(|job| {
            let made = job?.run(engines.as_ref())?;
            bar.inc(made.iter().map(|shard| shard.positions as u64).sum());
            shards.lock().extend(made);
            anyhow::Ok(())
        })
    })?;
    bar.finish_and_clear();
    Ok(shards.into_inner())
}

/// One job from each source, round after round, so that a run cut short is still a fair mix.
fn in_turn(sources: Vec<Jobs>) -> impl Iterator<Item = Result<Job>> + Send {
    let mut waiting = std::collections::VecDeque::from(sources);
    iter::from_fn(move || {
        loop {
            let mut source = waiting.pop_front()?;
            if let Some(job) = source.next() {
                waiting.push_back(source);
                return Some(job);
            }
        }
    })
}

fn sources(options: &DataOptions, labeller: Option<&EngineLabels>, parent: &Path) -> Result<Vec<Jobs>> {
    let engine_folder =
        |source| labeller.map(|labeller| recipe::folder(parent, &source, Some(labeller))).transpose();
    let mut sources: Vec<Jobs> = Vec::new();
    for path in &options.games {
        let source = Source::file(path)?;
        let (by_comments, by_engine) = (Some(recipe::folder(parent, &source, None)?), engine_folder(source)?);
        let passes = if by_engine.is_some() { options.label_passes } else { 1 };
        let in_shards = |pass| Ok(shards_of_games(path, options.max_games)?.map(move |games| (pass, games)));
        let all = (0..passes).map(in_shards).collect::<Result<Vec<_>>>()?;
        // A shard's number seeds its choices, so the numbers go on from one pass to the next.
        sources.push(Box::new(all.into_iter().flatten().enumerate().map(move |(number, (pass, games))| {
            let by_comments = by_comments.clone().filter(|_| pass == 0);
            Ok(Job { number, games: Games::Read(games?), by_comments, by_engine: by_engine.clone() })
        })));
    }
    let played = [
        (Source::SelfPlay, options.self_play, SELF_PLAY_PER_SHARD, Games::Chess960 as fn(usize) -> Games),
        (Source::Endgames, options.endgames, GAMES_PER_SHARD, Games::Endgames),
    ];
    for (source, total, per_shard, games) in played.into_iter().filter(|(_, total, ..)| *total > 0) {
        let by_engine = engine_folder(source)?;
        sources.push(Box::new((0..total).step_by(per_shard).enumerate().map(move |(number, first)| {
            let games = games(per_shard.min(total - first));
            Ok(Job { number, games, by_comments: None, by_engine: by_engine.clone() })
        })));
    }
    Ok(sources)
}

fn shards_of_games(
    path: &Path,
    most: Option<usize>,
) -> Result<impl Iterator<Item = Result<Vec<PgnGame>>> + Send + use<>> {
    let mut games = files::games(path)?.take(most.unwrap_or(usize::MAX));
    let shards = iter::repeat_with(move || games.by_ref().take(GAMES_PER_SHARD).collect::<Result<Vec<_>>>());
    Ok(shards.take_while(|games| !games.as_ref().is_ok_and(Vec::is_empty)))
}

impl Job {
    fn count(&self) -> usize {
        match &self.games {
            Games::Read(games) => games.len(),
            Games::Chess960(count) | Games::Endgames(count) => *count,
        }
    }

    fn run(&self, engines: Option<&Engines>) -> Result<Vec<Shard>> {
        let mut shards = Vec::new();
        if let (Some(folder), Games::Read(games)) = (&self.by_comments, &self.games) {
            shards.push(self.shard(folder, || {
                let sample = |(position, cp): (Chess, i32)| Sample::new(&position, cp);
                Ok(self.split(|index| evaluated_positions(&games[index]).into_iter().map(sample)))
            })?);
        }
        if let (Some(folder), Some(engines)) = (&self.by_engine, engines) {
            shards.push(self.shard(folder, || engines.label(self))?);
        }
        Ok(shards)
    }

    fn shard(&self, folder: &Path, make: impl FnOnce() -> Result<[Vec<Sample>; 2]>) -> Result<Shard> {
        let name = Shard::name(self.number, self.count());
        Shard::open(folder, &name)?.map(Ok).unwrap_or_else(|| {
            let [training, validation] = make()?;
            Shard::write(folder, &name, &training, &validation)
        })
    }

    /// What the games give: for training, and for validation.
    fn split<T, I: IntoIterator<Item = T>>(&self, mut of_game: impl FnMut(usize) -> I) -> [Vec<T>; 2] {
        let mut parts = [Vec::new(), Vec::new()];
        for index in 0..self.count() {
            parts[usize::from(index % VALIDATION_STRIDE == 0)].extend(of_game(index));
        }
        parts
    }
}

impl<'a> Engines<'a> {
    fn start(spec: &'a EngineSpec, options: &'a DataOptions) -> Result<Self> {
        let mut first = Labeller::start(spec, options, 1.0)?;
        first.fit_scale(&scale_positions(&options.games)?)?;
        eprintln!("the engine's scores are multiplied by {}", first.settings.scale);
        let net = engines::shallow_scorer().map_err(|cause| anyhow!(cause))?;
        Ok(Self { spec, options, settings: first.settings.clone(), idle: Mutex::new(vec![first]), net })
    }

    fn label(&self, job: &Job) -> Result<[Vec<Sample>; 2]> {
        let mut rng = ChaCha8Rng::seed_from_u64(job.number as u64);
        let mut explorer = Explorer::new(self.net.clone(), &mut rng);
        let [training, validation] = job.split(|index| {
            match &job.games {
                Games::Read(games) => explorer.read(&games[index], self.settings.share),
                Games::Chess960(_) => explorer.play_chess960(),
                Games::Endgames(_) => explorer.play_endgame(),
            }
            explorer.take()
        });
        let idle = self.idle.lock().pop();
        let mut labeller =
            idle.map_or_else(|| Labeller::start(self.spec, self.options, self.settings.scale), Ok)?;
        let samples = [labeller.label(&training, &mut rng)?, labeller.label(&validation, &mut rng)?];
        self.idle.lock().push(labeller);
        Ok(samples)
    }
}

/// Evaluated positions from the first games of the files.
fn scale_positions(paths: &[PathBuf]) -> Result<Vec<(Chess, i32)>> {
    let mut positions = Vec::new();
    for path in paths {
        for game in files::games(path)?.take(GAMES_PER_SHARD) {
            positions.extend(evaluated_positions(&game?).into_iter().step_by(3));
        }
    }
    positions.truncate(SCALE_POSITIONS);
    Ok(positions)
}
