//! `human`'s second network. It shares out afresh the probability that the first one gives its likeliest moves.
//!
//! With a few moves in place of thirty, it can afford wider layers, a view of the squares around each move, and a
//! comparison of the moves with each other. It also knows what the player passed over on their last turn.

mod features;
mod past;
mod tactics;

use candle_core::{D, Device, Result, Tensor};
use candle_nn::ops::log_softmax;
pub use past::LastTurn;
use shakmaty::{Chess, Position};

use super::{Encoded, Pace, ShallowScore, Situation, pad};
use crate::{
    digest::fingerprint,
    nets::{
        bags::Bags,
        layers::{self, Activation},
        weights::{self, Spec, Weights, WeightsError},
    },
};

pub const NAME: &str = "human-judge";
/// The embedding tables, in the order of [`Encoded::bags`].
pub const TABLES: [&str; 2] = ["board", "moves"];
/// The moves of one pass are counted in 16 bits.
pub const MOST_POSITIONS: usize = 4_096;
const MOST_CANDIDATES: usize = 14;
const LEAST_CANDIDATE: f32 = 0.012;
const TRUNK: usize = 256;
const WIDTH: usize = 128;
const HEAD: usize = 64;

/// A position's legal moves, with the first network's probability of each.
#[derive(Clone, Copy)]
pub struct Opinion<'a> {
    pub shallow_scores: &'a [ShallowScore],
    pub probabilities: &'a [f32],
}

/// All that the judge reads about one position.
pub struct Case<'a> {
    pub situation: &'a Situation<'a>,
    pub opinion: Opinion<'a>,
    pub last_turn: Option<LastTurn<'a>>,
    /// Marks the games of masters or of a few accounts, so that their habits are not taken for everyone's.
    pub is_atypical: bool,
}

/// The places of the moves that the judge weighs, likeliest first.
pub fn shortlist(probabilities: &[f32]) -> Vec<usize> {
    let mut places = Vec::from_iter(0..probabilities.len());
    places.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
    let likely = places.iter().take_while(|&&place| probabilities[place] >= LEAST_CANDIDATE).count();
    places.truncate(likely.clamp(1, MOST_CANDIDATES));
    places
}

/// The first network's probabilities, with the shortlist's part of them dealt by the judge's `shares`.
pub fn revise(probabilities: &[f32], shares: &[f32]) -> Vec<f32> {
    let (places, mut revised) = (shortlist(probabilities), probabilities.to_vec());
    let total: f32 = places.iter().map(|&place| probabilities[place]).sum();
    places.into_iter().zip(shares).for_each(|(place, share)| revised[place] = total * share);
    revised
}

impl Case<'_> {
    /// The judge's output follows the order of the [`shortlist`].
    pub fn encode(&self) -> Encoded {
        features::encode(self).0
    }
}

/// The rows of the two embedding tables, found by encoding one position.
fn table_sizes() -> [usize; 2] {
    let position = Chess::new();
    let shallow_scores = [ShallowScore { m: position.legal_moves()[0], standing: 0, settled: 0 }];
    let situation = &Situation { position: &position, recent: &[], rating: 0, pace: Pace::Rapid };
    let opinion = Opinion { shallow_scores: &shallow_scores, probabilities: &[1.0] };
    features::encode(&Case { situation, opinion, last_turn: None, is_atypical: false }).1
}

pub struct Judge {
    pub weights: Weights,
}

impl Judge {
    /// The [`TABLES`] come first.
    pub fn tensors() -> Vec<Spec> {
        let [board_rows, move_rows] = table_sizes();
        let tables = [
            layers::layer(TABLES[0], [board_rows, TRUNK], 3_000),
            layers::layer(TABLES[1], [move_rows, WIDTH], 1_500),
        ];
        let dense = [
            layers::layer("trunk", [TRUNK, TRUNK], TRUNK),
            layers::layer("scale", [TRUNK, WIDTH], 4 * TRUNK),
            layers::layer("shift", [TRUNK, WIDTH], 4 * TRUNK),
            layers::layer("alone", [WIDTH, WIDTH], WIDTH),
            layers::layer("rivals", [WIDTH, WIDTH], 32 * WIDTH),
            layers::layer("setting", [TRUNK, WIDTH], 4 * TRUNK),
            layers::layer("compared", [WIDTH, WIDTH], WIDTH),
            layers::relu_fed("head", [WIDTH, HEAD]),
            layers::layer("output", [HEAD, 1], HEAD),
        ];
        let (tables, biases): (Vec<_>, Vec<_>) =
            tables.into_iter().map(|[table, bias]| (table, bias)).unzip();
        tables.into_iter().chain(biases).chain(dense.into_iter().flatten()).collect()
    }

    pub fn read(bytes: &[u8], device: &Device) -> std::result::Result<Self, WeightsError> {
        Ok(Self { weights: Weights::read(bytes, NAME, device)?.fitting(&Self::tensors())? })
    }

    /// Whether these are the weights of a judge that was trained on the opinions of `first_network`.
    pub fn follows(bytes: &[u8], first_network: &[u8]) -> std::result::Result<bool, WeightsError> {
        Ok(weights::predecessor(bytes)? == Some(fingerprint(first_network)))
    }

    /// Log probabilities: a row for each position, padded to the longest shortlist.
    pub fn forward(&self, encoded: &Encoded) -> Result<Tensor> {
        let [board, moves] =
            [0, 1].map(|which| encoded.bags()[which].clone().sum(&self.weights.0[TABLES[which]]));
        self.weigh([&board?, &moves?], encoded)
    }

    /// The same, from the sums of the embeddings.
    pub fn weigh(&self, [board, moves]: [&Tensor; 2], encoded: &Encoded) -> Result<Tensor> {
        let (weights, counts) = (&self.weights, &encoded.move_counts);
        let (mut members, mut owners) = (Bags::default(), Bags::default());
        for (position, &count) in counts.iter().enumerate() {
            members.push(owners.count()..owners.count() + count);
            (0..count).for_each(|_| owners.push([position]));
        }
        let for_each_move = |of_positions: Tensor| owners.clone().sum(&of_positions);

        let board = weights.activate(TABLES[0], board, Activation::Relu)?;
        let trunk = (weights.dense("trunk", &board, Activation::Relu)? + board)?;
        let from_trunk = |name| weights.dense(name, &trunk, Activation::Linear);
        let scaled = (moves * for_each_move((from_trunk("scale")? + 1.0)?)?)?;
        let moves = weights.activate(
            TABLES[1],
            &(scaled + for_each_move(from_trunk("shift")?)?)?,
            Activation::Relu,
        )?;

        let alone = weights.dense("alone", &moves, Activation::Relu)?;
        let rivals = weights.dense("rivals", &members.sum(&alone)?, Activation::Linear)?;
        let moves = (moves + alone)?;
        let sums =
            (moves.matmul(&weights.0["compared"])? + for_each_move((rivals + from_trunk("setting")?)?)?)?;
        let moves = (weights.activate("compared", &sums, Activation::Relu)? + moves)?;

        let head = weights.dense("head", &moves, Activation::Relu)?;
        let logits = weights.dense("output", &head, Activation::Linear)?.flatten_all()?;
        log_softmax(&pad(&logits, counts)?, D::Minus1)
    }

    /// Each shortlist's shares.
    pub fn shares(&self, positions: &[Encoded]) -> Result<Vec<Vec<f32>>> {
        let mut shares = Vec::with_capacity(positions.len());
        for encoded in positions.chunks(MOST_POSITIONS).map(Encoded::join) {
            shares.extend(super::unpad(&self.forward(&encoded)?, &encoded.move_counts)?);
        }
        Ok(shares)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_shortlist_is_revised_and_the_whole_stays_one() {
        let probabilities = [0.01, 0.24, 0.75];
        assert_eq!(shortlist(&probabilities), [2, 1]);
        assert_eq!(revise(&probabilities, &[0.5, 0.5]), [0.01, 0.495, 0.495]);
        assert_eq!(shortlist(&[0.01; 100]), [0]);
        assert_eq!(shortlist(&[0.05; 20]).len(), MOST_CANDIDATES);
    }
}
