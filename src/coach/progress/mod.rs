//! A player's report: their figures over time, beside their peers, and what to work on.

mod change;
pub mod figures;
mod group;
mod habits;
#[cfg(test)]
mod made_up;
pub mod peer_table;
pub mod peers;
mod priorities;
mod report;
pub mod statistics;
mod strength;
mod summary;
mod trend;

pub use group::{GroupMember, GroupReport};
pub use report::{Homework, PlayedGame, ProgressBuilder, ProgressReport};
pub use trend::Bucket;
