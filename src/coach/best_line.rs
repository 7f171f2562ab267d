use shakmaty::{Move, Role};

use super::{Analyst, arithmetic};
use crate::{chess::Game, search::RankedLine};

/// Of the budget, for trying a queen in place of another piece.
const PROMOTION_SHARE: f64 = 0.1;

pub fn best_line(game: &Game, share: f64, analyst: &mut Analyst) -> RankedLine {
    preferring_a_queen(game, analyst.best(game, share), analyst)
}

/// Where a new piece is taken at once its kind makes no difference, and people make a queen.
pub fn preferring_a_queen(game: &Game, mut line: RankedLine, analyst: &mut Analyst) -> RankedLine {
    if let Move::Normal {
        role,
        from,
        capture,
        to,
        promotion: Some(Role::Knight | Role::Bishop | Role::Rook),
    } = line.moves[0]
    {
        let queening = Move::Normal { role, from, capture, to, promotion: Some(Role::Queen) };
        let other = analyst.line_of(game, PROMOTION_SHARE, queening);
        let is_taken = line.moves.get(1).is_some_and(|reply| reply.to() == to);
        if is_taken && arithmetic::judge(line.score, other.score).is_none() {
            line.moves = other.moves;
        }
    }
    line
}
