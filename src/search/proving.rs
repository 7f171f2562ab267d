//! Shares a search's nodes with two mate provers, one for each side, and puts their proofs in its answer.

use shakmaty::Position;

use super::{
    RankedLine,
    node::Node,
    prover::Prover,
    value,
    worker::{Shared, Worker},
};
use crate::eval::Evaluator;

/// A smaller search is not worth a prover's setting up.
const NODES_BEFORE_PROVING: u64 = 4_096;
const MAX_BYTES: usize = 16 << 20;

pub struct Provers<'a> {
    ours: Prover<'a>,
    theirs: Prover<'a>,
}

impl<'a> Provers<'a> {
    pub fn new(root: &Node, shared: &'a Shared) -> Self {
        let (moves, bytes) = (shared.task.moves(), shared.table.bytes().min(MAX_BYTES) / 2);
        let prover = |attacker| Prover::new(root, attacker, &moves, &shared.past, &shared.tuning, bytes);
        Self { ours: prover(root.chess.turn()), theirs: prover(!root.chess.turn()) }
    }

    pub fn nodes(&self) -> u64 {
        self.ours.nodes + self.theirs.nodes
    }

    /// A proved mate, for either side, that comes sooner than any that the search's `score` tells of.
    pub fn line_beyond(&self, score: i32) -> Option<RankedLine> {
        let win = self.ours.proof.as_ref().map(|(plies, moves)| (-value::mated_at(*plies), moves));
        let loss = self.theirs.proof.as_ref().map(|(plies, moves)| (value::mated_at(*plies), moves));
        let (proved, moves) = win.filter(|win| win.0 > score).or(loss.filter(|loss| loss.0 < score))?;
        Some(RankedLine { score: value::to_score(proved), is_scored: true, moves: moves.clone() })
    }
}

impl<E: Evaluator> Worker<'_, E> {
    /// Gives each prover its share of the nodes, until the search has a decisive `score` of its own.
    pub fn prove(&mut self, provers: &mut Provers, score: i32) {
        let searched = self.nodes - provers.nodes();
        if !E::BATCHED && searched >= NODES_BEFORE_PROVING && !value::is_decisive(score) {
            self.run_prover(&mut provers.ours, searched);
            self.run_prover(&mut provers.theirs, searched);
        }
    }

    fn run_prover(&mut self, prover: &mut Prover, searched: u64) {
        let tuning = self.tuning;
        while !prover.is_finished() && !self.must_stop() {
            let is_likely = (prover.work_left() as i32) < tuning.prover_hopeful_work;
            let share = if is_likely { tuning.prover_share } else { tuning.prover_idle_share };
            let before = prover.nodes;
            if before >= searched * share.max(0) as u64 / 256 {
                break;
            }
            prover.run(self.nodes_until_check());
            self.nodes += prover.nodes - before;
        }
    }
}
