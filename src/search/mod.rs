//! Iterative deepening alpha-beta, generic over its evaluator.

mod alphabeta;
mod compared;
mod depth;
mod history;
mod learning;
mod limits;
mod mate;
mod movegen;
mod node;
mod ordering;
mod prover;
mod proving;
mod pruning;
mod quiescence;
mod reporting;
mod root;
mod root_move;
mod screening;
mod shallow_scores;
mod table;
mod tablebase;
#[cfg(test)]
mod tests;
mod tuning;
mod value;
mod voting;
mod worker;

use std::{
    panic::resume_unwind,
    sync::atomic::{AtomicBool, AtomicU64, Ordering},
    thread,
};

pub use compared::search_by_comparing;
use history::History;
pub use limits::{Clock, Limits, Monitor, StopReason, Unmonitored};
pub use mate::short_mate;
pub use screening::search_by_preference;
use shakmaty::{Move, Position};
pub use shallow_scores::shallow_scores;
use table::Table;
pub use tablebase::Tablebases;
pub use tuning::Tuning;
pub use worker::{STACK_BYTES, thread_builder};
use worker::{Shared, Worker};

use crate::{
    chess::{Game, Score},
    eval::Evaluator,
};

/// Part of every cache key. Raise it with any change that can alter an answer.
pub const VERSION: u32 = 6;
pub const MAX_DEPTH: u32 = 100;
/// A fifty-move count below this is searched as 0, so that it need not split the cache.
const RELEVANT_CLOCK: u32 = 20;

/// What to search. The position must have a legal move.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    pub limits: Limits,
    /// How many of the best moves get a line.
    pub lines: usize,
    /// The moves to consider; all of them if empty.
    pub root_moves: &'a [Move],
    pub threads: usize,
    /// Whether to work extra for a mate, at the price of a rougher count of material in won positions.
    pub hunts_mates: bool,
    pub tablebases: Option<&'a Tablebases>,
}

impl<'a> Task<'a> {
    pub fn new(game: &'a Game, limits: Limits) -> Self {
        Self { game, limits, lines: 1, root_moves: &[], threads: 1, hunts_mates: true, tablebases: None }
    }

    /// The legal moves that are to be considered.
    fn moves(&self) -> shakmaty::MoveList {
        let mut legal = self.game.position().legal_moves();
        legal.retain(|m| self.root_moves.is_empty() || self.root_moves.contains(m));
        legal
    }

    /// All that the search reads of the game's past.
    pub fn past(&self) -> Past {
        let position = self.game.position();
        let mut seen = [self.game.repeatable_history(), &[Game::hash_of(position)]].concat();
        seen.sort_unstable();
        let in_tables = self.tablebases.is_some_and(|tables| tables.covers(position));
        Past {
            repeated: seen.chunk_by(u64::eq).filter(|run| run.len() > 1).map(|run| run[0]).collect(),
            clock: if position.halfmoves() < RELEVANT_CLOCK && !in_tables {
                0
            } else {
                position.halfmoves().min(100)
            },
        }
    }
}

pub struct Past {
    /// Sorted hashes of the positions that have stood twice, and so are drawn when reached again.
    pub repeated: Vec<u64>,
    /// Plies since a capture or a pawn move.
    pub clock: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RankedLine {
    /// For the side to move.
    pub score: Score,
    /// Unset where the model gives no score, and `score` only counts material.
    pub is_scored: bool,
    pub moves: Vec<Move>,
}

impl RankedLine {
    /// A line of a model that knows the score of a mate or a draw, and no other.
    fn unscored(game: &Game, material: Score, moves: Vec<Move>) -> Self {
        let mut end = game.clone();
        moves.iter().for_each(|&m| end.play(m));
        let status = end.status();
        let is_drawn = status.winner.is_none() && (status.outcome.is_some() || status.can_claim_draw);
        let score = if is_drawn { Score::Cp(0) } else { material };
        Self { score, is_scored: is_drawn || matches!(score, Score::Mate(_)), moves }
    }

    pub fn known_score(&self) -> Option<Score> {
        self.is_scored.then_some(self.score)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// Best first; never empty, and no line is empty.
    pub lines: Vec<RankedLine>,
    /// The last depth that was finished.
    pub depth: u32,
    pub nodes: u64,
    /// Whether endgame tables were read.
    pub used_tablebases: bool,
    /// `None` while the search goes on.
    pub stopped_by: Option<StopReason>,
}

impl Report {
    pub fn best(&self) -> &RankedLine {
        &self.lines[0]
    }
}

/// What searches learn and hand on: the hash table, and each thread's move statistics.
#[derive(Default)]
pub struct Memory {
    table: Table,
    histories: Vec<History>,
    pub tuning: Tuning,
}

impl Memory {
    pub fn with_bytes(bytes: usize) -> Self {
        let mut memory = Self::default();
        memory.reset(bytes);
        memory
    }

    /// A table size for a search of so many nodes. The table is cleared for each search, so it should fit.
    pub fn bytes_for(nodes: u64) -> usize {
        nodes.saturating_mul(16).clamp(256 << 10, 64 << 20) as usize
    }

    /// Forgets everything. What follows depends on `bytes` alone, which makes searches repeatable.
    pub fn reset(&mut self, bytes: usize) {
        self.table.reset(bytes);
        self.histories.truncate(1);
        self.histories.iter_mut().for_each(History::clear);
    }
}

/// Searches on `task.threads` threads, which share the hash table.
pub fn run<E: Evaluator>(
    task: &Task,
    new_evaluator: impl Fn() -> E,
    memory: &mut Memory,
    monitor: &dyn Monitor,
) -> Report {
    let tuning = if E::BATCHED { memory.tuning.shallow() } else { memory.tuning };
    let tuning = if task.hunts_mates { tuning } else { tuning.without_hunting() };
    let tuning = if task.limits.target.is_some() { tuning.without_provers() } else { tuning };
    run_tuned(task, tuning, true, new_evaluator, memory, monitor)
}

fn run_tuned<E: Evaluator>(
    task: &Task,
    tuning: Tuning,
    hides_bonuses: bool,
    new_evaluator: impl Fn() -> E,
    memory: &mut Memory,
    monitor: &dyn Monitor,
) -> Report {
    let threads = task.threads.max(1);
    if memory.histories.len() < threads {
        memory.histories.resize_with(threads, History::default);
    }
    memory.table.begin_search();
    let shared = Shared {
        task,
        past: task.past(),
        table: &memory.table,
        tuning,
        hides_bonuses,
        monitor,
        stop: AtomicBool::new(false),
        nodes: AtomicU64::new(0),
    };
    let (main_history, helper_histories) = memory.histories[..threads].split_at_mut(1);
    let mut report = thread::scope(|scope| {
        // Set on a panic too, or the scope would wait for the helpers for ever.
        let stop_helpers = worker::StopOnDrop(&shared.stop);
        let help = |(index, history)| {
            let worker = Worker::new(&shared, index, new_evaluator(), history);
            worker::thread_builder().spawn_scoped(scope, move || worker.deepen()).ok()
        };
        let helpers: Vec<_> = (1..).zip(helper_histories).filter_map(help).collect();
        let main = Worker::new(&shared, 0, new_evaluator(), &mut main_history[0]).deepen();
        drop(stop_helpers);
        // With several lines, or with tables that rank the moves, the first score does not say which answer is best.
        if task.lines > 1 || main.used_tablebases {
            return main;
        }
        let answers =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        voting::elect(std::iter::once(main).chain(answers).collect())
    });
    report.nodes = shared.nodes.load(Ordering::Relaxed);
    report
}
