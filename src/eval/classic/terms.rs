//! The one table of what `classic` weighs.

/// When a term counts. The two halves fade into each other as pieces leave the board.
#[derive(Clone, Copy)]
pub enum Stage {
    Always,
    Middlegame,
    Endgame,
}

/// The phase with all pieces on the board; with only kings and pawns it is 0.
pub const FULL_PHASE: i32 = 24;
/// Every `per` divides this.
pub const GRAIN: i32 = 8;

pub struct Spec {
    pub name: &'static str,
    /// A weight is a whole number of this many bits.
    pub bits: u32,
    stage: Stage,
    /// How many of the thing earn the weight once; negative for a penalty.
    per: i32,
    /// The weight that chess sense suggests.
    pub by_hand: i32,
}

impl Spec {
    pub fn most(&self) -> i32 {
        (1 << self.bits) - 1
    }

    /// What one of the thing is worth at a weight of 1, in parts of `FULL_PHASE × GRAIN`.
    pub fn share(&self, phase: i32) -> i32 {
        let presence = match self.stage {
            Stage::Always => FULL_PHASE,
            Stage::Middlegame => phase,
            Stage::Endgame => FULL_PHASE - phase,
        };
        presence * GRAIN / self.per
    }
}

macro_rules! terms {
    ($($term:ident $name:literal $bits:literal $stage:ident $per:literal $by_hand:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Term { $($term,)* }

        pub const TERMS: [Spec; [$($name,)*].len()] =
            [$(Spec { name: $name, bits: $bits, stage: Stage::$stage, per: $per, by_hand: $by_hand },)*];
    };
}

// Term, name, bits, stage, per, hand-set weight.
terms! {
    PawnMiddlegame      "pawn_middlegame"        8 Middlegame  1   85,
    PawnEndgame         "pawn_endgame"           8 Endgame     1  115,
    Knight              "knight"                 9 Always      1  320,
    Bishop              "bishop"                 9 Always      1  330,
    Rook                "rook"                  10 Always      1  510,
    Queen               "queen"                 11 Always      1  975,
    PawnCentre          "pawn_centre"            6 Middlegame  2   16,
    PawnAdvance         "pawn_advance"           6 Endgame     4   12,
    KnightCentre        "knight_centre"          6 Always      2   20,
    BishopCentre        "bishop_centre"          6 Always      4   16,
    RookCentreFile      "rook_centre_file"       6 Middlegame  4   16,
    QueenCentre         "queen_centre"           6 Endgame     4   24,
    KingCentre          "king_centre"            6 Endgame     2   36,
    KingExposed         "king_exposed"           6 Middlegame -1   20,
    UndevelopedMinor    "undeveloped_minor"      6 Middlegame -1   12,
    EarlyQueen          "early_queen"            6 Middlegame -4   20,
    KnightMobility      "knight_mobility"        6 Always      4   20,
    BishopMobility      "bishop_mobility"        6 Always      4   20,
    RookMobility        "rook_mobility"          6 Always      4   12,
    QueenMobility       "queen_mobility"         6 Always      8   12,
    PassedPawn          "passed_pawn"            6 Always      1   10,
    PassedPawnAdvance   "passed_pawn_advance"    6 Endgame     8   40,
    PassedPawnBlocked   "passed_pawn_blocked"    6 Always     -4   24,
    PassedPawnKings     "passed_pawn_kings"      6 Endgame     8   24,
    DoubledPawn         "doubled_pawn"           6 Always     -1   14,
    IsolatedPawn        "isolated_pawn"          6 Always     -1   12,
    BackwardPawn        "backward_pawn"          6 Always     -1    8,
    ConnectedPawn       "connected_pawn"         6 Always      2   12,
    BishopPair          "bishop_pair"            6 Always      1   40,
    BadBishop           "bad_bishop"             6 Always     -4   12,
    KnightOutpost       "knight_outpost"         6 Always      1   25,
    BishopOutpost       "bishop_outpost"         6 Always      1   12,
    RookOpenFile        "rook_open_file"         6 Always      1   25,
    RookHalfOpenFile    "rook_half_open_file"    6 Always      1   12,
    RookSeventhRank     "rook_seventh_rank"      6 Always      1   20,
    RooksConnected      "rooks_connected"        6 Always      2   10,
    KingShelter         "king_shelter"           6 Middlegame  2   18,
    KingOpenFile        "king_open_file"         6 Middlegame -1   18,
    KingPressure        "king_pressure"          6 Middlegame  8   28,
    Castled             "castled"                6 Middlegame  1   25,
    CastlingRights      "castling_rights"        6 Middlegame  1   10,
    InCheck             "in_check"               6 Always     -1   10,
    PieceHanging        "piece_hanging"          8 Always     -1   80,
    PieceThreatened     "piece_threatened"       6 Always     -2   14,
}

pub const COUNT: usize = TERMS.len();
