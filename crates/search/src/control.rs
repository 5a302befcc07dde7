//! How a caller limits, watches, shares out and stops the search of one board.

use crate::{SearchError, Stop, ThreadPool};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use tilepdb_puzzle::Move;
use tilepdb_table::Table;

/// The most that one board may cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// When to give up.
    pub deadline: Option<Instant>,
    /// The most nodes to generate.
    pub nodes: Option<u64>,
    /// The most bytes that a beam, or a search that remembers its boards, may hold.
    pub memory: Option<u64>,
}

/// The state of a long search, reported a few times a second.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The bound being searched.
    pub bound: u32,
    /// About how much of this iteration is done, from 0 to 1, where the search can tell.
    pub done: Option<f64>,
    /// Nodes generated so far, in all iterations.
    pub generated: u64,
    /// The length of the shortest solution so far.
    pub upper_bound: Option<u32>,
    /// A forecast of the nodes that would prove that solution shortest.
    pub nodes_left: Option<f64>,
}

/// Share `index` (from 0) of `count` of the subtrees of one bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// The longest solution to look for.
    pub bound: u32,
    /// Which share, from 0.
    pub index: u32,
    /// The number of shares.
    pub count: u32,
}

/// What the search of a board may assume, where that board is one step from another whose length is known.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    /// The step back, which begins no solution of `least_length`.
    pub back: Move,
    /// No solution is shorter.
    pub least_length: u32,
}

/// The tables from which an adaptive heuristic chooses. They are opened when a board first needs them.
pub trait TablePool: Sync {
    /// Opens or builds them. With `None` the search stops, and the caller knows why.
    fn open(&self) -> Option<Vec<Arc<Table>>>;

    /// The time that this has taken, which is added to the deadline.
    fn waited(&self) -> Duration;
}

/// Everything about one search other than the board and the heuristic.
#[derive(Clone, Copy, Default)]
pub struct Control<'a> {
    /// The limits.
    pub limits: Limits,
    /// Asked every few thousand nodes whether to stop.
    pub cancel: Option<&'a (dyn Fn() -> bool + Sync)>,
    /// Called from any thread of the search.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// The file in which a long search keeps its place, and from which it resumes.
    pub checkpoint: Option<&'a Path>,
    /// Is told how each write of that file ended. The search goes on after one that failed.
    pub on_save: Option<&'a (dyn Fn(Result<(), SearchError>) + Sync)>,
    /// Search only this share of one bound.
    pub share: Option<Share>,
    /// What is known about a board that is next to one whose length is known.
    pub neighbour: Option<Neighbour>,
    /// Where a long search finds idle cores.
    pub threads: Option<&'a ThreadPool>,
    /// Where an adaptive heuristic finds more tables. Without it, it keeps to those that it has.
    pub pool: Option<&'a dyn TablePool>,
    /// Is set when the memory limit makes a beam of a series narrower than it would be.
    pub narrowed: Option<&'a AtomicBool>,
    /// Where the search's helper threads add up their processor time, if that is wanted.
    pub cpu_nanos: Option<&'a AtomicU64>,
}

impl Control<'_> {
    /// The time that has gone into opening the pool, and is no part of the search's.
    pub fn waited(&self) -> Duration {
        self.pool.map_or(Duration::ZERO, TablePool::waited)
    }

    /// Calls `work`, and adds the calling thread's processor time to `cpu_nanos`.
    pub fn charged<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(total) = self.cpu_nanos else { return work() };
        let (result, time) = tilepdb_platform::cpu::thread_time_of(work);
        total.fetch_add(time.as_nanos() as u64, Ordering::Relaxed);
        result
    }

    /// Calls `work` for each item, on the calling thread and on any idle cores.
    pub(crate) fn for_each<T: Send, E: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(usize, &mut T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let (helpers, failure) = (items.len().saturating_sub(1), Mutex::new(Ok(())));
        let queue = Mutex::new(items.iter_mut().enumerate());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let take_part = || {
            let done = std::iter::from_fn(next).try_for_each(|(place, item)| work(place, item));
            if done.is_err() {
                *failure.lock().unwrap_or_else(PoisonError::into_inner) = done;
            }
        };
        match self.threads.filter(|_| helpers > 0) {
            None => take_part(),
            Some(pool) => pool.rayon().in_place_scope(|scope| {
                for permit in std::iter::from_fn(|| pool.spare_permit()).take(helpers) {
                    scope.spawn(|_| {
                        self.charged(take_part);
                        drop(permit);
                    });
                }
                take_part();
            }),
        }
        failure.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if the search is cancelled or out of time.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        if self.cancel.is_some_and(|is_cancelled| is_cancelled()) {
            return Err(Stop::Cancelled);
        }
        let late = self.limits.deadline.and_then(|at| Instant::now().checked_duration_since(at));
        if late.is_some_and(|late| late >= self.waited()) { Err(Stop::Time) } else { Ok(()) }
    }

    /// Whether a search that has generated so many nodes must stop. It reads the clock, so ask
    /// every few thousand nodes.
    pub(crate) fn stop(&self, generated: u64) -> Option<Stop> {
        let is_spent = self.limits.nodes.is_some_and(|limit| generated >= limit);
        if is_spent { Some(Stop::Nodes) } else { self.check().err() }
    }
}
