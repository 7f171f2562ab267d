//! What is simply counted in a history: the use of the clock, errors that come again, and results in endings.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    chess::MoveText,
    coach::{
        Phase,
        report::{EndingType, ExampleAt, ExamplePosition, Finding, GameFacts, GameResult, Results},
        review::Diagnosis,
    },
};

/// The win percents from which a position counts as good when the time runs out, and as winning in an ending.
const GOOD_POSITION: f64 = 60.0;
const WINNING_ENDING: f64 = 75.0;
const MAX_REPEATS: usize = 10;
const MAX_REPEAT_GAMES: usize = 20;

/// Correspondence games have no part in it.
#[derive(Default, Serialize, ToSchema)]
pub struct ClockReport {
    /// The games that have clocks.
    pub games: usize,
    /// The mean time for a move.
    #[schema(required)]
    pub mean_move_ms: Option<u64>,
    /// Moves played within seconds, with plenty of time left.
    pub quick_moves: usize,
    /// The mistakes and blunders among those.
    pub rushed_errors: Finding,
    /// Mistakes and blunders with under a tenth of the starting time left.
    pub time_trouble_errors: Finding,
    /// Three times the usual time or more, on a move that nearly all peers get right. The longest are the examples.
    pub long_thinks: Finding,
    /// Games that were lost or drawn because the player's time ran out.
    pub out_of_time: usize,
    /// Those of them in which the player stood better. Each example is their last move.
    pub thrown_away_on_time: Finding,
    #[serde(skip)]
    timed: (u64, u64),
}

/// The same mistake or blunder in the same position.
#[derive(Serialize, ToSchema)]
pub struct Repeat {
    /// Before the move.
    pub fen: String,
    pub played: MoveText,
    pub count: usize,
    /// The ids of the latest 20 games, newest first.
    pub games: Vec<String>,
    /// The latest time.
    pub example: ExamplePosition,
}

/// `count` games reached this type of ending. The examples are the player's errors from there on.
#[derive(Serialize, ToSchema)]
pub struct EndingFinding {
    pub kind: EndingType,
    #[serde(flatten)]
    pub results: Results,
    /// The games that the player entered winning, and how many of those they won.
    pub entered_winning: usize,
    pub converted: usize,
    #[serde(flatten)]
    pub games: Finding,
}

/// How many mistakes and blunders have each diagnosis by peers. Only games with ratings have them.
#[derive(Default, Serialize, ToSchema)]
pub struct Diagnoses {
    pub slip: usize,
    pub common: usize,
    pub above_level: usize,
}

#[derive(Default)]
pub struct Habits {
    pub clock: Option<ClockReport>,
    pub diagnoses: Diagnoses,
    /// By each error's key: its ply in each game that had it, oldest first.
    errors: HashMap<String, Vec<ExamplePosition>>,
    endings: BTreeMap<EndingType, EndingFinding>,
}

impl ClockReport {
    fn add(&mut self, game: &GameFacts, example_at: ExampleAt) {
        let note = |finding: &mut Finding, moment| {
            finding.add(1);
            finding.show(moment, example_at);
        };
        if let Some(clock) = &game.clock {
            self.games += 1;
            self.quick_moves += clock.quick_moves;
            self.timed = (self.timed.0 + clock.spent_ms, self.timed.1 + clock.timed_moves as u64);
            self.mean_move_ms = self.timed.0.checked_div(self.timed.1);
            clock.long_thinks.iter().for_each(|&think| note(&mut self.long_thinks, think));
        }
        for (finding, diagnosis) in [
            (&mut self.rushed_errors, Diagnosis::Rushed),
            (&mut self.time_trouble_errors, Diagnosis::TimeTrouble),
        ] {
            game.errors().filter(|error| error.is(diagnosis)).for_each(|error| note(finding, error.at));
        }
        self.out_of_time += usize::from(game.flagged.is_some());
        if let Some(end) = game.flagged.filter(|end| end.cost >= GOOD_POSITION) {
            note(&mut self.thrown_away_on_time, end);
        }
    }

    pub fn findings_mut(&mut self) -> [&mut Finding; 4] {
        [
            &mut self.rushed_errors,
            &mut self.time_trouble_errors,
            &mut self.long_thinks,
            &mut self.thrown_away_on_time,
        ]
    }
}

impl Repeat {
    /// Takes the position and the move from the example, once that is whole.
    pub fn complete(&mut self) {
        let ExamplePosition { fen, uci, san, .. } = self.example.clone();
        (self.fen, self.played) = (fen, MoveText { uci, san });
    }
}

impl Habits {
    pub fn add(&mut self, game: &GameFacts, example_at: ExampleAt) {
        if game.clock.is_some() || game.flagged.is_some() {
            self.clock.get_or_insert_default().add(game, example_at);
        }
        for error in game.errors() {
            self.diagnoses.slip += usize::from(error.is(Diagnosis::Slip));
            self.diagnoses.common += usize::from(error.is(Diagnosis::Common));
            self.diagnoses.above_level += usize::from(error.is(Diagnosis::AboveLevel));
            if let Some(key) = &error.repeat_key {
                let (times, example) =
                    (self.errors.entry(key.clone()).or_default(), example_at(error.at.ply));
                // A position that comes twice in one game is one error.
                if times.last().is_none_or(|last| last.game_id != example.game_id) {
                    times.reserve_exact(1);
                    times.push(example);
                }
            }
        }
        if let Some(ending) = game.ending {
            let new = || EndingFinding {
                kind: ending.kind,
                results: Results::default(),
                entered_winning: 0,
                converted: 0,
                games: Finding::default(),
            };
            let (finding, was_winning) = (
                self.endings.entry(ending.kind).or_insert_with(new),
                ending.win_percent >= WINNING_ENDING && game.result.is_some(),
            );
            finding.games.add(1);
            finding.results.add(game.result);
            finding.entered_winning += usize::from(was_winning);
            finding.converted += usize::from(was_winning && game.result == Some(GameResult::Win));
            let errors =
                game.errors().filter(|error| error.phase == Phase::Endgame && error.at.ply >= ending.ply);
            errors.for_each(|error| finding.games.show(error.at, example_at));
        }
    }

    /// The commonest first.
    pub fn take_repeats(&mut self) -> Vec<Repeat> {
        let mut repeated: Vec<_> = self.errors.drain().filter(|(_, times)| times.len() > 1).collect();
        repeated.sort_by(|a, b| b.1.len().cmp(&a.1.len()).then_with(|| a.0.cmp(&b.0)));
        let repeat = |(_, times): (String, Vec<ExamplePosition>)| Repeat {
            fen: String::new(),
            played: MoveText { uci: String::new(), san: String::new() },
            count: times.len(),
            games: times
                .iter()
                .rev()
                .filter_map(|time| time.game_id.clone())
                .take(MAX_REPEAT_GAMES)
                .collect(),
            example: times[times.len() - 1].clone(),
        };
        repeated.into_iter().take(MAX_REPEATS).map(repeat).collect()
    }

    /// The most played first.
    pub fn take_endings(&mut self) -> Vec<EndingFinding> {
        let mut endings = Vec::from_iter(std::mem::take(&mut self.endings).into_values());
        endings.sort_by_key(|ending| std::cmp::Reverse(ending.games.count));
        endings
    }
}
