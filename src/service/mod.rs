//! What the API and the command line call. [`Analysis`], [`Reviews`] and [`Players`] each hold the shared parts that
//! they need: the models, the limits, the pool of cores and the database.

pub mod analysis;
mod caller;
mod caller_quota;
mod coach_models;
pub mod discord;
mod effort;
mod error;
mod jobs;
mod limits;
pub mod players;
mod pool;
pub mod position;
mod quota;
mod review_worker;
pub mod reviews;
pub mod sparring;
pub mod usage;
pub mod webhooks;

use std::{sync::Arc, time::Duration};

pub use analysis::Analysis;
pub use caller::{Caller, CallerGroup, CallerId, DEFAULT_TENANT, Shares};
pub use caller_quota::{CallerQuota, Permit};
pub use coach_models::CoachModels;
pub use error::{Code, Error, Result};
pub use jobs::Jobs;
pub use limits::{Limits, bounded, counted};
pub use players::Players;
pub use pool::{JobContext, Pool};
pub use quota::{Quota, Reservation};
use review_worker::ReviewWorker;
pub use reviews::Reviews;
pub use sparring::Sparring;
use usage::Meter;
use webhooks::Webhooks;

use crate::{engines::Registry, store::Store};

const CLEANUP_INTERVAL: Duration = Duration::from_secs(20);

/// All the parts of a server, wired together.
pub struct Service {
    pub analysis: Analysis,
    pub reviews: Reviews,
    pub players: Players,
    pub sparring: Sparring,
    pub registry: Arc<Registry>,
    pub limits: Arc<Limits>,
    pub pool: Pool,
    pub store: Store,
    pub jobs: Jobs,
    pub usage: Meter,
    webhooks: Arc<Webhooks>,
}

impl Service {
    pub fn new(
        registry: Registry,
        limits: Limits,
        store: Store,
        webhooks: Webhooks,
    ) -> std::io::Result<Self> {
        let (registry, limits, usage, jobs) =
            (Arc::new(registry), Arc::new(limits), Meter::default(), Jobs::default());
        let pool = Pool::start(&limits, usage.clone())?;
        let analysis = Analysis::new(&registry, &limits, &pool, Some(&store));
        let reviews = Reviews::new(&limits, &pool, &store, &jobs);
        let players = Players::new(&registry, &limits, &pool, &store, &jobs, &reviews);
        let (sparring, webhooks) = (Sparring::new(&analysis, &players), Arc::new(webhooks));
        Ok(Self {
            analysis,
            reviews,
            players,
            sparring,
            registry,
            limits,
            pool,
            store,
            jobs,
            usage,
            webhooks,
        })
    }

    /// Watches and cleans up the database and runs the durable jobs, until shutdown.
    pub async fn run_background(self: Arc<Self>) {
        let Self { registry, limits, pool, store, jobs, players, webhooks, .. } = &*self;
        let worker = ReviewWorker::new(registry, limits, pool, store, jobs, players, webhooks);
        tokio::select! {
            () = store.watch() => {}
            () = self.keep_cleaning_up() => {}
            () = store.keep_vacuuming() => {}
            () = worker.run() => {}
            () = players.run_jobs() => {}
            () = webhooks.run_deliveries(store, jobs) => {}
            () = self.usage.keep_saving(store) => {}
            () = jobs.shutdown.cancelled() => {}
        }
        jobs.tasks.close();
        jobs.tasks.wait().await;
    }

    async fn keep_cleaning_up(&self) {
        let store = &self.store;
        loop {
            let clean_up = async {
                store.trim_analyses(self.limits.cache_entries).await?;
                store.delete_expired_reviews().await?;
                store.clean_up_queues().await
            };
            if store.is_available()
                && let Err(error) = clean_up.await
            {
                tracing::warn!(%error, "could not clean up the database");
            }
            tokio::time::sleep(CLEANUP_INTERVAL).await;
        }
    }
}
