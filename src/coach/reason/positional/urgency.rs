//! Whether a fact matters now. Sound moves give up a square or a tempo too, but little can then be made of it.
//!
//! So the winner's first move is set against a pass. The score of the other line plays no part.

use shakmaty::{Move, Position};

use super::{Candidate, Concept, Contrast};
use crate::{
    chess::Game,
    coach::{Analyst, reason::tactic::after_pass},
};

/// The share of a budget for the move, and as much for the pass.
const SHARE: f64 = 0.02;

/// The centipawns that the move must gain over a pass. A quiet fact needs more than one that forces matters.
fn least_gain(concept: Concept) -> Option<i32> {
    use Concept::*;
    match concept {
        // The line shows the material falling, also in an ending where a pass would do as well.
        LooseMaterial => None,
        Initiative | Defence | KingAttack | PassedPawn | BadTrade | LostTime | KingActivity => Some(70),
        ActivePiece | OpenFile | SeventhRank | Centre | PawnBreak => Some(100),
        _ => Some(130),
    }
}

/// Drops the facts of one line that its winner's first move makes too little of.
pub fn keep_pressing(found: &mut Vec<Candidate>, contrast: &Contrast, analyst: &mut Analyst) {
    let least = |fact: &Candidate| fact.reason.concept.and_then(least_gain);
    let first = contrast.first_move().filter(|_| found.iter().any(|fact| least(fact).is_some()));
    if let Some(gain) =
        first.and_then(|(before, m, _)| gain_over_a_pass(&Game::new(before.clone()), m, analyst))
    {
        found.retain(|fact| least(fact).is_none_or(|least| gain >= least));
        found.iter_mut().for_each(|fact| fact.gain = Some(gain));
    }
}

/// A side that is in check cannot pass.
fn gain_over_a_pass(game: &Game, m: Move, analyst: &mut Analyst) -> Option<i32> {
    let passed = after_pass(game.position()).filter(|passed| !passed.is_stalemate())?;
    let opponents = analyst.best(&Game::new(passed), SHARE).score;
    Some(analyst.line_of(game, SHARE, m).score.capped_cp() + opponents.capped_cp())
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{
        Concept::Centre,
        testing::{judged, searched},
    };

    #[test]
    fn a_move_to_the_centre_is_named_only_if_it_achieves_something() {
        let (blocked, played, best) =
            ("2b1k3/8/1p3p1p/pP3PpP/P5P1/8/3N4/6K1 w - -", "Kg2 Ke7 Kg1", "Ne4 Ke7 Kf2");
        assert!(judged(Centre, blocked, played, best).is_some());
        assert_eq!(searched(Centre, blocked, played, best), None);
        assert_eq!(
            searched(
                Centre,
                "r1bqkbnr/pppp1ppp/2n5/8/3pP3/2P2N2/PP3PPP/RNBQKB1R b KQkq -",
                "h6 cxd4 d6 Nc3",
                "d5 exd5 Qxd5 cxd4"
            )
            .unwrap(),
            "h6 misses d5. Then the pawn on d5 fights for the centre."
        );
    }
}
