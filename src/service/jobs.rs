//! What this replica's durable jobs share: the signal that one has changed, the shutdown, and their retry policy.

use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{Code, Error, Result};

/// How soon another replica's progress is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub struct Jobs {
    /// Cancelled when the server begins to stop.
    pub shutdown: CancellationToken,
    /// The server waits for these before it exits.
    pub tasks: TaskTracker,
    changed: watch::Sender<()>,
}

impl Jobs {
    /// Says that this replica has added or finished a job, which spares workers and requests the wait for their next poll.
    pub fn notify(&self) {
        self.changed.send_replace(());
    }

    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// Reads until `is_ready` accepts what was read, for `wait` at most, and returns the last reading.
    pub async fn poll_until<T, F: Future<Output = Result<T>>>(
        &self,
        wait: Duration,
        read: impl Fn() -> F,
        is_ready: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let (mut changes, until) = (self.subscribe(), Instant::now() + wait);
        loop {
            let state = read().await?;
            if is_ready(&state) || Instant::now() >= until || self.shutdown.is_cancelled() {
                return Ok(state);
            }
            _ = timeout_at(until.min(Instant::now() + POLL_INTERVAL), changes.changed()).await;
        }
    }
}

/// Retries a job's step while the database is down or the pool is full, so that neither costs finished work. Any other
/// error ends the step.
pub async fn retry_transient<T, F: Future<Output = Result<T>>>(step: impl FnMut() -> F) -> Result<T> {
    let policy = ConstantBuilder::new().with_delay(RETRY_INTERVAL).without_max_times();
    let is_transient = |error: &Error| matches!(error.code, Code::DatabaseUnavailable | Code::QueueFull);
    step.retry(policy).when(is_transient).await
}
