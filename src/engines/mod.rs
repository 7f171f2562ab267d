//! The registry: each model's name and what it can do.

mod classic;
mod deepchess;
mod ensemble;
pub mod human;
mod model;
mod nnue;
mod puzzle;
mod registry;
mod scorers;

pub use ensemble::Blend;
pub use human::{Prediction, Predictor, rank, shallow_scorer};
pub use model::{Ability, Model, Provenance, Searcher};
pub use registry::{ModelError, ModelOptions, Registry};

use model::{Entry, Supplement};

pub const DEFAULT_MODEL: &str = crate::nets::nnue::NAME;

/// Adding a model means its own file here and one line in this list.
const ENTRIES: &[Entry] = &[
    nnue::ENTRY,
    human::ENTRY,
    classic::ENTRY,
    scorers::MLP_ENTRY,
    ensemble::ENTRY,
    scorers::CNN_ENTRY,
    deepchess::ENTRY,
    puzzle::CNN_ENTRY,
    puzzle::MLP_ENTRY,
];
const SUPPLEMENTS: &[Supplement] = &[human::JUDGE, human::REWEIGHING];
