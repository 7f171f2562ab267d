//! Data sets, trainers, tuners, matches and benchmarks. Only the command line uses them.

pub mod bench;
pub mod calibration;
mod decisive;
pub mod deepchess;
pub mod difficulty;
pub mod ensemble;
mod epd;
pub mod evolve;
pub mod files;
pub mod human;
mod labels;
mod logit;
pub mod matches;
pub mod nnue;
mod parallel_coach;
pub mod peers;
pub mod performance;
mod plot;
pub mod practical;
pub mod progress;
pub mod puzzle_nets;
mod puzzles;
pub mod reasons;
mod review_cache;
mod scored;
pub mod scorers;
pub mod spsa;
pub mod survey;
pub mod train;
pub mod uci_client;
mod verdicts;
pub mod wdl;

pub fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
