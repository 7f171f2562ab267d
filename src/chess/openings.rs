//! Opening names from Lichess's list. They name positions; they never choose a move.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};
use utoipa::ToSchema;

use super::{Game, fen};

/// No named position lies deeper than this many moves.
const LAST_NAMED_MOVE: u32 = 25;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Opening {
    #[schema(example = "C50")]
    pub eco: String,
    #[schema(example = "Italian Game")]
    pub name: String,
    /// The ply after which the named position stood on the board.
    pub ply: usize,
}

fn name_of(position: &Chess) -> Option<esca::openings::Opening> {
    if position.fullmoves().get() > LAST_NAMED_MOVE {
        return None;
    }
    esca::openings::lookup(&esca::Position::from_fen(&fen::write(position)).ok()?)
}

/// Every named position of the game, in order, however it was reached.
pub fn named_positions(game: &Game) -> Vec<Opening> {
    let opening = |(ply, named): (usize, Option<esca::openings::Opening>)| {
        named.map(|named| Opening { eco: named.eco.to_owned(), name: named.name.to_owned(), ply })
    };
    game.positions().iter().map(name_of).enumerate().filter_map(opening).collect()
}
