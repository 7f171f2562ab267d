//! Reads a `.nnue` file of the shape that Stockfish 17 exports.

use std::array::from_fn;

use anyhow::{Context, Result, ensure};

use super::{BUCKETS, ROWS, SLICE_BLOCKS, SLICES, Slice, Stack, Teacher, WIDTH};
use crate::nets::kernels::{Block, BlockWeights, LANES};

const VERSION: i32 = 0x7AF3_2F20;
/// The file's hash of its own layers and their sizes.
const ARCHITECTURE: i32 = 0x1C10_20F2;
const COMPRESSED: &[u8] = b"COMPRESSED_LEB128";
/// A factor of 1 is 127 in the file, and four times that in our kernel.
const FACTOR_SCALE: i32 = 4;
const PAIRS: usize = LANES / 2;

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).context("it ends too soon")
    }

    fn integers<const N: usize>(&mut self) -> Result<[i32; N]> {
        let words = self.bytes(4 * N)?.as_chunks().0;
        Ok(from_fn(|index| i32::from_le_bytes(words[index])))
    }

    fn with_length(&mut self) -> Result<&'a [u8]> {
        let [length] = self.integers()?;
        self.bytes(length as usize)
    }

    fn compressed(&mut self, count: usize) -> Result<Vec<i32>> {
        ensure!(self.bytes(COMPRESSED.len())? == COMPRESSED, "its first layer is not compressed");
        let mut bytes = self.with_length()?;
        (0..count).map(|_| Ok(leb128::read::signed(&mut bytes)? as i32)).collect()
    }

    fn weights<const INPUTS: usize, const NEURONS: usize>(&mut self) -> Result<[[i16; INPUTS]; NEURONS]> {
        let bytes = self.bytes(INPUTS * NEURONS)?;
        Ok(from_fn(|neuron| from_fn(|input| (bytes[neuron * INPUTS + input] as i8).into())))
    }

    fn stack(&mut self) -> Result<Stack> {
        let ([_hash], hidden_bias) = (self.integers()?, self.integers()?);
        let weights = self.bytes(16 * WIDTH)?;
        let sixteen =
            |first: usize| from_fn(|neuron| from_fn(|lane| weights[neuron * WIDTH + first + lane] as i8));
        let hidden =
            (0..WIDTH).step_by(PAIRS).map(|first| BlockWeights([sixteen(first), sixteen(first + 16)]));
        let (second_bias, second) = (self.integers()?, self.weights()?);
        let ([head_bias], [head]) = (self.integers()?, self.weights()?);
        Ok(Stack { hidden_bias, hidden: hidden.collect(), second_bias, second, head_bias, head })
    }
}

pub fn read(file: &[u8]) -> Result<Teacher> {
    let mut reader = Reader(file);
    ensure!(reader.integers()? == [VERSION, ARCHITECTURE], "it is not the larger network of Stockfish 17");
    let (_description, [_hash]) = (reader.with_length()?, reader.integers()?);
    let (bias, rows) = (reader.compressed(WIDTH)?, reader.compressed(ROWS * WIDTH)?);
    let slices = (0..SLICES).map(|slice| Slice {
        bias: blocks(&bias, slice),
        rows: rows.chunks(WIDTH).map(|row| blocks(row, slice)).collect(),
    });
    Ok(Teacher {
        slices: slices.collect(),
        piece_squares: reader.compressed(ROWS * BUCKETS)?.as_chunks().0.to_vec(),
        stacks: (0..BUCKETS).map(|_| reader.stack()).collect::<Result<_>>()?,
    })
}

/// The file multiplies a row's first half by its second, and our kernel does so within each block.
fn blocks(row: &[i32], slice: usize) -> [Block; SLICE_BLOCKS] {
    from_fn(|block| {
        let first = (slice * SLICE_BLOCKS + block) * PAIRS;
        Block(from_fn(|lane| (FACTOR_SCALE * row[lane / PAIRS * WIDTH / 2 + first + lane % PAIRS]) as i16))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_file_or_a_short_one_is_refused() {
        let cause = |file: &[u8]| read(file).err().unwrap().to_string();
        assert!(cause(b"[Event \"?\"]").contains("not the larger network"));
        assert!(
            cause([VERSION, ARCHITECTURE, -1].map(i32::to_le_bytes).as_flattened()).contains("ends too soon")
        );
    }
}
