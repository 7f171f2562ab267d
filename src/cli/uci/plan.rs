//! What a `go` command asks for, and the searches that answer it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use shakmaty::{Chess, Move, Position};

use super::{Settings, output};
use crate::{
    chess::{Game, notation},
    coach::{Analyst, sparring},
    engines::{Predictor, Registry, Searcher, human::Timing},
    search::{self, Clock, Limits, Memory, Monitor, Report, Task},
};

/// The depths before this much time has passed are not printed.
const QUIET_START: Duration = Duration::from_millis(20);

/// The models that the settings call for, and no other.
pub struct Players {
    searcher: Arc<dyn Searcher>,
    /// With `UCI_LimitStrength`.
    person: Option<Predictor>,
}

impl Players {
    pub fn load(registry: &Registry, settings: &Settings) -> Result<Self> {
        let person = settings.limits_strength.then(|| registry.predictor()).transpose()?;
        Ok(Self {
            searcher: registry.searcher(settings.model)?.1,
            person: person.map(|(_, predictor)| predictor),
        })
    }
}

pub struct Plan {
    game: Game,
    settings: Settings,
    players: Players,
    limits: Limits,
    root_moves: Vec<Move>,
    /// The mover's.
    clock_ms: Option<u64>,
    started: Instant,
}

struct Watcher<'a> {
    plan: &'a Plan,
    should_stop: &'a (dyn Fn() -> bool + Sync),
}

impl Monitor for Watcher<'_> {
    fn should_stop(&self, _thread: usize) -> bool {
        (self.should_stop)()
    }

    fn depth_finished(&self, report: &Report) {
        if self.plan.players.person.is_none() && self.plan.started.elapsed() >= QUIET_START {
            self.plan.tell(report);
        }
    }
}

impl Plan {
    pub fn new(words: &[&str], settings: &Settings, registry: &Registry) -> Result<Self> {
        let started = Instant::now();
        let game = settings.game.clone().context("no valid position is set")?;
        let position = game.position();
        ensure!(!position.legal_moves().is_empty(), "the game is over");
        let after_searchmoves = words.iter().skip_while(|&&word| word != "searchmoves").skip(1);
        Ok(Self {
            limits: read_limits(words, position, Duration::from_millis(settings.overhead_ms as u64))?,
            root_moves: after_searchmoves
                .map_while(|word| notation::parse_move(position, word).ok())
                .collect(),
            clock_ms: read_number(words, position.turn().fold_wb("wtime", "btime"))?,
            players: Players::load(registry, settings)?,
            settings: settings.clone(),
            game,
            started,
        })
    }

    /// For pondering: lifts the limits of time, and says how long the move may take once it counts.
    pub fn take_time(&mut self) -> Option<Duration> {
        self.limits.target.take().or(self.limits.deadline.take().map(|deadline| deadline - self.started))
    }

    pub fn is_unlimited(&self) -> bool {
        let Limits { depth, nodes, deadline, .. } = self.limits;
        depth.is_none() && nodes.is_none() && deadline.is_none()
    }

    /// Returns what follows `bestmove`.
    pub fn run(&self, memory: &mut Memory, should_stop: &(dyn Fn() -> bool + Sync)) -> Result<String> {
        let (searcher, tablebases) = (&*self.players.searcher, self.settings.tablebases.as_deref());
        let mut task = Task {
            lines: self.settings.lines,
            root_moves: &self.root_moves,
            threads: self.settings.threads,
            tablebases,
            ..Task::new(&self.game, self.limits)
        };
        let chosen;
        if let Some(person) = &self.players.person {
            let person = person.timed(Timing { speed: None, clock_ms: self.clock_ms });
            let is_late =
                || should_stop() || self.limits.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            let watcher = Watcher { plan: self, should_stop: &is_late };
            let analyst =
                &mut Analyst::new(searcher, &person, tablebases, memory, &watcher, sparring::BUDGET);
            chosen =
                [sparring::choose(&self.game, self.settings.elo, &self.root_moves, rand::random(), analyst)?];
            // The search only gives that move a score and a line.
            (task.root_moves, task.lines) = (&chosen, 1);
            task.limits.nodes = Some(self.limits.nodes.unwrap_or(u64::MAX).min(sparring::NODES));
        }
        let report = searcher.search(&task, memory, &Watcher { plan: self, should_stop });
        self.tell(&report);
        Ok(output::best_move(self.game.position(), &report))
    }

    fn tell(&self, report: &Report) {
        output::info(self.game.position(), report, self.started.elapsed(), self.settings.shows_wdl);
    }
}

/// GUIs send a negative time once a flag has fallen.
fn read_number(words: &[&str], name: &str) -> Result<Option<u64>> {
    let Some(text) = words.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1]) else {
        return Ok(None);
    };
    let number: i64 = text.parse().with_context(|| format!("{name} must be a number, got {text}"))?;
    Ok(Some(number.clamp(0, 1 << 40) as u64))
}

fn read_limits(words: &[&str], position: &Chess, overhead: Duration) -> Result<Limits> {
    let number = |name: &str| read_number(words, name);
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
