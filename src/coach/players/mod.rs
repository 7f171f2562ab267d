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
pub mod setting;
pub mod statistics;
pub mod study;
mod texts;
mod trend;
mod trial;

pub use trend::Bucket;

/// The name that a plain enum value has in JSON, which is also its key in the database and the catalogues.
pub fn name_of(value: &impl serde::Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|name| name.as_str().map(str::to_owned))
        .expect("a unit variant")
}
