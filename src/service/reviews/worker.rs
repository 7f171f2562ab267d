//! Working on queued games.
//!
//! The queue may hand out a game twice, after a crash or a lost connection. Finishing takes effect once.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::stream;
use tokio::time::sleep;

use super::{Settings, Source};
use crate::{
    chess::pgn::Location,
    coach::review::Review,
    service::{Code, Error, Result, Service, coaching::Staff},
    store::{Body, GameJob, Store, StoreError},
};

const MAX_ATTEMPTS: i64 = 5;
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

/// Tries until the database takes it, so that an outage costs no finished work.
async fn insist<T, F: Future<Output = Result<T, StoreError>>>(attempt: impl Fn() -> F) -> T {
    loop {
        match attempt().await {
            Ok(value) => return value,
            Err(StoreError::Away) => {}
            Err(error) => tracing::warn!(%error, "a review step will be tried again"),
        }
        sleep(RETRY_INTERVAL).await;
    }
}

impl Service {
    pub(in crate::service) async fn work_on_reviews(self: &Arc<Self>, store: &Store) {
        loop {
            if store.is_available() {
                let nudges = stream::unfold(self.review_bell.subscribe(), |mut bell| async {
                    bell.changed().await.ok().map(|()| ((), bell))
                });
                let (service, shared_store) = (self.clone(), store.clone());
                let handle = move |job| {
                    // On a task of its own, the game outlives a queue worker that loses its connection.
                    let task = service.tasks.spawn(service.clone().run_job(shared_store.clone(), job));
                    async move { Ok(task.await??) }
                };
                if let Err(error) = store.work(self.limits.workers, Box::pin(nudges), handle).await {
                    tracing::warn!(%error, "the review worker will start again");
                }
            }
            sleep(RETRY_INTERVAL).await;
        }
    }

    async fn run_job(self: Arc<Self>, store: Store, job: GameJob) -> Result<()> {
        let searched = Arc::new(AtomicUsize::new(0));
        tokio::select! {
            outcome = self.attempt(&store, &job, searched.clone()) => outcome,
            () = report_progress(&store, &job, &searched) => Ok(()),
            () = self.shutdown.cancelled() => {
                store.release_game(&job).await?;
                Err(Error::shutting_down())
            }
        }
    }

    async fn attempt(&self, store: &Store, job: &GameJob, searched: Arc<AtomicUsize>) -> Result<()> {
        let Some(claimed) = insist(|| store.claim_game(job)).await else { return Ok(()) };
        let index = job.game as usize;
        let (work_key, result) = if claimed.attempts > MAX_ATTEMPTS {
            let error = Error::new(
                Code::ReviewFailed,
                format!("game {index} could not be reviewed in {MAX_ATTEMPTS} attempts"),
            );
            (
                None,
                Body::new(&Error {
                    at: Some(Box::new(Location { game: Some(index), ..Location::default() })),
                    ..error
                }),
            )
        } else {
            let (settings, game): (Settings, _) =
                (claimed.settings.read()?, claimed.source.read::<Source>()?.into_game()?);
            let work_key = settings.work_key(&game, &Staff::new(&self.registry)?.engine);
            let review =
                match insist(|| store.result_of(&work_key)).await.and_then(|body| body.read::<Review>().ok())
                {
                    Some(mut earlier) => {
                        settings.attach(&mut earlier, index, &game);
                        earlier
                    }
                    None => {
                        metrics::counter!("kibitz_games_searched_total").increment(1);
                        self.review_game(&claimed.tenant, index, &game, settings, searched).await?
                    }
                };
            (Some(work_key), Body::new(&review))
        };
        insist(|| store.finish_game(job, work_key.as_deref(), &result)).await;
        self.review_bell.send_replace(());
        Ok(())
    }
}

/// Ends when the game has been deleted, or finished by someone else.
async fn report_progress(store: &Store, job: &GameJob, searched: &AtomicUsize) {
    loop {
        sleep(PROGRESS_INTERVAL).await;
        let plies = searched.load(Relaxed) as i64;
        if plies > 0 && matches!(store.note_progress(job, plies).await, Ok(false)) {
            return;
        }
    }
}
