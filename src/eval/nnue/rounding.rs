//! From floating-point weights to the integers that the search uses.

use crate::nets::kernels::{Block, LANES};

pub(super) fn to_blocks(values: &[f32], scale: f32) -> Vec<Block> {
    let block = |chunk: &[f32; LANES]| Block(chunk.map(|value| (value * scale).round() as i16));
    values.as_chunks().0.iter().map(block).collect()
}

/// The factor that makes the largest of `weights` 127.
pub(super) fn byte_scale<'a>(weights: impl IntoIterator<Item = &'a f32>) -> f32 {
    127.0 / weights.into_iter().fold(f32::EPSILON, |largest, weight| largest.max(weight.abs()))
}
