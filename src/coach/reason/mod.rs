//! Why a move was bad, and what the best one does, in four stages: `evidence`, `propose`, `check` and `rank`.

mod candidate;
mod check;
mod criticism;
mod evidence;
mod facts;
mod fault;
mod idea;
mod material_loss;
mod propose;
mod rank;
mod sentence;
mod settled;
mod tactic;
#[cfg(test)]
mod testing;
mod threats;
mod topics;
mod types;

pub use criticism::Criticism;
pub use facts::ReasonKind;
pub use fault::Fault;
pub use idea::{idea, motifs_of};
pub use material_loss::MaterialLoss;
pub use rank::{
    features::names as feature_names,
    model::{Model, Row, Tree, logistic},
};
pub use sentence::SentenceStart;
pub use settled::settled_gain;
pub use threats::{loose_pieces, threats};
pub use topics::{Concept, Motif, Theme};
pub use types::{Certainty, Flag, Reason};
