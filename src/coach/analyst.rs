//! The searches of one piece of coaching, and the budget that they spend.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use shakmaty::{Move, Position};

use super::calibration::Calibration;
use crate::{
    chess::{Game, Score},
    engines::{Predictor, Searcher},
    search::{Limits, Memory, Monitor, RankedLine, Report, Tablebases, Task},
};

/// What one position may cost, on average. Searches are priced in shares of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub nodes: Option<u64>,
    /// Time on a core: waiting for one is free.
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
            depth: self.depth,
            ..Limits::default()
        }
    }

    /// The shares that a search used, by the limit that it came nearest.
    fn cost(self, nodes: u64, time: Duration) -> f64 {
        let by_nodes = self.nodes.map_or(0.0, |budget| nodes as f64 / budget as f64);
        let by_time = self.time.map_or(0.0, |budget| time.div_duration_f64(budget));
        by_nodes.max(by_time)
    }
}

/// Measures one search's time on a core, ends the search when that is up, and notes if its owner ends it first.
struct CoreTimer<'a> {
    owner: &'a dyn Monitor,
    started: Instant,
    waited_before: Duration,
    allowed: Option<Duration>,
    was_cut_short: AtomicBool,
    /// The best score at each depth that was finished.
    scores: Mutex<Vec<Score>>,
}

impl<'a> CoreTimer<'a> {
    fn start(owner: &'a dyn Monitor, allowed: Option<Duration>) -> Self {
        let (started, waited_before) = (Instant::now(), owner.waited());
        Self {
            owner,
            started,
            waited_before,
            allowed,
            was_cut_short: AtomicBool::new(false),
            scores: Mutex::default(),
        }
    }

    fn used(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.owner.waited().saturating_sub(self.waited_before))
    }
}

impl Monitor for CoreTimer<'_> {
    fn should_stop(&self, thread: usize) -> bool {
        if self.owner.should_stop(thread) {
            self.was_cut_short.store(true, Relaxed);
            return true;
        }
        self.allowed.is_some_and(|allowed| self.used() >= allowed)
    }

    fn depth_finished(&self, report: &Report) {
        self.scores.lock().push(report.best().score);
    }

    fn search_finished(&self, nodes: u64) {
        self.owner.search_finished(nodes);
    }

    fn waited(&self) -> Duration {
        self.owner.waited()
    }
}

/// The engine and the model of people, as the coach calls on them. One hash table serves all its searches.
pub struct Analyst<'a> {
    pub predictor: &'a Predictor,
    searcher: &'a dyn Searcher,
    tablebases: Option<&'a Tablebases>,
    memory: &'a mut Memory,
    monitor: &'a dyn Monitor,
    budget: Budget,
    /// Shares spent so far.
    spent: f64,
    /// What `spent` may reach. Past it every search gets the least that still gives an answer.
    limit: f64,
    /// The part of its share that each search gets.
    scale: f64,
    is_degraded: bool,
}

impl<'a> Analyst<'a> {
    /// No search gets more than this part of what is left, so that those after it get something too.
    const MAX_FRACTION_PER_SEARCH: f64 = 0.5;
    /// Reasons are the same for every player, so what is natural is judged at one rating.
    const CLUB_RATING: u16 = 1_500;

    pub fn new(
        searcher: &'a dyn Searcher,
        predictor: &'a Predictor,
        tablebases: Option<&'a Tablebases>,
        memory: &'a mut Memory,
        monitor: &'a dyn Monitor,
        budget: Budget,
    ) -> Self {
        let (spent, limit, scale, is_degraded) = (0.0, f64::INFINITY, 1.0, false);
        Self { predictor, searcher, tablebases, memory, monitor, budget, spent, limit, scale, is_degraded }
    }

    /// Whether any search was ended before it had used its share.
    pub fn is_degraded(&self) -> bool {
        self.is_degraded
    }

    /// Lets other jobs have the core. Work that runs networks for a long time without a search calls this.
    pub fn checkpoint(&mut self) {
        self.is_degraded |= self.monitor.should_stop(0);
    }

    /// Empties the hash table.
    pub fn forget(&mut self) {
        self.memory.reset(self.budget.table_bytes());
    }

    /// The shares that may still be spent.
    pub fn left(&self) -> f64 {
        (self.limit - self.spent).max(0.0)
    }

    /// Runs `work` on at most `shares` of what is left. What it does not spend stays for later.
    pub fn within<T>(&mut self, shares: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.limit;
        self.limit = outer.min(self.spent + shares);
        let result = work(self);
        self.limit = outer;
        result
    }

    /// Runs `work` on at most this part of what is left.
    pub fn with_part<T>(&mut self, part: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within(part * self.left(), work)
    }

    /// Runs `work`, which needs about `shares`. If less is left, all its searches shrink alike.
    pub fn scaled_to<T>(&mut self, shares: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scale;
        self.scale = outer.min(self.left() / shares);
        let result = work(self);
        self.scale = outer;
        result
    }

    /// What a club player would most likely play, and how likely. The game must have a legal move.
    pub fn likeliest_move(&mut self, game: &Game) -> Option<(Move, f32)> {
        let prediction = self.predictor.predict_blocking(game, Self::CLUB_RATING);
        self.is_degraded |= prediction.is_err();
        prediction.ok()?.first().copied()
    }

    /// The best `lines` among `moves`, or among all if that is empty, at `share` times the budget.
    pub fn lines(&mut self, game: &Game, share: f64, lines: usize, moves: &[Move]) -> Vec<RankedLine> {
        self.search(game, share, lines, moves).0
    }

    /// The best line, and the score that the search had at each depth.
    pub fn best_by_depth(&mut self, game: &Game, share: f64) -> (RankedLine, Vec<Score>) {
        let (mut lines, scores) = self.search(game, share, 1, &[]);
        (lines.swap_remove(0), scores.into_iter().map(|score| calibrated(game, score)).collect())
    }

    /// The calibrated lines, and the raw score at each depth.
    fn search(
        &mut self,
        game: &Game,
        share: f64,
        lines: usize,
        moves: &[Move],
    ) -> (Vec<RankedLine>, Vec<Score>) {
        let share = (self.scale * share).min(Self::MAX_FRACTION_PER_SEARCH * self.left());
        let task = Task {
            lines,
            root_moves: moves,
            tablebases: self.tablebases,
            // In a decided game, the coach still reads from the scores what a move gave away.
            hunts_mates: false,
            ..Task::new(game, self.budget.limits(share))
        };
        let timer = CoreTimer::start(self.monitor, self.budget.time.map(|time| time.mul_f64(share)));
        let report = self.searcher.search(&task, self.memory, &timer);
        // The least search can cost more than its share of a tiny budget, and must not starve the others.
        self.spent += self.budget.cost(report.nodes, timer.used()).min(share);
        self.is_degraded |= timer.was_cut_short.into_inner();
        let lines =
            report.lines.into_iter().map(|line| RankedLine { score: calibrated(game, line.score), ..line });
        (lines.collect(), timer.scores.into_inner())
    }

    pub fn best(&mut self, game: &Game, share: f64) -> RankedLine {
        self.lines(game, share, 1, &[]).swap_remove(0)
    }

    /// The best line that starts with `first`.
    pub fn line_of(&mut self, game: &Game, share: f64, first: Move) -> RankedLine {
        self.lines(game, share, 1, &[first]).swap_remove(0)
    }

    /// The best line that starts with none of `excluded`.
    pub fn best_without(&mut self, game: &Game, share: f64, excluded: &[Move]) -> Option<RankedLine> {
        let mut others = game.position().legal_moves();
        others.retain(|m| !excluded.contains(m));
        (!others.is_empty()).then(|| self.lines(game, share, 1, &others).swap_remove(0))
    }
}

fn calibrated(game: &Game, score: Score) -> Score {
    Calibration::built_in().apply(game.position().board(), score)
}

#[cfg(test)]
mod tests {
    use shakmaty::Chess;

    use super::*;
    use crate::engines::{DEFAULT_MODEL, ModelOptions, Registry};

    /// Reports more waiting than has passed, so that no time on a core is ever counted.
    struct AlwaysWaiting(Instant);

    impl Monitor for AlwaysWaiting {
        fn waited(&self) -> Duration {
            2 * self.0.elapsed()
        }
    }

    struct AlwaysStopping;

    impl Monitor for AlwaysStopping {
        fn should_stop(&self, _thread: usize) -> bool {
            true
        }
    }

    /// The shares that one search of 20,000 nodes spends, and whether it was degraded.
    fn search_under(monitor: &dyn Monitor, time: Option<Duration>) -> (f64, bool) {
        let registry = Registry::open(&ModelOptions::default()).unwrap();
        let (searcher, predictor) =
            (registry.searcher(DEFAULT_MODEL).unwrap().1, registry.predictor().unwrap().1);
        let (mut memory, budget) = (Memory::with_bytes(1 << 16), Budget { time, ..Budget::nodes(20_000) });
        let mut analyst = Analyst::new(&*searcher, &predictor, None, &mut memory, monitor, budget);
        analyst.best(&Game::new(Chess::new()), 1.0);
        (analyst.spent, analyst.is_degraded())
    }

    #[test]
    fn waiting_for_a_core_costs_a_timed_search_nothing() {
        let (idle, _) = search_under(&crate::search::Unmonitored, None);
        let busy = search_under(&AlwaysWaiting(Instant::now()), Some(Duration::from_millis(1)));
        assert_eq!(busy, (idle, false));
    }

    #[test]
    fn a_search_that_its_owner_ends_is_degraded() {
        let (spent, is_degraded) = search_under(&AlwaysStopping, None);
        assert!(spent < 0.5 && is_degraded);
    }
}
