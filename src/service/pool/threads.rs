//! Threads that come and go with the work: tokio's blocking pool, with a stack of our own size.

use tokio::runtime::{Builder, Runtime};

/// Never reached: the queues decide how many jobs have a thread.
const MOST_THREADS: usize = 1 << 16;

pub struct Threads(Option<Runtime>);

impl Threads {
    pub fn new(name: &str, stack_bytes: usize) -> std::io::Result<Self> {
        let mut builder = Builder::new_current_thread();
        builder.thread_name(name).thread_stack_size(stack_bytes).max_blocking_threads(MOST_THREADS);
        Ok(Self(Some(builder.build()?)))
    }

    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        if let Some(runtime) = &self.0 {
            runtime.spawn_blocking(work);
        }
    }
}

impl Drop for Threads {
    /// A runtime's own `drop` waits for its threads, which async code may not do.
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
