//! The nodes and moves that the search leaves out.

use shakmaty::Position;

use super::{
    depth::ONE_PLY,
    history::NO_CONTEXT,
    movegen,
    node::NodeContext,
    ordering::{Candidate, Picker},
    table::{Bound, Entry},
    value::{self, is_decisive},
    worker::Worker,
};
use crate::{chess::exchange, eval::Evaluator};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Search,
    Skip,
    /// Skip this move and every quiet one after it that is not a direct check.
    SkipQuiets,
}

impl<E: Evaluator> Worker<'_, E> {
    /// A score for the whole node, if a cheap test shows that its moves need no search.
    #[inline]
    pub fn prune_node(&mut self, at: &NodeContext) -> Option<i32> {
        if is_decisive(at.beta) {
            return None;
        }
        let known = at.entry.filter(|entry| entry.settles(at.eval) && !is_decisive(entry.score));
        let estimate = known.map_or(at.eval, |entry| entry.score);
        (self.reverse_futility(at, estimate))
            .or_else(|| self.razor(at, estimate))
            .or_else(|| self.null_move(at, estimate))
            .or_else(|| self.probcut(at))
    }

    /// Reverse futility pruning: so far above beta that the remaining depth will not bring it down.
    #[inline]
    fn reverse_futility(&self, at: &NodeContext, estimate: i32) -> Option<i32> {
        let tuning = self.tuning;
        let margin = tuning.reverse_futility_margin * (at.depth - i32::from(at.improving));
        let margin = margin.max(tuning.reverse_futility_least)
            + at.correction_size * tuning.reverse_futility_correction / 256;
        (at.depth <= tuning.reverse_futility_depth
            && at.beta.abs() < tuning.cage_score
            && estimate - margin >= at.beta)
            .then(|| value::towards(estimate, at.beta, tuning.reverse_futility_blend))
    }

    /// Razoring: so far below alpha that only a capture could help.
    #[inline]
    fn razor(&mut self, at: &NodeContext, estimate: i32) -> Option<i32> {
        if at.depth > self.tuning.razor_depth
            || at.alpha > self.tuning.won_score
            || estimate + self.tuning.razor_margin * at.depth >= at.alpha
        {
            return None;
        }
        Some(self.quiesce::<false>(at.node, at.ply, at.alpha, at.beta)).filter(|&score| score <= at.alpha)
    }

    /// Null move pruning: still above beta after passing.
    #[inline]
    fn null_move(&mut self, at: &NodeContext, estimate: i32) -> Option<i32> {
        let NodeContext { node, ply, depth, beta, .. } = *at;
        let tuning = self.tuning;
        let is_promising = at.expects_cut
            && estimate >= beta
            && at.eval + tuning.null_move_margin_slope * depth >= beta + tuning.null_move_margin;
        let follows_pass = self.frames[ply - 1].placement == NO_CONTEXT;
        if depth < tuning.null_move_depth
            || !is_promising
            || follows_pass
            || ply < self.null_move_from
            || !node.has_pieces()
        {
            return None;
        }
        let surplus =
            ((estimate - beta) / tuning.null_move_eval_step.max(1)).min(tuning.null_move_most_steps);
        let reduced =
            depth - tuning.null_move_reduction - depth * tuning.null_move_depth_share / 256 - surplus;
        let passed = self.pass(node, ply);
        let score = -self.search::<false>(&passed, ply + 1, reduced, -beta, 1 - beta, false);
        if score < beta {
            return None;
        }
        if depth >= tuning.null_move_verified_depth && self.null_move_from == 0 {
            // Deep cuts are checked with real moves, in case of zugzwang.
            self.null_move_from = ply + 1 + 3 * reduced.max(0) as usize / 4;
            let verified = self.search::<false>(node, ply, reduced, beta - 1, beta, false);
            self.null_move_from = 0;
            if verified < beta {
                return None;
            }
        }
        Some(if is_decisive(score) { beta } else { score })
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search will very likely beat it in a deep one.
    #[inline]
    fn probcut(&mut self, at: &NodeContext) -> Option<i32> {
        let NodeContext { node, ply, depth, .. } = *at;
        let tuning = self.tuning;
        let raised = at.beta + tuning.probcut_margin - tuning.probcut_improving * i32::from(at.improving);
        let known_to_fail = |entry: Entry| entry.bound != Bound::None && entry.score < raised;
        if depth < tuning.probcut_depth || at.entry.is_some_and(known_to_fail) {
            return None;
        }
        let reduced = (depth - tuning.probcut_reduction).max(0);
        let hash_move = at.hash_move.filter(|&m| movegen::is_noisy(m));
        let mut picker = Picker::new(node, hash_move, self.earlier_moves(ply), None);
        while let Some(m) = picker.next_promising(self.history, tuning) {
            if !exchange::gains_at_least(node.chess.board(), node.chess.turn(), m, (raised - at.eval) / 2) {
                continue;
            }
            let child = self.descend(node, m, ply);
            let mut score = -self.quiesce::<false>(&child, ply + 1, -raised, 1 - raised);
            if score >= raised && reduced > 0 {
                score = -self.search::<false>(&child, ply + 1, reduced, -raised, 1 - raised, !at.expects_cut);
            }
            self.evaluator.pop();
            if score >= raised && self.stopped.is_none() {
                let (packed_move, eval, was_pv) = (movegen::pack(m), at.raw_eval, at.was_pv);
                self.store(
                    node,
                    ply,
                    Entry { packed_move, score, eval, depth: reduced + 1, bound: Bound::Lower, was_pv },
                );
                return Some(if is_decisive(score) { score } else { score - (raised - at.beta) });
            }
        }
        None
    }

    /// Futility pruning: so far below alpha that no quiet move searched to `depth` will make it up.
    #[inline]
    pub fn are_quiets_futile(&self, at: &NodeContext, depth: i32) -> bool {
        let tuning = self.tuning;
        // While a mate is being shortened every evaluation looks futile.
        !at.node.in_check
            && depth <= tuning.futility_depth
            && at.eval + tuning.futility_base + tuning.futility_margin * depth <= at.alpha
            && !is_decisive(at.alpha)
    }

    #[inline]
    pub fn prune_move(&self, at: &NodeContext, candidate: &Candidate) -> Verdict {
        let (tuning, chess, depth) = (self.tuning, &at.node.chess, at.depth);
        let loses_more_than = |margin: i32| {
            !candidate.is_out_of_reach
                && !exchange::gains_at_least(chess.board(), chess.turn(), candidate.m, -margin)
        };
        let skip_if = |hopeless| if hopeless { Verdict::Skip } else { Verdict::Search };
        if candidate.is_check {
            return skip_if(loses_more_than(tuning.check_exchange_margin * depth));
        }
        if candidate.is_noisy {
            let hope = at.eval + exchange::immediate_gain(candidate.m) + tuning.noisy_futility_margin * depth;
            let is_futile = !at.node.in_check && hope <= at.alpha && !is_decisive(at.alpha);
            let margin = tuning.noisy_exchange_margin * depth
                + candidate.history * tuning.noisy_exchange_history / 1_024;
            return skip_if(
                candidate.is_losing
                    && depth <= tuning.noisy_exchange_depth
                    && (is_futile || loses_more_than(margin)),
            );
        }
        // Late move pruning.
        if candidate.number > (tuning.late_move_base + depth * depth) >> i32::from(!at.improving) {
            return Verdict::SkipQuiets;
        }
        let reduction = self.base_reduction(depth, candidate.number) - self.history_relief(candidate);
        let likely_depth = (depth - reduction / ONE_PLY).max(0);
        if self.are_quiets_futile(at, likely_depth) {
            return Verdict::SkipQuiets;
        }
        skip_if(
            (depth <= tuning.history_prune_depth && candidate.history < -tuning.history_prune_margin * depth)
                || loses_more_than(tuning.quiet_exchange_margin * likely_depth * likely_depth),
        )
    }
}
