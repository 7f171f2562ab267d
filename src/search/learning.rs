//! What each outcome of a node teaches the histories.

use shakmaty::{Move, Position};

use super::{
    history::Context,
    movegen,
    node::{Node, NodeContext},
    table::Entry,
    value::{self, NONE},
    worker::Worker,
};
use crate::{chess::attacks::attacked_by, eval::Evaluator};

impl<E: Evaluator> Worker<'_, E> {
    #[inline]
    fn bonus(&self, depth: i32) -> i32 {
        (self.tuning.history_bonus_slope * depth - self.tuning.history_bonus_offset)
            .min(self.tuning.history_bonus_cap)
    }

    #[inline]
    fn malus(&self, depth: i32) -> i32 {
        (self.tuning.history_malus_slope * depth - self.tuning.history_bonus_offset)
            .min(self.tuning.history_malus_cap)
    }

    /// Rewards the move that reached beta, and punishes those that were tried before it.
    pub fn learn_from_cut(&mut self, at: &NodeContext, cut: Move, failed: &[Move]) {
        let depth = at.depth + i32::from(at.eval < at.beta);
        let (bonus, malus, color) = (self.bonus(depth), self.malus(depth), at.node.chess.turn());
        let frame = &mut self.frames[at.ply];
        frame.cuts += 1;
        if frame.quiet.is_some() {
            frame.killer = Some(cut);
        }
        for (m, bonus) in failed.iter().map(|&m| (m, -malus)).chain([(cut, bonus)]) {
            if movegen::is_noisy(m) {
                self.history.reward_noisy(color, m, bonus);
            } else if let Some((_, context)) = &frame.quiet {
                self.history.reward_quiet(context, m, bonus);
            }
        }
    }

    /// A quiet move that cuts from the hash table earns what it would have earned by a search.
    #[inline]
    pub fn learn_from_hash_cut(&mut self, node: &Node, ply: usize, depth: i32, entry: &Entry) {
        let chess = &node.chess;
        if let Some(m) = movegen::unpack(chess, entry.packed_move).filter(|&m| !movegen::is_noisy(m)) {
            let context =
                Context::new(node, attacked_by(chess.board(), !chess.turn()), self.earlier_moves(ply));
            self.history.reward_quiet(&context, m, self.bonus(depth) * self.tuning.hash_cut_bonus / 256);
        }
    }

    /// No reply to the last move reached alpha, so it earns a bonus: more where that was a surprise.
    #[inline]
    pub fn learn_from_fail_low(&mut self, at: &NodeContext, score: i32) {
        let (before, tuning) = (&self.frames[at.ply - 1], self.tuning);
        let Some((m, context)) = &before.quiet else { return };
        let surprises = i32::from(at.expects_cut)
            + i32::from(before.move_number > tuning.fail_low_late_move)
            + i32::from(at.eval != NONE && score <= at.eval - tuning.fail_low_margin)
            + i32::from(before.eval != NONE && score <= -before.eval - tuning.fail_low_margin);
        self.history.reward_quiet(
            context,
            *m,
            self.bonus(at.depth) * surprises * tuning.fail_low_bonus / 256,
        );
    }

    /// A quiet move that raised the static evaluation is worth trying early elsewhere too.
    #[inline]
    pub fn learn_from_evaluation(&mut self, ply: usize, eval: i32) {
        let (before, tuning) = (&self.frames[ply - 1], self.tuning);
        if let Some((m, context)) = &before.quiet
            && before.eval != NONE
        {
            let gain = tuning.tempo - eval - before.eval;
            let bonus = (gain * tuning.eval_bonus_slope).clamp(-tuning.eval_bonus_cap, tuning.eval_bonus_cap);
            self.history.reward_squares(context, *m, bonus);
        }
    }

    /// Moves the correction towards the search's score, where that says something of the position as it stands.
    #[inline]
    pub fn learn_correction(&mut self, at: &NodeContext, result: &Entry, best_move: Option<Move>) {
        if !at.node.in_check
            && !best_move.is_some_and(movegen::is_noisy)
            && result.settles(at.eval)
            && !value::is_decisive(result.score)
        {
            let bonus = (result.score - at.eval) * at.depth * self.tuning.correction_rate / 16;
            self.history.learn_correction(at.node, self.earlier_moves(at.ply), bonus);
        }
    }
}
