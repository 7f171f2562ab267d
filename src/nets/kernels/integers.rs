//! Kernels for the quantised network.

use super::widely_vectorised;
#[cfg(target_arch = "x86_64")]
use super::{has_avx2, has_avx512};

pub const LANES: usize = 64;
/// The quantised value of an activation of 1.
pub const ACTIVATION_ONE: i16 = 255;

/// Quantised values, as many as fit in a few registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

impl Block {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn plus(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, term)| *sum = sum.wrapping_add(*term));
        self
    }

    #[inline(always)]
    pub fn minus(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, term)| *sum = sum.wrapping_sub(*term));
        self
    }
}

/// `target = source + added - removed`.
#[inline]
pub fn combine<const ADDED: usize, const REMOVED: usize>(
    target: &mut [Block],
    source: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    widely_vectorised(
        #[inline(always)]
        || {
            for (index, (target, source)) in target.iter_mut().zip(source).enumerate() {
                *target = combine_block(*source, index, &added, &removed);
            }
        },
    );
}

/// `target += added - removed`.
pub fn adjust(target: &mut [Block], added: &[&[Block]], removed: &[&[Block]]) {
    widely_vectorised(
        #[inline(always)]
        || {
            for (index, target) in target.iter_mut().enumerate() {
                *target = combine_block(*target, index, added, removed);
            }
        },
    );
}

#[inline(always)]
fn combine_block(mut sum: Block, index: usize, added: &[&[Block]], removed: &[&[Block]]) -> Block {
    for row in added {
        sum = sum.plus(&row[index]);
    }
    for row in removed {
        sum = sum.minus(&row[index]);
    }
    sum
}

/// The sum of `clamp(value)² × weight`. Weights lie within ±127 and a row holds at most 2,048, so no lane overflows.
#[inline]
pub fn activate_and_dot(values: &[Block], weights: &[Block]) -> i64 {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        // SAFETY: the processor has just been seen to support AVX-512BW and VNNI.
        return unsafe { activate_and_dot_avx512(values, weights) };
    } else if has_avx2() {
        // SAFETY: the processor has just been seen to support AVX2.
        return unsafe { activate_and_dot_avx2(values, weights) };
    }
    activate_and_dot_portable(values, weights)
}

fn activate_and_dot_portable(values: &[Block], weights: &[Block]) -> i64 {
    let block_sum = |(values, weights): (&Block, &Block)| {
        let term = |(value, weight): (&i16, &i16)| {
            let active = (*value).clamp(0, ACTIVATION_ONE);
            i32::from(active.wrapping_mul(*weight)) * i32::from(active)
        };
        i64::from(values.0.iter().zip(&weights.0).map(term).fold(0, i32::wrapping_add))
    };
    values.iter().zip(weights).map(block_sum).sum()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn activate_and_dot_avx2(values: &[Block], weights: &[Block]) -> i64 {
    use std::{arch::x86_64::*, mem::transmute};

    // SAFETY: both types are 128 bytes of plain integers.
    let registers = |block: &Block| unsafe { transmute::<Block, [__m256i; 4]>(*block) };
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ACTIVATION_ONE));
    let mut sum = zero;
    for (values, weights) in values.iter().zip(weights) {
        for (value, weight) in registers(values).into_iter().zip(registers(weights)) {
            let active = _mm256_min_epi16(_mm256_max_epi16(value, zero), one);
            sum = _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_mullo_epi16(active, weight), active));
        }
    }
    // SAFETY: both types are 32 bytes of plain integers.
    unsafe { transmute::<__m256i, [i32; 8]>(sum) }.into_iter().map(i64::from).sum()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512vnni")]
fn activate_and_dot_avx512(values: &[Block], weights: &[Block]) -> i64 {
    use std::{arch::x86_64::*, mem::transmute};

    // SAFETY: both types are 128 bytes of plain integers.
    let registers = |block: &Block| unsafe { transmute::<Block, [__m512i; 2]>(*block) };
    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(ACTIVATION_ONE));
    // Two sums, so that each multiplication need not wait for the one before.
    let mut sums = [zero; 2];
    for (values, weights) in values.iter().zip(weights) {
        for ((sum, value), weight) in sums.iter_mut().zip(registers(values)).zip(registers(weights)) {
            let active = _mm512_min_epi16(_mm512_max_epi16(value, zero), one);
            *sum = _mm512_dpwssd_epi32(*sum, _mm512_mullo_epi16(active, weight), active);
        }
    }
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute::<__m512i, [i32; 16]>(_mm512_add_epi32(sums[0], sums[1])) }
        .into_iter()
        .map(i64::from)
        .sum()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn flat(row: &[Block]) -> Vec<i64> {
        row.iter().flat_map(|block| block.0.map(i64::from)).collect()
    }

    #[test]
    fn vector_equals_portable_equals_scalar() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut row = |bound: i16| {
            [(); 32]
                .iter()
                .map(|()| Block([(); LANES].map(|()| rng.random_range(-bound..=bound))))
                .collect::<Vec<_>>()
        };
        let saturated = (vec![Block([i16::MAX; LANES]); 32], vec![Block([127; LANES]); 32]);
        for (values, weights) in [(row(400), row(127)), (row(30_000), row(127)), saturated] {
            let scalar: i64 = flat(&values)
                .iter()
                .zip(flat(&weights))
                .map(|(value, weight)| (*value).clamp(0, 255).pow(2) * weight)
                .sum();
            assert_eq!(activate_and_dot(&values, &weights), scalar);
            assert_eq!(activate_and_dot_portable(&values, &weights), scalar);
            // Where AVX-512 is chosen, this is the only test of AVX2.
            #[cfg(target_arch = "x86_64")]
            if has_avx2() {
                // SAFETY: the processor has just been seen to support AVX2.
                assert_eq!(unsafe { activate_and_dot_avx2(&values, &weights) }, scalar);
            }
        }

        let (source, added, removed, mut target) = (row(900), row(900), row(900), row(1));
        combine(&mut target, &source, [&added], [&removed]);
        let scalar =
            flat(&source).into_iter().zip(flat(&added)).zip(flat(&removed)).map(|((s, a), r)| s + a - r);
        assert_eq!(flat(&target), scalar.collect::<Vec<_>>());
        adjust(&mut target, &[&removed], &[&added]);
        assert_eq!(target, source);
    }
}
