//! What the inner loops ask of the processor beyond what every build may assume.
#![allow(unsafe_code)]

/// Whether the processor has AVX2, BMI1, BMI2 and POPCNT.
#[inline]
pub fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        use std::is_x86_feature_detected as has;
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")
    }
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Calls `work`, compiled for those instructions if the processor has them. It must be
/// `#[inline(always)]` to gain anything.
#[inline(always)]
pub fn with_best_instructions<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the features were just detected. Every slide in a table counts bits twice,
        // which takes a dozen instructions each time without them.
        return unsafe { enabled(work) };
    }
    work()
}

/// Starts to bring the cache line of any address nearer.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it is only a hint, whatever the address. It
    // lets cache misses overlap with each other and with other work.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
