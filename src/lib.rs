//! Kibitz analyses and reviews chess games for coaching sites.
//!
//! The product is the `kibitz` command and its HTTP API. The library offers the readers and the search.

mod api;
mod archive;
mod chess;
mod cli;
mod coach;
mod digest;
mod engines;
mod eval;
mod lab;
mod library;
mod nets;
mod search;
mod service;
mod store;

pub use chess::Score;
pub use cli::{run_command_line, run_uci_engine};
pub use library::{BestLine, Engine, Error, clean_fen, clean_pgn};

/// Parses a flag that must be 1 or more.
fn positive(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("expected a whole number of 1 or more")
}
