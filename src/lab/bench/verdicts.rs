//! Our reviews and another engine's analysis at equal time on a core, judged by the games' `[%eval]` comments.
//!
//! Searches are limited by nodes and measured in CPU time, so other work on the machine hardly changes the result.

use std::{fs, process, time::Duration};

use anyhow::{Context, Result};
use shakmaty::{Color, Move};

use crate::{
    chess::{Game, Outcome, Score, Side},
    coach::{
        Budget,
        arithmetic::START_SCORE,
        review::{self, ReviewedMove},
    },
    engines::ModelOptions,
    lab::{
        parallel_coach::ParallelCoach,
        progress,
        uci_client::{EngineSpec, UciEngine},
        verdicts::{Agreement, EvaluatedGame, GameOptions, Verdict},
    },
    service::reviews::DEFAULT_NODES,
};

const SEARCH_TIMEOUT: Duration = Duration::from_secs(600);
/// The other engine's speed is first measured with searches of this many nodes.
const TRIAL_NODES: u64 = 10_000;
/// Linux counts CPU time in these.
const TICKS_PER_SECOND: f64 = 100.0;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    games: GameOptions,
    /// Our effort for a position
    #[arg(long, default_value_t = DEFAULT_NODES)]
    nodes: u64,
    /// Review with the players' ratings too, as a player's history does
    #[arg(long)]
    rated: bool,
    /// The UCI engine to compare with
    #[arg(long)]
    engine: Option<EngineSpec>,
    /// It gets this many times our time. Give several for a run at each
    #[arg(long, num_args = 1.., default_value = "1", requires = "engine")]
    multiple: Vec<f64>,
    /// Puts its centipawns on Lichess's scale; the default suits Stockfish 17.1
    #[arg(long, default_value_t = 1.33)]
    scale: f64,
    #[command(flatten)]
    models: ModelOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let (games, parallel) = (options.games.read()?, ParallelCoach::open(&options.models)?);
    let started = cpu_seconds(process::id())?;
    let reviews = parallel.analyse(&games, Budget::nodes(options.nodes), |game, analyst| {
        let ratings = if options.rated { game.ratings } else { Default::default() };
        let review =
            review::review_game(&game.game, ratings, parallel.models.engine.clone(), analyst, |_| {})?;
        review.game.moves.iter().map(verdict_of).collect::<Result<Vec<_>>>()
    })?;
    let (seconds, mut ours) = (cpu_seconds(process::id())? - started, Agreement::default());
    reviews.into_iter().zip(&games).for_each(|(verdicts, game)| ours.add(verdicts, game));
    let plies: usize = games.iter().map(|game| game.game.moves().len()).sum();
    let for_40_moves = |seconds: f64| 80.0 * seconds / plies as f64;
    println!("kibitz, {:.2} s for 40 moves: {ours}", for_40_moves(seconds));

    let Some(spec) = &options.engine else { return Ok(()) };
    let mut rival = OtherEngine { engine: UciEngine::start(spec)?, scale: options.scale };
    for multiple in &options.multiple {
        let (theirs, used) = rival.analyse_all(&games, multiple * seconds / plies as f64)?;
        println!("{}, {:.2} s, {:.2} times ours: {theirs}", spec.name, for_40_moves(used), used / seconds);
    }
    Ok(())
}

fn verdict_of(m: &ReviewedMove) -> Result<Verdict> {
    let mover = Color::from_white(m.side == Side::White);
    let before = m.best.score.context("a review has no score")?.for_side(mover);
    let after = m.score.map_or(Score::Mate(1), |score| score.for_side(mover));
    Ok(Verdict { is_serious: m.label.is_serious(), ..Verdict::new(before, after, false) })
}

struct OtherEngine {
    engine: UciEngine,
    scale: f64,
}

impl OtherEngine {
    /// Sets each game's nodes from the engine's speed so far. Also returns the CPU time that it really took.
    fn analyse_all(&mut self, games: &[EvaluatedGame], seconds_per_ply: f64) -> Result<(Agreement, f64)> {
        let id = self.engine.process_id();
        let before_trial = cpu_seconds(id)?;
        let mut nodes_asked = TRIAL_NODES * self.analyse(&games[0], TRIAL_NODES)?.len() as u64;
        let (started, mut agreement) = (cpu_seconds(id)?, Agreement::default());
        let bar = progress::bar("games", Some(games.len() as u64));
        for game in bar.wrap_iter(games.iter()) {
            let speed = nodes_asked as f64 / (cpu_seconds(id)? - before_trial).max(1.0 / TICKS_PER_SECOND);
            let nodes = ((speed * seconds_per_ply) as u64).max(1);
            agreement.add(self.analyse(game, nodes)?, game);
            nodes_asked += nodes * game.game.moves().len() as u64;
        }
        bar.finish_and_clear();
        Ok((agreement, cpu_seconds(id)? - started))
    }

    /// Backwards on one hash table, which is how an engine analyses a game best.
    fn analyse(&mut self, game: &EvaluatedGame, nodes: u64) -> Result<Vec<Verdict>> {
        self.engine.new_game()?;
        let (stages, mut verdicts) = (game.stages(), Vec::new());
        let mut after = match Outcome::of(game.game.position()).map(Outcome::final_score) {
            Some(score) => score,
            None => self.search(&game.game, nodes)?.0,
        };
        for (stage, &played) in stages.iter().zip(game.game.moves()).rev() {
            let (score, best) = self.search(stage, nodes)?;
            let before = if stage.moves().is_empty() { START_SCORE } else { score };
            verdicts.push(Verdict::new(before, -after, best == played));
            after = before;
        }
        verdicts.reverse();
        Ok(verdicts)
    }

    fn search(&mut self, game: &Game, nodes: u64) -> Result<(Score, Move)> {
        let reply = self.engine.go(game, &format!("nodes {nodes}"), SEARCH_TIMEOUT)?;
        let score = match reply.lines.first().context("the engine gave no score")?.score {
            Score::Cp(cp) => Score::Cp((f64::from(cp) * self.scale).round() as i32),
            mate => mate,
        };
        Ok((score, reply.best))
    }
}

/// User and system time, of all the threads of a process.
fn cpu_seconds(process: u32) -> Result<f64> {
    let path = format!("/proc/{process}/stat");
    let text = fs::read_to_string(&path).with_context(|| format!("cannot read {path}: this needs Linux"))?;
    // The process's name comes before the other fields, and may hold spaces.
    let fields = text.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks = fields.skip(11).take(2).map(str::parse::<u64>).sum::<Result<u64, _>>()?;
    Ok(ticks as f64 / TICKS_PER_SECOND)
}
