//! How the fault brought its punishment about.

use shakmaty::{Board, Chess, Move, Position, Role, Square, attacks::between};

use crate::{
    chess::{Score, attacks::attackers, exchange, notation},
    coach::reason::{
        candidate::{Basis, Candidate},
        evidence::{Branch, Evidence},
        facts::{Cause, Claim, PlacedPiece, ReasonKind},
        settled::PAWN,
        topics::{Concept, Motif},
        types::Reason,
    },
};

/// A cause, the square before the fault of the piece that it is about, and the square that this piece guarded.
type Blame = (Cause, Option<Square>, Option<Square>);

pub fn added(candidate: &Candidate, evidence: &Evidence, branch: &Branch) -> Reason {
    let (reason, facts) = (candidate.reason.clone(), candidate.facts());
    // These claims already say what the move did.
    let is_said = facts.cause.is_some() || facts.moves.is_empty() || facts.claim == Claim::GivesUpSquare;
    let blame = match branch.kind {
        _ if is_said || !is_a_blow(candidate) => None,
        ReasonKind::Allowed if was_threatened(candidate, evidence, branch) => {
            Some((Cause::IgnoresThreat, None, None))
        }
        ReasonKind::Allowed => stopped_guarding(candidate, evidence, branch)
            .or_else(|| wrong_piece(evidence, evidence.opposite(branch))),
        _ => wrong_piece(evidence, branch),
    };
    let Some((cause, piece, square)) = blame else {
        let prevention = prevention(evidence, branch).filter(|_| !facts.moves.is_empty());
        return reason.amend(|facts| facts.prevention = prevention);
    };
    reason.with_motifs((cause == Cause::IgnoresThreat).then_some(Motif::IgnoredThreat)).amend(|facts| {
        facts.cause = Some(cause);
        facts.cause_piece = PlacedPiece::all(evidence.fault.game.position().board(), piece).pop();
        facts.cause_square = square.map(|square| square.to_string());
    })
}

/// The best move, if after it the opponent's quiet reply cannot be played, or simply loses what it moves.
fn prevention(evidence: &Evidence, branch: &Branch) -> Option<String> {
    let reply = branch.key_move().filter(|m| branch.kind == ReasonKind::Allowed && !m.is_capture())?;
    let (game, &best) = (evidence.fault.game, evidence.fault.best.moves.first()?);
    let is_safe_in = |position: &Chess| {
        position.legal_moves().contains(&reply)
            && exchange::gain(position.board(), position.turn(), reply) >= 0
    };
    let after_best = game.after(best);
    // A check or a capture only puts the reply off, and a reply that answers the fault's own check is no plan.
    let is_stopped =
        !is_safe_in(after_best.position()) && !after_best.position().is_check() && !best.is_capture();
    let comes_later =
        evidence.opposite(branch).settled[0].moves_of(branch.winner()).take(3).any(|m| m == reply);
    let still_works = branch
        .after_the_best
        .as_ref()
        .is_some_and(|other| other.line.score.capped_cp() + evidence.fault.best.score.capped_cp() > -PAWN);
    (!still_works
        && is_stopped
        && !comes_later
        && is_safe_in(branch.game.position())
        && !branch.game.position().is_check())
    .then(|| notation::san(game.position(), best))
}

/// A lost guard explains a capture, a check or an attack, but not a feature of the pawns or a piece's square.
fn is_a_blow(candidate: &Candidate) -> bool {
    use Concept::{Initiative, KingAttack, LooseMaterial};
    matches!(candidate.reason.concept, None | Some(LooseMaterial | Initiative | KingAttack))
}

/// Whether the same reply would have mated, or won the same, had the player passed.
fn was_threatened(candidate: &Candidate, evidence: &Evidence, branch: &Branch) -> bool {
    let Some(threat) = &branch.after_a_pass else { return false };
    let Basis::Gain { tactic, .. } = &candidate.basis else {
        let mates = |score| matches!(score, Score::Mate(1..));
        return matches!(candidate.basis, Basis::Forced) && mates(branch.score) && mates(threat.line.score);
    };
    let is_sound = threat.line.score.capped_cp() + evidence.fault.best.score.capped_cp() >= tactic.gain / 3;
    let wins_the_same = threat.tactic(threat.game.position()).is_some_and(|earlier| {
        earlier.gain >= tactic.gain && earlier.prize().map(Move::to) == tactic.prize().map(Move::to)
    });
    // A piece that the fault itself leaves unguarded was not hanging, whatever else was.
    let (passed, first) = (threat.game.position(), tactic.moves[0]);
    let was_guarded = tactic.moves.len() == 1 && exchange::gain(passed.board(), passed.turn(), first) <= 0;
    let moved = evidence.fault.played.to().to_string();
    // An in-between move names the piece that is taken back afterwards, which is not what it wins.
    let walks_into_it = candidate.facts().claim != Claim::InBetweenMove
        && candidate.facts().targets.iter().any(|piece| piece.square == moved);
    is_sound && wins_the_same && !was_guarded && !walks_into_it
}

/// What the moved piece guarded, or the line that it has closed or opened.
fn stopped_guarding(candidate: &Candidate, evidence: &Evidence, branch: &Branch) -> Option<Blame> {
    let (played, reply, mover) = (evidence.fault.played, branch.key_move()?, !branch.winner());
    let (before, after) = (evidence.fault.game.position().board(), branch.game.position().board());
    let (from, attacker) = (played.from().filter(|_| !played.is_castle())?, reply.from()?);
    if between(attacker, reply.to()).contains(from) && reply.to() != played.to() {
        return Some((Cause::OpensLine, Some(attacker), Some(reply.to())));
    }
    let prize = candidate.tactic().and_then(|tactic| tactic.prize()).map(Move::to);
    // A guard matters to a quiet move only if that move did not work before.
    let needed_it = reply.is_capture()
        || branch.game.after(reply).position().is_check()
        || attackers(after, reply.to(), mover).is_empty();
    let stands_there = |square: &Square| before.by_color(mover).without(from).contains(*square);
    let squares = needed_it.then_some(reply.to()).into_iter().chain(prize.filter(stands_there));
    squares.filter(|&square| square != played.to() && square != from).find_map(|square| {
        let guards = |board: &Board| attackers(board, square, mover);
        if guards(before).contains(from) && !guards(after).contains(played.to()) {
            return Some((Cause::LeavesPost, Some(from), Some(square)));
        }
        let cut_off = (guards(before) & !guards(after)).without(from).first();
        cut_off
            .filter(|_| !guards(after).contains(played.to()))
            .map(|guard| (Cause::BlocksGuard, Some(guard), Some(square)))
    })
}

fn wrong_piece(evidence: &Evidence, missed: &Branch) -> Option<Blame> {
    let (played, best) = (evidence.fault.played, missed.key_move()?);
    if played.to() != best.to() || played.from() == best.from() || played.is_castle() || best.is_castle() {
        return None;
    }
    let is_twin = played.role() == best.role() && matches!(played.role(), Role::Rook | Role::Knight);
    let cause =
        if is_twin { Some(Cause::WrongPiece) } else { played.is_capture().then_some(Cause::WrongCapture) };
    cause.map(|cause| (cause, played.from(), None))
}
