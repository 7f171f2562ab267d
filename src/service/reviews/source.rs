use serde::{Deserialize, Serialize};

use super::Settings;
use crate::{
    chess::{
        Side, Warning,
        pgn::{self, PgnGame, Reader, Tags, UnreadGame},
    },
    service::{Error, JobContext, Result},
};

/// An uploaded game as it is stored: clean PGN, and what that cannot hold.
#[derive(Serialize, Deserialize)]
pub struct Source {
    pub(super) pgn: String,
    pub(super) tags: Tags,
    pub(super) warnings: Vec<Warning>,
    /// A game that was refused. The other fields then hold an empty game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) unread: Option<UnreadGame>,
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

    pub(super) fn refused(game: UnreadGame) -> Self {
        Self { unread: Some(game), ..Self::new(PgnGame::default()) }
    }

    pub fn into_game(self, context: &JobContext) -> Result<PgnGame> {
        let read =
            Reader::new(&self.pgn, pgn::Limits::WIDEST).paced(&|| context.checkpoint().is_err()).one(false);
        context.checkpoint()?;
        let mut game = PgnGame { tags: self.tags, warnings: self.warnings, ..read.map_err(Error::internal)? };
        // An earlier release stored the tag as it was written.
        game.repair_time_control();
        Ok(game)
    }
}
