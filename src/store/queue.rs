//! Running jobs: an apalis worker for each queue that has any.

use std::{collections::HashMap, sync::Arc, time::Duration};

use apalis::prelude::*;
use apalis_core::backend::finalize::DurableError;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use futures_util::{FutureExt, future::BoxFuture, stream};
use sqlx::AssertSqlSafe;
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{BULK_TIMEOUT, Job, Pool, QUERY_TIMEOUT, Result, Store, StoreError, jobs::is_queue_of, now_ms};

const HEARTBEAT: Duration = Duration::from_secs(2);
/// After this many, another worker takes up the silent one's jobs.
const MISSED_HEARTBEATS: usize = 3;
/// apalis's queries have no timeout, so a worker that has had no heartbeat for this long is taken to hang.
const WORKER_TIMEOUT: Duration = Duration::from_secs(15);
/// Before a worker starts again whose statement the database has rejected.
const ERROR_PAUSE: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// A handler's error that keeps its job waiting for at least so long.
#[derive(Debug, thiserror::Error)]
#[error("to be tried again after {0:?} at the earliest")]
pub struct RetryAfter(pub Duration);

/// Does a job, given the number of the attempt. An error means that it is tried again later.
pub type Handler<J> =
    Arc<dyn Fn(J, usize) -> BoxFuture<'static, std::result::Result<(), BoxDynError>> + Send + Sync>;

/// Digs out the database's own error, whose code tells an outage from a rejected statement.
fn store_error(error: WorkerError) -> StoreError {
    let WorkerError::BackendError(cause) = error else { return StoreError::Queue(error.to_string()) };
    let message = cause.to_string();
    let of_sqlite = |cause| match backend_error(cause) {
        Ok(apalis_sqlite::Error::Database(error)) => error.into(),
        _ => StoreError::Queue(message.clone()),
    };
    match backend_error(cause) {
        Ok(apalis_postgres::Error::Database(error)) => error.into(),
        Ok(_) => StoreError::Queue(message.clone()),
        Err(cause) => of_sqlite(cause),
    }
}

fn backend_error<E: std::error::Error + 'static>(cause: BoxDynError) -> std::result::Result<E, BoxDynError> {
    match *cause.downcast::<DurableError<E, serde_json::Error>>()? {
        DurableError::PollNextError(error) => Ok(error),
        other => Err(other.to_string().into()),
    }
}

impl Store {
    /// Runs jobs of one kind for ever, `at_once` at a time in each queue. `changes` is signalled when there may be new ones.
    pub async fn work<J: Job>(&self, at_once: usize, mut changes: watch::Receiver<()>, handler: Handler<J>) {
        let mut workers: HashMap<String, AbortOnDropHandle<()>> = HashMap::new();
        loop {
            if let Ok(queues) = self.queues().await {
                // Finished jobs stay in their queue until it is cleaned up, so a worker is not stopped between uploads.
                workers.retain(|queue, worker| !worker.is_finished() && queues.contains(queue));
                for queue in queues.into_iter().filter(|queue| is_queue_of::<J>(queue)) {
                    workers.entry(queue.clone()).or_insert_with(|| {
                        let worker =
                            self.clone().run_worker(queue, at_once, changes.clone(), handler.clone());
                        AbortOnDropHandle::new(tokio::spawn(worker))
                    });
                }
            }
            _ = timeout(POLL_INTERVAL, changes.changed()).await;
        }
    }

    /// Ends when the database fails or hangs.
    async fn run_worker<J: Job>(
        self,
        queue: String,
        at_once: usize,
        changes: watch::Receiver<()>,
        handler: Handler<J>,
    ) {
        // A new name each time, so that whatever an earlier run still holds is seen as orphaned.
        let name = format!("kibitz-{:016x}", rand::random::<u64>());
        let nudges = stream::unfold(changes, |mut changes| async {
            changes.changed().await.ok().map(|()| ((), changes))
        });
        let strategy = Strategy::new().interval(POLL_INTERVAL).stream(Box::pin(nudges));
        let (store, own_queue) = (self.clone(), queue.clone());
        let handle = move |job: J, attempt: Attempt| {
            let (store, queue, handler) = (store.clone(), own_queue.clone(), handler.clone());
            async move {
                let (key, attempt) = (job.key(), attempt.current());
                let outcome = handler(job, attempt).await;
                if let Err(error) = &outcome {
                    // The shortest delay on top keeps its jitter, and makes up for rounding down to whole seconds.
                    let asked = error.downcast_ref().map(|RetryAfter(wait)| *wait + J::retry_delay(1));
                    store
                        .postpone(&queue, &key, J::retry_delay(attempt).max(asked.unwrap_or_default()))
                        .await?;
                }
                outcome
            }
        };
        let heartbeats = Arc::new(Notify::new());
        macro_rules! run {
            ($storage:expr, $config:expr) => {{
                let config = $config
                    .queue(&queue)
                    .batch_size(1)
                    .heartbeat_interval(HEARTBEAT)
                    .missed_heartbeats(MISSED_HEARTBEATS);
                let heartbeats = heartbeats.clone();
                WorkerBuilder::new(name)
                    .backend($storage.with_config(config).poll_with_strategy(strategy))
                    .concurrency(at_once)
                    .on_event(move |_, event| {
                        if matches!(event, Event::HeartBeat) {
                            heartbeats.notify_one();
                        }
                    })
                    .build(handle)
                    .run()
                    .boxed()
            }};
        }
        let worker = match &self.pool {
            Pool::Postgres(pool) => run!(PostgresStorage::<J>::new(pool), apalis_postgres::Config::default()),
            Pool::Sqlite(pool) => run!(SqliteStorage::<J>::new(pool), apalis_sqlite::Config::default()),
        };
        let silence = async { while timeout(WORKER_TIMEOUT, heartbeats.notified()).await.is_ok() {} };
        let error = tokio::select! {
            Err(error) = worker => store_error(error),
            () = silence => StoreError::Unavailable,
        };
        tracing::warn!(%error, queue, "a job worker will start again");
        if matches!(error, StoreError::Database(_)) && !error.is_transient() {
            self.failures.record(&error);
            sleep(ERROR_PAUSE).await;
        }
    }

    /// apalis's table of jobs.
    pub(super) fn jobs_table(&self) -> &'static str {
        match self.pool {
            Pool::Postgres(_) => "apalis.jobs",
            Pool::Sqlite(_) => "Jobs",
        }
    }

    /// The queues that hold jobs. It hops through the index from name to name, however many jobs there are.
    async fn queues(&self) -> Result<Vec<String>> {
        let jobs = self.jobs_table();
        let select = AssertSqlSafe(format!(
            "WITH RECURSIVE queues (name) AS (
                SELECT MIN(job_type) FROM {jobs}
                UNION ALL
                SELECT (SELECT MIN(job_type) FROM {jobs} WHERE job_type > name) FROM queues WHERE name IS NOT NULL
            ) SELECT name FROM queues WHERE name IS NOT NULL"
        ));
        let work = async { Ok(on_pool!(self, |pool| sqlx::query_scalar(select).fetch_all(pool).await)?) };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Keeps a failed job waiting, which apalis would hand out again at once.
    async fn postpone(&self, queue: &str, key: &str, delay: Duration) -> Result<()> {
        let update = match self.pool {
            Pool::Postgres(_) => {
                "UPDATE apalis.jobs SET run_at = to_timestamp($3) WHERE job_type = $1 AND idempotency_key = $2"
            }
            Pool::Sqlite(_) => "UPDATE Jobs SET run_at = $3 WHERE job_type = $1 AND idempotency_key = $2",
        };
        let due = now_ms() / 1_000 + delay.as_secs() as i64;
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query(update)
                .bind(queue)
                .bind(key)
                .bind(due)
                .execute(pool)
                .await
                .map(drop))?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Deletes finished jobs, and workers that have long been gone.
    pub async fn clean_up_queues(&self) -> Result<()> {
        let (workers, long_ago) = match self.pool {
            Pool::Postgres(_) => ("apalis.workers", "now() - interval '1 hour'"),
            Pool::Sqlite(_) => ("Workers", "unixepoch() - 3600"),
        };
        let jobs = self.jobs_table();
        let deletes = [
            format!("DELETE FROM {jobs} WHERE job_type LIKE 'kibitz.%' AND status = 'Done'"),
            format!(
                "DELETE FROM {workers} WHERE worker_type LIKE 'kibitz.%' AND last_seen < {long_ago}
                AND NOT EXISTS (SELECT 1 FROM {jobs} WHERE lock_by = {workers}.id)"
            ),
        ];
        let work = async {
            for delete in deletes {
                on_pool!(self, |pool| sqlx::query(AssertSqlSafe(delete)).execute(pool).await.map(drop))?;
            }
            Ok(())
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }
}
