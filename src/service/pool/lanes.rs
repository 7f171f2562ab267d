//! Which jobs have a thread, and which wait for one. No threads here, only decisions.
//!
//! A class's threads are divided equally among the tenants that have work in it, and a tenant's among its callers.
//! What one leaves unused, the others may use. A newcomer gets its share at once, on top, since a job that has begun
//! cannot give its thread up.

use std::{
    collections::VecDeque,
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use super::{Class, Order, Turn};
use crate::{
    search::Memory,
    service::{CallerGroup, CallerId},
};

/// For all of one tenant's tokens in one class. There may be any number of tokens, and each thread costs memory.
const TOKEN_THREADS_PER_CORE: usize = 8;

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

    /// Timed jobs wait in the order of their deadlines, and the others in the order of their arrival.
    fn priority(&self) -> Instant {
        self.order.deadline.filter(|_| self.order.class == Class::Timed).unwrap_or(self.submitted)
    }
}

struct Running {
    id: u64,
    started: Instant,
    deadline: Option<Instant>,
    /// Told to finish, so its thread will soon be free.
    is_ending: bool,
}

/// One caller's jobs of one class.
struct Lane {
    caller: CallerId,
    running: Vec<Running>,
    waiting: VecDeque<Job>,
}

impl Lane {
    fn is_token(&self) -> bool {
        self.caller.token.is_some()
    }

    /// The threads that will not be free soon.
    fn busy(&self) -> usize {
        self.running.iter().filter(|job| !job.is_ending).count()
    }
}

/// One tenant's lanes in one class.
struct TenantLanes {
    class: Class,
    tenant: Arc<str>,
    lanes: Vec<Lane>,
}

impl TenantLanes {
    fn is_for(&self, order: &Order) -> bool {
        self.class == order.class && self.tenant == order.caller.tenant
    }

    fn lane(&self, caller: &CallerId) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.caller.token == caller.token)
    }

    fn token_lanes(&self) -> impl Iterator<Item = &Lane> {
        self.lanes.iter().filter(|lane| lane.is_token())
    }

    fn running(&self) -> usize {
        self.lanes.iter().map(|lane| lane.running.len()).sum()
    }
}

/// A tenant's threads in one class and their use, counted once for all its lanes.
#[derive(Clone, Copy)]
struct ThreadCount {
    cores: usize,
    allowed: usize,
    lanes: usize,
    running: usize,
    running_for_tokens: usize,
}

impl ThreadCount {
    /// How many of the lane's jobs may have a thread. The keys keep half, however many tokens there are.
    fn allowed_for(self, lane: &Lane) -> usize {
        let unused = self.allowed.saturating_sub(self.running - lane.running.len());
        if lane.is_token() {
            unused.max(self.allowed.div_ceil(self.lanes)).min(self.cores)
        } else {
            unused.max(self.allowed.div_ceil(2))
        }
    }

    fn allowed_for_all_tokens(self) -> usize {
        TOKEN_THREADS_PER_CORE * self.cores
    }

    /// `lane` is `None` for a caller that has no job yet.
    fn has_thread_for(self, caller: &CallerId, lane: Option<&Lane>) -> bool {
        (caller.token.is_none() || self.running_for_tokens < self.allowed_for_all_tokens())
            && lane.is_none_or(|lane| lane.running.len() < self.allowed_for(lane))
    }
}

pub struct Lanes {
    cores: usize,
    /// Only those that hold a job.
    tenants: Vec<TenantLanes>,
    last_id: u64,
}

impl Lanes {
    pub fn new(cores: usize) -> Self {
        Self { cores, tenants: Vec::new(), last_id: 0 }
    }

    fn tenant(&self, order: &Order) -> Option<&TenantLanes> {
        self.tenants.iter().find(|tenant| tenant.is_for(order))
    }

    fn lanes_mut(&mut self) -> impl Iterator<Item = &mut Lane> {
        self.tenants.iter_mut().flat_map(|tenant| &mut tenant.lanes)
    }

    fn count_threads(&self, own: &TenantLanes) -> ThreadCount {
        let threads = if own.class == Class::Background { self.cores } else { 2 * self.cores };
        let others =
            || self.tenants.iter().filter(|other| other.class == own.class && other.tenant != own.tenant);
        let unused = threads.saturating_sub(others().map(TenantLanes::running).sum());
        ThreadCount {
            cores: self.cores,
            allowed: unused.max(threads.div_ceil(others().count() + 1)),
            lanes: own.lanes.len(),
            running: own.running(),
            running_for_tokens: own.token_lanes().map(|lane| lane.running.len()).sum(),
        }
    }

    pub fn has_thread_for(&self, order: &Order) -> bool {
        self.tenant(order).is_none_or(|tenant| {
            self.count_threads(tenant).has_thread_for(&order.caller, tenant.lane(&order.caller))
        })
    }

    pub fn push(&mut self, job: Job) {
        let Order { class, ref caller, .. } = job.order;
        let new_tenant = || TenantLanes { class, tenant: caller.tenant.clone(), lanes: Vec::new() };
        let tenant = find_or_push(&mut self.tenants, |tenant| tenant.is_for(&job.order), new_tenant);
        let new_lane = || Lane { caller: caller.clone(), running: Vec::new(), waiting: VecDeque::new() };
        let waiting = &mut find_or_push(&mut tenant.lanes, |lane| lane.caller == *caller, new_lane).waiting;
        waiting.insert(waiting.partition_point(|other| other.priority() <= job.priority()), job);
    }

    /// The next job that may have a thread, and its id until [`Self::finish`].
    pub fn take(&mut self, now: Instant) -> Option<(u64, Job)> {
        let startable = self.tenants.iter().enumerate().flat_map(|(tenant_index, tenant)| {
            let threads = self.count_threads(tenant);
            tenant.lanes.iter().enumerate().filter_map(move |(lane_index, lane)| {
                let rank = (threads.running, lane.running.len(), lane.waiting.front()?.priority());
                threads.has_thread_for(&lane.caller, Some(lane)).then_some((rank, tenant_index, lane_index))
            })
        });
        let (_, tenant_index, lane_index) = startable.min()?;
        let lane = &mut self.tenants[tenant_index].lanes[lane_index];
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
        let running = self.lanes_mut().flat_map(|lane| &mut lane.running);
        running.filter(|job| job.id == id).for_each(|job| job.is_ending = true);
    }

    pub fn finish(&mut self, id: u64) {
        self.lanes_mut().for_each(|lane| lane.running.retain(|job| job.id != id));
        self.drop_empty_lanes();
    }

    /// Takes the job with this flag out, if it still waits.
    pub fn withdraw(&mut self, cancelled: &Arc<AtomicBool>) -> Option<Job> {
        let job = self.lanes_mut().find_map(|lane| {
            lane.waiting.remove(lane.waiting.iter().position(|job| Arc::ptr_eq(&job.cancelled, cancelled))?)
        });
        self.drop_empty_lanes();
        job
    }

    fn drop_empty_lanes(&mut self) {
        self.tenants.retain_mut(|tenant| {
            tenant.lanes.retain(|lane| !lane.running.is_empty() || !lane.waiting.is_empty());
            !tenant.lanes.is_empty()
        });
    }

    /// The group's lanes in the queue that `class` counts against: timed and patient searches have one, and chores another.
    fn queue(&self, class: Class, group: &CallerGroup) -> impl Iterator<Item = (&TenantLanes, &Lane)> {
        let is_search = |class| matches!(class, Class::Timed | Class::Patient);
        (self.tenants.iter())
            .filter(move |tenant| tenant.class == class || (is_search(tenant.class) && is_search(class)))
            .flat_map(|tenant| tenant.lanes.iter().map(move |lane| (tenant, lane)))
            .filter(|(_, lane)| !lane.waiting.is_empty() && group.contains(&lane.caller))
    }

    pub fn waiting(&self, class: Class, group: &CallerGroup) -> usize {
        self.queue(class, group).map(|(_, lane)| lane.waiting.len()).sum()
    }

    /// When that queue is likely to move up. A job with no time of its own is expected to run as long again as it has.
    pub fn time_until_room(&self, class: Class, group: &CallerGroup, now: Instant) -> Duration {
        let time_left = |tenant: &TenantLanes, lane: &Lane, job: &Running| {
            let end = if tenant.class == Class::Timed {
                self.lane_share_ends(tenant, lane, job.started)
            } else {
                Some(now + now.saturating_duration_since(job.started))
            };
            Some([end, job.deadline].into_iter().flatten().min()?.saturating_duration_since(now))
        };
        let times = self.queue(class, group).flat_map(|(tenant, lane)| {
            lane.running.iter().filter_map(move |job| time_left(tenant, lane, job))
        });
        times.min().unwrap_or_default()
    }

    /// When a timed search that began at `started` must end, for each one that waits behind it to get as long
    /// before its deadline. Other callers' searches do not wait behind it, unless tokens have all the threads they may.
    pub fn share_ends(&self, order: &Order, started: Instant) -> Option<Instant> {
        let tenant = self.tenant(order).filter(|tenant| tenant.class == Class::Timed)?;
        self.lane_share_ends(tenant, tenant.lane(&order.caller)?, started)
    }

    fn lane_share_ends(&self, tenant: &TenantLanes, lane: &Lane, started: Instant) -> Option<Instant> {
        let threads = self.count_threads(tenant);
        let for_own = round_ends(threads.allowed_for(lane), lane.busy(), lane.waiting.iter(), started);
        if !lane.is_token() {
            return for_own;
        }
        let without_thread = tenant.token_lanes().filter(|other| other.running.is_empty());
        let mut others: Vec<&Job> = without_thread.filter_map(|other| other.waiting.front()).collect();
        others.sort_by_key(|job| job.priority());
        let busy = tenant.token_lanes().map(Lane::busy).sum();
        let for_others = round_ends(threads.allowed_for_all_tokens(), busy, others.into_iter(), started);
        for_own.into_iter().chain(for_others).min()
    }
}

/// The `waiting` jobs will run in rounds of `threads` at a time. This is when the present round must end, for all
/// rounds to be equally long and for each job to meet its deadline.
fn round_ends<'a>(
    threads: usize,
    busy: usize,
    waiting: impl Iterator<Item = &'a Job>,
    started: Instant,
) -> Option<Instant> {
    let end = |(place, job): (usize, &Job)| {
        let rounds = (place / threads + 2) as u32;
        Some(started + job.order.deadline?.saturating_duration_since(started) / rounds)
    };
    waiting.skip(threads.saturating_sub(busy)).enumerate().filter_map(end).min()
}

fn find_or_push<T>(items: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
    let index = items.iter().position(is_wanted).unwrap_or_else(|| {
        items.push(new());
        items.len() - 1
    });
    &mut items[index]
}
