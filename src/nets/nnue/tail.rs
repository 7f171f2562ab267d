//! What follows the hidden layer's sums, for one position at a time. The search and the trainer both use it.

use super::{HIDDEN, SECOND};
use crate::nets::{
    kernels::{Sixteen, Vector},
    weights::{Weights, WeightsError},
};

/// The weights of one output bucket, or their gradients.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Tail {
    pub hidden_bias: Sixteen,
    pub second: [[Sixteen; 2]; 2 * HIDDEN],
    pub second_bias: [Sixteen; 2],
    pub head: [Sixteen; 3],
    pub head_bias: f32,
}

const _: () = assert!(HIDDEN == 16 && SECOND == 32);

/// Each layer's values.
pub struct Activations<V> {
    pub hidden: V,
    /// The hidden layer clipped, and squared and clipped.
    pub active: [Sixteen; 2],
    pub second: [V; 2],
    pub output: f32,
}

impl Tail {
    /// The tensors that its parts come from.
    pub const NAMES: [&str; 5] = ["hidden_bias", "second", "second_bias", "head", "head_bias"];

    pub fn parts(&mut self) -> [&mut [f32]; 5] {
        [
            &mut self.hidden_bias,
            self.second.as_flattened_mut().as_flattened_mut(),
            self.second_bias.as_flattened_mut(),
            self.head.as_flattened_mut(),
            std::slice::from_mut(&mut self.head_bias),
        ]
    }

    /// One for each output bucket.
    pub fn all_of(weights: &Weights) -> Result<Vec<Self>, WeightsError> {
        let mut tails = vec![Self::default(); weights.size_of("head")?.0];
        for (index, name) in Self::NAMES.into_iter().enumerate() {
            let values = weights.values(name)?;
            for (values, tail) in values.chunks(values.len() / tails.len()).zip(&mut tails) {
                tail.parts()[index].copy_from_slice(values);
            }
        }
        Ok(tails)
    }

    /// It fuses no multiplication with an addition, so that every processor gives the same score.
    #[inline(always)]
    pub fn forward<V: Vector>(&self, sums: V) -> Activations<V> {
        let (hidden, zero) = (sums + V::load(&self.hidden_bias), V::splat(0.0));
        let active = [hidden.clipped().values(), (hidden * hidden).clipped().values()];
        // Four sums for each half, so that each addition need not wait for the one before.
        let mut sums = [[zero; 2]; 4];
        sums[0] = [V::load(&self.second_bias[0]), V::load(&self.second_bias[1])];
        for (values, weights) in
            active.as_flattened().as_chunks::<4>().0.iter().zip(self.second.as_chunks::<4>().0)
        {
            for part in 0..4 {
                let (value, [first, second]) = (V::splat(values[part]), &weights[part]);
                sums[part] =
                    [sums[part][0] + value * V::load(first), sums[part][1] + value * V::load(second)];
            }
        }
        let [a, b, c, d] = sums;
        let second = [((a[0] + b[0]) + (c[0] + d[0])).max(zero), ((a[1] + b[1]) + (c[1] + d[1])).max(zero)];
        let [first_half, second_half, direct] = &self.head;
        let terms =
            second[0] * V::load(first_half) + second[1] * V::load(second_half) + hidden * V::load(direct);
        Activations { hidden, active, second, output: terms.total() + self.head_bias }
    }
}
