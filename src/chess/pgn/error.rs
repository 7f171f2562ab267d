use std::fmt;

use serde::{Deserialize, Serialize};
use thiserror::Error;
use utoipa::ToSchema;

use super::{UnreadGame, token::Token};
use crate::chess::{Side, excerpt, fen::FenError, notation::MoveError};

/// Where a fault lies, as far as known, counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Location {
    /// In an archive, or in an upload of several files. `line` is then that file's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Its place in the whole upload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub move_number: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum Fault {
    #[error("no game was found in the input")]
    NoGame,
    #[error("the PGN holds more than one game, and this request takes one")]
    SeveralGames,
    #[error(transparent)]
    Move(MoveError),
    #[error("the FEN tag is not usable: {0}")]
    Fen(FenError),
    #[error("unsupported variant: only standard chess and Chess960 are analysed")]
    Variant,
    #[error("unreadable tag: write it as [Name \"value\"]")]
    Tag,
    #[error("unclosed comment: a {{ has no }}")]
    UnclosedComment,
    #[error("unclosed variation: a ( has no )")]
    UnclosedVariation,
    #[error("a ) closes no variation")]
    UnopenedVariation,
    #[error("a variation comes before any move that it could replace")]
    VariationWithoutMove,
    #[error("the piece letters fit both {0} and {1}, as different games")]
    AmbiguousLanguage(&'static str, &'static str),
    #[error("the game is longer than the limit of {0} plies")]
    TooLong(usize),
    #[error("variations are nested deeper than the limit of {0} levels")]
    TooDeep(usize),
    #[error("the game's text is longer than the limit of {0} bytes for one game")]
    TooLarge(usize),
    #[error("the game has more than the limit of {0} moves, numbers, comments and symbols for one game")]
    TooManyParts(usize),
    #[error("the side lines have more than the limit of {0} plies that are reviewed in one game")]
    TooManySidePlies(usize),
    #[error("the JSON is not valid: {0}")]
    Json(String),
    #[error("this JSON is no game as chess.com or Lichess exports it: {0}")]
    Record(String),
    #[error(
        "this chess.com record has its moves only in tcn, which is not read, and has no pgn; \
         take the game from the player's monthly archive, or download its PGN"
    )]
    TcnOnly,
}

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub struct PgnError {
    pub fault: Fault,
    pub at: Box<Location>,
    /// The game that has the fault.
    pub unread: Option<Box<UnreadGame>>,
}

impl PgnError {
    pub(super) fn at_token(fault: Fault, token: &Token, text: &str) -> Self {
        let at = Location { line: Some(token.line), token: Some(excerpt(text)), ..Location::default() };
        Self { fault, at: Box::new(at), unread: None }
    }
}

impl From<Fault> for PgnError {
    fn from(fault: Fault) -> Self {
        Self { fault, at: Box::default(), unread: None }
    }
}

impl fmt::Display for PgnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = &self.at;
        let parts = [
            at.game.map(|game| format!("game {game}")),
            at.file.clone(),
            at.line.map(|line| format!("line {line}")),
            at.move_number.zip(at.side).map(|(number, side)| format!("move {number} ({side})")),
            at.token.as_ref().map(|token| format!("at \"{token}\"")),
        ];
        let place = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        if place.is_empty() { write!(f, "{}", self.fault) } else { write!(f, "{place}: {}", self.fault) }
    }
}
