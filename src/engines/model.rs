use std::{
    borrow::Cow,
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use candle_core::Device;
use serde::{Deserialize, Serialize};
use shakmaty::Chess;
use utoipa::ToSchema;

use crate::{
    eval::{Evaluator, classic::Classic},
    nets::{batcher::Batcher, deepchess::Pair, puzzle::Candidate},
    search::{self, Memory, Monitor, Report, Task},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ability {
    /// Search, for analysis and play.
    Analyze,
    /// Scores without search.
    Evaluate,
    /// The probability that a person plays each move.
    HumanMoves,
    /// An evaluation term by term.
    Features,
    /// Which of two positions is better.
    Compare,
    /// The probability that each move is the one good move.
    RankMoves,
}

pub trait Searcher: Send + Sync {
    fn search(&self, task: &Task, memory: &mut Memory, monitor: &dyn Monitor) -> Report;
}

/// Any way to make evaluators is a searcher.
impl<E: Evaluator, F: Fn() -> E + Send + Sync> Searcher for F {
    fn search(&self, task: &Task, memory: &mut Memory, monitor: &dyn Monitor) -> Report {
        let report = search::run(task, self, memory, monitor);
        monitor.search_finished(report.nodes);
        report
    }
}

/// A slow model's search, after a look for short mates.
pub(super) fn slow_searcher(
    search: impl Fn(&Task, &mut Memory, &dyn Monitor) -> Report + Send + Sync + 'static,
) -> Option<Arc<dyn Searcher>> {
    struct Slow<F>(F);
    impl<F: Fn(&Task, &mut Memory, &dyn Monitor) -> Report + Send + Sync> Searcher for Slow<F> {
        fn search(&self, task: &Task, memory: &mut Memory, monitor: &dyn Monitor) -> Report {
            let mate = search::short_mate(task).inspect(|report| monitor.depth_finished(report));
            let report = mate.unwrap_or_else(|| self.0(task, memory, monitor));
            monitor.search_finished(report.nodes);
            report
        }
    }
    Some(Arc::new(Slow(search)))
}

pub(super) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// What the registry knows of a model before loading it.
pub(super) struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    pub abilities: &'static [Ability],
    /// The name of the file in a models folder that replaces `built_in`.
    pub file: &'static str,
    pub built_in: &'static [u8],
    /// The models, earlier in the list, whose weights it uses too.
    pub builds_on: &'static [&'static str],
    pub runs_on_candle: bool,
    /// Checks the weights and counts them.
    pub inspect: fn(&[u8]) -> Result<usize, Cause>,
    pub load: fn(&[u8], &Runtime) -> Result<Parts, Cause>,
}

/// A model's second file. A models folder may replace it too, and it is part of the model's fingerprint.
pub struct Supplement {
    pub model: &'static str,
    pub file: &'static str,
    pub built_in: &'static [u8],
}

pub(super) struct Runtime {
    pub device: Device,
    pub max_batch: usize,
    /// By model, and supplements by their file's name.
    pub weights: HashMap<&'static str, Cow<'static, [u8]>>,
}

/// A loaded model: one part for each ability.
#[derive(Default)]
pub(super) struct Parts {
    pub searcher: Option<Arc<dyn Searcher>>,
    /// Centipawns for the side to move.
    pub evaluator: Option<Batcher<Chess, i32>>,
    pub predictor: Option<super::Predictor>,
    pub itemiser: Option<Classic>,
    /// The probability that the first position is better for White.
    pub comparer: Option<Batcher<Pair, f32>>,
    /// The probability that a move is the one good move.
    pub ranker: Option<Batcher<Candidate, f32>>,
}

/// What produced an answer. Results are repeatable for the same pair.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Provenance {
    pub version: String,
    /// Of the weights, the search and any endgame tables.
    pub fingerprint: String,
}

#[derive(Serialize, ToSchema)]
pub struct Model {
    pub name: &'static str,
    pub description: &'static str,
    pub abilities: &'static [Ability],
    pub parameters: usize,
    /// Changes whenever the weights do.
    pub fingerprint: String,
    /// Where its batches run: `cpu`, `cuda` or `metal`.
    pub device: &'static str,
    #[serde(skip)]
    pub(super) parts: OnceLock<Result<Parts, String>>,
}
