use candle_core::{Result, Tensor};

use crate::nets::{
    kernels::{self, ACTIVATION_ONE, Block, LANES},
    nnue::{Layout, Nnue, OUTPUT_CP},
};

pub struct Quantised {
    pub layout: Layout,
    features: Vec<Block>,
    head: Vec<Block>,
    /// For each output bucket: centipawns for one unit of the integer sum, and the bias in centipawns.
    outputs: Vec<(f32, f32)>,
}

fn to_blocks(values: &[f32], scale: f32) -> impl Iterator<Item = Block> {
    values
        .as_chunks::<LANES>()
        .0
        .iter()
        .map(move |chunk| Block(chunk.map(|value| (value * scale).round() as i16)))
}

fn flat(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.flatten_all()?.to_vec1()
}

impl Quantised {
    pub fn new(net: &Nnue) -> Result<Self> {
        let one = f32::from(ACTIVATION_ONE);
        let (mut head, mut outputs) = (Vec::new(), Vec::new());
        for (weights, bias) in net.head.to_vec2::<f32>()?.iter().zip(flat(&net.head_bias)?) {
            // The largest weight becomes 127, so that an activation times a weight fits in 16 bits.
            let scale =
                127.0 / weights.iter().fold(f32::EPSILON, |largest, weight| largest.max(weight.abs()));
            head.extend(to_blocks(weights, scale));
            outputs.push((OUTPUT_CP / (scale * one * one), bias * OUTPUT_CP));
        }
        Ok(Self {
            layout: net.layout,
            features: to_blocks(&flat(&net.features)?, one).collect(),
            head,
            outputs,
        })
    }

    /// The length of one row.
    #[inline]
    pub(super) fn blocks(&self) -> usize {
        self.layout.width / LANES
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[Block] {
        &self.features[row * self.blocks()..][..self.blocks()]
    }

    #[inline]
    pub(super) fn output(&self, mover: &[Block], opponent: &[Block], pieces: usize) -> i32 {
        let bucket = self.layout.output_bucket(pieces);
        let (for_mover, for_opponent) = self.head[2 * bucket * self.blocks()..].split_at(self.blocks());
        let sum =
            kernels::activate_and_dot(mover, for_mover) + kernels::activate_and_dot(opponent, for_opponent);
        let (unit, bias) = self.outputs[bucket];
        (sum as f32 * unit + bias) as i32
    }
}
