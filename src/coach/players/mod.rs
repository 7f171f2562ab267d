//! Following a player over time: progress, homework and repertoires.

pub mod attempt;
pub mod change;
pub mod exercise;
pub mod figures;
pub mod hint;
#[cfg(test)]
mod made_up;
pub mod peers;
mod priorities;
pub mod progress;
pub mod rebuild;
pub mod repertoire;
pub mod repertoire_check;
pub mod schedule;
mod searched_move;
pub mod setting;
pub mod statistics;
pub mod study;
mod texts;
mod trend;

pub use trend::Bucket;
