//! Whether the database answers, and whether it takes writes.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use tokio::time::{sleep, timeout};

use super::{CHECK_PATIENCE, database_error, is_passing};
use crate::store::{PATIENCE, Pool, Result, Store, StoreError};

const CHECK_INTERVAL: Duration = Duration::from_millis(500);
const WRITE_CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// A nearly full disk still takes a small write, so only one of this size shows that there is room again.
const PROOF_BYTES: usize = 1 << 20;
/// SQLite's full disk, read-only file, and failures to write, to sync and to grow its index; then Postgres's
/// full disk and read-only server.
const WRITE_REFUSALS: [&str; 7] = ["13", "8", "778", "1034", "4874", "53100", "25006"];

pub fn is_refused_write(error: &StoreError) -> bool {
    database_error(error).and_then(|error| error.code()).is_some_and(|code| WRITE_REFUSALS.contains(&&*code))
}

impl Store {
    /// `false` while its disk is full, or it is read-only. Reading goes on meanwhile.
    pub fn takes_writes(&self) -> bool {
        !self.refuses_writes.load(Relaxed)
    }

    /// Keeps [`Self::is_available`] and [`Self::takes_writes`] true to the facts, for ever.
    pub async fn watch(&self) {
        tokio::join!(self.watch_answers(), self.watch_writes());
    }

    async fn watch_answers(&self) {
        let mut is_prepared = self.is_available();
        loop {
            sleep(CHECK_INTERVAL).await;
            let outcome = if is_prepared { self.ping().await } else { self.prepare().await };
            is_prepared |= outcome.is_ok();
            metrics::gauge!("kibitz_database_up").set(f64::from(outcome.is_ok() && self.takes_writes()));
            match (self.available.swap(outcome.is_ok(), Relaxed), outcome) {
                (true, Err(error)) => tracing::warn!(%error, "the database is away"),
                (false, Ok(())) => tracing::info!("the database is back"),
                (false, Err(error)) if !is_passing(&error) => {
                    tracing::error!(%error, "the database cannot be used")
                }
                _ => {}
            }
        }
    }

    async fn ping(&self) -> Result<()> {
        let ping = async { on_pool!(self, |pool| sqlx::query("SELECT 1").execute(pool).await.map(drop)) };
        Ok(timeout(CHECK_PATIENCE, ping).await.map_err(|_| StoreError::Away)??)
    }

    async fn watch_writes(&self) {
        loop {
            while self.takes_writes() {
                sleep(WRITE_CHECK_INTERVAL).await;
                // `within` notes a refusal, of this write as of any other.
                _ = self.within(PATIENCE, self.touch()).await;
            }
            tracing::error!("the database takes no writes: its disk is full, or it is read-only");
            while self.within(PATIENCE, self.prove_room()).await.is_err() {
                sleep(WRITE_CHECK_INTERVAL).await;
            }
            self.refuses_writes.store(false, Relaxed);
            tracing::info!("the database takes writes again");
        }
    }

    /// The smallest write, so that an idle server notices its own disk filling up.
    async fn touch(&self) -> Result<()> {
        if let Pool::Sqlite(pool) = &self.pool {
            sqlx::query("PRAGMA user_version = 0").execute(pool).await?;
        }
        Ok(())
    }

    async fn prove_room(&self) -> Result<()> {
        let insert = "INSERT INTO analyses (key, lines, exhausted, depth, nodes, body, stored_at)
            VALUES ('room', 0, 0, 0, 0, $1, 0) ON CONFLICT (key, lines) DO UPDATE SET body = $1";
        // Random, since Postgres compresses.
        let mut filling = vec![0_u8; PROOF_BYTES];
        rand::fill(&mut filling[..]);
        on_pool!(self, |pool| {
            sqlx::query(insert).bind(filling).execute(pool).await?;
            sqlx::query("DELETE FROM analyses WHERE key = 'room'").execute(pool).await?;
        });
        Ok(())
    }
}
