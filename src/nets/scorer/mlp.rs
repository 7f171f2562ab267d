//! `mlp`: 808 input bits, three hidden layers of 808, and a linear output.

use candle_core::{Result, Tensor};
use shakmaty::{Bitboard, Board, Color, File, Role, Square};

use super::{Design, with_king_on_the_right};
use crate::nets::{
    bags::Bags,
    layers::{self, Activation},
    piece_bits,
    weights::{Spec, Weights},
};

pub const MLP: Design = Design {
    name: "mlp",
    summary: "Scores a quiet position in pawns, within ±15. 808 input bits, seen from the side to move, feed three \
        hidden layers of 808 ReLUs. 768 bits place the pieces. For each side, 16 count them, 2 give its bishops' colours, \
        and 2 say that king and rook stand ready to castle.",
    tensors,
    forward,
};

const WIDTH: usize = 808;

fn tensors() -> Vec<Spec> {
    let square = [WIDTH, WIDTH];
    [
        layers::layer("first", square, 200),
        layers::layer("second", square, WIDTH),
        layers::layer("third", square, WIDTH),
        layers::output("output", [WIDTH, 1]),
    ]
    .concat()
}

/// 20 bits.
fn side_bits(board: &Board, color: Color) -> impl Iterator<Item = bool> {
    let pieces = move |role: Role| board.by_piece(role.of(color));
    let counts = [(Role::Pawn, 8), (Role::Knight, 2), (Role::Bishop, 2), (Role::Rook, 2), (Role::Queen, 2)];
    let counts = counts
        .into_iter()
        .flat_map(move |(role, most)| (0..most).map(move |count| pieces(role).count() > count));
    let bishops = [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES]
        .map(|squares| (pieces(Role::Bishop) & squares).any());
    let at_home = |role, file| pieces(role).contains(Square::from_coords(file, color.backrank()));
    let castling = [File::A, File::H].map(|file| at_home(Role::King, File::E) && at_home(Role::Rook, file));
    counts.chain(bishops).chain(castling)
}

fn bits(board: &Board) -> impl Iterator<Item = usize> {
    let others = (768..).zip(side_bits(board, Color::White).chain(side_bits(board, Color::Black)));
    piece_bits(&with_king_on_the_right(board)).chain(others.filter_map(|(bit, is_set)| is_set.then_some(bit)))
}

fn forward(weights: &Weights, boards: &[Board]) -> Result<Tensor> {
    let mut inputs = Bags::default();
    boards.iter().for_each(|board| inputs.push(bits(board)));
    let first = weights.sparse("first", inputs, Activation::Relu)?;
    let second = weights.dense("second", &first, Activation::Relu)?;
    let third = weights.dense("third", &second, Activation::Relu)?;
    weights.dense("output", &third, Activation::Linear)?.flatten_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_initial_position_reaches_the_last_bit() {
        // All but the second queens.
        assert_eq!((bits(&Board::new()).count(), bits(&Board::new()).max()), (32 + 38, Some(WIDTH - 1)));
    }
}
