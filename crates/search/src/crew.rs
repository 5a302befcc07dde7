//! Lending idle cores to hard boards.
//!
//! Each board is searched by the thread that asked for it. While fewer threads are at work than
//! the crew has cores, a long search hires helpers from the pool; they leave when boards return.

use rayon::ThreadPool;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A pool of threads, and a count of the cores in use.
#[derive(Debug)]
pub struct Crew {
    pool: ThreadPool,
    busy: AtomicUsize,
}

/// One core in use, until this is dropped.
pub struct Seat<'a>(&'a Crew);

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Crew {
    /// A crew with as many cores as `pool` has threads.
    pub fn new(pool: ThreadPool) -> Crew {
        Crew { pool, busy: AtomicUsize::new(0) }
    }

    /// The pool.
    pub fn pool(&self) -> &ThreadPool {
        &self.pool
    }

    /// Counts the calling thread as at work on a board.
    pub fn join(&self) -> Seat<'_> {
        self.busy.fetch_add(1, Ordering::Relaxed);
        Seat(self)
    }

    pub(crate) fn hire(&self) -> Option<Seat<'_>> {
        let one_more = |busy| (busy < self.pool.current_num_threads()).then_some(busy + 1);
        let hired = self.busy.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more);
        hired.ok().map(|_| Seat(self))
    }

    pub(crate) fn is_crowded(&self) -> bool {
        self.busy.load(Ordering::Relaxed) > self.pool.current_num_threads()
    }
}
