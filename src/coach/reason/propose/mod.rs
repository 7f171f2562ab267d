//! The second stage: everything that could be said of a fault. Nothing here searches, or weighs one claim against another.

mod cause;
pub mod concepts;
pub mod forced;
mod key_move;
pub mod material;
pub mod motifs;
mod side_line;
pub mod tactical;

use super::{
    candidate::Candidate,
    evidence::{Branch, Evidence},
};
use crate::chess::{Score, notation};

pub fn candidates(evidence: &Evidence) -> Vec<Candidate> {
    let played = notation::san(evidence.fault.game.position(), evidence.fault.played);
    let of_branch = |(index, branch): (usize, &Branch)| {
        let mut found = forced::of_fault(evidence, branch);
        found.extend(material::of_fault(evidence, branch));
        if !matches!(branch.score, Score::Mate(1..=forced::SHORT_MATE)) {
            let motifs = Vec::from_iter(
                found.iter().filter(|it| it.tactic().is_some()).flat_map(|it| it.reason.motifs.clone()),
            );
            let concepts = concepts::candidates(branch, Some(evidence.opposite(branch)));
            found.extend(concepts.into_iter().map(|it| material::as_part_of_a_tactic(it, branch, &motifs)));
        }
        let complete = |candidate: Candidate| {
            let reason = key_move::described(cause::added(&candidate, evidence, branch), branch);
            let reason = reason.amend(|facts| facts.played = Some(played.clone()));
            Candidate { reason, branch: index, ..candidate }
        };
        found.into_iter().map(complete).collect::<Vec<_>>()
    };
    evidence.branches.iter().enumerate().flat_map(of_branch).collect()
}
