//! `puzzle-cnn` and `puzzle-mlp`: whether a move is the one good move, judged from the position after it.

mod planes;

use candle_core::{Device, Result, Tensor};
use candle_nn::ops::sigmoid;
use planes::{PLANES, Planes};
use shakmaty::{Chess, Move, Position};

use super::{
    bags::Bags,
    convolution::{self, TAPS, WHOLE_BOARD},
    layers::{self, Activation},
    weights::{Spec, Weights, WeightsError},
};

/// A position and one of its legal moves.
pub type Candidate = (Chess, Move);

/// Every legal move, alone and with its position.
pub fn candidates(position: &Chess) -> (Vec<Move>, Vec<Candidate>) {
    position.legal_moves().into_iter().map(|m| (m, (position.clone(), m))).unzip()
}

const HIDDEN: [usize; 2] = [128, 32];
/// About how many bits are set on one square.
const BITS_ON_A_SQUARE: usize = 2;
/// Sums over many squares are scaled down by this much.
const POOL_SCALE: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Convolutional,
    Flat,
}

impl Family {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Convolutional => "puzzle-cnn",
            Self::Flat => "puzzle-mlp",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The side of the first convolution's filter; `None` for a first layer that is fully connected.
    pub filter: Option<usize>,
    /// The channels of a convolution, or the neurons of that layer.
    pub width: usize,
}

impl Layout {
    pub fn is_supported(&self) -> bool {
        let fits = |filter: usize| filter % 2 == 1 && (3..=WHOLE_BOARD).contains(&filter);
        self.filter.is_none_or(fits) && (8..=1_024).contains(&self.width)
    }

    pub fn tensors(&self) -> Vec<Spec> {
        let width = self.width;
        let (mut all, pooled) = match self.filter {
            Some(filter) => {
                let seen = BITS_ON_A_SQUARE * (filter * filter).min(64);
                let first = layers::layer("first", [filter * filter * PLANES, width], 2 * seen);
                (vec![first, layers::relu_fed("second", [TAPS * width, width])], Planes::LANDMARKS * width)
            }
            None => (vec![layers::layer("first", [64 * PLANES, width], 128 * BITS_ON_A_SQUARE)], width),
        };
        all.extend([
            layers::relu_fed("wide", [pooled, HIDDEN[0]]),
            layers::relu_fed("narrow", HIDDEN),
            layers::output("output", [HIDDEN[1], 1]),
        ]);
        all.concat()
    }
}

pub struct PuzzleNet {
    pub layout: Layout,
    pub weights: Weights,
}

impl PuzzleNet {
    pub fn read(family: Family, bytes: &[u8], device: &Device) -> std::result::Result<Self, WeightsError> {
        let weights = Weights::read(bytes, family.name(), device)?;
        let (rows, width) = weights.size_of("first")?;
        let layout =
            Layout { filter: (family == Family::Convolutional).then(|| (rows / PLANES).isqrt()), width };
        if !layout.is_supported() {
            return Err(WeightsError::Mismatch("first".to_owned()));
        }
        Ok(Self { layout, weights: weights.fitting(&layout.tensors())? })
    }

    /// The log odds of each candidate, where one in five is right.
    pub fn forward(&self, candidates: &[Candidate]) -> Result<Tensor> {
        let weights = &self.weights;
        let planes: Vec<Planes> =
            candidates.iter().map(|(position, m)| Planes::after(position, *m)).collect();
        let pooled = if let Some(filter) = self.layout.filter {
            let parts = planes
                .chunks(convolution::boards_at_once(weights.device()))
                .map(|planes| self.convolve(planes, filter));
            Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0)?
        } else {
            let mut bits = Bags::default();
            planes.iter().for_each(|planes| bits.push(planes.flattened()));
            weights.sparse("first", bits, Activation::Relu)?
        };
        let hidden =
            weights.dense("narrow", &weights.dense("wide", &pooled, Activation::Relu)?, Activation::Relu)?;
        weights.dense("output", &hidden, Activation::Linear)?.flatten_all()
    }

    /// Two convolutions, summed over each landmark. The second is taken only where a landmark needs it.
    fn convolve(&self, boards: &[Planes], filter: usize) -> Result<Tensor> {
        let (mut surroundings, mut centres, mut pools) = (Bags::default(), Vec::new(), Bags::default());
        for (board, planes) in boards.iter().enumerate() {
            convolution::list_surroundings(&planes.bits, filter, &mut surroundings);
            let watched = planes.watched();
            for landmark in planes.landmarks {
                pools.push(
                    (centres.len()..)
                        .zip(watched)
                        .filter_map(|(row, square)| landmark.contains(square).then_some(row)),
                );
            }
            centres.extend(watched.into_iter().map(|square| (board, square)));
        }
        let first = self.weights.sparse("first", surroundings, Activation::Relu)?;
        let second =
            self.weights.dense("second", &convolution::patches(&first, centres)?, Activation::Relu)?;
        pools.sum(&second)?.reshape((boards.len(), ()))? * POOL_SCALE
    }

    pub fn probabilities(&self, candidates: &[Candidate]) -> Result<Vec<f32>> {
        sigmoid(&self.forward(candidates)?)?.to_vec1()
    }
}
