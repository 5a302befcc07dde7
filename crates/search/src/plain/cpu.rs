//! Runs a loop with the bit instructions that the build could not assume the processor to have.
#![allow(unsafe_code)]

/// Calls `work`, which must be `#[inline(always)]` to gain anything.
#[inline(always)]
pub fn with_bit_instructions<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        use std::is_x86_feature_detected as has;
        if has!("bmi1") && has!("bmi2") && has!("popcnt") {
            // SAFETY: the features were just detected. Every slide in a table counts bits twice,
            // which takes a dozen instructions each time without them.
            return unsafe { enabled(work) };
        }
    }
    work()
}
