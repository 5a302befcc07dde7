//! Keeps the searches of one solver within the memory that the process can have.

use crate::{Options, Result};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tilepdb_platform::memory::available;

#[derive(Default)]
pub(crate) struct Memory {
    /// What the boards at work may come to take.
    reserved: AtomicU64,
    /// What was free when it was first asked. Asking takes longer than an easy board does.
    available: OnceLock<u64>,
}

/// The memory of one board, until this is dropped.
pub(crate) struct Reservation<'a>(&'a Memory, u64);

impl Memory {
    fn available(&self) -> u64 {
        *self.available.get_or_init(|| available().unwrap_or(u64::MAX))
    }

    /// A memory limit, lowered to what there is. Ask once the tables are open.
    pub fn limit(&self, wanted: u64) -> u64 {
        wanted.min(self.available() / 8 * 7)
    }

    /// Waits until a board that may take so many bytes fits beside those at work. They get half of the
    /// memory, since tables may yet be opened. One board may always run, and takes the idle threads.
    pub fn reserve(&self, bytes: u64, options: &Options) -> Result<Reservation<'_>> {
        let add = |reserved| {
            (reserved == 0 || reserved + bytes <= self.available() / 2).then_some(reserved + bytes)
        };
        let attempt = || self.reserved.fetch_update(Relaxed, Relaxed, add).ok();
        options.wait_for(Duration::from_millis(5), attempt).map(|_| Reservation(self, bytes))
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.0.reserved.fetch_sub(self.1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_waits_unless_it_fits_or_is_alone() {
        let memory = Memory { available: 100.into(), ..Memory::default() };
        let impatient = &Options::default().cancel(&|| true);
        let large = memory.reserve(1000, impatient).unwrap();
        assert!(memory.reserve(1, impatient).is_err());
        drop(large);
        let _two = [30, 20].map(|bytes| memory.reserve(bytes, impatient).unwrap());
        assert!(memory.reserve(1, impatient).is_err());
    }
}
