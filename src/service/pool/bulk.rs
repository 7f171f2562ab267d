//! Heavy work that is no search. It runs on the pool, is charged to its caller and stops when that leaves.

use super::{Class, JobContext, JobSpec, Pool};
use crate::{
    chess::pgn::ShouldStop,
    service::{CallerId, Result},
};

/// So few bytes of text are read in well under a millisecond, which is not worth a thread.
const LIGHT_BYTES: usize = 4_096;

fn bulk_job(caller: impl Into<CallerId>) -> JobSpec {
    JobSpec { class: Class::Bulk, caller: caller.into(), deadline: None }
}

impl Pool {
    /// Runs `work` on a core, or refuses if the caller has too much waiting. `work` should call
    /// [`JobContext::checkpoint`] every few milliseconds, and must never wait for a client or the database.
    pub async fn run<T: Send + 'static>(
        &self,
        caller: impl Into<CallerId>,
        work: impl FnOnce(&JobContext) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.submit(bulk_job(caller), |context, _| work(context))?.await?
    }

    /// As [`Self::run`], but never refused: for the later steps of a download or of a stored job.
    pub async fn run_accepted<T: Send + 'static>(
        &self,
        caller: impl Into<CallerId>,
        work: impl FnOnce(&JobContext) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.submit_accepted(bulk_job(caller), |context, _| work(context)).await?
    }

    /// Reads `bytes` of a request's text: on the spot if they are few, else as [`Self::run`] does, with
    /// its checkpoint in the form that the PGN reader takes.
    pub async fn read_text<T: Send + 'static>(
        &self,
        caller: impl Into<CallerId>,
        bytes: usize,
        read: impl FnOnce(ShouldStop) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if bytes <= LIGHT_BYTES {
            return read(&|| false);
        }
        self.run(caller, |context| read(&|| context.checkpoint().is_err())).await
    }
}
