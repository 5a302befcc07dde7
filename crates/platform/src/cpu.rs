//! The processor: its cores, its cache, and the instructions that not every model has.
#![allow(unsafe_code)]

use crate::simd::{Simd, SimdTask, dispatch};

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// How many of so many threads are worth starting, and can be. Far more threads than cores take seconds to
/// start. Under `ulimit -v` they get at most half of what is left, since the rest is for their work.
#[cfg(feature = "system")]
pub fn threads_that_fit(wanted: usize) -> usize {
    /// A thread of the pool and a worker of a batch, each with its stack and with an arena of the allocator.
    const ADDRESS_SPACE: u64 = 2 * ((8 + 64) << 20);
    if wanted <= 2 {
        return wanted;
    }
    let room =
        crate::memory::address_space_left().map_or(u64::MAX, |left| left / 2 / ADDRESS_SPACE);
    wanted.min((2 * cores()).max(64)).min(room.try_into().unwrap_or(usize::MAX).max(2))
}

/// Calls `work`, and also gives the processor time that the calling thread spent on it.
#[cfg(feature = "system")]
pub fn thread_time_of<T>(work: impl FnOnce() -> T) -> (T, std::time::Duration) {
    let started = cpu_time::ThreadTime::now();
    (work(), started.elapsed())
}

/// The processor's model, its architecture and the operating system, for a report.
#[cfg(feature = "system")]
pub fn describe() -> String {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim().to_owned());
    let brand = brand.filter(|brand| !brand.is_empty()).unwrap_or_else(|| "unknown".to_owned());
    format!("{brand} ({}, {})", std::env::consts::ARCH, std::env::consts::OS)
}

/// Calls `work`, compiled for the best instructions that the processor has. Scalar code gains from
/// the one that counts bits. Mark `work` `#[inline(always)]`, or it is compiled without them.
#[inline(always)]
pub fn with_best_instructions<R>(work: impl FnOnce() -> R) -> R {
    struct Scalar<F>(F);
    impl<R, F: FnOnce() -> R> SimdTask for Scalar<F> {
        type Output = R;

        #[inline(always)]
        fn run<S: Simd>(self, _: S) -> R {
            self.0()
        }
    }
    dispatch(Scalar(work))
}

/// Starts to load the cache line of any address, so that the miss overlaps with other work.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it is only a hint, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the same holds for every 64-bit ARM.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(readonly, nostack, preserves_flags));
    }
}
