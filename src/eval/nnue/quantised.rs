use shakmaty::{ByColor, Chess, Position};

use super::{layered::Layers, linear::Linear, rounding::to_blocks};
use crate::nets::{
    kernels::{ACTIVATION_ONE, Block, FACTOR_ONE, LANES},
    nnue::{Layout, Nnue, View},
    weights::WeightsError,
};

pub struct Quantised {
    pub layout: Layout,
    features: Vec<Block>,
    top: Top,
}

/// What follows the first layer, in each format.
enum Top {
    Linear(Linear),
    Layered(Layers),
}

impl Quantised {
    pub fn new(net: &Nnue) -> Result<Self, WeightsError> {
        let (one, top) = if net.is_layered {
            (FACTOR_ONE, Top::Layered(Layers::new(net)?))
        } else {
            (ACTIVATION_ONE, Top::Linear(Linear::new(net)?))
        };
        Ok(Self {
            layout: net.layout,
            features: to_blocks(&net.weights.values("features")?, one.into()),
            top,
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
    pub(super) fn output(&self, position: &Chess, views: ByColor<View>, sums: ByColor<&[Block]>) -> i32 {
        let (bucket, turn) = (self.layout.output_bucket(position.board()), position.turn());
        match &self.top {
            Top::Linear(linear) => linear.output(sums[turn], sums[!turn], bucket),
            Top::Layered(layers) => layers.output(position, views, sums, bucket),
        }
    }
}
