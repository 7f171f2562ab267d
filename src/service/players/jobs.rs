//! Running the durable jobs of players. A job may run twice, and takes effect once.

use super::Players;
use std::sync::Arc;

use futures_util::FutureExt;

use crate::{
    service::{Error, Result, jobs::retry_transient},
    store::{Handler, PlayerJob, PlayerWork},
};

const MAX_ATTEMPTS: usize = 5;

impl Players {
    pub(in crate::service) async fn run_jobs(&self) {
        let players = self.clone();
        let handler: Handler<PlayerJob> = Arc::new(move |job, attempt| {
            // On a task of its own, the job outlives a queue worker that loses its connection.
            let task = players.jobs.tasks.spawn(players.clone().run_player_job(job, attempt));
            async move { Ok(task.await??) }.boxed()
        });
        let jobs = self.store.work(self.limits.workers, self.jobs.subscribe(), handler);
        tokio::join!(jobs, self.upgrade_all_players());
    }

    async fn run_player_job(self, job: PlayerJob, attempt: usize) -> Result<()> {
        let work = retry_transient(|| self.do_player_job(&job, attempt));
        let outcome =
            self.jobs.shutdown.run_until_cancelled(work).await.unwrap_or_else(|| Err(Error::shutting_down()));
        self.jobs.notify();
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
}
