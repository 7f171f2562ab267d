// Large tensors and many small responses both spend much of their time in the system allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    #[cfg(unix)]
    restart_with_thread_count();
    kibitz::run_command_line()
}

/// Without this variable candle counts the processors again for every matrix product, which can take five times
/// as long as a small network does. Starting afresh is the only safe way to set one; if that fails, we run without.
#[cfg(unix)]
fn restart_with_thread_count() {
    use std::{env, os::unix::process::CommandExt, process::Command, thread};

    const VARIABLE: &str = "RAYON_NUM_THREADS";
    if env::var_os(VARIABLE).is_none()
        && let (Ok(program), Ok(cores)) = (env::current_exe(), thread::available_parallelism())
    {
        _ = Command::new(program).args(env::args_os().skip(1)).env(VARIABLE, cores.to_string()).exec();
    }
}
