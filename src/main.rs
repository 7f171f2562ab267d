fn main() -> std::process::ExitCode {
    kibitz::run_command_line()
}
