//! The cores, and all heavy work that wants one.
//!
//! A job first waits in its caller's lane for a thread (`lanes`). Every caller with work has a thread in each
//! class, so nobody waits for another caller's job to end. The thread then runs only while it holds a core
//! (`cores`), which it offers back at its checkpoints (`turn`).

mod bulk;
mod cores;
mod lanes;
mod tables;
#[cfg(test)]
mod tests;
mod threads;
mod turn;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use cores::Cores;
use lanes::{Job, Lanes};
use parking_lot::Mutex;
use tables::Tables;
use threads::Threads;
use tokio::sync::oneshot;
pub use turn::{FULL_TIME_SHARE, Turn};

use super::{CallerGroup, CallerId, Code, Error, Limits, Result, Shares, usage::Meter};
use crate::search::{self, Memory};

/// Enough for the deepest variations.
const CHORE_STACK_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Must answer by its deadline, and is shortened under load.
    Timed,
    /// Limited by nodes or depth; waits its turn.
    Patient,
    /// Work that is no search, such as reading PGN.
    Chore,
    /// Reviews: they get what is left, and a small share at the least.
    Background,
}

impl Class {
    fn name(self) -> &'static str {
        match self {
            Self::Timed => "timed",
            Self::Patient => "patient",
            Self::Chore => "chore",
            Self::Background => "background",
        }
    }
}

pub struct Order {
    pub class: Class,
    pub caller: CallerId,
    pub deadline: Option<Instant>,
}

/// Every decision is taken under one lock.
struct Schedule {
    lanes: Lanes,
    cores: Cores,
    tables: Tables,
}

struct Shared {
    schedule: Mutex<Schedule>,
    search_threads: Threads,
    chore_threads: Threads,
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
struct Ticket {
    shared: Arc<Shared>,
    cancelled: Arc<AtomicBool>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.cancelled.store(true, Relaxed);
        let withdrawn = self.shared.schedule.lock().lanes.withdraw(&self.cancelled);
        // Outside the lock: the work may own another job's ticket.
        drop(withdrawn);
        self.shared.start_jobs(&mut self.shared.schedule.lock());
    }
}

impl Pool {
    pub fn start(limits: &Limits, usage: Meter) -> std::io::Result<Self> {
        let schedule = Schedule {
            lanes: Lanes::new(limits.workers),
            cores: Cores::new(limits.workers),
            tables: Tables::new(limits.hash_memory_bytes(), limits.workers),
        };
        let shared = Shared {
            schedule: Mutex::new(schedule),
            search_threads: Threads::new("search", search::STACK_BYTES)?,
            chore_threads: Threads::new("chore", CHORE_STACK_BYTES)?,
            usage,
            token_search_time: Duration::from_millis(limits.max_token_movetime_ms),
        };
        Ok(Self { shared: Arc::new(shared), queue_shares: limits.shares_of(limits.max_queue) })
    }

    /// Queues `work`, or refuses at once if it would have to wait in a full queue. Dropping the future stops the work.
    pub fn submit<T, F>(
        &self,
        order: Order,
        work: F,
    ) -> Result<impl Future<Output = Result<T>> + Send + use<T, F>>
    where
        T: Send + 'static,
        F: FnOnce(&Turn, &mut Memory) -> T + Send + 'static,
    {
        let mut schedule = self.shared.schedule.lock();
        let lanes = &schedule.lanes;
        if order.class != Class::Background && !lanes.has_thread_for(&order) {
            let is_full =
                |group: &CallerGroup| lanes.waiting(order.class, group) >= self.queue_shares.of(group);
            if let Some(group) = order.caller.groups().into_iter().find(is_full) {
                let wait = lanes.time_until_room(order.class, &group, Instant::now());
                return Err(Error::new(
                    Code::QueueFull,
                    "too much work is waiting for a core; try again shortly",
                )
                .retry_after(wait));
            }
        }
        Ok(self.shared.enqueue(&mut schedule, order, work))
    }

    /// As [`Self::submit`], for the later steps of something that was accepted and so may not be refused.
    pub fn submit_accepted<T, F>(
        &self,
        order: Order,
        work: F,
    ) -> impl Future<Output = Result<T>> + Send + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&Turn, &mut Memory) -> T + Send + 'static,
    {
        self.shared.enqueue(&mut self.shared.schedule.lock(), order, work)
    }

    /// Whether such a job would start at once.
    pub fn has_thread_for(&self, order: &Order) -> bool {
        self.shared.schedule.lock().lanes.has_thread_for(order)
    }

    /// Searches that wait for a thread, and cores in use.
    pub fn load(&self) -> (usize, usize) {
        let schedule = self.shared.schedule.lock();
        (schedule.lanes.waiting(Class::Timed, &CallerGroup::Everyone), schedule.cores.busy())
    }
}

impl Shared {
    fn enqueue<T, F>(
        self: &Arc<Self>,
        schedule: &mut Schedule,
        order: Order,
        work: F,
    ) -> impl Future<Output = Result<T>> + Send + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&Turn, &mut Memory) -> T + Send + 'static,
    {
        let (reply, answer) = oneshot::channel();
        let job = Job::new(order, Box::new(move |turn, memory| _ = reply.send(work(turn, memory))));
        let ticket = Ticket { shared: self.clone(), cancelled: job.cancelled.clone() };
        schedule.lanes.push(job);
        self.start_jobs(schedule);
        async move {
            let _ticket = ticket;
            answer.await.map_err(|_| Error::internal("a job of the pool panicked"))
        }
    }

    fn start_jobs(self: &Arc<Self>, schedule: &mut Schedule) {
        while let Some((id, job)) = schedule.lanes.take(Instant::now()) {
            let (threads, memory) = match job.order.class {
                Class::Chore => (&self.chore_threads, None),
                _ => (&self.search_threads, schedule.tables.take_spare()),
            };
            let shared = self.clone();
            threads.spawn(move || shared.run(id, job, memory.unwrap_or_default()));
        }
    }

    fn run(self: Arc<Self>, id: u64, job: Job, mut memory: Memory) {
        metrics::counter!("kibitz_jobs_total", "class" => job.order.class.name()).increment(1);
        let turn = Turn::begin(&self, id, job.order, job.cancelled, job.submitted);
        if turn.checkpoint().is_ok() {
            // The reply channel is dropped in the unwinding, which fails that request alone.
            _ = catch_unwind(AssertUnwindSafe(|| (job.work)(&turn, &mut memory)));
        }
        turn.end(memory);
        self.start_jobs(&mut self.schedule.lock());
    }
}
