//! Working on queued games.
//!
//! After an outage the queue hands out a game again whose first attempt may still be searching. So an attempt
//! shows signs of life in the game's row, and a second one takes over only when they stop.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use backon::{ConstantBuilder, Retryable};
use futures_util::FutureExt;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{Refresh, Settings, Source, set_left_out};
use crate::{
    chess::{
        Warning,
        pgn::{Location, PgnGame},
    },
    coach::review::{Review, ReviewedGame},
    service::{Code, Error, Result, Service, Turn, coaching::Staff},
    store::{Attempt, Body, ClaimedGame, Ending, GameJob, Handler, Store, StoreError},
};

const MAX_ATTEMPTS: i64 = 5;
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// After the database has rejected even a game's failure, which the next game's would likely share.
const ERROR_PAUSE: Duration = Duration::from_secs(2);
const BEAT_INTERVAL: Duration = Duration::from_millis(750);
/// An attempt is dead after so many intervals in a row without a sign of life, while the database answered.
const SILENT_INTERVALS: usize = 8;

/// A game that has just been reviewed for a player.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub tenant: &'a str,
    pub player: &'a str,
    pub review_id: &'a str,
    pub game: &'a ReviewedGame,
    pub pgn: &'a PgnGame,
    pub settings: Settings,
    pub refresh: Option<Refresh>,
}

/// For a step that waits out an outage, so that an outage costs no finished work. Any other error is not retried.
const UNTIL_IT_IS_BACK: ConstantBuilder =
    ConstantBuilder::new().with_delay(RETRY_INTERVAL).without_max_times();

fn failure(job: &GameJob, cause: &str) -> Ending {
    let at = Some(Box::new(Location { game: Some(job.game as usize), ..Location::default() }));
    let error = Error::new(Code::ReviewFailed, format!("game {} could not be reviewed{cause}", job.game));
    Ending::Failed { error: Body::new(&Error { at, ..error }) }
}

impl Service {
    /// Each tenant has a lane of its own, and the pool shares the cores among the lanes' games.
    pub(in crate::service) async fn work_on_reviews(self: &Arc<Self>, store: &Store) {
        let (service, shared_store) = (self.clone(), store.clone());
        let handler: Handler<GameJob> = Arc::new(move |job, _| {
            // On a task of its own, the game outlives a queue worker that loses its connection.
            let task = service.tasks.spawn(service.clone().run_job(shared_store.clone(), Attempt::new(job)));
            async move { Ok(task.await??) }.boxed()
        });
        store.work(self.limits.workers, self.review_bell.subscribe(), handler).await;
    }

    async fn run_job(self: Arc<Self>, store: Store, attempt: Attempt) -> Result<()> {
        let searched = Arc::new(AtomicUsize::new(0));
        let work = async {
            let Some(claimed) = claim(&store, &attempt, &self.shutdown).await? else { return Ok(()) };
            tokio::select! {
                outcome = self.complete(&store, &attempt.job, claimed, searched.clone()) => outcome,
                () = report_progress(&store, &attempt, &searched) => Ok(()),
                () = self.shutdown.cancelled() => Err(Error::shutting_down()),
            }
        };
        let outcome = match work.await {
            Err(error) if error.code == Code::DatabaseError => {
                let failing =
                    self.shutdown.run_until_cancelled(self.fail_for_database_error(&store, &attempt.job));
                failing.await.unwrap_or_else(|| Err(Error::shutting_down()))
            }
            outcome => outcome,
        };
        if outcome.is_err() {
            store.release_game(&attempt, !self.shutdown.is_cancelled()).await?;
        }
        outcome
    }

    async fn complete(
        &self,
        store: &Store,
        job: &GameJob,
        claimed: ClaimedGame,
        searched: Arc<AtomicUsize>,
    ) -> Result<()> {
        let ending = if claimed.attempts > MAX_ATTEMPTS {
            failure(job, &format!(" in {MAX_ATTEMPTS} attempts"))
        } else {
            self.review_claimed(store, job, claimed, searched).await?
        };
        self.finish(store, job, &ending).await
    }

    async fn finish(&self, store: &Store, job: &GameJob, ending: &Ending) -> Result<()> {
        let finish = || store.finish_game(job, ending, |tenant| self.webhooks.fingerprints(tenant));
        finish.retry(UNTIL_IT_IS_BACK).when(StoreError::is_transient).await?;
        if matches!(ending, Ending::Failed { .. }) {
            metrics::counter!("kibitz_games_failed_total").increment(1);
        }
        self.review_bell.send_replace(());
        Ok(())
    }

    /// Waiting does not end a revoked right or a rejecting trigger, so the game ends and the queue moves on. If the
    /// database rejects that too, the game goes back into the queue.
    async fn fail_for_database_error(&self, store: &Store, job: &GameJob) -> Result<()> {
        let ending = failure(job, ": the database rejected a statement, and the server's log has the cause");
        let outcome = self.finish(store, job, &ending).await;
        if outcome.is_err() {
            sleep(ERROR_PAUSE).await;
        }
        outcome
    }

    async fn review_claimed(
        &self,
        store: &Store,
        job: &GameJob,
        claimed: ClaimedGame,
        searched: Arc<AtomicUsize>,
    ) -> Result<Ending> {
        let ClaimedGame { tenant, player, settings, source, .. } = claimed;
        let (index, settings) = (job.game as usize, settings.read::<Settings>()?);
        let read = move |turn: &Turn| {
            let source: Source = source.read()?;
            Ok((source.refresh, source.into_game(turn)?))
        };
        let (refresh, game) = self.run_accepted(&tenant, read).await?;
        let settings = refresh.map_or(settings, |refresh| refresh.settings);
        let owner = self.limits.cache_owner(&tenant);
        let work_key = settings.work_key(&game, &Staff::new(&self.registry)?.engine, owner);
        let stored = match &work_key {
            Some(key) => {
                (|| store.result_of(key)).retry(UNTIL_IT_IS_BACK).when(StoreError::is_transient).await?
            }
            None => None,
        };
        let earlier = match stored {
            Some(body) => self.run_accepted(&tenant, move |_| Ok(body.read::<Review>().ok())).await?,
            None => None,
        };
        let mut review = match earlier {
            Some(mut earlier) => {
                settings.attach(&mut earlier, index, &game);
                earlier
            }
            None => {
                metrics::counter!("kibitz_games_searched_total").increment(1);
                self.review_game(&tenant, index, &game, settings, searched).await?
            }
        };
        if let Some(player) = &player {
            let (review_id, game, pgn) = (&job.review, &review.game, &game);
            let arrival = Arrival { tenant: &tenant, player, review_id, game, pgn, settings, refresh };
            let warning = self.join_history(arrival).await?;
            set_left_out(&mut review.game.warnings, warning);
        }
        // A review that got less work than was asked for must not serve anyone again.
        let work_key = work_key.filter(|_| !review.game.degraded);
        self.run_accepted(&tenant, move |_| Ok(Ending::Reviewed { result: Body::new(&review), work_key }))
            .await
    }

    /// Outlasts an outage, which would otherwise cost the finished review.
    async fn join_history(&self, arrival: Arrival<'_>) -> Result<Option<Warning>> {
        let is_transient = |error: &Error| matches!(error.code, Code::DatabaseUnavailable | Code::QueueFull);
        (|| self.add_to_history(arrival)).retry(UNTIL_IT_IS_BACK).when(is_transient).await
    }
}

/// `None` once the game is finished or gone.
///
/// A shutdown waits for the statement under way. Dropped, it could land after the release that should undo it.
async fn claim(
    store: &Store,
    attempt: &Attempt,
    shutdown: &CancellationToken,
) -> Result<Option<ClaimedGame>> {
    let mut last_beats = None;
    while !shutdown.is_cancelled() {
        match store.claim_game(attempt, last_beats).await {
            Ok(Some(claimed)) => return Ok(Some(claimed)),
            Ok(None) => match shutdown.run_until_cancelled(await_silence(store, &attempt.job)).await {
                Some(Ok(None)) => return Ok(None),
                silence => last_beats = silence.transpose()?.flatten(),
            },
            Err(error) if error.is_transient() => sleep(RETRY_INTERVAL).await,
            Err(error) => return Err(error.into()),
        }
    }
    Err(Error::shutting_down())
}

/// The count at which the holder's signs of life stop. `None` once the game is finished or gone.
async fn await_silence(store: &Store, job: &GameJob) -> Result<Option<i64>> {
    let (mut last_beats, mut silent_intervals) = (None, 0);
    while silent_intervals < SILENT_INTERVALS {
        match store.game_beats(job).await {
            Ok(None) => return Ok(None),
            Ok(beats) if beats == last_beats => silent_intervals += 1,
            Ok(beats) => (last_beats, silent_intervals) = (beats, 0),
            Err(error) if error.is_transient() => silent_intervals = 0,
            Err(error) => return Err(error.into()),
        }
        sleep(BEAT_INTERVAL).await;
    }
    Ok(last_beats)
}

/// Ends when the game has been deleted, or taken over.
async fn report_progress(store: &Store, attempt: &Attempt, searched: &AtomicUsize) {
    loop {
        sleep(BEAT_INTERVAL).await;
        if matches!(store.note_progress(attempt, searched.load(Relaxed) as i64).await, Ok(false)) {
            return;
        }
    }
}
