//! One job's time on a thread: its core, its pauses and its end.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{Class, JobSpec, Schedule, Shared, tables};
use crate::{
    search::{Memory, Monitor},
    service::{Code, Error, Result},
};

/// The share of a time limit that work must have had on a core, to count as having had that time.
pub const FULL_TIME_SHARE: f64 = 0.85;
/// Even a search that starts too late gets this many checkpoints, about a millisecond, to find a sound move.
const GRACE_CHECKPOINTS: u32 = 5;
/// How long a core is kept while others wait for one.
const SLICE: Duration = Duration::from_millis(5);
/// The same for a review, while a request waits.
const BACKGROUND_SLICE: Duration = Duration::from_millis(1);
/// How often a thread that waits for a core looks at its deadline and its caller.
const TIMED_WAKE_INTERVAL: Duration = Duration::from_millis(2);
const WAKE_INTERVAL: Duration = Duration::from_millis(25);

/// Locked after the schedule, never before.
#[derive(Default)]
struct State {
    core_since: Option<Instant>,
    waited: Duration,
    checkpoints: u32,
    /// Told to finish, for whatever reason.
    ended: bool,
    /// The most by which others' deadlines have brought this job's end forward.
    shortened_by: Duration,
    /// For each helper thread that holds a core, since when.
    helpers: HashMap<usize, Instant>,
    table_bytes: usize,
    has_small_table: bool,
}

pub struct JobContext<'a> {
    shared: &'a Shared,
    id: u64,
    spec: JobSpec,
    cancelled: Arc<AtomicBool>,
    submitted: Instant,
    started: Instant,
    core_granted: Arc<Condvar>,
    state: Mutex<State>,
}

impl<'a> JobContext<'a> {
    pub(super) fn begin(
        shared: &'a Shared,
        id: u64,
        spec: JobSpec,
        cancelled: Arc<AtomicBool>,
        submitted: Instant,
    ) -> Self {
        let (started, core_granted, state) = (Instant::now(), Arc::default(), Mutex::default());
        Self { shared, id, spec, cancelled, submitted, started, core_granted, state }
    }

    pub(super) fn end(self, memory: Memory) {
        let state = self.state.into_inner();
        let mut schedule = self.shared.schedule.lock();
        for since in state.core_since.into_iter().chain(state.helpers.into_values()) {
            schedule.cores.release(&self.spec, since.elapsed());
        }
        schedule.queues.finish(self.id);
        schedule.tables.release(self.id);
        let unwanted = schedule.tables.keep_spare(memory, state.table_bytes);
        drop(schedule);
        drop(unwanted);
    }

    /// Lets others have the core if it is their turn, and fails once the caller has gone. Work that is no
    /// search calls this every few milliseconds.
    pub fn checkpoint(&self) -> Result<()> {
        self.main_checkpoint();
        if self.cancelled.load(Relaxed) {
            return Err(Error::new(Code::RequestTimeout, "the client has gone"));
        }
        Ok(())
    }

    /// Time spent working, without the waits for a core.
    pub fn time_on_core(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.waited())
    }

    /// How long the job can expect to go on, as things stand. Some of that may be spent waiting for a core.
    pub fn expected_time(&self) -> Option<Duration> {
        let schedule = self.shared.schedule.lock();
        let end = self.ends_at(&schedule, &mut self.state.lock())?;
        Some(end.saturating_duration_since(Instant::now()))
    }

    /// Whether load has cost a timed job a noticeable part of its time or memory, or any other job was stopped.
    pub fn was_starved(&self) -> bool {
        let state = self.state.lock();
        if state.has_small_table {
            return true;
        }
        match self.spec.deadline.filter(|_| self.spec.class == Class::Timed) {
            Some(deadline) => {
                let lost = (self.started - self.submitted) + state.waited + state.shortened_by;
                lost >= deadline.saturating_duration_since(self.submitted).mul_f64(1.0 - FULL_TIME_SHARE)
            }
            None => state.ended,
        }
    }

    /// The size for this job's hash table. Unless the job is timed, it depends on `wanted` alone, and the job may
    /// have to wait here until the pool's budget has room for it.
    pub fn allow_table(&self, wanted: usize) -> usize {
        let mut schedule = self.shared.schedule.lock();
        let bytes = loop {
            match schedule.tables.reserve(self.id, &self.spec, wanted) {
                Some(bytes) => break bytes,
                None if self.is_over(&schedule) => break tables::SMALLEST,
                None => self.pause(&mut schedule),
            }
        };
        let mut state = self.state.lock();
        (state.table_bytes, state.has_small_table) = (bytes, bytes < tables::full_size(wanted));
        drop((state, schedule));
        // After a pause it needs a core again.
        self.main_checkpoint();
        bytes
    }

    /// Whether load left the job a smaller hash table than its search should have.
    pub fn has_small_table(&self) -> bool {
        self.state.lock().has_small_table
    }

    /// Gives up the core, and sleeps for a moment.
    fn pause(&self, schedule: &mut MutexGuard<Schedule>) {
        let (core_since, paused) = (self.state.lock().core_since.take(), Instant::now());
        if let Some(since) = core_since {
            schedule.cores.release(&self.spec, paused - since);
        }
        self.core_granted.wait_for(schedule, WAKE_INTERVAL);
        self.state.lock().waited += paused.elapsed();
    }

    /// How many helper threads would find a core now. Each takes its own at its first checkpoint, so a model
    /// that starts none holds none.
    pub fn idle_cores(&self) -> usize {
        self.shared.schedule.lock().cores.free()
    }

    fn ends_at(&self, schedule: &Schedule, state: &mut State) -> Option<Instant> {
        let deadline = self.spec.deadline?;
        let end =
            schedule.queues.share_ends(&self.spec, self.started).map_or(deadline, |end| end.min(deadline));
        state.shortened_by = state.shortened_by.max(deadline - end);
        Some(end)
    }

    fn is_over(&self, schedule: &Schedule) -> bool {
        let mut state = self.state.lock();
        // Work without a deadline has an effort that the server chose, and must be done whole.
        let is_limited = self.spec.caller.token.is_some() && self.spec.deadline.is_some();
        state.ended
            || self.cancelled.load(Relaxed)
            || (is_limited && self.started.elapsed() >= self.shared.token_search_time + state.waited)
            || self.ends_at(schedule, &mut state).is_some_and(|end| Instant::now() >= end)
    }

    fn must_offer_core(&self, schedule: &Schedule, held: Duration) -> bool {
        let gives_way = self.spec.class == Class::Background && schedule.cores.is_wanted_by_a_request();
        schedule.cores.is_wanted() && held >= if gives_way { BACKGROUND_SLICE } else { SLICE }
    }

    /// Joins the line, giving up the core that it holds. Returns with a core, or because the job is over.
    fn wait_for_core(&self, schedule: &mut MutexGuard<Schedule>, core_since: Option<Instant>) {
        let waiting_since = Instant::now();
        schedule.cores.join_line(self.id, &self.spec, self.core_granted.clone());
        if let Some(since) = core_since {
            schedule.cores.release(&self.spec, waiting_since - since);
        }
        let interval = if self.spec.class == Class::Timed { TIMED_WAKE_INTERVAL } else { WAKE_INTERVAL };
        while schedule.cores.is_in_line(self.id) && !self.is_over(schedule) {
            self.core_granted.wait_for(schedule, interval);
        }
        let mut state = self.state.lock();
        state.waited += waiting_since.elapsed();
        state.core_since = (!schedule.cores.is_in_line(self.id)).then(Instant::now);
        schedule.cores.leave_line(self.id);
    }

    fn main_checkpoint(&self) -> bool {
        let mut schedule = self.shared.schedule.lock();
        let core_since = self.state.lock().core_since;
        let mut is_over = self.is_over(&schedule);
        if !is_over && core_since.is_none_or(|since| self.must_offer_core(&schedule, since.elapsed())) {
            self.wait_for_core(&mut schedule, core_since);
            is_over = self.is_over(&schedule);
        }
        let mut state = self.state.lock();
        state.checkpoints += 1;
        if is_over && !std::mem::replace(&mut state.ended, true) {
            schedule.queues.mark_ending(self.id);
        }
        is_over && (state.checkpoints > GRACE_CHECKPOINTS || self.cancelled.load(Relaxed))
    }

    /// A helper works only on a core that nobody else wants.
    fn helper_checkpoint(&self, thread: usize) -> bool {
        let cores = &mut self.shared.schedule.lock().cores;
        let helpers = &mut self.state.lock().helpers;
        if !helpers.contains_key(&thread) && cores.take_idle() {
            helpers.insert(thread, Instant::now());
        }
        if cores.is_wanted()
            && let Some(since) = helpers.remove(&thread)
        {
            cores.release(&self.spec, since.elapsed());
        }
        !helpers.contains_key(&thread)
    }
}

impl Monitor for JobContext<'_> {
    fn should_stop(&self, thread: usize) -> bool {
        if thread == 0 { self.main_checkpoint() } else { self.helper_checkpoint(thread) }
    }

    fn search_finished(&self, nodes: u64) {
        metrics::counter!("kibitz_nodes_total").increment(nodes);
        self.shared.usage.count_nodes(&self.spec.caller.tenant, nodes);
    }

    fn waited(&self) -> Duration {
        self.state.lock().waited
    }
}
