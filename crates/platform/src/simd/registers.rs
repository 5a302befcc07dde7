//! What the instruction sets with vector registers share.

/// Defines methods that are a few instructions on registers.
#[cfg(not(target_feature = "simd128"))]
macro_rules! instructions {
    ($(fn $name:ident($($arguments:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($arguments)*) -> $output {
            // SAFETY: the invariant of the module that uses this.
            unsafe { $body }
        }
    )*};
}

#[cfg(not(target_feature = "simd128"))]
pub(super) use instructions;

/// For each set of lanes, their numbers in order, a byte each.
pub static PACKINGS: [u64; 256] = {
    let (mut packings, mut set) = ([0; 256], 1usize);
    while set < 256 {
        packings[set] = packings[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
        set += 1;
    }
    packings
};
