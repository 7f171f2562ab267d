//! Kernels for sparse layers: adding up rows of a table, and adding one row to many.

#[cfg(target_arch = "x86_64")]
use super::has_avx2;

pub const FLOAT_LANES: usize = 32;
pub type Floats = [f32; FLOAT_LANES];

/// The sum of `table[row × stride]` over `rows`.
#[inline]
pub fn sum_rows(table: &[Floats], stride: usize, rows: &[u16]) -> Floats {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        // SAFETY: the processor has just been seen to support AVX2.
        return unsafe { avx2::sum_rows(table, stride, rows) };
    }
    portable::sum_rows(table, stride, rows)
}

/// Adds `term` to `table[row × stride]` for each of `rows`.
#[inline]
pub fn add_to_rows(table: &mut [Floats], stride: usize, rows: &[u16], term: &Floats) {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        // SAFETY: the processor has just been seen to support AVX2.
        return unsafe { avx2::add_to_rows(table, stride, rows, term) };
    }
    portable::add_to_rows(table, stride, rows, term);
}

/// Summed pairwise, so that the compiler may use vectors.
#[inline(always)]
pub fn total(lanes: &Floats) -> f32 {
    let eight: [f32; 8] =
        std::array::from_fn(|i| (lanes[i] + lanes[i + 8]) + (lanes[i + 16] + lanes[i + 24]));
    let four: [f32; 4] = std::array::from_fn(|i| eight[i] + eight[i + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

mod portable {
    use super::{FLOAT_LANES, Floats};

    /// Kept out of line: inlined into a loop over rows, it is no longer vectorised.
    #[inline(never)]
    fn add(sum: &mut Floats, term: &Floats) {
        sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term);
    }

    pub fn sum_rows(table: &[Floats], stride: usize, rows: &[u16]) -> Floats {
        let mut sum = [0.0; FLOAT_LANES];
        rows.iter().for_each(|&row| add(&mut sum, &table[usize::from(row) * stride]));
        sum
    }

    pub fn add_to_rows(table: &mut [Floats], stride: usize, rows: &[u16], term: &Floats) {
        rows.iter().for_each(|&row| add(&mut table[usize::from(row) * stride], term));
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::{arch::x86_64::*, mem::transmute};

    use super::{FLOAT_LANES, Floats};

    #[inline(always)]
    fn load(floats: &Floats) -> [__m256; 4] {
        // SAFETY: both types are 128 bytes of plain floats.
        unsafe { transmute(*floats) }
    }

    #[inline(always)]
    fn store(registers: [__m256; 4]) -> Floats {
        // SAFETY: both types are 128 bytes of plain floats.
        unsafe { transmute(registers) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn add(a: [__m256; 4], b: [__m256; 4]) -> [__m256; 4] {
        [
            _mm256_add_ps(a[0], b[0]),
            _mm256_add_ps(a[1], b[1]),
            _mm256_add_ps(a[2], b[2]),
            _mm256_add_ps(a[3], b[3]),
        ]
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn sum_rows(table: &[Floats], stride: usize, rows: &[u16]) -> Floats {
        let mut sum = load(&[0.0; FLOAT_LANES]);
        for &row in rows {
            sum = add(sum, load(&table[usize::from(row) * stride]));
        }
        store(sum)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn add_to_rows(table: &mut [Floats], stride: usize, rows: &[u16], term: &Floats) {
        let term = load(term);
        for &row in rows {
            let target = &mut table[usize::from(row) * stride];
            *target = store(add(load(target), term));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_equals_portable() {
        let mut table: Vec<Floats> =
            (0..6).map(|row| std::array::from_fn(|lane| (row * 100 + lane) as f32)).collect();
        let (rows, mut twin) = ([2, 0, 2], table.clone());
        let sum = sum_rows(&table, 2, &rows);
        assert_eq!((sum, sum[1]), (portable::sum_rows(&table, 2, &rows), 803.0));
        add_to_rows(&mut table, 2, &rows, &sum);
        portable::add_to_rows(&mut twin, 2, &rows, &sum);
        assert_eq!(table, twin);
    }
}
