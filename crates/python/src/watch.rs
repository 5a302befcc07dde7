//! Long work beside a live interpreter.
//!
//! The work runs on other threads, which never touch Python. The calling thread waits without the
//! GIL, and takes it a few times a second to run signal handlers and to report progress. If either
//! raises, the work is cancelled and has ended before the exception reaches the caller.

use crate::errors::Failure;
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;
use tilepdb::internal::{self, BuildProgress, Progress, Run};
use tilepdb::{Board, Error, Solver};

const TICK: Duration = Duration::from_millis(50);

/// Called with the number of items done, and words on any build or long search under way.
pub type Tick<'py> = Option<Bound<'py, PyAny>>;

/// Who does the work of a batch.
pub struct Workers<'a> {
    pub solver: &'a Solver,
    pub goal: &'a Board,
    /// False where each search may take the whole memory limit.
    pub parallel: bool,
}

#[derive(Default)]
struct Watch {
    cancel: AtomicBool,
    done: AtomicUsize,
    /// The latest words, and the value of `done` for which they hold.
    note: Mutex<(usize, String)>,
}

impl Watch {
    fn note(&self) -> MutexGuard<'_, (usize, String)> {
        self.note.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn say(&self, words: String) {
        *self.note() = (self.done.load(Relaxed), words);
    }

    fn building(&self, build: &BuildProgress) {
        self.say(match build.finished {
            true => String::new(),
            false => format!("building the {}, {:.0}%", build.name, 100.0 * build.done),
        });
    }

    fn searching(&self, search: Progress) {
        let done = search.done.map(|done| format!(", {:.0}%", 100.0 * done));
        self.say(format!("searching bound {}{}", search.bound, done.unwrap_or_default()));
    }

    fn report(&self, py: Python, tick: &Tick) -> PyResult<()> {
        py.check_signals()?;
        let Some(tick) = tick else { return Ok(()) };
        let (done, (said_at, words)) = (self.done.load(Relaxed), self.note().clone());
        tick.call1((done, if said_at == done { &words } else { "" })).map(drop)
    }
}

impl Workers<'_> {
    /// `work(0)`, `work(1)`, ...: all the results in order, or the failure with the lowest number.
    pub fn map<T: Send>(
        &self,
        py: Python,
        count: usize,
        tick: &Tick,
        work: impl Fn(usize, &Run) -> Result<T, Failure> + Sync,
    ) -> PyResult<Vec<T>> {
        let watch = Watch::default();
        let run_all = || {
            let building = |build: &BuildProgress| watch.building(build);
            let searching = |search| watch.searching(search);
            let run = Run {
                goal: Some(self.goal),
                cancel: Some(&watch.cancel),
                progress: Some(&searching),
                build_progress: Some(&building),
                ..Run::default()
            };
            let one = |index| {
                // Quick items never look at the flag themselves.
                if watch.cancel.load(Relaxed) {
                    return Err(Error::Cancelled.into());
                }
                work(index, &run).inspect(|_| _ = watch.done.fetch_add(1, Relaxed))
            };
            match self.parallel {
                true => internal::map_batch(self.solver, count, one),
                false => (0..count).map(one).collect(),
            }
        };
        thread::scope(|scope| {
            // Nothing is sent: the worker's end, even by a panic, closes the channel.
            let (working, mut ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, || {
                let _working = working;
                run_all()
            })?;
            let mut reported = Ok(());
            while reported.is_ok() {
                let ended = &mut ended;
                match py.detach(move || ended.recv_timeout(TICK)) {
                    Err(RecvTimeoutError::Timeout) => reported = watch.report(py, tick),
                    _ => break,
                }
            }
            watch.cancel.store(true, Relaxed);
            let results = py.detach(|| worker.join());
            let results = results.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            reported?;
            Ok(results?)
        })
    }
}
