//! `nnue`: one sparse layer seen from both sides, and a small network on top.
//!
//! In format 2 threat features are added to the first neurons of each view. Within each 64 neurons, the clipped halves are
//! multiplied lane by lane, and two small layers follow. In format 1 a squared clipped ReLU feeds the output directly.

mod features;
mod tail;
mod threat_features;

use candle_core::{D, Device, Tensor};
pub use features::{Layout, MAX_PIECES, ROWS_PER_BUCKET, View};
use shakmaty::{Board, Chess, Color, Position};
pub use tail::{Activations, Tail};
pub use threat_features::{THREAT_ROWS, THREAT_WIDTH, ThreatFeatures};

use super::{
    as_white,
    bags::{Bags, select_rows},
    own_kernels::has_own_kernels,
    weights::{self, Weights, WeightsError},
};

type Result<T, E = candle_core::Error> = std::result::Result<T, E>;

pub const NAME: &str = "nnue";
/// Centipawns for an output of 1.
pub const OUTPUT_CP: f32 = 400.0;
/// The neurons of the two small layers. The second reads each of the first clipped, and squared and clipped.
pub const HIDDEN: usize = 16;
pub const SECOND: usize = 32;
const LAYERED_FORMAT: u32 = 2;
/// From 65,536 values up, candle shares an operation among threads, and their waiting costs more than it saves.
const CPU_SUMS_AT_ONCE: usize = 32_768;

pub struct Nnue {
    pub layout: Layout,
    /// Whether it has the threat features and the small layers of format 2.
    pub is_layered: bool,
    pub weights: Weights,
}

impl Nnue {
    /// The tensors of format 2.
    pub fn shapes(layout: Layout) -> [(&'static str, Vec<usize>); 8] {
        let Layout { width, output_buckets, .. } = layout;
        [
            // There is no bias: a view's own king is always on, and serves as one.
            ("features", vec![layout.rows(), width]),
            ("clues", vec![THREAT_ROWS, THREAT_WIDTH]),
            // For each 16 products, the mover's first: a row for each neuron.
            ("hidden", vec![width / 16, HIDDEN, 16]),
            ("hidden_bias", vec![output_buckets, HIDDEN]),
            ("second", vec![output_buckets, 2 * HIDDEN, SECOND]),
            ("second_bias", vec![output_buckets, SECOND]),
            // It reads the second layer, and then the first without its clipping.
            ("head", vec![output_buckets, SECOND + HIDDEN]),
            ("head_bias", vec![output_buckets]),
        ]
    }

    fn linear_shapes(layout: Layout) -> [(&'static str, Vec<usize>); 3] {
        [
            ("features", vec![layout.rows(), layout.width]),
            // The mover's half comes first.
            ("head", vec![layout.output_buckets, 2 * layout.width]),
            ("head_bias", vec![layout.output_buckets]),
        ]
    }

    pub fn read(bytes: &[u8], device: &Device) -> Result<Self, WeightsError> {
        let weights = Weights::read(bytes, NAME, device)?;
        let is_layered = weights::format(bytes)? == LAYERED_FORMAT;
        let (rows, width) = weights.size_of("features")?;
        let layout = Layout {
            width,
            king_buckets: rows / ROWS_PER_BUCKET,
            output_buckets: weights.size_of("head")?.0,
        };
        if !layout.is_supported() || (is_layered && width < THREAT_WIDTH) {
            return Err(WeightsError::Mismatch("features".to_owned()));
        }
        let shapes = if is_layered { &Self::shapes(layout)[..] } else { &Self::linear_shapes(layout) };
        shapes.iter().try_for_each(|(name, shape)| weights.get(name, shape).map(drop))?;
        Ok(Self { layout, is_layered, weights })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, WeightsError> {
        self.weights.to_bytes_in(if self.is_layered { LAYERED_FORMAT } else { 1 }, NAME)
    }

    /// One of those that its format has.
    pub fn tensor(&self, name: &str) -> &Tensor {
        &self.weights.0[name]
    }

    /// Centipawns for the side to move.
    pub fn evaluate(&self, positions: &[Chess]) -> Result<Vec<i32>> {
        let boards: Vec<Board> =
            positions.iter().map(|position| as_white(position.board(), position.turn())).collect();
        let is_on_cpu = has_own_kernels(self.tensor("features").device());
        let at_once = if is_on_cpu { CPU_SUMS_AT_ONCE / (2 * self.layout.width) } else { boards.len() };
        let mut outputs = Vec::with_capacity(boards.len());
        for piece in boards.chunks(at_once.max(1)) {
            outputs.extend(self.forward(piece)?.to_vec1::<f32>()?);
        }
        Ok(outputs.into_iter().map(|output| (output * OUTPUT_CP).round() as i32).collect())
    }

    /// White is to move on each board.
    pub fn forward(&self, boards: &[Board]) -> Result<Tensor> {
        let buckets: Vec<u32> = boards.iter().map(|board| self.layout.output_bucket(board) as u32).collect();
        let for_each_board = |name: &str| {
            select_rows(&self.tensor(name).reshape((self.layout.output_buckets, ()))?, buckets.clone())
        };
        let last = if self.is_layered {
            let weights = self.tensor("hidden").transpose(1, 2)?.reshape(((), HIDDEN))?;
            let hidden = (self.products(boards)?.matmul(&weights)? + for_each_board("hidden_bias")?)?;
            let active = Tensor::cat(&[&hidden, &hidden.sqr()?], 1)?.clamp(0_f32, 1_f32)?.unsqueeze(2)?;
            let weights = for_each_board("second")?.reshape(((), 2 * HIDDEN, SECOND))?;
            let second = (weights.broadcast_mul(&active)?.sum(1)? + for_each_board("second_bias")?)?;
            Tensor::cat(&[second.relu()?, hidden], 1)?
        } else {
            self.sums(boards)?.clamp(0_f32, 1_f32)?.sqr()?.reshape((boards.len(), ()))?
        };
        (last * for_each_board("head")?)?.sum(1)? + for_each_board("head_bias")?.squeeze(1)?
    }

    /// A row for each view of each board.
    fn sums(&self, boards: &[Board]) -> Result<Tensor> {
        let mut bags = Bags::default();
        for board in boards {
            for view in Color::ALL.map(|color| self.layout.views(board)[color]) {
                bags.push(board.iter().map(|(square, piece)| view.row(square, piece)));
            }
        }
        bags.sum(self.tensor("features"))
    }

    /// A row for each board.
    fn products(&self, boards: &[Board]) -> Result<Tensor> {
        let mut bags = Bags::default();
        for board in boards {
            let (threat_features, views) = (ThreatFeatures::of(board), self.layout.views(board));
            for color in Color::ALL {
                threat_features.for_each_row(color, views[color], |row| bags.add(row));
                bags.close();
            }
        }
        let mut sums =
            bags.sum(self.tensor("clues"))?.pad_with_zeros(1, 0, self.layout.width - THREAT_WIDTH)?;
        sums = (sums + self.sums(boards)?)?.clamp(0_f32, 1_f32)?.reshape(((), 64))?;
        (sums.narrow(D::Minus1, 0, 32)? * sums.narrow(D::Minus1, 32, 32)?)?.reshape((boards.len(), ()))
    }
}

/// A file of format 2 for tests. All its weights differ, so that no mix-up of buckets or features goes unseen.
#[cfg(test)]
pub fn jumbled_file() -> Vec<u8> {
    use rand::{Rng, SeedableRng};

    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let layout = Layout { width: 192, king_buckets: 4, output_buckets: 8 };
    let tensors = Nnue::shapes(layout).map(|(name, shape)| {
        // Positive biases keep most of the later neurons active.
        let mean = if name.ends_with("_bias") { 0.1 } else { 0.0 };
        let spread: f32 = if matches!(name, "second" | "head") { 0.32 } else { 0.22 };
        let values = (0..shape.iter().product()).map(|_: usize| mean + rng.random_range(-spread..spread));
        (name.to_owned(), Tensor::from_vec(values.collect(), shape, &Device::Cpu).unwrap())
    });
    Nnue { layout, is_layered: true, weights: Weights(tensors.into_iter().collect()) }.to_bytes().unwrap()
}
