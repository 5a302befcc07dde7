//! A batch of the library beside a live interpreter.
//!
//! The work runs on the batch's threads, which never touch Python. The calling thread waits without
//! the GIL, and takes it a few times a second to run signal handlers and to report progress. If either
//! raises, the work is cancelled and has ended before the exception reaches the caller. The exception then has a note
//! for each solution that a search held.

use crate::errors::Failure;
use pyo3::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use tilepdb::{Batch, Board, Options, Progress, Solution};
use tilepdb_formats::units::show_length;

const TICK: Duration = Duration::from_millis(50);

/// Called with the number of items done, and words on any build or long search under way.
pub type Tick = Option<Py<PyAny>>;

/// `work(0)`, `work(1)`, ... for some rows of the caller's batch: all the results in order, or the failure with the lowest number.
pub fn map<T: Send + 'static>(
    py: Python,
    batch: Batch<usize, (usize, T)>,
    job: (Range<usize>, &Board, Tick),
    work: impl Fn(usize, &Options) -> Result<T, Failure> + Sync,
) -> Result<Vec<T>, Failure> {
    map_prepared(py, batch, job, |_, _| Vec::new(), |index, _, options| work(index, options))
}

/// The same, with [`Batch::run_prepared`].
pub fn map_prepared<T: Send + 'static>(
    py: Python,
    batch: Batch<usize, (usize, T)>,
    (rows, goal, tick): (Range<usize>, &Board, Tick),
    prepare: impl Fn(&[usize], &Options) -> Vec<Option<Solution>> + Sync,
    work: impl Fn(usize, Option<Solution>, &Options) -> Result<T, Failure> + Sync,
) -> Result<Vec<T>, Failure> {
    let (start, count, words) = (rows.start, rows.len(), Mutex::new(String::new()));
    let words = || words.lock().unwrap_or_else(PoisonError::into_inner);
    let held = Mutex::new(Vec::new());
    let report = |progress: Progress| {
        *words() = match progress {
            Progress::Search { bound, upper_bound: Some(best), .. } => {
                format!("searching bound {bound}, best {best}")
            }
            Progress::Search { bound, done: Some(done), .. } => {
                format!("searching bound {bound}, {:.0}%", 100.0 * done)
            }
            Progress::Search { bound, .. } => format!("searching bound {bound}"),
            Progress::Task { name, done, .. } => format!("{name}, {:.0}%", 100.0 * done),
            Progress::Best { .. } => return,
            _ => String::new(),
        };
    };
    let (mut all, mut ticked) = (Vec::new(), Instant::now());
    let emit = |finished: Vec<(usize, T)>| {
        if !finished.is_empty() {
            // The words may be about a board that is now finished.
            words().clear();
        }
        all.extend(finished);
        if ticked.elapsed() < TICK {
            return Ok(());
        }
        ticked = Instant::now();
        let shown = words().clone();
        let call = |py: Python| {
            tick.iter().try_for_each(|tick| tick.call1(py, (all.len(), &shown)).map(drop))
        };
        Python::attach(|py| py.check_signals().and_then(|()| call(py))).map_err(Failure::Raised)
    };
    let numbered = |index, easy, options: &Options| {
        let report = |progress: Progress| match progress {
            Progress::Interrupted(solution) => {
                let moves = solution.moves.as_ref().or(solution.upper_bound_moves.as_ref());
                let Some((moves, length)) = moves.zip(solution.length().or(solution.upper_bound))
                else {
                    return;
                };
                let (letters, length) = (
                    String::from_iter(moves.iter().map(|it| it.letter())),
                    show_length(length, solution.metric),
                );
                let row = start + index;
                let note = format!(
                    "row {row}: the best solution so far has {length}; the blank goes {letters}"
                );
                held.lock().unwrap_or_else(PoisonError::into_inner).push(note);
            }
            other => report(other),
        };
        Ok((index, work(index, easy, &options.progress(&report))?))
    };
    let options = Options::default().goal(goal);
    let ended = py.detach(|| {
        batch.in_order(false).run_prepared(0..count, &options, &prepare, numbered, emit)
    });
    if let Err(Failure::Raised(error)) = &ended {
        let notes = held.into_inner().unwrap_or_else(PoisonError::into_inner);
        notes.into_iter().try_for_each(|note| error.add_note(py, note)).map_err(Failure::Raised)?;
    }
    ended?;
    all.sort_unstable_by_key(|(index, _)| *index);
    Ok(all.into_iter().map(|(_, result)| result).collect())
}

/// `work(0)` on the calling thread, which spares a lone board the start of another.
///
/// Signal handlers cannot run meanwhile. So work that lasts a whole tick is cancelled, and the result is
/// `None`. The caller then gives it to [`map`].
pub fn on_this_thread<T: Send>(
    py: Python,
    goal: &Board,
    work: &(impl Fn(usize, &Options) -> Result<T, Failure> + Sync),
) -> Option<Result<T, Failure>> {
    let (started, gave_up) = (Instant::now(), AtomicBool::new(false));
    let is_cancelled = || {
        let is_late = started.elapsed() >= TICK;
        gave_up.fetch_or(is_late, Ordering::Relaxed);
        is_late
    };
    let result = py.detach(|| work(0, &Options::default().goal(goal).cancel(&is_cancelled)));
    (!gave_up.into_inner()).then_some(result)
}
