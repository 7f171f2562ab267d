//! Who goes next, and for how long. No threads here, only decisions.

use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use super::{Class, Order, Turn};
use crate::search::Memory;

pub type Work = Box<dyn FnOnce(&Turn, &mut Memory) + Send>;

pub struct Job {
    pub order: Order,
    pub cancelled: Arc<AtomicBool>,
    pub work: Work,
}

#[derive(Default)]
pub struct Schedule {
    pub cores: usize,
    pub free_cores: usize,
    /// The turns that wait for a core, next first.
    pub core_line: VecDeque<(u64, Class)>,
    /// Timed threads that are idle, or have been told to finish and soon will be.
    pub timed_threads_coming_free: usize,
    /// Reused last in, first out, so that a quiet server touches few of them.
    pub spare_memories: [Vec<Memory>; 3],
    pub closed: bool,
    queues: [VecDeque<Job>; 3],
    last_served: HashMap<Arc<str>, u64>,
    counter: u64,
}

impl Schedule {
    pub fn new(cores: usize) -> Self {
        Self {
            cores,
            free_cores: cores,
            timed_threads_coming_free: Class::Timed.threads(cores),
            ..Self::default()
        }
    }

    pub fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    /// Timed jobs are kept by deadline, the others by arrival.
    pub fn push(&mut self, job: Job) {
        let queue = &mut self.queues[job.order.class as usize];
        let goes_before =
            |other: &Job| job.order.class != Class::Timed || other.order.deadline <= job.order.deadline;
        queue.insert(queue.partition_point(goes_before), job);
    }

    /// The earliest deadline, or the oldest job of the tenant who was served longest ago.
    pub fn take(&mut self, class: Class) -> Option<Job> {
        let queue = &mut self.queues[class as usize];
        if class == Class::Timed {
            return queue.pop_front().inspect(|_| self.timed_threads_coming_free -= 1);
        }
        let index = (0..queue.len()).min_by_key(|&index| self.last_served.get(&queue[index].order.tenant))?;
        let job = queue.remove(index)?;
        let number = self.next_number();
        self.last_served.insert(job.order.tenant.clone(), number);
        Some(job)
    }

    pub fn drop_cancelled(&mut self) {
        self.queues.iter_mut().for_each(|queue| queue.retain(|job| !job.cancelled.load(Relaxed)));
    }

    /// Everyone's, and the tenant's.
    pub fn interactive_waiting(&self, tenant: &str) -> (usize, usize) {
        let waiting = || self.queues[..Class::Background as usize].iter().flatten();
        (waiting().count(), waiting().filter(|job| &*job.order.tenant == tenant).count())
    }

    /// When a timed search that began at `started` must end, for each waiting one to get as long before its deadline.
    pub fn share_ends(&self, started: Instant) -> Option<Instant> {
        let threads = Class::Timed.threads(self.cores);
        let unprovided = self.queues[Class::Timed as usize].iter().skip(self.timed_threads_coming_free);
        let end = |(place, job): (usize, &Job)| {
            Some(
                started
                    + job.order.deadline?.saturating_duration_since(started) / (place / threads + 2) as u32,
            )
        };
        unprovided.enumerate().filter_map(end).min()
    }
}
