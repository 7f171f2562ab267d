/// glibc keeps freed hash tables and uploads in a heap for each thread, which doubles a busy server's memory.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Freed memory goes back to the system at once. With the default delay, a busy server holds twice as much.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    kibitz::run_command_line()
}
