//! Vectors in pairs of NEON registers.
//!
//! Invariant: this module is compiled only for targets that always have NEON. No instruction here touches
//! memory, so that is all that they need.

use super::registers::{PACKINGS, instructions};
use super::{LANES, Lanes, Operators, Simd, Vector};
use bytemuck::cast;
use std::arch::aarch64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

/// NEON, on little-endian 64-bit ARM.
#[derive(Clone, Copy)]
pub struct Neon;

/// Lanes 0 to 3, and lanes 4 to 7.
#[derive(Clone, Copy)]
pub struct Pair(uint32x4_t, uint32x4_t);

/// The pair in which each half is an expression of the same half of some other pairs.
macro_rules! by_halves {
    ($($name:ident = $pair:expr),* => $half:expr) => {
        Pair({ $(let $name = $pair.0;)* $half }, { $(let $name = $pair.1;)* $half })
    };
}

macro_rules! operators {
    ($($trait:ident $name:ident |$a:ident, $b:ident| $half:expr,)*) => {$(
        impl $trait for Pair {
            type Output = Pair;
            instructions! {
                fn $name(self, other: Pair) -> Pair { by_halves!($a = self, $b = other => $half) }
            }
        }

        impl $trait<u32> for Pair {
            type Output = Pair;

            #[inline(always)]
            fn $name(self, other: u32) -> Pair {
                self.$name(Neon.splat(other))
            }
        }
    )*};
}

// A shift reads only the low byte of its count, as a signed number, and goes right if that is negative.
operators! {
    Add add |a, b| vaddq_u32(a, b),
    Sub sub |a, b| vsubq_u32(a, b),
    Mul mul |a, b| vmulq_u32(a, b),
    BitAnd bitand |a, b| vandq_u32(a, b),
    BitOr bitor |a, b| vorrq_u32(a, b),
    BitXor bitxor |a, b| veorq_u32(a, b),
    Shl shl |a, b| vshlq_u32(a, cast(vminq_u32(b, vdupq_n_u32(32)))),
    Shr shr |a, b| vshlq_u32(a, vnegq_s32(cast(vminq_u32(b, vdupq_n_u32(32))))),
}

impl Operators<Pair> for Pair {}
impl Operators<u32> for Pair {}

impl Simd for Neon {
    type Vector = Pair;
    const SPEEDS_UP_SEARCH: bool = true;

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn vector(self, lanes: Lanes) -> Pair {
        let [low, high] = cast(lanes);
        Pair(low, high)
    }

    #[inline(always)]
    fn join(self, low: [u32; 4], high: [u32; 4]) -> Pair {
        Pair(cast(low), cast(high))
    }

    instructions! {
        fn packing(self, set: u8) -> Pair {
            let lanes = vmovl_u8(vcreate_u8(PACKINGS[usize::from(set)]));
            Pair(vmovl_u16(vget_low_u16(lanes)), vmovl_high_u16(lanes))
        }
    }
}

instructions! {
    fn transpose_quarter(rows: [uint32x4_t; 4]) -> [uint32x4_t; 4] {
        let (low, high) = (vzipq_u32(rows[0], rows[2]), vzipq_u32(rows[1], rows[3]));
        let (first, second) = (vzipq_u32(low.0, high.0), vzipq_u32(low.1, high.1));
        [first.0, first.1, second.0, second.1]
    }
}

impl Vector for Pair {
    #[inline(always)]
    fn lanes(self) -> Lanes {
        cast([self.0, self.1])
    }

    #[inline(always)]
    fn transpose([a, b, c, d, e, f, g, h]: [Self; LANES]) -> [Self; LANES] {
        let upper =
            [transpose_quarter([a.0, b.0, c.0, d.0]), transpose_quarter([a.1, b.1, c.1, d.1])];
        let lower =
            [transpose_quarter([e.0, f.0, g.0, h.0]), transpose_quarter([e.1, f.1, g.1, h.1])];
        std::array::from_fn(|lane| Pair(upper[lane / 4][lane % 4], lower[lane / 4][lane % 4]))
    }

    instructions! {
        fn equals(self, other: Self) -> Self { by_halves!(a = self, b = other => vceqq_u32(a, b)) }

        fn exceeds(self, other: Self) -> Self {
            by_halves!(a = self, b = other => vcgtq_s32(cast(a), cast(b)))
        }

        fn signs(self) -> u8 {
            let masks = vcltzq_s16(vuzp2q_s16(cast(self.0), cast(self.1)));
            vaddvq_u16(vandq_u16(masks, cast([1u16, 2, 4, 8, 16, 32, 64, 128]))) as u8
        }

        fn select(self, choices: [Self; 2]) -> Self {
            by_halves!(top = self, a = choices[0], b = choices[1] => vbslq_u32(vcltzq_s32(cast(top)), b, a))
        }

        fn permute(self, indexes: Self) -> Self {
            let bytes = (indexes & 7) * 0x0404_0404 + 0x0302_0100;
            let table = uint8x16x2_t(cast(self.0), cast(self.1));
            by_halves!(bytes = bytes => cast(vqtbl2q_u8(table, cast(bytes))))
        }

        fn shuffle_bytes(self, indexes: Self) -> Self {
            by_halves!(table = self, bytes = indexes => cast(vqtbl1q_u8(cast(table), cast(bytes))))
        }

        fn weighted_ones(self, weights: [u32; 2]) -> Self {
            let ones = by_halves!(a = self => cast(vpaddlq_u8(vcntq_u8(cast(a)))));
            (ones & 0xffff) * weights[0] + (ones >> 16) * weights[1]
        }

        fn ones_by_pair(self) -> Self {
            by_halves!(a = self => cast(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(cast(a)))))))
        }
    }
}
