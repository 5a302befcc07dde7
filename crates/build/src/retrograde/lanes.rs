//! The few operations on a block that depend on the processor. Every form gives the same bits.
#![allow(unsafe_code)]

use super::block::{Block, DISTANCES, Shuffle};

/// Operations on blocks. A value is proof that this processor has their instructions.
pub(super) trait Lanes: Copy {
    /// `into |= shuffle([low, high])`.
    fn merge_shuffled(self, into: &mut Block, low: &[u64; 2], high: &[u64; 2], shuffle: &Shuffle);
}

/// Work that is compiled once for each kind of [`Lanes`]. Mark `run` `#[inline(always)]`.
pub(super) trait Kernel {
    type Output;

    fn run(self, lanes: impl Lanes) -> Self::Output;
}

/// Runs a kernel with the best instructions that this processor has.
pub(super) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the processor has the instructions. They more than double the build's speed.
        return unsafe { avx2::run(kernel) };
    }
    kernel.run(Portable)
}

/// Plain integer operations.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    fn merge_shuffled(self, into: &mut Block, low: &[u64; 2], high: &[u64; 2], shuffle: &Shuffle) {
        let words = [low, high].map(|word| word.map(u64::to_le_bytes));
        for (lane, sources) in shuffle.bytes.as_chunks::<8>().0.iter().enumerate() {
            let bytes = words[lane / 2].as_flattened();
            let mut bits =
                u64::from_le_bytes(sources.map(|source| bytes[usize::from(source % 16)]));
            for (swaps, distance) in shuffle.swaps.iter().zip(DISTANCES) {
                let differing = (bits ^ bits >> distance) & swaps[lane];
                bits ^= differing | differing << distance;
            }
            into[lane] |= bits;
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::{Block, Kernel, Lanes, Shuffle};
    use bytemuck::cast;
    use std::arch::x86_64::*;

    #[derive(Clone, Copy)]
    struct Avx2;

    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Avx2)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn swap<const DISTANCE: i32>(bits: __m256i, swaps: Block) -> __m256i {
        let differing = _mm256_xor_si256(bits, _mm256_srli_epi64::<DISTANCE>(bits));
        let differing = _mm256_and_si256(differing, cast(swaps));
        _mm256_xor_si256(
            _mm256_xor_si256(bits, differing),
            _mm256_slli_epi64::<DISTANCE>(differing),
        )
    }

    impl Lanes for Avx2 {
        #[inline(always)]
        fn merge_shuffled(
            self,
            into: &mut Block,
            low: &[u64; 2],
            high: &[u64; 2],
            shuffle: &Shuffle,
        ) {
            // SAFETY: only `run` makes an `Avx2`, so the processor has these instructions, none
            // of which touches memory. They move 240 entries in a few cycles.
            *into = cast(unsafe {
                let words = _mm256_set_m128i(cast(*high), cast(*low));
                let bits = _mm256_shuffle_epi8(words, cast(shuffle.bytes));
                let [nibbles, pairs, singles] = shuffle.swaps;
                let bits = swap::<1>(swap::<2>(swap::<4>(bits, nibbles), pairs), singles);
                _mm256_or_si256(bits, cast(*into))
            });
        }
    }
}
