//! Getting what was deleted out of SQLite's files.
//!
//! `secure_delete` overwrites a deleted row, but the write-ahead log holds older versions of its page until the log is
//! truncated. Now and then a copy also lingers in the free space of a page that SQLite once rearranged, which only
//! `VACUUM` clears. A trigger notes each erased player in `pending_vacuums`, so that a crash cannot lose the duty.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use sqlx::SqlitePool;
use tokio::time::{Instant, sleep};

use super::{Pool, QUERY_TIMEOUT, Result, Store, StoreError};

/// `VACUUM` rewrites the file, and writers wait meanwhile. Up to this size that takes about a second.
const SMALL_FILE_BYTES: i64 = 64 << 20;
const CHECK_INTERVAL: Duration = Duration::from_secs(20);
/// In the background, each `VACUUM` is followed by a pause this many times as long.
const PAUSE_FACTOR: u32 = 100;

impl Store {
    /// Call it after erasing someone's data. If it fails, or the file is large, [`Self::keep_vacuuming`] finishes.
    pub async fn wipe_deleted(&self) {
        let Pool::Sqlite(pool) = &self.pool else { return };
        let wipe = async {
            let _alone = self.wiping.lock().await;
            let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
            let is_small = sqlx::query_scalar::<_, i64>(size).fetch_one(pool).await? <= SMALL_FILE_BYTES;
            if is_small && vacuum_if_pending(pool).await? { Ok(()) } else { truncate_log(pool).await }
        };
        if let Err(error) = wipe.await {
            tracing::warn!(%error, "what was deleted is not wiped from the database's files yet");
        }
    }

    /// Runs for ever.
    pub async fn keep_vacuuming(&self) {
        let Pool::Sqlite(pool) = &self.pool else { return std::future::pending().await };
        loop {
            let started = Instant::now();
            let alone = self.wiping.lock().await;
            if let Err(error) = vacuum_if_pending(pool).await {
                tracing::warn!(%error, "could not vacuum the database");
            }
            drop(alone);
            sleep(CHECK_INTERVAL.max(PAUSE_FACTOR * started.elapsed())).await;
        }
    }
}

/// Whether it was pending.
async fn vacuum_if_pending(pool: &SqlitePool) -> Result<bool> {
    let newest: Option<i64> =
        sqlx::query_scalar("SELECT MAX(id) FROM pending_vacuums").fetch_one(pool).await?;
    let Some(newest) = newest else { return Ok(false) };
    sqlx::query("VACUUM").execute(pool).await?;
    truncate_log(pool).await?;
    sqlx::query("DELETE FROM pending_vacuums WHERE id <= $1").bind(newest).execute(pool).await?;
    Ok(true)
}

async fn truncate_log(pool: &SqlitePool) -> Result<()> {
    let checkpoint = || async {
        let is_busy: bool = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(pool).await?;
        if is_busy { Err(StoreError::Unavailable) } else { Ok(()) }
    };
    // It waits for readers and writers by itself, but gives up at once if another checkpoint is under way.
    let started = Instant::now();
    let retries = ExponentialBuilder::new().with_min_delay(Duration::from_millis(20)).with_max_times(8);
    checkpoint.retry(retries).when(|_| started.elapsed() < QUERY_TIMEOUT).await
}
