//! Alpha-beta whose bounds are positions, for a network that can only say which of two is better.

use std::{cmp::Reverse, collections::HashMap, sync::Arc, time::Instant};

use shakmaty::{Color, Move, Position};

use super::{
    MAX_DEPTH, Memory, Monitor, Past, RankedLine, Report, StopReason, Task, movegen,
    node::Node,
    screening::Sieve,
    value::{self, INFINITY},
};
use crate::{
    chess::{Score, exchange},
    eval::endgame,
    nets::deepchess::{Bits, Pair, Subject},
};

/// The network may give up a pawn, and no more.
const SIEVE: Sieve = Sieve { depth: 3, margin: 150 };
/// Masters' games seldom show more than a pawn hanging, so past this difference material decides.
const TRUSTED_GAP: i32 = 100;
const MAX_EXCHANGE_PLIES: i32 = 6;
const MAX_REMEMBERED: usize = 1 << 16;

/// What a line leads to.
#[derive(Clone)]
struct Leaf {
    /// White's, by material and the rules.
    count: i32,
    /// The position and its hash, unless the rules leave nothing to judge.
    subject: Option<(u64, Arc<Subject>)>,
}

impl Leaf {
    fn ruled(count: i32, color: Color) -> Self {
        Self { count: color.fold_wb(count, -count), subject: None }
    }
}

struct Comparing<'a> {
    task: &'a Task<'a>,
    monitor: &'a dyn Monitor,
    first_is_better: &'a dyn Fn(Pair) -> bool,
    past: Past,
    draw: Leaf,
    /// Each holds its encoding.
    subjects: HashMap<u64, Arc<Subject>>,
    verdicts: HashMap<[u64; 2], bool>,
    best_moves: HashMap<u64, Move>,
    /// By ply: the last quiet move that cut.
    killers: HashMap<usize, Move>,
    /// The hashes of the current line, below the root.
    path: Vec<u64>,
    nodes: u64,
    stopped: Option<StopReason>,
}

/// Chooses among the moves that do not simply lose material. `first_is_better` is for White.
pub fn search_by_comparing(
    task: &Task,
    first_is_better: &dyn Fn(Pair) -> bool,
    memory: &mut Memory,
    monitor: &dyn Monitor,
) -> Report {
    let started = Instant::now();
    let half = super::Limits { nodes: task.limits.nodes.map(|nodes| nodes.div_ceil(2)), ..task.limits };
    let (mut report, sound) = SIEVE.sift(&Task { limits: half, ..*task }, memory, monitor);
    let mut search = Comparing {
        task,
        monitor,
        first_is_better,
        past: task.past(),
        draw: Leaf { count: 0, subject: Some((0, Subject::level())) },
        subjects: HashMap::new(),
        verdicts: HashMap::new(),
        best_moves: HashMap::new(),
        killers: HashMap::new(),
        path: Vec::new(),
        nodes: report.nodes,
        stopped: None,
    };
    let (root, wanted) = (Node::root(task.game.position(), search.past.clock), task.lines.max(1));
    let shown = |report: &Report| Report {
        lines: report.lines.iter().take(wanted).cloned().collect(),
        ..report.clone()
    };
    if report.stopped_by == Some(StopReason::Nodes) && matches!(report.best().score, Score::Mate(_)) {
        report.stopped_by = Some(StopReason::Exhausted);
    }
    if sound == 1 && report.stopped_by != Some(StopReason::Nodes) {
        monitor.depth_finished(&shown(&report));
        return shown(&report);
    }
    report.depth = 0;
    while search.stopped.is_none() {
        for first in 0..wanted.min(sound) {
            search.bring_best_forward(&root, &mut report.lines[first..sound], report.depth as i32 + 1);
        }
        (report.nodes, report.stopped_by) = (search.nodes, search.stopped);
        if search.stopped.is_none() {
            report.depth += 1;
            monitor.depth_finished(&shown(&report));
            search.stopped = reason_to_end(task, report.depth, started);
        }
    }
    Report { stopped_by: search.stopped, ..shown(&report) }
}

fn reason_to_end(task: &Task, depth: u32, started: Instant) -> Option<StopReason> {
    let reasons = [
        (task.limits.depth.is_some_and(|limit| depth >= limit), StopReason::Depth),
        (task.limits.target.is_some_and(|target| started.elapsed() > target), StopReason::Movetime),
        (depth >= MAX_DEPTH, StopReason::Exhausted),
    ];
    reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}

impl Comparing<'_> {
    fn bring_best_forward(&mut self, root: &Node, lines: &mut [RankedLine], depth: i32) {
        let us = root.chess.turn();
        let (mut best, ceiling) = (Leaf::ruled(-INFINITY, us), Leaf::ruled(INFINITY, us));
        for index in 0..lines.len() {
            let m = lines[index].moves[0];
            let (leaf, line) = self.play(root, m, depth - 1, &best, &ceiling);
            if self.stopped.is_some() {
                return;
            }
            if self.prefers(us, &leaf, &best) {
                lines[index] = RankedLine::unscored(
                    self.task.game,
                    value::to_score(us.fold_wb(leaf.count, -leaf.count)),
                    line,
                );
                lines[..=index].rotate_right(1);
                best = leaf;
            }
        }
    }

    /// Where `m` leads, and the line from `m` on. `floor` and `ceiling` are the mover's.
    fn play(&mut self, node: &Node, m: Move, depth: i32, floor: &Leaf, ceiling: &Leaf) -> (Leaf, Vec<Move>) {
        let child = node.after(m);
        let is_drawn = self.path.contains(&child.hash) || child.is_drawn(&self.past);
        self.path.push(child.hash);
        let (leaf, mut line) = match child.chess.legal_moves() {
            none if none.is_empty() && child.in_check => {
                (Leaf::ruled(value::mated_at(self.path.len()), child.chess.turn()), Vec::new())
            }
            moves if moves.is_empty() || is_drawn || self.must_stop() => (self.draw.clone(), Vec::new()),
            moves => self.search(&child, moves, depth, ceiling.clone(), floor),
        };
        self.path.pop();
        line.insert(0, m);
        (leaf, line)
    }

    /// The mover can already reach `floor`, and the opponent will not allow more than `ceiling`.
    fn search(
        &mut self,
        node: &Node,
        mut moves: shakmaty::MoveList,
        depth: i32,
        mut floor: Leaf,
        ceiling: &Leaf,
    ) -> (Leaf, Vec<Move>) {
        let (us, board, ply) = (node.chess.turn(), node.chess.board(), self.path.len());
        let gain = |m: Move| if movegen::is_noisy(m) { 2 * exchange::gain(board, us, m) + 1 } else { 0 };
        if depth <= 0 && (!node.in_check || depth <= -MAX_EXCHANGE_PLIES) {
            let standing = self.leaf(node);
            if self.prefers(us, &standing, &floor) {
                if !self.prefers(us, ceiling, &standing) {
                    return (ceiling.clone(), Vec::new());
                }
                floor = standing;
            }
            moves.retain(|m| depth > -MAX_EXCHANGE_PLIES && gain(*m) > 1);
        }
        let (remembered, killer) =
            (self.best_moves.get(&node.hash).copied(), self.killers.get(&ply).copied());
        moves.sort_by_cached_key(|&m| Reverse((Some(m) == remembered, gain(m), Some(m) == killer)));
        let mut best_line = Vec::new();
        for m in moves {
            let (leaf, line) = self.play(node, m, depth - 1, &floor, ceiling);
            if self.stopped.is_some() {
                break;
            }
            if self.prefers(us, &leaf, &floor) {
                self.best_moves.insert(node.hash, m);
                if !self.prefers(us, ceiling, &leaf) {
                    self.killers.extend((!movegen::is_noisy(m)).then_some((ply, m)));
                    return (ceiling.clone(), line);
                }
                (floor, best_line) = (leaf, line);
            }
        }
        (floor, best_line)
    }

    fn leaf(&mut self, node: &Node) -> Leaf {
        let (position, us) = (&node.chess, node.chess.turn());
        let leaf = Leaf::ruled(endgame::adjust(position, exchange::balance(position.board(), us)), us);
        if !position.us().more_than_one() || !position.them().more_than_one() {
            return leaf;
        }
        if self.subjects.len() > MAX_REMEMBERED {
            self.subjects.clear();
            self.verdicts.clear();
            self.best_moves.clear();
        }
        let subject = self.subjects.entry(node.hash).or_insert_with(|| Subject::new(Bits::of(position)));
        Leaf { subject: Some((node.hash, subject.clone())), ..leaf }
    }

    /// Whether `color` would strictly rather have `one` than `other`.
    fn prefers(&mut self, color: Color, one: &Leaf, other: &Leaf) -> bool {
        let [first, second] = color.fold_wb([one, other], [other, one]);
        let lead = first.count - second.count;
        match (&first.subject, &second.subject) {
            (Some((a, first)), Some((b, second))) if lead.abs() <= TRUSTED_GAP => {
                if a == b {
                    return false;
                }
                let known = self
                    .verdicts
                    .get(&[*a, *b])
                    .copied()
                    .or_else(|| self.verdicts.get(&[*b, *a]).map(|verdict| !verdict));
                let verdict =
                    known.unwrap_or_else(|| (self.first_is_better)([first.clone(), second.clone()]));
                self.verdicts.insert([*a, *b], verdict);
                verdict
            }
            _ => lead > 0,
        }
    }

    /// Counts a node, unless a limit has been reached.
    fn must_stop(&mut self) -> bool {
        let limits = &self.task.limits;
        if limits.nodes.is_some_and(|limit| self.nodes >= limit) {
            self.stopped = Some(StopReason::Nodes);
        } else if self.monitor.should_stop(0)
            || limits.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            self.stopped = Some(StopReason::Movetime);
        }
        self.nodes += u64::from(self.stopped.is_none());
        self.stopped.is_some()
    }
}
