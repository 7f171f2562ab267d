//! Suites and puzzles, solved by any UCI engines on equal terms.

use std::{cmp::Ordering, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use rand::{SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shakmaty::Position;

use super::{FIRST_COUNTED_PLY, percent};
use crate::{
    chess::{Game, Score},
    lab::{
        epd::{self, Record},
        files, progress,
        puzzles::{self, Puzzle},
        uci_client::{EngineSpec, Reply, UciEngine},
    },
};

const ENGINE_TIMEOUT: Duration = Duration::from_secs(600);
/// A score that says a position is won.
const WON_CP: i32 = 1_000;

#[derive(Debug, clap::Args)]
struct Solvers {
    /// Each as PROGRAM[,OPTION=VALUE...]; `kibitz` is this one
    #[arg(long = "engine", default_value = "kibitz")]
    engines: Vec<EngineSpec>,
    #[arg(long, default_value_t = 100)]
    movetime_ms: u64,
    /// In place of a time
    #[arg(long)]
    nodes: Option<u64>,
    /// Positions at once
    #[arg(long, default_value_t = 1, value_parser = crate::positive)]
    concurrency: usize,
}

type Ask<'a> = &'a mut dyn FnMut(&Game) -> Result<Reply>;

impl Solvers {
    /// `solve` on each item, with an engine that has forgotten the items before.
    fn run<I: Sync, O: Send>(
        &self,
        spec: &EngineSpec,
        items: &[I],
        solve: impl Fn(&I, Ask) -> Result<O> + Sync,
    ) -> Result<Vec<O>> {
        let limits =
            self.nodes.map_or(format!("movetime {}", self.movetime_ms), |nodes| format!("nodes {nodes}"));
        let bar = progress::bar(&spec.name, Some(items.len() as u64));
        let share = |items: &[I]| {
            let mut engine = UciEngine::start(spec)?;
            let one = |item| {
                engine.new_game()?;
                bar.inc(1);
                solve(item, &mut |game| Ok(engine.go(game, &limits, ENGINE_TIMEOUT)?))
            };
            items.iter().map(one).collect::<Result<Vec<O>>>()
        };
        let shares = items
            .par_chunks(items.len().div_ceil(self.concurrency))
            .map(share)
            .collect::<Result<Vec<_>>>()?;
        bar.finish_and_clear();
        Ok(shares.into_iter().flatten().collect())
    }
}

#[derive(Debug, clap::Args)]
pub struct EpdOptions {
    file: PathBuf,
    #[command(flatten)]
    solvers: Solvers,
}

#[derive(Default)]
struct Mark {
    solved: bool,
    /// Where the suite gives points for several moves.
    points: Option<usize>,
    /// A mate for the wrong side, or one shorter than the suite's.
    false_mate: bool,
}

fn mark(record: &Record, reply: &Reply) -> Mark {
    let score = reply.lines.first().map_or(Score::Cp(0), |line| line.score);
    let mate = record.operand("bm").and_then(|operand| operand.strip_prefix('#')?.parse::<i32>().ok());
    if let (Some(known), Score::Mate(found)) = (mate, score) {
        let false_mate = found.signum() != known.signum() || found.abs() < known.abs();
        return Mark { solved: !false_mate, false_mate, points: None };
    }
    // 1 and -1 are results that the fifty-move rule turns into draws.
    if let Some(result) = record.operand("wdl").and_then(|operand| operand.parse::<i32>().ok()) {
        let solved = match (result / 2).cmp(&0) {
            Ordering::Equal => score.capped_cp().abs() < WON_CP,
            _ => score.capped_cp() == result / 2 * WON_CP,
        };
        return Mark { solved, ..Mark::default() };
    }
    let points = record.operand("c8").map(|points| {
        let mut scored = record.moves("c9").into_iter().zip(points.split_whitespace());
        scored.find(|(m, _)| *m == reply.best).and_then(|(_, points)| points.parse().ok()).unwrap_or(0)
    });
    Mark { solved: record.moves("bm").contains(&reply.best), points, false_mate: false }
}

pub fn epd(options: &EpdOptions) -> Result<()> {
    let mut records = epd::read(&options.file)?;
    records.retain(|record| !record.position.legal_moves().is_empty());
    for spec in &options.solvers.engines {
        let marks = options.solvers.run(spec, &records, |record, ask| {
            Ok(mark(record, &ask(&Game::new(record.position.clone()))?))
        })?;
        print!(
            "{}: {} of {} solved",
            spec.name,
            marks.iter().filter(|mark| mark.solved).count(),
            marks.len()
        );
        if let Some(points) = marks.iter().map(|mark| mark.points).sum::<Option<usize>>() {
            print!(", {points} points");
        }
        let false_mates: Vec<_> = records.iter().zip(&marks).filter(|(_, mark)| mark.false_mate).collect();
        if records.iter().any(|record| record.operand("bm").is_some_and(|operand| operand.starts_with('#'))) {
            print!(", {} mates shorter than the suite's or for the wrong side", false_mates.len());
        }
        println!();
        false_mates
            .iter()
            .for_each(|(record, _)| println!("  {}", crate::chess::fen::write(&record.position)));
    }
    Ok(())
}

#[derive(Debug, clap::Args)]
pub struct PuzzleOptions {
    /// Lichess's puzzle CSV, plain or zstd
    file: PathBuf,
    #[arg(long, default_value_t = 0)]
    rated_from: u16,
    #[arg(long, default_value_t = u16::MAX)]
    rated_under: u16,
    /// Use only the first so many
    #[arg(long)]
    count: Option<usize>,
    #[command(flatten)]
    solvers: Solvers,
}

/// Every move of the solution, except that any mate will do.
fn solves(puzzle: &Puzzle, ask: Ask) -> Result<bool> {
    let mut game = puzzle.game.clone();
    for turn in puzzle.solution.chunks(2) {
        let chosen = ask(&game)?.best;
        if chosen != turn[0] {
            return Ok(game.after(chosen).position().is_checkmate());
        }
        turn.iter().for_each(|&m| game.play(m));
    }
    Ok(true)
}

pub fn puzzles(options: &PuzzleOptions) -> Result<()> {
    let wanted = |rating| (options.rated_from..options.rated_under).contains(&rating);
    let all = puzzles::read(&options.file, options.count.unwrap_or(usize::MAX), wanted)?;
    for spec in &options.solvers.engines {
        let solved = options.solvers.run(spec, &all, solves)?.into_iter().filter(|&solved| solved).count();
        println!("{}: {solved} of {} solved, {:.1}%", spec.name, all.len(), percent(solved, all.len()));
    }
    Ok(())
}

#[derive(Debug, clap::Args)]
pub struct AgreementOptions {
    /// PGN, plain or zstd
    file: PathBuf,
    /// Positions: one from each game, drawn evenly from after ply 10
    #[arg(long, default_value_t = 1_000, value_parser = crate::positive)]
    count: usize,
    #[command(flatten)]
    solvers: Solvers,
}

pub fn agreement(options: &AgreementOptions) -> Result<()> {
    let (mut rng, mut choices) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    for pgn in files::games(&options.file)?.take(options.count) {
        let pgn = pgn?;
        if let Some((ply, played)) = pgn.moves().enumerate().skip(FIRST_COUNTED_PLY).choose(&mut rng) {
            let mut game = Game::new(pgn.start.clone());
            pgn.moves().take(ply).for_each(|m| game.play(m));
            choices.push((game, played));
        }
    }
    ensure!(!choices.is_empty(), "{} holds no game of more than ten plies", options.file.display());
    for spec in &options.solvers.engines {
        let marks =
            options.solvers.run(spec, &choices, |(game, played), ask| Ok(ask(game)?.best == *played))?;
        let agreed = marks.into_iter().filter(|&agreed| agreed).count();
        println!(
            "{}: {agreed} of {} moves, {:.1}%",
            spec.name,
            choices.len(),
            percent(agreed, choices.len())
        );
    }
    Ok(())
}
