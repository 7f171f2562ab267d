//! A fixed set of search threads that share a smaller number of cores.
//!
//! Each class of work has its own threads and queue, so that none can lock another out. A thread runs only
//! while it holds a core, and hands it on at the search's checkpoints. Timed searches also end early
//! enough for everyone who waits to get an equal share before their deadlines.

mod schedule;
#[cfg(test)]
mod tests;
mod turn;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use parking_lot::{Condvar, Mutex};
use schedule::{Job, Schedule};
use tokio::sync::oneshot;
pub use turn::Turn;

use super::{Code, Error, Result};
use crate::search::{self, Memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Must answer by its deadline, and is shortened under load.
    Timed,
    /// Limited by nodes or depth; waits its turn.
    Patient,
    /// Reviews: they get what is left.
    Background,
}

impl Class {
    const ALL: [Self; 3] = [Self::Timed, Self::Patient, Self::Background];

    fn threads(self, cores: usize) -> usize {
        if self == Self::Background { cores } else { 2 * cores }
    }
}

pub struct Order {
    pub class: Class,
    pub tenant: Arc<str>,
    pub deadline: Option<Instant>,
}

struct Shared {
    schedule: Mutex<Schedule>,
    /// One for each class.
    work_arrived: [Condvar; 3],
    core_freed: Condvar,
}

pub struct Pool {
    shared: Arc<Shared>,
    capacity: usize,
    tenant_capacity: usize,
}

/// Withdraws or stops the job when its caller goes away.
struct Ticket {
    shared: Arc<Shared>,
    cancelled: Arc<AtomicBool>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.cancelled.store(true, Relaxed);
        self.shared.schedule.lock().drop_cancelled();
    }
}

impl Pool {
    pub fn start(cores: usize, capacity: usize, tenant_capacity: usize) -> std::io::Result<Self> {
        let shared = Arc::new(Shared {
            schedule: Mutex::new(Schedule::new(cores)),
            work_arrived: Default::default(),
            core_freed: Condvar::new(),
        });
        let pool = Self { shared, capacity, tenant_capacity };
        for class in Class::ALL {
            for _ in 0..class.threads(cores) {
                let shared = pool.shared.clone();
                search::thread_builder().spawn(move || serve(&shared, class))?;
            }
        }
        Ok(pool)
    }

    /// Queues `work`, or refuses at once. Dropping the future stops the work.
    pub fn submit<T, F>(
        &self,
        order: Order,
        work: F,
    ) -> Result<impl Future<Output = Result<T>> + Send + use<T, F>>
    where
        T: Send + 'static,
        F: FnOnce(&Turn, &mut Memory) -> T + Send + 'static,
    {
        let (reply, answer) = oneshot::channel();
        let (class, cancelled) = (order.class, Arc::new(AtomicBool::new(false)));
        let mut schedule = self.shared.schedule.lock();
        let (everyones, tenants) = schedule.interactive_waiting(&order.tenant);
        if class != Class::Background && (everyones >= self.capacity || tenants >= self.tenant_capacity) {
            return Err(Error::new(Code::QueueFull, "too many searches are waiting; try again shortly"));
        }
        schedule.push(Job {
            order,
            cancelled: cancelled.clone(),
            work: Box::new(move |turn, memory| _ = reply.send(work(turn, memory))),
        });
        drop(schedule);
        self.shared.work_arrived[class as usize].notify_one();

        let ticket = Ticket { shared: self.shared.clone(), cancelled };
        Ok(async move {
            let _ticket = ticket;
            answer.await.map_err(|_| Error::internal("a search panicked"))
        })
    }

    /// Searches that wait for a thread, and cores in use.
    pub fn load(&self) -> (usize, usize) {
        let schedule = self.shared.schedule.lock();
        (schedule.interactive_waiting("").0, schedule.cores - schedule.free_cores)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.schedule.lock().closed = true;
        self.shared.work_arrived.iter().for_each(|signal| _ = signal.notify_all());
    }
}

fn serve(shared: &Shared, class: Class) {
    while let Some((job, mut memory)) = next_job(shared, class) {
        let turn = Turn::begin(shared, job.order, job.cancelled);
        // The reply channel is dropped in the unwinding, which fails that request alone.
        _ = catch_unwind(AssertUnwindSafe(|| (job.work)(&turn, &mut memory)));
        turn.end(memory);
    }
}

fn next_job(shared: &Shared, class: Class) -> Option<(Job, Memory)> {
    let mut schedule = shared.schedule.lock();
    while !schedule.closed {
        if let Some(job) = schedule.take(class) {
            let spare = schedule.spare_memories[class as usize].pop();
            drop(schedule);
            return Some((job, spare.unwrap_or_default()));
        }
        shared.work_arrived[class as usize].wait(&mut schedule);
    }
    None
}
