//! One job's time on a thread: its core, its pauses and its end.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use parking_lot::{Mutex, MutexGuard};

use super::{Class, Order, Shared, schedule::Schedule};
use crate::search::{Memory, Monitor};

/// Even a search that starts too late gets this many checkpoints, about a millisecond, to find a sound move.
const GRACE_CHECKPOINTS: u32 = 3;
/// How often a thread that waits for a core looks at its deadline and its caller.
const WAKE_INTERVAL: Duration = Duration::from_millis(2);

impl Class {
    /// How long a core is kept while other interactive work waits for one.
    fn slice(self) -> Duration {
        Duration::from_millis(match self {
            Self::Timed => 8,
            Self::Patient => 4,
            Self::Background => 0,
        })
    }
}

#[derive(Default)]
struct State {
    core_since: Option<Instant>,
    paused: Duration,
    checkpoints: u32,
    /// Told to finish, for whatever reason.
    ended: bool,
    helper_cores: usize,
}

pub struct Turn<'a> {
    shared: &'a Shared,
    order: Order,
    cancelled: Arc<AtomicBool>,
    started: Instant,
    state: Mutex<State>,
}

impl<'a> Turn<'a> {
    pub(super) fn begin(shared: &'a Shared, order: Order, cancelled: Arc<AtomicBool>) -> Self {
        Self { shared, order, cancelled, started: Instant::now(), state: Mutex::default() }
    }

    pub(super) fn end(self, memory: Memory) {
        let mut schedule = self.shared.schedule.lock();
        let mut state = self.state.lock();
        self.mark_ended(&mut schedule, &mut state);
        schedule.free_cores += usize::from(state.core_since.is_some()) + state.helper_cores;
        schedule.spare_memories[self.order.class as usize].push(memory);
        self.shared.core_freed.notify_all();
    }

    /// Time spent searching, without the waits for a core.
    pub fn time_on_core(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.state.lock().paused)
    }

    /// How long the job can expect to run, as things stand.
    pub fn expected_time(&self) -> Option<Duration> {
        Some(self.ends_at(&self.shared.schedule.lock())?.saturating_duration_since(Instant::now()))
    }

    /// Takes up to `wanted` idle cores for helper threads, which give them back as soon as anyone waits.
    pub fn claim_helpers(&self, wanted: usize) -> usize {
        let mut schedule = self.shared.schedule.lock();
        // One is left for the main thread.
        let granted = wanted.min(schedule.free_cores.saturating_sub(1 + schedule.core_line.len()));
        schedule.free_cores -= granted;
        self.state.lock().helper_cores += granted;
        granted
    }

    fn ends_at(&self, schedule: &Schedule) -> Option<Instant> {
        let share_ends =
            (self.order.class == Class::Timed).then(|| schedule.share_ends(self.started)).flatten();
        [self.order.deadline, share_ends].into_iter().flatten().min()
    }

    fn is_over(&self, schedule: &Schedule) -> bool {
        self.cancelled.load(Relaxed) || self.ends_at(schedule).is_some_and(|end| Instant::now() >= end)
    }

    fn mark_ended(&self, schedule: &mut Schedule, state: &mut State) {
        if !std::mem::replace(&mut state.ended, true) && self.order.class == Class::Timed {
            schedule.timed_threads_coming_free += 1;
        }
    }

    /// Waits in line. `false` if the job's time ran out first.
    fn wait_for_core(&self, schedule: &mut MutexGuard<Schedule>) -> bool {
        let number = schedule.next_number();
        schedule.core_line.push_back((number, self.order.class));
        let is_served = |schedule: &Schedule| {
            schedule.core_line.iter().take(schedule.free_cores).any(|&(waiting, _)| waiting == number)
        };
        while !is_served(schedule) && !self.is_over(schedule) {
            self.shared.core_freed.wait_for(schedule, WAKE_INTERVAL);
        }
        let served = is_served(schedule);
        schedule.core_line.retain(|&(waiting, _)| waiting != number);
        schedule.free_cores -= usize::from(served);
        served
    }

    fn main_checkpoint(&self) -> bool {
        let mut schedule = self.shared.schedule.lock();
        let mut state = self.state.lock();
        state.checkpoints += 1;
        let mut is_over = state.ended || self.is_over(&schedule);
        let is_wanted = schedule
            .core_line
            .iter()
            .any(|&(_, class)| class != Class::Background || self.order.class != Class::Background);
        if !is_over
            && state.core_since.is_none_or(|since| is_wanted && since.elapsed() >= self.order.class.slice())
        {
            if state.core_since.take().is_some() {
                schedule.free_cores += 1;
                self.shared.core_freed.notify_all();
            }
            drop(state);
            let waiting_since = Instant::now();
            is_over = !self.wait_for_core(&mut schedule);
            state = self.state.lock();
            state.paused += waiting_since.elapsed();
            state.core_since = (!is_over).then(Instant::now);
        }
        if is_over {
            self.mark_ended(&mut schedule, &mut state);
        }
        is_over && (state.checkpoints > GRACE_CHECKPOINTS || self.cancelled.load(Relaxed))
    }

    fn helper_checkpoint(&self) -> bool {
        let mut schedule = self.shared.schedule.lock();
        let must_leave = schedule.core_line.len() > schedule.free_cores;
        if must_leave {
            self.state.lock().helper_cores -= 1;
            schedule.free_cores += 1;
            self.shared.core_freed.notify_all();
        }
        must_leave
    }
}

impl Monitor for Turn<'_> {
    fn should_stop(&self, thread: usize) -> bool {
        if thread == 0 { self.main_checkpoint() } else { self.helper_checkpoint() }
    }
}
