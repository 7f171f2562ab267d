//! Data sets, trainers, tuners, matches and benchmarks. Only the command line uses them.

pub mod bench;
mod desk;
pub mod difficulty;
mod epd;
pub mod evolve;
pub mod files;
pub mod human;
mod labels;
pub mod matches;
pub mod nnue;
mod plot;
pub mod progress;
mod puzzles;
pub mod train;
pub mod uci_client;
