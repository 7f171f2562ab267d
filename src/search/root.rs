//! Iterative deepening over the root moves, one line after another.

use std::{cmp::Reverse, time::Instant};

use shakmaty::{Move, Position};

use super::{
    MAX_DEPTH, RankedLine, Report, StopReason, movegen,
    node::Node,
    tablebase::RootVerdict,
    value::{self, INFINITY, NONE},
    worker::Worker,
};
use crate::{chess::exchange, eval::Evaluator};

/// Depth beyond twice a mate's length, after which a shorter one is taken not to exist.
const MATE_PROOF_DEPTH: i32 = 16;

#[derive(Clone)]
struct RootMove {
    /// The move, then what follows it.
    line: Vec<Move>,
    /// The latest score that is not just an upper bound.
    score: i32,
    nodes: u64,
    verdict: Option<RootVerdict>,
}

impl RootMove {
    /// Moves of a better class by the endgame tables come first, whatever the search thinks.
    fn class(&self) -> i32 {
        self.verdict.map_or(0, |verdict| verdict.class)
    }

    fn reported_score(&self) -> i32 {
        match self.verdict {
            Some(verdict) if verdict.score == 0 || value::plies_to_mate(self.score).is_none() => {
                verdict.score
            }
            _ => self.score,
        }
    }
}

impl<E: Evaluator> Worker<'_, E> {
    pub fn deepen(mut self) -> Report {
        let (task, started) = (self.shared.task, Instant::now());
        let root = Node::root(task.game.position(), self.shared.past.clock);
        self.evaluator.set_root(&root.chess);
        self.frames[0].hash = root.hash;
        self.frames[0].eval = if root.in_check { NONE } else { self.raw_eval(&root, None) };
        let mut moves = self.root_moves(&root);
        let wanted = task.lines.clamp(1, moves.len());
        let (mut finished, mut stable_for) = (0, 0);

        while self.stopped.is_none() {
            self.root_depth = finished + 1;
            let (previous_best, previous_score) = (moves[0].line[0], moves[0].score);
            let proven = moves[..wanted].to_vec();
            for first in 0..wanted {
                self.aspire(&root, &mut moves[first..]);
            }
            moves[..wanted].sort_by_key(|root_move| Reverse((root_move.class(), root_move.score)));
            if self.stopped.is_some() {
                // Being mated holds only once every defence has been tried at this depth.
                if moves[..wanted].iter().any(|root_move| root_move.score <= -value::LEAST_WIN) {
                    return self.report(&proven, finished);
                }
                break;
            }
            finished += 1;
            stable_for = if moves[0].line[0] == previous_best { stable_for + 1 } else { 0 };
            if self.thread == 0 {
                let report = self.report(&moves[..wanted], finished);
                self.shared.monitor.depth_finished(&report);
                let urge = self.urge_to_think(&moves, stable_for, previous_score);
                let time_is_up =
                    task.limits.target.is_some_and(|target| started.elapsed() > target.mul_f64(urge));
                self.stopped = self
                    .reason_to_end(&moves[..wanted], finished)
                    .or(time_is_up.then_some(StopReason::Movetime));
            } else if finished >= MAX_DEPTH as i32 {
                break;
            }
        }
        self.report(&moves[..wanted], finished)
    }

    /// The moves with a first rough score each, so that even a search stopped at once has an answer.
    fn root_moves(&mut self, root: &Node) -> Vec<RootMove> {
        let task = self.shared.task;
        let legal = task.moves();
        let verdicts =
            task.tablebases.and_then(|tables| tables.judge(&root.chess, &legal, &self.shared.past));
        // With the result known, the search only has to find the shortest way, which table scores would hide.
        self.probes_tablebases &= verdicts.is_none();
        self.used_tablebases = verdicts.is_some();
        self.evaluator.prepare(&root.chess, legal.iter().copied());

        let remembered = self.probe(root, 0).map(|entry| entry.packed_move);
        let mut moves = Vec::new();
        for (index, &m) in legal.iter().enumerate() {
            let child = self.descend(root, m, 0);
            let score = if child.chess.is_checkmate() {
                -value::mated_at(1)
            } else if self.is_draw(&child, 1) || child.chess.is_stalemate() {
                0
            } else {
                -self.raw_eval(&child, None) - exchange::loss_on(child.chess.board(), m.to())
            };
            self.evaluator.pop();
            moves.push(RootMove {
                line: vec![m],
                score,
                nodes: 0,
                verdict: verdicts.as_ref().map(|all| all[index]),
            });
        }
        self.nodes = 0;
        let is_remembered = |root_move: &RootMove| remembered == Some(movegen::pack(root_move.line[0]));
        moves.sort_by_key(|root_move| {
            Reverse((
                root_move.class(),
                value::is_decisive(root_move.score),
                is_remembered(root_move),
                root_move.score,
            ))
        });
        moves
    }

    /// Brings the best of `moves` to the front, in a window around its last score that widens on failure.
    fn aspire(&mut self, root: &Node, moves: &mut [RootMove]) {
        let expected = moves[0].score;
        let mut width = self.tuning.aspiration_window + expected.abs() / 32;
        let (mut alpha, mut beta) = (-INFINITY, INFINITY);
        if self.root_depth >= 4 && !value::is_decisive(expected) {
            (alpha, beta) = (expected - width, expected + width);
        }
        let mut fail_highs = 0;
        while self.stopped.is_none() {
            let score = self.search_root(root, moves, (self.root_depth - fail_highs).max(1), alpha, beta);
            if score <= alpha {
                (alpha, beta, fail_highs) = ((score - width).max(-INFINITY), (alpha + beta) / 2, 0);
            } else if score >= beta {
                beta = (score + width).min(INFINITY);
                fail_highs = if score < 2_000 { (fail_highs + 1).min(3) } else { 0 };
            } else {
                return;
            }
            width += width / 2 + 1;
        }
    }

    fn search_root(
        &mut self,
        root: &Node,
        moves: &mut [RootMove],
        depth: i32,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        let rivals = moves.iter().take_while(|root_move| root_move.class() == moves[0].class()).count();
        let mut best_score = -INFINITY;
        for index in 0..rivals {
            let (m, nodes_before) = (moves[index].line[0], self.nodes);
            if self.must_stop() {
                break;
            }
            let child = self.descend(root, m, 0);
            let mut score = alpha + 1;
            if index > 0 {
                let relief = 1 + i32::from(movegen::is_noisy(m) || child.in_check);
                let reduction = if depth >= 3 && index > 2 {
                    self.base_reduction(depth, index as i32) / 1_024 - relief
                } else {
                    0
                };
                if reduction > 0 {
                    score = -self.search::<false>(
                        &child,
                        1,
                        (depth - 1 - reduction).max(1),
                        -alpha - 1,
                        -alpha,
                        true,
                    );
                }
                if score > alpha {
                    score = -self.search::<false>(&child, 1, depth - 1, -alpha - 1, -alpha, true);
                }
            }
            if score > alpha {
                // Quiescence cannot see a stalemate, so a move that gives one is looked at properly.
                let least = i32::from(depth == 1 && child.chess.is_stalemate());
                score = -self.search::<true>(&child, 1, (depth - 1).max(least), -beta, -alpha, false);
            }
            self.evaluator.pop();
            moves[index].nodes += self.nodes - nodes_before;
            if self.stopped.is_some() {
                break;
            }
            best_score = best_score.max(score);
            if score > alpha {
                alpha = score;
                self.extend_line(0, m);
                // A search that fails high has a short line; the last full one of the same move says more.
                if score < beta || !moves[index].line.starts_with(&self.lines[0]) {
                    moves[index].line.clone_from(&self.lines[0]);
                }
                moves[index].score = score;
                moves[..=index].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        best_score
    }

    fn reason_to_end(&self, lines: &[RootMove], depth: i32) -> Option<StopReason> {
        let limits = &self.shared.task.limits;
        let is_settled = |root_move: &RootMove| {
            value::plies_to_mate(root_move.score)
                .is_some_and(|plies| plies == 1 || depth >= 2 * plies + MATE_PROOF_DEPTH)
        };
        if lines.iter().all(is_settled) {
            Some(StopReason::Exhausted)
        } else if limits.depth.is_some_and(|limit| depth >= limit as i32) {
            Some(StopReason::Depth)
        } else {
            (depth >= MAX_DEPTH as i32).then_some(StopReason::Exhausted)
        }
    }

    /// A factor on the time target: more when the choice wavers or the score falls, less when one move stands out.
    fn urge_to_think(&self, moves: &[RootMove], stable_for: i32, previous_score: i32) -> f64 {
        if moves.len() == 1 && self.root_depth >= 4 {
            return 0.0;
        }
        let share_of_best = moves[0].nodes as f64 / self.nodes.max(1) as f64;
        let wavering = 1.35 - 0.06 * f64::from(stable_for.min(8));
        let falling = (1.0 + f64::from(previous_score - moves[0].score) / 100.0).clamp(0.9, 1.4);
        (2.1 - 1.5 * share_of_best) * wavering * falling
    }

    fn report(&mut self, lines: &[RootMove], depth: i32) -> Report {
        let line = |root_move: &RootMove| RankedLine {
            score: value::to_score(root_move.reported_score()),
            is_scored: true,
            moves: root_move.line.clone(),
        };
        Report {
            lines: lines.iter().map(line).collect(),
            depth: depth as u32,
            nodes: self.share_nodes(),
            used_tablebases: self.used_tablebases,
            stopped_by: self.stopped,
        }
    }
}
