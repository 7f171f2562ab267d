//! Puts a network's searched scores on the scale of the games' `[%eval]` labels.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;

use crate::{
    chess::Game,
    eval::nnue::{NnueEvaluator, Quantised},
    lab::{labels::median_ratio, scored},
    nets::nnue::Nnue,
    search::{self, Limits, Memory, Task, Unmonitored},
};

const POSITIONS: usize = 1_000;
const NODES: u64 = 20_000;

/// The factor for the network's output; 1 where the games carry no labels.
pub fn fit(net: &Nnue, games: &[PathBuf]) -> Result<f64> {
    let mut labelled = Vec::new();
    for positions in scored::held_out(games)? {
        labelled.extend(positions?.into_iter().step_by(2));
        if labelled.len() > 3 * POSITIONS {
            break;
        }
    }
    let quantised = Arc::new(Quantised::new(net)?);
    let mut memory = Memory::with_bytes(4 << 20);
    let ratio = median_ratio(&labelled, POSITIONS, |position| {
        let game = Game::new(position.clone());
        let task = Task::new(&game, Limits::nodes(NODES));
        Ok(Some(
            search::run(&task, || NnueEvaluator::new(quantised.clone()), &mut memory, &Unmonitored)
                .best()
                .score,
        ))
    })?;
    // A barely trained network has no scale to correct.
    Ok(ratio.filter(|ratio| (0.5..2.0).contains(ratio)).map_or(1.0, f64::recip))
}
