//! The first layer's tables as the CPU's pass reads and writes them. Its speed is that of the memory behind them.

use rayon::prelude::*;

use crate::nets::kernels::{self, Block, FACTOR_ONE, LANES, Sixteen, Vector, widely_vectorised};

const CACHE_LINE: usize = 64;
const ROUNDED_AT_ONCE: usize = 256;

/// Floats that start on a cache line, so that no vector of them lies across two.
pub struct Aligned(Vec<f32>);

impl Aligned {
    const SPARE: usize = CACHE_LINE / size_of::<f32>();

    pub fn zeros(count: usize) -> Self {
        Self(vec![0.0; count + Self::SPARE])
    }

    pub fn values(&mut self) -> &mut [f32] {
        let (start, count) = (self.0.as_ptr().align_offset(CACHE_LINE), self.0.len() - Self::SPARE);
        &mut self.0[start..][..count]
    }

    pub fn vectors(&mut self) -> &mut [Sixteen] {
        self.values().as_chunks_mut().0
    }
}

/// A table rounded as the search rounds it. It is half the size, and training sees the sums that the search will.
#[derive(Default)]
pub struct Rounded(Vec<Block>);

impl Rounded {
    pub fn round(&mut self, values: &[f32]) {
        // Adding this leaves the nearest whole number in a float's lowest bits. `as i16` would not be vectorised.
        const SHIFT: f32 = (3 << 22) as f32;
        let values: &[[f32; LANES]] = values.as_chunks().0;
        self.0.resize(values.len(), Block::ZERO);
        self.0.par_chunks_mut(ROUNDED_AT_ONCE).zip(values.par_chunks(ROUNDED_AT_ONCE)).for_each(
            |(blocks, values)| {
                widely_vectorised(
                    #[inline(always)]
                    || {
                        for (block, values) in blocks.iter_mut().zip(values) {
                            for (whole, value) in block.0.iter_mut().zip(values) {
                                *whole = (value * f32::from(FACTOR_ONE) + SHIFT).to_bits() as i16;
                            }
                        }
                    },
                );
            },
        );
    }

    /// Adds some rows to `sums`, which is as long as one, and takes others off.
    #[inline(always)]
    pub fn gather(&self, sums: &mut [Block], added: &[u16], removed: &[u16]) {
        let length = sums.len();
        let blocks = |row: u16| &self.0[usize::from(row) * length..][..length];
        for &row in added {
            for (sum, term) in sums.iter_mut().zip(blocks(row)) {
                *sum = sum.plus(term);
            }
        }
        for &row in removed {
            for (sum, term) in sums.iter_mut().zip(blocks(row)) {
                *sum = sum.minus(term);
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, width: usize, rows: &[u16]) {
        for &row in rows {
            for block in &self.0[usize::from(row) * (width / LANES)..][..width / LANES] {
                kernels::prefetch(&block.0[0]);
                kernels::prefetch(&block.0[LANES / 2]);
            }
        }
    }
}

#[inline(always)]
pub fn to_floats(blocks: &[Block], floats: &mut [Sixteen]) {
    for (block, floats) in blocks.iter().zip(floats.as_flattened_mut().as_chunks_mut::<LANES>().0) {
        for (float, &whole) in floats.iter_mut().zip(&block.0) {
            *float = f32::from(whole) * f32::from(FACTOR_ONE).recip();
        }
    }
}

#[inline(always)]
pub fn prefetch(table: &[Sixteen], width: usize, rows: &[u16]) {
    for &row in rows {
        table[usize::from(row) * (width / 16)..][..width / 16].iter().for_each(kernels::prefetch);
    }
}

#[inline(always)]
pub fn add_scaled<V: Vector>(sums: &mut [Sixteen], terms: &[Sixteen], factor: f32) {
    for (sums, terms) in sums.as_chunks_mut::<4>().0.iter_mut().zip(terms.as_chunks::<4>().0) {
        for (sum, term) in sums.iter_mut().zip(terms) {
            *sum = V::load(term).mul_add(V::splat(factor), V::load(sum)).values();
        }
    }
}

/// Adds `sign` times `terms` to each of a table's `rows`.
#[inline(always)]
pub fn scatter<V: Vector>(table: &mut [Sixteen], terms: &[Sixteen], rows: &[u16], sign: f32) {
    for &row in rows {
        add_scaled::<V>(&mut table[usize::from(row) * terms.len()..][..terms.len()], terms, sign);
    }
}
