//! The database: the analysis cache, reviews, their jobs and usage, on Postgres or SQLite.

/// Runs the same statements on whichever engine is in use.
macro_rules! on_pool {
    ($store:expr, |$pool:ident| $body:expr) => {
        match &$store.pool {
            $crate::store::Pool::Postgres($pool) => $body,
            $crate::store::Pool::Sqlite($pool) => $body,
        }
    };
}

mod analyses;
mod body;
mod connect;
pub mod discord;
mod erase;
mod games;
mod jobs;
pub mod players;
mod progress;
mod queue;
mod reviews;
mod usage;
mod vacuum;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

pub use analyses::Strength;
pub use body::Body;
pub use games::{GameRow, GameState, NewGame};
pub use jobs::{GameJob, Job, PlayerJob, PlayerWork, WebhookJob};
pub use progress::{ClaimedGame, Ending};
pub use queue::{Handler, RetryAfter};
pub use reviews::{NewReview, ReviewRow};
use thiserror::Error;
pub use usage::{Totals, UsageDay, today};

/// For statements that a request waits on.
const QUERY_TIMEOUT: Duration = Duration::from_secs(5);
/// For writing or erasing a whole season at once.
const BULK_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Debug, Error)]
pub enum StoreError {
    #[error("the database URL must start with postgres:// or sqlite://")]
    Scheme,
    #[error("cannot create the database's folder: {0}")]
    Folder(std::io::Error),
    #[error("the database is not answering")]
    Unavailable,
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("the job queue failed: {0}")]
    Queue(String),
    #[error("a stored record cannot be read: {0}")]
    Unreadable(String),
}

type Result<T> = std::result::Result<T, StoreError>;

#[derive(Clone)]
enum Pool {
    Postgres(sqlx::PgPool),
    Sqlite(sqlx::SqlitePool),
}

#[derive(Clone)]
pub struct Store {
    pool: Pool,
    /// Migrated, and answering when last asked.
    available: Arc<AtomicBool>,
    failures: Arc<connect::Failures>,
    /// Held while SQLite's file is rebuilt, so that many erasures at once do not take a connection each.
    wiping: Arc<tokio::sync::Mutex<()>>,
}

impl Store {
    fn new(pool: Pool) -> Self {
        Self { pool, available: Arc::default(), failures: Arc::default(), wiping: Arc::default() }
    }

    pub fn is_available(&self) -> bool {
        self.available.load(Relaxed)
    }

    /// Fails at once while the database is known to be unavailable, and soon if it hangs.
    async fn with_timeout<T>(&self, limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
        if !self.is_available() {
            return Err(StoreError::Unavailable);
        }
        let outcome = tokio::time::timeout(limit, work).await.unwrap_or(Err(StoreError::Unavailable));
        outcome.inspect_err(|error| {
            // In an outage the health check has failed by now, so this is a lock or a statement that is too slow.
            if error.is_timeout() && self.is_available() {
                self.failures.record_lasting(error);
            } else {
                self.failures.record(error);
            }
        })
    }
}

/// RFC 3339, in UTC.
pub fn timestamp(ms: i64) -> String {
    jiff::Timestamp::from_millisecond(ms).unwrap_or_default().to_string()
}

pub fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
