//! What hangs over a position before any move is made.

use shakmaty::{Chess, Move, Position};

use super::{Reason, ReasonKind, proof, tactic::after_pass, tactical};
use crate::{
    chess::{Game, Outcome, Score, attacks},
    coach::Analyst,
    search::RankedLine,
};

const MAX_THREATS: usize = 3;
const SHARE: f64 = 2.0;

/// What the opponent would win if the side to move passed. `best` is that side's line.
pub fn threats(game: &Game, best: &RankedLine, analyst: &mut Analyst) -> Vec<Reason> {
    let Some(passed) =
        after_pass(game.position()).filter(|passed| Outcome::of(passed).is_none()).map(Game::new)
    else {
        return Vec::new();
    };
    let (mut threats, mut prizes) = (Vec::new(), Vec::new());
    for (rank, line) in analyst.lines(&passed, SHARE, MAX_THREATS, &[]).into_iter().enumerate() {
        if let Score::Mate(moves @ 1..) = line.score {
            threats
                .extend((rank == 0).then(|| tactical::mate(ReasonKind::Threat, &passed, &line.moves, moves)));
        } else if (rank == 0 || line.moves[0].is_capture())
            && let Some(proof) = proof::prove(&passed, &line.moves, passed.position(), analyst)
        {
            let prize = proof.tactic.prize().map(Move::to);
            let is_sound = line.score.capped_cp() + best.score.capped_cp() >= proof.tactic.gain / 3;
            // A slower way to the same prize is not another threat.
            let is_new = rank == 0 || (!prizes.contains(&prize) && proof.tactic.moves.len() <= 3);
            prizes.push(prize);
            threats
                .extend((is_sound && is_new).then(|| tactical::gain(ReasonKind::Threat, &proof, line.score)));
        }
    }
    threats.into_iter().map(Reason::in_english).collect()
}

/// The squares of both sides' undefended pieces and pawns.
pub fn loose_pieces(position: &Chess) -> Vec<String> {
    let board = position.board();
    let loose =
        (board.occupied() & !board.kings()).into_iter().filter(|&square| attacks::is_loose(board, square));
    loose.map(|square| square.to_string()).collect()
}
