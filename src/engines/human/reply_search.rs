//! A reply search at a likely move: a one-ply search of the replies to it, and of what it threatens.
//!
//! It is an input of `human`, so it shares no code with the main search and must not change without a new fit.

use shakmaty::{Chess, Move, Position};

use crate::{chess::exchange, eval::Evaluator};

pub const MATE: i32 = 5_000;
/// Plies of captures and of answers to check, after the one full ply.
const QUIESCENCE_PLIES: u32 = 5;
/// For one search. Past it, positions are taken as they stand, which bounds the time in a wild position.
const MAX_NODES: u32 = 400;

/// Scores are in centipawns for the side that made the move.
#[derive(Clone, Copy)]
pub struct ReplySearch {
    /// After the opponent's best reply.
    pub score: i32,
    pub reply_captures: bool,
    pub gives_check: bool,
    /// If the mover could move again at once. It is never below `score`.
    pub threat: i32,
}

impl ReplySearch {
    pub fn new(position: &Chess, m: Move, evaluator: &mut impl Evaluator) -> Self {
        let mut after = position.clone();
        after.play_unchecked(m);
        let (replied, reply) = best_move(&after, -MATE, evaluator);
        let (score, gives_check) = (-replied, after.is_check());
        let threat =
            after.swap_turn().map_or(score, |passed| best_move(&passed, score, evaluator).0.max(score));
        Self { score, reply_captures: reply.is_some_and(Move::is_capture), gives_check, threat }
    }
}

/// The best score above `floor` and its move, or else `floor`.
fn best_move(position: &Chess, floor: i32, evaluator: &mut impl Evaluator) -> (i32, Option<Move>) {
    evaluator.set_root(position);
    Search { evaluator, nodes: 0 }.search(position, floor, MATE, 0)
}

struct Search<'a, E> {
    evaluator: &'a mut E,
    nodes: u32,
}

impl<E: Evaluator> Search<'_, E> {
    /// Alpha-beta over every move at the root and in check, and elsewhere over the captures that do not lose.
    fn search(&mut self, position: &Chess, mut alpha: i32, beta: i32, ply: u32) -> (i32, Option<Move>) {
        self.nodes += 1;
        let is_last = ply > QUIESCENCE_PLIES || self.nodes > MAX_NODES;
        let tries_all = ply == 0 || (position.is_check() && !is_last);
        if !tries_all {
            alpha = alpha.max(self.evaluator.evaluate(position));
            if alpha >= beta || is_last {
                return (alpha, None);
            }
        }
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return (if position.is_check() { alpha.max(-MATE) } else { 0 }, None);
        }
        let holds = |m: Move| exchange::gains_at_least(position.board(), position.turn(), m, 0);
        moves.retain(|&mut m| tries_all || (exchange::immediate_gain(m) > 0 && holds(m)));
        moves.sort_by_key(|&m| (-exchange::immediate_gain(m), m.role()));
        let mut best = None;
        for m in moves {
            let mut after = position.clone();
            after.play_unchecked(m);
            self.evaluator.push(m, &after);
            let score = -self.search(&after, -beta, -alpha, ply + 1).0;
            self.evaluator.pop();
            if score > alpha {
                (alpha, best) = (score, Some(m));
            }
            if alpha >= beta {
                break;
            }
        }
        (alpha, best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::{fen, notation},
        engines::shallow_scorer,
        eval::nnue::NnueEvaluator,
    };

    fn look(position: &str, played: &str) -> ReplySearch {
        let position = fen::position(position);
        let played = notation::parse_move(&position, played).unwrap();
        ReplySearch::new(&position, played, &mut NnueEvaluator::new(shallow_scorer().unwrap()))
    }

    #[test]
    fn it_sees_mates_forks_and_threats() {
        let before_scholars_mate = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3";
        assert_eq!(look(before_scholars_mate, "Nf6").score, -MATE);
        assert!(look(before_scholars_mate, "g6").score.abs() < 300);
        assert_eq!(look("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "Ra8").score, MATE);
        assert_eq!(look("6k1/5ppp/8/8/8/8/R7/4K3 w - - 0 1", "Rb2").threat, MATE);
        let fork_looms = "r3k3/pp4pp/8/3N4/8/8/PP4PP/4K3 b - - 0 1";
        assert!(look(fork_looms, "h6").score < look(fork_looms, "Rd8").score - 200);
    }
}
