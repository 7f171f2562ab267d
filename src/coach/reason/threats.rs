//! What hangs over a position before any move is made.

use shakmaty::{Chess, Position, PositionError};

use super::{PAWN, Reason, ReasonKind, explain, tactic::Tactic};
use crate::{
    chess::{Game, Outcome, Score, Side, attacks},
    coach::Analyst,
    search::RankedLine,
};

const MAX_THREATS: usize = 3;

/// What the opponent would win if the side to move passed. `best` is that side's line.
pub fn threats(game: &Game, best: &RankedLine, analyst: &mut Analyst) -> Vec<Reason> {
    let passed = game.position().clone().swap_turn().or_else(PositionError::ignore_too_much_material);
    let Some(passed) = passed.ok().filter(|passed| Outcome::of(passed).is_none()).map(Game::new) else {
        return Vec::new();
    };
    let opening = format!("{} threatens", Side::from(passed.position().turn()));
    let lines = analyst.lines(&passed, 2.0, MAX_THREATS, &[]);
    let mut taken = Vec::new();
    let threat = |(rank, line): (usize, &RankedLine)| {
        let tactic = Tactic::new(&passed, &line.moves, passed.position());
        let is_mate = matches!(line.score, Score::Mate(1..));
        let wins = tactic.gain >= PAWN && line.score.capped_cp() + best.score.capped_cp() >= tactic.gain / 3;
        // A slower way to the same prize is not another threat.
        let prize = if is_mate { None } else { tactic.moves.last().map(|m| m.to()) };
        let is_new =
            rank == 0 || (!taken.contains(&prize) && (tactic.moves.len() <= 3 && line.moves[0].is_capture()));
        taken.push(prize);
        ((is_mate || wins) && is_new).then(|| explain(ReasonKind::Threat, &tactic, line.score, &opening))
    };
    lines.iter().enumerate().filter_map(threat).collect()
}

/// The squares of both sides' undefended pieces and pawns.
pub fn loose_pieces(position: &Chess) -> Vec<String> {
    let board = position.board();
    let loose =
        (board.occupied() & !board.kings()).into_iter().filter(|&square| attacks::is_loose(board, square));
    loose.map(|square| square.to_string()).collect()
}
