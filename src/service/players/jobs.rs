//! Running the durable jobs of players, and waiting for them. A job may run twice, and takes effect once.

use std::{sync::Arc, time::Duration};

use backon::{ConstantBuilder, Retryable};
use futures_util::FutureExt;
use tokio::time::{Instant, timeout_at};

use crate::{
    service::{Code, Error, Result, Service},
    store::{Handler, PlayerJob, PlayerWork, Store},
};

const MAX_ATTEMPTS: usize = 5;
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// How soon another replica's progress is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Waits out an outage of the database. Any other error ends the step.
pub(super) async fn through_outages<T, F: Future<Output = Result<T>>>(step: impl FnMut() -> F) -> Result<T> {
    let policy = ConstantBuilder::new().with_delay(RETRY_INTERVAL).without_max_times();
    step.retry(policy).when(|error: &Error| error.code == Code::DatabaseUnavailable).await
}

impl Service {
    pub(in crate::service) async fn work_on_players(self: &Arc<Self>, store: &Store) {
        let service = self.clone();
        let handler: Handler<PlayerJob> = Arc::new(move |job, attempt| {
            // On a task of its own, the job outlives a queue worker that loses its connection.
            let task = service.tasks.spawn(service.clone().run_player_job(job, attempt));
            async move { Ok(task.await??) }.boxed()
        });
        let jobs = store.work(self.limits.workers, self.review_bell.subscribe(), handler);
        tokio::join!(jobs, self.upgrade_all_players());
    }

    async fn run_player_job(self: Arc<Self>, job: PlayerJob, attempt: usize) -> Result<()> {
        let work = through_outages(|| self.do_player_job(&job, attempt));
        let outcome =
            self.shutdown.run_until_cancelled(work).await.unwrap_or_else(|| Err(Error::shutting_down()));
        self.review_bell.send_replace(());
        outcome
    }

    /// A name's games are never given up, since nothing else would bring them in. They wait until the error is mended.
    async fn do_player_job(&self, job: &PlayerJob, attempt: usize) -> Result<()> {
        if let PlayerWork::CheckRepertoire { side } = &job.work
            && attempt > MAX_ATTEMPTS
        {
            tracing::error!("the check of a repertoire has failed too often, and was given up");
            return self.fail_repertoire(job.player, side, job.revision).await;
        }
        let Some(player) = self.player_by_key(job.player).await? else { return Ok(()) };
        self.upgrade_player(&player).await?;
        match &job.work {
            PlayerWork::CheckRepertoire { side } => self.check_repertoire(&player, side, job.revision).await,
            PlayerWork::JoinLeftOut => self.join_left_out(&player, job.revision).await,
        }
    }

    /// Reads until what it reads `is_finished`, for `wait` at most.
    pub(super) async fn await_job<T, F: Future<Output = Result<T>>>(
        &self,
        wait: Duration,
        read: impl Fn() -> F,
        is_finished: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let (mut bell, until) = (self.review_bell.subscribe(), Instant::now() + wait);
        loop {
            let state = read().await?;
            if is_finished(&state) || Instant::now() >= until || self.shutdown.is_cancelled() {
                return Ok(state);
            }
            _ = timeout_at(until.min(Instant::now() + POLL_INTERVAL), bell.changed()).await;
        }
    }
}
