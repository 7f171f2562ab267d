//! `nnue`: one sparse layer seen from both sides, a squared clipped ReLU, and a linear output.

mod features;
mod fused;

use std::sync::Arc;

use candle_core::{D, DType, Device, Tensor};
pub use features::{Inputs, Layout, MAX_PIECES, ROWS_PER_BUCKET, View};
use shakmaty::{Chess, Position};

use super::weights::{Weights, WeightsError};

type Result<T, E = candle_core::Error> = std::result::Result<T, E>;

pub const NAME: &str = "nnue";
/// Centipawns for an output of 1.
pub const OUTPUT_CP: f32 = 400.0;

#[derive(Clone)]
pub struct Nnue {
    pub layout: Layout,
    /// `[rows, width]`. There is no bias: a view's own king is always on, and serves as one.
    pub features: Tensor,
    /// `[output buckets, 2 × width]`, the mover's half first.
    pub head: Tensor,
    pub head_bias: Tensor,
}

impl Nnue {
    pub fn read(bytes: &[u8], device: &Device) -> Result<Self, WeightsError> {
        let weights = Weights::read(bytes, NAME, device)?;
        let (rows, width) = weights.size_of("features")?;
        let layout = Layout {
            width,
            king_buckets: rows / ROWS_PER_BUCKET,
            output_buckets: weights.size_of("head")?.0,
        };
        if !layout.is_supported() {
            return Err(WeightsError::Mismatch("features".to_owned()));
        }
        Ok(Self {
            layout,
            features: weights.get("features", &[layout.rows(), width])?,
            head: weights.get("head", &[layout.output_buckets, 2 * width])?,
            head_bias: weights.get("head_bias", &[layout.output_buckets])?,
        })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, WeightsError> {
        let tensors = [("features", &self.features), ("head", &self.head), ("head_bias", &self.head_bias)];
        Weights(tensors.map(|(name, tensor)| (name.to_owned(), tensor.clone())).into()).to_bytes(NAME)
    }

    /// Centipawns for the side to move.
    pub fn evaluate(&self, positions: &[Chess]) -> Result<Vec<i32>> {
        let mut inputs = Inputs::default();
        for position in positions {
            inputs.push(&self.layout, position.turn(), position.board().iter());
        }
        let outputs = self.forward(inputs)?.to_vec1::<f32>()?;
        Ok(outputs.into_iter().map(|output| (output * OUTPUT_CP).round() as i32).collect())
    }

    pub fn forward(&self, inputs: Inputs) -> Result<Tensor> {
        let buckets = Tensor::new(inputs.output_buckets.as_slice(), self.head.device())?;
        let sums = if self.head.device().is_cpu() {
            self.features.apply_op2(&self.head, fused::Fused::new(Arc::new(inputs)))?
        } else {
            self.forward_dense(&inputs, &buckets)?
        };
        sums + self.head_bias.index_select(&buckets, 0)?
    }

    /// The same sums from candle's own operations, which is what a GPU runs.
    fn forward_dense(&self, inputs: &Inputs, buckets: &Tensor) -> Result<Tensor> {
        let rows = self.layout.rows();
        let mut bits = vec![0_u8; inputs.count() * 2 * rows];
        let views = (0..inputs.count()).flat_map(|index| inputs.rows(index));
        for (view_bits, active) in bits.chunks_mut(rows).zip(views) {
            active.iter().for_each(|&row| view_bits[usize::from(row)] = 1);
        }
        let bits =
            Tensor::from_vec(bits, (inputs.count() * 2, rows), self.head.device())?.to_dtype(DType::F32)?;
        let hidden =
            bits.matmul(&self.features)?.clamp(0_f32, 1_f32)?.sqr()?.reshape((inputs.count(), ()))?;
        hidden.matmul(&self.head.t()?)?.gather(&buckets.unsqueeze(1)?, D::Minus1)?.squeeze(1)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Var;

    use super::*;
    use crate::{chess::fen, nets::assert_close};

    #[test]
    fn the_fused_pass_equals_the_dense_one_forwards_and_backwards() {
        let layout = Layout { width: 64, king_buckets: 4, output_buckets: 8 };
        let random = |shape: (usize, usize)| Var::randn(0.02_f32, 0.1, shape, &Device::Cpu).unwrap();
        let (features, head) = (random((layout.rows(), 64)), random((8, 128)));
        let head_bias = Tensor::zeros(8, DType::F32, &Device::Cpu).unwrap();
        let net = Nnue {
            layout,
            features: features.as_tensor().clone(),
            head: head.as_tensor().clone(),
            head_bias,
        };
        // Both sides of the size at which the fused pass repacks the weights.
        for count in [2, fused::REPACK_FROM] {
            let inputs = || {
                let mut inputs = Inputs::default();
                let positions = [Chess::new(), fen::position("8/5pk1/6p1/8/3R4/6P1/r4PK1/8 b - - 0 1")];
                for position in positions.iter().cycle().take(count) {
                    inputs.push(&layout, position.turn(), position.board().iter());
                }
                inputs
            };
            let buckets = Tensor::new(inputs().output_buckets.as_slice(), &Device::Cpu).unwrap();
            let [fused, dense] =
                [net.forward(inputs()), net.forward_dense(&inputs(), &buckets)].map(|output| {
                    let output = output.unwrap();
                    let gradients = output.sqr().unwrap().mean_all().unwrap().backward().unwrap();
                    [output, gradients.get(&features).unwrap().clone(), gradients.get(&head).unwrap().clone()]
                });
            fused.iter().zip(&dense).for_each(|(fused, dense)| assert_close(fused, dense));
        }
    }
}
