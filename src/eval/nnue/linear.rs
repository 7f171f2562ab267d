//! The output of a network of format 1.

use super::rounding::{byte_scale, to_blocks};
use crate::nets::{
    kernels::{self, ACTIVATION_ONE, Block},
    nnue::{Nnue, OUTPUT_CP},
    weights::WeightsError,
};

/// One for each output bucket.
pub struct Linear(Vec<Output>);

struct Output {
    weights: Vec<Block>,
    /// Centipawns for one unit of the integer sum.
    unit: f32,
    bias_cp: f32,
}

impl Linear {
    pub fn new(net: &Nnue) -> Result<Self, WeightsError> {
        let one = f32::from(ACTIVATION_ONE);
        let output = |(weights, bias): (&[f32], f32)| {
            // So that an activation times a weight fits in 16 bits.
            let scale = byte_scale(weights);
            let unit = OUTPUT_CP / (scale * one * one);
            Output { weights: to_blocks(weights, scale), unit, bias_cp: bias * OUTPUT_CP }
        };
        let (weights, biases) = (net.weights.values("head")?, net.weights.values("head_bias")?);
        Ok(Self(weights.chunks(2 * net.layout.width).zip(biases).map(output).collect()))
    }

    #[inline]
    pub fn output(&self, mover: &[Block], opponent: &[Block], bucket: usize) -> i32 {
        let Output { weights, unit, bias_cp } = &self.0[bucket];
        let (for_mover, for_opponent) = weights.split_at(mover.len());
        let sum =
            kernels::activate_and_dot(mover, for_mover) + kernels::activate_and_dot(opponent, for_opponent);
        (sum as f32 * unit + bias_cp) as i32
    }
}
