//! The threads of a solver, shared between its boards.
//!
//! Each board is searched by the thread that asked for it, which holds a permit meanwhile. While
//! there are fewer permits out than threads, a long search takes the spare ones for
//! helper threads. The helpers stop when other boards need the cores again.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use std::sync::atomic::{AtomicUsize, Ordering};
use tilepdb_search::Lead;

/// Some threads, and a count of the cores in use. The default has only the calling thread.
#[derive(Debug, Default)]
pub(crate) struct Threads {
    started: Option<ThreadPool>,
    busy: AtomicUsize,
}

/// One core in use, until this is dropped.
pub(crate) struct Permit<'a>(&'a Threads);

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Ordering::Relaxed);
    }
}

thread_local! {
    /// Makes rayon do this thread's work on this thread, where it would otherwise start threads of its own.
    static ALONE: Option<ThreadPool> = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok();
}

impl Threads {
    /// Starts so many threads, and allows as many permits.
    pub fn start(threads: usize) -> Result<Threads, ThreadPoolBuildError> {
        let started = Some(ThreadPoolBuilder::new().num_threads(threads).build()?);
        Ok(Threads { started, busy: AtomicUsize::new(0) })
    }

    pub fn count(&self) -> usize {
        self.started.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `work` with all the threads, whose helpers stop meanwhile.
    ///
    /// The caller just waits. If it were a thread of the user's own rayon pool, rayon would give it more of that
    /// pool's jobs instead, and they may want a lock that it holds.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let Some(threads) = &self.started else { return ALONE.with(|_| work()) };
        let _permits = Vec::from_iter((0..self.count()).map(|_| self.permit()));
        if rayon::current_thread_index().is_none() {
            return threads.install(work);
        }
        let done = std::thread::scope(|scope| scope.spawn(|| threads.install(work)).join());
        done.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Runs parallel work that belongs to no solver: on rayon's own threads if there is a system, and else on this one.
    pub fn for_no_solver<T>(work: impl FnOnce() -> T) -> T {
        if cfg!(feature = "system") { work() } else { ALONE.with(|_| work()) }
    }

    /// A permit for the calling thread, even if all are out.
    pub fn permit(&self) -> Permit<'_> {
        self.busy.fetch_add(1, Ordering::Relaxed);
        Permit(self)
    }

    fn spare_permit(&self) -> Option<Permit<'_>> {
        let one_more = |busy| (busy < self.count()).then_some(busy + 1);
        let taken = self.busy.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more);
        taken.ok().map(|_| Permit(self))
    }

    /// See [`tilepdb_search::Host::with_helpers`].
    pub fn with_helpers(&self, help: &(dyn Fn() + Sync), lead: Lead) {
        let Some(threads) = &self.started else { return lead(&|_| ()) };
        threads.in_place_scope(|scope| {
            lead(&|most| {
                for permit in std::iter::from_fn(|| self.spare_permit()).take(most) {
                    scope.spawn(move |_| {
                        help();
                        drop(permit);
                    });
                }
            });
        });
    }

    pub fn is_oversubscribed(&self) -> bool {
        self.busy.load(Ordering::Relaxed) > self.count()
    }
}
