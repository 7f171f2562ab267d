//! A player's repertoires, and the steps by which each is checked and gets its drills.

use strum::IntoStaticStr;

use super::{NewDrill, Transaction};
use crate::store::{BULK_TIMEOUT, Body, PlayerJob, PlayerWork, QUERY_TIMEOUT, Result, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum RepertoireState {
    /// Its moves are being searched, so none may be drilled yet.
    Searching,
    /// The games of the history are getting their drills.
    Drilling,
    Done,
    Failed,
}

#[derive(sqlx::FromRow)]
pub struct RepertoireRow {
    pub revision: i64,
    state: Option<String>,
    pub body: Body,
}

impl RepertoireState {
    /// An earlier release stored a repertoire only when it had searched it, and left the state out.
    fn read(name: Option<&str>) -> Self {
        let states = [Self::Searching, Self::Done, Self::Failed];
        states.into_iter().find(|&state| name == Some(state.into())).unwrap_or(Self::Drilling)
    }

    pub fn is_searched(self) -> bool {
        matches!(self, Self::Drilling | Self::Done)
    }
}

impl RepertoireRow {
    pub fn state(&self) -> RepertoireState {
        RepertoireState::read(self.state.as_deref())
    }

    /// Whether an earlier release stored it.
    pub fn is_outdated(&self) -> bool {
        self.state.is_none()
    }
}

pub struct NewRepertoire {
    pub body: Body,
    pub source: Body,
}

const SELECT_STATE: &str = "SELECT revision, state FROM player_repertoires WHERE player = $1 AND side = $2";

impl Transaction {
    /// The revision of the side's repertoire, if games get drills from it.
    pub(super) async fn searched_revision(&mut self, player: i64, side: &str) -> Result<Option<i64>> {
        let mut found: Vec<(i64, Option<String>)> = fetch!(self, SELECT_STATE, player, side);
        let searched = found.pop().filter(|(_, state)| RepertoireState::read(state.as_deref()).is_searched());
        Ok(searched.map(|(revision, _)| revision))
    }
}

impl Store {
    pub async fn repertoire(&self, player: i64, side: &str) -> Result<Option<RepertoireRow>> {
        let select = "SELECT revision, state, body FROM player_repertoires WHERE player = $1 AND side = $2";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(player)
                .bind(side)
                .fetch_optional(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// With its revision.
    pub async fn repertoire_state(&self, player: i64, side: &str) -> Result<Option<(i64, RepertoireState)>> {
        let work = async {
            let found: Option<(i64, Option<String>)> = on_pool!(self, |pool| sqlx::query_as(SELECT_STATE)
                .bind(player)
                .bind(side)
                .fetch_optional(pool)
                .await)?;
            Ok(found.map(|(revision, state)| (revision, RepertoireState::read(state.as_deref()))))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// `None` also if an earlier release stored the repertoire.
    pub async fn repertoire_source(&self, player: i64, side: &str) -> Result<Option<Body>> {
        let select =
            "SELECT source FROM player_repertoires WHERE player = $1 AND side = $2 AND source IS NOT NULL";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar(select)
                .bind(player)
                .bind(side)
                .fetch_optional(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// In one transaction: replaces or removes a side's repertoire, withdraws the old one's drills, and queues the new
    /// one's check. `false` if the player has been erased.
    pub async fn set_repertoire(
        &self,
        tenant: &str,
        player: i64,
        side: &str,
        new: Option<&NewRepertoire>,
    ) -> Result<bool> {
        let insert = "INSERT INTO player_repertoires (player, side, revision, state, body, source)
            VALUES ($1, $2, $3, $4, $5, $6)";
        let work = async {
            let Some(mut transaction) = self.lock_player(player).await? else { return Ok(false) };
            for delete in [
                "DELETE FROM player_repertoires WHERE player = $1 AND side = $2",
                "DELETE FROM player_tasks WHERE player = $1 AND side = $2 AND is_drill",
            ] {
                execute!(&mut transaction, delete, player, side);
            }
            transaction.withdraw_drills(player, side).await?;
            if let Some(NewRepertoire { body, source }) = new {
                let job = PlayerJob::new(player, PlayerWork::CheckRepertoire { side: side.to_owned() });
                let state: &str = RepertoireState::Searching.into();
                execute!(&mut transaction, insert, player, side, job.revision, state, body, source);
                transaction.push_player_job(tenant, job).await?;
            }
            transaction.commit().await?;
            Ok(true)
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }

    /// Moves the check of `revision` on to `state`, with the `body` that the search has made, if any. It does nothing
    /// if that revision has been replaced or is done.
    pub async fn advance_repertoire(
        &self,
        player: i64,
        side: &str,
        revision: i64,
        state: RepertoireState,
        body: Option<&Body>,
    ) -> Result<()> {
        let update = "UPDATE player_repertoires SET state = $4, body = COALESCE($5, body)
            WHERE player = $1 AND side = $2 AND revision = $3
                AND (state IS NULL OR state = 'searching' OR state = 'drilling' AND $5 IS NULL)";
        let work = async {
            let Some(mut transaction) = self.lock_player(player).await? else { return Ok(()) };
            if execute!(&mut transaction, update, player, side, revision, <&str>::from(state), body) > 0 {
                // Only an earlier release's repertoire has drills that no game gives.
                transaction.withdraw_drills(player, side).await?;
            }
            transaction.commit().await
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }

    /// Sets drills from games that were in the history already, unless `revision` has been replaced.
    pub async fn set_drills(
        &self,
        player: i64,
        side: &str,
        revision: i64,
        drills: &[NewDrill],
    ) -> Result<()> {
        let work = async {
            let Some(mut transaction) = self.lock_player(player).await? else { return Ok(()) };
            if transaction.searched_revision(player, side).await? == Some(revision) {
                for drill in drills {
                    transaction.set_drill(player, side, revision, drill, false).await?;
                }
            }
            transaction.commit().await
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }
}
