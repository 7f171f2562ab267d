//! `kibitz uci` as a program of its own, for GUIs and bots that start an engine with no arguments.

fn main() -> std::process::ExitCode {
    kibitz::run_uci_engine()
}
