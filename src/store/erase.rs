//! Erasing reviews, with their games and all their jobs.

use sqlx::{PgConnection, SqliteConnection};

use super::{BULK_TIMEOUT, Result, Store, now_ms};

/// The statements that erase the reviews which match a condition. Games go first, in the order in which finishing
/// one takes its locks. A job's key starts with the 32 characters of its review's id.
macro_rules! erasure {
    ($jobs:literal, $condition:literal) => {
        [
            concat!("DELETE FROM review_games WHERE review_id IN (SELECT id FROM reviews WHERE ", $condition, ")"),
            concat!(
                "DELETE FROM ",
                $jobs,
                " WHERE job_type LIKE 'kibitz.%' AND substr(idempotency_key, 1, 32) IN (SELECT id FROM reviews WHERE ",
                $condition,
                ")"
            ),
            concat!("DELETE FROM reviews WHERE ", $condition),
        ]
    };
}

/// The tables of reviews, inside a transaction.
pub(super) trait ReviewTables {
    async fn erase_review(&mut self, id: &str) -> Result<()>;

    async fn erase_reviews_of(&mut self, tenant: &str, player: &str) -> Result<()>;
}

macro_rules! review_tables {
    ($connection:ty, $jobs:literal) => {
        impl ReviewTables for $connection {
            async fn erase_review(&mut self, id: &str) -> Result<()> {
                for delete in erasure!($jobs, "id = $1") {
                    sqlx::query(delete).bind(id).execute(&mut *self).await?;
                }
                Ok(())
            }

            async fn erase_reviews_of(&mut self, tenant: &str, player: &str) -> Result<()> {
                for delete in erasure!($jobs, "tenant = $1 AND player = $2") {
                    sqlx::query(delete).bind(tenant).bind(player).execute(&mut *self).await?;
                }
                Ok(())
            }
        }
    };
}
review_tables!(PgConnection, "apalis.jobs");
review_tables!(SqliteConnection, "Jobs");

impl Store {
    pub async fn delete_review(&self, id: &str) -> Result<()> {
        self.delete_review_rows(id).await?;
        self.wipe_deleted().await;
        Ok(())
    }

    async fn delete_review_rows(&self, id: &str) -> Result<()> {
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                transaction.erase_review(id).await?;
                transaction.commit().await?;
            });
            Ok(())
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }

    pub async fn delete_expired_reviews(&self) -> Result<()> {
        let select = "SELECT id FROM reviews WHERE expires_at <= $1";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar::<_, String>(select)
                .bind(now_ms())
                .fetch_all(pool)
                .await)?)
        };
        for id in self.with_timeout(BULK_TIMEOUT, work).await? {
            self.delete_review_rows(&id).await?;
        }
        Ok(())
    }
}
