//! Reviews of uploaded games: accepted durably, worked on by any replica, and read back.

mod download;
mod draft;
mod import;
mod left_out;
mod read;
mod settings;
mod submit;
mod worker;

pub use download::{Downloads, annotated_game};
pub use draft::ReviewDraft;
pub use import::read_upload;
pub use left_out::{LEFT_OUT, LeftOutList, OwnerNames, set_left_out};
pub use read::{GameSlot, Player, Progress, ReviewStatus, ReviewSummary, is_review_id};
use serde::{Deserialize, Serialize};
pub use settings::{DEFAULT_NODES, ReviewOptions, Settings};
pub use submit::{Owner, Submission};
pub use worker::Arrival;

use super::{Code, Error, Result, Service, Turn};
use crate::{
    chess::{
        Side, Warning,
        pgn::{self, PgnGame, Reader, Tags, UnreadGame},
    },
    store::Store,
};

/// An uploaded game as it is stored: clean PGN, and what that cannot hold.
#[derive(Serialize, Deserialize)]
pub(super) struct Source {
    pgn: String,
    tags: Tags,
    warnings: Vec<Warning>,
    /// A game that was refused. The other fields then hold an empty game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unread: Option<UnreadGame>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refresh: Option<Refresh>,
}

/// Marks a game of a player's history that is reviewed again. It is stored, so fields are only added, with defaults.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Refresh {
    /// Its id in the history.
    pub game: i64,
    /// The player's, whatever their names are now.
    pub side: Side,
    /// In place of the review's, since each game keeps its own ratings and side lines.
    pub settings: Settings,
}

impl Source {
    pub fn new(game: PgnGame) -> Self {
        Self { pgn: game.to_string(), tags: game.tags, warnings: game.warnings, unread: None, refresh: None }
    }

    fn refused(game: UnreadGame) -> Self {
        Self { unread: Some(game), ..Self::new(PgnGame::default()) }
    }

    pub fn into_game(self, turn: &Turn) -> Result<PgnGame> {
        let read =
            Reader::new(&self.pgn, pgn::Limits::WIDEST).paced(&|| turn.checkpoint().is_err()).one(false);
        turn.checkpoint()?;
        let mut game = PgnGame { tags: self.tags, warnings: self.warnings, ..read.map_err(Error::internal)? };
        // An earlier release stored the tag as it was written.
        game.repair_time_control();
        Ok(game)
    }
}

impl Service {
    pub(super) fn store(&self) -> Result<&Store> {
        self.store
            .as_ref()
            .ok_or_else(|| Error::new(Code::DatabaseUnavailable, "this service has no database"))
    }
}
