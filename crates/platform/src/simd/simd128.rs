//! Vectors in pairs of WebAssembly's 128-bit values. It has no shift by a count for each lane, so those multiply.

use super::registers::PACKINGS;
use super::{LANES, Lanes, Operators, Simd, Vector};
use bytemuck::cast;
use std::arch::wasm32::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

/// The instructions of the target feature `simd128`, with which this module is compiled.
#[derive(Clone, Copy)]
pub struct Simd128;

/// Lanes 0 to 3, and lanes 4 to 7.
#[derive(Clone, Copy)]
pub struct Pair(v128, v128);

impl Pair {
    #[inline(always)]
    fn map(self, half: impl Fn(v128) -> v128) -> Pair {
        Pair(half(self.0), half(self.1))
    }

    #[inline(always)]
    fn zip(self, other: Pair, half: impl Fn(v128, v128) -> v128) -> Pair {
        Pair(half(self.0, other.0), half(self.1, other.1))
    }
}

/// 2 to the power of each lane, or 0 from 32 on.
#[inline(always)]
fn powers_of_two(exponents: v128) -> v128 {
    let exponents = u32x4_min(exponents, u32x4_splat(32));
    let in_each_byte =
        u8x16_shuffle::<0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12>(exponents, exponents);
    u8x16_swizzle(
        u64x2(0x8040_2010_0804_0201, 0),
        u8x16_sub(in_each_byte, u32x4_splat(0x1810_0800)),
    )
}

#[inline(always)]
fn shift_left(numbers: v128, counts: v128) -> v128 {
    u32x4_mul(numbers, powers_of_two(counts))
}

#[inline(always)]
fn shift_right(numbers: v128, counts: v128) -> v128 {
    let factors = powers_of_two(u32x4_sub(u32x4_splat(31), u32x4_min(counts, u32x4_splat(32))));
    let (low, high) =
        (u64x2_extmul_low_u32x4(numbers, factors), u64x2_extmul_high_u32x4(numbers, factors));
    u32x4_shuffle::<0, 2, 4, 6>(u64x2_shr(low, 31), u64x2_shr(high, 31))
}

macro_rules! operators {
    ($($trait:ident $name:ident $half:ident, |$pair:ident, $number:ident| $by_number:expr;)*) => {$(
        impl $trait for Pair {
            type Output = Pair;

            #[inline(always)]
            fn $name(self, other: Pair) -> Pair {
                self.zip(other, |a, b| $half(a, b))
            }
        }

        impl $trait<u32> for Pair {
            type Output = Pair;

            #[inline(always)]
            fn $name(self, $number: u32) -> Pair {
                let $pair = self;
                $by_number
            }
        }
    )*};
}

operators! {
    Add add u32x4_add, |a, n| a + Simd128.splat(n);
    Sub sub u32x4_sub, |a, n| a - Simd128.splat(n);
    Mul mul u32x4_mul, |a, n| a * Simd128.splat(n);
    BitAnd bitand v128_and, |a, n| a & Simd128.splat(n);
    BitOr bitor v128_or, |a, n| a | Simd128.splat(n);
    BitXor bitxor v128_xor, |a, n| a ^ Simd128.splat(n);
    Shl shl shift_left, |a, n| a.map(|a| u32x4_shl(a, n)) & 0u32.wrapping_sub((n < 32).into());
    Shr shr shift_right, |a, n| a.map(|a| u32x4_shr(a, n)) & 0u32.wrapping_sub((n < 32).into());
}

impl Operators<Pair> for Pair {}
impl Operators<u32> for Pair {}

impl Simd for Simd128 {
    type Vector = Pair;
    // The table builder gains from these vectors. The search's vector kernel is no faster with them than its scalar one.
    const SPEEDS_UP_SEARCH: bool = false;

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

    #[inline(always)]
    fn packing(self, set: u8) -> Pair {
        let lanes = u16x8_extend_low_u8x16(u64x2_splat(PACKINGS[usize::from(set)]));
        Pair(u32x4_extend_low_u16x8(lanes), u32x4_extend_high_u16x8(lanes))
    }
}

#[inline(always)]
fn transpose_quarter([a, b, c, d]: [v128; 4]) -> [v128; 4] {
    let zip = |a, b| [u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b)];
    let (low, high) = (zip(a, c), zip(b, d));
    let ([a, b], [c, d]) = (zip(low[0], high[0]), zip(low[1], high[1]));
    [a, b, c, d]
}

/// The ones in each 16 bits.
#[inline(always)]
fn ones(half: v128) -> v128 {
    u16x8_extadd_pairwise_u8x16(u8x16_popcnt(half))
}

impl Vector for Pair {
    #[inline(always)]
    fn lanes(self) -> Lanes {
        cast([self.0, self.1])
    }

    #[inline(always)]
    fn transpose([a, b, c, d, e, f, g, h]: [Self; LANES]) -> [Self; LANES] {
        let ([i, j, k, l], [m, n, o, p]) =
            (transpose_quarter([a.0, b.0, c.0, d.0]), transpose_quarter([e.0, f.0, g.0, h.0]));
        let ([q, r, s, t], [u, v, w, x]) =
            (transpose_quarter([a.1, b.1, c.1, d.1]), transpose_quarter([e.1, f.1, g.1, h.1]));
        [
            Pair(i, m),
            Pair(j, n),
            Pair(k, o),
            Pair(l, p),
            Pair(q, u),
            Pair(r, v),
            Pair(s, w),
            Pair(t, x),
        ]
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| u32x4_eq(a, b))
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        self.zip(other, |a, b| i32x4_gt(a, b))
    }

    #[inline(always)]
    fn signs(self) -> u8 {
        i16x8_bitmask(i16x8_narrow_i32x4(self.0, self.1))
    }

    #[inline(always)]
    fn select(self, [a, b]: [Self; 2]) -> Self {
        Pair(
            v128_bitselect(b.0, a.0, i32x4_shr(self.0, 31)),
            v128_bitselect(b.1, a.1, i32x4_shr(self.1, 31)),
        )
    }

    #[inline(always)]
    fn permute(self, indexes: Self) -> Self {
        // An index from 16 on gives a byte of 0.
        let bytes = (indexes & 7) * 0x0404_0404 + 0x0302_0100;
        bytes.map(|it| {
            v128_or(u8x16_swizzle(self.0, it), u8x16_swizzle(self.1, v128_xor(it, u8x16_splat(16))))
        })
    }

    #[inline(always)]
    fn shuffle_bytes(self, indexes: Self) -> Self {
        self.zip(indexes, |a, b| u8x16_swizzle(a, b))
    }

    #[inline(always)]
    fn weighted_ones(self, [low, high]: [u32; 2]) -> Self {
        self.map(|half| i32x4_dot_i16x8(ones(half), u32x4_splat(low | high << 16)))
    }

    #[inline(always)]
    fn ones_by_pair(self) -> Self {
        let by_lane = self.map(|half| u32x4_extadd_pairwise_u16x8(ones(half)));
        by_lane.map(|half| u64x2_shr(u32x4_add(half, u64x2_shl(half, 32)), 32))
    }
}
