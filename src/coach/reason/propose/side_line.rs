//! What the engine's line leaves out: the threat behind a key move, and why the natural reply fails.

use shakmaty::{Chess, Move, Position};

use super::motifs::newly_attacked;
use crate::{
    chess::{Line, exchange},
    coach::reason::{
        evidence::Branch,
        facts::Claim,
        fault::centipawns,
        settled::{PAWN, taking},
        tactic::Tactic,
        types::Reason,
    },
};

/// A threat or a punishment must make its point in three moves.
const MOST_PLIES: usize = 5;
/// A threat of less than mate must make it in two.
const MOST_THREAT_PLIES: usize = 3;

fn is_plain(tactic: &Tactic) -> bool {
    tactic.moves.len() <= MOST_PLIES
        && tactic.idle_moves() == 0
        && (tactic.mates() || tactic.first_gift().is_none())
}

/// What the key move threatens to win. One that scores no more than the move itself was there before it.
pub fn threat(branch: &Branch) -> Option<Tactic> {
    let threat = branch.threat.as_ref()?;
    let is_new = centipawns(threat.line.score) - centipawns(branch.score) >= PAWN;
    let tactic = threat.tactic(threat.game.position()).filter(|_| is_new)?;
    // The engine may throw in other moves before it takes a piece that already hangs.
    let position = threat.game.position();
    let wins_as_much = |m: &Move| 2 * exchange::gain(position.board(), position.turn(), *m) >= tactic.gain;
    let captures = tactic.winners_moves().filter(|(_, m)| m.is_capture() && !tactic.mates());
    let direct = captures.filter_map(|(_, m)| taking(position, m.to())).find(wins_as_much);
    Some(direct.map_or(tactic.clone(), |m| Tactic::whole(&threat.game, &[m]))).filter(|it| {
        is_plain(it) && (it.mates() || it.moves.len() <= MOST_THREAT_PLIES && starts_with_force(it))
    })
}

/// A short search overrates a threat that starts with an attack on one piece, which can simply move.
fn starts_with_force(threat: &Tactic) -> bool {
    let first = threat.moves[0];
    exchange::immediate_gain(first) > 0
        || threat.positions[1].is_check()
        || newly_attacked(&threat.positions[0], first).len() > 1
}

/// The punishment of the natural reply, if that is much worse than the best.
pub fn punishment(branch: &Branch) -> Option<Tactic> {
    let natural = branch.natural.as_ref()?;
    let cost = centipawns(natural.line.score) - centipawns(branch.score);
    let (key, &reply) = (branch.key_move()?, natural.game.moves().last()?);
    // What the key move took counts only against the loss of its own piece.
    let after = branch.game.after(key);
    let baseline = if reply.to() == key.to() { branch.game.position() } else { after.position() };
    // Where a short line does not show the gain, a capture that the score bears out is still the answer.
    let capture = || {
        let first = natural.line.moves.first().filter(|m| m.is_capture() && cost >= 2 * PAWN)?;
        Some(Tactic::whole(&natural.game, &[*first]))
    };
    let tactic = natural.tactic(baseline).or_else(capture)?;
    let only_takes_back = reply.is_capture() && tactic.moves.len() == 1 && tactic.moves[0].to() == reply.to();
    (cost >= PAWN && is_plain(&tactic) && !only_takes_back).then_some(tactic)
}

/// Where the key move seems to lose its piece and the defender declines: the line from it in which the piece is taken.
pub fn if_taken(branch: &Branch, declined: &Tactic, baseline: &Chess) -> Option<Tactic> {
    let key = branch.key_move()?;
    let takes_it = |line: &Vec<Move>| line.get(1).is_some_and(|reply| reply.to() == key.to());
    let probed = branch.natural.iter().filter_map(|natural| {
        Some([&[key, *natural.game.moves().last()?], &natural.line.moves[..]].concat())
    });
    let line =
        probed.chain(branch.lines.iter().cloned()).find(takes_it).filter(|_| !takes_it(&declined.proof))?;
    let (whole, cut) = (Tactic::whole(&branch.game, &line), Tactic::new(&branch.game, &line, baseline));
    if whole.mates() { Some(whole) } else { Some(cut).filter(|cut| cut.gain >= declined.gain) }
}

/// Says why the key piece cannot be taken.
pub fn with_capture(reason: Reason, branch: &Branch, if_taken: Option<&Tactic>) -> Reason {
    match if_taken.filter(|tactic| (3..=MOST_PLIES + 2).contains(&tactic.moves.len())) {
        Some(tactic) => with_line(reason, branch, &tactic.proof[1..]),
        None => reason,
    }
}

/// What makes the defender give material up: the key move's threat, and the fate of the natural reply.
pub fn behind_the_gain(reason: Reason, branch: &Branch) -> Reason {
    let Some(facts) = reason.facts.as_ref().filter(|facts| facts.moves.len() == 1) else { return reason };
    let (claim, is_plain_to_see) = (facts.claim, facts.sequel.is_empty() || !facts.side_line.is_empty());
    let threat =
        threat(branch).filter(|it| claim == Claim::KeyMove || (it.mates() && claim != Claim::MateThreat));
    let punished = punishment(branch).filter(|_| claim == Claim::Attack && !is_plain_to_see);
    match (threat, punished.and_then(|tactic| Some((tactic.previous?, tactic.proof)))) {
        (Some(threat), _) => reason.amend(|facts| facts.set_threat(quoted(&threat))),
        (None, Some((reply, proof))) => with_line(reason, branch, &[&[reply], &proof[..]].concat()),
        (None, None) => reason,
    }
}

/// Says why the natural reply fails, or else what the key move threatens beyond the pieces that the reason names.
pub fn added(reason: Reason, branch: &Branch) -> Reason {
    let punished = punishment(branch).and_then(|tactic| Some((tactic.previous?, tactic)));
    let threat = threat(branch);
    // A reply that just overlooks the threat shows no more than the threat does.
    let overlooks =
        |tactic: &Tactic| threat.as_ref().is_some_and(|threat| threat.moves[0] == tactic.moves[0]);
    if let Some((reply, tactic)) = punished.filter(|(_, tactic)| !overlooks(tactic)) {
        return with_line(reason, branch, &[&[reply], &tactic.proof[..]].concat());
    }
    let is_named = |blow: Move| reason.squares.contains(&blow.to().to_string());
    match threat.filter(|threat| !is_named(threat.moves[0])) {
        Some(threat) => reason.amend(|facts| facts.set_threat(quoted(&threat))),
        None => reason,
    }
}

/// The SAN of a threat, up to its capture or its mate.
pub fn quoted(threat: &Tactic) -> Vec<String> {
    Line::new(&threat.positions[0], &threat.moves, None).san
}

/// `moves` start with the natural reply.
fn with_line(reason: Reason, branch: &Branch, moves: &[Move]) -> Reason {
    let Some(key) = branch.key_move() else { return reason };
    let probed = branch.natural.as_ref().filter(|natural| natural.game.moves().last() == moves.first());
    let score = probed.map_or(branch.score, |natural| natural.line.score).for_side(branch.winner());
    let line = Line::new(branch.game.after(key).position(), moves, Some(score));
    let reason = reason.amend(|facts| facts.side_line.clone_from(&line.san));
    Reason { side_line: Some(line), ..reason }
}
