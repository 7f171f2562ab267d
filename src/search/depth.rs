//! The moves that the search looks at deeper or less deep than the rest.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{
    movegen,
    node::NodeContext,
    ordering::Candidate,
    table::{Bound, Entry},
    value::{NONE, is_decisive},
    worker::Worker,
};
use crate::eval::Evaluator;

/// The unit of reductions.
pub const ONE_PLY: i32 = 1_024;

impl<E: Evaluator> Worker<'_, E> {
    /// Singular extension: the hash move is searched deeper if every other move falls well short of it.
    /// Multi-cut: if another also beats beta, the node is cut.
    #[inline]
    pub fn extension<const PV: bool>(
        &mut self,
        at: &NodeContext,
        candidate: &Candidate,
    ) -> ControlFlow<i32, i32> {
        let NodeContext { node, ply, depth, .. } = *at;
        let tuning = self.tuning;
        let applies = candidate.number == 1
            && at.hash_move.is_some()
            && self.frames[ply].excluded.is_none()
            && (ply as i32) < 2 * self.root_depth;
        let has_cut =
            |entry: &Entry| matches!(entry.bound, Bound::Lower | Bound::Exact) && !is_decisive(entry.score);
        let Some(entry) = at.entry.filter(|entry| applies && has_cut(entry)) else { return Continue(0) };
        if depth < tuning.singular_depth || entry.depth < depth - tuning.singular_entry_age {
            // Too shallow for the test. A move that cut from a position which looks bad is probably singular.
            let looks_bad = at.eval != NONE && at.eval <= at.alpha - tuning.shallow_extension_margin;
            return Continue(i32::from(
                at.expects_cut && looks_bad && depth <= tuning.shallow_extension_depth,
            ));
        }

        let bar = entry.score - depth * tuning.singular_margin * (1 + i32::from(at.was_pv && !PV)) / 16;
        self.frames[ply].excluded = Some(candidate.m);
        let others = self.search::<false>(node, ply, (depth - 1) / 2, bar - 1, bar, at.expects_cut);
        self.frames[ply].excluded = None;
        if others < bar {
            let may_double = !PV && self.frames[ply].double_extensions < tuning.most_double_extensions;
            let by_far = may_double && others < bar - tuning.double_extension_margin;
            let by_a_mile = by_far && !candidate.is_noisy && others < bar - tuning.triple_extension_margin;
            Continue(1 + i32::from(by_far) + i32::from(by_a_mile))
        } else if others >= at.beta && !is_decisive(others) {
            Break(others)
        } else if entry.score >= at.beta || at.expects_cut {
            Continue(-tuning.negative_extension)
        } else {
            Continue(0)
        }
    }

    /// Hindsight: a ply back for a reduced move that turned out to raise the evaluation, and a ply off one that
    /// lowered it.
    #[inline]
    pub fn hindsight(&self, at: &NodeContext) -> i32 {
        let (before, tuning) = (&self.frames[at.ply - 1], self.tuning);
        if before.eval == NONE {
            return 0;
        }
        let mover_lost = at.eval + before.eval;
        i32::from(before.reduction >= tuning.hindsight_extension_from && mover_lost < 0)
            - i32::from(
                before.reduction > 0 && at.depth >= 2 && mover_lost > tuning.hindsight_reduction_margin,
            )
    }

    #[inline]
    pub fn base_reduction(&self, depth: i32, number: i32) -> i32 {
        let logs = self.logs[depth.min(63) as usize] * self.logs[number.min(63) as usize];
        self.tuning.reduction_base + logs * self.tuning.reduction_slope / 1_024
    }

    #[inline]
    pub fn history_relief(&self, candidate: &Candidate) -> i32 {
        candidate.history * ONE_PLY / self.tuning.reduction_history.max(1)
    }

    /// Late move reduction: whole plies by which a move is first searched less deep.
    #[inline]
    pub fn reduction<const PV: bool>(
        &self,
        at: &NodeContext,
        candidate: &Candidate,
        gives_check: bool,
    ) -> i32 {
        let (tuning, when) = (self.tuning, |applies: bool, amount: i32| i32::from(applies) * amount);
        let more = when(at.expects_cut, tuning.reduction_cut_node)
            + when(!at.improving, tuning.reduction_not_improving)
            + when(
                !candidate.is_noisy && at.hash_move.is_some_and(movegen::is_noisy),
                tuning.reduction_noisy_hash_move,
            )
            + when(self.frames[at.ply + 1].cuts > tuning.many_cuts, tuning.reduction_many_cuts);
        let less = when(at.was_pv, tuning.reduction_former_pv)
            + when(PV, tuning.reduction_pv)
            + when(gives_check, tuning.reduction_check)
            + when(candidate.is_noisy, tuning.reduction_noisy)
            + at.correction_size * tuning.reduction_correction
            + self.history_relief(candidate);
        (self.base_reduction(at.depth, candidate.number) + more - less) / ONE_PLY
    }
}
