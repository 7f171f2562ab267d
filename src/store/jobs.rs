//! Durable jobs, as rows in apalis's table.
//!
//! A job waits in a queue that is named by its kind and its tenant, such as `kibitz.games/club`. Each queue has its own
//! workers, so no tenant waits for another, and a replica never meets a kind of job that it does not know.

use std::time::Duration;

use apalis::prelude::{Task, TaskBuilder};
use backon::{BackoffBuilder, ExponentialBuilder};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sqlx::{PgConnection, SqliteConnection};

use super::{Result, StoreError};

const TOP_PRIORITY: usize = 1_000_000;
/// A job's handler decides when to give up, so the queue must never do so first.
const QUEUE_ATTEMPTS: usize = 1_000_000;

/// Work that is done at least once. Its JSON is stored, so fields are only added, with defaults.
pub trait Job: Clone + Serialize + DeserializeOwned + Unpin + Send + Sync + 'static {
    /// Starts with `kibitz.`, and has no `/`.
    const KIND: &'static str;

    /// Unique in its queue. It starts with the id of the job's review or player, and is erased with that.
    fn key(&self) -> String;

    /// The wait after the `attempt`th attempt has failed.
    fn retry_delay(attempt: usize) -> Duration;
}

/// One game to review.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameJob {
    pub review: String,
    pub game: i64,
}

impl GameJob {
    pub(super) fn new(review: &str, game: i64) -> Self {
        Self { review: review.to_owned(), game }
    }
}

impl Job for GameJob {
    const KIND: &'static str = "kibitz.games";

    fn key(&self) -> String {
        format!("{}:{}", self.review, self.game)
    }

    fn retry_delay(_: usize) -> Duration {
        Duration::from_secs(1)
    }
}

/// Work on a player's data that outlasts the request which asked for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerJob {
    pub player: i64,
    /// Random, and stored with what the job is for. A job that finds another there has been superseded.
    pub revision: i64,
    pub work: PlayerWork,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlayerWork {
    CheckRepertoire {
        side: String,
    },
    /// Adds the games that were left out of the history, and that one of the player's names now matches.
    JoinLeftOut,
}

impl PlayerJob {
    pub(super) fn new(player: i64, work: PlayerWork) -> Self {
        Self { player, revision: rand::random(), work }
    }

    pub(super) fn key_prefix(player: i64) -> String {
        format!("{player:016x}")
    }

    /// Each kind of work has its own, so that a new name does not wait for a class's repertoires.
    pub(super) fn queue_suffix(&self, tenant: &str) -> String {
        match self.work {
            PlayerWork::CheckRepertoire { .. } => format!("{tenant}/repertoires"),
            PlayerWork::JoinLeftOut => format!("{tenant}/names"),
        }
    }
}

impl Job for PlayerJob {
    const KIND: &'static str = "kibitz.players";

    fn key(&self) -> String {
        format!("{}:{:016x}", Self::key_prefix(self.player), self.revision)
    }

    /// A second at first, and up to five minutes for an error that lasts.
    fn retry_delay(attempt: usize) -> Duration {
        Duration::from_secs(attempt.saturating_sub(4).clamp(1, 17).pow(2) as u64)
    }
}

/// The outbox row that tells one of a tenant's receivers that a review has ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WebhookJob {
    /// A place in the tenant's list, and not a URL, so that the operator can still correct that.
    pub receiver: usize,
    /// The fingerprints of that list's URLs, by which a receiver is found after the list has changed.
    #[serde(default)]
    pub receivers: Vec<String>,
    pub ended_at: i64,
    pub review: ReviewCounts,
}

#[derive(Clone, Debug, Serialize, Deserialize, sqlx::FromRow)]
pub struct ReviewCounts {
    pub id: String,
    pub tenant: String,
    pub player: Option<String>,
    pub done: i64,
    pub failed: i64,
    pub total: i64,
}

impl Job for WebhookJob {
    const KIND: &'static str = "kibitz.webhooks";

    fn key(&self) -> String {
        format!("{}:{}", self.review.id, self.receiver)
    }

    /// Two to four seconds at first, doubling up to an hour. The jitter spreads out webhooks that failed together.
    fn retry_delay(attempt: usize) -> Duration {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_secs(2))
            .with_max_delay(Duration::from_mins(30))
            .with_jitter()
            .without_max_times();
        backoff.build().nth(attempt.clamp(1, 12) - 1).expect("the backoff has no end")
    }
}

/// The first job of any push goes before the second of any other, so a small review never waits behind a large one.
fn tasks<J: Job>(jobs: &[J]) -> Vec<Task<Vec<u8>>> {
    let task = |(rank, job): (usize, &J)| {
        let payload = serde_json::to_vec(job).expect("a job is plain data");
        let task = TaskBuilder::new(payload)
            .priority(TOP_PRIORITY.saturating_sub(rank))
            .max_attempts(QUEUE_ATTEMPTS);
        task.idempotency_key(job.key()).build()
    };
    jobs.iter().enumerate().map(task).collect()
}

fn queue_name<J: Job>(suffix: &str) -> String {
    format!("{}/{suffix}", J::KIND)
}

pub(super) fn is_queue_of<J: Job>(queue: &str) -> bool {
    queue.split_once('/').is_some_and(|(kind, _)| kind == J::KIND)
}

/// apalis's table, inside a transaction of ours.
pub(super) trait JobTable {
    async fn push_jobs<J: Job>(&mut self, suffix: &str, jobs: &[J]) -> Result<()>;
}

impl JobTable for PgConnection {
    async fn push_jobs<J: Job>(&mut self, suffix: &str, jobs: &[J]) -> Result<()> {
        let pushed = apalis_postgres::queries::push_tasks(self, &queue_name::<J>(suffix), tasks(jobs)).await;
        pushed.map_err(|error| match error {
            apalis_postgres::Error::Database(error) => error.into(),
            error => StoreError::Queue(error.to_string()),
        })
    }
}

impl JobTable for SqliteConnection {
    async fn push_jobs<J: Job>(&mut self, suffix: &str, jobs: &[J]) -> Result<()> {
        let pushed = apalis_sqlite::queries::push_tasks(self, &queue_name::<J>(suffix), &tasks(jobs)).await;
        pushed.map_err(|error| match error {
            apalis_sqlite::Error::Database(error) => error.into(),
            error => StoreError::Queue(error.to_string()),
        })
    }
}
