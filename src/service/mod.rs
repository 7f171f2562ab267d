//! What the API and the command line both call: the worker pool, the cache and the review jobs.

pub mod analysis;
mod batches;
mod cache;
mod caller;
mod caller_quota;
mod chores;
pub mod coaching;
pub mod comparison;
pub mod discord;
mod effort;
mod error;
pub mod evaluation;
pub mod features;
mod limits;
pub mod players;
mod pool;
pub mod position;
mod quota;
pub mod ranking;
pub mod reviews;
pub mod sparring;
pub mod usage;
pub mod webhooks;

use std::{sync::Arc, time::Duration};

use cache::Cache;
pub use caller::{Caller, CallerGroup, CallerId, DEFAULT_TENANT, Shares};
pub use caller_quota::{CallerQuota, Permit};
pub use error::{Code, Error, Result};
pub use limits::{Limits, bounded, counted};
use pool::Pool;
pub use pool::Turn;
pub use quota::{Quota, Reservation};
use reviews::Downloads;
use tokio::sync::watch;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use usage::Meter;
use webhooks::Webhooks;

use crate::{engines::Registry, store::Store};

const UPKEEP_INTERVAL: Duration = Duration::from_secs(20);

pub struct Service {
    pub registry: Arc<Registry>,
    pub limits: Limits,
    /// Cancelled when the server begins to stop.
    pub shutdown: CancellationToken,
    pub usage: Meter,
    pool: Pool,
    direct_inputs: Quota,
    cache: Cache,
    store: Option<Store>,
    /// Rung when this replica adds or finishes a job, which spares it the wait for the next poll.
    review_bell: watch::Sender<()>,
    downloads: Downloads,
    webhooks: Webhooks,
    tasks: TaskTracker,
}

impl Service {
    pub fn new(registry: Registry, limits: Limits, store: Option<Store>) -> std::io::Result<Arc<Self>> {
        Self::with_webhooks(registry, limits, store, Webhooks::default())
    }

    pub fn with_webhooks(
        registry: Registry,
        limits: Limits,
        store: Option<Store>,
        webhooks: Webhooks,
    ) -> std::io::Result<Arc<Self>> {
        let usage = Meter::default();
        Ok(Arc::new(Self {
            downloads: Downloads::default(),
            webhooks,
            registry: Arc::new(registry),
            shutdown: CancellationToken::new(),
            pool: Pool::start(&limits, usage.clone())?,
            usage,
            direct_inputs: Quota::new(batches::DIRECT_INPUTS, batches::TOKEN_DIRECT_INPUTS),
            cache: Cache::new(store.clone(), limits.cache_memory_mb),
            store,
            review_bell: watch::Sender::new(()),
            tasks: TaskTracker::new(),
            limits,
        }))
    }

    pub fn has_database(&self) -> bool {
        self.store.as_ref().is_some_and(|store| store.is_available() && store.takes_writes())
    }

    /// Whether the database has lately rejected a statement, though it answers.
    pub fn has_database_errors(&self) -> bool {
        self.store.as_ref().is_some_and(Store::has_recent_errors)
    }

    /// Watches and tidies the database and works on reviews and players, until shutdown.
    pub async fn run_background(self: Arc<Self>) {
        let Some(store) = &self.store else { return };
        tokio::select! {
            () = store.watch() => {}
            () = self.keep_up(store) => {}
            () = store.keep_vacuuming() => {}
            () = self.work_on_reviews(store) => {}
            () = self.work_on_players(store) => {}
            () = self.deliver_webhooks(store) => {}
            () = self.keep_saving_usage() => {}
            () = self.shutdown.cancelled() => {}
        }
        self.tasks.close();
        self.tasks.wait().await;
    }

    async fn keep_up(&self, store: &Store) {
        loop {
            let tidy = async {
                store.trim_analyses(self.limits.cache_entries).await?;
                store.delete_expired_reviews().await?;
                store.tidy_queue().await
            };
            if store.is_available()
                && let Err(error) = tidy.await
            {
                tracing::warn!(%error, "could not tidy the database");
            }
            tokio::time::sleep(UPKEEP_INTERVAL).await;
        }
    }
}
