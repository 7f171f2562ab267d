//! Move agreement ignores scale, so one factor is fitted afterwards.

use std::path::Path;

use anyhow::{Result, ensure};
use shakmaty::{Chess, Move};

use crate::{
    chess::win_percent,
    coach::round_to,
    engines::{DEFAULT_MODEL, ModelOptions, Registry},
    eval::classic::{Classic, Weights},
    lab::{files, labels},
};

const LABELLED_GAMES: usize = 3_000;
const STRIDE: usize = 9;

/// Quiet positions with centipawns on Lichess's scale, for the side to move.
pub struct ReferencePositions(Vec<(Chess, i32)>);

impl ReferencePositions {
    /// From the `[%eval]` comments of `labelled`, or else from `nnue`'s scores of the positions that are tuned on.
    pub fn new(labelled: Option<&Path>, drawn: &[(Chess, Move)]) -> Result<Self> {
        let Some(path) = labelled else {
            let quiet: Vec<Chess> =
                drawn.iter().map(|(position, _)| position.clone()).filter(labels::is_quiet).collect();
            let scores = Registry::open(&ModelOptions::default())?
                .evaluator(DEFAULT_MODEL)?
                .1
                .run_blocking(quiet.clone())?;
            return Ok(Self(quiet.into_iter().zip(scores).collect()));
        };
        let games = files::games(path)?.take(LABELLED_GAMES).collect::<Result<Vec<_>>>()?;
        let positions: Vec<_> = games.iter().flat_map(labels::evaluated_positions).step_by(STRIDE).collect();
        ensure!(!positions.is_empty(), "{} has no [%eval] comments", path.display());
        Ok(Self(positions))
    }

    /// The weights with the factor, from 0.1 to 10, that leaves the least error in win percent.
    pub fn fit(&self, values: &[i32]) -> Weights {
        let mut weights = Weights { values: std::array::from_fn(|term| values[term]), scale: 1.0 };
        let classic = Classic::new(&weights);
        let pairs: Vec<_> = self
            .0
            .iter()
            .map(|(position, cp)| (f64::from(classic.score(position)), win_percent((*cp).into())))
            .collect();
        let error = |scale: f64| {
            pairs.iter().map(|(ours, truth)| (win_percent(scale * ours) - truth).abs()).sum::<f64>()
        };
        let tried =
            (-100..=100).map(|step| 10_f64.powf(f64::from(step) / 100.0)).map(|scale| (error(scale), scale));
        weights.scale = tried.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, scale)| round_to(scale, 3));
        weights
    }
}
