//! What reasons are about, as reports count them.

use serde::{Deserialize, Serialize};
use strum::AsRefStr;
use utoipa::ToSchema;

/// The part of the game that a reason belongs to.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, AsRefStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Motif {
    HangingPiece,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    TrappedPiece,
    BackRankMate,
    RelativePin,
    Mate,
    Promotion,
    RemovesDefender,
    Deflection,
    Attraction,
    InBetweenMove,
    Interference,
    DoubleCheck,
    Overload,
    IgnoredThreat,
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
    /// A square, or all those of one colour, that pawns can no longer guard.
    WeakSquare,
    /// Two pawns that attack each other, and what is given up by taking or by pushing past.
    Tension,
    /// The rook behind a passed pawn, cutting the king off, key squares and zugzwang.
    EndgameTechnique,
}

impl Concept {
    pub fn theme(self) -> Theme {
        use Concept::*;
        match self {
            DoubledPawns | IsolatedPawn | BackwardPawn | PassedPawn | Centre | PawnBreak | WeakSquare
            | Tension => Theme::PawnStructure,
            BadBishop | Outpost | OpenFile | SeventhRank | PassivePiece | ActivePiece | Initiative
            | LostTime => Theme::Activity,
            KingShelter | KingInCentre | KingAttack => Theme::KingSafety,
            LooseMaterial | Defence => Theme::Material,
            Development => Theme::Development,
            BishopPair | BadTrade => Theme::Trade,
            KingActivity | EndgameTechnique => Theme::Endgame,
        }
    }
}
