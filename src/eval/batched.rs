//! Lets a search use a network that runs only in candle.

use std::collections::HashMap;

use shakmaty::{Chess, Move, Position};

use super::Evaluator;
use crate::{chess::Game, nets::batcher::Batcher};

const MAX_REMEMBERED: usize = 1 << 19;

/// Sends a node's children to the batcher together, where other searches' children join them.
pub struct BatchedEvaluator {
    batcher: Batcher<Chess, i32>,
    known: HashMap<u64, i32>,
}

impl BatchedEvaluator {
    pub fn new(batcher: Batcher<Chess, i32>) -> Self {
        Self { batcher, known: HashMap::new() }
    }
}

impl Evaluator for BatchedEvaluator {
    const BATCHED: bool = true;

    fn prepare(&mut self, position: &Chess, moves: impl Iterator<Item = Move>) {
        if self.known.len() > MAX_REMEMBERED {
            self.known.clear();
        }
        let child = |m| {
            let mut child = position.clone();
            child.play_unchecked(m);
            (Game::hash_of(&child), child)
        };
        let (hashes, children): (Vec<_>, Vec<_>) = moves
            .map(child)
            .filter(|(hash, child)| !self.known.contains_key(hash) && !child.is_check())
            .unzip();
        if !children.is_empty() {
            self.known.extend(hashes.into_iter().zip(self.batcher.run_for_search(children)));
        }
    }

    fn evaluate(&mut self, position: &Chess) -> i32 {
        let hash = Game::hash_of(position);
        let score = self
            .known
            .get(&hash)
            .copied()
            .unwrap_or_else(|| self.batcher.run_for_search(vec![position.clone()])[0]);
        self.known.insert(hash, score);
        score
    }
}
