//! A reason, as it is stored and sent. Stored reasons must stay readable, so fields are only added, with defaults.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use shakmaty::Square;
use utoipa::ToSchema;

use super::{Motif, facts::Facts, sentence};
use crate::{
    chess::{Line, Score},
    coach::Language,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReasonKind {
    /// The opponent's punishment; the line starts after the move.
    Allowed,
    /// The player's own chance; the line starts before the move.
    Missed,
    /// What the opponent would do if it were their turn; the line starts after a pass.
    Threat,
    /// What the best move does; the line starts with it.
    Idea,
}

/// The part of the game that a reason belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Mate,
    #[default]
    Material,
    Draw,
    KingSafety,
    PawnStructure,
    Activity,
    Development,
    Trade,
    Endgame,
}

/// What a positional reason is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Concept {
    DoubledPawns,
    IsolatedPawn,
    BackwardPawn,
    PassedPawn,
    BishopPair,
    BadBishop,
    Outpost,
    OpenFile,
    SeventhRank,
    Centre,
    KingShelter,
    KingInCentre,
    KingAttack,
    PassivePiece,
    Development,
    BadTrade,
    KingActivity,
    ActivePiece,
    /// A threat that must be answered, though it wins nothing by force.
    Initiative,
    /// A capture or a tactic whose gain is likely, but not proved against every defence.
    LooseMaterial,
    Defence,
    /// A pawn that is pushed against another, to open lines.
    PawnBreak,
    /// A piece that does best to go back where it came from.
    LostTime,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// The best defence cannot avoid it.
    #[default]
    Proved,
    /// A positional judgment, or a tactic that some defence may meet.
    Likely,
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
    pub motifs: Vec<Motif>,
    /// To highlight. Those of a positional reason hold at the end of its line.
    pub squares: Vec<String>,
    /// The moves that prove it.
    pub line: Line,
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

    pub(super) fn in_english(mut self) -> Self {
        self.word(Language::English);
        self
    }

    /// Rewrites `text` from the facts. A reason that was stored without any keeps its English.
    pub fn word(&mut self, language: Language) {
        if let Some(facts) = &self.facts {
            self.text = sentence::text(self.kind, facts, language);
        }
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
