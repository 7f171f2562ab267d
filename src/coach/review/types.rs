//! A reviewed game, as it is stored and sent. Stored games must stay readable, so fields are only added, with defaults.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use shakmaty::Color;
use utoipa::ToSchema;

use crate::{
    chess::{Line, MoveText, Outcome, Score, Side, Warning, openings::Opening},
    coach::{ByPhase, Phase, arithmetic::Judgment, reason::Reason},
    engines::Provenance,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    Book,
    Forced,
    Brilliant,
    Great,
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl From<Judgment> for Label {
    fn from(judgment: Judgment) -> Self {
        match judgment {
            Judgment::Inaccuracy => Self::Inaccuracy,
            Judgment::Mistake => Self::Mistake,
            Judgment::Blunder => Self::Blunder,
        }
    }
}

impl Label {
    pub fn is_fault(self) -> bool {
        self == Self::Inaccuracy || self.is_serious()
    }

    pub fn is_serious(self) -> bool {
        matches!(self, Self::Mistake | Self::Blunder)
    }
}

/// The move through the eyes of players of one rating.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HumanView {
    pub rating: u16,
    pub played_probability: f64,
    /// The chance of any move that would not have been faulted.
    pub good_move_probability: f64,
    /// The likeliest good move, where the engine's choice is one that hardly anybody finds.
    #[schema(required)]
    pub natural_move: Option<MoveText>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReviewedMove {
    /// Counted from 1 at the game's start position.
    pub ply: usize,
    pub move_number: u32,
    pub side: Side,
    pub uci: String,
    pub san: String,
    pub fen_before: String,
    pub fen: String,
    /// After the move; `null` after checkmate.
    #[schema(required)]
    pub score: Option<Score>,
    /// White's, after the move.
    pub win_percent: f64,
    #[schema(required)]
    pub outcome: Option<Outcome>,
    pub phase: Phase,
    /// The mover's time left, where the PGN gives it.
    #[schema(required)]
    pub clock_ms: Option<u64>,
    pub accuracy: f64,
    pub label: Label,
    /// The engine's line from before the move.
    pub best: Line,
    /// For a faulted move: those that would not have been faulted, best first.
    pub acceptable_moves: Vec<MoveText>,
    /// For a faulted move, where there is something sure to say.
    #[schema(required)]
    pub reason: Option<Reason>,
    /// Where the mover's rating is known.
    #[schema(required)]
    pub human: Option<HumanView>,
}

impl ReviewedMove {
    /// The mover's win percent before and after.
    pub fn chances(&self) -> (f64, f64) {
        let own = |whites: f64| if self.side == Side::White { whites } else { 100.0 - whites };
        (own(self.best.win_percent.unwrap_or(self.win_percent)), own(self.win_percent))
    }

    /// As people write it: `12. Nf3` or `12... Nf6`.
    pub fn numbered(&self) -> String {
        format!("{}{} {}", self.move_number, if self.side == Side::White { "." } else { "..." }, self.san)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Figures {
    pub moves: usize,
    /// `null` for a side that made no move.
    #[schema(required)]
    pub accuracy: Option<f64>,
    /// Average centipawn loss.
    pub acpl: u32,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SideSummary {
    #[serde(flatten)]
    pub overall: Figures,
    pub phases: ByPhase<Figures>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReviewedGame {
    /// Its place in the upload, counted from 1.
    pub index: usize,
    pub tags: IndexMap<String, String>,
    pub start_fen: String,
    pub chess960: bool,
    pub warnings: Vec<Warning>,
    pub engine: Provenance,
    #[schema(required)]
    pub opening: Option<Opening>,
    pub white: SideSummary,
    pub black: SideSummary,
    /// The plies most worth going over, most instructive first.
    pub key_moments: Vec<usize>,
    pub moves: Vec<ReviewedMove>,
}

impl ReviewedGame {
    pub fn summary(&self, color: Color) -> &SideSummary {
        color.fold_wb(&self.white, &self.black)
    }

    pub fn player(&self, color: Color) -> Option<&str> {
        self.tags.get(color.fold_wb("White", "Black")).map(String::as_str)
    }
}
