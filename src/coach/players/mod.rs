//! What a player practises and prepares: homework, repertoires and opponents.

pub mod assignment;
pub mod attempt;
pub mod conversion;
pub mod exercise;
pub mod gaps;
pub mod hint;
pub mod preparation;
pub mod rebuild;
pub mod repertoire;
pub mod repertoire_check;
pub mod schedule;
mod searched_move;
pub mod setting;
pub mod study;
