//! The fourth stage: one fitted model gives each candidate its confidence, and one threshold decides what is said.

pub mod features;
pub mod model;

use model::Model;

use super::{candidate::Candidate, evidence::Evidence, topics::Theme};
use crate::coach::round_to;

/// Most confident first, unless a free piece is worth more than what that one wins.
pub fn by_confidence(mut candidates: Vec<Candidate>, evidence: &Evidence) -> Vec<Candidate> {
    let (model, rows) = (Model::built_in(), features::of_all(&candidates, evidence));
    for (candidate, row) in candidates.iter_mut().zip(rows) {
        candidate.reason.confidence = Some(model.confidence(&row));
    }
    candidates.sort_by(|a, b| {
        b.ends_the_game().cmp(&a.ends_the_game()).then(confidence(b).total_cmp(&confidence(a)))
    });
    if let Some(index) = candidates.iter().position(|it| is_larger_free_piece(it, &candidates[0])) {
        candidates[..=index].rotate_right(1);
    }
    candidates.iter_mut().for_each(|it| it.reason.confidence = Some(round_to(confidence(it), 2)));
    candidates
}

/// Where the model believes both, a student learns more from the gain that is both simpler and larger.
fn is_larger_free_piece(candidate: &Candidate, first: &Candidate) -> bool {
    candidate.flag.is_some()
        && is_confident(candidate)
        && first.reason.theme == Theme::Material
        && (1..candidate.reason.material).contains(&first.reason.material)
}

pub fn is_confident(candidate: &Candidate) -> bool {
    candidate.ends_the_game() || confidence(candidate) >= Model::built_in().threshold
}

fn confidence(candidate: &Candidate) -> f64 {
    candidate.reason.confidence.unwrap_or(0.0)
}
