//! The thread that answers `go`, and the commands that steer it meanwhile.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::Result;
use parking_lot::Mutex;

use super::{output, plan::Plan};
use crate::search::{self, Memory};

struct Control {
    stop: AtomicBool,
    /// For `infinite` and `ponder`: the move must not be given until the GUI says so.
    holds_answer: AtomicBool,
    /// The time to go on for after `ponderhit`, and then when that ends.
    after_hit: Option<Duration>,
    deadline: OnceLock<Instant>,
}

impl Control {
    fn should_stop(&self) -> bool {
        self.stop.load(Relaxed) || self.deadline.get().is_some_and(|&deadline| Instant::now() >= deadline)
    }
}

pub struct Thinking {
    control: Arc<Control>,
    thread: JoinHandle<()>,
    is_unlimited: bool,
}

impl Thinking {
    /// Without a plan the answer is the null move, which is held back like any other.
    pub fn start(words: &[&str], mut plan: Option<Plan>, memory: Arc<Mutex<Memory>>) -> Result<Self> {
        let ponders = words.contains(&"ponder");
        let control = Arc::new(Control {
            stop: AtomicBool::new(false),
            holds_answer: AtomicBool::new(ponders || words.contains(&"infinite")),
            after_hit: plan.as_mut().filter(|_| ponders).and_then(Plan::take_time),
            deadline: OnceLock::new(),
        });
        let (is_unlimited, watched) = (plan.as_ref().is_some_and(Plan::is_unlimited), control.clone());
        let thread = search::thread_builder().spawn(move || {
            let think = |plan: Plan| {
                plan.run(&mut memory.lock(), &|| watched.should_stop()).inspect_err(output::error).ok()
            };
            let answer = plan.and_then(think);
            while watched.holds_answer.load(Relaxed) && !watched.stop.load(Relaxed) {
                thread::park();
            }
            output::say(&format!("bestmove {}", answer.as_deref().unwrap_or("0000")));
        })?;
        Ok(Self { control, thread, is_unlimited })
    }

    pub fn stop(&self) {
        self.control.stop.store(true, Relaxed);
        self.thread.thread().unpark();
    }

    pub fn ponder_hit(&self) {
        if let Some(time) = self.control.after_hit {
            _ = self.control.deadline.set(Instant::now() + time);
        }
        self.control.holds_answer.store(false, Relaxed);
        self.thread.thread().unpark();
    }

    /// Lets a limited search reach its limit, so that commands can be piped in.
    pub fn finish(self) {
        if self.is_unlimited || self.control.holds_answer.load(Relaxed) {
            self.stop();
        }
        _ = self.thread.join();
    }
}
