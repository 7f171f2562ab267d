//! Plays out captures, so that only quiet positions are judged.

use shakmaty::Position;

use super::{
    movegen,
    node::Node,
    ordering::Picker,
    table::{Bound, Entry},
    value::{self, INFINITY, LEAST_WIN, MAX_PLY, NONE},
    worker::Worker,
};
use crate::{chess::exchange, eval::Evaluator};

impl<E: Evaluator> Worker<'_, E> {
    pub fn quiesce<const PV: bool>(&mut self, node: &Node, ply: usize, mut alpha: i32, beta: i32) -> i32 {
        if PV {
            self.lines[ply].clear();
        }
        if self.must_stop() || self.is_draw(node, ply) {
            return 0;
        }
        if ply >= MAX_PLY {
            return if node.in_check { 0 } else { self.raw_eval(node, None) };
        }
        let entry = self.probe(node, ply);
        if !PV && let Some(entry) = entry.filter(|entry| entry.settles(beta)) {
            return entry.score;
        }
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let mut result =
            Entry { packed_move: 0, score: -INFINITY, eval: NONE, depth: 0, bound: Bound::Upper, was_pv };

        if !node.in_check {
            if node.is_plain_stalemate() {
                return 0;
            }
            result.eval = self.raw_eval(node, entry.as_ref());
            let eval = self.corrected(node, result.eval, self.correction(node, ply));
            let better_known = entry.filter(|entry| entry.settles(eval) && !value::is_decisive(entry.score));
            result.score = better_known.map_or(eval, |entry| entry.score);
            if result.score >= beta {
                result.score = value::towards(result.score, beta, self.tuning.quiescence_blend);
                if entry.is_none() {
                    self.store(node, ply, Entry { bound: Bound::Lower, ..result });
                }
                return result.score;
            }
            alpha = alpha.max(result.score);
            if E::BATCHED {
                let captures = node.chess.legal_moves().into_iter().filter(|&m| movegen::is_noisy(m));
                let sound = captures
                    .filter(|&m| exchange::gains_at_least(node.chess.board(), node.chess.turn(), m, 0));
                self.evaluator.prepare(&node.chess, sound);
            }
        }

        let (chess, standing) = (&node.chess, result.score);
        let earlier = self.earlier_moves(ply);
        let hash_move = entry.and_then(|entry| movegen::unpack(chess, entry.packed_move));
        let mut picker =
            Picker::new(node, hash_move.filter(|&m| node.in_check || movegen::is_noisy(m)), earlier, None);
        let mut tried = 0;
        loop {
            // Quiet evasions are tried only until one escapes mate, unless the king is alone with his pawns: then
            // one square often draws where the next loses.
            let tries_all = result.score <= -LEAST_WIN || (node.in_check && !node.has_pieces());
            let next = if tries_all {
                picker.next(self.history, self.tuning)
            } else {
                picker.next_promising(self.history, self.tuning)
            };
            let Some(m) = next else { break };
            let is_recapture = m.to() as usize == earlier[0] % 64;
            if !tries_all && !is_recapture && !m.is_promotion() {
                if tried >= self.tuning.quiescence_captures {
                    continue;
                }
                let hope = standing + self.tuning.quiescence_futility;
                if !node.in_check
                    && hope <= alpha
                    && !exchange::gains_at_least(chess.board(), chess.turn(), m, 1)
                {
                    result.score = result.score.max(hope);
                    continue;
                }
            }
            tried += 1;
            let child = self.descend(node, m, ply);
            let score = -self.quiesce::<PV>(&child, ply + 1, -beta, -alpha);
            self.evaluator.pop();
            if self.stopped.is_some() {
                return 0;
            }
            result.score = result.score.max(score);
            if score > alpha {
                (alpha, result.packed_move) = (score, movegen::pack(m));
                if PV {
                    self.extend_line(ply, m);
                }
                if score >= beta {
                    result.score = value::towards(score, beta, self.tuning.quiescence_blend);
                    result.bound = Bound::Lower;
                    break;
                }
            }
        }
        if result.score == -INFINITY {
            return value::mated_at(ply);
        }
        self.store(node, ply, result);
        result.score
    }
}
