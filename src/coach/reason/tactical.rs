//! The reason that a mate or a proved gain makes.

use shakmaty::{Move, Role};

use super::{
    Motif, PAWN, Reason, ReasonKind, Theme,
    facts::{Claim, Facts, PieceKind},
    motifs::{self, Sighting},
    proof::Proof,
    tactic::Tactic,
};
use crate::chess::{Game, Line, Score};

/// `score` is the winner's, a mate in one or more.
pub fn mate(kind: ReasonKind, game: &Game, line: &[Move], moves_to_mate: i32) -> Reason {
    let tactic = Tactic::whole(game, line);
    let sightings = if tactic.mates() { motifs::find(&tactic) } else { Vec::new() };
    let mating = sightings.iter().find(|found| matches!(found.claim, Claim::Mate | Claim::BackRankMate));
    let distant = Sighting::new(None, Claim::DistantMate, 0, &tactic, line[0].to(), []);
    let within = if tactic.mates() { line.len().div_ceil(2) } else { moves_to_mate as usize };
    let motifs = sightings.iter().filter_map(|found| found.motif).chain([Motif::Mate]);
    let reason = build(kind, &tactic, mating.unwrap_or(&distant), Score::Mate(within as i32), within);
    Reason { theme: Theme::Mate, ..reason.with_motifs(motifs) }
}

/// `score` is the winner's.
pub fn gain(kind: ReasonKind, proof: &Proof, score: Score) -> Reason {
    let tactic = &proof.tactic;
    let mut sightings = motifs::find(tactic);
    // What the line only hints at, because the defender declines, counts if it lies in the first move.
    let hinted = proof.if_taken.iter().flat_map(motifs::find);
    sightings
        .extend(hinted.filter(|found| found.at == 0 && !matches!(found.motif, Some(Motif::HangingPiece))));
    let shown = motifs::mechanism(tactic, &sightings);
    let within =
        if shown.claim == Claim::Promotion { shown.at / 2 + 1 } else { tactic.moves.len().div_ceil(2) };
    let mut reason = build(kind, tactic, &shown, score, within)
        .with_motifs(sightings.iter().filter_map(|found| found.motif));
    let pieces = |sign: i32| {
        let of_role = |role: Role| vec![PieceKind::from(role); (tactic.won[role] * sign).max(0) as usize];
        Role::ALL.into_iter().rev().flat_map(of_role).collect()
    };
    reason.material = tactic.gain / PAWN;
    reason.amend(|facts| (facts.won, facts.given) = (pieces(1), pieces(-1)))
}

fn build(kind: ReasonKind, tactic: &Tactic, shown: &Sighting, score: Score, within: usize) -> Reason {
    let line = Line::new(&tactic.positions[0], &tactic.proof, Some(score.for_side(tactic.winner)));
    // The way to a mate or a new queen is counted, not quoted.
    let is_counted = matches!(shown.claim, Claim::Mate | Claim::BackRankMate | Claim::Promotion);
    let facts = Facts {
        moves: line.san[..=if is_counted { 0 } else { shown.at }].to_vec(),
        actors: shown.actors.clone(),
        targets: shown.targets.clone(),
        square: shown.square.map(|square| square.to_string()),
        within: Some(within),
        ..Facts::new(shown.claim, tactic.winner)
    };
    Reason::new(kind, Theme::Material, facts, line).marking_first(tactic.moves[0].to())
}
