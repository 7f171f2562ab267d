//! What hangs over a position before any move is made.

use shakmaty::{Chess, Move, Position};

use super::{
    evidence::{Branch, Continuation},
    facts::ReasonKind,
    propose::{forced, material},
    types::Reason,
};
use crate::{
    chess::{Game, Score, attacks},
    coach::Analyst,
    search::RankedLine,
};

const MAX_THREATS: usize = 3;
const SHARE: f64 = 2.0;

/// What the opponent would win if the side to move passed. `best` is that side's line.
pub fn threats(game: &Game, best: &RankedLine, analyst: &mut Analyst) -> Vec<Reason> {
    let Some(passed) = Continuation::passed(game) else { return Vec::new() };
    let (mut threats, mut prizes) = (Vec::new(), Vec::new());
    for (rank, line) in analyst.lines(&passed, SHARE, MAX_THREATS, &[]).into_iter().enumerate() {
        if rank > 0 && (!line.moves[0].is_capture() || matches!(line.score, Score::Mate(1..))) {
            continue;
        }
        let branch = Branch::gather(ReasonKind::Threat, passed.position(), &passed, &line, analyst);
        if let Some(mate) = forced::mate(&branch) {
            threats.push(mate);
        } else if let Some((reason, tactic)) = material::proved(&branch, passed.position()) {
            let prize = tactic.prize().map(Move::to);
            let is_sound = line.score.capped_cp() + best.score.capped_cp() >= tactic.gain / 3;
            // A slower way to the same prize is not another threat.
            let is_new = rank == 0 || (!prizes.contains(&prize) && tactic.moves.len() <= 3);
            prizes.push(prize);
            threats.extend((is_sound && is_new).then_some(reason));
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
