//! The fourth stage: one fitted model gives each candidate its confidence, and one threshold decides what is said.

pub mod features;
pub mod model;

use model::Model;

use super::{candidate::Candidate, evidence::Evidence};
use crate::coach::round_to;

/// Most confident first.
pub fn by_confidence(mut candidates: Vec<Candidate>, evidence: &Evidence) -> Vec<Candidate> {
    let (model, rows) = (Model::built_in(), features::of_all(&candidates, evidence));
    for (candidate, row) in candidates.iter_mut().zip(rows) {
        candidate.reason.confidence = Some(model.confidence(&row));
    }
    candidates.sort_by(|a, b| {
        b.ends_the_game().cmp(&a.ends_the_game()).then(confidence(b).total_cmp(&confidence(a)))
    });
    candidates.iter_mut().for_each(|it| it.reason.confidence = Some(round_to(confidence(it), 2)));
    candidates
}

pub fn is_confident(candidate: &Candidate) -> bool {
    candidate.ends_the_game() || confidence(candidate) >= Model::built_in().threshold
}

fn confidence(candidate: &Candidate) -> f64 {
    candidate.reason.confidence.unwrap_or(0.0)
}
