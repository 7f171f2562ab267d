//! The little that a report needs of one side of a game. It is stored, so fields are only added, with defaults.

use serde::{Deserialize, Serialize};
use shakmaty::Color;
use strum::{AsRefStr, EnumString};
use utoipa::ToSchema;

use super::ending_type::EndingFacts;
use crate::{
    chess::Side,
    coach::{
        ByPhase, Phase,
        reason::{Motif, ReasonKind, Theme},
        review::{Diagnosis, Figures, Label, ReviewedGame, ReviewedMove, clock::MoveTime},
        round_to,
    },
    digest::fingerprint,
};

/// The win percent at which a position counts as winning; its mirror counts as lost.
const WINNING: f64 = 80.0;
/// A move is easy if so many of the player's peers find a good one.
const EASY_MOVE: f64 = 0.9;
/// Later positions hardly ever come twice.
const REPEATABLE_PLIES: usize = 50;
const OPENING_PLIES: usize = 30;

/// For the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, AsRefStr, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum GameResult {
    Win,
    Draw,
    Loss,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameFacts {
    pub side: Side,
    pub result: Option<GameResult>,
    pub overall: Play,
    pub phases: ByPhase<Play>,
    /// The family, such as `Sicilian Defense`.
    pub opening: Option<String>,
    #[serde(rename = "slips")]
    pub faults: Vec<FaultFacts>,
    /// Set if the player stood to win, or to lose, in a game with a result.
    pub winning: Option<Conversion>,
    pub lost: Option<Conversion>,
    pub clock: Option<ClockUse>,
    /// If the player's time ran out: their last move, with their win percent at the end as its cost.
    pub flagged: Option<Moment>,
    pub ending: Option<EndingFacts>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Play {
    pub moves: usize,
    pub accuracy: f64,
}

/// A move, with the points of win percent that it gave away.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Moment {
    pub ply: usize,
    pub cost: f64,
}

/// A mistake or a blunder, or a lesser fault whose cause is known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FaultFacts {
    pub at: Moment,
    pub phase: Phase,
    /// A mistake or a blunder.
    pub is_error: bool,
    pub cause: Option<Cause>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnosis: Vec<Diagnosis>,
    /// Equal for errors that are the same move in the same position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat_key: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cause {
    pub kind: ReasonKind,
    pub theme: Theme,
    pub motifs: Vec<Motif>,
}

/// A position to convert or to save.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Conversion {
    /// The worst move from there on; `None` if the player succeeded.
    pub failed_at: Option<Moment>,
}

/// Moves with a clock.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClockUse {
    /// In time trouble, and outside it.
    pub hurried_moves: usize,
    pub other_moves: usize,
    pub other_errors: usize,
    /// Those whose time is known, and that time together.
    pub timed_moves: usize,
    pub spent_ms: u64,
    /// Played within seconds with plenty of time left, whether or not they were errors.
    pub quick_moves: usize,
    /// On easy moves. Each one's cost is its milliseconds.
    pub long_thinks: Vec<Moment>,
}

impl Moment {
    fn of(m: &ReviewedMove) -> Self {
        Self { ply: m.ply, cost: round_to(m.cost(), 1) }
    }
}

impl Play {
    fn of(figures: &Figures) -> Option<Self> {
        Some(Self { moves: figures.moves, accuracy: figures.accuracy? })
    }
}

impl GameResult {
    /// `winner` is `None` for a draw.
    pub fn of(side: Side, winner: Option<Side>) -> Self {
        winner.map_or(Self::Draw, |winner| if winner == side { Self::Win } else { Self::Loss })
    }
}

impl FaultFacts {
    fn of(m: &ReviewedMove) -> Option<Self> {
        let reason = m.weakness().filter(|reason| reason.is_confident(0.0));
        let cause = reason.map(|reason| Cause {
            kind: reason.kind,
            theme: reason.theme,
            motifs: reason.motifs.clone(),
        });
        let is_error = m.label.is_serious();
        let repeat_key = (is_error && m.ply <= REPEATABLE_PLIES).then(|| {
            let without_counters = m.fen_before.rsplitn(3, ' ').last().unwrap_or_default();
            fingerprint(format!("{without_counters} {}", m.uci).as_bytes())
        });
        (is_error || cause.is_some()).then(|| Self {
            at: Moment::of(m),
            phase: m.phase,
            is_error,
            cause,
            diagnosis: m.diagnosis.clone(),
            repeat_key,
        })
    }

    pub fn is(&self, diagnosis: Diagnosis) -> bool {
        self.diagnosis.contains(&diagnosis)
    }

    /// Whether it belongs to the opening that the game is filed under.
    pub fn is_in_opening(&self) -> bool {
        self.phase == Phase::Opening && self.at.ply <= OPENING_PLIES
    }
}

impl ClockUse {
    /// `None` if the side has no clocks.
    fn of(game: &ReviewedGame, side: Side) -> Option<Self> {
        let timed = game.moves.iter().zip(game.move_times()).filter(|(m, _)| m.side == side);
        let timed: Vec<(&ReviewedMove, MoveTime)> = timed.filter_map(|(m, time)| Some((m, time?))).collect();
        let in_time = || timed.iter().filter(|(_, time)| !time.is_in_time_trouble());
        let is_easy = |m: &ReviewedMove| {
            let peers_find_it =
                m.human.as_ref().is_some_and(|human| human.good_move_probability >= EASY_MOVE);
            !m.label.is_fault() && (m.label == Label::Forced || peers_find_it)
        };
        let long_thinks = timed.iter().filter(|(m, time)| time.is_long_think() && is_easy(m));
        let spent = || timed.iter().filter_map(|(m, _)| m.time_spent_ms);
        (!timed.is_empty()).then(|| Self {
            hurried_moves: timed.len() - in_time().count(),
            other_moves: in_time().count(),
            other_errors: in_time().filter(|(m, _)| m.label.is_serious()).count(),
            timed_moves: spent().count(),
            spent_ms: spent().sum(),
            quick_moves: timed.iter().filter(|(_, time)| time.is_rushed()).count(),
            long_thinks: long_thinks
                .map(|(m, time)| Moment { ply: m.ply, cost: time.spent_ms.unwrap_or(0) as f64 })
                .collect(),
        })
    }
}

impl GameFacts {
    /// `None` if that side made no move. The game must have been diagnosed.
    pub fn of(game: &ReviewedGame, color: Color) -> Option<Self> {
        let (summary, side) = (game.summary(color), Side::from(color));
        let moves: Vec<&ReviewedMove> = game.moves.iter().filter(|m| m.side == side).collect();
        let conversion = |first: Option<usize>, succeeded: Option<bool>| {
            let worst =
                moves[first?..].iter().map(|m| Moment::of(m)).max_by(|a, b| a.cost.total_cmp(&b.cost));
            Some(Conversion { failed_at: if succeeded? { None } else { worst } })
        };
        let result = game.winner().map(|winner| GameResult::of(side, winner));
        let final_chances = game.moves.last()?.win_percent_of(side);
        let last_ply = moves.last()?.ply;
        Some(Self {
            side,
            result,
            overall: Play::of(&summary.overall)?,
            phases: ByPhase::new_with(|phase| Play::of(summary.phases.get(phase)?)),
            opening: game
                .opening
                .as_ref()
                .and_then(|opening| opening.name.split(':').next())
                .map(str::to_owned),
            faults: moves.iter().filter_map(|m| FaultFacts::of(m)).collect(),
            winning: conversion(
                moves.iter().position(|m| m.chances().0 >= WINNING),
                result.map(|result| result == GameResult::Win),
            ),
            lost: conversion(
                moves.iter().position(|m| m.chances().1 <= 100.0 - WINNING),
                result.map(|result| result != GameResult::Loss),
            ),
            clock: ClockUse::of(game, side),
            flagged: (game.flagged_side() == Some(side))
                .then_some(Moment { ply: last_ply, cost: final_chances }),
            ending: EndingFacts::of(game, side),
        })
    }

    pub fn errors(&self) -> impl Iterator<Item = &FaultFacts> {
        self.faults.iter().filter(|fault| fault.is_error)
    }

    /// The plies that a report may show, each once.
    pub fn example_plies(&self) -> std::collections::BTreeSet<usize> {
        let failures = self.winning.iter().chain(&self.lost).filter_map(|conversion| conversion.failed_at);
        let long_thinks = self.clock.iter().flat_map(|clock| clock.long_thinks.iter().copied());
        let moments =
            self.faults.iter().map(|fault| fault.at).chain(failures).chain(long_thinks).chain(self.flagged);
        moments.map(|moment| moment.ply).collect()
    }
}
