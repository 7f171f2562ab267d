//! Convolutions over the board as sums and one matrix product, which is many times faster than candle's `conv2d`.
//!
//! A layer's output has a row for each square of each board, and a column for each channel.

use candle_core::{Device, Result, Tensor};
use shakmaty::{Bitboard, Square};

use super::{bags::Bags, own_kernels::has_own_kernels};

/// The squares under a 3×3 filter.
pub const TAPS: usize = 9;
/// A filter this wide covers the whole board from any square.
pub const WHOLE_BOARD: usize = 15;
/// The squares of all boards in one pass must be numbered in 16 bits.
pub const MAX_BOARDS: usize = 1_024;

/// How many boards to take in one pass: on a CPU, as many as stay in its cache.
pub fn boards_at_once(device: &Device) -> usize {
    if has_own_kernels(device) { 32 } else { MAX_BOARDS }
}

/// A first layer, whose planes are mostly empty. For each square, lists the rows of a `[filter² × planes, channels]`
/// matrix that the set bits around it select. `filter` is odd.
pub fn list_surroundings(planes: &[Bitboard], filter: usize, bags: &mut Bags) {
    let (mut bits, mut row_ends) = ([const { Vec::new() }; 8], [[0; 9]; 8]);
    let mut planes_on = [0_u64; 64];
    for (plane, &squares) in planes.iter().enumerate() {
        squares.for_each(|square| planes_on[square as usize] |= 1 << plane);
    }
    // Within a rank the bits are listed from the left, so that each row of a filter covers one stretch of them.
    for (square, &set) in planes_on.iter().enumerate() {
        let (rank, file) = (square / 8, square % 8);
        bits[rank]
            .extend(Bitboard(set).into_iter().map(|plane| (file * planes.len() + plane as usize) as u16));
        row_ends[rank][file + 1] = bits[rank].len();
    }
    let reach = filter / 2;
    for (rank, file) in (0..64_usize).map(|square| (square / 8, square % 8)) {
        let (left, right) = (file.saturating_sub(reach), (file + reach).min(7));
        for seen in rank.saturating_sub(reach)..=(rank + reach).min(7) {
            let tap_of_a_file = ((seen + reach - rank) * filter + reach).wrapping_sub(file);
            let stretch = &bits[seen][row_ends[seen][left]..row_ends[seen][right + 1]];
            bags.add_shifted(stretch, tap_of_a_file.wrapping_mul(planes.len()) as u16);
        }
        bags.close();
    }
}

/// A later layer's inputs: for each board and square named, the channels of the 3×3 squares around it, side by side.
pub fn patches(channels: &Tensor, centres: impl IntoIterator<Item = (usize, Square)>) -> Result<Tensor> {
    let mut taps = Bags::default();
    for (board, centre) in centres {
        for tap in 0..TAPS as i32 {
            let (rank, file) = (centre.rank().offset(tap / 3 - 1), centre.file().offset(tap % 3 - 1));
            if let Some((file, rank)) = file.zip(rank) {
                taps.add(64 * board + Square::from_coords(file, rank) as usize);
            }
            taps.close();
        }
    }
    taps.sum(channels)?.reshape(((), TAPS * channels.dim(1)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nets::assert_close;

    /// `inputs` is `[64, channels]`, and `matrix` is `[filter² × channels, outputs]`.
    fn by_conv2d(inputs: &Tensor, matrix: &Tensor, filter: usize) -> Result<Tensor> {
        let channels = inputs.dim(1)?;
        let image = inputs.t()?.reshape((1, channels, 8, 8))?;
        let kernel = matrix.reshape((filter, filter, channels, ()))?.permute((3, 2, 0, 1))?.contiguous()?;
        image.conv2d(&kernel, filter / 2, 1, 1, 1)?.reshape(((), 64))?.t()
    }

    #[test]
    fn both_kinds_of_layer_equal_conv2d() -> Result<()> {
        let planes = [Bitboard::CORNERS, Bitboard::DARK_SQUARES, Bitboard(0x0012_4000_0300_8100)];
        let bits =
            Square::ALL.into_iter().flat_map(|square| planes.map(|plane| f32::from(plane.contains(square))));
        let bits = Tensor::from_iter(bits, &Device::Cpu)?.reshape((64, 3))?;
        for filter in [3, 7, WHOLE_BOARD] {
            let (matrix, mut bags) =
                (Tensor::randn(0_f32, 1.0, (filter * filter * 3, 32), &Device::Cpu)?, Bags::default());
            list_surroundings(&planes, filter, &mut bags);
            let first = bags.sum(&matrix)?;
            assert_close(&first, &by_conv2d(&bits, &matrix, filter)?);

            let matrix = Tensor::randn(0_f32, 1.0, (TAPS * 32, 5), &Device::Cpu)?;
            let second = patches(&first, Square::ALL.map(|square| (0, square)))?.matmul(&matrix)?;
            assert_close(&second, &by_conv2d(&first, &matrix, 3)?);
        }
        Ok(())
    }
}
