//! The typed parts of a reason's sentences.

use serde::{Deserialize, Serialize};
use shakmaty::{Board, Role, Square};
use utoipa::ToSchema;

use super::{Concept, Theme};
use crate::chess::Side;

/// What a reason says. Each is a message of the same name in the catalogues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    Mate,
    BackRankMate,
    /// The search sees the mate, but its line stops short of it.
    DistantMate,

    HangingPiece,
    Fork,
    Pin,
    UsesPin,
    Skewer,
    DiscoveredAttack,
    DiscoveredCheck,
    DoubleCheck,
    TrappedPiece,
    RemovesDefender,
    Deflection,
    Overload,
    Attraction,
    InBetweenMove,
    Interference,
    Promotion,
    Capture,
    Recapture,
    Attack,
    DoubleAttack,
    MateThreat,
    Combination,

    Stalemate,
    InsufficientMaterial,
    Repetition,
    FiftyMoves,
    PerpetualCheck,
    WonPawnEnding,

    DoubledPawns,
    IsolatedPawn,
    BackwardPawn,
    PassedPawn,
    BishopPair,
    BishopPairGone,
    BadBishop,
    Outpost,
    OpenFile,
    HalfOpenFile,
    SeventhRank,
    PawnCentre,
    CentreBreak,
    CentralPiece,
    BareKing,
    OpenDiagonal,
    PawnStorm,
    Castles,
    KingInCentre,
    KingStuckInCentre,
    KingAttack,
    KingChase,
    PassivePiece,
    ActivePiece,
    BehindInDevelopment,
    Develops,
    TradeWhenAhead,
    TradesAttacker,
    TradesActivePiece,
    CloserKing,
    KingApproaches,
    Opposition,
    GainsTime,
    Saves,
    StopsMate,
    KeepsOut,
    ForkThreat,
    HardToKeep,
    DrivingCheck,
    PawnRuns,
    Invades,
    PawnBreak,
    GoesBack,
    TradesOff,
    KnightOnEdge,
    CheckHelpsKing,
    KingStrays,
    TakesFirst,
    TradesUsefulPiece,
    AdvancedKnight,
    Threat,
}

impl Concept {
    pub fn theme(self) -> Theme {
        use Concept::*;
        match self {
            DoubledPawns | IsolatedPawn | BackwardPawn | PassedPawn | Centre | PawnBreak => {
                Theme::PawnStructure
            }
            BadBishop | Outpost | OpenFile | SeventhRank | PassivePiece | ActivePiece | Initiative
            | LostTime => Theme::Activity,
            KingShelter | KingInCentre | KingAttack => Theme::KingSafety,
            LooseMaterial | Defence => Theme::Material,
            Development => Theme::Development,
            BishopPair | BadTrade => Theme::Trade,
            KingActivity => Theme::Endgame,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PieceKind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl From<Role> for PieceKind {
    fn from(role: Role) -> Self {
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King][role as usize - 1]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct PlacedPiece {
    pub side: Side,
    pub role: PieceKind,
    pub square: String,
}

impl PlacedPiece {
    /// The pieces on those of `squares` that are not empty.
    pub(super) fn all(board: &Board, squares: impl IntoIterator<Item = Square>) -> Vec<Self> {
        let placed = |square: Square| {
            let piece = board.piece_at(square)?;
            Some(Self { side: piece.color.into(), role: piece.role.into(), square: square.to_string() })
        };
        squares.into_iter().filter_map(placed).collect()
    }
}

/// How the move brought its punishment about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    IgnoresThreat,
    /// The piece that moved was guarding the square of the opponent's reply.
    LeavesPost,
    CastlesIntoAttack,
}

/// All that the text is made from, for a site that writes its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Facts {
    pub claim: Claim,
    /// The side that profits.
    pub side: Side,
    /// The move that is criticised, in SAN.
    #[schema(required)]
    pub played: Option<String>,
    /// The first moves of the line, up to the one that makes the point.
    pub moves: Vec<String>,
    /// The pieces that do it.
    pub actors: Vec<PlacedPiece>,
    /// The pieces that suffer it.
    pub targets: Vec<PlacedPiece>,
    /// A square that the claim is about, such as the one that a guard is drawn away from.
    #[schema(required)]
    pub square: Option<String>,
    /// The move that a `threat` is of, in SAN.
    #[schema(required)]
    pub threat: Option<String>,
    /// The number of moves to the mate, the promotion or the gain.
    #[schema(required)]
    pub within: Option<usize>,
    /// What `side` has won at the end of the line, dearest first.
    pub won: Vec<PieceKind>,
    /// What it has given for that.
    pub given: Vec<PieceKind>,
    #[schema(required)]
    pub cause: Option<Cause>,
}

impl Facts {
    pub(super) fn new(claim: Claim, side: impl Into<Side>) -> Self {
        Self {
            claim,
            side: side.into(),
            played: None,
            moves: Vec::new(),
            actors: Vec::new(),
            targets: Vec::new(),
            square: None,
            threat: None,
            within: None,
            won: Vec::new(),
            given: Vec::new(),
            cause: None,
        }
    }
}
