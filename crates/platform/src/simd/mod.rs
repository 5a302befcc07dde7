//! Vectors of eight 32-bit lanes, for the table builder and the vector search kernel.
//!
//! Code is written once, generic over [`Simd`], and [`dispatch`] runs it with the best instruction
//! set that the processor has. Every set gives the same results. To add one, implement the two
//! traits in a file beside `avx2.rs`, and detect it in [`dispatch`].
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
mod neon;
mod portable;
#[cfg(any(
    target_arch = "x86_64",
    target_feature = "simd128",
    all(target_arch = "aarch64", target_endian = "little", target_feature = "neon")
))]
mod registers;
#[cfg(target_feature = "simd128")]
mod simd128;

pub use portable::Portable;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

/// The lanes of a vector.
pub const LANES: usize = 8;

/// A vector as it is kept in memory.
pub type Lanes = [u32; LANES];

/// An instruction set. A value of the type proves that the processor has it, because only a
/// successful detection makes one. Vectors are made from such a value, so their methods are safe.
pub trait Simd: Copy + Send + Sync + 'static {
    /// Its vectors.
    type Vector: Vector;

    /// Whether the vector kernel of the search is faster with it than the scalar one.
    const SPEEDS_UP_SEARCH: bool;

    /// Calls `work`, compiled with these instructions. Mark it `#[inline(always)]`.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;

    /// The vector of these lanes.
    fn vector(self, lanes: Lanes) -> Self::Vector;

    /// The vector of two halves, which stays in a register.
    fn join(self, low: [u32; LANES / 2], high: [u32; LANES / 2]) -> Self::Vector;

    /// The numbers of the lanes in a set, and then zeros. As the indexes of
    /// [`Vector::permute`] it moves those lanes to the front.
    fn packing(self, set: u8) -> Self::Vector;

    /// The same number in every lane.
    #[inline(always)]
    fn splat(self, number: u32) -> Self::Vector {
        self.vector([number; LANES])
    }

    /// The number that `read` gives for each lane.
    #[inline(always)]
    fn collect(self, read: impl Fn(usize) -> u32) -> Self::Vector {
        self.vector([read(0), read(1), read(2), read(3), read(4), read(5), read(6), read(7)])
    }

    /// In each lane, the four bytes that start at the item of `list` that its index numbers.
    ///
    /// # Safety
    /// All those bytes are in the list.
    #[inline(always)]
    unsafe fn gather<T>(self, list: *const T, indexes: Self::Vector) -> Self::Vector {
        // The gather instruction is no faster on Zen 3, and several times slower on the Intel
        // processors whose microcode guards it.
        let indexes = indexes.lanes();
        // SAFETY: the caller's promise. The volatile read keeps the indexes in memory, from where
        // they are cheaper to take than from a register.
        self.collect(|lane| unsafe {
            let index = std::ptr::read_volatile(&indexes[lane]);
            list.add(index as usize).cast::<u32>().read_unaligned()
        })
    }
}

/// The operators, lane by lane, with `T` on the right. Arithmetic wraps, and a shift by 32 or
/// more gives 0.
pub trait Operators<T>:
    Sized
    + Add<T, Output = Self>
    + Sub<T, Output = Self>
    + Mul<T, Output = Self>
    + BitAnd<T, Output = Self>
    + BitOr<T, Output = Self>
    + BitXor<T, Output = Self>
    + Shl<T, Output = Self>
    + Shr<T, Output = Self>
{
}

/// Eight lanes of 32 bits. A comparison gives a *mask*: all ones in the lanes where it holds.
pub trait Vector: Copy + Operators<Self> + Operators<u32> {
    /// The lanes.
    fn lanes(self) -> Lanes;

    /// The mask of the lanes in which the two are equal.
    fn equals(self, other: Self) -> Self;

    /// The mask of the lanes in which this is the greater, as a signed number.
    fn exceeds(self, other: Self) -> Self;

    /// The set of the lanes whose top bit is one.
    fn signs(self) -> u8;

    /// In each lane, `choices[0]` if the top bit of this vector is zero, else `choices[1]`.
    fn select(self, choices: [Self; 2]) -> Self;

    /// In each lane, the lane of this vector that `indexes` numbers, modulo 8.
    fn permute(self, indexes: Self) -> Self;

    /// In each byte, the byte of the same half of this vector that `indexes` numbers. Every index
    /// must be below 16.
    fn shuffle_bytes(self, indexes: Self) -> Self;

    /// The ones in the low half of each lane times `weights[0]`, plus those in the high half times
    /// `weights[1]`. A weight must be below 2^15.
    fn weighted_ones(self, weights: [u32; 2]) -> Self;

    /// The ones of each pair of lanes in the first of the two, and 0 in the second.
    fn ones_by_pair(self) -> Self;

    /// Lane `j` of row `i` becomes lane `i` of row `j`.
    fn transpose(rows: [Self; LANES]) -> [Self; LANES];
}

/// Work that is compiled once for each instruction set.
pub trait SimdTask {
    /// What it returns.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`, or it is compiled without the instructions.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// Runs a task with the best instruction set that this processor has.
#[inline(always)]
pub fn dispatch<T: SimdTask>(task: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = avx2::Avx2::detect() {
        return simd.enable(
            #[inline(always)]
            || task.run(simd),
        );
    }
    #[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
    return task.run(neon::Neon);
    #[cfg(target_feature = "simd128")]
    return task.run(simd128::Simd128);
    #[cfg(not(any(
        target_feature = "simd128",
        all(target_arch = "aarch64", target_endian = "little", target_feature = "neon")
    )))]
    task.run(Portable)
}

#[cfg(test)]
mod tests {
    use super::*;
    use tilepdb_puzzle::random::Rng;

    /// Every operation, on eight vectors.
    #[derive(Clone, Copy)]
    struct Exercise([Lanes; LANES]);

    impl SimdTask for Exercise {
        type Output = Vec<Lanes>;

        fn run<S: Simd>(self, simd: S) -> Vec<Lanes> {
            let rows @ [a, b, c, ..] = self.0.map(|lanes| simd.vector(lanes));
            let ([low, high], shifts) = (bytemuck::cast::<_, [[u32; 4]; 2]>(self.0[3]), b & 63);
            let mut results = vec![a + b, a - b, a * b, a & b, a | b, a ^ b, a << shifts];
            results.extend([a >> shifts, (a & 1).equals(b & 1), a.exceeds(b), a.select([b, c])]);
            results.extend([a.permute(b), a.shuffle_bytes(b & 0x0f0f_0f0f), a.ones_by_pair()]);
            results.extend([a.weighted_ones([3, 500]), simd.packing(a.signs())]);
            results.extend([simd.join(high, low), a << b, a >> b, a >> 7, a << 32]);
            results.extend(Vector::transpose(rows));
            results.into_iter().map(Vector::lanes).collect()
        }
    }

    #[test]
    fn the_processors_instructions_agree_with_the_portable_ones() {
        let mut rng = Rng::new(2, 0);
        for _ in 0..1000 {
            let exercise =
                Exercise([[(); LANES]; LANES].map(|r| r.map(|()| rng.below(1 << 32) as u32)));
            assert_eq!(dispatch(exercise), exercise.run(Portable));
        }
    }

    #[test]
    fn the_portable_operations_give_the_documented_values() {
        let v = Portable.vector([0, 1, 3, 0x1_0007, 4, 5, 1 << 31, 7]);
        assert_eq!(v.permute(Portable.packing(0b1010_0100)).lanes()[..3], [3, 5, 7]);
        assert_eq!(v.weighted_ones([1, 10]).lanes(), [0, 1, 2, 13, 1, 2, 10, 3]);
        assert_eq!(v.ones_by_pair().lanes(), [1, 0, 6, 0, 3, 0, 4, 0]);
        assert_eq!((v.signs(), v.exceeds(Portable.splat(4)).signs()), (0b100_0000, 0b1010_1000));
        assert_eq!(
            v.shuffle_bytes(Portable.splat(4)).lanes(),
            [1, 1, 1, 1, 0x0404_0405, 0x0404_0405, 0x0404_0405, 0x0404_0405]
        );
    }
}
