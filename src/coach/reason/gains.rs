//! Whether a mate or a gain of material accounts for a fault.

use super::{Fault, LONGEST_TACTIC, PAWN, Reason, ReasonKind, explain, motifs, tactic::Tactic};
use crate::chess::{Score, exchange};

/// One pawn explains no larger drop in the score than this.
const PAWNS_DROP: i32 = 400;
/// Missing a mate this short matters more than any material.
const SHORT_MATE: i32 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Horizon {
    /// A few mostly forcing moves.
    Tactic,
    /// Any moves, if they win more than pawns. Only for a line that has been played out.
    Plan,
}

pub fn reason(fault: Fault, horizon: Horizon) -> Option<Reason> {
    let Fault { game, played, best, reply } = fault;
    let (position, after) = (game.position(), fault.after());
    let chance = Tactic::new(game, &best.moves, position);
    // A capture that the best line makes too, as in taking back, is no credit against what the move then loses.
    let taken = exchange::immediate_gain(played);
    let was_due =
        (PAWN..=chance.gain).contains(&taken) && reply.moves.first().is_some_and(|m| m.to() != played.to());
    let punishment = Tactic::new(&after, &reply.moves, if was_due { after.position() } else { position });
    let missed_gain = chance.gain - if was_due { taken } else { 0 };
    let tell = |kind, tactic, score| explain(kind, tactic, score, &fault.opening(kind));
    let allowed = || tell(ReasonKind::Allowed, &punishment, reply.score);
    let missed = || tell(ReasonKind::Missed, &chance, best.score);

    // What the best line would have lost anyway, or the played one wins anyway, is not this move's doing.
    let at_stake = missed_gain + punishment.gain;
    let drop = best.score.capped_cp() + reply.score.capped_cp();
    let explains = |tactic: &Tactic, gain: i32| {
        let is_large = gain >= 2 * PAWN;
        let is_enough = match horizon {
            Horizon::Tactic => {
                is_forcing(tactic, gain)
                    && at_stake >= PAWN
                    && (is_large || (gain >= PAWN && drop <= PAWNS_DROP))
            }
            // Where the score falls by less, the loser gave the material up for something.
            Horizon::Plan => {
                is_large
                    && gain > tactic.won.pawn * PAWN
                    && at_stake >= 2 * PAWN
                    && drop >= gain.min(3 * PAWN)
            }
        };
        is_enough && !tactic.moves.is_empty()
    };
    if matches!(reply.score, Score::Mate(1..)) {
        Some(allowed())
    } else if matches!(best.score, Score::Mate(1..=SHORT_MATE)) {
        Some(missed())
    } else if explains(&punishment, punishment.gain)
        && (punishment.gain >= 2 * PAWN || punishment.gain >= missed_gain)
    {
        Some(allowed())
    } else {
        (matches!(best.score, Score::Mate(1..)) || explains(&chance, missed_gain)).then(missed)
    }
}

/// After a quiet move the loser has choices, so the line proves little unless a motif or a large gain backs it.
fn is_forcing(tactic: &Tactic, gain: i32) -> bool {
    let backing = [gain >= 2 * PAWN, gain >= 3 * PAWN, !motifs::find(tactic).is_empty()];
    tactic.moves.len() <= LONGEST_TACTIC && tactic.quiet_moves() <= backing.into_iter().map(usize::from).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::{Game, fen, notation},
        search::RankedLine,
    };

    fn line(game: &Game, sans: &str, cp: i32) -> RankedLine {
        let mut end = game.clone();
        sans.split(' ').for_each(|san| end.play(notation::parse_move(end.position(), san).unwrap()));
        RankedLine {
            score: Score::Cp(cp),
            is_scored: true,
            moves: end.moves()[game.moves().len()..].to_vec(),
        }
    }

    #[test]
    fn a_slow_gain_is_a_reason_only_if_the_score_falls_as_far() {
        let game = Game::new(fen::position("r4rk1/1p2np1p/p1b1pqp1/3pR3/8/2NB2Q1/PPP2PPP/1R4K1 w - - 0 1"));
        let played = notation::parse_move(game.position(), "Rbe1").unwrap();
        let told = |cp| {
            let reply = line(&game.after(played), "Bb5 R5e3 Bxd3 Rxd3 b5 Rf3 Nf5 Re5 Qg7 Rexf5 gxf5", cp);
            let fault = Fault { game: &game, played, best: &line(&game, "h4 Rac8", -140), reply: &reply };
            reason(fault, Horizon::Plan).map(|reason| reason.text)
        };
        assert_eq!(told(290), None);
        assert_eq!(
            told(400).unwrap(),
            "Rbe1 allows Bb5, after which Black wins the exchange within 6 moves."
        );
    }
}
