//! Reviews, reasons, puzzles, reports and sparring: plain functions over analyses.

mod analyst;
pub mod annotate;
pub mod arithmetic;
mod best_line;
pub mod calibration;
pub mod difficulty;
pub mod earlier_review;
pub mod performance;
mod pgn_marks;
mod phase;
pub mod players;
pub mod practical;
pub mod progress;
pub mod puzzle;
pub mod rating;
pub mod reason;
pub mod report;
pub mod review;
pub mod sparring;
pub mod wording;

pub use analyst::{Analyst, Budget};
pub use best_line::{best_line, preferring_a_queen};
pub use phase::{ByPhase, Phase};
pub use wording::Language;

/// Part of the key under which reviewed games are reused. Raise it with any change that can alter a review.
pub const VERSION: u32 = 13;

/// For figures in responses.
pub fn round_to(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale
}
