//! What else the key move does on the board, beside the claim about it.

use shakmaty::{Position, Role, Square};

use super::motifs::newly_attacked;
use crate::{
    chess::exchange,
    coach::reason::{
        evidence::Branch,
        facts::{Claim, Facts, PlacedPiece},
        topics::Theme,
        types::Reason,
    },
};

const MOST_ATTACKED: usize = 2;

/// Adds the capture and the attacks that the claim leaves out, where it quotes that one move.
pub fn described(reason: Reason, branch: &Branch) -> Reason {
    let is_decisive = matches!(reason.theme, Theme::Mate | Theme::Draw);
    reason.amend(|facts| {
        if facts.moves.len() == 1 && !is_decisive {
            describe(facts, branch);
        }
    })
}

fn describe(facts: &mut Facts, branch: &Branch) -> Option<()> {
    let (key, before) = (branch.key_move()?, branch.game.position());
    let after = branch.game.after(key);
    let is_named = |square: Square| {
        facts.targets.iter().chain(&facts.prize).any(|piece| piece.square == square.to_string())
    };
    let takes_back =
        branch.game.moves().last().is_some_and(|last| last.is_capture() && last.to() == key.to());
    let wins_it = exchange::gain(before.board(), branch.winner(), key) > 0 && !key.is_en_passant();
    let taken = (key.is_capture() && wins_it && !takes_back && !is_named(key.to())).then(|| key.to());

    // A piece that is taken at once attacks nothing, and a claim that is a whole capture needs no more.
    let stays = branch.lines[0].get(1).is_none_or(|reply| reply.to() != key.to());
    let is_complete =
        facts.claim == Claim::HangingPiece || (!facts.won.is_empty() && facts.sequel.is_empty());
    let is_telling = |square: &Square| {
        !is_named(*square)
            && !matches!(after.position().board().role_at(*square), Some(Role::King | Role::Pawn))
    };
    let attacked =
        newly_attacked(before, key).into_iter().filter(is_telling).filter(|_| stays && !is_complete);
    let attacked = PlacedPiece::all(after.position().board(), attacked.take(MOST_ATTACKED));
    let is_the_threat = |threat: &String| attacked.iter().any(|piece| threat.contains(&piece.square));
    facts.threat.take_if(|threat| {
        facts.claim != Claim::Threat && facts.threat_sequel.is_empty() && is_the_threat(threat)
    });
    (facts.also_takes, facts.also_attacks) = (PlacedPiece::all(before.board(), taken).pop(), attacked);
    // A claim that only names the move says the first of these itself.
    if facts.claim == Claim::KeyMove {
        if let Some(taken) = facts.also_takes.take() {
            (facts.claim, facts.targets) = (Claim::Capture, vec![taken]);
        } else if !facts.also_attacks.is_empty() {
            (facts.claim, facts.targets) = (Claim::Attack, vec![facts.also_attacks.remove(0)]);
        }
    }
    Some(())
}
