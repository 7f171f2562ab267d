//! `cnn`: signed piece planes through two tanh convolutions, joined by counted features at the dense layers.

use candle_core::{Result, Tensor};
use shakmaty::{Board, Color, Role, Square};

use super::{Design, with_king_on_the_right};
use crate::{
    chess::activity::Tally,
    nets::{
        bags::Bags,
        convolution::{self, TAPS},
        layers::{self, Activation},
        weights::{Spec, Weights},
    },
};

pub const CNN: Design = Design {
    name: "cnn",
    summary: "Scores a quiet position in pawns, within ±15. Six planes hold +1 for the mover's pieces and -1 for the \
        opponent's. Two 3×3 tanh convolutions of 32 channels, the second with a stride of 2, feed dense layers of 96 and \
        32 ReLUs. Each side's material, activity, defence, attack and pressure join in at every dense layer.",
    tensors,
    forward,
};

const PLANES: usize = 6;
const CHANNELS: usize = 32;
/// The squares at which the second convolution is taken.
const STRIDED: usize = 16;
const FEATURES: usize = 20;
const DENSE: [usize; 2] = [96, 32];

fn tensors() -> Vec<Spec> {
    [
        layers::layer("first", [TAPS * PLANES, CHANNELS], 12),
        layers::layer("second", [TAPS * CHANNELS, CHANNELS], TAPS * CHANNELS),
        layers::layer("third", [STRIDED * CHANNELS + FEATURES, DENSE[0]], STRIDED * CHANNELS),
        layers::relu_fed("fourth", [DENSE[0] + FEATURES, DENSE[1]]),
        layers::output("output", [DENSE[1] + FEATURES, 1]),
    ]
    .concat()
}

/// For each feature, White's lead and how much there is of it, both scaled to be near 1.
fn features(board: &Board) -> impl Iterator<Item = f32> + use<> {
    let [white, black] = [Color::White, Color::Black].map(|color| {
        let count = |role: Role| board.by_piece(role.of(color)).count() as f32;
        let Tally { material, mobility, defends, attacks, presses } = Tally::of(board, color);
        [
            count(Role::Pawn) / 2.0,
            count(Role::Knight),
            count(Role::Bishop),
            count(Role::Rook),
            count(Role::Queen) * 2.0,
            material as f32 / 3.0,
            mobility as f32 / 10.0,
            defends as f32 / 10.0,
            attacks as f32 / 5.0,
            presses as f32 / 5.0,
        ]
    });
    white.into_iter().zip(black).flat_map(|(white, black)| [white - black, (white + black) / 10.0])
}

fn forward(weights: &Weights, boards: &[Board]) -> Result<Tensor> {
    // A signed plane is two planes of bits that share their weights, one with the sign changed.
    let filters = weights.0["first"].reshape((TAPS, PLANES, CHANNELS))?;
    let filters = Tensor::cat(&[&filters, &filters.neg()?], 1)?.reshape(((), CHANNELS))?;
    let parts = boards
        .chunks(convolution::boards_at_once(weights.device()))
        .map(|boards| convolve(weights, &filters, boards));
    let convolved = Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0)?;

    let features =
        Tensor::from_iter(boards.iter().flat_map(features), weights.device())?.reshape(((), FEATURES))?;
    let joined = |name, inputs: Tensor, activation| {
        weights.dense(name, &Tensor::cat(&[&inputs, &features], 1)?, activation)
    };
    let hidden = joined("fourth", joined("third", convolved, Activation::Relu)?, Activation::Relu)?;
    joined("output", hidden, Activation::Linear)?.flatten_all()
}

fn convolve(weights: &Weights, filters: &Tensor, boards: &[Board]) -> Result<Tensor> {
    let mut surroundings = Bags::default();
    for board in boards.iter().map(with_king_on_the_right) {
        let planes =
            [Color::White, Color::Black].map(|color| Role::ALL.map(|role| board.by_piece(role.of(color))));
        convolution::list_surroundings(planes.as_flattened(), 3, &mut surroundings);
    }
    let first = weights.activate("first", &surroundings.sum(filters)?, Activation::Tanh)?;
    let strided = (0..STRIDED as u32).map(|index| Square::new(index / 4 * 16 + index % 4 * 2 + 9));
    let centres = (0..boards.len()).flat_map(|board| strided.clone().map(move |square| (board, square)));
    weights
        .dense("second", &convolution::patches(&first, centres)?, Activation::Tanh)?
        .reshape((boards.len(), ()))
}
