use std::io::{self, IsTerminal};

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

const BUFFERED_LINES: usize = 8_192;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum LogFormat {
    /// Text on a terminal, JSON elsewhere
    #[default]
    Auto,
    Text,
    Json,
}

/// `server` is the server's format; the other commands log only warnings, as text. `RUST_LOG` sets the level.
pub fn start(server: Option<LogFormat>) -> WorkerGuard {
    // A log that nobody reads loses lines; it never holds up a request.
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(BUFFERED_LINES).finish(io::stderr());
    let level = if server.is_some() { "warn,kibitz=info,apalis_core=error" } else { "warn" };
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| level.into());
    let is_terminal = io::stderr().is_terminal();
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(writer).with_target(false);
    match (server, is_terminal) {
        (Some(LogFormat::Json), _) | (Some(LogFormat::Auto), false) => {
            logs.json().flatten_event(true).with_span_list(false).init()
        }
        _ => logs.with_ansi(is_terminal).init(),
    }
    guard
}
