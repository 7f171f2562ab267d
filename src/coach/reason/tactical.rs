//! The reason that a mate or a gain of material makes.

use shakmaty::{Move, Position, Role};

use super::{
    Certainty, Concept, Motif, PAWN, Reason, ReasonKind, Theme,
    facts::{Claim, Facts, PieceKind},
    motifs::{self, Sighting},
    proof::Proof,
    tactic::Tactic,
};
use crate::chess::{Game, Line, Score};

/// In a line that is not forced, a motif after this index depends too much on the defender's choices.
const LAST_LIKELY_PLY: usize = 2;
/// The same where only captures and checks lead up to it.
const LAST_DRIVEN_PLY: usize = 4;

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
    // What the defender avoids by declining is part of the tactic, but a sentence can tell only its first move.
    let (told, untold): (Vec<_>, Vec<_>) = (proof.if_taken.iter().flat_map(motifs::find))
        .filter(|found| found.at <= LAST_LIKELY_PLY)
        .filter(|found| !matches!(found.motif, Some(Motif::HangingPiece | Motif::Mate | Motif::BackRankMate)))
        .partition(|found| found.at == 0);
    sightings.extend(told);
    let shown = motifs::mechanism(tactic, &sightings);
    let within =
        if shown.claim == Claim::Promotion { shown.at / 2 + 1 } else { tactic.moves.len().div_ceil(2) };
    let mut reason = build(kind, tactic, &shown, score, within)
        .with_motifs(sightings.iter().chain(&untold).filter_map(|found| found.motif));
    let pieces = |sign: i32| {
        let of_role = |role: Role| vec![PieceKind::from(role); (tactic.won[role] * sign).max(0) as usize];
        Role::ALL.into_iter().rev().flat_map(of_role).collect()
    };
    reason.material = tactic.gain / PAWN;
    reason.amend(|facts| (facts.won, facts.given) = (pieces(1), pieces(-1)))
}

/// For a gain that some defence may avoid: the motif, which is on the board, and no word of material.
pub fn likely_gain(kind: ReasonKind, tactic: &Tactic, score: Score) -> Option<Reason> {
    let mut sightings = motifs::find(tactic);
    let is_driven = |at: usize| {
        let mut lead_up = tactic.winners_moves().take_while(|&(index, _)| index < at);
        at <= LAST_DRIVEN_PLY
            && lead_up.all(|(index, m)| m.is_capture() || tactic.positions[index + 1].is_check())
    };
    sightings.retain(|found| found.at <= LAST_LIKELY_PLY || is_driven(found.at));
    let shown = motifs::mechanism(tactic, &sightings);
    if matches!(shown.claim, Claim::Combination | Claim::Promotion) {
        return None;
    }
    let so_far = Tactic { proof: tactic.moves[..=shown.at].to_vec(), ..tactic.clone() };
    let reason = build(kind, &so_far, &shown, score, 0).amend(|facts| facts.within = None);
    Some(Reason {
        concept: Some(Concept::LooseMaterial),
        certainty: Certainty::Likely,
        ..reason.with_motifs(sightings.iter().filter_map(|found| found.motif))
    })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coach::reason::testing::tactic;

    fn likely(position: &str, line: &str) -> Option<Reason> {
        likely_gain(ReasonKind::Idea, &tactic(position, line), Score::Cp(300)).map(Reason::in_english)
    }

    #[test]
    fn a_gain_that_is_not_proved_names_its_motif_and_no_material() {
        let reason = likely("r3k3/pp6/8/3N4/8/8/PP6/6K1 w - -", "Nc7+ Ke7 Nxa8 Kf6").unwrap();
        assert_eq!(reason.text, "Best is Nc7+, forking the king and the rook on a8.");
        assert_eq!(
            (reason.certainty, reason.material, reason.motifs),
            (Certainty::Likely, 0, vec![Motif::Fork])
        );
        assert_eq!(reason.line.san, ["Nc7+"]);
    }

    #[test]
    fn a_gain_that_is_not_proved_and_has_no_motif_is_not_told() {
        assert_eq!(likely("r3k3/pp6/8/3N4/8/8/PP6/6K1 w - -", "Kf2 a6 Ke3 b6 Nc7+ Ke7 Nxa8 Kf6"), None);
    }
}
