//! Networks on candle: encodings, architectures, devices, weights files and the batcher.

pub mod bags;
pub mod batcher;
pub mod convolution;
pub mod deepchess;
pub mod device;
pub mod human;
pub mod kernels;
pub mod layers;
pub mod nnue;
pub mod own_kernels;
pub mod puzzle;
pub mod scorer;
pub mod weights;

use candle_core::{CpuStorage, Layout, Result};
use shakmaty::{Board, Color};

/// The board turned so that `color`'s pieces are the white ones.
pub fn as_white(board: &Board, color: Color) -> Board {
    if color.is_white() { board.clone() } else { board.clone().into_mirrored() }
}

/// One of 768 bits for each piece.
fn piece_bits(board: &Board) -> impl Iterator<Item = usize> + use<> {
    board
        .clone()
        .into_iter()
        .map(|(square, piece)| (piece.color as usize * 6 + piece.role as usize - 1) * 64 + square as usize)
}

/// A tensor's values, for a custom operation.
fn contiguous<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    let Some((start, end)) = layout.contiguous_offsets() else {
        candle_core::bail!("a fused operation needs contiguous weights")
    };
    Ok(&storage.as_slice()?[start..end])
}

#[cfg(test)]
fn assert_close(fast: &candle_core::Tensor, plain: &candle_core::Tensor) {
    let largest =
        |tensor: &candle_core::Tensor| tensor.abs().unwrap().max_all().unwrap().to_scalar::<f32>().unwrap();
    assert!(largest(plain) > 0.0 && largest(&(fast - plain).unwrap()) < 1e-2 * largest(plain));
}
