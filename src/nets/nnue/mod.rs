//! `nnue`: one sparse layer seen from both sides, a squared clipped ReLU, and a linear output.

mod features;
mod fused;
mod inputs;

use candle_core::{D, Device, Tensor};
pub use features::{Layout, MAX_PIECES, ROWS_PER_BUCKET, View};
use inputs::Inputs;
use shakmaty::{Board, Chess, Color, Position};

use super::{
    as_white,
    bags::{Bags, select_rows},
    device,
    weights::{Weights, WeightsError},
};

type Result<T, E = candle_core::Error> = std::result::Result<T, E>;

pub const NAME: &str = "nnue";
/// Centipawns for an output of 1.
pub const OUTPUT_CP: f32 = 400.0;

#[derive(Clone)]
pub struct Nnue {
    pub layout: Layout,
    /// `[rows, width]`. There is no bias: a view's own king is always on, and serves as one.
    /// In training one more bucket follows, which is added to every other, so that a rare one learns from the rest.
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

    /// The features without a shared bucket.
    pub fn own_features(&self) -> Result<Tensor> {
        let rows = self.layout.rows();
        if self.features.dim(0)? == rows {
            return Ok(self.features.clone());
        }
        let own = self.features.narrow(0, 0, rows)?.reshape(((), ROWS_PER_BUCKET, self.layout.width))?;
        own.broadcast_add(&self.features.narrow(0, rows, ROWS_PER_BUCKET)?)?.reshape((rows, ()))
    }

    /// Centipawns for the side to move.
    pub fn evaluate(&self, positions: &[Chess]) -> Result<Vec<i32>> {
        let boards: Vec<Board> =
            positions.iter().map(|position| as_white(position.board(), position.turn())).collect();
        let outputs = self.forward(&boards)?.to_vec1::<f32>()?;
        Ok(outputs.into_iter().map(|output| (output * OUTPUT_CP).round() as i32).collect())
    }

    /// White is to move on each board.
    pub fn forward(&self, boards: &[Board]) -> Result<Tensor> {
        let buckets = self.layout.output_buckets_of(boards);
        let sums = if device::has_own_kernels(self.head.device()) {
            let fused = fused::Fused::new(Inputs::new(&self.layout, boards), self.layout.rows());
            self.features.apply_op2(&self.head, fused)?
        } else {
            self.forward_unfused(boards, &buckets)?
        };
        sums + select_rows(&self.head_bias.unsqueeze(1)?, buckets)?.squeeze(1)?
    }

    /// The same sums from separate operations, which is what a GPU runs.
    fn forward_unfused(&self, boards: &[Board], buckets: &[u32]) -> Result<Tensor> {
        let buckets = Tensor::new(buckets, self.head.device())?;
        let mut bags = Bags::default();
        for (board, color) in boards.iter().flat_map(|board| [(board, Color::White), (board, Color::Black)]) {
            let view = self.layout.view_of(color, board);
            bags.push(board.iter().map(|(square, piece)| view.row(square, piece)));
        }
        let hidden =
            bags.sum(&self.own_features()?)?.clamp(0_f32, 1_f32)?.sqr()?.reshape((boards.len(), ()))?;
        hidden.matmul(&self.head.t()?)?.gather(&buckets.unsqueeze(1)?, D::Minus1)?.squeeze(1)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{DType, Var};

    use super::*;
    use crate::{chess::random, nets::assert_close};

    #[test]
    fn the_fused_pass_equals_the_unfused_one_forwards_and_backwards() {
        let layout = Layout { width: 64, king_buckets: 4, output_buckets: 8 };
        let random = |shape: (usize, usize)| Var::randn(0.02_f32, 0.1, shape, &Device::Cpu).unwrap();
        // On both sides of the size at which the weights are repacked, and with a shared bucket.
        for (count, shared_rows) in [(9, 0), (fused::REPACK_FROM, 0), (9, ROWS_PER_BUCKET)] {
            let (features, head) = (random((layout.rows() + shared_rows, 64)), random((8, 128)));
            let head_bias = Tensor::zeros(8, DType::F32, &Device::Cpu).unwrap();
            let net = Nnue {
                layout,
                features: features.as_tensor().clone(),
                head: head.as_tensor().clone(),
                head_bias,
            };
            // Boards that follow each other in a game are summed one from the other.
            let boards: Vec<Board> =
                random::positions(1, count).iter().map(|position| position.board().clone()).collect();
            let [fused, unfused] = device::tests::both_ways(|| {
                let output = net.forward(&boards).unwrap();
                let gradients = output.sqr().unwrap().mean_all().unwrap().backward().unwrap();
                [output, gradients.get(&features).unwrap().clone(), gradients.get(&head).unwrap().clone()]
            });
            fused.iter().zip(&unfused).for_each(|(fused, unfused)| assert_close(fused, unfused));
        }
    }
}
