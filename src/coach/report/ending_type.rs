//! Which kind of ending a game reached, and how the player stood on entering it.

use serde::{Deserialize, Serialize};
use shakmaty::{Board, fen::Fen};
use utoipa::ToSchema;

use crate::{
    chess::Side,
    coach::{Phase, review::ReviewedGame},
};

/// Material that stays on the board for fewer plies is only passing through.
const LEAST_PLIES: usize = 8;

/// By the pieces that are left beside kings and pawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EndingType {
    Pawn,
    MinorPiece,
    Rook,
    RookAndMinorPiece,
    Queen,
    /// Queens with other pieces.
    QueenAndPieces,
}

impl EndingType {
    fn of(board: &Board) -> Self {
        match (board.queens().any(), board.rooks().any(), (board.knights() | board.bishops()).any()) {
            (false, false, false) => Self::Pawn,
            (false, false, true) => Self::MinorPiece,
            (false, true, false) => Self::Rook,
            (false, true, true) => Self::RookAndMinorPiece,
            (true, false, false) => Self::Queen,
            (true, ..) => Self::QueenAndPieces,
        }
    }
}

/// It is stored, so fields are only added, with defaults.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EndingFacts {
    pub kind: EndingType,
    /// Its first ply, and the player's win percent there.
    pub ply: usize,
    pub win_percent: f64,
}

impl EndingFacts {
    /// The first type that lasted. Later ones mostly follow from how that went, as after a promotion.
    pub(super) fn of(game: &ReviewedGame, side: Side) -> Option<Self> {
        let typed = game.moves.iter().filter(|m| m.phase == Phase::Endgame);
        let typed =
            typed.map(|m| Some((EndingType::of(&m.fen_before.parse::<Fen>().ok()?.as_setup().board), m)));
        let typed: Vec<_> = typed.collect::<Option<_>>()?;
        let (kind, first) = typed.chunk_by(|a, b| a.0 == b.0).find(|run| run.len() >= LEAST_PLIES)?[0];
        let movers = first.chances().0;
        Some(Self {
            kind,
            ply: first.ply,
            win_percent: if first.side == side { movers } else { 100.0 - movers },
        })
    }
}
