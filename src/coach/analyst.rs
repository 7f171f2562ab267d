use std::time::{Duration, Instant};

use shakmaty::Move;

use crate::{
    chess::Game,
    engines::{Predictor, Searcher},
    search::{Limits, Memory, Monitor, RankedLine, Tablebases, Task},
};

/// What one position may cost, on average.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    pub depth: Option<u32>,
}

impl Budget {
    /// Below this a search does not see even the captures.
    const LEAST_NODES: u64 = 300;

    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A hash table with room for the searches of several positions.
    pub fn table_bytes(self) -> usize {
        Memory::bytes_for(self.nodes.unwrap_or(u64::MAX).saturating_mul(16))
    }

    fn limits(self, share: f64) -> Limits {
        Limits {
            nodes: self.nodes.map(|nodes| ((nodes as f64 * share) as u64).max(Self::LEAST_NODES)),
            deadline: self.time.map(|time| Instant::now() + time.mul_f64(share)),
            depth: self.depth,
            target: None,
        }
    }
}

/// The engine and the model of people, as the coach calls on them. One hash table serves all its searches.
pub struct Analyst<'a> {
    pub searcher: &'a dyn Searcher,
    pub predictor: &'a Predictor,
    pub tablebases: Option<&'a Tablebases>,
    pub memory: &'a mut Memory,
    pub monitor: &'a dyn Monitor,
    pub budget: Budget,
}

impl Analyst<'_> {
    /// The best `lines` among `moves`, or among all if that is empty, at `share` times the budget.
    pub fn lines(&mut self, game: &Game, share: f64, lines: usize, moves: &[Move]) -> Vec<RankedLine> {
        let task = Task {
            lines,
            root_moves: moves,
            tablebases: self.tablebases,
            ..Task::new(game, self.budget.limits(share))
        };
        self.searcher.search(&task, self.memory, self.monitor).lines
    }

    pub fn best(&mut self, game: &Game, share: f64) -> RankedLine {
        self.lines(game, share, 1, &[]).swap_remove(0)
    }

    /// The best line that starts with none of `excluded`.
    pub fn best_without(&mut self, game: &Game, share: f64, excluded: &[Move]) -> Option<RankedLine> {
        let mut others = shakmaty::Position::legal_moves(game.position());
        others.retain(|m| !excluded.contains(m));
        (!others.is_empty()).then(|| self.lines(game, share, 1, &others).swap_remove(0))
    }
}
