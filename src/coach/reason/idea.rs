//! What a good move does.

use shakmaty::Move;

use super::{
    candidate::Candidate,
    evidence::Branch,
    facts::{Claim, ReasonKind},
    propose::{concepts, forced, material, motifs},
    rank::{features::class, model::Model},
    tactic::Tactic,
    topics::Motif,
    types::Reason,
};
use crate::{
    chess::{Game, Score},
    coach::Analyst,
    search::RankedLine,
};

/// What the first move of `line`, the best in `game`, does.
pub fn idea(game: &Game, line: &RankedLine, analyst: &mut Analyst) -> Option<Reason> {
    // Nothing that a move does matters much on the way to being mated.
    if line.moves.is_empty() || matches!(line.score, Score::Mate(..=0)) {
        return None;
    }
    let branch = Branch::gather(ReasonKind::Idea, game.position(), game, line, analyst);
    let reason = forced::mate(&branch)
        .or_else(|| material::proved(&branch, game.position()).map(|(reason, _)| reason))
        .or_else(|| forced::ending(&branch))
        .or_else(|| concept(&branch));
    reason.map(Reason::in_english)
}

/// There is no fault to set the move against, so this is the claim that most often makes the point of a missed move.
fn concept(branch: &Branch) -> Option<Reason> {
    let rate = |candidate: &Candidate| match candidate.claim() {
        Claim::StopsMate => 1.0,
        _ => Model::built_in().rates.get(&class(ReasonKind::Missed, candidate)).copied().unwrap_or(0.0),
    };
    let candidates = concepts::candidates(branch, None).into_iter().filter(|it| rate(it) > 0.0);
    candidates.max_by(|a, b| rate(a).total_cmp(&rate(b))).map(|candidate| candidate.reason)
}

/// The motifs of a line that is known to win.
pub fn motifs_of(game: &Game, solution: &[Move]) -> Vec<Motif> {
    let mut motifs: Vec<_> =
        motifs::find(&Tactic::whole(game, solution)).iter().filter_map(|found| found.motif).collect();
    motifs.sort();
    motifs.dedup();
    motifs
}
