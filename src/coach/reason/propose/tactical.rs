//! The reason that a mating or winning line makes.

use shakmaty::{ByRole, Move, Position, Role};

use super::motifs::{self, MotifMatch};
use crate::{
    chess::{Game, Line, Score},
    coach::reason::{
        facts::{Claim, Facts, PieceKind, PlacedPiece, ReasonKind},
        settled::{PAWN, game_after},
        tactic::{Tactic, net_of_trades, surplus},
        topics::{Concept, Motif, Theme},
        types::{Certainty, Reason},
    },
};

/// In a line that is not forced, a motif after this index depends too much on the defender's choices.
const LAST_LIKELY_PLY: usize = 2;
/// The same where only captures and checks lead up to it.
const LAST_DRIVEN_PLY: usize = 4;
/// A mate is quoted to its end if it takes no more plies than this.
const QUOTED_MATE_PLIES: usize = 5;

/// `line` mates in `moves_to_mate`, though it may stop short of that.
pub fn mate(kind: ReasonKind, game: &Game, line: &[Move], moves_to_mate: i32) -> Reason {
    let tactic = Tactic::whole(game, line);
    let sightings = if tactic.mates() { motifs::find(&tactic) } else { Vec::new() };
    let mating = sightings.iter().find(|found| matches!(found.claim, Claim::Mate | Claim::BackRankMate));
    let distant = MotifMatch::new(None, Claim::DistantMate, 0, &tactic, line[0].to(), []);
    let within = if tactic.mates() { line.len().div_ceil(2) } else { moves_to_mate as usize };
    let motifs = sightings.iter().filter_map(|found| found.motif).chain([Motif::Mate]);
    let reason = build(kind, &tactic, mating.unwrap_or(&distant), Score::Mate(within as i32), within);
    let is_quoted = tactic.mates() && line.len() <= QUOTED_MATE_PLIES;
    Reason { theme: Theme::Mate, ..reason.with_motifs(motifs) }
        .amend(|facts| facts.sequel.retain(|_| is_quoted))
}

/// A gain that holds against every sensible defence. `if_taken` is what capturing the first piece would run into.
pub fn gain(kind: ReasonKind, tactic: &Tactic, if_taken: Option<&Tactic>, score: Score) -> Reason {
    let mut sightings = motifs::find(tactic);
    // What the defender avoids by declining is part of the tactic, but a sentence can tell only its first move.
    let (told, untold): (Vec<_>, Vec<_>) = (if_taken.into_iter().flat_map(motifs::find))
        .filter(|found| found.at <= LAST_LIKELY_PLY)
        .filter(|found| !matches!(found.motif, Some(Motif::HangingPiece | Motif::Mate | Motif::BackRankMate)))
        .partition(|found| found.at == 0);
    sightings.extend(told);
    let reason = with_gain(kind, tactic, &motifs::mechanism(tactic, &sightings), score);
    Reason { material: tactic.gain / PAWN, ..reason }
        .with_motifs(sightings.iter().chain(&untold).filter_map(|found| found.motif))
}

/// A gain that most lines show, but that some defence may avoid.
pub fn likely_gain(kind: ReasonKind, tactic: &Tactic, score: Score) -> Reason {
    let sightings = early_sightings(tactic);
    let reason = with_gain(kind, tactic, &motifs::mechanism(tactic, &sightings), score);
    likely(reason, &sightings).amend(|facts| facts.avoidable = true)
}

/// A motif that stands on the board, with no word of material.
pub fn motif(kind: ReasonKind, tactic: &Tactic, score: Score) -> Option<Reason> {
    let sightings = early_sightings(tactic);
    let shown = motifs::mechanism(tactic, &sightings);
    shown.motif.filter(|motif| {
        !matches!(motif, Motif::HangingPiece | Motif::Promotion | Motif::Mate | Motif::BackRankMate)
    })?;
    let so_far = Tactic { proof: tactic.moves[..=shown.at].to_vec(), ..tactic.clone() };
    Some(likely(build(kind, &so_far, &shown, score, 0), &sightings).amend(|facts| facts.within = None))
}

/// Who is ahead, and by what, after `moves`.
pub fn lead(kind: ReasonKind, game: &Game, moves: &[Move], score: Score) -> Reason {
    let (winner, end) = (game.position().turn(), game_after(game, moves));
    let line = Line::new(game.position(), moves, Some(score.for_side(winner)));
    let surplus = net_of_trades(surplus(end.position().board(), winner));
    let (won, given) = (listed(surplus, 1), listed(surplus, -1));
    // Only a plain lead is named: one kind of piece, or the exchange.
    let is_plain = match (&won[..], &given[..]) {
        (_, []) => won.first() == won.last(),
        ([PieceKind::Rook], [PieceKind::Bishop | PieceKind::Knight]) => true,
        _ => false,
    };
    let (won, given) = if is_plain { (won, given) } else { Default::default() };
    let facts = Facts { moves: line.san.clone(), won, given, ..Facts::new(Claim::MaterialLead, winner) };
    likely(Reason::new(kind, Theme::Material, facts, line).marking_first(moves[0].to()), &[])
}

/// The pieces whose count has this sign, dearest first.
fn listed(counts: ByRole<i32>, sign: i32) -> Vec<PieceKind> {
    let of_role = |role: Role| vec![PieceKind::from(role); (counts[role] * sign).max(0) as usize];
    Role::ALL.into_iter().rev().flat_map(of_role).collect()
}

fn early_sightings(tactic: &Tactic) -> Vec<MotifMatch> {
    let is_driven = |at: usize| {
        let mut lead_up = tactic.winners_moves().take_while(|&(index, _)| index < at);
        at <= LAST_DRIVEN_PLY
            && lead_up.all(|(index, m)| m.is_capture() || tactic.positions[index + 1].is_check())
    };
    let is_early = |found: &MotifMatch| {
        found.at <= LAST_LIKELY_PLY || is_driven(found.at) || found.claim == Claim::Promotion
    };
    motifs::find(tactic).into_iter().filter(is_early).collect()
}

fn likely(reason: Reason, sightings: &[MotifMatch]) -> Reason {
    let reason = reason.with_motifs(sightings.iter().filter_map(|found| found.motif));
    Reason { concept: Some(Concept::LooseMaterial), certainty: Certainty::Likely, ..reason }
}

fn with_gain(kind: ReasonKind, tactic: &Tactic, shown: &MotifMatch, score: Score) -> Reason {
    let within =
        if shown.claim == Claim::Promotion { shown.at / 2 + 1 } else { tactic.moves.len().div_ceil(2) };
    build(kind, tactic, shown, score, within).amend(|facts| {
        (facts.won, facts.given) = (listed(tactic.won, 1), listed(tactic.won, -1));
        facts.regains = tactic.regains;
        // Beside a free piece, another that is named would read as a second gain.
        let is_second = facts.claim == Claim::HangingPiece && facts.gives_back_first_capture();
        facts.prize = lone_prize(tactic, facts).filter(|_| !facts.sequel.is_empty() && !is_second);
    })
}

/// The piece that is won, if it is all that is won, it is taken where it stands and not in a trade, and no other of
/// its kind is taken along the way.
fn lone_prize(tactic: &Tactic, facts: &Facts) -> Option<PlacedPiece> {
    let ([won], []) = (&facts.won[..], &facts.given[..]) else { return None };
    let mut takes_one =
        tactic.winners_moves().filter(|(_, m)| m.capture().map(PieceKind::from) == Some(*won));
    let (index, m) = takes_one.next().filter(|_| takes_one.next().is_none())?;
    let has_stood_there = (0..index)
        .all(|earlier| tactic.board(earlier).piece_at(m.to()) == tactic.board(index).piece_at(m.to()));
    let last_there = tactic.proof.iter().rposition(|later| later.to() == m.to() && later.is_capture());
    let is_traded = last_there.is_some_and(|ply| ply % 2 == 1);
    PlacedPiece::all(tactic.board(index), [m.to()]).pop().filter(|_| has_stood_there && !is_traded)
}

fn build(kind: ReasonKind, tactic: &Tactic, shown: &MotifMatch, score: Score, within: usize) -> Reason {
    let line = Line::new(&tactic.positions[0], &tactic.proof, Some(score.for_side(tactic.winner)));
    // The way to a mate or a new queen is counted from its first move.
    let is_counted = matches!(shown.claim, Claim::Mate | Claim::BackRankMate | Claim::Promotion);
    let (moves, sequel) = line.san.split_at(1 + if is_counted { 0 } else { shown.at });
    let facts = Facts {
        moves: moves.to_vec(),
        sequel: sequel.to_vec(),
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
    use shakmaty::Square;

    use super::*;
    use crate::coach::reason::testing;

    #[test]
    fn no_second_piece_is_named_beside_a_free_one() {
        let (game, line) = testing::start("r3k3/7p/6N1/8/3n4/8/8/3RK2B w - -", "Rxd4 hxg6 Bxa8");
        let tactic = Tactic::whole(&game, &line);
        let prize = |claim| {
            let shown = MotifMatch::new(None, claim, 0, &tactic, Square::D4, [Square::D4]);
            let facts = with_gain(ReasonKind::Idea, &tactic, &shown, Score::Cp(900)).facts.unwrap();
            facts.prize.map(|piece| piece.square)
        };
        assert_eq!([Claim::Capture, Claim::HangingPiece].map(prize), [Some("a8".to_owned()), None]);
    }
}
