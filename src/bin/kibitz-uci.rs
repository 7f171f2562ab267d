//! `kibitz uci` as a program of its own, for GUIs and bots that start an engine with no arguments.

/// It puts the hash table and the network on huge pages, where the search reads them faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kibitz::run_uci_engine()
}
