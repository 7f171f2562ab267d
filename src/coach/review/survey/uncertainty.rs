//! How much a deeper search of each position is worth: how far its score may move, and what hangs on it.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::searched::{Searched, Step, steps};
use crate::{
    chess::Score,
    coach::{arithmetic::THRESHOLDS, calibration::piece_material},
};

pub const FEATURES: usize = 9;
/// Both sides' pieces at the start, in centipawns.
const FULL_MATERIAL: f64 = 6_200.0;
/// For an inaccuracy, a mistake and a blunder: the weight of a loss that lies on the threshold, and the points
/// over which that fades.
const NEAR_THRESHOLD: [(f64, f64); 3] = [(0.6, 3.0), (2.0, 4.0), (1.0, 4.0)];
/// The weight of any move but the engine's, whose loss rests on two scores, and more for a fault, whose reasons
/// rest on the lines too.
const OTHER_MOVE: f64 = 0.5;
const FAULT: f64 = 0.5;
/// A deeper search costs more, and this power of the cost set against its worth gave the best verdicts.
const COST_EXPONENT: f64 = 0.7;

/// A Poisson regression, written by `kibitz train survey`.
#[derive(Serialize, Deserialize)]
pub struct Model {
    pub weights: [f64; FEATURES],
}

impl Model {
    fn built_in() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../../../models/survey.json"))
                .expect("the built-in model is valid")
        });
        &MODEL
    }

    /// The points of win percent by which the next search is expected to move the score.
    pub fn expected_change(&self, features: &[f64; FEATURES]) -> f64 {
        self.weights.iter().zip(features).map(|(weight, value)| weight * value).sum::<f64>().exp()
    }
}

/// Each position with the move that is played from it and the move that led to it.
fn with_moves(positions: &[Searched]) -> impl Iterator<Item = (&Searched, [Option<Step<'_>>; 2])> {
    let leaving = steps(positions).map(Some).chain([None]);
    let arriving = [None].into_iter().chain(steps(positions).map(Some));
    positions.iter().zip(leaving.zip(arriving).map(Into::into))
}

pub fn features(positions: &[Searched]) -> impl Iterator<Item = [f64; FEATURES]> {
    with_moves(positions).map(|(position, moves)| {
        let cp = position.line.score.capped_cp();
        let chances = Score::Cp(cp).win_percent() / 100.0;
        let contradictions = moves.map(|step| step.map_or(0.0, |step| step.contradiction().abs().ln_1p()));
        let losses = moves.map(|step| step.map_or(0.0, |step| (step.fall() - step.contradiction()).ln_1p()));
        [
            1.0,
            (4.0 * chances * (1.0 - chances)).ln(),
            (0.5 + position.volatility).ln(),
            contradictions[0],
            contradictions[1],
            losses[0],
            losses[1],
            piece_material(position.game.position().board()) / FULL_MATERIAL,
            f64::from(cp.abs() >= Score::MAX_CP),
        ]
    })
}

/// The worth of searching each position again, for its cost. It is 0 where no search can change the score.
pub fn priorities(positions: &[Searched]) -> Vec<f64> {
    let priority = |((position, moves), features): ((&Searched, [Option<Step>; 2]), _)| {
        if position.line.moves.is_empty() || position.is_start() {
            return 0.0;
        }
        let importance = 1.0 + moves.into_iter().flatten().map(importance).sum::<f64>();
        let mut change = Model::built_in().expected_change(&features);
        // A verdict that a mate decides can change while the win percent stays.
        if moves.iter().flatten().any(|step| step.judgment().is_some() && step.fall() < THRESHOLDS[0]) {
            change = change.max(1.0);
        }
        change * importance / position.effort.powf(COST_EXPONENT)
    };
    with_moves(positions).zip(features(positions)).map(priority).collect()
}

fn importance(step: Step) -> f64 {
    let closeness = |(threshold, (weight, reach)): (f64, (f64, f64))| {
        weight * (-(step.fall() - threshold).abs() / reach).exp()
    };
    let near: f64 = THRESHOLDS.into_iter().zip(NEAR_THRESHOLD).map(closeness).sum();
    if step.is_engines_choice() {
        0.0
    } else {
        OTHER_MOVE + near + FAULT * f64::from(step.judgment().is_some())
    }
}
