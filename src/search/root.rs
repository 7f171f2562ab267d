//! Iterative deepening over the root moves, one line after another.

use std::{cmp::Reverse, time::Instant};

use shakmaty::{Move, Position};

use super::{
    MAX_DEPTH, Report, StopReason,
    depth::ONE_PLY,
    movegen,
    node::Node,
    proving::Provers,
    root_move::{self, RootMove},
    value::{self, INFINITY, NONE},
    worker::Worker,
};
use crate::{chess::exchange, eval::Evaluator};

/// Depth beyond twice a mate's length, after which a shorter one is taken not to exist.
const MATE_PROOF_DEPTH: i32 = 16;
/// A best move that has stood for this many depths is as stable as it gets.
const STABLE_DEPTHS: i32 = 8;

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
        let mut provers = Provers::new(&root, self.shared);

        while self.stopped.is_none() {
            self.root_depth = finished + 1;
            let (previous_best, previous_score) = (moves[0].line[0], moves[0].score);
            let proven = moves[..wanted].to_vec();
            for first in 0..wanted {
                self.aspire(&root, &mut moves[first..]);
            }
            root_move::rank(&mut moves[..wanted], self.root_depth, self.tuning);
            if self.stopped.is_some() {
                // Being mated holds only once every defence has been tried at this depth.
                if moves[..wanted].iter().any(|root_move| root_move.score <= -value::LEAST_WIN) {
                    return self.report(&root, &proven, &provers, finished);
                }
                break;
            }
            finished += 1;
            stable_for = if moves[0].line[0] == previous_best { stable_for + 1 } else { 0 };
            if self.thread == 0 {
                let report = self.report(&root, &moves[..wanted], &provers, finished);
                self.shared.monitor.depth_finished(&report);
                let urge =
                    self.urge_to_think(&moves, stable_for, previous_score, self.nodes - provers.nodes());
                let time_is_up =
                    task.limits.target.is_some_and(|target| started.elapsed() > target.mul_f64(urge));
                self.stopped = self
                    .reason_to_end(&moves[..wanted], finished)
                    .or(time_is_up.then_some(StopReason::Movetime));
                if wanted == 1 {
                    self.prove(&mut provers, moves[0].score);
                }
            } else if finished >= MAX_DEPTH as i32 {
                break;
            }
        }
        self.report(&root, &moves[..wanted], &provers, finished)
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
                let raw = self.raw_eval(&child, None);
                -self.corrected(&child, raw, 0) - exchange::loss_on(child.chess.board(), m.to())
            };
            self.evaluator.pop();
            moves.push(RootMove::new(m, score, verdicts.as_ref().map(|all| all[index])));
        }
        self.nodes = 0;
        let is_remembered = |root_move: &RootMove| remembered == Some(movegen::pack(root_move.line[0]));
        moves.sort_by_key(|root_move| {
            Reverse((
                root_move.class(),
                value::is_decisive(root_move.score),
                is_remembered(root_move),
                !root_move.underpromotes(),
                root_move.score,
            ))
        });
        moves
    }

    /// Brings the best of `moves` to the front, in a window around its last score that widens on failure.
    fn aspire(&mut self, root: &Node, moves: &mut [RootMove]) {
        let expected = moves[0].score;
        let tuning = self.tuning;
        let mut width = tuning.aspiration_window + expected.abs() * tuning.aspiration_score_share / 256;
        let (mut alpha, mut beta) = (-INFINITY, INFINITY);
        if self.root_depth >= tuning.aspiration_depth && !value::is_decisive(expected) {
            (alpha, beta) = (expected - width, expected + width);
        }
        let mut fail_highs = 0;
        while self.stopped.is_none() {
            let score = self.search_root(root, moves, (self.root_depth - fail_highs).max(1), alpha, beta);
            if score <= alpha {
                (alpha, beta, fail_highs) = ((score - width).max(-INFINITY), (alpha + beta) / 2, 0);
            } else if score >= beta {
                beta = (score + width).min(INFINITY);
                fail_highs = if score < tuning.won_score {
                    (fail_highs + 1).min(tuning.aspiration_most_reduction)
                } else {
                    0
                };
            } else {
                return;
            }
            width += width * tuning.aspiration_growth / 256 + 1;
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
            let bar = if index == 0 { alpha } else { root_move::bar(moves, index, alpha, self.tuning) };
            let score = self.search_root_move(root, m, index, depth, bar, beta.max(bar + 1));
            moves[index].nodes += self.nodes - nodes_before;
            if self.stopped.is_some() {
                break;
            }
            if score <= bar {
                moves[index].ceiling = score;
                best_score = best_score.max(score.min(alpha));
                continue;
            }
            (alpha, best_score) = (score, score);
            self.extend_line(0, m);
            // A search that fails high has a short line; the last full one of the same move says more.
            if score < beta || !moves[index].line.starts_with(&self.lines[0]) {
                moves[index].line.clone_from(&self.lines[0]);
            }
            moves[index].set_score(score, self.root_depth);
            moves[..=index].rotate_right(1);
            if score >= beta {
                break;
            }
        }
        best_score
    }

    /// `index` is the move's place in the order, from 0.
    fn search_root_move(
        &mut self,
        root: &Node,
        m: Move,
        index: usize,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let child = self.descend(root, m, 0);
        let mut score = alpha + 1;
        if index > 0 {
            let relief = 1 + i32::from(movegen::is_noisy(m) || child.in_check);
            let reduction = self.base_reduction(depth, index as i32) / ONE_PLY - relief;
            if depth >= 3 && index > 2 && reduction > 0 {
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
            // Quiescence cannot see every stalemate, so a move that gives one is looked at properly.
            let least = i32::from(depth == 1 && child.chess.is_stalemate());
            score = -self.search::<true>(&child, 1, (depth - 1).max(least), -beta, -alpha, false);
        }
        self.evaluator.pop();
        score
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
    fn urge_to_think(&self, moves: &[RootMove], stable_for: i32, previous_score: i32, nodes: u64) -> f64 {
        if moves.len() == 1 && self.root_depth >= 4 {
            return 0.0;
        }
        let share_of_best = moves[0].nodes as f64 / nodes.max(1) as f64;
        let tuning = self.tuning;
        let effort = f64::from(tuning.time_base) - f64::from(tuning.time_best_share) * share_of_best;
        let instability = tuning.time_instability - tuning.time_stability * stable_for.min(STABLE_DEPTHS);
        let falling = (100 + previous_score - moves[0].score)
            .min(tuning.time_falling_most)
            .max(tuning.time_falling_least);
        (effort * f64::from(instability) * f64::from(falling) / 1e6).max(0.0)
    }

    fn report(&mut self, root: &Node, lines: &[RootMove], provers: &Provers, depth: i32) -> Report {
        let proved = provers.line_beyond(lines[0].reported_score());
        Report {
            lines: proved.map_or_else(|| self.ranked_lines(root, lines), |proved| vec![proved]),
            depth: depth as u32,
            nodes: self.share_nodes(),
            used_tablebases: self.used_tablebases,
            stopped_by: self.stopped,
        }
    }
}
