//! Reviews the queued games, and adds those of a player to their history.
//!
//! apalis's heartbeat is the only sign that a job is alive, so after an outage the queue may hand out a game that is
//! still being searched. On the same replica, the second delivery waits for the first. On another, both search, and
//! the one that finishes first is stored.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::future::{BoxFuture, FutureExt, Shared};
use parking_lot::Mutex;
use tokio::time::sleep;

use super::{
    CoachModels, Code, Error, JobContext, Jobs, Limits, Players, Pool, Result,
    jobs::retry_transient,
    players::ReviewedUpload,
    reviews::{Settings, Source, set_left_out},
    webhooks::Webhooks,
};
use crate::{
    chess::pgn::Location,
    coach::review::Review,
    engines::Registry,
    store::{Body, ClaimedGame, Ending, GameJob, Handler, Job, Store},
};

const MAX_ATTEMPTS: i64 = 5;
/// After the database has rejected even a game's failure, which the next game's would likely share.
const ERROR_PAUSE: Duration = Duration::from_secs(2);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(750);

type RunningGame = Shared<BoxFuture<'static, Result<()>>>;

#[derive(Clone)]
pub struct ReviewWorker {
    registry: Arc<Registry>,
    limits: Arc<Limits>,
    pool: Pool,
    store: Store,
    jobs: Jobs,
    players: Players,
    webhooks: Arc<Webhooks>,
    /// By the job's key.
    running: Arc<Mutex<HashMap<String, RunningGame>>>,
}

fn failure(job: &GameJob, cause: &str) -> Ending {
    let at = Some(Box::new(Location { game: Some(job.game as usize), ..Location::default() }));
    let error = Error::new(Code::ReviewFailed, format!("game {} could not be reviewed{cause}", job.game));
    Ending::Failed { error: Body::new(&Error { at, ..error }) }
}

impl ReviewWorker {
    pub fn new(
        registry: &Arc<Registry>,
        limits: &Arc<Limits>,
        pool: &Pool,
        store: &Store,
        jobs: &Jobs,
        players: &Players,
        webhooks: &Arc<Webhooks>,
    ) -> Self {
        Self {
            registry: registry.clone(),
            limits: limits.clone(),
            pool: pool.clone(),
            store: store.clone(),
            jobs: jobs.clone(),
            players: players.clone(),
            webhooks: webhooks.clone(),
            running: Arc::default(),
        }
    }

    /// Runs for ever. Each tenant has a queue of its own, and the pool shares the cores among the queues' games.
    pub async fn run(&self) {
        let worker = self.clone();
        let handler: Handler<GameJob> = Arc::new(move |job, _| {
            let game = worker.start_or_join(job);
            async move { Ok(game.await?) }.boxed()
        });
        self.store.work(self.limits.workers, self.jobs.subscribe(), handler).await;
    }

    /// On a task of its own, the game outlives a queue worker that loses its connection.
    fn start_or_join(&self, job: GameJob) -> RunningGame {
        let mut running = self.running.lock();
        let game = running.entry(job.key()).or_insert_with(|| {
            let (worker, key, running) = (self.clone(), job.key(), self.running.clone());
            let attempt = self.jobs.tasks.spawn(async move { worker.attempt(&job).await });
            // A second task, so that the entry goes even after a panic and with nobody waiting.
            let ended = self.jobs.tasks.spawn(async move {
                let outcome = attempt.await;
                running.lock().remove(&key);
                outcome.map_err(Error::internal)?
            });
            async move { ended.await.map_err(Error::internal)? }.boxed().shared()
        });
        game.clone()
    }

    async fn attempt(&self, job: &GameJob) -> Result<()> {
        let (searched, shutdown) = (Arc::new(AtomicUsize::new(0)), &self.jobs.shutdown);
        let work = async {
            // A shutdown waits for the statement under way, or it could land after the refund that should undo it.
            let claim = || async {
                if shutdown.is_cancelled() {
                    Err(Error::shutting_down())
                } else {
                    Ok(self.store.claim_game(job).await?)
                }
            };
            let Some(claimed) = retry_transient(claim).await? else { return Ok(()) };
            let outcome = tokio::select! {
                outcome = self.complete(job, claimed, searched.clone()) => outcome,
                () = self.report_progress(job, &searched) => Ok(()),
                () = shutdown.cancelled() => Err(Error::shutting_down()),
            };
            if outcome.is_err() && shutdown.is_cancelled() {
                self.store.refund_attempt(job).await?;
            }
            outcome
        };
        match work.await {
            Err(error) if error.code == Code::DatabaseError => {
                let failing = shutdown.run_until_cancelled(self.fail_for_database_error(job));
                failing.await.unwrap_or_else(|| Err(Error::shutting_down()))
            }
            outcome => outcome,
        }
    }

    async fn complete(&self, job: &GameJob, claimed: ClaimedGame, searched: Arc<AtomicUsize>) -> Result<()> {
        let ending = if claimed.attempts > MAX_ATTEMPTS {
            failure(job, &format!(" in {MAX_ATTEMPTS} attempts"))
        } else {
            self.review(job, claimed, searched).await?
        };
        self.finish(job, &ending).await
    }

    async fn finish(&self, job: &GameJob, ending: &Ending) -> Result<()> {
        let receivers = |tenant: &str| self.webhooks.fingerprints(tenant);
        retry_transient(|| async { Ok(self.store.finish_game(job, ending, receivers).await?) }).await?;
        if matches!(ending, Ending::Failed { .. }) {
            metrics::counter!("kibitz_games_failed_total").increment(1);
        }
        self.jobs.notify();
        Ok(())
    }

    /// Waiting does not end a revoked right or a rejecting trigger, so the game ends and the queue moves on. If the
    /// database rejects that too, the game goes back into the queue.
    async fn fail_for_database_error(&self, job: &GameJob) -> Result<()> {
        let ending = failure(job, ": the database rejected a statement, and the server's log has the cause");
        let outcome = self.finish(job, &ending).await;
        if outcome.is_err() {
            sleep(ERROR_PAUSE).await;
        }
        outcome
    }

    async fn review(
        &self,
        job: &GameJob,
        claimed: ClaimedGame,
        searched: Arc<AtomicUsize>,
    ) -> Result<Ending> {
        let (Self { pool, registry, .. }, ClaimedGame { tenant, player, settings, source, .. }) =
            (self, claimed);
        let (index, settings) = (job.game as usize, settings.read::<Settings>()?);
        let read = move |context: &JobContext| {
            let source: Source = source.read()?;
            Ok((source.refresh, source.into_game(context)?))
        };
        let (refresh, game) = pool.run_accepted(&tenant, read).await?;
        let settings = refresh.map_or(settings, |refresh| refresh.settings);
        let owner = self.limits.cache_owner(&tenant);
        let work_key = settings.work_key(&game, &CoachModels::new(registry)?.engine, owner);
        let mut review = match self.stored_review(&tenant, work_key.as_deref()).await? {
            Some(mut earlier) => {
                settings.attach(&mut earlier, index, &game);
                earlier
            }
            None => {
                metrics::counter!("kibitz_games_searched_total").increment(1);
                settings.review_game(pool, registry, &tenant, index, &game, searched).await?
            }
        };
        if let Some(player) = &player {
            let (review_id, game, pgn) = (&job.review, &review.game, &game);
            let reviewed = ReviewedUpload {
                tenant: &tenant,
                player,
                review_id,
                game,
                pgn,
                settings,
                refresh,
                evidence: review.evidence,
            };
            let warning = retry_transient(|| self.players.add_to_history(reviewed)).await?;
            set_left_out(&mut review.game.warnings, warning);
        }
        // A review that got less work than was asked for must not serve anyone again.
        let work_key = work_key.filter(|_| !review.game.degraded);
        pool.run_accepted(&tenant, move |_| Ok(Ending::Reviewed { result: Body::new(&review), work_key }))
            .await
    }

    /// An earlier review of the same moves with the same settings.
    async fn stored_review(&self, tenant: &str, work_key: Option<&str>) -> Result<Option<Review>> {
        let Some(key) = work_key else { return Ok(None) };
        let stored = retry_transient(|| async { Ok(self.store.result_of(key).await?) }).await?;
        let Some(body) = stored else { return Ok(None) };
        self.pool.run_accepted(tenant, move |_| Ok(body.read().ok())).await
    }

    /// Ends when the game has been deleted, or another replica has finished it.
    async fn report_progress(&self, job: &GameJob, searched: &AtomicUsize) {
        let mut was_cut_off = false;
        loop {
            sleep(PROGRESS_INTERVAL).await;
            match self.store.note_progress(job, searched.load(Relaxed) as i64).await {
                Ok(false) => return,
                // The outage may make another replica start the game, which is no fault of the game's.
                Ok(true) if was_cut_off => was_cut_off = self.store.refund_attempt(job).await.is_err(),
                outcome => was_cut_off = outcome.is_err(),
            }
        }
    }
}
