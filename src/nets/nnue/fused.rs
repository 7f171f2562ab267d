//! The whole network as one candle operation with a sparse backward pass.
//!
//! It works on a strip of columns at a time, so that the weights in use stay in the processor's cache.

use std::sync::OnceLock;

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::{ROWS_PER_BUCKET, inputs::Inputs};
use crate::nets::{
    contiguous,
    kernels::{FLOAT_LANES as STRIP, Floats, add_to_rows, sum_rows, total, vectorised},
};

const ZERO: Floats = [0.0; STRIP];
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

#[inline(always)]
fn zip_with(a: &Floats, b: &Floats, join: impl Fn(f32, f32) -> f32) -> Floats {
    let mut joined = ZERO;
    for lane in 0..STRIP {
        joined[lane] = join(a[lane], b[lane]);
    }
    joined
}

/// Takes the feature weights and the head, and gives one sum for each board.
pub struct Fused {
    inputs: Inputs,
    /// How many rows the king buckets have. Any after them are shared: they are added to every bucket's.
    own_rows: usize,
    /// For each strip, both views' clipped sums in every board, kept for the backward pass.
    clipped: OnceLock<Vec<Vec<[Floats; 2]>>>,
}

impl Fused {
    pub fn new(inputs: Inputs, own_rows: usize) -> Self {
        Self { inputs, own_rows, clipped: OnceLock::new() }
    }

    /// The strip's own rows side by side, with the shared ones added in.
    #[inline(always)]
    fn repack(&self, features: Strip, rows: usize) -> Vec<Floats> {
        let shared: Vec<Floats> = (self.own_rows..rows).map(|row| *features.row(row)).collect();
        let mut packed = Vec::with_capacity(self.own_rows);
        for row in 0..self.own_rows {
            packed.push(zip_with(
                features.row(row),
                shared.get(row % ROWS_PER_BUCKET).unwrap_or(&ZERO),
                |a, b| a + b,
            ));
        }
        packed
    }

    #[inline(always)]
    fn forward_strip(&self, features: Strip, head: Strip) -> (Vec<[Floats; 2]>, Vec<f32>) {
        let count = self.inputs.count();
        let (mut clipped, mut outputs) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut sums = [ZERO; 2];
        for (index, &bucket) in self.inputs.output_buckets.iter().enumerate() {
            let (mut output, mut active) = (ZERO, [ZERO; 2]);
            for side in 0..2 {
                let step = self.inputs.step(index, side);
                let mut sum = sum_rows(features.chunks, features.stride, step.added);
                if step.goes_on {
                    let removed = sum_rows(features.chunks, features.stride, step.removed);
                    sum = zip_with(&zip_with(&sum, &removed, |a, b| a - b), &sums[side], |a, b| a + b);
                }
                sums[side] = sum;
                for (lane, weight) in head.row(2 * bucket as usize + side).iter().enumerate() {
                    active[side][lane] = sum[lane].clamp(0.0, 1.0);
                    output[lane] += active[side][lane] * active[side][lane] * weight;
                }
            }
            clipped.push(active);
            outputs.push(total(&output));
        }
        (clipped, outputs)
    }

    /// The gradients of the features and of the head, which have `sizes` rows.
    #[inline(always)]
    fn backward_strip(
        &self,
        clipped: &[[Floats; 2]],
        head: Strip,
        upstream: &[f32],
        sizes: [usize; 2],
    ) -> [Vec<Floats>; 2] {
        let [mut for_features, mut for_head] = sizes.map(|rows| vec![ZERO; rows]);
        // A sum that the next board went on from is owed that board's gradient too.
        let mut owed = [ZERO; 2];
        for (index, (&bucket, &upstream)) in self.inputs.output_buckets.iter().zip(upstream).enumerate().rev()
        {
            for side in 0..2 {
                let head_row = 2 * bucket as usize + side;
                let (values, step) = (&clipped[index][side], self.inputs.step(index, side));
                let slope =
                    |value: f32, weight: f32| if value < 1.0 { 2.0 * upstream * value * weight } else { 0.0 };
                let gradient =
                    zip_with(&zip_with(values, head.row(head_row), slope), &owed[side], |a, b| a + b);
                for_head[head_row] =
                    zip_with(&for_head[head_row], values, |sum, value| sum + upstream * value * value);
                add_to_rows(&mut for_features, 1, step.added, &gradient);
                add_to_rows(&mut for_features, 1, step.removed, &zip_with(&ZERO, &gradient, |a, b| a - b));
                owed[side] = if step.goes_on { gradient } else { ZERO };
            }
        }
        let (own, shared) = for_features.split_at_mut(self.own_rows);
        for bucket in own.chunks(ROWS_PER_BUCKET) {
            for (sum, term) in shared.iter_mut().zip(bucket) {
                *sum = zip_with(sum, term, |a, b| a + b);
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
        let repacks = count >= REPACK_FROM || rows > self.own_rows;
        let forward = |strip| {
            let (features, head) = (Strip::new(features, width, strip), Strip::new(head, width, strip));
            vectorised(
                #[inline(always)]
                || {
                    let packed = if repacks { self.repack(features, rows) } else { Vec::new() };
                    self.forward_strip(
                        if repacks { Strip { chunks: &packed, stride: 1 } } else { features },
                        head,
                    )
                },
            )
        };
        let strips = 0..width / STRIP;
        let (clipped, parts): (Vec<_>, Vec<_>) =
            if repacks { strips.into_par_iter().map(forward).unzip() } else { strips.map(forward).unzip() };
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
        let mut gradients = sizes.map(|rows| vec![0.0; rows * width]);
        let joined = Mutex::new(&mut gradients);
        clipped.par_iter().enumerate().for_each(|(strip, clipped)| {
            let head = Strip::new(&head_values, width, strip);
            let parts = vectorised(
                #[inline(always)]
                || self.backward_strip(clipped, head, &upstream, sizes),
            );
            for (whole, part) in joined.lock().iter_mut().zip(parts) {
                let places = whole.as_chunks_mut().0[strip..].iter_mut().step_by(width / STRIP);
                places.zip(part).for_each(|(place, values)| *place = values);
            }
        });
        let [for_features, for_head] = gradients;
        let like =
            |values, tensor: &Tensor| Tensor::from_vec(values, tensor.shape(), tensor.device()).map(Some);
        Ok((like(for_features, features)?, like(for_head, head)?))
    }
}
