//! Saving a repertoire, and reading it back.

use std::{fmt::Write, time::Duration};

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move};
use utoipa::ToSchema;

use super::{Player, Players, chapters::Chapters, not_found};
use crate::{
    chess::{Side, Warning, fen, import::GameFile, pgn::PgnGame},
    coach::{
        Language,
        players::{
            rebuild,
            repertoire::{OwnMove, Repertoire},
            repertoire_check::RepertoireMistake,
        },
    },
    service::{Error, JobContext, Result},
    store::{
        Body,
        players::{NewRepertoire, RepertoireState},
    },
};

/// Fields are only added, with defaults.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredRepertoire {
    pub graph: Repertoire,
    pub mistakes: Vec<RepertoireMistake>,
    warnings: Vec<Warning>,
    /// The player's moves, until they have been searched.
    #[serde(default)]
    pub unchecked: Vec<OwnMove>,
}

impl StoredRepertoire {
    /// The graph is stored as the file has it, and stops asking for the mistakes here.
    fn read(body: &Body) -> Result<Self> {
        let mut stored: Self = body.read()?;
        for mistake in &stored.mistakes {
            stored.graph.reject(&position_of(mistake)?, &mistake.played.uci);
        }
        Ok(stored)
    }

    /// For a repertoire whose text an earlier release did not keep.
    fn rebuild_pgn(&self) -> Result<String> {
        let starts = [Ok(Chess::new())].into_iter().chain(self.mistakes.iter().map(position_of));
        let (mut chapters, unreached) = rebuild::repertoire(&self.graph, starts.collect::<Result<Vec<_>>>()?);
        if unreached > 0 {
            let mut note = PgnGame::default();
            note.main_line.comments.push(format!(
                "{unreached} more positions of this repertoire come from chapters with a FEN of their own, which was not \
                stored. They are still in use, but cannot be written out."
            ));
            chapters.push(note);
        }
        Ok(chapters.iter().fold(String::new(), |mut pgn, chapter| {
            _ = writeln!(pgn, "{chapter}");
            pgn
        }))
    }
}

fn position_of(mistake: &RepertoireMistake) -> Result<Chess> {
    Ok(fen::parse(&mistake.fen, None).map_err(Error::internal)?.position)
}

/// A stored repertoire, and how far its check is.
pub(super) struct SavedRepertoire {
    pub revision: i64,
    pub state: RepertoireState,
    pub stored: StoredRepertoire,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RepertoireStatus {
    /// It is saved, and its moves are being searched. Its drills come after that.
    Checking,
    Done,
    /// The check could not be finished, so it has no drills. Setting it again starts a new check.
    Failed,
}

impl From<RepertoireState> for RepertoireStatus {
    fn from(state: RepertoireState) -> Self {
        match state {
            RepertoireState::Searching | RepertoireState::Drilling => Self::Checking,
            RepertoireState::Done => Self::Done,
            RepertoireState::Failed => Self::Failed,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Repertoire)]
pub struct RepertoireSummary {
    pub side: Side,
    pub status: RepertoireStatus,
    /// Distinct ones, the start among them.
    pub positions: usize,
    /// The player's moves that lose 10 points of win percent or more, in the order of the file. Each is a warning too.
    pub mistakes: Vec<RepertoireMistake>,
    pub warnings: Vec<Warning>,
}

impl RepertoireSummary {
    pub(super) fn new(side: Side, saved: SavedRepertoire, language: Language) -> Self {
        let StoredRepertoire { graph, mut mistakes, warnings, .. } = saved.stored;
        mistakes
            .iter_mut()
            .filter_map(|mistake| mistake.reason.as_mut())
            .for_each(|reason| reason.word(language));
        let warnings = mistakes.iter().map(RepertoireMistake::warning).chain(warnings).collect();
        Self { side, status: saved.state.into(), positions: graph.positions(), mistakes, warnings }
    }
}

impl Players {
    /// Returns once the repertoire has replaced the side's old one, and its check is safely queued.
    pub async fn put_repertoire(&self, player: &Player, side: Side, files: Vec<GameFile>) -> Result<()> {
        let limits = self.limits.clone();
        let read = move |context: &JobContext| {
            let Chapters { builder, warnings, pgn, .. } = Chapters::read(&files, side, &limits, context)?;
            let (graph, unchecked) = builder.finish();
            let stored = StoredRepertoire { graph, mistakes: Vec::new(), warnings, unchecked };
            Ok(NewRepertoire { body: Body::new(&stored), source: Body::new(&pgn) })
        };
        self.set_repertoire(player, side, Some(&self.pool.run(player, read).await?)).await?;
        self.jobs.notify();
        Ok(())
    }

    pub async fn delete_repertoire(&self, player: &Player, side: Side) -> Result<()> {
        self.set_repertoire(player, side, None).await
    }

    async fn set_repertoire(&self, player: &Player, side: Side, new: Option<&NewRepertoire>) -> Result<()> {
        let exists = self.store.set_repertoire(&player.tenant, player.key, side.as_ref(), new).await?;
        if exists { Ok(()) } else { Err(not_found("player", &player.id)) }
    }

    /// Waits for its check to end, for `wait` at most.
    pub async fn repertoire(
        &self,
        player: &Player,
        side: Side,
        wait: Duration,
        language: Language,
    ) -> Result<RepertoireSummary> {
        let read = || async { Ok(self.store.repertoire_state(player.key, side.as_ref()).await?) };
        let is_finished = |state: &Option<(i64, RepertoireState)>| {
            state.is_none_or(|(_, state)| RepertoireStatus::from(state) != RepertoireStatus::Checking)
        };
        self.jobs.poll_until(wait, read, is_finished).await?;
        let saved = self.saved_repertoire(player, side).await?.ok_or_else(|| no_repertoire(side))?;
        Ok(RepertoireSummary::new(side, saved, language))
    }

    /// The chapters as they were uploaded.
    pub(super) async fn repertoire_pgn(&self, player: &Player, side: Side) -> Result<String> {
        if let Some(source) = self.store.repertoire_source(player.key, side.as_ref()).await? {
            return self.pool.run_accepted(player, move |_| Ok(source.read()?)).await;
        }
        let saved = self.saved_repertoire(player, side).await?.ok_or_else(|| no_repertoire(side))?;
        self.pool.run_accepted(player, move |_| saved.stored.rebuild_pgn()).await
    }

    /// The moves that the side's repertoire has in `position`, in the order of the file.
    pub async fn repertoire_moves(&self, player: &Player, side: Side, position: &Chess) -> Result<Vec<Move>> {
        let saved = self.saved_repertoire(player, side).await?.ok_or_else(|| no_repertoire(side))?;
        Ok(saved.stored.graph.expected(position))
    }

    pub(super) async fn saved_repertoire(
        &self,
        player: &Player,
        side: Side,
    ) -> Result<Option<SavedRepertoire>> {
        let Some(row) = self.store.repertoire(player.key, side.as_ref()).await? else { return Ok(None) };
        let read = move |_: &JobContext| {
            let stored = StoredRepertoire::read(&row.body)?;
            Ok(Some(SavedRepertoire { revision: row.revision, state: row.state(), stored }))
        };
        self.pool.run_accepted(player, read).await
    }
}

pub(super) fn no_repertoire(side: Side) -> Error {
    not_found("repertoire for", side.as_ref())
}
