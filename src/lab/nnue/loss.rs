//! The squared error in winning chances.

use candle_core::{Result, Tensor};
use candle_nn::ops::sigmoid;

use crate::nets::nnue::OUTPUT_CP;

/// Chances are compared on two scales, in centipawns for a logit, each with its weight. The steep one attends to
/// level positions, where games are decided; the gentle one keeps large scores in their order.
const SCALES: [(f32, f32); 2] = [(200.0, 0.5), (600.0, 1.0)];

pub fn mean(outputs: &Tensor, targets: &Tensor) -> Result<Tensor> {
    let [steep, gentle] = SCALES.map(|(scale, weight)| {
        let chances = |values: &Tensor| sigmoid(&(values * f64::from(OUTPUT_CP / scale))?);
        (chances(outputs)? - chances(targets)?)?.sqr()?.mean_all()? * f64::from(weight)
    });
    steep? + gentle?
}

/// One output's loss, and how fast it grows with that output.
pub fn with_slope(output: f32, target: f32) -> (f32, f32) {
    SCALES.into_iter().fold((0.0, 0.0), |(loss, slope), (scale, weight)| {
        let steepness = OUTPUT_CP / scale;
        let [guess, truth] = [output, target].map(|value| 1.0 / (1.0 + (-value * steepness).exp()));
        let error = guess - truth;
        (loss + weight * error * error, slope + 2.0 * weight * error * guess * (1.0 - guess) * steepness)
    })
}
