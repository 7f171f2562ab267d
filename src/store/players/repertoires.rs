//! A player's repertoires, and the drills that come from them.

use super::ROWS_PER_STATEMENT;
use crate::store::{BULK_PATIENCE, Body, PATIENCE, Result, Store, now_ms};

#[derive(sqlx::FromRow)]
pub struct RepertoireRow {
    pub revision: i64,
    pub body: Body,
}

pub struct NewDrill {
    pub position: i64,
    pub drill: Body,
}

/// Changes nothing, but makes those who write a player's repertoires and drills take turns.
const LOCK_PLAYER: &str = "UPDATE players SET games = games WHERE key = $1";
const SELECT_REVISION: &str = "SELECT revision FROM player_repertoires WHERE player = $1 AND side = $2";

impl Store {
    pub async fn repertoire(&self, player: i64, side: &str) -> Result<Option<RepertoireRow>> {
        let select = "SELECT revision, body FROM player_repertoires WHERE player = $1 AND side = $2";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(player)
                .bind(side)
                .fetch_optional(pool)
                .await?))
        };
        self.within(PATIENCE, work).await
    }

    /// Replaces or removes a side's repertoire, but not its drills. `false` if the player has been deleted.
    pub async fn set_repertoire(&self, player: i64, side: &str, new: Option<&RepertoireRow>) -> Result<bool> {
        let delete = "DELETE FROM player_repertoires WHERE player = $1 AND side = $2";
        let insert = "INSERT INTO player_repertoires (player, side, revision, body) VALUES ($1, $2, $3, $4)";
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                if sqlx::query(LOCK_PLAYER).bind(player).execute(&mut *transaction).await?.rows_affected()
                    == 0
                {
                    return Ok(false);
                }
                sqlx::query(delete).bind(player).bind(side).execute(&mut *transaction).await?;
                if let Some(RepertoireRow { revision, body }) = new {
                    let query = sqlx::query(insert).bind(player).bind(side).bind(revision).bind(body);
                    query.execute(&mut *transaction).await?;
                }
                transaction.commit().await?;
            });
            Ok(true)
        };
        self.within(BULK_PATIENCE, work).await
    }

    /// Sets drills on distinct positions, unless `revision` has been replaced. One that was set before keeps its
    /// schedule, unless it `is_missed_again`.
    pub async fn set_drills(
        &self,
        player: i64,
        side: &str,
        revision: i64,
        drills: &[NewDrill],
        is_missed_again: bool,
    ) -> Result<()> {
        let insert = "INSERT INTO player_exercises (player, side, drill_revision, due_at, position, drill) ";
        let update = " ON CONFLICT (player, position) DO UPDATE SET
            drill = excluded.drill, drill_revision = excluded.drill_revision,
            due_at = CASE WHEN excluded.due_at < player_exercises.due_at AND (player_exercises.drill IS NULL OR ";
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                sqlx::query(LOCK_PLAYER).bind(player).execute(&mut *transaction).await?;
                let current = sqlx::query_scalar(SELECT_REVISION).bind(player).bind(side);
                if current.fetch_optional(&mut *transaction).await? != Some(revision) {
                    return Ok(());
                }
                for drills in drills.chunks(ROWS_PER_STATEMENT) {
                    let mut rows = sqlx::QueryBuilder::new(insert);
                    rows.push_values(drills, |mut row, new| {
                        row.push_bind(player).push_bind(side).push_bind(revision).push_bind(now_ms());
                        row.push_bind(new.position).push_bind(&new.drill);
                    });
                    rows.push(update).push_bind(is_missed_again);
                    rows.push(") THEN excluded.due_at ELSE player_exercises.due_at END");
                    rows.build().execute(&mut *transaction).await?;
                }
                transaction.commit().await?;
            });
            Ok(())
        };
        self.within(BULK_PATIENCE, work).await
    }

    /// Withdraws the drills that are not of the side's present repertoire.
    pub async fn drop_stale_drills(&self, player: i64, side: &str) -> Result<()> {
        macro_rules! stale {
            () => {
                " WHERE player = $1 AND side = $2 AND drill_revision IS NOT NULL
                    AND drill_revision NOT IN (SELECT revision FROM player_repertoires WHERE player = $1 AND side = $2)"
            };
        }
        let delete = concat!("DELETE FROM player_exercises", stale!(), " AND task IS NULL");
        let clear = concat!("UPDATE player_exercises SET drill = NULL, drill_revision = NULL", stale!());
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                sqlx::query(LOCK_PLAYER).bind(player).execute(&mut *transaction).await?;
                for statement in [delete, clear] {
                    sqlx::query(statement).bind(player).bind(side).execute(&mut *transaction).await?;
                }
                transaction.commit().await?;
            });
            Ok(())
        };
        self.within(BULK_PATIENCE, work).await
    }
}
