//! How much a request asks of a search, and what that means for its place on the pool.

use std::time::{Duration, Instant};

use super::{
    Caller, Limits, Result, bounded,
    pool::{Class, JobContext, JobSpec},
};
use crate::search::{self, Memory};

const DEFAULT_MOVETIME_MS: u64 = 1_000;
/// For sizing the hash table of a timed search.
const NODES_PER_MS: u64 = 2_000;

/// A request's limits, checked. At least one is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    pub movetime_ms: Option<u64>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

impl Effort {
    pub fn new(
        movetime_ms: Option<u64>,
        depth: Option<u64>,
        nodes: Option<u64>,
        limits: &Limits,
    ) -> Result<Self> {
        let default =
            (depth.is_none() && nodes.is_none()).then_some(DEFAULT_MOVETIME_MS.min(limits.max_movetime_ms));
        Ok(Self {
            movetime_ms: bounded("movetime_ms", movetime_ms, 1, limits.max_movetime_ms)?.or(default),
            depth: bounded("depth", depth, 1, search::MAX_DEPTH.into())?.map(|depth| depth as u32),
            nodes: bounded("nodes", nodes, 1, limits.max_nodes)?,
        })
    }

    pub(super) fn due(self, caller: &Caller, limits: &Limits) -> Instant {
        caller.arrived + Duration::from_millis(self.movetime_ms.unwrap_or(limits.max_movetime_ms))
    }

    /// The search ends a little before the answer is due, to leave time for storing and sending it.
    pub(super) fn spec(self, caller: &Caller, limits: &Limits) -> JobSpec {
        let due = self.due(caller, limits);
        let margin = ((due - caller.arrived) / 40).min(Duration::from_millis(10));
        let class = if self.movetime_ms.is_some() { Class::Timed } else { Class::FixedEffort };
        JobSpec { class, caller: caller.into(), deadline: Some(due - margin) }
    }

    /// Without a time limit it depends on the request alone, so that the answer does too.
    pub(super) fn table_bytes(self, context: &JobContext) -> usize {
        let by_time =
            self.movetime_ms.and(context.expected_time()).map(|time| time.as_millis() as u64 * NODES_PER_MS);
        let by_depth = self.depth.map(|depth| 1_000 << depth.min(30));
        let nodes = [by_time, by_depth, self.nodes].into_iter().flatten().min().unwrap_or(u64::MAX);
        context.allow_table(Memory::bytes_for(nodes))
    }
}
