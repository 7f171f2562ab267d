//! `human`: the probability that a person of a given rating plays each legal move.
//!
//! A trunk reads the board, the last moves and the rating. Each move is a sum of embeddings, which the
//! trunk scales and shifts; a small head then scores it against the others. The [`judge`] goes on from there.

mod board_features;
mod fused;
pub mod judge;
mod move_features;
mod scene;

use std::ops::RangeInclusive;

use candle_core::{D, Device, Result, Tensor};
use candle_nn::ops::log_softmax;
use move_features::Played;
pub use scene::{Pace, ShallowScore, Situation};
use scene::{Rows, Scene};
use shakmaty::{Chess, Position};

use super::{
    bags::{Bags, select_rows},
    own_kernels::has_own_kernels,
    weights::{Spec, Weights, WeightsError},
};

pub const NAME: &str = "human";
pub const RATINGS: RangeInclusive<u16> = 800..=2_600;
const TRUNK: usize = 192;
const MOVE_WIDTH: usize = 64;
const HEAD: usize = 32;

/// One or more positions as the network reads them.
#[derive(Clone, Default)]
pub struct Encoded {
    boards: Bags,
    moves: Bags,
    move_counts: Vec<usize>,
}

impl Encoded {
    /// `shallow scores` has one entry for each legal move, and the output follows its order.
    pub fn new(situation: &Situation, shallow_scores: &[ShallowScore]) -> Self {
        Self::with_table_sizes(situation, shallow_scores).0
    }

    fn with_table_sizes(situation: &Situation, shallow_scores: &[ShallowScore]) -> (Self, [usize; 2]) {
        let (scene, mut encoded) = (Scene::new(situation, shallow_scores), Self::default());
        let mut rows = Rows::new(&mut encoded.boards);
        board_features::write(&scene, &mut rows);
        let mut sizes = [rows.close(), 0];
        for shallow_score in shallow_scores {
            let mut rows = Rows::new(&mut encoded.moves);
            Played::new(&scene, shallow_score.m).write(shallow_score, &mut rows);
            sizes[1] = rows.close();
        }
        encoded.move_counts.push(shallow_scores.len());
        (encoded, sizes)
    }

    /// A list of rows for each position, and one for each move.
    pub fn bags(&self) -> [&Bags; 2] {
        [&self.boards, &self.moves]
    }

    pub fn join<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.boards.append(&part.boards);
            all.moves.append(&part.moves);
            all.move_counts.extend(&part.move_counts);
        }
        all
    }
}

/// The rows of the two embedding tables, found by encoding one position.
fn table_sizes() -> [usize; 2] {
    let position = Chess::new();
    let shallow_score = ShallowScore { m: position.legal_moves()[0], standing: 0, settled: 0 };
    let situation = Situation { position: &position, recent: &[], rating: 0, pace: Pace::Rapid };
    Encoded::with_table_sizes(&situation, &[shallow_score]).1
}

pub struct Human {
    pub weights: Weights,
}

impl Human {
    pub fn tensors() -> [Spec; 9] {
        let [board_rows, move_rows] = table_sizes();
        [
            ("board", [board_rows, TRUNK], 0.04),
            ("trunk", [TRUNK, TRUNK], 0.1),
            ("trunk_bias", [1, TRUNK], 0.0),
            ("scale", [TRUNK, MOVE_WIDTH], 0.04),
            ("shift", [TRUNK, MOVE_WIDTH], 0.04),
            ("moves", [move_rows, MOVE_WIDTH], 0.06),
            ("hidden", [MOVE_WIDTH, HEAD], 0.2),
            ("output", [HEAD, 1], 0.2),
            ("skip", [MOVE_WIDTH, 1], 0.1),
        ]
        .map(|(name, shape, bound)| (name.to_owned(), shape, bound))
    }

    pub fn read(bytes: &[u8], device: &Device) -> std::result::Result<Self, WeightsError> {
        Ok(Self { weights: Weights::read(bytes, NAME, device)?.fitting(&Self::tensors())? })
    }

    /// Log probabilities: a row for each position, padded to the longest list of moves.
    pub fn forward(&self, encoded: Encoded) -> Result<Tensor> {
        let Encoded { boards, moves, move_counts } = encoded;
        let owners = (0..)
            .zip(&move_counts)
            .flat_map(|(position, &count)| std::iter::repeat_n(position, count))
            .collect();
        let modulations = self.modulations(boards)?;
        let logits = if has_own_kernels(modulations.device()) {
            self.logits_fused(moves, owners, &modulations)?
        } else {
            self.logits_plain(moves, owners, &modulations)?
        };
        log_softmax(&pad(&logits, &move_counts)?, D::Minus1)
    }

    fn weight(&self, name: &str) -> &Tensor {
        &self.weights.0[name]
    }

    /// For each position: the scale of its moves' sums, then the shift.
    fn modulations(&self, boards: Bags) -> Result<Tensor> {
        let board = boards.sum(self.weight("board"))?.relu()?;
        let trunk =
            (board.matmul(self.weight("trunk"))?.broadcast_add(self.weight("trunk_bias"))?.relu()? + board)?;
        Tensor::cat(&[(trunk.matmul(self.weight("scale"))? + 1.0)?, trunk.matmul(self.weight("shift"))?], 1)
    }

    fn logits_fused(&self, moves: Bags, owners: Vec<u32>, modulations: &Tensor) -> Result<Tensor> {
        let head = ["hidden", "output", "skip"].into_iter().map(|name| self.weight(name).flatten_all());
        let head = Tensor::cat(&head.collect::<Result<Vec<_>>>()?, 0)?;
        self.weight("moves").apply_op3(&modulations.contiguous()?, &head, fused::Fused::new(moves, owners))
    }

    /// The same from candle's own operations, which is what a GPU runs.
    fn logits_plain(&self, moves: Bags, owners: Vec<u32>, modulations: &Tensor) -> Result<Tensor> {
        let modulations = select_rows(modulations, owners)?.chunk(2, 1)?;
        let moves = ((moves.sum(self.weight("moves"))? * &modulations[0])? + &modulations[1])?.relu()?;
        let hidden = moves.matmul(self.weight("hidden"))?.relu()?;
        (hidden.matmul(self.weight("output"))? + moves.matmul(self.weight("skip"))?)?.flatten_all()
    }

    pub fn probabilities(&self, positions: &[Encoded]) -> Result<Vec<Vec<f32>>> {
        let encoded = Encoded::join(positions);
        let counts = encoded.move_counts.clone();
        unpad(&self.forward(encoded)?, &counts)
    }
}

/// From padded log probabilities to each position's own probabilities.
fn unpad(log_probabilities: &Tensor, counts: &[usize]) -> Result<Vec<Vec<f32>>> {
    let mut rows = log_probabilities.exp()?.to_vec2::<f32>()?;
    rows.iter_mut().zip(counts).for_each(|(row, &count)| row.truncate(count));
    Ok(rows)
}

fn pad(logits: &Tensor, counts: &[usize]) -> Result<Tensor> {
    let (longest, filler) = (counts.iter().copied().max().unwrap_or(1), logits.elem_count() as u32);
    let (mut places, mut first) = (Vec::with_capacity(counts.len() * longest), 0);
    for &count in counts {
        places.extend((0..longest).map(|index| if index < count { (first + index) as u32 } else { filler }));
        first += count;
    }
    // Low enough to count for nothing, and not so low that its exponential is a slow subnormal number.
    let lowest = (logits.min_all()?.detach() - 30.0)?.reshape(1)?;
    let padded = select_rows(&Tensor::cat(&[logits, &lowest], 0)?.unsqueeze(1)?, places)?;
    padded.reshape((counts.len(), longest))
}

#[cfg(test)]
pub mod tests {
    use candle_core::Var;

    use super::*;
    use crate::{
        chess::random,
        nets::{assert_close, own_kernels::both_ways},
    };

    /// Some positions, with made-up shallow scores and probabilities.
    pub fn first_opinions() -> Vec<(Chess, Vec<ShallowScore>, Vec<f32>)> {
        let opinion = |position: Chess| {
            let shallow_score = |(n, m)| ShallowScore { m, standing: n, settled: 9 * n };
            let shallow_scores: Vec<_> = (0..).zip(position.legal_moves()).map(shallow_score).collect();
            let probabilities = (1..=shallow_scores.len()).map(|rank| 0.5_f32.powi(rank as i32)).collect();
            (position, shallow_scores, probabilities)
        };
        let positions = random::positions(1, 60).into_iter().filter(|position| !position.is_game_over());
        positions.step_by(6).map(opinion).collect()
    }

    pub fn bare(position: &Chess) -> Situation<'_> {
        Situation { position, recent: &[], rating: 1_500, pace: Pace::Rapid }
    }

    pub fn judged(
        (position, shallow_scores, probabilities): &(Chess, Vec<ShallowScore>, Vec<f32>),
    ) -> Encoded {
        let opinion = judge::Opinion { shallow_scores, probabilities };
        judge::Case { situation: &bare(position), opinion, last_turn: None, is_atypical: false }.encode()
    }

    #[test]
    fn the_fused_pass_equals_the_plain_one_and_every_weight_gets_a_gradient() {
        let variables = Human::tensors()
            .map(|(name, shape, _)| (name, Var::randn(0_f32, 0.1, &shape, &Device::Cpu).unwrap()));
        let net = Human {
            weights: Weights(
                variables.iter().map(|(name, var)| (name.to_string(), var.as_tensor().clone())).collect(),
            ),
        };
        let position = Chess::new();
        let shallow_scores: Vec<_> = (0..)
            .zip(position.legal_moves())
            .map(|(n, m)| ShallowScore { m, standing: n, settled: 9 * n })
            .collect();
        let at = |rating| {
            Encoded::new(
                &Situation { position: &position, recent: &[], rating, pace: Pace::Rapid },
                &shallow_scores,
            )
        };
        let encoded = Encoded::join(&[at(900), at(2_400)]);
        let [fused, plain] = both_ways(|| {
            let logits = net.forward(encoded.clone()).unwrap();
            let gradients = logits.sqr().unwrap().mean_all().unwrap().backward().unwrap();
            variables
                .iter()
                .map(|(_, var)| gradients.get(var).unwrap().clone())
                .chain([logits])
                .collect::<Vec<_>>()
        });
        fused.iter().zip(&plain).for_each(|(fused, plain)| assert_close(fused, plain));
    }
}
