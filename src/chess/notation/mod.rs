//! Moves in and out of text.

mod letters;
mod read;

pub use letters::{Language, plain_char};
pub use read::{MoveError, looks_like_move, parse_move, parse_move_in};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position, san::SanPlus};
use utoipa::ToSchema;

use super::Score;

/// Castling is `e1g1`, and king-takes-rook only in Chess960.
pub fn uci(position: &Chess, m: Move) -> String {
    m.to_uci(position.castles().mode()).to_string()
}

pub fn san(position: &Chess, m: Move) -> String {
    SanPlus::from_move(position.clone(), m).to_string()
}

/// A move in both notations.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = Move)]
pub struct MoveText {
    #[schema(example = "e1g1")]
    pub uci: String,
    #[schema(example = "O-O")]
    pub san: String,
}

impl MoveText {
    pub fn new(position: &Chess, m: Move) -> Self {
        Self { uci: uci(position, m), san: san(position, m) }
    }

    /// Each move of a line.
    pub fn along(start: &Chess, moves: impl IntoIterator<Item = Move>) -> Vec<Self> {
        let mut position = start.clone();
        let write = |m| Self {
            uci: uci(start, m),
            san: SanPlus::from_move_and_play_unchecked(&mut position, m).to_string(),
        };
        moves.into_iter().map(write).collect()
    }

    pub fn all_legal(position: &Chess) -> Vec<Self> {
        position.legal_moves().into_iter().map(|m| Self::new(position, m)).collect()
    }
}

/// A sequence of moves and what it is worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Line {
    /// From White's side; `null` where the model gives none.
    #[schema(required)]
    pub score: Option<Score>,
    /// White's, 0 to 100.
    #[schema(required)]
    pub win_percent: Option<f64>,
    pub uci: Vec<String>,
    pub san: Vec<String>,
}

impl Line {
    pub fn new(start: &Chess, moves: &[Move], score: Option<Score>) -> Self {
        let (uci, san) = MoveText::along(start, moves.iter().copied())
            .into_iter()
            .map(|text| (text.uci, text.san))
            .unzip();
        Self { score, win_percent: score.map(Score::rounded_win_percent), uci, san }
    }

    pub fn first_move(&self) -> Option<MoveText> {
        Some(MoveText { uci: self.uci.first()?.clone(), san: self.san.first()?.clone() })
    }

    /// The moves, as far as they are legal from `start`.
    pub fn moves(&self, start: &Chess) -> Vec<Move> {
        let mut position = start.clone();
        let play = |text: &String| parse_move(&position, text).ok().inspect(|&m| position.play_unchecked(m));
        self.uci.iter().map_while(play).collect()
    }
}
