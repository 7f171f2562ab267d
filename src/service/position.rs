//! From the position fields of a request to a game.

use std::sync::Arc;

use shakmaty::{Chess, Move, Position};

use super::{CallerId, Code, Error, Limits, Pool, Result};
use crate::chess::{
    Game, Warning, excerpt, fen,
    notation::{self, MoveError},
    pgn::{Location, Reader, ShouldStop},
};

/// Declares a request with the position fields, and with `searching` the search limits too.
/// serde cannot both flatten a struct and refuse unknown fields, hence the macro.
macro_rules! position_request {
    ($(#[$meta:meta])* searching $name:ident { $($fields:tt)* }) => {
        position_request!($(#[$meta])* $name {
            /// Counted from the request's arrival. With no limit at all, 1,000, except that `/v1/practical` takes 120,000 nodes.
            #[schema(minimum = 1)]
            pub movetime_ms: Option<u64>,
            #[schema(minimum = 1, maximum = 100)]
            pub depth: Option<u64>,
            #[schema(minimum = 1)]
            pub nodes: Option<u64>,
            $($fields)*
        });

        impl $name {
            pub(crate) fn effort(&self, limits: &$crate::service::Limits) -> $crate::service::Result<$crate::service::effort::Effort> {
                $crate::service::effort::Effort::new(self.movetime_ms, self.depth, self.nodes, limits)
            }
        }
    };
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, serde::Deserialize, utoipa::ToSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// The position to start from.
            pub fen: Option<String>,
            /// One game, whose end is the position to start from.
            pub pgn: Option<String>,
            /// Played from there, or from the initial position, in UCI or SAN.
            pub moves: Option<Vec<String>>,
            /// Unset, the castling rights decide.
            pub chess960: Option<bool>,
            $($fields)*
        }

        impl $crate::service::position::HasPosition for $name {
            fn position_fields(&self) -> $crate::service::position::PositionFields<'_> {
                $crate::service::position::PositionFields {
                    fen: self.fen.as_deref(),
                    pgn: self.pgn.as_deref(),
                    moves: self.moves.as_deref(),
                    chess960: self.chess960,
                }
            }
        }
    };
}
pub(super) use position_request;

position_request!(
    /// It starts from `fen`, or the end of `pgn`, or the initial position; `moves` are then played.
    PositionRequest {}
);

pub trait HasPosition {
    fn position_fields(&self) -> PositionFields<'_>;
}

#[derive(Clone, Copy)]
pub struct PositionFields<'a> {
    pub fen: Option<&'a str>,
    pub pgn: Option<&'a str>,
    pub moves: Option<&'a [String]>,
    pub chess960: Option<bool>,
}

impl PositionFields<'_> {
    /// Refuses a list of moves that is far too long, before anyone copies it.
    pub(super) fn text_bytes(self, limits: &Limits) -> Result<usize> {
        let moves = self.moves.unwrap_or_default();
        check_plies(moves.len(), limits)?;
        Ok(self.fen.map_or(0, str::len) + self.pgn.map_or(0, str::len) + text_bytes(moves))
    }

    pub(super) fn resolve(self, limits: &Limits, should_stop: ShouldStop) -> Result<Resolved> {
        let Self { fen, pgn, moves, chess960 } = self;
        let from_fen = |text: &str| {
            fen::parse(text, chess960).map(|parsed| (Game::new(parsed.position), parsed.warnings))
        };
        let (mut game, warnings) = match (fen, pgn) {
            (Some(_), Some(_)) => return Err(Error::new(Code::InvalidPosition, "give fen or pgn, not both")),
            (Some(text), None) => from_fen(text)?,
            (None, Some(text)) => {
                let read = Reader::new(text, limits.pgn()).paced(should_stop).one(chess960 == Some(true))?;
                (read.to_game(), read.warnings)
            }
            (None, None) if moves.is_none() => {
                return Err(Error::new(Code::InvalidPosition, "give a position: fen, pgn or moves"));
            }
            (None, None) => from_fen(&fen::write(&Chess::new()))?,
        };
        let moves = moves.unwrap_or_default();
        check_plies(game.moves().len() + moves.len(), limits)?;
        for (index, text) in moves.iter().enumerate() {
            game.play(read_move(game.position(), text, &format!("moves[{index}]"))?);
        }
        Ok(Resolved { game, warnings })
    }

    /// As [`Self::resolve`], but a long text is read on the pool.
    pub(super) async fn resolve_on(
        self,
        pool: &Pool,
        caller: impl Into<CallerId>,
        limits: &Arc<Limits>,
    ) -> Result<Resolved> {
        let (bytes, request, limits) = (self.text_bytes(limits)?, self.to_request(), limits.clone());
        pool.read_text(caller, bytes, move |should_stop| {
            request.position_fields().resolve(&limits, should_stop)
        })
        .await
    }

    fn to_request(self) -> PositionRequest {
        let Self { fen, pgn, moves, chess960 } = self;
        PositionRequest {
            fen: fen.map(str::to_owned),
            pgn: pgn.map(str::to_owned),
            moves: moves.map(<[_]>::to_vec),
            chess960,
        }
    }
}

/// As a measure of the work of reading them, so an empty one counts too.
pub(super) fn text_bytes<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.len() + 1).sum()
}

fn check_plies(plies: usize, limits: &Limits) -> Result<()> {
    super::bounded("the number of plies", Some(plies as u64), 0, limits.max_plies as u64).map(drop)
}

pub struct Resolved {
    pub game: Game,
    pub warnings: Vec<Warning>,
}

/// `field` names the move's place in the request.
pub fn read_move(position: &Chess, text: &str, field: &str) -> Result<Move> {
    notation::parse_move(position, text).map_err(|fault| {
        let is_ambiguous = matches!(fault, MoveError::Ambiguous | MoveError::PromotionMissing);
        let token = excerpt(text);
        let detail = format!("{field}, \"{token}\": {fault} (the position is {})", fen::write(position));
        let at = Location {
            move_number: Some(position.fullmoves().get()),
            side: Some(position.turn().into()),
            token: Some(token),
            ..Location::default()
        };
        Error {
            at: Some(Box::new(at)),
            ..Error::new(if is_ambiguous { Code::AmbiguousMove } else { Code::IllegalMove }, detail)
        }
    })
}
