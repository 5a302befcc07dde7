//! Vectors as plain arrays. They run on any processor, and define what the others must compute.

use super::{LANES, Lanes, Operators, Simd, Vector};
use bytemuck::cast;
use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

/// The instructions that every processor has.
#[derive(Clone, Copy)]
pub struct Portable;

#[derive(Clone, Copy)]
pub struct Array(Lanes);

macro_rules! operators {
    ($($trait:ident $name:ident $scalar:ident,)*) => {$(
        impl $trait for Array {
            type Output = Array;

            #[inline(always)]
            fn $name(self, other: Array) -> Array {
                Array(from_fn(|lane| self.0[lane].$scalar(other.0[lane])))
            }
        }

        impl $trait<u32> for Array {
            type Output = Array;

            #[inline(always)]
            fn $name(self, other: u32) -> Array {
                self.$name(Array([other; LANES]))
            }
        }
    )*};
}

operators! {
    Add add wrapping_add,
    Sub sub wrapping_sub,
    Mul mul wrapping_mul,
    BitAnd bitand bitand,
    BitOr bitor bitor,
    BitXor bitxor bitxor,
    Shl shl unbounded_shl,
    Shr shr unbounded_shr,
}

impl Operators<Array> for Array {}
impl Operators<u32> for Array {}

impl Simd for Portable {
    type Vector = Array;
    const SPEEDS_UP_SEARCH: bool = false;

    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn vector(self, lanes: Lanes) -> Array {
        Array(lanes)
    }

    #[inline(always)]
    fn join(self, low: [u32; 4], high: [u32; 4]) -> Array {
        Array(cast([low, high]))
    }

    fn packing(self, set: u8) -> Array {
        let mut lanes = (0..LANES as u32).filter(|lane| set >> lane & 1 == 1);
        Array(from_fn(|_| lanes.next().unwrap_or(0)))
    }
}

impl Vector for Array {
    #[inline(always)]
    fn lanes(self) -> Lanes {
        self.0
    }

    fn equals(self, other: Self) -> Self {
        Array(from_fn(|lane| u32::from(self.0[lane] == other.0[lane]).wrapping_neg()))
    }

    fn exceeds(self, other: Self) -> Self {
        Array(from_fn(|lane| u32::from(self.0[lane] as i32 > other.0[lane] as i32).wrapping_neg()))
    }

    fn signs(self) -> u8 {
        self.0.iter().rfold(0, |later, lane| later << 1 | (lane >> 31) as u8)
    }

    fn select(self, choices: [Self; 2]) -> Self {
        Array(from_fn(|lane| choices[self.0[lane] as usize >> 31].0[lane]))
    }

    fn permute(self, indexes: Self) -> Self {
        Array(indexes.0.map(|index| self.0[index as usize % LANES]))
    }

    #[inline(always)]
    fn shuffle_bytes(self, indexes: Self) -> Self {
        let (bytes, indexes): ([u8; 32], [u8; 32]) = (cast(self.0), cast(indexes.0));
        Array(cast::<[u8; 32], _>(from_fn(|at| {
            bytes[at / 16 * 16 + usize::from(indexes[at] % 16)]
        })))
    }

    fn weighted_ones(self, [low, high]: [u32; 2]) -> Self {
        Array(self.0.map(|lane| (lane << 16).count_ones() * low + (lane >> 16).count_ones() * high))
    }

    #[inline(always)]
    fn ones_by_pair(self) -> Self {
        Array(cast(cast::<_, [u64; 4]>(self.0).map(|pair| [pair.count_ones(), 0])))
    }

    fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        from_fn(|lane| Array(rows.map(|row| row.0[lane])))
    }
}
