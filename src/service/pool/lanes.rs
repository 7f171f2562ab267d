//! Which jobs have a thread, and which wait for one. No threads here, only decisions.

use std::{
    collections::VecDeque,
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use super::{Class, Order, Turn};
use crate::search::Memory;

pub type Work = Box<dyn FnOnce(&Turn, &mut Memory) + Send>;

pub struct Job {
    pub order: Order,
    pub submitted: Instant,
    pub cancelled: Arc<AtomicBool>,
    pub work: Work,
}

impl Job {
    pub fn new(order: Order, work: Work) -> Self {
        Self { order, submitted: Instant::now(), cancelled: Arc::default(), work }
    }
}

struct Running {
    id: u64,
    started: Instant,
    deadline: Option<Instant>,
    /// Told to finish, so its thread will soon be free.
    is_ending: bool,
}

/// One tenant's jobs of one class.
struct Lane {
    class: Class,
    tenant: Arc<str>,
    running: Vec<Running>,
    /// Timed jobs by deadline, the others by arrival.
    waiting: VecDeque<Job>,
}

impl Lane {
    fn is_for(&self, class: Class, tenant: &str) -> bool {
        self.class == class && *self.tenant == *tenant
    }

    /// Timed and patient searches count against one queue, and chores against another.
    fn is_in_queue(&self, class: Class, tenant: Option<&str>) -> bool {
        let is_search = |class| matches!(class, Class::Timed | Class::Patient);
        (self.class == class || (is_search(self.class) && is_search(class)))
            && tenant.is_none_or(|tenant| *self.tenant == *tenant)
    }
}

pub struct Lanes {
    cores: usize,
    /// Only those that hold a job.
    lanes: Vec<Lane>,
    last_id: u64,
}

impl Lanes {
    pub fn new(cores: usize) -> Self {
        Self { cores, lanes: Vec::new(), last_id: 0 }
    }

    fn lane(&self, order: &Order) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.is_for(order.class, &order.tenant))
    }

    /// How many of a tenant's jobs may have a thread: those that others leave unused, and an equal share at
    /// the least. A newcomer gets its share at once, on top, since a job that has begun cannot give its thread up.
    fn threads_of(&self, class: Class, tenant: &str) -> usize {
        let threads = if class == Class::Background { self.cores } else { 2 * self.cores };
        let others = || self.lanes.iter().filter(|lane| lane.class == class && *lane.tenant != *tenant);
        let unused = threads.saturating_sub(others().map(|lane| lane.running.len()).sum());
        unused.max(threads.div_ceil(others().count() + 1))
    }

    pub fn has_thread_for(&self, order: &Order) -> bool {
        self.lane(order).is_none_or(|lane| lane.running.len() < self.threads_of(order.class, &order.tenant))
    }

    pub fn push(&mut self, job: Job) {
        let Order { class, ref tenant, deadline } = job.order;
        let index = self.lanes.iter().position(|lane| lane.is_for(class, tenant)).unwrap_or_else(|| {
            self.lanes.push(Lane {
                class,
                tenant: tenant.clone(),
                running: Vec::new(),
                waiting: VecDeque::new(),
            });
            self.lanes.len() - 1
        });
        let waiting = &mut self.lanes[index].waiting;
        let goes_before = |other: &Job| class != Class::Timed || other.order.deadline <= deadline;
        waiting.insert(waiting.partition_point(goes_before), job);
    }

    /// The next job that may have a thread, and its id until [`Self::finish`].
    pub fn take(&mut self, now: Instant) -> Option<(u64, Job)> {
        let may_start = |lane: &Lane| lane.waiting.front().is_some_and(|job| self.has_thread_for(&job.order));
        let startable = self.lanes.iter().enumerate().filter(|(_, lane)| may_start(lane));
        let (index, _) = startable.min_by_key(|(_, lane)| lane.running.len())?;
        let lane = &mut self.lanes[index];
        let job = lane.waiting.pop_front()?;
        self.last_id += 1;
        lane.running.push(Running {
            id: self.last_id,
            started: now,
            deadline: job.order.deadline,
            is_ending: false,
        });
        Some((self.last_id, job))
    }

    pub fn mark_ending(&mut self, id: u64) {
        let running = self.lanes.iter_mut().flat_map(|lane| &mut lane.running);
        running.filter(|job| job.id == id).for_each(|job| job.is_ending = true);
    }

    pub fn finish(&mut self, id: u64) {
        self.lanes.iter_mut().for_each(|lane| lane.running.retain(|job| job.id != id));
        self.drop_empty_lanes();
    }

    /// Takes the job with this flag out, if it still waits.
    pub fn withdraw(&mut self, cancelled: &Arc<AtomicBool>) -> Option<Job> {
        let job = self.lanes.iter_mut().find_map(|lane| {
            lane.waiting.remove(lane.waiting.iter().position(|job| Arc::ptr_eq(&job.cancelled, cancelled))?)
        });
        self.drop_empty_lanes();
        job
    }

    fn drop_empty_lanes(&mut self) {
        self.lanes.retain(|lane| !lane.running.is_empty() || !lane.waiting.is_empty());
    }

    /// The length of the queue that `class` counts against: one tenant's part, or everyone's.
    pub fn waiting(&self, class: Class, tenant: Option<&str>) -> usize {
        self.lanes.iter().filter(|lane| lane.is_in_queue(class, tenant)).map(|lane| lane.waiting.len()).sum()
    }

    /// When that queue is likely to move up. A job with no time of its own is expected to run as long again as it has.
    pub fn time_until_room(&self, class: Class, tenant: Option<&str>, now: Instant) -> Duration {
        let time_left = |lane: &Lane, job: &Running| {
            let end = if lane.class == Class::Timed {
                self.lane_share_ends(lane, job.started)
            } else {
                Some(now + now.saturating_duration_since(job.started))
            };
            Some([end, job.deadline].into_iter().flatten().min()?.saturating_duration_since(now))
        };
        let blocked =
            self.lanes.iter().filter(|lane| lane.is_in_queue(class, tenant) && !lane.waiting.is_empty());
        let times = blocked.flat_map(|lane| lane.running.iter().filter_map(|job| time_left(lane, job)));
        times.min().unwrap_or_default()
    }

    /// When a timed search that began at `started` must end, for each one that waits behind it to get as long
    /// before its deadline. Other tenants' searches do not wait behind it.
    pub fn share_ends(&self, order: &Order, started: Instant) -> Option<Instant> {
        self.lane_share_ends(self.lane(order).filter(|lane| lane.class == Class::Timed)?, started)
    }

    fn lane_share_ends(&self, lane: &Lane, started: Instant) -> Option<Instant> {
        let threads = self.threads_of(lane.class, &lane.tenant);
        let coming_free = threads.saturating_sub(lane.running.iter().filter(|job| !job.is_ending).count());
        let end = |(place, job): (usize, &Job)| {
            let rounds = (place / threads + 2) as u32;
            Some(started + job.order.deadline?.saturating_duration_since(started) / rounds)
        };
        lane.waiting.iter().skip(coming_free).enumerate().filter_map(end).min()
    }
}
