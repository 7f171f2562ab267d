use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Report;

/// The first limit reached ends the search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub deadline: Option<Instant>,
    /// In a game: about how long to think. The search stops between depths, sooner when the choice is clear.
    pub target: Option<Duration>,
}

impl Limits {
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }
}

/// A player's clock.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// Kept in hand for pauses that the operating system imposes.
    const RESERVE: Duration = Duration::from_millis(30);

    /// The time to aim for on this move, and the most that it may take.
    pub fn allot(self) -> (Duration, Duration) {
        let usable = self.remaining.saturating_sub(Self::RESERVE).max(self.remaining / 8);
        let moves = self.moves_to_go.map_or(22, |moves| (moves + 1).min(22));
        let target = (usable / moves + self.increment * 3 / 4).mul_f64(0.75);
        let most = (target * 5).min(usable.mul_f64(0.6));
        (target.min(most), most)
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopReason {
    /// The time ran out, or under load this request's share of it.
    Movetime,
    Depth,
    Nodes,
    /// Nothing was left to find: the game is over, or the result is forced.
    Exhausted,
}

/// Lets the caller watch a search, pause it and end it.
pub trait Monitor: Sync {
    /// Called several times a millisecond by each thread; the main one is 0. It may block.
    fn should_stop(&self, _thread: usize) -> bool {
        false
    }

    fn depth_finished(&self, _report: &Report) {}

    /// Called once for each search, when it has ended.
    fn search_finished(&self, _nodes: u64) {}

    /// How long the work has been kept off a core so far. Its time on a core is the time passed, less this.
    fn waited(&self) -> Duration {
        Duration::ZERO
    }
}

pub struct Unmonitored;

impl Monitor for Unmonitored {}
