//! Reviews of uploaded games: accepted durably, worked on by any replica, and read back.

mod download;
mod import;
mod read;
mod settings;
mod submit;
mod worker;

pub use download::Downloads;
pub use import::read_upload;
pub use read::{GameSlot, Player, Progress, ReviewStatus, ReviewSummary};
use serde::{Deserialize, Serialize};
pub use settings::{DEFAULT_NODES, ReviewOptions, Settings};
pub use submit::{Owner, Submission};
pub use worker::Arrival;

use super::{Code, Error, Result, Service, Turn};
use crate::{
    chess::{
        Warning,
        pgn::{self, PgnGame, Reader, Tags, UnreadGame},
    },
    store::Store,
};

/// An uploaded game as it is stored: clean PGN, and what that cannot hold.
#[derive(Serialize, Deserialize)]
struct Source {
    pgn: String,
    tags: Tags,
    warnings: Vec<Warning>,
    /// A game that was refused. The other fields then hold an empty game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unread: Option<UnreadGame>,
}

impl Source {
    fn new(game: PgnGame) -> Self {
        Self { pgn: game.to_string(), tags: game.tags, warnings: game.warnings, unread: None }
    }

    fn refused(game: UnreadGame) -> Self {
        Self { unread: Some(game), ..Self::new(PgnGame::default()) }
    }

    fn into_game(self, turn: &Turn) -> Result<PgnGame> {
        let read =
            Reader::new(&self.pgn, pgn::Limits::WIDEST).paced(&|| turn.checkpoint().is_err()).one(false);
        turn.checkpoint()?;
        Ok(PgnGame { tags: self.tags, warnings: self.warnings, ..read.map_err(Error::internal)? })
    }
}

impl Service {
    pub(super) fn store(&self) -> Result<&Store> {
        self.store
            .as_ref()
            .ok_or_else(|| Error::new(Code::DatabaseUnavailable, "this service has no database"))
    }
}
