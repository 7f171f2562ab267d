//! `deepchess`: which of two positions is better for White. It gives no score.

use std::sync::{Arc, OnceLock};

use candle_core::{Device, Result, Tensor};
use candle_nn::ops::sigmoid;
use shakmaty::{Board, CastlingSide, Chess, Color, Position};

use super::{
    bags::Bags,
    layers::{self, Activation},
    piece_bits,
    weights::{Spec, Weights, WeightsError},
};

pub const NAME: &str = "deepchess";
/// The input, then each layer of the encoder.
pub const ENCODER: [usize; 5] = [774, 600, 400, 200, 100];
pub const LAYERS: usize = ENCODER.len() - 1;
const CODE: usize = ENCODER[LAYERS];
const HEAD: [usize; 5] = [2 * CODE, 400, 200, 100, 2];

/// A position's 774 bits.
#[derive(Clone)]
pub struct Bits {
    pub board: Board,
    /// White's castling rights and Black's, then White to move, then check.
    flags: [bool; 6],
}

impl Bits {
    pub fn of(position: &Chess) -> Self {
        let [[a, b], [c, d]] = [Color::White, Color::Black]
            .map(|color| CastlingSide::ALL.map(|side| position.castles().has(color, side)));
        Self {
            board: position.board().clone(),
            flags: [a, b, c, d, position.turn().is_white(), position.is_check()],
        }
    }

    pub fn with_colours_swapped(&self) -> Self {
        let [a, b, c, d, white_to_move, check] = self.flags;
        Self { board: self.board.clone().into_mirrored(), flags: [c, d, a, b, !white_to_move, check] }
    }

    /// The numbers of those that are set.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        piece_bits(&self.board)
            .chain((768..).zip(self.flags).filter_map(|(bit, is_set)| is_set.then_some(bit)))
    }
}

/// A position that keeps its encoding from the first time that it is compared.
pub struct Subject {
    bits: Bits,
    code: OnceLock<Vec<f32>>,
}

impl Subject {
    pub fn new(bits: Bits) -> Arc<Self> {
        Arc::new(Self { bits, code: OnceLock::new() })
    }

    /// What a drawn position is compared as.
    pub fn level() -> Arc<Self> {
        Self::new(Bits::of(&Chess::new()))
    }
}

pub type Pair = [Arc<Subject>; 2];

pub struct DeepChess {
    pub weights: Weights,
}

fn encoder_name(layer: usize) -> String {
    format!("encoder{layer}")
}

impl DeepChess {
    pub fn encoder_tensors(layer: usize) -> [Spec; 2] {
        let shape = [ENCODER[layer], ENCODER[layer + 1]];
        layers::layer(&encoder_name(layer), shape, if layer == 0 { 300 } else { shape[0] })
    }

    pub fn head_tensors() -> Vec<Spec> {
        let layer = |(index, sizes): (usize, &[usize])| {
            layers::layer(&format!("head{index}"), [sizes[0], sizes[1]], sizes[0])
        };
        HEAD.windows(2).enumerate().flat_map(layer).collect()
    }

    pub fn read(bytes: &[u8], device: &Device) -> std::result::Result<Self, WeightsError> {
        let specs: Vec<Spec> =
            (0..LAYERS).flat_map(Self::encoder_tensors).chain(Self::head_tensors()).collect();
        Ok(Self { weights: Weights::read(bytes, NAME, device)?.fitting(&specs)? })
    }

    /// The output of the first `layers` of the encoder, of which there is at least one.
    pub fn encode<'a>(&self, positions: impl IntoIterator<Item = &'a Bits>, layers: usize) -> Result<Tensor> {
        let mut bits = Bags::default();
        positions.into_iter().for_each(|position| bits.push(position.iter()));
        let first = self.weights.sparse(&encoder_name(0), bits, Activation::Relu)?;
        (1..layers).try_fold(first, |code, layer| self.encode_further(&code, layer))
    }

    pub fn encode_further(&self, code: &Tensor, layer: usize) -> Result<Tensor> {
        self.weights.dense(&encoder_name(layer), code, Activation::Relu)
    }

    /// The log odds that the first of each pair is better; `codes` holds the pairs one after another.
    /// The head's softmax is averaged, in log odds, over both orders, so that swapping a pair only changes the sign.
    pub fn log_odds(&self, codes: &Tensor) -> Result<Tensor> {
        let pairs = codes.reshape(((), 2 * CODE))?;
        let swapped = Tensor::cat(
            &[pairs.narrow(1, CODE, CODE)?.contiguous()?, pairs.narrow(1, 0, CODE)?.contiguous()?],
            1,
        )?;
        let mut hidden = Tensor::cat(&[pairs, swapped], 1)?.reshape(((), 2 * CODE))?;
        for index in 0..HEAD.len() - 1 {
            let activation = if index + 2 < HEAD.len() { Activation::Relu } else { Activation::Linear };
            hidden = self.weights.dense(&format!("head{index}"), &hidden, activation)?;
        }
        hidden
            .reshape(((), 4))?
            .matmul(&Tensor::new(&[[0.5_f32], [-0.5], [-0.5], [0.5]], codes.device())?)?
            .flatten_all()
    }

    /// The probability that the first of each pair is better for White.
    pub fn compare(&self, pairs: &[Pair]) -> Result<Vec<f32>> {
        let subjects = pairs.as_flattened();
        let new: Vec<&Arc<Subject>> =
            subjects.iter().filter(|subject| subject.code.get().is_none()).collect();
        if !new.is_empty() {
            let codes = self.encode(new.iter().map(|subject| &subject.bits), LAYERS)?.to_vec2()?;
            new.iter().zip(codes).for_each(|(subject, code)| _ = subject.code.set(code));
        }
        let codes = subjects.iter().filter_map(|subject| subject.code.get()).flatten().copied();
        sigmoid(&self.log_odds(&Tensor::from_iter(codes, self.weights.device())?)?)?.to_vec1()
    }
}
