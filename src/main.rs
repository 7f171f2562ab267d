/// glibc keeps freed hash tables and uploads in a heap for each thread, which doubles a busy server's memory.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kibitz::run_command_line()
}
