//! The typed parts of a reason's sentences.

use serde::{Deserialize, Serialize};
use shakmaty::{Board, Role, Square};
use strum::IntoStaticStr;
use utoipa::ToSchema;

use crate::chess::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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

/// What a reason says. Each is a message of the same name in the catalogues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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

    /// The move is only named. The point is in `sequel` or `side_line`.
    KeyMove,
    /// `won` and `given` count all the material on the board.
    MaterialLead,
    LoosensKing,
    EndsCastling,
    GivesUpCastling,
    BreaksCover,
    LetsCastle,
    ExposedPiece,
    ChasesToBetterSquare,
    EmptyCheck,
    Retreats,
    GivesUpSquare,
    GivesUpFile,
    ShutsIn,
    Hole,
    WeakColour,
    ReleasesTension,
    LocksCentre,
    GainsSpace,
    RecaptureDevelops,
    TradesPiece,
    Escapes,
    StopsPawn,
    RookBehindPawn,
    CutsOff,
    KeySquare,
    Zugzwang,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    IgnoresThreat,
    /// The piece that moved was guarding the square of the opponent's reply.
    LeavesPost,
    CastlesIntoAttack,
    /// The move came between a guard and what it guarded.
    BlocksGuard,
    /// The move cleared the way for the opponent's reply.
    OpensLine,
    /// The best move takes the same thing with another piece.
    WrongCapture,
    /// The best move goes to the same square with the other rook or knight.
    WrongPiece,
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
    /// The move that is threatened after `moves`, in SAN.
    #[schema(required)]
    pub threat: Option<String>,
    /// The moves after `threat`, up to its capture or its mate.
    #[serde(default)]
    #[schema(required)]
    pub threat_sequel: Vec<String>,
    /// The number of moves to the mate, the promotion or the gain.
    #[schema(required)]
    pub within: Option<usize>,
    /// What `side` has won at the end of the line, dearest first.
    pub won: Vec<PieceKind>,
    /// What it has given for that.
    pub given: Vec<PieceKind>,
    /// Whether `side` was down that material before, and only restores the balance.
    #[serde(default)]
    #[schema(required)]
    pub regains: bool,
    #[schema(required)]
    pub cause: Option<Cause>,
    /// The guard, the attacker or the wrong piece that `cause` is about.
    #[schema(required)]
    pub cause_piece: Option<PlacedPiece>,
    /// The square that this piece guarded.
    #[schema(required)]
    pub cause_square: Option<String>,
    /// The moves after `moves`, up to the mate or the last recapture.
    #[serde(default)]
    #[schema(required)]
    pub sequel: Vec<String>,
    /// Where one piece is won by `sequel`: that piece, where it is taken.
    #[schema(required)]
    pub prize: Option<PlacedPiece>,
    /// Whether some defence may still avoid the loss that `sequel` shows.
    #[serde(default)]
    #[schema(required)]
    pub avoidable: bool,
    /// What the first of `moves` takes, beside the claim.
    #[schema(required)]
    pub also_takes: Option<PlacedPiece>,
    /// The pieces that it attacks, beside the claim.
    #[serde(default)]
    #[schema(required)]
    pub also_attacks: Vec<PlacedPiece>,
    /// The better move, where it would have stopped the first of `moves`.
    #[schema(required)]
    pub prevention: Option<String>,
    /// A natural reply to `moves`, and its punishment.
    #[serde(default)]
    #[schema(required)]
    pub side_line: Vec<String>,
}

impl Facts {
    /// `won` and `given` count a promotion as a queen for a pawn.
    pub(super) fn wins_by_queening(&self) -> bool {
        let promotes = self.moves.iter().chain(&self.sequel).any(|san| san.contains('='));
        promotes && self.won.contains(&PieceKind::Queen) && self.given.contains(&PieceKind::Pawn)
    }

    /// Whether the piece that is taken first is no part of the net gain.
    pub(super) fn gives_back_first_capture(&self) -> bool {
        self.targets.first().is_some_and(|taken| !self.won.contains(&taken.role))
    }

    pub(super) fn set_threat(&mut self, line: Vec<String>) {
        let mut moves = line.into_iter();
        (self.threat, self.threat_sequel) = (moves.next(), moves.collect());
    }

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
            threat_sequel: Vec::new(),
            also_takes: None,
            also_attacks: Vec::new(),
            prevention: None,
            within: None,
            won: Vec::new(),
            given: Vec::new(),
            regains: false,
            cause: None,
            cause_piece: None,
            cause_square: None,
            sequel: Vec::new(),
            prize: None,
            avoidable: false,
            side_line: Vec::new(),
        }
    }
}
