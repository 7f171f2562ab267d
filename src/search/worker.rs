//! One search thread's state, and the small steps that every kind of node shares.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
    time::Instant,
};

use shakmaty::{Bitboard, Move, Position};

use super::{
    Monitor, Past, StopReason, Task, Tuning,
    history::{self, Context, History, NO_CONTEXT},
    node::Node,
    table::{Entry, Table},
    value::{self, MAX_EVAL, MAX_PLY, NONE},
};
use crate::eval::{Evaluator, cage, endgame, fifty_moves};

const NODES_BETWEEN_CHECKS: u64 = 512;

/// A ply takes about 4 KiB, and far more in an unoptimised build. Every stack counts against a limit on memory.
pub const STACK_BYTES: usize = 4 << 20;

/// For any thread that searches.
pub fn thread_builder() -> thread::Builder {
    thread::Builder::new().name("search".to_owned()).stack_size(STACK_BYTES)
}

pub struct Shared<'a> {
    pub task: &'a Task<'a>,
    pub past: Past,
    pub table: &'a Table,
    pub tuning: Tuning,
    /// Whether reported scores leave out the bonuses that lead the search to a mate.
    pub hides_bonuses: bool,
    pub monitor: &'a dyn Monitor,
    pub stop: AtomicBool,
    pub nodes: AtomicU64,
}

pub struct StopOnDrop<'a>(pub &'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// What is known of one ply of the current line.
#[derive(Clone, Copy)]
pub struct Frame {
    pub hash: u64,
    pub occupied: Bitboard,
    /// The corrected static evaluation; `NONE` in check.
    pub eval: i32,
    /// The move being tried from here, as a history context.
    pub placement: usize,
    /// That move with its surroundings, if it is a quiet one of the main search.
    pub quiet: Option<(Move, Context)>,
    /// Its place in the order, and the plies by which its search is now reduced.
    pub move_number: i32,
    pub reduction: i32,
    pub killer: Option<Move>,
    /// The move left out while testing whether it is the only good one.
    pub excluded: Option<Move>,
    pub double_extensions: i32,
    /// Beta cuts at this ply since the grandparent was entered.
    pub cuts: i32,
}

pub struct Worker<'a, E> {
    pub shared: &'a Shared<'a>,
    pub tuning: &'a Tuning,
    pub thread: usize,
    pub evaluator: E,
    pub history: &'a mut History,
    pub frames: [Frame; MAX_PLY + 3],
    /// The best line from each ply.
    pub lines: Vec<Vec<Move>>,
    /// Natural logarithms, times 32.
    pub logs: [i32; 64],
    pub root_depth: i32,
    /// No null move is tried before this ply, while an earlier one is being verified.
    pub null_move_from: usize,
    pub probes_tablebases: bool,
    pub used_tablebases: bool,
    pub nodes: u64,
    pub stopped: Option<StopReason>,
    nodes_shared: u64,
    next_check: u64,
}

impl<'a, E: Evaluator> Worker<'a, E> {
    pub fn new(shared: &'a Shared<'a>, thread: usize, evaluator: E, history: &'a mut History) -> Self {
        let frame = Frame {
            hash: 0,
            occupied: Bitboard::EMPTY,
            quiet: None,
            move_number: 0,
            reduction: 0,
            eval: NONE,
            placement: NO_CONTEXT,
            killer: None,
            excluded: None,
            double_extensions: 0,
            cuts: 0,
        };
        Self {
            shared,
            tuning: &shared.tuning,
            thread,
            evaluator,
            history,
            frames: [frame; MAX_PLY + 3],
            lines: vec![Vec::new(); MAX_PLY + 2],
            logs: std::array::from_fn(|n| (32.0 * (n.max(1) as f64).ln()).round() as i32),
            root_depth: 0,
            null_move_from: 0,
            probes_tablebases: shared.task.tablebases.is_some(),
            used_tablebases: false,
            nodes: 0,
            stopped: None,
            nodes_shared: 0,
            next_check: 0,
        }
    }

    /// Whether a limit has been reached. Values returned after that mean nothing.
    #[inline]
    pub fn must_stop(&mut self) -> bool {
        if self.nodes >= self.next_check && self.stopped.is_none() {
            self.check_limits();
        }
        self.stopped.is_some()
    }

    /// How many nodes may pass before the limits are looked at again.
    pub fn nodes_until_check(&self) -> u64 {
        self.next_check.saturating_sub(self.nodes)
    }

    /// Adds this thread's new nodes to the common count, and returns that.
    pub fn share_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.shared.nodes.fetch_add(new, Relaxed) + new
    }

    #[cold]
    fn check_limits(&mut self) {
        let limits = &self.shared.task.limits;
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.share_nodes());
        self.next_check = self.nodes + nodes_left.min(if E::BATCHED { 1 } else { NODES_BETWEEN_CHECKS });
        if nodes_left == 0 {
            self.stopped = Some(StopReason::Nodes);
        } else if self.shared.stop.load(Relaxed)
            || self.shared.monitor.should_stop(self.thread)
            || limits.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            self.stopped = Some(StopReason::Movetime);
        }
    }

    /// Plays a move. The caller pops the evaluator when it is done with the child.
    #[inline(always)]
    pub fn descend(&mut self, node: &Node, m: Move, ply: usize) -> Node {
        self.shared.table.prefetch(node.likely_hash_after(m));
        let child = node.after(m);
        self.evaluator.push(m, &child.chess);
        self.enter(&child, ply, history::placement(node.chess.turn(), m));
        child
    }

    /// Plays a null move, of which the evaluator is not told.
    #[inline]
    pub fn pass(&mut self, node: &Node, ply: usize) -> Node {
        let child = node.after_pass();
        self.shared.table.prefetch(child.hash);
        self.enter(&child, ply, NO_CONTEXT);
        child
    }

    #[inline(always)]
    fn enter(&mut self, child: &Node, ply: usize, placement: usize) {
        (self.frames[ply].placement, self.frames[ply].quiet) = (placement, None);
        (self.frames[ply + 1].hash, self.frames[ply + 1].occupied) =
            (child.hash, child.chess.board().occupied());
        self.history.prefetch_correction(child, self.earlier_moves(ply + 1));
        self.nodes += 1;
    }

    #[inline(always)]
    pub fn earlier_moves(&self, ply: usize) -> [usize; 3] {
        let played = |back: usize| if ply < back { NO_CONTEXT } else { self.frames[ply - back].placement };
        [played(1), played(2), played(4)]
    }

    /// A position counts as drawn when it repeats within the search, or stands for the third time in the game.
    #[inline(always)]
    pub fn is_draw(&self, node: &Node, ply: usize) -> bool {
        let board = node.chess.board();
        if node.clock >= 100 {
            return !node.in_check || !node.chess.legal_moves().is_empty();
        }
        let reach = (node.repeatable_plies as usize).min(ply - 1);
        (4..reach + 1).step_by(2).any(|back| self.frames[ply - back].hash == node.hash)
            || (node.repeatable_plies as usize == ply && self.shared.past.repeated.contains(&node.hash))
            || ((board.pawns() | board.rooks_and_queens()).is_empty()
                && node.chess.is_insufficient_material())
    }

    /// Upcoming repetition: whether one move leads back to a position of this search, which secures a draw.
    #[inline]
    pub fn can_repeat(&self, node: &Node, ply: usize) -> bool {
        let reach = (node.repeatable_plies as usize).min(ply - 1);
        let leads_back = |frame: &Frame| node.is_one_move_from(frame.hash, frame.occupied);
        (3..reach + 1).step_by(2).any(|back| leads_back(&self.frames[ply - back]))
    }

    /// The table's entry, with its score counted from the root.
    #[inline(always)]
    pub fn probe(&self, node: &Node, ply: usize) -> Option<Entry> {
        let mut entry = self.shared.table.probe(node.table_key())?;
        // A mate found with a fresher clock may not come before the fifty-move draw.
        if value::plies_to_mate(entry.score).is_some_and(|plies| plies + node.clock as i32 > 100) {
            entry.bound = super::table::Bound::None;
        }
        entry.score = value::shift(entry.score, -(ply as i32));
        Some(entry)
    }

    #[inline]
    pub fn store(&self, node: &Node, ply: usize, entry: Entry) {
        self.shared
            .table
            .store(node.table_key(), Entry { score: value::shift(entry.score, ply as i32), ..entry });
    }

    /// The evaluator's score, from the table where it is there.
    #[inline]
    pub fn raw_eval(&mut self, node: &Node, entry: Option<&Entry>) -> i32 {
        entry.map(|entry| entry.eval).filter(|&eval| eval != NONE).unwrap_or_else(|| {
            let score = endgame::adjust(&node.chess, self.evaluator.evaluate(&node.chess));
            (score + cage::bonus(&node.chess, score, self.tuning.cage_score)).clamp(-MAX_EVAL, MAX_EVAL)
        })
    }

    /// What earlier searches found the evaluator to miss in positions like this.
    #[inline(always)]
    pub fn correction(&self, node: &Node, ply: usize) -> i32 {
        self.history.correction(node, self.earlier_moves(ply)) * self.tuning.correction_weight / 256
    }

    /// Fades the score as the fifty-move draw nears, and corrects it.
    #[inline(always)]
    pub fn corrected(&self, node: &Node, raw: i32, correction: i32) -> i32 {
        // An exact 0 is a known draw.
        if raw == 0 {
            return 0;
        }
        let fade = (node.clock as i32 - self.tuning.fade_from).max(0) * self.tuning.fade_rate;
        fifty_moves::fade(&node.chess, node.clock, raw * (512 - fade).max(0) / 512 + correction)
    }

    pub fn extend_line(&mut self, ply: usize, m: Move) {
        let (line, deeper) = self.lines[ply..].split_at_mut(1);
        line[0].clear();
        line[0].push(m);
        line[0].extend_from_slice(&deeper[0]);
    }
}
