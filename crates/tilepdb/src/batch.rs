//! The one runner of batches.
//!
//! One thread reads ahead, workers take one item at a time, so none waits behind a hard one, and the
//! calling thread hands on the results. The threads wake each other once for many items while there is
//! a backlog, and at once when there is none, so a conversation over pipes works. The workers are not
//! the solver's pool, which must stay free to build tables and to help with the last hard boards.
//!
//! Invariant: the items and the results that wait are each bounded in bytes.

use crate::{Error, Options, Result};
use std::any::Any;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const READ_AHEAD: usize = 1 << 20;
/// Results that may wait for an earlier one, or for a slow reader of the output.
const BACKLOG: usize = 32 << 20;
/// Results that are worth waking the calling thread for. Fewer wait for its next tick.
const WORTH_WAKING: usize = 512 << 10;
const TICK: Duration = Duration::from_millis(20);
/// How long a worker that has caught up with a stream lets new items gather.
const GATHERING: Duration = Duration::from_micros(500);
/// The bytes that each item and each result is charged, on top of its measured size.
const OVERHEAD: usize = 512;
/// So few items are read before the work starts, which spares a thread.
const FEW_ITEMS: usize = 256;
/// The most items that are prepared together.
const GROUP: usize = 256;
/// As much as a main thread has, for the sake of a user's heuristic.
const STACK: usize = 8 << 20;

type Prepare<'a, T, P> = Option<&'a (dyn Fn(&[T], &Options) -> Vec<Option<P>> + Sync)>;

/// Works on a stream of items of type `T` in parallel, and hands on results of type `U`.
///
/// For searches, get one from [`Solver::batch`](crate::Solver::batch), which knows how many of them
/// may run at once. It reads only about a megabyte ahead and holds only some tens of megabytes of
/// results, so the stream may be of any length.
///
/// ```
/// use tilepdb::{Error, Goal, Options, RandomBoards, Solver};
///
/// let solver = Solver::builder().heuristic("manhattan").open()?;
/// let random = RandomBoards::new("2x3".parse()?, &Goal::Last, 1)?;
/// let mut longest = 0;
/// solver.batch().run(
///     0..1000,
///     &Options::default(),
///     |number, options| Ok::<_, Error>(solver.solve_with(&random.uniform(number), options)?.length()),
///     |lengths| Ok(longest = lengths.into_iter().flatten().fold(longest, u32::max)),
/// )?;
/// assert_eq!(longest, 21);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Batch<T, U> {
    threads: usize,
    in_order: bool,
    item_bytes: fn(&T) -> usize,
    result_bytes: fn(&U) -> usize,
}

impl<T, U> Batch<T, U> {
    /// A batch on so many threads, or on one if that is 0. Its results come in the items' order.
    pub fn new(threads: usize) -> Self {
        Batch { threads: threads.max(1), in_order: true, item_bytes: |_| 0, result_bytes: |_| 0 }
    }

    /// Whether the results come in the items' order, or else as they are finished.
    pub fn in_order(self, in_order: bool) -> Self {
        Batch { in_order, ..self }
    }

    /// Tells it roughly how many bytes an item and a result hold on the heap. By default both are
    /// taken to be small, and the bound on its memory is then a bound on their number.
    pub fn heap_bytes(self, item_bytes: fn(&T) -> usize, result_bytes: fn(&U) -> usize) -> Self {
        Batch { item_bytes, result_bytes, ..self }
    }
}

impl<T: Send + 'static, U: Send + 'static> Batch<T, U> {
    /// Calls `work` for each item, and gives the results to `emit`, several at a time.
    ///
    /// `work` runs on the batch's threads. It gets `options` with a cancellation that also covers the
    /// end of the batch, and should pass them on to the solver. `emit` runs on the calling thread.
    /// It is also called with no results, many times a second, so it can draw progress or give up.
    /// `items` is read on a thread that is not waited for, so it may block on a terminal or a pipe,
    /// unless its `size_hint` promises at most 256 items.
    ///
    /// The first error of `work`, in the items' order, ends the batch once the items before it are
    /// done. On that and on cancelling, every finished result is still emitted, even after a gap, and
    /// then the error is returned. An error of `emit` ends the batch at once. A panic in any of the
    /// three reaches the caller. No call of `work` outlives this one.
    pub fn run<E: From<Error> + Send + 'static>(
        self,
        items: impl Iterator<Item = T> + Send + 'static,
        options: &Options,
        work: impl Fn(T, &Options) -> Result<U, E> + Sync,
        emit: impl FnMut(Vec<U>) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = |item, _: Option<()>, options: &Options| work(item, options);
        self.start(items, options, None, work, emit)
    }

    /// [`Batch::run`], where several items that are waiting first go to `prepare` together. What that gives for an item, if
    /// anything, comes to `work` with it. No item waits for others to arrive. See [`Solver::solve_easy`](crate::Solver::solve_easy).
    pub fn run_prepared<P: Send + 'static, E: From<Error> + Send + 'static>(
        self,
        items: impl Iterator<Item = T> + Send + 'static,
        options: &Options,
        prepare: impl Fn(&[T], &Options) -> Vec<Option<P>> + Sync,
        work: impl Fn(T, Option<P>, &Options) -> Result<U, E> + Sync,
        emit: impl FnMut(Vec<U>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.start(items, options, Some(&prepare), work, emit)
    }

    fn start<P: Send + 'static, E: From<Error> + Send + 'static>(
        self,
        items: impl Iterator<Item = T> + Send + 'static,
        options: &Options,
        prepare: Prepare<T, P>,
        work: impl Fn(T, Option<P>, &Options) -> Result<U, E> + Sync,
        mut emit: impl FnMut(Vec<U>) -> Result<(), E>,
    ) -> Result<(), E> {
        let cannot_start =
            |error| Error::Settings(format!("cannot start the threads; try fewer: {error}"));
        let count = items.size_hint().1.unwrap_or(usize::MAX);
        let (threads, pipe) = (self.threads.min(count), Arc::new(Pipe::new(self)));
        if count <= FEW_ITEMS {
            pipe.read(items, usize::MAX);
        } else {
            let reader = Arc::clone(&pipe);
            thread::Builder::new()
                .spawn(move || reader.read(items, READ_AHEAD))
                .map_err(cannot_start)?;
        }
        let is_closed = AtomicBool::new(false);
        let is_cancelled = || is_closed.load(Ordering::Relaxed) || options.is_cancelled();
        let emitted = thread::scope(|scope| {
            let start = |_| {
                let worker = thread::Builder::new().stack_size(STACK);
                worker
                    .spawn_scoped(scope, || {
                        pipe.work(prepare, &work, &options.cancel(&is_cancelled))
                    })
                    .map(drop)
            };
            let started =
                (0..threads).try_for_each(start).map_err(|error| E::from(cannot_start(error)));
            let emitted = caught(|| started.and_then(|()| pipe.emit(options, &mut emit)));
            pipe.lock().closed = true;
            is_closed.store(true, Ordering::Relaxed);
            pipe.workers.notify_all();
            pipe.reader.notify_one();
            emitted
        });
        let is_complete = emitted.map_err(Failure::raise)?;

        let mut state = pipe.lock();
        let mut rest = std::mem::take(&mut state.ready);
        rest.extend(state.waiting.drain(..).flatten().map(|(result, _)| result));
        let failure = state.failure.take();
        drop(state);
        emit(rest)?;
        match failure {
            Some((_, failure)) => Err(failure.raise()),
            None if is_complete => Ok(()),
            None => Err(Error::Cancelled.into()),
        }
    }

    /// [`Batch::run`], with all the results collected.
    pub(crate) fn map(
        self,
        items: impl Iterator<Item = T> + Send + 'static,
        options: &Options,
        work: impl Fn(T, &Options) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let mut all = Vec::new();
        let collect = |results| {
            all.extend(results);
            Ok(())
        };
        self.run(items, options, work, collect).map(|()| all)
    }
}

enum Failure<E> {
    Error(E),
    Panic(Box<dyn Any + Send>),
}

impl<E> Failure<E> {
    fn raise(self) -> E {
        match self {
            Failure::Error(error) => error,
            Failure::Panic(panic) => resume_unwind(panic),
        }
    }
}

/// Holds a panic back until the other threads have stopped, or they would wait for ever.
fn caught<R, E>(call: impl FnOnce() -> Result<R, E>) -> Result<R, Failure<E>> {
    catch_unwind(AssertUnwindSafe(call)).map_err(Failure::Panic)?.map_err(Failure::Error)
}

/// What the threads of a batch share.
#[derive_where::derive_where(Default)]
struct State<T, P, U, E> {
    items: VecDeque<(T, usize)>,
    /// The items that `prepare` has seen, by number. They are already in `working`.
    prepared: VecDeque<(u64, T, Option<P>)>,
    /// The results from number `first` on that wait for an earlier one; `None` is still at work.
    waiting: VecDeque<Option<(U, usize)>>,
    ready: Vec<U>,
    /// The earliest item that failed.
    failure: Option<(u64, Failure<E>)>,
    item_bytes: usize,
    input_ended: bool,
    first: u64,
    taken: u64,
    ready_bytes: usize,
    /// The bytes of `waiting` and `ready`.
    result_bytes: usize,
    /// The numbers of the items at work, in order.
    working: VecDeque<u64>,
    idle_workers: usize,
    reader_waits: bool,
    emitter_waits: bool,
    closed: bool,
}

struct Pipe<T, P, U, E> {
    batch: Batch<T, U>,
    state: Mutex<State<T, P, U, E>>,
    reader: Condvar,
    workers: Condvar,
    emitter: Condvar,
}

impl<T, P, U, E> Pipe<T, P, U, E> {
    fn new(batch: Batch<T, U>) -> Self {
        let (state, reader, workers, emitter) = Default::default();
        Pipe { batch, state, reader, workers, emitter }
    }

    fn lock(&self) -> MutexGuard<'_, State<T, P, U, E>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, items: impl Iterator<Item = T>, ahead: usize) {
        let read = caught(|| {
            for item in items {
                let bytes = OVERHEAD + (self.batch.item_bytes)(&item);
                let mut state = self.lock();
                state.items.push_back((item, bytes));
                state.item_bytes += bytes;
                if state.idle_workers > 0 {
                    state.idle_workers -= 1;
                    self.workers.notify_one();
                }
                state.reader_waits = state.item_bytes >= ahead;
                let state =
                    self.reader.wait_while(state, |state| state.reader_waits && !state.closed);
                if state.is_ok_and(|state| state.closed) {
                    break;
                }
            }
            Ok(())
        });
        let mut state = self.lock();
        state.input_ended = true;
        if let Err(error) = read {
            state.failure.get_or_insert((u64::MAX, error));
        }
        self.emitter.notify_one();
    }

    fn work(
        &self,
        prepare: Prepare<T, P>,
        work: &impl Fn(T, Option<P>, &Options) -> Result<U, E>,
        options: &Options,
    ) {
        let (mut state, mut since_waiting) = (self.lock(), 0);
        while !state.closed {
            let may_start = state.failure.is_none() && state.result_bytes < BACKLOG;
            let is_idle = match state.prepared.front() {
                Some((next, ..)) => {
                    state.result_bytes >= BACKLOG && state.working.front() != Some(next)
                }
                None => state.items.is_empty() || !may_start,
            };
            if (is_idle || state.ready_bytes >= WORTH_WAKING) && state.emitter_waits {
                state.emitter_waits = false;
                self.emitter.notify_one();
            }
            if is_idle {
                // If several items came in a row, more are probably on their way. A short sleep lets them gather, where
                // waking this worker for each one would slow the thread that reads them.
                if std::mem::take(&mut since_waiting) > 1 && !state.input_ended {
                    drop(state);
                    thread::sleep(GATHERING);
                    state = self.lock();
                    continue;
                }
                // The thread that wakes a worker decrements this count, so that it is woken only once.
                state.idle_workers += 1;
                state = self.workers.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            let (count, first) = ((state.items.len() / self.batch.threads).min(GROUP), state.taken);
            let (number, item, prepared) = match (state.prepared.pop_front(), prepare) {
                (Some(prepared), _) => prepared,
                (None, Some(prepare)) if count > 1 => {
                    let items = Vec::from_iter((0..count).filter_map(|_| self.take(&mut state)));
                    drop(state);
                    let prepared = caught(|| Ok(prepare(&items, options)));
                    state = self.lock();
                    state.add_prepared(first, items, prepared);
                    // Any worker may take these, so that none waits behind a hard one.
                    state.idle_workers = 0;
                    self.workers.notify_all();
                    continue;
                }
                _ => (
                    first,
                    self.take(&mut state).expect("a worker that is not idle has an item"),
                    None,
                ),
            };
            since_waiting += 1u64;
            drop(state);
            let result = caught(|| work(item, prepared, options));
            state = self.lock();
            state.finish(&self.batch, number, result);
        }
    }

    /// The next item, which gets the next number.
    fn take(&self, state: &mut State<T, P, U, E>) -> Option<T> {
        let (item, bytes) = state.items.pop_front()?;
        state.item_bytes -= bytes;
        if state.reader_waits && state.item_bytes <= READ_AHEAD / 2 {
            state.reader_waits = false;
            self.reader.notify_one();
        }
        state.working.push_back(state.taken);
        state.taken += 1;
        if self.batch.in_order {
            state.waiting.push_back(None);
        }
        Some(item)
    }

    /// Hands on results until the batch is over. Returns whether every item has been worked on.
    fn emit(
        &self,
        options: &Options,
        emit: &mut impl FnMut(Vec<U>) -> Result<(), E>,
    ) -> Result<bool, E> {
        loop {
            let mut state = self.lock();
            if state.ready.is_empty() || state.idle_workers == 0 && state.ready_bytes < WORTH_WAKING
            {
                state.emitter_waits = !state.is_complete();
                let waited = self.emitter.wait_timeout_while(state, TICK, |state| {
                    state.emitter_waits && !state.is_complete()
                });
                state = waited.unwrap_or_else(PoisonError::into_inner).0;
            }
            let has_failed =
                |(failed, _): &(u64, _)| state.working.iter().all(|number| number > failed);
            if state.is_complete()
                || options.is_cancelled()
                || state.failure.as_ref().is_some_and(has_failed)
            {
                return Ok(state.is_complete());
            }
            let batch = std::mem::take(&mut state.ready);
            if state.result_bytes >= BACKLOG && !batch.is_empty() {
                state.idle_workers = 0;
                self.workers.notify_all();
            }
            state.result_bytes -= std::mem::take(&mut state.ready_bytes);
            drop(state);
            emit(batch)?;
        }
    }
}

impl<T, P, U, E> State<T, P, U, E> {
    fn is_complete(&self) -> bool {
        self.input_ended && self.items.is_empty() && self.working.is_empty()
    }

    /// Queues a group whose first item has this number.
    fn add_prepared(
        &mut self,
        first: u64,
        items: Vec<T>,
        prepared: Result<Vec<Option<P>>, Failure<E>>,
    ) {
        let prepared = prepared.unwrap_or_else(|panic| {
            self.failure.get_or_insert((first, panic));
            Vec::new()
        });
        let mut later = self.prepared.split_off(self.prepared.partition_point(|it| it.0 < first));
        let mut prepared = prepared.into_iter();
        let numbered = (first..).zip(items);
        self.prepared
            .extend(numbered.map(|(number, item)| (number, item, prepared.next().flatten())));
        self.prepared.append(&mut later);
    }

    fn finish(&mut self, batch: &Batch<T, U>, number: u64, result: Result<U, Failure<E>>) {
        self.working
            .binary_search(&number)
            .into_iter()
            .for_each(|place| _ = self.working.remove(place));
        let result = match result {
            Ok(result) => result,
            Err(error) => {
                if self.failure.as_ref().is_none_or(|&(failed, _)| number < failed) {
                    self.failure = Some((number, error));
                }
                return;
            }
        };
        let bytes = OVERHEAD + size_of::<U>() + (batch.result_bytes)(&result);
        self.result_bytes += bytes;
        if !batch.in_order {
            self.ready.push(result);
            self.ready_bytes += bytes;
            return;
        }
        self.waiting[(number - self.first) as usize] = Some((result, bytes));
        while let Some((result, bytes)) = self.waiting.pop_front_if(|slot| slot.is_some()).flatten()
        {
            self.first += 1;
            self.ready.push(result);
            self.ready_bytes += bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::AtomicU64;

    #[test]
    fn work_goes_on_behind_a_stuck_item_until_the_backlog_is_full() {
        let (finished, room) = (AtomicU64::new(0), (BACKLOG >> 20) as u64);
        let work = |item: u64, _: &Options| {
            if item == 0 {
                // The limit only turns a hang into a failure.
                let started = std::time::Instant::now();
                while finished.load(Ordering::SeqCst) < room && started.elapsed().as_secs() < 60 {
                    thread::yield_now();
                }
                thread::sleep(3 * TICK);
                assert_eq!(finished.load(Ordering::SeqCst), room);
            }
            finished.fetch_add(1, Ordering::SeqCst);
            Ok(item)
        };
        let batch = Batch::new(2).heap_bytes(|_| 0, |_| 1 << 20);
        let results = batch.map(0..10_000, &Options::default(), work).unwrap();
        assert!(results.into_iter().eq(0..10_000));
    }

    #[test]
    fn the_earliest_error_is_returned_after_the_results_before_it() {
        let mut emitted = Vec::new();
        let work = |item: u32, _: &Options| {
            if item % 500 == 499 { Err(Error::settings(item)) } else { Ok(item) }
        };
        let emit = |results: Vec<u32>| {
            emitted.extend(results);
            Ok(())
        };
        assert_eq!(
            Batch::new(4).run(0..5000, &Options::default(), work, emit),
            Err(Error::settings(499))
        );
        assert!(emitted[..499].iter().copied().eq(0..499));
    }

    #[test]
    fn each_item_gets_its_own_preparation_and_none_waits_behind_a_stuck_one() {
        let (finished, mut all) = (AtomicU64::new(0), Vec::new());
        let prepare =
            |items: &[u64], _: &Options| Vec::from_iter(items.iter().map(|&it| Some(2 * it)));
        let work = |item: u64, double: Option<u64>, _: &Options| {
            let started = std::time::Instant::now();
            while item == 0 && finished.load(Ordering::SeqCst) < 199 {
                assert!(started.elapsed().as_secs() < 60, "the other items were held up");
                thread::yield_now();
            }
            finished.fetch_add(1, Ordering::SeqCst);
            Ok::<_, Error>((item, double))
        };
        let emit = |results| {
            all.extend(results);
            Ok(())
        };
        Batch::new(2).run_prepared(0..200, &Options::default(), prepare, work, emit).unwrap();
        assert!(all.iter().map(|it| it.0).eq(0..200));
        assert!(all.iter().all(|&(item, double)| double.is_none_or(|it| it == 2 * item)));
        assert!(all.iter().filter(|it| it.1.is_some()).count() > 190);
    }

    #[test]
    #[should_panic(expected = "in the work")]
    fn a_panic_reaches_the_caller() {
        let work =
            |item: u32, _: &Options| if item == 7 { panic!("in the work") } else { Ok(item) };
        drop(Batch::new(2).map(0..1000, &Options::default(), work));
    }
}
