//! The hidden layer of the quantised network, whose inputs and weights are bytes.

use super::Block;
#[cfg(target_arch = "x86_64")]
use super::{has_avx2, has_avx512};

/// The quantised value of a factor of 1, and of a product of 1. Two such products times a weight fit in 16 bits.
pub const FACTOR_ONE: i16 = 510;
pub const PRODUCT_ONE: u8 = 127;

/// The weights of the 32 products of one block: for each 16 products, a row for each of 16 neurons.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct BlockWeights(pub [[[i8; 16]; 16]; 2]);

/// Multiplies each block's clipped halves lane by lane, and gives each neuron's weighted sum of those products.
#[inline]
pub fn multiply_and_dot(blocks: [&[Block]; 4], weights: &[BlockWeights]) -> [i32; 16] {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        // SAFETY: the processor has just been seen to support AVX-512BW and VNNI.
        return unsafe { x86::with_avx512(blocks, weights) };
    } else if has_avx2() {
        // SAFETY: the processor has just been seen to support AVX2.
        return unsafe { x86::with_avx2(blocks, weights) };
    }
    portable(blocks, weights)
}

fn portable(blocks: [&[Block]; 4], weights: &[BlockWeights]) -> [i32; 16] {
    let mut sums = [0; 16];
    for (block, weights) in blocks.into_iter().flatten().zip(weights) {
        let factor = |lane: usize| i32::from(block.0[lane].clamp(0, FACTOR_ONE));
        let products: [i16; 32] =
            std::array::from_fn(|lane| ((factor(lane) * factor(lane + 32) + 1_024) >> 11) as i16);
        for (products, rows) in products.as_chunks::<16>().0.iter().zip(&weights.0) {
            for (sum, row) in sums.iter_mut().zip(rows) {
                let terms = products.iter().zip(row).map(|(&a, &b)| i32::from(a) * i32::from(b));
                *sum += terms.sum::<i32>();
            }
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::{arch::x86_64::*, mem::transmute};

    use super::{Block, BlockWeights, FACTOR_ONE};

    #[target_feature(enable = "avx2")]
    pub fn with_avx2(blocks: [&[Block]; 4], weights: &[BlockWeights]) -> [i32; 16] {
        let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(FACTOR_ONE));
        let clip = |values| _mm256_min_epi16(_mm256_max_epi16(values, zero), one);
        let product = |a, b| _mm256_mulhrs_epi16(_mm256_slli_epi16::<4>(clip(a)), clip(b));
        // Each register holds four partial sums for each of two neurons.
        let (mut sums, mut weights) = ([zero; 8], weights.iter());
        for run in blocks {
            for (block, weights) in run.iter().zip(&mut weights) {
                // SAFETY: all these types are plain integers, and each pair has the same size.
                let ([a, b, c, d], weights) = unsafe {
                    (
                        transmute::<Block, [__m256i; 4]>(*block),
                        transmute::<&BlockWeights, &[[__m256i; 8]; 2]>(weights),
                    )
                };
                let bytes = _mm256_packus_epi16(product(a, c), product(b, d));
                let repeated =
                    [_mm256_permute4x64_epi64::<0x88>(bytes), _mm256_permute4x64_epi64::<0xdd>(bytes)];
                for (products, rows) in repeated.into_iter().zip(weights) {
                    for (sum, &row) in sums.iter_mut().zip(rows) {
                        let pairs = _mm256_maddubs_epi16(products, row);
                        *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                    }
                }
            }
        }
        let totals = |[a, b, c, d]: [__m256i; 4]| {
            let interleaved = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
            _mm256_permutevar8x32_epi32(interleaved, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
        };
        let [a, b, c, d, e, f, g, h] = sums;
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { transmute([totals([a, b, c, d]), totals([e, f, g, h])]) }
    }

    #[target_feature(enable = "avx512bw,avx512vnni")]
    pub fn with_avx512(blocks: [&[Block]; 4], weights: &[BlockWeights]) -> [i32; 16] {
        let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(FACTOR_ONE));
        let clip = |values| _mm512_min_epi16(_mm512_max_epi16(values, zero), one);
        let halves = [_mm512_setr_epi64(0, 2, 0, 2, 0, 2, 0, 2), _mm512_setr_epi64(4, 6, 4, 6, 4, 6, 4, 6)];
        // Each register holds four partial sums for each of four neurons. There are two sets, so that each
        // multiplication need not wait for the one before.
        let (mut sums, mut weights) = ([[zero; 4]; 2], weights.iter());
        for run in blocks {
            for (block, weights) in run.iter().zip(&mut weights) {
                // SAFETY: all these types are plain integers, and each pair has the same size.
                let ([a, b], weights) = unsafe {
                    (
                        transmute::<Block, [__m512i; 2]>(*block),
                        transmute::<&BlockWeights, &[[__m512i; 4]; 2]>(weights),
                    )
                };
                let products = _mm512_mulhrs_epi16(_mm512_slli_epi16::<4>(clip(a)), clip(b));
                let bytes = _mm512_packus_epi16(products, products);
                for ((sums, rows), half) in sums.iter_mut().zip(weights).zip(halves) {
                    let repeated = _mm512_permutexvar_epi64(half, bytes);
                    for (sum, &row) in sums.iter_mut().zip(rows) {
                        *sum = _mm512_dpbusd_epi32(*sum, repeated, row);
                    }
                }
            }
        }
        let both = |index: usize| _mm512_add_epi32(sums[0][index], sums[1][index]);
        let evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
        let odds = _mm512_add_epi32(evens, _mm512_set1_epi32(1));
        let add_neighbours = |a, b| {
            _mm512_add_epi32(_mm512_permutex2var_epi32(a, evens, b), _mm512_permutex2var_epi32(a, odds, b))
        };
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe {
            transmute(add_neighbours(add_neighbours(both(0), both(1)), add_neighbours(both(2), both(3))))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn vector_equals_portable_equals_scalar() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for (values, least_weight) in [(-200..=700, -127), (i16::MIN..=i16::MAX, -127), (510..=510, 127)] {
            let blocks: [Block; 8] = from_fn(|_| Block(from_fn(|_| rng.random_range(values.clone()))));
            let weights: [BlockWeights; 8] = from_fn(|_| {
                BlockWeights(from_fn(|_| from_fn(|_| from_fn(|_| rng.random_range(least_weight..=127)))))
            });
            let term = |neuron: usize, block: usize, lane: usize| {
                let [a, b] =
                    [lane, lane + 32].map(|lane| f64::from(blocks[block].0[lane].clamp(0, FACTOR_ONE)));
                (a * b / 2_048.0).round() as i32 * i32::from(weights[block].0[lane / 16][neuron][lane % 16])
            };
            let scalar = from_fn(|neuron| (0..8 * 32).map(|n| term(neuron, n / 32, n % 32)).sum::<i32>());
            let runs = [&blocks[..2], &blocks[2..2], &blocks[2..3], &blocks[3..]];
            assert_eq!(multiply_and_dot(runs, &weights), scalar);
            assert_eq!(portable(runs, &weights), scalar);
            #[cfg(target_arch = "x86_64")]
            if has_avx2() {
                // SAFETY: the processor has just been seen to support AVX2.
                assert_eq!(unsafe { x86::with_avx2(runs, &weights) }, scalar);
            }
        }
    }
}
