//! Whether a mate or a gain of material accounts for a fault: one that the move allowed, or one that it missed.

use shakmaty::{Chess, Move, Position, Role};

use super::{
    Fault, Motif, OVERSIGHT_CP, PAWN, Point, Reason, ReasonKind,
    facts::Cause,
    proof::{self, Proof},
    settled::SettledLine,
    tactic::{Tactic, after_pass},
    tactical,
};
use crate::{
    chess::{Game, Score, exchange},
    coach::{Analyst, review::Flag},
};

/// One pawn explains no larger drop in the score than this.
const PAWNS_DROP: i32 = 800;
/// A mate this short is flagged.
const SHORT_MATE: i32 = 2;
/// A mate that is allowed, and one that is missed, needs no other point beside it if it is this short.
const PLAIN_MATES: (i32, i32) = (3, 5);
/// What a move allowed comes before what it missed, unless that was clearly larger.
const ALLOWED_FIRST: f64 = 1.35;
/// A piece that stood there for the taking is nearly as plain a point as one that was left hanging.
const FREE_PIECE_FIRST: f64 = 1.3;
/// What a gain that some defence may avoid is worth beside a proved one.
const UNPROVED_PART: f64 = 0.7;
/// The share of a budget for trying the punishment in another position.
const COMPARING_SHARE: f64 = 0.1;

pub fn points(fault: Fault, analyst: &mut Analyst) -> Vec<Point> {
    let mates = [allowed_mate(fault, analyst), missed_mate(fault)];
    // Material is beside the point for a side that mates at once, or that is mated whatever it does.
    let is_moot = |own: Score, plain: i32| matches!(own, Score::Mate(moves) if moves <= plain);
    let allowed = (!is_moot(fault.reply.score, PLAIN_MATES.0)
        && !matches!(fault.best.score, Score::Mate(..0)))
    .then(|| allowed_gain(fault, analyst).or_else(|| allowed_motif(fault, analyst)));
    let missed = (!is_moot(fault.best.score, PLAIN_MATES.1)
        && !matches!(fault.reply.score, Score::Mate(..0)))
    .then(|| missed_gain(fault, analyst));
    mates.into_iter().chain(allowed).chain(missed).flatten().collect()
}

/// In centipawns, to set beside material: the longer a mate, the less a student could be expected to see it.
fn mate_worth(moves: i32) -> f64 {
    match moves {
        1 => 1_800.0,
        2 => 1_200.0,
        3 => 800.0,
        4 => 550.0,
        _ => 400.0,
    }
}

fn gain_worth(Proof { tactic, holds, .. }: &Proof) -> f64 {
    let part = if *holds { 1.0 } else { UNPROVED_PART };
    part * f64::from(tactic.gain) / (1.0 + 0.1 * (tactic.moves.len() - 1) as f64)
}

/// For material that does not stay won. It counts no further than the score falls.
fn passing_worth(fault: Fault, gain: i32) -> f64 {
    f64::from(fault.drop_cp().min(gain)) / 2.0
}

fn gain_reason(kind: ReasonKind, proof: &Proof, score: Score) -> Option<Reason> {
    if proof.holds {
        Some(tactical::gain(kind, proof, score))
    } else {
        tactical::likely_gain(kind, &proof.tactic, score)
    }
}

/// Whether the move lets the opponent mate where the best move does not, or very soon where that holds out.
pub fn allows_mate(fault: Fault) -> Option<i32> {
    match (fault.best.score, fault.reply.score) {
        (Score::Mate(held @ ..0), Score::Mate(left @ 1..)) => {
            (left <= SHORT_MATE && left < -held).then_some(left)
        }
        (_, Score::Mate(left @ 1..)) => Some(left),
        _ => None,
    }
}

/// Whether the move lets a mate go, or puts a very short one off.
pub fn misses_mate(fault: Fault) -> Option<i32> {
    match (fault.best.score, fault.reply.score) {
        _ if fault.after().position().is_checkmate() => None,
        (Score::Mate(had @ 1..), Score::Mate(left @ ..0)) => {
            (had <= SHORT_MATE && had <= -left).then_some(had)
        }
        (Score::Mate(had @ 1..), _) => Some(had),
        _ => None,
    }
}

fn allowed_mate(fault: Fault, analyst: &mut Analyst) -> Option<Point> {
    let moves = allows_mate(fault)?;
    let reason = tactical::mate(ReasonKind::Allowed, &fault.after(), &fault.reply.moves, moves);
    let was_threatened =
        threat_before(fault, analyst).is_some_and(|(_, score, _)| matches!(score, Score::Mate(1..)));
    Some(Point {
        worth: ALLOWED_FIRST * mate_worth(moves),
        flag: (moves <= SHORT_MATE).then_some(Flag::AllowedMate),
        reason: with_cause(reason, fault, fault.reply.moves[0], was_threatened),
    })
}

fn missed_mate(fault: Fault) -> Option<Point> {
    let moves = misses_mate(fault)?;
    Some(Point {
        worth: mate_worth(moves),
        flag: (moves <= SHORT_MATE).then_some(Flag::MissedMate),
        reason: tactical::mate(ReasonKind::Missed, fault.game, &fault.best.moves, moves),
    })
}

fn allowed_gain(fault: Fault, analyst: &mut Analyst) -> Option<Point> {
    let (before, after, &reply) = (fault.game.position(), fault.after(), fault.reply.moves.first()?);
    let best = SettledLine::new(before, &fault.best.moves);
    // A capture that the best line matches, as in taking back, is no credit against what the move then loses.
    let taken = exchange::immediate_gain(fault.played);
    let was_due = (PAWN..=best.gain(before.turn())).contains(&taken) && reply.to() != fault.played.to();
    let (baseline, credit) = if was_due { (after.position(), taken) } else { (before, 0) };
    let proof = proof::attempt(&after, &fault.reply.moves, baseline, analyst)?;
    let (tactic, reason) = (&proof.tactic, gain_reason(ReasonKind::Allowed, &proof, fault.reply.score)?);
    let lost_anyway = credit - best.gain(before.turn());
    if !makes_the_difference(fault, tactic, &best, lost_anyway) || best_allows_it_too(fault, tactic, analyst)
    {
        return None;
    }
    let was_threatened = threat_before(fault, analyst).is_some_and(|(passed, score, line)| {
        let threat = Tactic::new(&passed, &line, passed.position());
        let is_sound = score.capped_cp() + fault.best.score.capped_cp() >= tactic.gain / 3;
        is_sound && threat.gain >= tactic.gain && threat.prize().map(Move::to) == tactic.prize().map(Move::to)
    });
    // A piece that is simply taken is the plain point, even if most of it is won back in the end.
    let first_blow = exchange::gain(tactic.board(0), tactic.winner, reply) - (taken - credit);
    Some(Point {
        worth: (ALLOWED_FIRST * gain_worth(&proof)).max(passing_worth(fault, first_blow)),
        flag: takes_a_piece(&proof).then_some(Flag::HungPiece),
        reason: with_cause(reason, fault, reply, was_threatened),
    })
}

/// A tactic that costs the move much, though it comes out about even in material, as when a piece goes for pawns.
fn allowed_motif(fault: Fault, analyst: &mut Analyst) -> Option<Point> {
    let after = fault.after();
    let tactic =
        Tactic::until_prize(&after, &fault.reply.moves).filter(|_| fault.drop_cp() >= OVERSIGHT_CP)?;
    let best = SettledLine::whole(fault.game.position(), &fault.best.moves);
    let reason = tactical::likely_gain(ReasonKind::Allowed, &tactic, fault.reply.score)
        .filter(|reason| reason.motifs.iter().any(|&motif| motif != Motif::HangingPiece))?;
    (!prize_falls_in(&best, &tactic) && !best_allows_it_too(fault, &tactic, analyst)).then(|| Point {
        worth: passing_worth(fault, tactic.gain),
        flag: None,
        reason,
    })
}

fn prize_falls_in(other: &SettledLine, tactic: &Tactic) -> bool {
    tactic.prize().is_some_and(|prize| {
        other.moves_of(tactic.winner).any(|m| m.to() == prize.to() && m.capture() == prize.capture())
    })
}

fn missed_gain(fault: Fault, analyst: &mut Analyst) -> Option<Point> {
    let before = fault.game.position();
    let proof = proof::attempt(fault.game, &fault.best.moves, before, analyst)?;
    let played = SettledLine::new(before, &fault.played_line());
    // To one who took something too, what counts is how much more there was to take.
    let won_anyway = played.gain(before.turn());
    let first = proof.tactic.moves[0];
    let takes_the_same = fault.played.is_capture() && first.to() == fault.played.to();
    let is_news = makes_the_difference(fault, &proof.tactic, &played, won_anyway)
        && !(takes_the_same && proof.tactic.moves.len() == 1);
    let reason = gain_reason(ReasonKind::Missed, &proof, fault.best.score).filter(|_| is_news)?;
    Some(Point {
        worth: gain_worth(&proof) * if takes_a_piece(&proof) { FREE_PIECE_FIRST } else { 1.0 },
        flag: takes_a_piece(&proof).then_some(Flag::MissedFreePiece),
        reason,
    })
}

/// Whether the tactic's gain is the move's doing, and fits its loss. `anyway` is what `other` gives the winner.
fn makes_the_difference(fault: Fault, tactic: &Tactic, other: &SettledLine, anyway: i32) -> bool {
    let drop = fault.drop_cp();
    let same_prize_falls = prize_falls_in(other, tactic);
    // The other line may give its material up for something, which the score then shows.
    let is_more =
        tactic.gain - anyway >= PAWN.max(tactic.gain / 2) || (!same_prize_falls && drop >= tactic.gain);
    // Where the score falls by far less than the material, the loser has something for it.
    let is_a_pawn = tactic.gain == PAWN && tactic.won.pawn == 1;
    // On the way to a mate, only what is simply taken is a point of its own.
    let is_simple = tactic.moves.len() <= 3
        || [fault.best, fault.reply].iter().all(|line| matches!(line.score, Score::Cp(_)));
    is_more && is_simple && 4 * drop >= tactic.gain && (!is_a_pawn || drop <= PAWNS_DROP)
}

/// Whether the same reply is a good answer to the best move as well, and wins as much there.
fn best_allows_it_too(fault: Fault, tactic: &Tactic, analyst: &mut Analyst) -> bool {
    let after_best = fault.game.after(fault.best.moves[0]);
    let Some(line) = same_move(after_best.position(), tactic.moves[0])
        .map(|m| analyst.line_of(&after_best, COMPARING_SHARE, m))
    else {
        return false;
    };
    let is_good = line.score.capped_cp() + fault.best.score.capped_cp() >= -PAWN / 2;
    is_good && Tactic::new(&after_best, &line.moves, fault.game.position()).gain >= tactic.gain
}

/// `m` as it can be played in `position`, if it takes the same there.
fn same_move(position: &Chess, m: Move) -> Option<Move> {
    Some(m).filter(|m| position.legal_moves().contains(m))
}

/// The opponent's reply as it would have gone had the player passed: that position, its score and its line.
fn threat_before(fault: Fault, analyst: &mut Analyst) -> Option<(Game, Score, Vec<Move>)> {
    let passed = Game::new(after_pass(fault.game.position())?);
    let line =
        analyst.line_of(&passed, COMPARING_SHARE, same_move(passed.position(), *fault.reply.moves.first()?)?);
    Some((passed, line.score, line.moves))
}

fn with_cause(reason: Reason, fault: Fault, reply: Move, was_threatened: bool) -> Reason {
    if was_threatened {
        return reason
            .with_motifs([Motif::IgnoredThreat])
            .amend(|facts| facts.cause = Some(Cause::IgnoresThreat));
    }
    let (played, after) = (fault.played, fault.after());
    let guarded = played
        .from()
        .is_some_and(|from| fault.game.position().board().attacks_from(from).contains(reply.to()));
    let still_guards = after.position().board().attacks_from(played.to()).contains(reply.to());
    let is_forcing = reply.is_capture() || after.after(reply).position().is_check();
    let left_post =
        is_forcing && guarded && !still_guards && reply.to() != played.to() && !played.is_castle();
    reason.amend(|facts| facts.cause = left_post.then_some(Cause::LeavesPost))
}

/// One capture that wins a whole piece, for a pawn at most.
fn takes_a_piece(proof: &Proof) -> bool {
    let tactic = &proof.tactic;
    let first = tactic.moves[0];
    let is_whole_piece = tactic.gain >= 3 * PAWN || (tactic.gain >= 2 * PAWN && tactic.won.rook == 0);
    proof.holds
        && is_whole_piece
        && first.capture().is_some_and(|role| role != Role::Pawn)
        && exchange::gain(tactic.board(0), tactic.winner, first) >= 2 * PAWN
}
