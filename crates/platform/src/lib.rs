//! All that depends on the processor or the operating system. No other crate asks which it is on.
//!
//! This crate is internal to `tilepdb` and changes without notice.

pub mod cpu;
#[cfg(feature = "system")]
pub mod files;
#[cfg(feature = "system")]
pub mod lock;
#[cfg(feature = "system")]
pub mod memory;
pub mod pages;
#[cfg(feature = "system")]
pub mod replace;
#[cfg(feature = "system")]
pub mod signals;
pub mod simd;

/// How much memory this process may still take.
#[cfg(not(feature = "system"))]
pub mod memory {
    /// With no system to ask, only a small address space is a known limit.
    pub fn available() -> Option<u64> {
        (usize::BITS < 64).then_some(isize::MAX as u64)
    }
}
