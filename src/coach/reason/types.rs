//! A reason, as it is stored and sent. Stored reasons must stay readable, so fields are only added, with defaults.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use shakmaty::Square;
use utoipa::ToSchema;

use super::{
    facts::{Facts, ReasonKind},
    sentence::{self, SentenceStart},
    topics::{Concept, Motif, Theme},
};
use crate::{
    chess::{Line, Score},
    coach::Language,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// The best defence cannot avoid it.
    #[default]
    Proved,
    /// A positional judgment, or a tactic that some defence may meet.
    Likely,
}

/// An oversight that a coach points out, even where the game is too one-sided for it to change the label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// In one or two moves.
    MissedMate,
    /// In one or two moves.
    AllowedMate,
    HungPiece,
    MissedFreePiece,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Reason {
    pub kind: ReasonKind,
    #[serde(default)]
    #[schema(required)]
    pub theme: Theme,
    /// `null` if the reason is proved.
    #[schema(required)]
    pub concept: Option<Concept>,
    #[serde(default)]
    #[schema(required)]
    pub certainty: Certainty,
    /// The fitted chance that this makes the real point, from 0 to 1. `null` for an idea or a threat, and in older reviews.
    #[schema(required)]
    pub confidence: Option<f64>,
    pub motifs: Vec<Motif>,
    /// To highlight. Those of a positional reason hold at the end of its line.
    pub squares: Vec<String>,
    /// The moves that prove it.
    pub line: Line,
    /// Where the point is that a natural move fails: that move and its punishment. It starts after the first move of `line`.
    #[schema(required)]
    pub side_line: Option<Line>,
    /// What is held after the last recapture against the best defence, in pawns: 1, 3, 3, 5, 9.
    pub material: i32,
    /// `null` in a review from before reasons had facts.
    #[schema(required)]
    pub facts: Option<Facts>,
    pub text: String,
}

impl Reason {
    /// A proved reason that marks the pieces of its facts, and has no text yet.
    pub(super) fn new(kind: ReasonKind, theme: Theme, facts: Facts, line: Line) -> Self {
        let mut squares: IndexSet<String> =
            facts.actors.iter().chain(&facts.targets).map(|piece| piece.square.clone()).collect();
        if squares.is_empty() {
            squares.extend(facts.square.clone());
        }
        Self {
            kind,
            theme,
            concept: None,
            certainty: Certainty::Proved,
            confidence: None,
            side_line: None,
            motifs: Vec::new(),
            squares: squares.into_iter().collect(),
            line,
            material: 0,
            facts: Some(facts),
            text: String::new(),
        }
    }

    pub(super) fn marking_first(mut self, square: Square) -> Self {
        let name = square.to_string();
        self.squares.retain(|marked| *marked != name);
        self.squares.insert(0, name);
        self
    }

    pub(super) fn with_motifs(mut self, motifs: impl IntoIterator<Item = Motif>) -> Self {
        self.motifs.extend(motifs);
        self.motifs.sort();
        self.motifs.dedup();
        self
    }

    pub(super) fn amend(mut self, change: impl FnOnce(&mut Facts)) -> Self {
        if let Some(facts) = &mut self.facts {
            change(facts);
        }
        self
    }

    pub(super) fn in_english(self) -> Self {
        self.worded(Language::English)
    }

    pub fn worded(mut self, language: Language) -> Self {
        self.word(language);
        self
    }

    /// Rewrites `text` from the facts. A reason that was stored without any keeps its English.
    pub fn word(&mut self, language: Language) {
        if let Some(facts) = &self.facts {
            self.text = sentence::text(SentenceStart::of(self.kind, facts), facts, language);
        }
    }

    /// The claim alone, in one sentence that starts as `start` says.
    pub fn summary(&self, start: SentenceStart, language: Language) -> Option<String> {
        self.facts.as_ref().map(|facts| sentence::summary(start, facts, language))
    }

    /// The same, started as its kind asks.
    pub fn brief(&self, language: Language) -> Option<String> {
        self.summary(SentenceStart::of(self.kind, self.facts.as_ref()?), language)
    }

    /// Makes an idea speak of its move as what `played`, the SAN of the move before it, allows.
    pub fn allowed_by(self, played: &str) -> Self {
        Self { kind: ReasonKind::Allowed, ..self }.amend(|facts| facts.played = Some(played.to_owned()))
    }

    /// Whether its text says what is won.
    pub fn names_a_gain(&self) -> bool {
        self.material > 0 || self.facts.as_ref().is_some_and(|facts| !facts.won.is_empty())
    }

    /// Whether its text says what should have been played.
    pub fn names_the_better_move(&self) -> bool {
        self.kind == ReasonKind::Missed || self.facts.as_ref().is_some_and(|facts| facts.prevention.is_some())
    }

    /// Before reasons had a confidence, only those that were proved could be relied on.
    pub fn is_confident(&self, least: f64) -> bool {
        self.confidence.map_or(self.certainty == Certainty::Proved, |confidence| confidence >= least)
    }

    /// Makes an idea speak of its move as one that was played.
    pub fn into_played(self) -> Self {
        self.amend(|facts| facts.played = facts.moves.first().cloned()).in_english()
    }

    /// The theme of a reason that was stored before reasons had one.
    pub(in crate::coach) fn implied_theme(&self) -> Theme {
        match self.line.score {
            Some(Score::Mate(_)) => Theme::Mate,
            Some(Score::Cp(0)) if self.material == 0 => Theme::Draw,
            _ if self.material == 0 => Theme::Endgame,
            _ => Theme::Material,
        }
    }
}
