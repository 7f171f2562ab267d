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

use super::{Class, JobContext, JobSpec};
use crate::{
    search::Memory,
    service::{CallerGroup, CallerId},
};

/// For all of one tenant's tokens in one class. There may be any number of tokens, and each thread costs memory.
const TOKEN_THREADS_PER_CORE: usize = 8;

pub type Work = Box<dyn FnOnce(&JobContext, &mut Memory) + Send>;

pub struct Job {
    pub spec: JobSpec,
    pub submitted: Instant,
    pub cancelled: Arc<AtomicBool>,
    pub work: Work,
}

impl Job {
    pub fn new(spec: JobSpec, work: Work) -> Self {
        Self { spec, submitted: Instant::now(), cancelled: Arc::default(), work }
    }

    /// Timed jobs wait in the order of their deadlines, and the others in the order of their arrival.
    fn priority(&self) -> Instant {
        self.spec.deadline.filter(|_| self.spec.class == Class::Timed).unwrap_or(self.submitted)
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
struct Queue {
    caller: CallerId,
    running: Vec<Running>,
    waiting: VecDeque<Job>,
}

impl Queue {
    fn is_token(&self) -> bool {
        self.caller.token.is_some()
    }

    /// The threads that will not be free soon.
    fn busy(&self) -> usize {
        self.running.iter().filter(|job| !job.is_ending).count()
    }
}

/// One tenant's queues in one class.
struct TenantQueues {
    class: Class,
    tenant: Arc<str>,
    queues: Vec<Queue>,
}

impl TenantQueues {
    fn is_for(&self, spec: &JobSpec) -> bool {
        self.class == spec.class && self.tenant == spec.caller.tenant
    }

    fn queue(&self, caller: &CallerId) -> Option<&Queue> {
        self.queues.iter().find(|queue| queue.caller.token == caller.token)
    }

    fn token_queues(&self) -> impl Iterator<Item = &Queue> {
        self.queues.iter().filter(|queue| queue.is_token())
    }

    fn running(&self) -> usize {
        self.queues.iter().map(|queue| queue.running.len()).sum()
    }
}

/// A tenant's threads in one class and their use, counted once for all its queues.
#[derive(Clone, Copy)]
struct ThreadCount {
    cores: usize,
    allowed: usize,
    queues: usize,
    running: usize,
    running_for_tokens: usize,
}

impl ThreadCount {
    /// How many of the queue's jobs may have a thread. The keys keep half, however many tokens there are.
    fn allowed_for(self, queue: &Queue) -> usize {
        let unused = self.allowed.saturating_sub(self.running - queue.running.len());
        if queue.is_token() {
            unused.max(self.allowed.div_ceil(self.queues)).min(self.cores)
        } else {
            unused.max(self.allowed.div_ceil(2))
        }
    }

    fn allowed_for_all_tokens(self) -> usize {
        TOKEN_THREADS_PER_CORE * self.cores
    }

    /// `queue` is `None` for a caller that has no job yet.
    fn has_thread_for(self, caller: &CallerId, queue: Option<&Queue>) -> bool {
        (caller.token.is_none() || self.running_for_tokens < self.allowed_for_all_tokens())
            && queue.is_none_or(|queue| queue.running.len() < self.allowed_for(queue))
    }
}

pub struct Queues {
    cores: usize,
    /// Only those that hold a job.
    tenants: Vec<TenantQueues>,
    last_id: u64,
}

impl Queues {
    pub fn new(cores: usize) -> Self {
        Self { cores, tenants: Vec::new(), last_id: 0 }
    }

    fn tenant(&self, spec: &JobSpec) -> Option<&TenantQueues> {
        self.tenants.iter().find(|tenant| tenant.is_for(spec))
    }

    fn queues_mut(&mut self) -> impl Iterator<Item = &mut Queue> {
        self.tenants.iter_mut().flat_map(|tenant| &mut tenant.queues)
    }

    fn count_threads(&self, own: &TenantQueues) -> ThreadCount {
        let threads = if own.class == Class::Background { self.cores } else { 2 * self.cores };
        let others =
            || self.tenants.iter().filter(|other| other.class == own.class && other.tenant != own.tenant);
        let unused = threads.saturating_sub(others().map(TenantQueues::running).sum());
        ThreadCount {
            cores: self.cores,
            allowed: unused.max(threads.div_ceil(others().count() + 1)),
            queues: own.queues.len(),
            running: own.running(),
            running_for_tokens: own.token_queues().map(|queue| queue.running.len()).sum(),
        }
    }

    pub fn has_thread_for(&self, spec: &JobSpec) -> bool {
        self.tenant(spec).is_none_or(|tenant| {
            self.count_threads(tenant).has_thread_for(&spec.caller, tenant.queue(&spec.caller))
        })
    }

    pub fn push(&mut self, job: Job) {
        let JobSpec { class, ref caller, .. } = job.spec;
        let new_tenant = || TenantQueues { class, tenant: caller.tenant.clone(), queues: Vec::new() };
        let tenant = find_or_push(&mut self.tenants, |tenant| tenant.is_for(&job.spec), new_tenant);
        let new_queue = || Queue { caller: caller.clone(), running: Vec::new(), waiting: VecDeque::new() };
        let waiting =
            &mut find_or_push(&mut tenant.queues, |queue| queue.caller == *caller, new_queue).waiting;
        waiting.insert(waiting.partition_point(|other| other.priority() <= job.priority()), job);
    }

    /// The next job that may have a thread, and its id until [`Self::finish`].
    pub fn take(&mut self, now: Instant) -> Option<(u64, Job)> {
        let startable = self.tenants.iter().enumerate().flat_map(|(tenant_index, tenant)| {
            let threads = self.count_threads(tenant);
            tenant.queues.iter().enumerate().filter_map(move |(queue_index, queue)| {
                let rank = (threads.running, queue.running.len(), queue.waiting.front()?.priority());
                threads.has_thread_for(&queue.caller, Some(queue)).then_some((
                    rank,
                    tenant_index,
                    queue_index,
                ))
            })
        });
        let (_, tenant_index, queue_index) = startable.min()?;
        let queue = &mut self.tenants[tenant_index].queues[queue_index];
        let job = queue.waiting.pop_front()?;
        self.last_id += 1;
        queue.running.push(Running {
            id: self.last_id,
            started: now,
            deadline: job.spec.deadline,
            is_ending: false,
        });
        Some((self.last_id, job))
    }

    pub fn mark_ending(&mut self, id: u64) {
        let running = self.queues_mut().flat_map(|queue| &mut queue.running);
        running.filter(|job| job.id == id).for_each(|job| job.is_ending = true);
    }

    pub fn finish(&mut self, id: u64) {
        self.queues_mut().for_each(|queue| queue.running.retain(|job| job.id != id));
        self.drop_empty_queues();
    }

    /// Takes the job with this flag out, if it still waits.
    pub fn withdraw(&mut self, cancelled: &Arc<AtomicBool>) -> Option<Job> {
        let job = self.queues_mut().find_map(|queue| {
            queue.waiting.remove(queue.waiting.iter().position(|job| Arc::ptr_eq(&job.cancelled, cancelled))?)
        });
        self.drop_empty_queues();
        job
    }

    fn drop_empty_queues(&mut self) {
        self.tenants.retain_mut(|tenant| {
            tenant.queues.retain(|queue| !queue.running.is_empty() || !queue.waiting.is_empty());
            !tenant.queues.is_empty()
        });
    }

    /// The group's queues in the queue that `class` counts against: timed and fixed-effort searches have one, and bulk job another.
    fn queue(&self, class: Class, group: &CallerGroup) -> impl Iterator<Item = (&TenantQueues, &Queue)> {
        let is_search = |class| matches!(class, Class::Timed | Class::FixedEffort);
        (self.tenants.iter())
            .filter(move |tenant| tenant.class == class || (is_search(tenant.class) && is_search(class)))
            .flat_map(|tenant| tenant.queues.iter().map(move |queue| (tenant, queue)))
            .filter(|(_, queue)| !queue.waiting.is_empty() && group.contains(&queue.caller))
    }

    pub fn waiting(&self, class: Class, group: &CallerGroup) -> usize {
        self.queue(class, group).map(|(_, queue)| queue.waiting.len()).sum()
    }

    /// When that queue is likely to move up. A job with no time of its own is expected to run as long again as it has.
    pub fn time_until_free(&self, class: Class, group: &CallerGroup, now: Instant) -> Duration {
        let time_left = |tenant: &TenantQueues, queue: &Queue, job: &Running| {
            let end = if tenant.class == Class::Timed {
                self.queue_share_ends(tenant, queue, job.started)
            } else {
                Some(now + now.saturating_duration_since(job.started))
            };
            Some([end, job.deadline].into_iter().flatten().min()?.saturating_duration_since(now))
        };
        let times = self.queue(class, group).flat_map(|(tenant, queue)| {
            queue.running.iter().filter_map(move |job| time_left(tenant, queue, job))
        });
        times.min().unwrap_or_default()
    }

    /// When a timed search that began at `started` must end, for each one that waits behind it to get as long
    /// before its deadline. Other callers' searches do not wait behind it, unless tokens have all the threads they may.
    pub fn share_ends(&self, spec: &JobSpec, started: Instant) -> Option<Instant> {
        let tenant = self.tenant(spec).filter(|tenant| tenant.class == Class::Timed)?;
        self.queue_share_ends(tenant, tenant.queue(&spec.caller)?, started)
    }

    fn queue_share_ends(&self, tenant: &TenantQueues, queue: &Queue, started: Instant) -> Option<Instant> {
        let threads = self.count_threads(tenant);
        let for_own = round_ends(threads.allowed_for(queue), queue.busy(), queue.waiting.iter(), started);
        if !queue.is_token() {
            return for_own;
        }
        let without_thread = tenant.token_queues().filter(|other| other.running.is_empty());
        let mut others: Vec<&Job> = without_thread.filter_map(|other| other.waiting.front()).collect();
        others.sort_by_key(|job| job.priority());
        let busy = tenant.token_queues().map(Queue::busy).sum();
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
        Some(started + job.spec.deadline?.saturating_duration_since(started) / rounds)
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
