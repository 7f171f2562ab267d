//! Networks that score a position in pawns, and are too large to be updated move by move.

mod cnn;
mod mlp;

use candle_core::{Device, Result, Tensor};
pub use cnn::CNN;
pub use mlp::MLP;
use shakmaty::{Board, Chess, Position};

use super::{
    as_white,
    weights::{Spec, Weights, WeightsError},
};

pub const MAX_PAWNS: f32 = 15.0;

pub struct Design {
    pub name: &'static str,
    pub summary: &'static str,
    pub tensors: fn() -> Vec<Spec>,
    /// Pawns for White, who is to move on every board, before they are held within [`MAX_PAWNS`].
    pub forward: fn(&Weights, &[Board]) -> Result<Tensor>,
}

pub struct Scorer {
    design: &'static Design,
    weights: Weights,
}

impl Scorer {
    pub fn read(
        design: &'static Design,
        bytes: &[u8],
        device: &Device,
    ) -> std::result::Result<Self, WeightsError> {
        Ok(Self { design, weights: Weights::read(bytes, design.name, device)?.fitting(&(design.tensors)())? })
    }

    /// Centipawns for the side to move.
    pub fn evaluate(&self, positions: &[Chess]) -> Result<Vec<i32>> {
        let boards: Vec<Board> =
            positions.iter().map(|position| as_white(position.board(), position.turn())).collect();
        let pawns = (self.design.forward)(&self.weights, &boards)?.to_vec1::<f32>()?;
        Ok(pawns
            .into_iter()
            .map(|pawns| (100.0 * pawns.clamp(-MAX_PAWNS, MAX_PAWNS)).round() as i32)
            .collect())
    }
}

/// Mirrors the board where that puts White's king on the right, which halves what there is to learn.
fn with_king_on_the_right(board: &Board) -> Board {
    let mut board = board.clone();
    if board.king_of(shakmaty::Color::White).is_some_and(|king| king.file() < shakmaty::File::E) {
        board.flip_horizontal();
    }
    board
}
