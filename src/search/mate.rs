//! Every mate in one or two, found by the rules alone. A slow network might not search deep enough to see them.

use shakmaty::{Move, Position};

use super::{Past, RankedLine, Report, StopReason, Task, node::Node};
use crate::chess::Score;

const LONGEST: i32 = 2;

/// The whole answer, if one line is wanted and it is a short mate.
pub fn short_mate(task: &Task) -> Option<Report> {
    if task.lines > 1 {
        return None;
    }
    let mut solver = Solver { past: task.past(), nodes: 0 };
    let (root, moves) = (Node::root(task.game.position(), solver.past.clock), task.moves());
    let (turns, line) = (1..=LONGEST)
        .find_map(|turns| Some((turns, moves.iter().find_map(|&m| solver.mate(&root, m, turns))?)))?;
    Some(Report {
        depth: line.len() as u32,
        lines: vec![RankedLine { score: Score::Mate(turns), is_scored: true, moves: line }],
        nodes: solver.nodes,
        used_tablebases: false,
        stopped_by: Some(StopReason::Exhausted),
    })
}

struct Solver {
    past: Past,
    nodes: u64,
}

impl Solver {
    /// A line, if `m` forces mate within so many `turns`.
    fn mate(&mut self, node: &Node, m: Move, turns: i32) -> Option<Vec<Move>> {
        self.nodes += 1;
        let after = node.after(m);
        if after.in_check && after.chess.legal_moves().is_empty() {
            return Some(vec![m]);
        }
        if turns == 1 || after.is_drawn(&self.past) {
            return None;
        }
        let mut line = None;
        for reply in after.chess.legal_moves() {
            let next = Some(after.after(reply)).filter(|next| !next.is_drawn(&self.past))?;
            let rest = next.chess.legal_moves().into_iter().find_map(|m| self.mate(&next, m, turns - 1))?;
            line = Some([&[m, reply], &rest[..]].concat());
        }
        line
    }
}
