//! The `go` command: its limits, and the thread that searches.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use shakmaty::{Chess, Position};

use super::{Settings, output};
use crate::{
    chess::notation,
    search::{self, Clock, Limits, Memory, Monitor, Report, Task},
};

/// The depths before this much time has passed are not printed.
const QUIET_START: Duration = Duration::from_millis(20);

struct Control {
    position: Chess,
    started: Instant,
    stop: AtomicBool,
    /// For `infinite` and `ponder`: the move must not be given until the GUI says so.
    holds_answer: AtomicBool,
    /// The time to go on for after `ponderhit`, and then when that ends.
    after_hit: Option<Duration>,
    deadline: OnceLock<Instant>,
}

impl Monitor for Control {
    fn should_stop(&self, _thread: usize) -> bool {
        self.stop.load(Relaxed) || self.deadline.get().is_some_and(|&deadline| Instant::now() >= deadline)
    }

    fn depth_finished(&self, report: &Report) {
        if self.started.elapsed() >= QUIET_START {
            output::info(&self.position, report, self.started.elapsed());
        }
    }
}

pub struct Thinking {
    control: Arc<Control>,
    thread: JoinHandle<()>,
    is_unlimited: bool,
}

impl Thinking {
    pub fn start(words: &[&str], settings: Settings, memory: Arc<Mutex<Memory>>) -> Result<Self> {
        let started = Instant::now();
        let game = settings.game.clone().context("no valid position is set")?;
        let position = game.position().clone();
        anyhow::ensure!(!position.legal_moves().is_empty(), "the game is over");
        let mut limits = read_limits(words, &position, Duration::from_millis(settings.overhead_ms as u64))?;
        let after_searchmoves = words.iter().skip_while(|&&word| word != "searchmoves").skip(1);
        let root_moves: Vec<_> =
            after_searchmoves.map_while(|word| notation::parse_move(&position, word).ok()).collect();

        let ponders = words.contains(&"ponder");
        let after_hit = limits.target.or(limits.deadline.map(|deadline| deadline - started));
        if ponders {
            (limits.target, limits.deadline) = (None, None);
        }
        let is_unlimited = limits.depth.is_none() && limits.nodes.is_none() && limits.deadline.is_none();
        let holds_answer = AtomicBool::new(ponders || words.contains(&"infinite"));
        let control = Arc::new(Control {
            position,
            started,
            stop: AtomicBool::new(false),
            holds_answer,
            after_hit,
            deadline: OnceLock::new(),
        });
        let watched = control.clone();
        let thread = search::thread_builder().spawn(move || {
            let Settings { threads, lines, .. } = settings;
            let task = Task {
                game: &game,
                limits,
                lines,
                root_moves: &root_moves,
                threads,
                tablebases: settings.tablebases.as_deref(),
            };
            let report = settings.searcher.search(&task, &mut memory.lock(), &*watched);
            output::info(&watched.position, &report, started.elapsed());
            while watched.holds_answer.load(Relaxed) && !watched.stop.load(Relaxed) {
                thread::park();
            }
            output::best_move(&watched.position, &report);
        })?;
        Ok(Self { control, thread, is_unlimited })
    }

    pub fn stop(&self) {
        self.control.stop.store(true, Relaxed);
        self.thread.thread().unpark();
    }

    pub fn ponder_hit(&self) {
        if let Some(time) = self.control.after_hit {
            _ = self.control.deadline.set(Instant::now() + time);
        }
        self.control.holds_answer.store(false, Relaxed);
        self.thread.thread().unpark();
    }

    /// Lets a limited search reach its limit, so that commands can be piped in.
    pub fn finish(self) {
        if self.is_unlimited || self.control.holds_answer.load(Relaxed) {
            self.stop();
        }
        _ = self.thread.join();
    }
}

fn read_limits(words: &[&str], position: &Chess, overhead: Duration) -> Result<Limits> {
    // GUIs send a negative time once a flag has fallen.
    let number = |name: &str| {
        let text = words.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1]);
        let parse = |text: &str| {
            text.parse::<i64>()
                .map(|n| n.clamp(0, 1 << 40) as u64)
                .with_context(|| format!("{name} must be a number, got {text}"))
        };
        text.map(parse).transpose()
    };
    let time = |name: &str| anyhow::Ok(number(name)?.map(Duration::from_millis));
    let (remaining, increment) = position.turn().fold_wb(("wtime", "winc"), ("btime", "binc"));
    let (increment, moves_to_go) =
        (time(increment)?.unwrap_or_default(), number("movestogo")?.filter(|&moves| moves > 0));
    let allotted = time(remaining)?.map(|remaining| {
        let moves_to_go = moves_to_go.map(|moves| moves.min(100) as u32);
        Clock {
            remaining: remaining.saturating_sub(overhead),
            increment: increment.saturating_sub(overhead),
            moves_to_go,
        }
        .allot()
    });
    let most = [time("movetime")?, allotted.map(|(_, most)| most)].into_iter().flatten().min();
    // `mate N` searches deep enough to see one through the reductions.
    let depth = number("depth")?.or(number("mate")?.map(|moves| 4 * moves + 8));
    Ok(Limits {
        depth: depth.map(|depth| depth.min(search::MAX_DEPTH.into()) as u32),
        nodes: number("nodes")?,
        deadline: most.map(|most| Instant::now() + most),
        target: allotted.map(|(target, _)| target),
    })
}
