//! Keeps the searches of one solver within the memory that the process can have.

use crate::{Error, Options, Result};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use tilepdb_platform::memory::available;

/// How often a board that waits asks whether it is cancelled.
const LOOK_EVERY: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(crate) struct Memory {
    state: Mutex<State>,
    freed: Condvar,
    /// What was free when it was first asked. Asking takes longer than an easy board does.
    available: OnceLock<u64>,
}

#[derive(Default)]
struct State {
    /// What the boards at work may come to take.
    reserved: u64,
    /// The number of boards that wait.
    waiting: usize,
}

/// The memory of one board, until this is dropped.
pub(crate) struct Reservation<'a>(&'a Memory, u64);

impl Memory {
    fn available(&self) -> u64 {
        *self.available.get_or_init(|| available().unwrap_or(u64::MAX))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A memory limit, lowered to what there is. Ask once the tables are open.
    pub fn limit(&self, wanted: u64) -> u64 {
        wanted.min(self.available() / 8 * 7)
    }

    /// Waits until a board that may take so many bytes fits beside those at work. They get half of the
    /// memory, since tables may yet be opened. One board may always run, and takes the idle threads.
    pub fn reserve(&self, bytes: u64, options: &Options) -> Result<Reservation<'_>> {
        let mut state = self.state();
        while state.reserved > 0 && state.reserved + bytes > self.available() / 2 {
            state.waiting += 1;
            state = self
                .freed
                .wait_timeout(state, LOOK_EVERY)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
            state.waiting -= 1;
            drop(state);
            if options.is_cancelled() {
                return Err(Error::Cancelled);
            }
            state = self.state();
        }
        state.reserved += bytes;
        Ok(Reservation(self, bytes))
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.reserved -= self.1;
        if state.waiting > 0 {
            self.0.freed.notify_one();
        }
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
