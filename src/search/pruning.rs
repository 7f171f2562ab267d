//! Where the search looks less, and where it looks more.

use std::ops::ControlFlow::{self, Break, Continue};

use shakmaty::{Move, Position};

use super::{
    alphabeta::{Candidate, Site},
    history::NO_CONTEXT,
    movegen,
    ordering::Picker,
    table::{Bound, Entry},
    value::is_decisive,
    worker::Worker,
};
use crate::{chess::exchange, eval::Evaluator};

const ONE_PLY: i32 = 1_024;
const NULL_MOVE_VERIFIED_FROM: i32 = 12;
const MAX_DOUBLE_EXTENSIONS: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Search,
    Skip,
    /// Skip this move and every quiet one after it that is not a check.
    SkipQuiets,
}

impl<E: Evaluator> Worker<'_, E> {
    /// A score for the whole node, if a cheap test shows that its moves need no search.
    #[inline]
    pub fn prune_node(&mut self, site: &Site) -> Option<i32> {
        if is_decisive(site.beta) {
            return None;
        }
        let known = site.entry.filter(|entry| entry.settles(site.eval) && !is_decisive(entry.score));
        let estimate = known.map_or(site.eval, |entry| entry.score);
        (self.reverse_futility(site, estimate))
            .or_else(|| self.razor(site, estimate))
            .or_else(|| self.null_move(site, estimate))
            .or_else(|| self.probcut(site))
    }

    /// So far above beta that the remaining depth will not bring it down.
    #[inline]
    fn reverse_futility(&self, site: &Site, estimate: i32) -> Option<i32> {
        let margin = (self.tuning.reverse_futility_margin * (site.depth - i32::from(site.improving))).max(20);
        (site.depth <= self.tuning.reverse_futility_depth && estimate - margin >= site.beta)
            .then_some((estimate + site.beta) / 2)
    }

    /// So far below alpha that only a capture could help.
    #[inline]
    fn razor(&mut self, site: &Site, estimate: i32) -> Option<i32> {
        if site.depth > self.tuning.razor_depth
            || site.alpha > 2_000
            || estimate + self.tuning.razor_margin * site.depth >= site.alpha
        {
            return None;
        }
        Some(self.quiesce::<false>(site.node, site.ply, site.alpha, site.beta))
            .filter(|&score| score <= site.alpha)
    }

    /// Still above beta after passing.
    #[inline]
    fn null_move(&mut self, site: &Site, estimate: i32) -> Option<i32> {
        let Site { node, ply, depth, beta, .. } = *site;
        let follows_pass = self.frames[ply - 1].placement == NO_CONTEXT;
        if depth < 3 || estimate < beta || follows_pass || ply < self.null_move_from || !node.has_pieces() {
            return None;
        }
        let passed = node.after_pass()?;
        let surplus = ((estimate - beta) / self.tuning.null_move_eval_step.max(1)).min(3);
        let reduced = depth - self.tuning.null_move_reduction - depth / 3 - surplus;
        self.frames[ply].placement = NO_CONTEXT;
        self.frames[ply + 1].hash = passed.hash;
        self.nodes += 1;
        let score = -self.search::<false>(&passed, ply + 1, reduced, -beta, 1 - beta, !site.expects_cut);
        if score < beta {
            return None;
        }
        if depth >= NULL_MOVE_VERIFIED_FROM && self.null_move_from == 0 {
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

    /// A capture that beats beta by a margin in a shallow search will very likely beat it in a deep one.
    #[inline]
    fn probcut(&mut self, site: &Site) -> Option<i32> {
        let Site { node, ply, depth, .. } = *site;
        let raised = site.beta + self.tuning.probcut_margin;
        let known_to_fail =
            |entry: Entry| entry.bound != Bound::None && entry.depth >= depth - 3 && entry.score < raised;
        if depth < 5 || site.entry.is_some_and(known_to_fail) {
            return None;
        }
        let mut picker = Picker::new(site.hash_move.filter(|&m| movegen::is_noisy(m)));
        while let Some(m) = picker.next_promising(&node.chess, self.history) {
            if !exchange::gains_at_least(node.chess.board(), node.chess.turn(), m, (raised - site.eval) / 2) {
                continue;
            }
            let child = self.descend(node, m, ply);
            let mut score = -self.quiesce::<false>(&child, ply + 1, -raised, 1 - raised);
            if score >= raised {
                score =
                    -self.search::<false>(&child, ply + 1, depth - 4, -raised, 1 - raised, !site.expects_cut);
            }
            self.evaluator.pop();
            if score >= raised && self.stopped.is_none() {
                let (packed_move, eval, was_pv) = (movegen::pack(m), site.raw_eval, site.was_pv);
                self.store(
                    node,
                    ply,
                    Entry { packed_move, score, eval, depth: depth - 3, bound: Bound::Lower, was_pv },
                );
                return Some(score);
            }
        }
        None
    }

    #[inline]
    pub fn prune_move(&self, site: &Site, candidate: &Candidate) -> Verdict {
        let (tuning, chess, depth) = (&self.tuning, &site.node.chess, site.depth);
        let loses_more_than =
            |margin: i32| !exchange::gains_at_least(chess.board(), chess.turn(), candidate.m, -margin);
        let skip_if = |hopeless| if hopeless { Verdict::Skip } else { Verdict::Search };
        if candidate.is_check {
            return skip_if(loses_more_than(tuning.check_exchange_margin * depth));
        }
        if candidate.is_noisy {
            return skip_if(
                depth <= 8 && loses_more_than(tuning.noisy_exchange_margin * depth + candidate.history / 64),
            );
        }
        let reduction = self.base_reduction(depth, candidate.number) - self.history_relief(candidate);
        let likely_depth = (depth - reduction / ONE_PLY).max(0);
        let is_late =
            candidate.number > (tuning.late_move_base + depth * depth) / (2 - i32::from(site.improving));
        let is_futile = !site.node.in_check
            && likely_depth <= tuning.futility_depth
            && site.eval + tuning.futility_base + tuning.futility_margin * likely_depth <= site.alpha;
        // While a mate is being shortened every evaluation looks futile, so only lateness counts.
        if is_late || (is_futile && !is_decisive(site.alpha)) {
            return Verdict::SkipQuiets;
        }
        skip_if(
            (depth <= 4 && candidate.history < -tuning.history_prune_margin * depth)
                || loses_more_than(tuning.quiet_exchange_margin * likely_depth * likely_depth),
        )
    }

    /// Extends the hash move if every other move falls well short of it. If another also beats beta, the node is cut.
    #[inline]
    pub fn extension<const PV: bool>(&mut self, site: &Site, m: Move) -> ControlFlow<i32, i32> {
        let Site { node, ply, depth, .. } = *site;
        let applies = depth >= self.tuning.singular_depth
            && site.hash_move == Some(m)
            && self.frames[ply].excluded.is_none()
            && (ply as i32) < 2 * self.root_depth;
        let is_trusted = |entry: &Entry| {
            entry.depth >= depth - 3
                && matches!(entry.bound, Bound::Lower | Bound::Exact)
                && !is_decisive(entry.score)
        };
        let Some(entry) = site.entry.filter(|entry| applies && is_trusted(entry)) else { return Continue(0) };

        let bar = entry.score - depth * self.tuning.singular_margin / 16;
        self.frames[ply].excluded = Some(m);
        let others = self.search::<false>(node, ply, (depth - 1) / 2, bar - 1, bar, site.expects_cut);
        self.frames[ply].excluded = None;
        if others < bar {
            let by_far = !PV && others < bar - self.tuning.double_extension_margin;
            Continue(1 + i32::from(by_far && self.frames[ply].double_extensions < MAX_DOUBLE_EXTENSIONS))
        } else if bar >= site.beta {
            Break(bar)
        } else if entry.score >= site.beta || site.expects_cut {
            Continue(-2)
        } else {
            Continue(0)
        }
    }

    #[inline]
    pub fn base_reduction(&self, depth: i32, number: i32) -> i32 {
        let logs = self.logs[depth.min(63) as usize] * self.logs[number.min(63) as usize];
        self.tuning.reduction_base + logs * self.tuning.reduction_slope / 1_024
    }

    #[inline]
    fn history_relief(&self, candidate: &Candidate) -> i32 {
        candidate.history * ONE_PLY / self.tuning.reduction_history.max(1)
    }

    /// Whole plies by which a late move is first searched less deep.
    #[inline]
    pub fn reduction<const PV: bool>(&self, site: &Site, candidate: &Candidate, gives_check: bool) -> i32 {
        let tuning = &self.tuning;
        let terms = [
            (site.expects_cut, tuning.reduction_cut_node),
            (!site.improving, tuning.reduction_not_improving),
            (
                !candidate.is_noisy && site.hash_move.is_some_and(movegen::is_noisy),
                tuning.reduction_noisy_hash_move,
            ),
            (self.frames[site.ply + 1].cuts > 3, ONE_PLY * 3 / 4),
            (site.was_pv, -tuning.reduction_former_pv),
            (PV, -ONE_PLY / 2),
            (gives_check, -tuning.reduction_check),
            (candidate.is_noisy, -tuning.reduction_noisy),
        ];
        let adjustment: i32 = terms.into_iter().map(|(applies, amount)| i32::from(applies) * amount).sum();
        (self.base_reduction(site.depth, candidate.number) + adjustment - self.history_relief(candidate))
            / ONE_PLY
    }
}
