//! One game between two engines.

use std::{
    str::FromStr,
    time::{Duration, Instant},
};

use anyhow::Result;
use shakmaty::{ByColor, Chess, Color, KnownOutcome, Position};

use crate::{
    chess::{
        Game, Outcome, Score,
        pgn::{Node, PgnGame},
    },
    lab::uci_client::{EngineError, EngineSpec, UciEngine},
};

/// How long past its time an engine may stay silent before it counts as hung.
const GRACE_PERIOD: Duration = Duration::from_secs(5);
const TIMEOUT_WITHOUT_CLOCK: Duration = Duration::from_secs(120);
/// A game is given up when both engines see this much for this many plies in a row.
const RESIGN: (i32, usize) = (700, 6);
/// The same for a draw, which is not agreed before [`DRAW_FROM_PLY`].
const DRAW: (i32, usize) = (12, 12);
const DRAW_FROM_PLY: usize = 60;

#[derive(Clone, Copy, Debug)]
pub struct TimeControl {
    base: Duration,
    increment: Duration,
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let seconds =
            |text: &str| text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let parsed = seconds(base).zip(seconds(increment));
        parsed
            .map(|(base, increment)| Self { base, increment })
            .ok_or("expected seconds, such as 1+0.02".to_owned())
    }
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[group(required = true, multiple = false)]
pub struct Pace {
    /// A clock in seconds, such as 1+0.02
    #[arg(long)]
    pub clock: Option<TimeControl>,
    /// Nodes for each move
    #[arg(long)]
    pub nodes: Option<u64>,
    /// Milliseconds for each move
    #[arg(long)]
    pub movetime_ms: Option<u64>,
}

impl Pace {
    /// The arguments of `go`, and how long to wait for the answer.
    fn limits(&self, clocks: ByColor<Duration>, turn: Color) -> (String, Duration) {
        match (self.clock, self.movetime_ms) {
            (Some(control), _) => {
                let (white, black, step) =
                    (clocks.white.as_millis(), clocks.black.as_millis(), control.increment.as_millis());
                (format!("wtime {white} btime {black} winc {step} binc {step}"), clocks[turn] + GRACE_PERIOD)
            }
            (_, Some(ms)) => (format!("movetime {ms}"), Duration::from_millis(ms) + GRACE_PERIOD),
            _ => (format!("nodes {}", self.nodes.unwrap_or(1)), TIMEOUT_WITHOUT_CLOCK),
        }
    }
}

/// An engine that is started when needed, and again after it fails.
pub struct MatchEngine {
    spec: EngineSpec,
    engine: Option<UciEngine>,
}

impl MatchEngine {
    pub fn new(spec: &EngineSpec) -> Self {
        Self { spec: spec.clone(), engine: None }
    }

    /// These take the place of its options at any later start too.
    pub fn set_options(&mut self, options: Vec<(String, String)>) -> Result<(), EngineError> {
        if let Some(engine) = &mut self.engine {
            options.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        }
        self.spec.options = options;
        Ok(())
    }

    pub fn rest(&mut self) {
        self.engine = None;
    }

    fn ready(&mut self) -> Result<&mut UciEngine, EngineError> {
        let running = self.engine.take().and_then(|mut engine| engine.new_game().ok().map(|()| engine));
        Ok(self.engine.insert(running.map_or_else(|| UciEngine::start(&self.spec), Ok)?))
    }
}

pub struct Played {
    pub pgn: PgnGame,
    pub forfeit: Option<String>,
}

impl Played {
    pub fn half_points(&self, color: Color) -> usize {
        self.pgn.winner().map_or(1, |winner| 2 * usize::from(winner == color))
    }
}

enum Ending {
    ByRule(Option<Color>),
    Adjudicated(Option<Color>),
    Forfeit(Color, String),
}

pub fn play(
    white: &mut MatchEngine,
    black: &mut MatchEngine,
    opening: &Chess,
    pace: &Pace,
    adjudicate: bool,
) -> Result<Played> {
    let names = ByColor { white: white.spec.name.clone(), black: black.spec.name.clone() };
    let mut pgn = PgnGame { start: opening.clone(), ..PgnGame::default() };
    let ending =
        play_moves(ByColor { white: white.ready()?, black: black.ready()? }, &mut pgn, pace, adjudicate);
    let (winner, termination, forfeit) = match ending {
        Ending::ByRule(winner) => (winner, "normal".to_owned(), None),
        Ending::Adjudicated(winner) => (winner, "adjudication".to_owned(), None),
        Ending::Forfeit(loser, cause) => {
            if loser.is_white() {
                white.rest()
            } else {
                black.rest()
            }
            (Some(!loser), cause.clone(), Some(format!("{} forfeits: {cause}", names[loser])))
        }
    };
    let result = KnownOutcome::from_winner(winner).to_string();
    let tags = [
        ("Event", "kibitz match".to_owned()),
        ("White", names.white),
        ("Black", names.black),
        ("Result", result),
        ("Termination", termination),
    ];
    pgn.tags = tags.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    Ok(Played { pgn, forfeit })
}

fn play_moves(
    mut engines: ByColor<&mut UciEngine>,
    pgn: &mut PgnGame,
    pace: &Pace,
    adjudicate: bool,
) -> Ending {
    let mut game = Game::new(pgn.start.clone());
    let mut clocks = ByColor::new_with(|_| pace.clock.map_or(Duration::ZERO, |control| control.base));
    let mut scores = Vec::new();
    loop {
        let (status, turn) = (game.status(), game.position().turn());
        if status.outcome.is_some() || status.can_claim_draw {
            return Ending::ByRule((status.outcome == Some(Outcome::Checkmate)).then_some(!turn));
        }
        if let Some(ending) = agreed_result(&scores).filter(|_| adjudicate) {
            return ending;
        }
        let ((limits, patience), started) = (pace.limits(clocks, turn), Instant::now());
        let reply = match engines[turn].go(&game, &limits, patience) {
            Ok(reply) => reply,
            Err(error) => return Ending::Forfeit(turn, error.to_string()),
        };
        if let Some(control) = pace.clock {
            let Some(left) = clocks[turn].checked_sub(started.elapsed()) else {
                return Ending::Forfeit(turn, "lost on time".to_owned());
            };
            clocks[turn] = left + control.increment;
        }
        let score = reply.lines.first().map(|line| line.score.for_side(turn));
        let comments = score.map(|score| format!("[%eval {score}]")).into_iter().collect();
        pgn.main_line.nodes.push(Node { played: Some(reply.best), comments, ..Node::default() });
        scores.push(score.map(Score::capped_cp));
        game.play(reply.best);
    }
}

/// `scores` are White's, one for each ply.
fn agreed_result(scores: &[Option<i32>]) -> Option<Ending> {
    let last = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        scores.len() >= plies && scores.iter().rev().take(plies).all(|cp| cp.is_some_and(holds))
    };
    let winner =
        Color::ALL.into_iter().find(|color| last(RESIGN.1, &|cp| color.fold_wb(cp, -cp) >= RESIGN.0));
    let is_drawn = scores.len() >= DRAW_FROM_PLY && last(DRAW.1, &|cp| cp.abs() <= DRAW.0);
    (winner.is_some() || is_drawn).then_some(Ending::Adjudicated(winner))
}
