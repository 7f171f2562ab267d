//! The whole network as one candle operation with a sparse backward pass.
//!
//! It works on a strip of columns at a time, so that the weights in use stay in the processor's cache.

use std::sync::{Arc, OnceLock};

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use rayon::prelude::*;

use super::Inputs;
use crate::nets::{
    contiguous,
    kernels::{FLOAT_LANES as STRIP, Floats, add_to_rows, sum_rows, total, vectorised},
};

/// The batch size from which copying each strip together costs less than it saves.
pub const REPACK_FROM: usize = 512;

/// One strip of a row-major matrix.
#[derive(Clone, Copy)]
struct Strip<'a> {
    chunks: &'a [Floats],
    stride: usize,
}

impl<'a> Strip<'a> {
    fn new(matrix: &'a [f32], width: usize, strip: usize) -> Self {
        Self { chunks: &matrix.as_chunks().0[strip..], stride: width / STRIP }
    }

    #[inline(always)]
    fn row(self, row: usize) -> &'a Floats {
        &self.chunks[row * self.stride]
    }
}

/// Takes the feature weights and the head, and gives one sum for each position.
pub struct Fused {
    inputs: Arc<Inputs>,
    /// For each strip, both views' clipped sums in every position, kept for the backward pass.
    clipped: OnceLock<Vec<Vec<Floats>>>,
}

impl Fused {
    pub fn new(inputs: Arc<Inputs>) -> Self {
        Self { inputs, clipped: OnceLock::new() }
    }

    #[inline(always)]
    fn forward_strip(&self, features: Strip, head: Strip) -> (Vec<Floats>, Vec<f32>) {
        let count = self.inputs.count();
        let (mut clipped, mut outputs) = (Vec::with_capacity(2 * count), Vec::with_capacity(count));
        for (index, &bucket) in self.inputs.output_buckets.iter().enumerate() {
            let mut output = [0.0; STRIP];
            for (side, rows) in self.inputs.rows(index).into_iter().enumerate() {
                let mut sum = sum_rows(features.chunks, features.stride, rows);
                for (lane, weight) in head.row(2 * bucket as usize + side).iter().enumerate() {
                    sum[lane] = sum[lane].clamp(0.0, 1.0);
                    output[lane] += sum[lane] * sum[lane] * weight;
                }
                clipped.push(sum);
            }
            outputs.push(total(&output));
        }
        (clipped, outputs)
    }

    #[inline(always)]
    fn backward_strip(
        &self,
        clipped: &[Floats],
        head: Strip,
        upstream: &[f32],
        sizes: [usize; 2],
    ) -> [Vec<Floats>; 2] {
        let [mut for_features, mut for_head] = sizes.map(|rows| vec![[0.0; STRIP]; rows]);
        for (index, (&bucket, &upstream)) in self.inputs.output_buckets.iter().zip(upstream).enumerate() {
            for (side, rows) in self.inputs.rows(index).into_iter().enumerate() {
                let head_row = 2 * bucket as usize + side;
                let (values, weights) = (&clipped[2 * index + side], head.row(head_row));
                let (mut gradient, mut head_gradient) = ([0.0; STRIP], [0.0; STRIP]);
                for lane in 0..STRIP {
                    let slope = if values[lane] < 1.0 { 2.0 * values[lane] } else { 0.0 };
                    gradient[lane] = upstream * weights[lane] * slope;
                    head_gradient[lane] = upstream * values[lane] * values[lane];
                }
                add_to_rows(&mut for_head, 1, &[head_row as u16], &head_gradient);
                add_to_rows(&mut for_features, 1, rows, &gradient);
            }
        }
        [for_features, for_head]
    }
}

impl CustomOp2 for Fused {
    fn name(&self) -> &'static str {
        "nnue"
    }

    fn cpu_fwd(
        &self,
        features: &CpuStorage,
        shape: &Layout,
        head: &CpuStorage,
        head_shape: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (rows, width) = shape.shape().dims2()?;
        let (features, head) = (contiguous(features, shape)?, contiguous(head, head_shape)?);
        let count = self.inputs.count();
        let strips = 0..width / STRIP;
        let cut = |strip| (Strip::new(features, width, strip), Strip::new(head, width, strip));
        let (clipped, parts): (Vec<_>, Vec<_>) = if count < REPACK_FROM {
            strips
                .map(cut)
                .map(|(features, head)| {
                    vectorised(
                        #[inline(always)]
                        || self.forward_strip(features, head),
                    )
                })
                .unzip()
        } else {
            let repacked = |(features, head): (Strip, Strip)| {
                let packed: Vec<Floats> = (0..rows).map(|row| *features.row(row)).collect();
                vectorised(
                    #[inline(always)]
                    || self.forward_strip(Strip { chunks: &packed, stride: 1 }, head),
                )
            };
            strips.into_par_iter().map(cut).map(repacked).unzip()
        };
        _ = self.clipped.set(clipped);
        let outputs = (0..count).map(|index| parts.iter().map(|part| part[index]).sum()).collect();
        Ok((CpuStorage::F32(outputs), count.into()))
    }

    fn bwd(
        &self,
        features: &Tensor,
        head: &Tensor,
        _: &Tensor,
        upstream: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let Some(clipped) = self.clipped.get() else {
            candle_core::bail!("nnue ran backwards before forwards")
        };
        let (rows, width) = features.dims2()?;
        let sizes = [rows, head.elem_count() / width];
        let (head_values, upstream) = (head.flatten_all()?.to_vec1::<f32>()?, upstream.to_vec1::<f32>()?);
        let backward = |(strip, clipped): (usize, &Vec<Floats>)| {
            let head = Strip::new(&head_values, width, strip);
            vectorised(
                #[inline(always)]
                || self.backward_strip(clipped, head, &upstream, sizes),
            )
        };
        let strips: Vec<_> = clipped.par_iter().enumerate().map(backward).collect();
        let join = |which: usize, like: &Tensor| {
            let mut values = Vec::with_capacity(like.elem_count());
            for row in 0..sizes[which] {
                strips.iter().for_each(|strip| values.extend_from_slice(&strip[which][row]));
            }
            Tensor::from_vec(values, like.shape(), like.device()).map(Some)
        };
        Ok((join(0, features)?, join(1, head)?))
    }
}
