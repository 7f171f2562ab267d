//! The vector kernels, and with them all of the crate's `unsafe`.
//!
//! The binary is built for any x86-64 or aarch64. AVX2, or AVX-512 with VNNI, is chosen at run time;
//! elsewhere the compiler vectorises the portable loops.
#![allow(unsafe_code)]

mod bytes;
mod floats;
mod integers;
mod vectors;

pub use bytes::{BlockWeights, FACTOR_ONE, PRODUCT_ONE, multiply_and_dot};
pub use floats::{FLOAT_LANES, Floats, add_to_rows, sum_rows, total};
pub use integers::{ACTIVATION_ONE, Block, LANES, activate_and_dot, adjust, combine};
pub use vectors::{Sixteen, Vector, VectorWork, with_vectors};

/// With the instructions for counting and finding bits, which came at the same time.
#[cfg(target_arch = "x86_64")]
#[inline]
fn has_avx2() -> bool {
    WIDEST.0
}

/// Only with VNNI, since the processors before it slow their clock for wide vectors.
#[cfg(target_arch = "x86_64")]
#[inline]
fn has_avx512() -> bool {
    WIDEST.1
}

#[cfg(target_arch = "x86_64")]
static WIDEST: std::sync::LazyLock<(bool, bool)> = std::sync::LazyLock::new(|| {
    use std::arch::is_x86_feature_detected as has;
    let avx2 = has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("popcnt");
    (avx2, avx2 && has!("avx512vnni") && has!("avx512bw") && has!("avx512dq"))
});

/// Like [`vectorised`], and with AVX-512 too.
#[inline(always)]
pub fn widely_vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        #[target_feature(enable = "avx512bw")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just been seen to support AVX-512BW.
        return unsafe { with_avx512(work) };
    }
    vectorised(work)
}

/// Runs `work` compiled for AVX2 where there is that. Only code inlined into it gains.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just been seen to support both features.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Asks for `value`'s cache line ahead of its use.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of every x86-64 processor, and the address comes from a reference.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(value).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The baseline x86-64 has no vector instruction for this.
#[inline(always)]
pub fn largest(values: &[i32]) -> Option<i32> {
    const WORTH_A_CALL: usize = 8;
    if values.len() < WORTH_A_CALL {
        return values.iter().copied().max();
    }
    Some(vectorised(
        #[inline(always)]
        || {
            // The last chunk overlaps the one before, which spares a loop over what is left.
            let mut lanes = *values.last_chunk::<WORTH_A_CALL>().unwrap_or(&[i32::MIN; _]);
            for chunk in values.as_chunks::<WORTH_A_CALL>().0 {
                lanes = std::array::from_fn(|lane| lanes[lane].max(chunk[lane]));
            }
            lanes.into_iter().fold(i32::MIN, i32::max)
        },
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_largest_is_found_at_any_place_and_length() {
        for length in 0..30 {
            for place in 0..length.max(1) {
                let values: Vec<i32> =
                    (0..length).map(|index| if index == place { -1 } else { -2 - index }).collect();
                assert_eq!(super::largest(&values), values.iter().copied().max());
            }
        }
    }
}
