//! Reviews of uploaded games: accepted durably, worked on by any replica, and read back.

mod read;
mod settings;
mod submit;
mod worker;

pub use read::{GameSlot, Player, Progress, ReviewStatus, ReviewSummary};
use serde::{Deserialize, Serialize};
pub use settings::{DEFAULT_NODES, ReviewOptions, Settings};
pub use submit::read_games;

use super::{Code, Error, Result, Service};
use crate::{
    chess::{
        Warning,
        pgn::{self, PgnGame},
    },
    store::Store,
};

/// An uploaded game as it is stored: clean PGN, and what that cannot hold.
#[derive(Serialize, Deserialize)]
struct Source {
    pgn: String,
    tags: indexmap::IndexMap<String, String>,
    warnings: Vec<Warning>,
}

impl Source {
    fn new(game: PgnGame) -> Self {
        Self { pgn: game.to_string(), tags: game.tags, warnings: game.warnings }
    }

    fn into_game(self) -> Result<PgnGame> {
        let read = pgn::read_one(&self.pgn, pgn::Limits::WIDEST, false).map_err(Error::internal)?;
        Ok(PgnGame { tags: self.tags, warnings: self.warnings, ..read })
    }
}

impl Service {
    fn store(&self) -> Result<&Store> {
        self.store
            .as_ref()
            .ok_or_else(|| Error::new(Code::DatabaseUnavailable, "this service has no database"))
    }
}
