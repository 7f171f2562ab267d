//! The cores, and all heavy work that wants one.
//!
//! A job first waits in its caller's queue for a thread (`queues`). Every caller with work has a thread in each
//! class, so nobody waits for another tenant's job to end. The thread then runs only while it holds a core
//! (`cores`), which it offers back at its checkpoints (`context`).

mod bulk;
mod context;
mod cores;
mod queues;
mod tables;
#[cfg(test)]
mod tests;
mod threads;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

pub use context::{FULL_TIME_SHARE, JobContext};
use cores::Cores;
use parking_lot::Mutex;
use queues::{Job, Queues};
use tables::Tables;
use threads::Threads;
use tokio::sync::oneshot;

use super::{CallerGroup, CallerId, Code, Error, Limits, Result, Shares, usage::Meter};
use crate::search::{self, Memory};

/// Enough for the deepest variations.
const BULK_STACK_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Must answer by its deadline, and is shortened under load.
    Timed,
    /// Limited by nodes or depth; waits its turn.
    FixedEffort,
    /// Work that is no search, such as reading PGN.
    Bulk,
    /// Reviews: they get what is left, and a small share at the least.
    Background,
}

impl Class {
    /// As the metrics show it.
    fn name(self) -> &'static str {
        match self {
            Self::Timed => "timed",
            Self::FixedEffort => "patient",
            Self::Bulk => "chore",
            Self::Background => "background",
        }
    }
}

pub struct JobSpec {
    pub class: Class,
    pub caller: CallerId,
    pub deadline: Option<Instant>,
}

/// Every decision is taken under one lock.
struct Schedule {
    queues: Queues,
    cores: Cores,
    tables: Tables,
}

struct Shared {
    schedule: Mutex<Schedule>,
    search_threads: Threads,
    bulk_threads: Threads,
    usage: Meter,
    /// The time on a core after which a token's search by nodes or depth is stopped.
    token_search_time: Duration,
}

/// A handle, which is cheap to clone.
#[derive(Clone)]
pub struct Pool {
    shared: Arc<Shared>,
    queue_shares: Shares,
}

/// Withdraws or stops the job when its caller goes away.
struct CancelOnDrop {
    shared: Arc<Shared>,
    cancelled: Arc<AtomicBool>,
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.cancelled.store(true, Relaxed);
        let withdrawn = self.shared.schedule.lock().queues.withdraw(&self.cancelled);
        // Outside the lock: the work may own another job's ticket.
        drop(withdrawn);
        self.shared.start_jobs(&mut self.shared.schedule.lock());
    }
}

impl Pool {
    pub fn start(limits: &Limits, usage: Meter) -> std::io::Result<Self> {
        let schedule = Schedule {
            queues: Queues::new(limits.workers),
            cores: Cores::new(limits.workers),
            tables: Tables::new(limits.hash_memory_bytes(), limits.workers),
        };
        let shared = Shared {
            schedule: Mutex::new(schedule),
            search_threads: Threads::new("search", search::STACK_BYTES)?,
            bulk_threads: Threads::new("chore", BULK_STACK_BYTES)?,
            usage,
            token_search_time: Duration::from_millis(limits.max_token_movetime_ms),
        };
        Ok(Self { shared: Arc::new(shared), queue_shares: limits.shares_of(limits.max_queue) })
    }

    /// Queues `work`, or refuses at once if it would have to wait in a full queue. Dropping the future stops the work.
    pub fn submit<T, F>(
        &self,
        spec: JobSpec,
        work: F,
    ) -> Result<impl Future<Output = Result<T>> + Send + use<T, F>>
    where
        T: Send + 'static,
        F: FnOnce(&JobContext, &mut Memory) -> T + Send + 'static,
    {
        let mut schedule = self.shared.schedule.lock();
        let queues = &schedule.queues;
        if spec.class != Class::Background && !queues.has_thread_for(&spec) {
            let is_full =
                |group: &CallerGroup| queues.waiting(spec.class, group) >= self.queue_shares.of(group);
            if let Some(group) = spec.caller.groups().into_iter().find(is_full) {
                let wait = queues.time_until_free(spec.class, &group, Instant::now());
                return Err(Error::new(
                    Code::QueueFull,
                    "too much work is waiting for a core; try again shortly",
                )
                .retry_after(wait));
            }
        }
        Ok(self.shared.enqueue(&mut schedule, spec, work))
    }

    /// As [`Self::submit`], for the later steps of something that was accepted and so may not be refused.
    pub fn submit_accepted<T, F>(
        &self,
        spec: JobSpec,
        work: F,
    ) -> impl Future<Output = Result<T>> + Send + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&JobContext, &mut Memory) -> T + Send + 'static,
    {
        self.shared.enqueue(&mut self.shared.schedule.lock(), spec, work)
    }

    /// Whether such a job would start at once.
    pub fn has_thread_for(&self, spec: &JobSpec) -> bool {
        self.shared.schedule.lock().queues.has_thread_for(spec)
    }

    /// Searches that wait for a thread, and cores in use.
    pub fn load(&self) -> (usize, usize) {
        let schedule = self.shared.schedule.lock();
        (schedule.queues.waiting(Class::Timed, &CallerGroup::Everyone), schedule.cores.busy())
    }
}

impl Shared {
    fn enqueue<T, F>(
        self: &Arc<Self>,
        schedule: &mut Schedule,
        spec: JobSpec,
        work: F,
    ) -> impl Future<Output = Result<T>> + Send + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&JobContext, &mut Memory) -> T + Send + 'static,
    {
        let (reply, answer) = oneshot::channel();
        let job = Job::new(spec, Box::new(move |context, memory| _ = reply.send(work(context, memory))));
        let ticket = CancelOnDrop { shared: self.clone(), cancelled: job.cancelled.clone() };
        schedule.queues.push(job);
        self.start_jobs(schedule);
        async move {
            let _ticket = ticket;
            answer.await.map_err(|_| Error::internal("a job of the pool panicked"))
        }
    }

    fn start_jobs(self: &Arc<Self>, schedule: &mut Schedule) {
        while let Some((id, job)) = schedule.queues.take(Instant::now()) {
            let (threads, memory) = match job.spec.class {
                Class::Bulk => (&self.bulk_threads, None),
                _ => (&self.search_threads, schedule.tables.take_spare()),
            };
            let shared = self.clone();
            threads.spawn(move || shared.run(id, job, memory.unwrap_or_default()));
        }
    }

    fn run(self: Arc<Self>, id: u64, job: Job, mut memory: Memory) {
        metrics::counter!("kibitz_jobs_total", "class" => job.spec.class.name()).increment(1);
        let context = JobContext::begin(&self, id, job.spec, job.cancelled, job.submitted);
        if context.checkpoint().is_ok() {
            // The reply channel is dropped in the unwinding, which fails that request alone.
            _ = catch_unwind(AssertUnwindSafe(|| (job.work)(&context, &mut memory)));
        }
        context.end(memory);
        self.start_jobs(&mut self.schedule.lock());
    }
}
