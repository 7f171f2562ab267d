//! The apalis queue: one job for each game.

use std::time::Duration;

use apalis::prelude::*;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use futures_util::{FutureExt, Stream, TryFutureExt, future::BoxFuture};
use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, SqliteConnection};

use super::{Pool, Result, Store, StoreError, now_ms};

const QUEUE: &str = "kibitz.games";
const HEARTBEAT: Duration = Duration::from_secs(2);
/// After this many, another worker takes up the silent one's games.
const MISSED_HEARTBEATS: usize = 5;
const POLL_INTERVAL: Duration = Duration::from_millis(250);
const TOP_PRIORITY: usize = 1_000_000;
/// The game's own count of attempts decides when to give up, so the queue must never do so first.
const QUEUE_ATTEMPTS: usize = 1_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameJob {
    version: u32,
    pub review: String,
    pub game: i64,
}

/// Earlier games of any upload go before later ones, so a small review never waits behind a large one.
fn tasks(review: &str, games: &[i64]) -> Vec<Task<Vec<u8>>> {
    let task = |(rank, &game): (usize, &i64)| {
        let job = serde_json::to_vec(&GameJob { version: 1, review: review.to_owned(), game })
            .expect("a job is plain data");
        let task =
            TaskBuilder::new(job).priority(TOP_PRIORITY.saturating_sub(rank)).max_attempts(QUEUE_ATTEMPTS);
        task.idempotency_key(format!("{review}:{game}")).build()
    };
    games.iter().enumerate().map(task).collect()
}

fn queue_error(error: impl ToString) -> StoreError {
    StoreError::Queue(error.to_string())
}

/// The queue's table, inside a transaction of ours.
pub(super) trait JobTable {
    async fn push_jobs(&mut self, review: &str, games: &[i64]) -> Result<()>;

    async fn drop_jobs(&mut self, review: &str) -> Result<()>;
}

impl JobTable for PgConnection {
    async fn push_jobs(&mut self, review: &str, games: &[i64]) -> Result<()> {
        apalis_postgres::queries::push_tasks(self, QUEUE, tasks(review, games)).await.map_err(queue_error)
    }

    async fn drop_jobs(&mut self, review: &str) -> Result<()> {
        let delete = "DELETE FROM apalis.jobs WHERE status = 'Pending' AND idempotency_key LIKE $1 || ':%'";
        Ok(sqlx::query(delete).bind(review).execute(self).await.map(drop)?)
    }
}

impl JobTable for SqliteConnection {
    async fn push_jobs(&mut self, review: &str, games: &[i64]) -> Result<()> {
        apalis_sqlite::queries::push_tasks(self, QUEUE, &tasks(review, games)).await.map_err(queue_error)
    }

    async fn drop_jobs(&mut self, review: &str) -> Result<()> {
        let delete = "DELETE FROM Jobs WHERE status = 'Pending' AND idempotency_key LIKE $1 || ':%'";
        Ok(sqlx::query(delete).bind(review).execute(self).await.map(drop)?)
    }
}

impl Store {
    /// Runs `handle` on jobs, `at_once` at a time, until the database fails. `nudges` say that there is new work.
    pub fn work<F, Fut>(
        &self,
        at_once: usize,
        nudges: impl Stream<Item = ()> + Unpin + Send + Sync + 'static,
        handle: F,
    ) -> BoxFuture<'static, Result<()>>
    where
        F: Fn(GameJob) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = std::result::Result<(), BoxDynError>> + Send + 'static,
    {
        // A new name each time, so that whatever an earlier run still holds is seen as orphaned.
        let name = format!("kibitz-{:016x}", rand::random::<u64>());
        let strategy = Strategy::new().interval(POLL_INTERVAL).stream(nudges);
        macro_rules! run {
            ($storage:expr, $config:expr) => {{
                let config = $config
                    .queue(QUEUE)
                    .batch_size(1)
                    .heartbeat_interval(HEARTBEAT)
                    .missed_heartbeats(MISSED_HEARTBEATS);
                let backend = $storage.with_config(config).poll_with_strategy(strategy);
                WorkerBuilder::new(name)
                    .backend(backend)
                    .concurrency(at_once)
                    .build(handle)
                    .run()
                    .map_err(queue_error)
                    .boxed()
            }};
        }
        match &self.pool {
            Pool::Postgres(pool) => {
                run!(PostgresStorage::<GameJob>::new(pool), apalis_postgres::Config::default())
            }
            Pool::Sqlite(pool) => run!(SqliteStorage::<GameJob>::new(pool), apalis_sqlite::Config::default()),
        }
    }

    /// Deletes finished jobs, and workers that have long been gone.
    pub async fn tidy_queue(&self) -> Result<()> {
        let long_ago = now_ms() / 1_000 - 3_600;
        match &self.pool {
            Pool::Postgres(pool) => {
                sqlx::query("DELETE FROM apalis.jobs WHERE job_type = $1 AND status = 'Done'")
                    .bind(QUEUE)
                    .execute(pool)
                    .await?;
                let delete =
                    "DELETE FROM apalis.workers w WHERE worker_type = $1 AND last_seen < to_timestamp($2)
                    AND NOT EXISTS (SELECT 1 FROM apalis.jobs WHERE lock_by = w.id)";
                sqlx::query(delete).bind(QUEUE).bind(long_ago).execute(pool).await?;
            }
            Pool::Sqlite(pool) => {
                sqlx::query("DELETE FROM Jobs WHERE status = 'Done'").execute(pool).await?;
                let delete = "DELETE FROM Workers WHERE last_seen < $1 AND NOT EXISTS (SELECT 1 FROM Jobs WHERE lock_by = Workers.id)";
                sqlx::query(delete).bind(long_ago).execute(pool).await?;
            }
        }
        Ok(())
    }
}
