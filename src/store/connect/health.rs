//! Whether the database answers, and whether it takes writes.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use tokio::time::{sleep, timeout};

use super::{CHECK_PATIENCE, database_error, is_passing};
use crate::store::{Result, Store, StoreError};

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
    /// Keeps [`Self::is_available`] true to the facts, for ever.
    pub async fn watch(&self) {
        let mut is_prepared = self.is_available();
        loop {
            sleep(CHECK_INTERVAL).await;
            let outcome = if is_prepared { self.ping().await } else { self.prepare().await };
            is_prepared |= outcome.is_ok();
            metrics::gauge!("kibitz_database_up").set(f64::from(outcome.is_ok()));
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
}
