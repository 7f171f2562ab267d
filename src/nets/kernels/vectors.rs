//! Sixteen floats at a time, for code that is written once and compiled for each kind of processor.

use std::{
    array,
    ops::{Add, Mul, Sub},
};

pub type Sixteen = [f32; 16];

/// Every operation but `mul_add` rounds alike on all processors.
pub trait Vector: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    fn load(values: &Sixteen) -> Self;
    fn values(self) -> Sixteen;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// Itself in the lanes where `low < high`, and 0 in the others.
    fn where_less(self, low: Self, high: Self) -> Self;
    fn total(self) -> f32;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::load(&[value; 16])
    }

    /// Held between 0 and 1.
    #[inline(always)]
    fn clipped(self) -> Self {
        self.max(Self::splat(0.0)).min(Self::splat(1.0))
    }

    #[inline(always)]
    fn add_to(self, sum: &mut Sixteen) {
        *sum = (Self::load(sum) + self).values();
    }
}

/// Work for [`with_vectors`]. `run`, and all that it calls with vectors, must be `#[inline(always)]`.
pub trait VectorWork {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// Runs `work` on the widest vectors that the processor has.
#[inline(always)]
pub fn with_vectors<W: VectorWork>(work: W) -> W::Output {
    #[cfg(target_arch = "x86_64")]
    if super::has_avx512() {
        // SAFETY: the processor has just been seen to support AVX-512.
        return unsafe { x86::with_avx512(work) };
    } else if super::has_avx2() {
        // SAFETY: the processor has just been seen to support AVX2.
        return unsafe { x86::with_avx2(work) };
    }
    work.run::<Portable>()
}

macro_rules! operators {
    ($vector:ty: $($operator:ident $name:ident |$a:ident, $b:ident| $body:expr),*) => {$(
        impl $operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $name(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    )*};
}

#[derive(Clone, Copy)]
struct Portable(Sixteen);

impl Portable {
    #[inline(always)]
    fn zip(mut self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..16 {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
        self
    }
}

operators!(Portable: Add add |a, b| a.zip(b, Add::add), Sub sub |a, b| a.zip(b, Sub::sub), Mul mul |a, b| a.zip(b, Mul::mul));

impl Vector for Portable {
    #[inline(always)]
    fn load(values: &Sixteen) -> Self {
        Self(*values)
    }

    #[inline(always)]
    fn values(self) -> Sixteen {
        self.0
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    #[inline(always)]
    fn where_less(self, low: Self, high: Self) -> Self {
        Self(array::from_fn(|lane| if low.0[lane] < high.0[lane] { self.0[lane] } else { 0.0 }))
    }

    #[inline(always)]
    fn total(self) -> f32 {
        let eight: [f32; 8] = array::from_fn(|lane| self.0[lane] + self.0[lane + 8]);
        let four: [f32; 4] = array::from_fn(|lane| eight[lane] + eight[lane + 4]);
        (four[0] + four[2]) + (four[1] + four[3])
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::{arch::x86_64::*, mem::transmute};

    use super::*;

    /// Calls intrinsics from a method of one of this module's vectors.
    macro_rules! supported {
        ($call:expr) => {
            // SAFETY: the vectors are private, and named only by the functions that require their instructions.
            unsafe { $call }
        };
    }

    #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
    pub fn with_avx2<W: VectorWork>(work: W) -> W::Output {
        work.run::<Avx2>()
    }

    #[target_feature(enable = "avx512bw,avx512dq,bmi1,bmi2,popcnt")]
    pub fn with_avx512<W: VectorWork>(work: W) -> W::Output {
        work.run::<Avx512>()
    }

    #[derive(Clone, Copy)]
    struct Avx2([__m256; 2]);

    macro_rules! both_halves {
        ($intrinsic:expr, $($vector:expr),*) => {
            supported!(Avx2([$intrinsic($($vector.0[0]),*), $intrinsic($($vector.0[1]),*)]))
        };
    }

    operators!(Avx2:
        Add add |a, b| both_halves!(_mm256_add_ps, a, b),
        Sub sub |a, b| both_halves!(_mm256_sub_ps, a, b),
        Mul mul |a, b| both_halves!(_mm256_mul_ps, a, b)
    );

    impl Vector for Avx2 {
        #[inline(always)]
        fn load(values: &Sixteen) -> Self {
            // SAFETY: both types are 64 bytes of plain floats.
            Self(unsafe { transmute::<Sixteen, [__m256; 2]>(*values) })
        }

        #[inline(always)]
        fn values(self) -> Sixteen {
            // SAFETY: both types are 64 bytes of plain floats.
            unsafe { transmute(self.0) }
        }

        #[inline(always)]
        fn min(self, other: Self) -> Self {
            both_halves!(_mm256_min_ps, self, other)
        }

        #[inline(always)]
        fn max(self, other: Self) -> Self {
            both_halves!(_mm256_max_ps, self, other)
        }

        #[inline(always)]
        fn mul_add(self, factor: Self, term: Self) -> Self {
            both_halves!(_mm256_fmadd_ps, self, factor, term)
        }

        #[inline(always)]
        fn where_less(self, low: Self, high: Self) -> Self {
            let mask = both_halves!(_mm256_cmp_ps::<_CMP_LT_OQ>, low, high);
            both_halves!(_mm256_and_ps, self, mask)
        }

        #[inline(always)]
        fn total(self) -> f32 {
            supported!({
                let eight = _mm256_add_ps(self.0[0], self.0[1]);
                let four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps::<1>(eight));
                let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
                _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
            })
        }
    }

    #[derive(Clone, Copy)]
    struct Avx512(__m512);

    operators!(Avx512:
        Add add |a, b| supported!(Avx512(_mm512_add_ps(a.0, b.0))),
        Sub sub |a, b| supported!(Avx512(_mm512_sub_ps(a.0, b.0))),
        Mul mul |a, b| supported!(Avx512(_mm512_mul_ps(a.0, b.0)))
    );

    impl Vector for Avx512 {
        #[inline(always)]
        fn load(values: &Sixteen) -> Self {
            // SAFETY: both types are 64 bytes of plain floats.
            Self(unsafe { transmute::<Sixteen, __m512>(*values) })
        }

        #[inline(always)]
        fn values(self) -> Sixteen {
            // SAFETY: both types are 64 bytes of plain floats.
            unsafe { transmute(self.0) }
        }

        #[inline(always)]
        fn min(self, other: Self) -> Self {
            supported!(Self(_mm512_min_ps(self.0, other.0)))
        }

        #[inline(always)]
        fn max(self, other: Self) -> Self {
            supported!(Self(_mm512_max_ps(self.0, other.0)))
        }

        #[inline(always)]
        fn mul_add(self, factor: Self, term: Self) -> Self {
            supported!(Self(_mm512_fmadd_ps(self.0, factor.0, term.0)))
        }

        #[inline(always)]
        fn where_less(self, low: Self, high: Self) -> Self {
            supported!(Self(_mm512_maskz_mov_ps(_mm512_cmplt_ps_mask(low.0, high.0), self.0)))
        }

        #[inline(always)]
        fn total(self) -> f32 {
            supported!(Avx2([_mm512_castps512_ps256(self.0), _mm512_extractf32x8_ps::<1>(self.0)])).total()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy)]
    struct EveryOperation(Sixteen, Sixteen);

    impl VectorWork for EveryOperation {
        type Output = ([Sixteen; 5], f32);

        #[inline(always)]
        fn run<V: Vector>(self) -> Self::Output {
            let (a, b) = (V::load(&self.0), V::load(&self.1));
            let doubled = a.mul_add(V::splat(2.0), b);
            ([a + b, (a - b) * a, a.clipped(), a.where_less(b, a), doubled].map(V::values), a.total())
        }
    }

    #[test]
    fn every_kind_of_vector_equals_the_scalars_to_the_last_bit() {
        let [a, b] = [1.0, 7.0].map(|step| array::from_fn(|lane| 1.5 * (step * lane as f32).sin()));
        let scalars: [fn(f32, f32) -> f32; 5] = [
            |a, b| a + b,
            |a, b| (a - b) * a,
            |a, _| a.clamp(0.0, 1.0),
            |a, b| if b < a { a } else { 0.0 },
            |a, b| 2.0 * a + b,
        ];
        let work = EveryOperation(a, b);
        let portable = work.run::<Portable>();
        assert_eq!(portable.0, scalars.map(|join| array::from_fn(|lane| join(a[lane], b[lane]))));
        assert!((portable.1 - a.iter().sum::<f32>()).abs() < 1e-5);
        assert_eq!(with_vectors(work), portable);
        #[cfg(target_arch = "x86_64")]
        if crate::nets::kernels::has_avx2() {
            // SAFETY: the processor has just been seen to support AVX2.
            assert_eq!(unsafe { x86::with_avx2(work) }, portable);
        }
    }
}
