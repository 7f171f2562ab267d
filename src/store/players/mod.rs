//! Players, and all that is theirs: games, exercises and repertoires.

mod exercises;
mod history;
mod joining;
mod repertoires;

pub use exercises::{AttemptRecord, ExerciseFilter, ExerciseRow};
pub use history::{GameFilter, GamePart, HistoryRow, TreeRow};
pub use joining::{Joined, NewHistoryGame, NewTask};
pub use repertoires::{NewDrill, RepertoireRow};

use super::{BULK_PATIENCE, Body, PATIENCE, Result, Store, erase::ReviewTables, now_ms};

/// Keeps a statement under both engines' limits on parameters.
const ROWS_PER_STATEMENT: usize = 500;

#[derive(sqlx::FromRow)]
pub struct PlayerRow {
    pub key: i64,
    pub id: String,
    pub profile: Body,
    pub games: i64,
    pub created_at: i64,
}

impl Store {
    /// Creates the player or replaces their profile. `false` if they are new and the tenant has `most` already.
    pub async fn put_player(&self, tenant: &str, id: &str, profile: &Body, most: i64) -> Result<bool> {
        let upsert = "INSERT INTO players (key, tenant, id, profile, created_at) SELECT $1, $2, $3, $4, $5
            WHERE EXISTS (SELECT 1 FROM players WHERE tenant = $2 AND id = $3)
                OR (SELECT COUNT(*) FROM players WHERE tenant = $2) < $6
            ON CONFLICT (tenant, id) DO UPDATE SET profile = excluded.profile";
        let work = async {
            Ok(on_pool!(self, |pool| {
                let query = sqlx::query(upsert).bind(rand::random::<i64>()).bind(tenant).bind(id);
                query.bind(profile).bind(now_ms()).bind(most).execute(pool).await?.rows_affected() > 0
            }))
        };
        self.within(PATIENCE, work).await
    }

    pub async fn player(&self, tenant: &str, id: &str) -> Result<Option<PlayerRow>> {
        let select = "SELECT key, id, profile, games, created_at FROM players WHERE tenant = $1 AND id = $2";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(tenant)
                .bind(id)
                .fetch_optional(pool)
                .await)?)
        };
        self.within(PATIENCE, work).await
    }

    /// How many the tenant has, and one page of them by id.
    pub async fn players(&self, tenant: &str, offset: i64, limit: i64) -> Result<(i64, Vec<PlayerRow>)> {
        let count = "SELECT COUNT(*) FROM players WHERE tenant = $1";
        let select = "SELECT key, id, profile, games, created_at FROM players WHERE tenant = $1 ORDER BY id LIMIT $2 OFFSET $3";
        let work = async {
            Ok(on_pool!(self, |pool| (
                sqlx::query_scalar(count).bind(tenant).fetch_one(pool).await?,
                sqlx::query_as(select).bind(tenant).bind(limit).bind(offset).fetch_all(pool).await?,
            )))
        };
        self.within(PATIENCE, work).await
    }

    /// Erases the player, all that hangs from their row, and the reviews that were uploaded for them.
    pub async fn delete_player(&self, tenant: &str, id: &str) -> Result<()> {
        let delete = "DELETE FROM players WHERE tenant = $1 AND id = $2";
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                sqlx::query(delete).bind(tenant).bind(id).execute(&mut *transaction).await?;
                transaction.erase_reviews_of(tenant, id).await?;
                transaction.commit().await?;
            });
            Ok(())
        };
        self.within(BULK_PATIENCE, work).await
    }
}
