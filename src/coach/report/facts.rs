//! The little that a report needs of one side of a game. It is stored, so fields are only added, with defaults.

use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};

use crate::{
    chess::{
        Outcome, Side,
        pgn::{self, Header},
    },
    coach::{
        ByPhase, Phase,
        reason::{Motif, ReasonKind, Theme},
        review::{Figures, ReviewedGame, ReviewedMove},
        round_to,
    },
};

/// The win percent at which a position counts as winning; its mirror counts as lost.
const WINNING: f64 = 80.0;
/// Time trouble is less than this share of the player's own starting time.
const TIME_TROUBLE_SHARE: u64 = 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameFacts {
    pub side: Side,
    pub overall: Play,
    pub phases: ByPhase<Play>,
    /// The family, such as `Sicilian Defense`.
    pub opening: Option<String>,
    pub slips: Vec<FaultFacts>,
    /// Set if the player stood to win, or to lose, in a game with a result.
    pub winning: Option<Conversion>,
    pub lost: Option<Conversion>,
    pub clock: Option<ClockUse>,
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
    pub is_hurried: bool,
    pub cause: Option<Cause>,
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
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ClockUse {
    pub hurried_moves: usize,
    pub other_moves: usize,
    pub other_errors: usize,
}

impl Moment {
    fn of(m: &ReviewedMove) -> Self {
        Self { ply: m.ply, cost: round_to(m.chances().0 - m.chances().1, 1) }
    }
}

impl Play {
    fn of(figures: &Figures) -> Option<Self> {
        Some(Self { moves: figures.moves, accuracy: figures.accuracy? })
    }
}

/// `Some(None)` is a draw. A game without a result tag may still have ended on the board.
pub fn winner(game: &ReviewedGame) -> Option<Option<Side>> {
    let on_board =
        || game.moves.last().and_then(|m| Some((m.outcome? == Outcome::Checkmate).then_some(m.side)));
    Header(&game.tags).result().map(|result| result.winner().map(Side::from)).or_else(on_board)
}

/// A review that was stored without its starting times has them worked out from its clocks.
fn starting_time_ms(game: &ReviewedGame, color: Color) -> Option<u64> {
    let first_clock =
        |color| game.moves.iter().filter(|m| m.side == Side::from(color)).find_map(|m| m.clock_ms);
    let stored = color.fold_wb(game.start_clock_ms.white, game.start_clock_ms.black);
    stored.or_else(|| pgn::starting_time_ms(Header(&game.tags), ByColor::new_with(first_clock), color))
}

impl GameFacts {
    /// `None` if that side made no move.
    pub fn of(game: &ReviewedGame, color: Color) -> Option<Self> {
        let (summary, side) = (game.summary(color), Side::from(color));
        let moves: Vec<&ReviewedMove> = game.moves.iter().filter(|m| m.side == side).collect();
        let start_ms = starting_time_ms(game, color);
        let is_hurried = |m: &ReviewedMove| Some(m.clock_ms? * TIME_TROUBLE_SHARE < start_ms?);
        let with_clock = |hurried| moves.iter().filter(move |m| is_hurried(m) == Some(hurried));
        let slip = |m: &&ReviewedMove| {
            let cause = m.weakness().map(|reason| Cause {
                kind: reason.kind,
                theme: reason.theme,
                motifs: reason.motifs.clone(),
            });
            (m.label.is_serious() || cause.is_some()).then(|| FaultFacts {
                at: Moment::of(m),
                phase: m.phase,
                is_error: m.label.is_serious(),
                is_hurried: is_hurried(m) == Some(true),
                cause,
            })
        };
        let conversion = |first: Option<usize>, succeeded: Option<bool>| {
            let worst =
                moves[first?..].iter().map(|m| Moment::of(m)).max_by(|a, b| a.cost.total_cmp(&b.cost));
            Some(Conversion { failed_at: if succeeded? { None } else { worst } })
        };
        let winner = winner(game);
        Some(Self {
            side,
            overall: Play::of(&summary.overall)?,
            phases: ByPhase::new_with(|phase| Play::of(summary.phases.get(phase)?)),
            opening: game
                .opening
                .as_ref()
                .and_then(|opening| opening.name.split(':').next())
                .map(str::to_owned),
            slips: moves.iter().filter_map(slip).collect(),
            winning: conversion(
                moves.iter().position(|m| m.chances().0 >= WINNING),
                winner.map(|winner| winner == Some(side)),
            ),
            lost: conversion(
                moves.iter().position(|m| m.chances().1 <= 100.0 - WINNING),
                winner.map(|winner| winner.is_none_or(|winner| winner == side)),
            ),
            clock: start_ms.map(|_| ClockUse {
                hurried_moves: with_clock(true).count(),
                other_moves: with_clock(false).count(),
                other_errors: with_clock(false).filter(|m| m.label.is_serious()).count(),
            }),
        })
    }

    pub fn errors(&self) -> impl Iterator<Item = &FaultFacts> {
        self.slips.iter().filter(|slip| slip.is_error)
    }

    /// The plies that a report may show, each once.
    pub fn example_plies(&self) -> std::collections::BTreeSet<usize> {
        let failures = self.winning.iter().chain(&self.lost).filter_map(|conversion| conversion.failed_at);
        self.slips.iter().map(|slip| slip.at).chain(failures).map(|moment| moment.ply).collect()
    }
}
