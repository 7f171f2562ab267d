//! Whether the database answers, and whether it takes writes.

use std::{
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::time::{sleep, timeout};

use super::CHECK_TIMEOUT;
use crate::store::{Pool, QUERY_TIMEOUT, Result, Store, StoreError};

const CHECK_INTERVAL: Duration = Duration::from_millis(500);
const WRITE_CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// A failure counts against the database's health for this long. One success does not clear it, since a nearly full
/// disk still takes small writes, and a missing right affects only some statements.
const FAILURE_MEMORY: Duration = Duration::from_secs(20);

/// When statements last failed.
#[derive(Default)]
pub struct Failures {
    refused_write: Mutex<Option<Instant>>,
    lasting_error: Mutex<Option<Instant>>,
}

fn is_recent(failure: &Mutex<Option<Instant>>) -> bool {
    failure.lock().is_some_and(|time| time.elapsed() < FAILURE_MEMORY)
}

impl Failures {
    pub fn record(&self, error: &StoreError) {
        if error.is_refused_write() {
            if !is_recent(&self.refused_write) {
                tracing::error!(%error, "the database takes no writes: its disk is full, or it is read-only");
            }
            *self.refused_write.lock() = Some(Instant::now());
        } else if !error.is_transient() && !matches!(error, StoreError::Unreadable(_)) {
            self.record_lasting(error);
        }
    }

    pub fn record_lasting(&self, error: &StoreError) {
        tracing::error!(%error, "the database rejected a statement, or did not finish it in time");
        metrics::counter!("kibitz_database_errors_total").increment(1);
        *self.lasting_error.lock() = Some(Instant::now());
    }
}

impl Store {
    /// `false` while its disk is full, or it is read-only. Reading goes on meanwhile.
    fn takes_writes(&self) -> bool {
        !is_recent(&self.failures.refused_write)
    }

    pub fn is_writable(&self) -> bool {
        self.is_available() && self.takes_writes()
    }

    /// Whether a statement has lately failed in a way that waiting does not mend.
    pub fn has_recent_errors(&self) -> bool {
        is_recent(&self.failures.lasting_error)
    }

    /// Keeps [`Self::is_available`] and [`Self::is_writable`] true to the facts, for ever.
    pub async fn watch(&self) {
        // An alert on a counter's rate needs to have seen it at 0.
        metrics::counter!("kibitz_database_errors_total").increment(0);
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
                (true, Err(error)) => tracing::warn!(%error, "the database is unavailable"),
                (false, Ok(())) => tracing::info!("the database is back"),
                (false, Err(error)) if !error.is_unreachable() => {
                    tracing::error!(%error, "the database cannot be used")
                }
                _ => {}
            }
        }
    }

    async fn ping(&self) -> Result<()> {
        let ping = async { on_pool!(self, |pool| sqlx::query("SELECT 1").execute(pool).await.map(drop)) };
        Ok(timeout(CHECK_TIMEOUT, ping).await.map_err(|_| StoreError::Unavailable)??)
    }

    /// Makes the smallest write, so that an idle server notices when the database takes none.
    async fn watch_writes(&self) {
        let touch = match self.pool {
            Pool::Postgres(_) => "DELETE FROM analyses WHERE FALSE",
            Pool::Sqlite(_) => "PRAGMA user_version = 0",
        };
        loop {
            sleep(WRITE_CHECK_INTERVAL).await;
            let write =
                async { Ok(on_pool!(self, |pool| sqlx::query(touch).execute(pool).await.map(drop))?) };
            // `with_timeout` records a refusal, of this write as of any other.
            _ = self.with_timeout(QUERY_TIMEOUT, write).await;
        }
    }
}
