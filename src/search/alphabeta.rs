//! The principal variation search of one node below the root.

use std::ops::ControlFlow::{Break, Continue};

use arrayvec::ArrayVec;
use shakmaty::Move;

use super::{
    movegen,
    node::{Node, NodeContext},
    ordering::{Candidate, Picker},
    pruning::Verdict,
    table::{Bound, Entry},
    value::{self, INFINITY, LEAST_WIN, MAX_PLY, NONE},
    worker::Worker,
};
use crate::eval::Evaluator;

/// How many of a node's children a batched evaluator is asked about together, for each ply of depth.
const BATCH_PER_DEPTH: usize = 3;

impl<E: Evaluator> Worker<'_, E> {
    pub fn search<const PV: bool>(
        &mut self,
        node: &Node,
        ply: usize,
        depth: i32,
        mut alpha: i32,
        beta: i32,
        expects_cut: bool,
    ) -> i32 {
        if depth <= 0 || ply >= MAX_PLY {
            return self.quiesce::<PV>(node, ply, alpha, beta);
        }
        if PV {
            self.lines[ply].clear();
        }
        if self.must_stop() || self.is_draw(node, ply) {
            return 0;
        }
        // The main line is searched to the repetition itself, so that it shows it.
        if !PV && alpha < 0 && self.can_repeat(node, ply) {
            alpha = 0;
        }
        // Mate distance pruning: no mate from here can beat a shorter one that is already known.
        let (alpha, beta) = (alpha.max(value::mated_at(ply)), beta.min(-value::mated_at(ply + 1)));
        if alpha >= beta {
            return alpha;
        }

        let is_whole_node = self.frames[ply].excluded.is_none();
        let entry = self.probe(node, ply);
        if is_whole_node {
            if !PV && let Some(entry) = entry.filter(|entry| entry.depth >= depth && entry.settles(beta)) {
                if entry.score >= beta {
                    self.learn_from_hash_cut(node, ply, depth, &entry);
                }
                return entry.score;
            }
            if let Some(score) = self.probe_tablebases(node, ply, alpha, beta) {
                return score;
            }
        }

        let mut at = NodeContext {
            node,
            ply,
            depth: depth.min(MAX_PLY as i32),
            alpha,
            beta,
            expects_cut,
            entry,
            hash_move: entry.and_then(|entry| movegen::unpack(&node.chess, entry.packed_move)),
            was_pv: PV || entry.is_some_and(|entry| entry.was_pv),
            raw_eval: NONE,
            eval: NONE,
            correction_size: 0,
            improving: false,
        };
        self.assess(&mut at);
        if !PV && is_whole_node && !node.in_check {
            at.depth += self.hindsight(&at);
            if let Some(score) = self.prune_node(&at) {
                return score;
            }
        }
        // Internal iterative reduction: without a hash move the ordering is poor, and a shallower search will supply one.
        if (PV || expects_cut) && at.depth >= self.tuning.no_hash_move_depth && at.hash_move.is_none() {
            at.depth -= 1;
        }
        self.search_moves::<PV>(&mut at)
    }

    /// Fills in the static evaluation and readies the plies below.
    #[inline]
    fn assess(&mut self, at: &mut NodeContext) {
        let NodeContext { node, ply, .. } = *at;
        if !node.in_check {
            at.raw_eval = self.raw_eval(node, at.entry.as_ref());
            let correction = self.correction(node, ply);
            (at.eval, at.correction_size) = (self.corrected(node, at.raw_eval, correction), correction.abs());
            if at.entry.is_none() {
                let (eval, was_pv) = (at.raw_eval, at.was_pv);
                self.store(
                    node,
                    ply,
                    Entry { packed_move: 0, score: 0, eval, depth: 0, bound: Bound::None, was_pv },
                );
                self.learn_from_evaluation(ply, at.eval);
            }
            let earlier =
                |back| ply.checked_sub(back).map(|ply| self.frames[ply].eval).filter(|&eval| eval != NONE);
            at.improving = earlier(2).or_else(|| earlier(4)).is_none_or(|eval| at.eval > eval);
        }
        self.frames[ply].eval = at.eval;
        self.frames[ply].double_extensions = self.frames[ply - 1].double_extensions;
        self.frames[ply + 1].killer = None;
        self.frames[ply + 2].cuts = 0;
    }

    #[inline]
    fn search_moves<const PV: bool>(&mut self, at: &mut NodeContext) -> i32 {
        let NodeContext { node, ply, .. } = *at;
        let (chess, excluded) = (&node.chess, self.frames[ply].excluded);
        let mut picker = Picker::new(node, at.hash_move, self.earlier_moves(ply), self.frames[ply].killer);
        let mut failed = ArrayVec::<Move, 32>::new();
        let (mut best_score, mut best_move, mut number, mut prepared) = (-INFINITY, None, 0, 1);
        while let Some(m) = picker.next(self.history, self.tuning) {
            if excluded.is_some() && Some(m) == excluded {
                continue;
            }
            number += 1;
            let candidate = picker.describe(m, number, self.history);
            // Nothing is pruned until some move escapes mate, so a reported mate is always real.
            if best_score > -LEAST_WIN && node.has_pieces() {
                let verdict = self.prune_move(at, &candidate);
                if verdict == Verdict::SkipQuiets {
                    picker.skip_quiets();
                }
                if verdict != Verdict::Search {
                    continue;
                }
            }
            // The first move often cuts and the last are pruned, so only the next few are evaluated ahead.
            if E::BATCHED && number > prepared {
                let upcoming = picker.upcoming(BATCH_PER_DEPTH * at.depth as usize);
                prepared = number + upcoming.len() as i32;
                self.evaluator.prepare(chess, std::iter::once(m).chain(upcoming));
            }
            let extension = match self.extension::<PV>(at, &candidate) {
                Continue(plies) => plies,
                Break(score) => return score,
            };
            let child = self.descend(node, m, ply);
            self.frames[ply].quiet = (!candidate.is_noisy).then(|| (m, picker.context()));
            self.frames[ply].move_number = number;
            let score = self.search_child::<PV>(at, &candidate, &child, extension, best_score);
            self.evaluator.pop();
            if self.stopped.is_some() {
                return 0;
            }
            best_score = best_score.max(score);
            if score > at.alpha {
                (at.alpha, best_move) = (score, Some(m));
                if PV {
                    self.extend_line(ply, m);
                }
                if score >= at.beta {
                    self.learn_from_cut(at, m, &failed);
                    break;
                }
            } else {
                _ = failed.try_push(m);
            }
            if number == 1
                && best_score > -LEAST_WIN
                && node.has_pieces()
                && self.are_quiets_futile(at, at.depth)
            {
                picker.skip_quiets();
            }
        }

        match (number, excluded) {
            (0, Some(_)) => at.alpha,
            (0, None) if node.in_check => value::mated_at(ply),
            (0, None) => 0,
            (_, Some(_)) => best_score,
            (_, None) => self.conclude(at, best_score, best_move),
        }
    }

    /// Searches late moves shallower and narrower first, and again in full if they surprise.
    #[inline(always)]
    fn search_child<const PV: bool>(
        &mut self,
        at: &NodeContext,
        candidate: &Candidate,
        child: &Node,
        extension: i32,
        best_score: i32,
    ) -> i32 {
        let NodeContext { ply, alpha, beta, expects_cut, .. } = *at;
        let mut depth = at.depth - 1 + extension;
        self.frames[ply].double_extensions =
            self.frames[ply - 1].double_extensions + i32::from(extension > 1);

        let mut score = alpha + 1;
        if at.depth >= 2 && candidate.number > 1 + i32::from(PV) {
            let reduced =
                (depth - self.reduction::<PV>(at, candidate, child.in_check)).clamp(1, depth.max(1));
            self.frames[ply].reduction = depth - reduced;
            score = -self.search::<false>(child, ply + 1, reduced, -alpha - 1, -alpha, true);
            self.frames[ply].reduction = 0;
            if score > alpha && reduced < depth {
                depth += i32::from(score > best_score + self.tuning.deeper_margin + 2 * depth)
                    - i32::from(score < best_score + depth);
                if reduced < depth {
                    score = -self.search::<false>(child, ply + 1, depth, -alpha - 1, -alpha, !expects_cut);
                }
            }
        } else if !PV || candidate.number > 1 {
            score = -self.search::<false>(child, ply + 1, depth, -alpha - 1, -alpha, !expects_cut);
        }
        if PV && score > alpha {
            // A check that ends the main line is answered in full, so that the line does not stop short of a mate.
            score =
                -self.search::<true>(child, ply + 1, depth.max(child.in_check.into()), -beta, -alpha, false);
        }
        score
    }

    /// Records a finished node in the hash table and the histories.
    #[inline]
    fn conclude(&mut self, at: &NodeContext, mut score: i32, best_move: Option<Move>) -> i32 {
        let bound = match best_move {
            Some(_) if score >= at.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        match bound {
            // A shallow search overstates how far it is above beta.
            Bound::Lower => {
                score = value::towards(score, at.beta, self.tuning.fail_high_blend / (at.depth + 1))
            }
            Bound::Upper => self.learn_from_fail_low(at, score),
            _ => {}
        }
        let packed_move = best_move.map_or(0, movegen::pack);
        let entry =
            Entry { packed_move, score, eval: at.raw_eval, depth: at.depth, bound, was_pv: at.was_pv };
        self.store(at.node, at.ply, entry);
        self.learn_correction(at, &entry, best_move);
        score
    }
}
