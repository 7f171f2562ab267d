//! Settings that libraries take only from the environment.

use std::{env, os::unix::process::CommandExt, process::Command, thread};

/// Left alone, glibc keeps freed hash tables and uploads, in a heap for each thread, which doubles a busy server's
/// memory. A trainer is better off as it is, since it reuses its large tensors.
const SERVER_ALLOCATOR: [(&str, usize); 3] =
    [("MALLOC_MMAP_THRESHOLD_", 4 << 20), ("MALLOC_TRIM_THRESHOLD_", 8 << 20), ("MALLOC_ARENA_MAX", 4)];

/// Sets the variables that libraries read at start, unless the user has. Starting afresh is the only safe way to set
/// one; if that fails, we run without.
pub fn with_defaults(is_server: bool) {
    // Without it candle counts the processors again for every matrix product, which can take five times as long as a
    // small network does.
    let mut defaults = vec![("RAYON_NUM_THREADS", thread::available_parallelism().map_or(1, usize::from))];
    // candle's second pool, for sums and products of large tensors, spins while it waits. It gains little, and takes
    // the cores from searches and from rayon.
    defaults.push(("CANDLE_NUM_THREADS", 1));
    if is_server {
        defaults.extend(SERVER_ALLOCATOR);
    }
    defaults.retain(|(name, _)| env::var_os(name).is_none());
    if !defaults.is_empty()
        && let Ok(program) = env::current_exe()
    {
        let variables = defaults.into_iter().map(|(name, value)| (name, value.to_string()));
        _ = Command::new(program).args(env::args_os().skip(1)).envs(variables).exec();
    }
}
