//! The principal variation search of one node below the root.

use std::ops::ControlFlow::{Break, Continue};

use arrayvec::ArrayVec;
use shakmaty::{Move, Position};

use super::{
    history::Context,
    movegen,
    node::Node,
    ordering::{Picker, QuietHints, Threats},
    pruning::Verdict,
    table::{Bound, Entry},
    value::{self, INFINITY, LEAST_WIN, MAX_PLY, NONE},
    worker::Worker,
};
use crate::eval::Evaluator;

/// How many of a node's children a batched evaluator is asked about together, for each ply of depth.
const BATCH_PER_DEPTH: usize = 3;

/// The facts about a node that pruning, extension and reduction decide on.
pub struct Site<'a> {
    pub node: &'a Node,
    pub ply: usize,
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
    /// Whether a move is expected to reach beta.
    pub expects_cut: bool,
    pub entry: Option<Entry>,
    pub hash_move: Option<Move>,
    pub was_pv: bool,
    pub raw_eval: i32,
    pub eval: i32,
    /// Whether the evaluation has risen since this side's last move.
    pub improving: bool,
}

/// A move that is about to be searched.
pub struct Candidate {
    pub m: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub is_noisy: bool,
    /// Known only for quiet moves and the losing captures after them.
    pub is_check: bool,
    pub history: i32,
}

impl<E: Evaluator> Worker<'_, E> {
    pub fn search<const PV: bool>(
        &mut self,
        node: &Node,
        ply: usize,
        depth: i32,
        alpha: i32,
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
        // No mate from here can beat a shorter one that is already known.
        let (alpha, beta) = (alpha.max(value::mated_at(ply)), beta.min(-value::mated_at(ply + 1)));
        if alpha >= beta {
            return alpha;
        }

        let is_whole_node = self.frames[ply].excluded.is_none();
        let entry = self.probe(node, ply);
        if is_whole_node {
            if !PV
                && let Some(entry) =
                    entry.filter(|entry| entry.depth >= depth && entry.settles(beta) && node.clock < 90)
            {
                return entry.score;
            }
            if let Some(score) = self.probe_tablebases(node, ply, alpha, beta) {
                return score;
            }
        }

        let hash_move = entry.and_then(|entry| movegen::unpack(&node.chess, entry.packed_move));
        let was_pv = PV || entry.is_some_and(|entry| entry.was_pv);
        let depth = depth.min(MAX_PLY as i32);
        let mut site = Site {
            node,
            ply,
            depth,
            alpha,
            beta,
            expects_cut,
            entry,
            hash_move,
            was_pv,
            raw_eval: NONE,
            eval: NONE,
            improving: false,
        };
        self.assess(&mut site);
        if !PV
            && is_whole_node
            && !node.in_check
            && let Some(score) = self.prune_node(&site)
        {
            return score;
        }
        // Without a hash move the ordering is poor, and a shallower search will supply one.
        if (PV || expects_cut) && depth >= 4 && hash_move.is_none() {
            site.depth -= 1;
        }
        self.search_moves::<PV>(&mut site)
    }

    /// Fills in the static evaluation and readies the plies below.
    #[inline]
    fn assess(&mut self, site: &mut Site) {
        let Site { node, ply, .. } = *site;
        if !node.in_check {
            site.raw_eval = self.raw_eval(node, site.entry.as_ref());
            site.eval = self.corrected(node, ply, site.raw_eval);
            if site.entry.is_none() {
                let eval_only = Entry {
                    packed_move: 0,
                    score: 0,
                    eval: site.raw_eval,
                    depth: 0,
                    bound: Bound::None,
                    was_pv: site.was_pv,
                };
                self.store(node, ply, eval_only);
            }
            let earlier = [2, 4]
                .into_iter()
                .filter_map(|back| ply.checked_sub(back))
                .map(|earlier| self.frames[earlier].eval);
            site.improving =
                earlier.into_iter().find(|&eval| eval != NONE).is_none_or(|eval| site.eval > eval);
        }
        self.frames[ply].eval = site.eval;
        self.frames[ply].double_extensions = self.frames[ply - 1].double_extensions;
        self.frames[ply + 1].killer = None;
        self.frames[ply + 2].cuts = 0;
    }

    #[inline]
    fn search_moves<const PV: bool>(&mut self, site: &mut Site) -> i32 {
        let Site { node, ply, .. } = *site;
        let (chess, excluded) = (&node.chess, self.frames[ply].excluded);
        let threats = Threats::of(chess.board(), !chess.turn());
        let context =
            Context { color: chess.turn(), threatened: threats.all, earlier: self.earlier_moves(ply) };
        let losing_penalty = self.tuning.losing_evasion_penalty * i32::from(node.in_check);
        let hints = QuietHints {
            context: &context,
            threats: &threats,
            killer: self.frames[ply].killer,
            losing_penalty,
        };

        let mut picker = Picker::new(site.hash_move);
        let mut failed = ArrayVec::<Move, 32>::new();
        let (mut best_score, mut best_move, mut number, mut prepared) = (-INFINITY, None, 0, 1);
        while let Some(m) = picker.next(chess, self.history, &hints) {
            if Some(m) == excluded {
                continue;
            }
            number += 1;
            let is_noisy = movegen::is_noisy(m);
            let history = if is_noisy {
                self.history.noisy_score(chess.turn(), m)
            } else {
                self.history.quiet_scores(&context).of(m)
            };
            let candidate = Candidate { m, number, is_noisy, is_check: picker.is_quiet_check(m), history };
            // Nothing is pruned until some move escapes mate, so a reported mate is always real.
            if best_score > -LEAST_WIN && node.has_pieces() {
                let verdict = self.prune_move(site, &candidate);
                if verdict == Verdict::SkipQuiets {
                    picker.skip_quiets();
                }
                if verdict != Verdict::Search {
                    continue;
                }
            }
            // The first move often cuts and the last are pruned, so only the next few are evaluated ahead.
            if E::BATCHED && number > prepared {
                let upcoming = picker.upcoming(BATCH_PER_DEPTH * site.depth as usize);
                prepared = number + upcoming.len() as i32;
                self.evaluator.prepare(chess, std::iter::once(m).chain(upcoming));
            }
            let extension = match self.extension::<PV>(site, m) {
                Continue(plies) => plies,
                Break(score) => return score,
            };
            let score = self.search_move::<PV>(site, &candidate, extension, best_score);
            if self.stopped.is_some() {
                return 0;
            }
            best_score = best_score.max(score);
            if score > site.alpha {
                (site.alpha, best_move) = (score, Some(m));
                if PV {
                    self.extend_line(ply, m);
                }
                if score >= site.beta {
                    self.learn_from_cut(site, &context, m, &failed);
                    break;
                }
            }
            _ = failed.try_push(m);
        }

        match (number, excluded) {
            (0, Some(_)) => site.alpha,
            (0, None) if node.in_check => value::mated_at(ply),
            (0, None) => 0,
            (_, Some(_)) => best_score,
            (_, None) => self.conclude(site, best_score, best_move),
        }
    }

    /// Searches late moves shallower and narrower first, and again in full if they surprise.
    #[inline]
    fn search_move<const PV: bool>(
        &mut self,
        site: &Site,
        candidate: &Candidate,
        extension: i32,
        best_score: i32,
    ) -> i32 {
        let Site { ply, alpha, beta, expects_cut, .. } = *site;
        let child = self.descend(site.node, candidate.m, ply);
        let mut depth = site.depth - 1 + extension;
        self.frames[ply].double_extensions =
            self.frames[ply - 1].double_extensions + u32::from(extension > 1);

        let mut score = alpha + 1;
        if site.depth >= 2 && candidate.number > 1 + i32::from(PV) {
            let reduced =
                (depth - self.reduction::<PV>(site, candidate, child.in_check)).clamp(1, depth.max(1));
            score = -self.search::<false>(&child, ply + 1, reduced, -alpha - 1, -alpha, true);
            if score > alpha && reduced < depth {
                depth += i32::from(score > best_score + self.tuning.deeper_margin + 2 * depth)
                    - i32::from(score < best_score + depth);
                if reduced < depth {
                    score = -self.search::<false>(&child, ply + 1, depth, -alpha - 1, -alpha, !expects_cut);
                }
            }
        } else if !PV || candidate.number > 1 {
            score = -self.search::<false>(&child, ply + 1, depth, -alpha - 1, -alpha, !expects_cut);
        }
        if PV && score > alpha {
            // A check that ends the main line is answered in full, so that the line does not stop short of a mate.
            score =
                -self.search::<true>(&child, ply + 1, depth.max(child.in_check.into()), -beta, -alpha, false);
        }
        self.evaluator.pop();
        score
    }

    fn learn_from_cut(&mut self, site: &Site, context: &Context, cut: Move, failed: &[Move]) {
        let depth = site.depth + i32::from(site.eval < site.beta);
        let bonus = (self.tuning.history_bonus_slope * depth - 100).min(self.tuning.history_bonus_cap);
        self.frames[site.ply].cuts += 1;
        if !movegen::is_noisy(cut) {
            self.frames[site.ply].killer = Some(cut);
        }
        for (m, bonus) in failed.iter().map(|&m| (m, -bonus)).chain([(cut, bonus)]) {
            if movegen::is_noisy(m) {
                self.history.reward_noisy(context.color, m, bonus);
            } else if !movegen::is_noisy(cut) {
                self.history.reward_quiet(context, m, bonus);
            }
        }
    }

    /// Records a finished node in the hash table and the correction history.
    #[inline]
    fn conclude(&mut self, site: &Site, score: i32, best_move: Option<Move>) -> i32 {
        let bound = match best_move {
            Some(_) if score >= site.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        let packed_move = best_move.map_or(0, movegen::pack);
        let entry =
            Entry { packed_move, score, eval: site.raw_eval, depth: site.depth, bound, was_pv: site.was_pv };
        self.store(site.node, site.ply, entry);
        if !site.node.in_check
            && !best_move.is_some_and(movegen::is_noisy)
            && entry.settles(site.eval)
            && !value::is_decisive(score)
        {
            self.history.learn_correction(
                site.node,
                self.earlier_moves(site.ply),
                score - site.eval,
                site.depth,
            );
        }
        score
    }
}
