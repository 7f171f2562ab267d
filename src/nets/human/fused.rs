//! The part of the network that runs for every move, as one candle operation.
//!
//! As separate operations it spends most of its time moving 30 rows a position through memory.

use std::{array, sync::OnceLock};

use candle_core::{CpuStorage, CustomOp3, Layout, Result, Shape, Tensor};

use super::{HEAD, MOVE_WIDTH};
use crate::nets::{
    bags::Bags,
    contiguous,
    kernels::{FLOAT_LANES, Floats, add_to_rows, sum_rows, total, vectorised},
};

const CHUNKS: usize = MOVE_WIDTH / FLOAT_LANES;
const _: () = assert!(HEAD == FLOAT_LANES);
type Wide = [Floats; CHUNKS];

/// Takes the move embeddings, each position's scale and shift, and the head. Gives a logit for each move.
pub struct Fused {
    moves: Bags,
    /// The position of each move.
    owners: Vec<u32>,
    /// Each move's sum of embeddings and its hidden layer, kept for the backward pass.
    kept: OnceLock<Vec<(Wide, Floats)>>,
}

/// The head's weights: a row for each input of the hidden layer, then the output, then the skip connection.
struct Head<'a> {
    hidden: &'a [Floats],
    output: &'a Floats,
    skip: &'a [Floats],
}

impl<'a> Head<'a> {
    fn new(values: &'a [f32]) -> Self {
        let (hidden, rest) = values.as_chunks().0.split_at(MOVE_WIDTH);
        Self { hidden, output: &rest[0], skip: &rest[1..] }
    }
}

#[inline(always)]
fn add_scaled(sum: &mut Floats, factor: f32, term: &Floats) {
    for lane in 0..FLOAT_LANES {
        sum[lane] += factor * term[lane];
    }
}

#[inline(always)]
fn zip(mut first: Floats, second: &Floats, join: impl Fn(f32, f32) -> f32) -> Floats {
    for lane in 0..FLOAT_LANES {
        first[lane] = join(first[lane], second[lane]);
    }
    first
}

#[inline(always)]
fn add(sum: &mut Floats, term: &Floats) {
    *sum = zip(*sum, term, |sum, term| sum + term);
}

#[inline(always)]
fn where_active(gradient: Floats, activation: &Floats) -> Floats {
    zip(gradient, activation, |gradient, activation| if activation > 0.0 { gradient } else { 0.0 })
}

/// `modulation` is the scale, then the shift.
#[inline(always)]
fn activate(mut sum: Wide, modulation: &[Floats]) -> Wide {
    for chunk in 0..CHUNKS {
        let scaled = zip(sum[chunk], &modulation[chunk], |sum, scale| sum * scale);
        sum[chunk] = zip(scaled, &modulation[CHUNKS + chunk], |scaled, shift| (scaled + shift).max(0.0));
    }
    sum
}

impl Fused {
    pub fn new(moves: Bags, owners: Vec<u32>) -> Self {
        Self { moves, owners, kept: OnceLock::new() }
    }

    #[inline(always)]
    fn forward(&self, table: &[Floats], modulations: &[Floats], head: &Head) -> Vec<f32> {
        let (mut kept, mut logits) =
            (Vec::with_capacity(self.owners.len()), Vec::with_capacity(self.owners.len()));
        for (rows, &owner) in self.moves.iter().zip(&self.owners) {
            let mut sum = [[0.0; FLOAT_LANES]; CHUNKS];
            for chunk in 0..CHUNKS {
                sum[chunk] = sum_rows(&table[chunk..], CHUNKS, rows);
            }
            let active = activate(sum, &modulations[2 * CHUNKS * owner as usize..]);
            let hidden =
                zip(weighted_sum(active.as_flattened(), head.hidden), head.output, |sum, _| sum.max(0.0));
            let mut terms = zip(hidden, head.output, |hidden, weight| hidden * weight);
            for (active, skip) in active.into_iter().zip(head.skip) {
                add(&mut terms, &zip(active, skip, |active, weight| active * weight));
            }
            logits.push(total(&terms));
            kept.push((sum, hidden));
        }
        _ = self.kept.set(kept);
        logits
    }

    #[inline(always)]
    fn backward(
        &self,
        kept: &[(Wide, Floats)],
        modulations: &[Floats],
        head: &Head,
        upstream: &[f32],
        gradients: &mut [Vec<Floats>; 3],
    ) {
        let [for_table, for_modulations, for_head] = gradients;
        // By hidden unit, so that the inactive ones can be passed over.
        let columns: [Wide; HEAD] = array::from_fn(|unit| {
            array::from_fn(|chunk| array::from_fn(|lane| head.hidden[chunk * FLOAT_LANES + lane][unit]))
        });
        let mut for_columns = [[[0.0; FLOAT_LANES]; CHUNKS]; HEAD];
        for (((rows, &owner), (sum, hidden)), &upstream) in
            self.moves.iter().zip(&self.owners).zip(kept).zip(upstream)
        {
            let first = 2 * CHUNKS * owner as usize;
            let active = activate(*sum, &modulations[first..]);
            add_scaled(&mut for_head[MOVE_WIDTH], upstream, hidden);
            let mut units = [0; HEAD];
            let mut active_units = 0;
            for (unit, &value) in hidden.iter().enumerate() {
                units[active_units % HEAD] = unit;
                active_units += usize::from(value > 0.0);
            }
            for chunk in 0..CHUNKS {
                add_scaled(&mut for_head[MOVE_WIDTH + 1 + chunk], upstream, &active[chunk]);
                let mut gradient = zip(head.skip[chunk], &active[chunk], |weight, _| upstream * weight);
                for &unit in &units[..active_units] {
                    let factor = upstream * head.output[unit];
                    add_scaled(&mut gradient, factor, &columns[unit][chunk]);
                    add_scaled(&mut for_columns[unit][chunk], factor, &active[chunk]);
                }
                let gradient = where_active(gradient, &active[chunk]);
                add(
                    &mut for_modulations[first + chunk],
                    &zip(gradient, &sum[chunk], |gradient, sum| gradient * sum),
                );
                add(&mut for_modulations[first + CHUNKS + chunk], &gradient);
                let for_sum = zip(gradient, &modulations[first + chunk], |gradient, scale| gradient * scale);
                add_to_rows(&mut for_table[chunk..], CHUNKS, rows, &for_sum);
            }
        }
        for (input, row) in for_head[..MOVE_WIDTH].iter_mut().enumerate() {
            *row = array::from_fn(|unit| for_columns[unit].as_flattened()[input]);
        }
    }
}

#[inline(always)]
fn weighted_sum(factors: &[f32], rows: &[Floats]) -> Floats {
    let mut sum = [0.0; FLOAT_LANES];
    for (&factor, row) in factors.iter().zip(rows) {
        add_scaled(&mut sum, factor, row);
    }
    sum
}

impl CustomOp3 for Fused {
    fn name(&self) -> &'static str {
        "human-moves"
    }

    fn cpu_fwd(
        &self,
        table: &CpuStorage,
        table_layout: &Layout,
        modulations: &CpuStorage,
        modulations_layout: &Layout,
        head: &CpuStorage,
        head_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (table, modulations) =
            (contiguous(table, table_layout)?, contiguous(modulations, modulations_layout)?);
        let head = Head::new(contiguous(head, head_layout)?);
        let logits = vectorised(
            #[inline(always)]
            || self.forward(table.as_chunks().0, modulations.as_chunks().0, &head),
        );
        Ok((CpuStorage::F32(logits), self.owners.len().into()))
    }

    fn bwd(
        &self,
        table: &Tensor,
        modulations: &Tensor,
        head: &Tensor,
        _: &Tensor,
        upstream: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let Some(kept) = self.kept.get() else { candle_core::bail!("human ran backwards before forwards") };
        let mut gradients =
            [table, modulations, head].map(|like| vec![[0.0; FLOAT_LANES]; like.elem_count() / FLOAT_LANES]);
        let (modulation_values, head_values) =
            (modulations.flatten_all()?.to_vec1::<f32>()?, head.to_vec1::<f32>()?);
        let upstream = upstream.to_vec1::<f32>()?;
        vectorised(
            #[inline(always)]
            || {
                self.backward(
                    kept,
                    modulation_values.as_chunks().0,
                    &Head::new(&head_values),
                    &upstream,
                    &mut gradients,
                )
            },
        );
        let shaped = |gradient: Vec<Floats>, like: &Tensor| {
            Tensor::from_vec(gradient.into_flattened(), like.shape(), like.device()).map(Some)
        };
        let [for_table, for_modulations, for_head] = gradients;
        Ok((shaped(for_table, table)?, shaped(for_modulations, modulations)?, shaped(for_head, head)?))
    }
}
