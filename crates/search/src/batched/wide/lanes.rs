//! Eight 32-bit numbers in one AVX2 register.
//!
//! Invariant: only a [`Wide`](super::Wide) works with these, and there is one only where the
//! processor has AVX2. That is all that the instructions need unless they touch memory.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

pub(super) const LANES: usize = 8;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Lanes(__m256i);

/// Defines methods that are a few instructions on registers.
macro_rules! instructions {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($($arguments:tt)*) -> $output:ty $body:block)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $vis fn $name($($arguments)*) -> $output {
            // SAFETY: the module's invariant. Each does the work of eight scalar instructions.
            unsafe { $body }
        }
    )*};
}

/// Defines operators between lanes, and between lanes and one number.
macro_rules! operators {
    ($($trait:ident $name:ident $instruction:ident,)*) => {$(
        impl<T: Into<Lanes>> $trait<T> for Lanes {
            type Output = Lanes;
            instructions! {
                fn $name(self, other: T) -> Lanes { Lanes($instruction(self.0, other.into().0)) }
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

impl From<u32> for Lanes {
    instructions! {
        fn from(number: u32) -> Lanes { Lanes(_mm256_set1_epi32(number as i32)) }
    }
}

/// For each set of lanes, their numbers in order, a byte each.
static PACKINGS: [u64; 256] = {
    let (mut packings, mut set) = ([0; 256], 1usize);
    while set < 256 {
        packings[set] = packings[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
        set += 1;
    }
    packings
};

impl Lanes {
    instructions! {
        pub fn new(numbers: [u32; LANES]) -> Lanes { transmute::<[u32; LANES], Lanes>(numbers) }

        pub fn numbers(self) -> [u32; LANES] { transmute::<Lanes, [u32; LANES]>(self) }

        /// All ones where the two are equal.
        pub fn equals(self, other: impl Into<Lanes>) -> Lanes {
            Lanes(_mm256_cmpeq_epi32(self.0, other.into().0))
        }

        /// All ones where this is the greater, as a signed number.
        pub fn exceeds(self, other: Lanes) -> Lanes { Lanes(_mm256_cmpgt_epi32(self.0, other.0)) }

        /// The set of lanes whose top bit is one.
        pub fn signs(self) -> u8 { _mm256_movemask_ps(_mm256_castsi256_ps(self.0)) as u8 }

        /// In each lane, the choice that its top bit numbers.
        pub fn choose(self, choices: [Lanes; 2]) -> Lanes {
            let [first, second] = choices;
            let (first, second) = (_mm256_castsi256_ps(first.0), _mm256_castsi256_ps(second.0));
            Lanes(_mm256_castps_si256(_mm256_blendv_ps(first, second, _mm256_castsi256_ps(self.0))))
        }

        /// In each lane, the lane of `table` that it numbers.
        pub fn index(self, table: Lanes) -> Lanes {
            Lanes(_mm256_permutevar8x32_epi32(table.0, self.0))
        }

        /// In each byte, the byte of `table` that it numbers.
        pub fn translate(self, table: [u8; 16]) -> Lanes {
            let table = _mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(table));
            Lanes(_mm256_shuffle_epi8(table, self.0))
        }

        /// The ones in the low half of each lane times the low half of `weights`, plus the same
        /// for the high halves. A weight is below 2^15.
        pub fn weigh_ones(self, weights: u32) -> Lanes {
            const ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
            const NIBBLES: u32 = 0x0f0f_0f0f;
            let by_byte = (self & NIBBLES).translate(ONES) + (self >> 4 & NIBBLES).translate(ONES);
            let by_half = _mm256_maddubs_epi16(by_byte.0, _mm256_set1_epi8(1));
            Lanes(_mm256_madd_epi16(by_half, Lanes::from(weights).0))
        }

        /// The numbers of a set of lanes, and then zeros. As an index it moves them to the front.
        pub fn packing(set: u8) -> Lanes {
            Lanes(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(PACKINGS[usize::from(set)] as i64)))
        }

        /// Each lane of this followed by the same lane of `other`.
        pub fn interleave(self, other: Lanes) -> [Lanes; 2] {
            let low = _mm256_unpacklo_epi32(self.0, other.0);
            let high = _mm256_unpackhi_epi32(self.0, other.0);
            [
                Lanes(_mm256_permute2x128_si256::<0x20>(low, high)),
                Lanes(_mm256_permute2x128_si256::<0x31>(low, high)),
            ]
        }

        /// Lane `j` of row `i` becomes lane `i` of row `j`.
        pub fn transpose(rows: [Lanes; LANES]) -> [Lanes; LANES] {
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

    /// In each lane, the four bytes that start at the item of `list` that it numbers.
    ///
    /// # Safety
    /// All those bytes are in the list.
    #[inline(always)]
    pub unsafe fn gather<T>(self, list: *const T) -> Lanes {
        // The processor's own gather is no faster on Zen 3, and several times slower on the Intel
        // processors whose microcode guards it.
        let places = self.numbers();
        // SAFETY: the caller's promise. The volatile read keeps the places in memory, from where
        // they are cheaper to take than from a register.
        Lanes::collect(|lane| unsafe {
            let place = std::ptr::read_volatile(&places[lane]);
            list.add(place as usize).cast::<u32>().read_unaligned()
        })
    }

    /// The numbers that `read` gives for each lane.
    #[inline(always)]
    pub fn collect(read: impl Fn(usize) -> u32) -> Lanes {
        Lanes::new([read(0), read(1), read(2), read(3), read(4), read(5), read(6), read(7)])
    }
}
