//! Vectors in AVX2 registers.
//!
//! Invariant: an [`Avx2`] exists only where the processor has the instructions, and a [`Register`]
//! is made only from one. No instruction here touches memory, so that is all that they need.

use super::registers::{PACKINGS, instructions};
use super::{LANES, Lanes, Operators, Simd, Vector};
use bytemuck::cast;
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

/// AVX2, with BMI1, BMI2 and POPCNT.
#[derive(Clone, Copy)]
pub struct Avx2(());

#[derive(Clone, Copy)]
pub struct Register(__m256i);

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Avx2> {
        use std::is_x86_feature_detected as has;
        (has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")).then_some(Avx2(()))
    }
}

macro_rules! operators {
    ($($trait:ident $name:ident $instruction:ident,)*) => {$(
        impl $trait for Register {
            type Output = Register;
            instructions! {
                fn $name(self, other: Register) -> Register { Register($instruction(self.0, other.0)) }
            }
        }

        impl $trait<u32> for Register {
            type Output = Register;
            instructions! {
                fn $name(self, other: u32) -> Register {
                    Register($instruction(self.0, _mm256_set1_epi32(other as i32)))
                }
            }
        }
    )*};
}

operators! {
    Add add _mm256_add_epi32,
    Sub sub _mm256_sub_epi32,
    Mul mul _mm256_mullo_epi32,
    BitAnd bitand _mm256_and_si256,
    BitOr bitor _mm256_or_si256,
    BitXor bitxor _mm256_xor_si256,
    Shl shl _mm256_sllv_epi32,
    Shr shr _mm256_srlv_epi32,
}

impl Operators<Register> for Register {}
impl Operators<u32> for Register {}

impl Simd for Avx2 {
    type Vector = Register;
    const SPEEDS_UP_SEARCH: bool = true;

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the module's invariant.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn vector(self, lanes: Lanes) -> Register {
        Register(cast(lanes))
    }

    instructions! {
        fn splat(self, number: u32) -> Register { Register(_mm256_set1_epi32(number as i32)) }

        fn join(self, low: [u32; 4], high: [u32; 4]) -> Register {
            Register(_mm256_set_m128i(cast(high), cast(low)))
        }

        fn packing(self, set: u8) -> Register {
            Register(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(PACKINGS[usize::from(set)] as i64)))
        }
    }
}

impl Register {
    /// The number of ones in each byte.
    #[inline(always)]
    fn ones_by_byte(self) -> __m256i {
        const ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        const NIBBLES: u32 = 0x0f0f_0f0f;
        let ones = Register(cast([ONES; 2]));
        (ones.shuffle_bytes(self & NIBBLES) + ones.shuffle_bytes(self >> 4 & NIBBLES)).0
    }
}

impl Vector for Register {
    #[inline(always)]
    fn lanes(self) -> Lanes {
        cast(self.0)
    }

    instructions! {
        fn equals(self, other: Self) -> Self { Register(_mm256_cmpeq_epi32(self.0, other.0)) }

        fn exceeds(self, other: Self) -> Self { Register(_mm256_cmpgt_epi32(self.0, other.0)) }

        fn signs(self) -> u8 { _mm256_movemask_ps(_mm256_castsi256_ps(self.0)) as u8 }

        fn select(self, choices: [Self; 2]) -> Self {
            Register(cast(_mm256_blendv_ps(cast(choices[0].0), cast(choices[1].0), cast(self.0))))
        }

        fn permute(self, indexes: Self) -> Self {
            Register(_mm256_permutevar8x32_epi32(self.0, indexes.0))
        }

        fn shuffle_bytes(self, indexes: Self) -> Self {
            Register(_mm256_shuffle_epi8(self.0, indexes.0))
        }

        fn weighted_ones(self, weights: [u32; 2]) -> Self {
            let by_half = _mm256_maddubs_epi16(self.ones_by_byte(), _mm256_set1_epi8(1));
            let weights = _mm256_set1_epi32((weights[0] | weights[1] << 16) as i32);
            Register(_mm256_madd_epi16(by_half, weights))
        }

        fn ones_by_pair(self) -> Self {
            Register(_mm256_sad_epu8(self.ones_by_byte(), _mm256_setzero_si256()))
        }

        fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
            let (mut pairs, mut fours, mut columns) = (rows, rows, rows);
            for i in [0, 2, 4, 6] {
                pairs[i].0 = _mm256_unpacklo_epi32(rows[i].0, rows[i + 1].0);
                pairs[i + 1].0 = _mm256_unpackhi_epi32(rows[i].0, rows[i + 1].0);
            }
            for (i, from) in [(0, 0), (2, 1), (4, 4), (6, 5)] {
                fours[i].0 = _mm256_unpacklo_epi64(pairs[from].0, pairs[from + 2].0);
                fours[i + 1].0 = _mm256_unpackhi_epi64(pairs[from].0, pairs[from + 2].0);
            }
            for i in 0..4 {
                columns[i].0 = _mm256_permute2x128_si256::<0x20>(fours[i].0, fours[i + 4].0);
                columns[i + 4].0 = _mm256_permute2x128_si256::<0x31>(fours[i].0, fours[i + 4].0);
            }
            columns
        }
    }
}
