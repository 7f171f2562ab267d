//! `kibitz train calibration`: fits what a review's scores become, to the games' `[%eval]` comments.

use std::{array, path::PathBuf};

use anyhow::{Context, Result};
use shakmaty::Position;

use super::{
    files,
    parallel_coach::ParallelCoach,
    verdicts::{EvaluatedGame, GameOptions},
};
use crate::{
    chess::{Outcome, Score},
    coach::{
        Budget,
        calibration::{Calibration, MATERIAL, SCORES, interpolation_weights, piece_material},
    },
    engines::{ModelOptions, Searcher},
    search::{Limits, Memory, Task, Unmonitored},
};

/// Below this a ratio of two scores is noise.
const LEAST_CP: i32 = 15;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    games: GameOptions,
    /// For each position
    #[arg(long, default_value_t = 20_000)]
    nodes: u64,
    /// Where the model goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
}

struct Example {
    material: f64,
    cp: f64,
    /// The deep analysis's score over ours.
    ratio: f64,
}

pub fn train(options: &Options) -> Result<()> {
    let parallel = ParallelCoach::open(&options.models)?;
    let search = |game: &EvaluatedGame| Ok(examples(game, &*parallel.models.searcher, options.nodes));
    let examples = Vec::from_iter(parallel.each(&options.games.read()?, search)?.into_iter().flatten());
    let model = fit(&examples).context("the games have too few positions of some kind; raise --count")?;
    println!("{} positions; {SCORES:?} become {:?}", examples.len(), model.scores);
    files::write(&options.out.join("calibration.json"), serde_json::to_string(&model)? + "\n")
}

/// Searches as a review does: backwards, on one hash table.
fn examples(game: &EvaluatedGame, searcher: &dyn Searcher, nodes: u64) -> Vec<Example> {
    let mut memory = Memory::with_bytes(Budget::nodes(nodes).table_bytes());
    let stages = game.stages().into_iter().zip(&game.scores).skip(1).rev();
    let open = stages.filter(|(stage, _)| Outcome::of(stage.position()).is_none());
    open.filter_map(|(stage, truth)| {
        let task = Task { hunts_mates: false, ..Task::new(&stage, Limits::nodes(nodes)) };
        let Score::Cp(cp) = searcher.search(&task, &mut memory, &Unmonitored).best().score else {
            return None;
        };
        (LEAST_CP..Score::MAX_CP).contains(&cp.abs()).then(|| Example {
            material: piece_material(stage.position().board()),
            cp: cp.abs().into(),
            ratio: f64::from(truth.capped_cp()) / f64::from(cp),
        })
    })
    .collect()
}

/// The median ratio round each knot, which no stray mate can move.
fn fit(examples: &[Example]) -> Option<Calibration> {
    let mut sorted = Vec::from_iter(examples);
    sorted.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
    let median = |row: usize, column: usize| {
        let weight = |it: &Example| {
            interpolation_weights(&MATERIAL, it.material)[row] * interpolation_weights(&SCORES, it.cp)[column]
        };
        let mut left =
            Some(sorted.iter().map(|it| weight(it)).sum::<f64>() / 2.0).filter(|&half| half > 0.0)?;
        sorted.iter().find_map(|it| {
            left -= weight(it);
            (left <= 0.0).then_some(it.ratio)
        })
    };
    let mut scores: [[f64; SCORES.len()]; MATERIAL.len()] = array::from_fn(|_| SCORES);
    for (row, scores) in scores.iter_mut().enumerate() {
        // A better position must stay better, so that the order of moves is kept.
        let mut least = 0.0;
        for (column, score) in scores.iter_mut().enumerate() {
            *score = (*score * median(row, column)?)
                .round()
                .max(least + SCORES[0] / 4.0)
                .min(Score::MAX_CP.into());
            least = *score;
        }
    }
    Some(Calibration { scores })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_knot_gets_the_median_of_the_positions_round_it() {
        let at = |material: f64, cp: f64| {
            let usual = if material < 2_000.0 { 0.5 } else { 1.1 };
            [usual, usual, 40.0].map(|ratio| Example { material, cp, ratio })
        };
        let examples =
            Vec::from_iter(MATERIAL.into_iter().flat_map(|it| SCORES.map(|cp| at(it, cp))).flatten());
        let [ending, _, opening] = fit(&examples).unwrap().scores;
        assert_eq!(
            [ending, opening],
            [[20.0, 60.0, 125.0, 225.0, 350.0], [44.0, 132.0, 275.0, 495.0, 770.0]]
        );
        assert!(fit(&examples[..15]).is_none());
    }
}
