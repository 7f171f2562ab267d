//! The registry: each model's name and what it can do.

mod classic;
mod human;
mod model;
mod nnue;
mod registry;

pub use human::{Prediction, Predictor, glancer};
pub use model::{Ability, Model, Provenance, Searcher};
pub use registry::{ModelError, ModelOptions, Registry};

use model::Entry;

pub const DEFAULT_MODEL: &str = crate::nets::nnue::NAME;

/// Adding a model means its own file here and one line in this list.
const ENTRIES: &[Entry] = &[nnue::ENTRY, human::ENTRY, classic::ENTRY];
