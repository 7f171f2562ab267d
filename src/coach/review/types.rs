//! A reviewed game, as it is stored and sent. Stored games must stay readable, so fields are only added, with defaults.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use shakmaty::{ByColor, Color};
use strum::AsRefStr;
use utoipa::ToSchema;

use super::{
    clock::{self, MoveTime},
    diagnosis::Diagnosis,
};
use crate::{
    chess::{
        Line, MoveText, Outcome, Score, Side, Warning,
        openings::Opening,
        pgn::{self, Header},
        rating::{GameRatings, RatingScale},
    },
    coach::{
        ByPhase, Language, Phase,
        arithmetic::Judgment,
        performance::RatingEstimate,
        reason::{Flag, Reason},
    },
    engines::Provenance,
};

/// A player with less than this win percent has lost already.
pub(super) const LOST: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
#[serde(remote = "Self")]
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
    /// The time that the move took, from the clocks and the increment.
    #[schema(required)]
    pub time_spent_ms: Option<u64>,
    pub accuracy: f64,
    pub label: Label,
    /// The engine's line from before the move.
    pub best: Line,
    /// For a faulted move: those that would not have been faulted, best first.
    pub acceptable_moves: Vec<MoveText>,
    /// The paragraph to show: what was wrong and what was better, or why the move was good. Every fault has one.
    #[schema(required)]
    pub comment: Option<String>,
    /// The first of `reasons`.
    #[schema(required)]
    pub reason: Option<Reason>,
    /// For a faulted or flagged move: up to three, the one that a coach would say first in front.
    #[serde(default)]
    #[schema(required)]
    pub reasons: Vec<Reason>,
    /// For a faulted or flagged move: the opponent's best line after it.
    #[schema(required)]
    pub refutation: Option<Line>,
    /// What the best move does.
    #[schema(required)]
    pub idea: Option<Reason>,
    #[serde(default)]
    #[schema(required)]
    pub flags: Vec<Flag>,
    /// For a fault: why this player made it, as far as their rating and the clocks tell.
    #[serde(default)]
    #[schema(required)]
    pub diagnosis: Vec<Diagnosis>,
    /// Where the mover's rating is known.
    #[schema(required)]
    pub human: Option<HumanView>,
    /// The upload's side lines that replace this move, if the review was asked for `variations`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    pub variations: Vec<Vec<ReviewedMove>>,
}

impl Serialize for ReviewedMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// A move that was stored with one bare `reason` gets the fields that follow from it.
impl<'de> Deserialize<'de> for ReviewedMove {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut read = Self::deserialize(deserializer)?;
        if let Some(reason) = read.reason.as_mut().filter(|_| read.reasons.is_empty()) {
            reason.theme = reason.implied_theme();
            read.reasons.push(reason.clone());
        }
        Ok(read)
    }
}

impl ReviewedMove {
    /// Puts every text into `language`.
    pub fn word(&mut self, language: Language) {
        let reasons = self.reason.iter_mut().chain(&mut self.reasons).chain(&mut self.idea);
        reasons.for_each(|reason| reason.word(language));
        self.comment = self.comment_in(language);
        self.variations.iter_mut().flatten().for_each(|m| m.word(language));
    }

    /// `time` is `None` for a move without a clock.
    pub(super) fn diagnose(&mut self, time: Option<MoveTime>) {
        let by_peers = self
            .human
            .iter()
            .flat_map(|human| Diagnosis::by_peers(human.played_probability, human.good_move_probability));
        self.diagnosis =
            by_peers.chain(time.and_then(Diagnosis::by_clock)).filter(|_| self.label.is_fault()).collect();
    }

    /// Leaves out the lines and the facts, which are most of a review's size. It can then no longer be worded.
    pub fn abridge(&mut self) {
        let first_move_only = |line: &mut Line| {
            line.uci.truncate(1);
            line.san.truncate(1);
        };
        (self.idea, self.reasons) = (None, Vec::new());
        if let Some(reason) = &mut self.reason {
            (reason.facts, reason.side_line) = (None, None);
            first_move_only(&mut reason.line);
        }
        self.refutation.iter_mut().chain([&mut self.best]).for_each(first_move_only);
        self.variations.iter_mut().flatten().for_each(Self::abridge);
    }

    /// The points of win percent that the move gave away.
    pub fn cost(&self) -> f64 {
        self.chances().0 - self.chances().1
    }

    /// What the move shows its player needs to learn. How a game that is long lost ends shows nothing.
    pub fn weakness(&self) -> Option<&Reason> {
        self.reason.as_ref().filter(|_| self.chances().0 >= LOST)
    }

    /// The win percent of `side` after the move.
    pub fn win_percent_of(&self, side: Side) -> f64 {
        if side == Side::White { self.win_percent } else { 100.0 - self.win_percent }
    }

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
    /// The rating that this side's moves alone suggest. `null` for a very short game, and in older reviews.
    #[schema(required)]
    pub performance: Option<RatingEstimate>,
    #[serde(default)]
    #[schema(required)]
    pub summary: Story,
}

/// One side's story of a game, told to that player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Story {
    /// The points' texts in a row.
    pub text: String,
    /// In the order of the game, with the takeaway last.
    pub points: Vec<StoryPoint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StoryPoint {
    pub kind: StoryPointKind,
    /// The move that it is about.
    pub ply: usize,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StoryPointKind {
    Opening,
    TurningPoint,
    Swing,
    MissedChance,
    BestMove,
    Ending,
    Takeaway,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReviewedGame {
    /// Its place in the upload, counted from 1.
    pub index: usize,
    pub tags: IndexMap<String, String>,
    pub start_fen: String,
    pub chess960: bool,
    pub warnings: Vec<Warning>,
    /// The scale on which the game's ratings were read; `null` if it has none.
    #[schema(required)]
    pub rating_scale: Option<RatingScale>,
    /// Each side's rating as given, and on Lichess's rapid scale.
    #[serde(default)]
    #[schema(required)]
    pub ratings: GameRatings,
    /// The time that each side began with.
    #[serde(default)]
    #[schema(required)]
    pub start_clock_ms: StartClocks,
    pub engine: Provenance,
    /// Whether a search could not finish, as when a network fails. Load never causes this.
    #[serde(default)]
    #[schema(required)]
    pub degraded: bool,
    #[schema(required)]
    pub opening: Option<Opening>,
    pub white: SideSummary,
    pub black: SideSummary,
    /// The plies most worth going over, most instructive first.
    pub key_moments: Vec<usize>,
    pub moves: Vec<ReviewedMove>,
}

/// `null` for a side without clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StartClocks {
    #[schema(required)]
    pub white: Option<u64>,
    #[schema(required)]
    pub black: Option<u64>,
}

impl ReviewedGame {
    /// Works out each move's time and diagnosis. They follow from what is stored, so older reviews gain them too.
    pub fn diagnose(&mut self) {
        let times = self.move_times();
        for (m, time) in self.moves.iter_mut().zip(times) {
            m.time_spent_ms = m.time_spent_ms.or(time.and_then(|time| time.spent_ms));
            m.diagnose(time);
        }
    }

    pub fn move_times(&self) -> Vec<Option<MoveTime>> {
        let readings = Vec::from_iter(self.moves.iter().map(|m| (m.side.into(), m.move_number, m.clock_ms)));
        clock::move_times(
            Header(&self.tags),
            ByColor::new_with(|color| self.starting_time_ms(color)),
            &readings,
        )
    }

    /// A review that was stored without its starting times has them worked out from its clocks.
    fn starting_time_ms(&self, color: Color) -> Option<u64> {
        let first_clock =
            |color| self.moves.iter().filter(|m| m.side == Side::from(color)).find_map(|m| m.clock_ms);
        let stored = color.fold_wb(self.start_clock_ms.white, self.start_clock_ms.black);
        stored.or_else(|| pgn::starting_time_ms(Header(&self.tags), ByColor::new_with(first_clock), color))
    }

    /// `Some(None)` is a draw. A game without a result tag may still have ended on the board.
    pub fn winner(&self) -> Option<Option<Side>> {
        let on_board =
            || self.moves.last().and_then(|m| Some((m.outcome? == Outcome::Checkmate).then_some(m.side)));
        Header(&self.tags).result().map(|result| result.winner().map(Side::from)).or_else(on_board)
    }

    /// The side whose time ran out, if the tags say that the game ended so. In a draw, that is the side to move.
    pub fn flagged_side(&self) -> Option<Side> {
        let (header, last) = (Header(&self.tags), self.moves.last().filter(|last| last.outcome.is_none())?);
        let is_timed = header.ended_on_time() && header.speed() != Some(pgn::Speed::Correspondence);
        Some(!self.winner()?.unwrap_or(last.side)).filter(|_| is_timed)
    }

    pub fn summary(&self, color: Color) -> &SideSummary {
        color.fold_wb(&self.white, &self.black)
    }

    pub fn player(&self, color: Color) -> Option<&str> {
        self.tags.get(color.fold_wb("White", "Black")).map(String::as_str)
    }
}
