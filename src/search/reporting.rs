//! The scores that a search reports.
//!
//! Inside the search, a won position earns bonuses that lead the way to mate: for a cage round the king, and for an
//! ending that is known to be won. They say nothing of how good the position is, so a line that has one is scored
//! afresh, by the position at its end.

use shakmaty::{Move, Position};

use super::{RankedLine, node::Node, root_move::RootMove, value, worker::Worker};
use crate::eval::{Evaluator, endgame, fifty_moves};

impl<E: Evaluator> Worker<'_, E> {
    pub fn ranked_lines(&mut self, root: &Node, moves: &[RootMove]) -> Vec<RankedLine> {
        let mut ceiling = value::INFINITY;
        let line = |root_move: &RootMove| {
            let mut score = root_move.reported_score();
            if score != 0 && !value::is_decisive(score) && self.shared.hides_bonuses {
                // The search's order stands, so no line may score above the one before it.
                score = self.without_bonuses(root, &root_move.line, score).min(ceiling);
            }
            ceiling = score;
            RankedLine { score: value::to_score(score), is_scored: true, moves: root_move.line.clone() }
        };
        moves.iter().map(line).collect()
    }

    fn without_bonuses(&mut self, root: &Node, line: &[Move], score: i32) -> i32 {
        let leader = if score > 0 { root.chess.turn() } else { !root.chess.turn() };
        let mut leaf = root.clone();
        for &m in line {
            leaf = leaf.after(m);
            self.evaluator.push(m, &leaf.chess);
        }
        let lead = match endgame::known_win(leaf.chess.board()).filter(|&(winner, _)| winner == leader) {
            Some((_, lead)) => fifty_moves::fade_known_win(&leaf.chess, leaf.clock, lead),
            None => self.uncaged_lead(&leaf, leader == leaf.chess.turn(), score.abs()),
        };
        line.iter().for_each(|_| self.evaluator.pop());
        score.signum() * lead.min(score.abs())
    }

    /// `lead` is what the search gave the side that is ahead.
    fn uncaged_lead(&mut self, leaf: &Node, is_leaders_turn: bool, lead: i32) -> i32 {
        let cage_score = self.tuning.cage_score;
        // Up to here a score cannot come from any bonus.
        let plain = self.corrected(leaf, cage_score.min(endgame::MORE_THAN_EVALUATED), 0);
        if lead <= plain {
            return lead;
        }
        let eval = endgame::adjust(&leaf.chess, self.evaluator.evaluate(&leaf.chess));
        let eval = if is_leaders_turn { eval } else { -eval };
        // A stopped search can leave a line that ends in the middle of an exchange.
        self.corrected(leaf, eval.max(cage_score.min(endgame::WON)), 0)
    }
}
