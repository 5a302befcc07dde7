//! Works on a stream of items in parallel, and hands on the results in batches.
//!
//! One thread reads ahead, workers take one item at a time, so none waits behind a hard one, and the
//! calling thread emits. The threads wake each other once for many items while there is a backlog,
//! and at once when there is none, so a conversation over pipes works.
//!
//! Invariant: the items and the results that wait are each bounded in bytes.

use super::records::Value;
use super::signals;
use anyhow::{Context, Result, anyhow};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const READ_AHEAD: usize = 1 << 20;
/// Results that may wait for an earlier one, or for a slow reader of the output.
const BACKLOG: usize = 32 << 20;
/// Results that are worth waking the emitter for. Fewer wait for its next tick.
const BATCH: usize = 512 << 10;
const TICK: Duration = Duration::from_millis(20);
/// What any item or result is taken to cost beyond its [`Load`].
const OVERHEAD: usize = 512;
/// As much as a main thread has, since some searches recurse.
const STACK: usize = 8 << 20;

/// What an item or a result holds on the heap. `impl Load for T {}` does for small ones.
pub trait Load {
    /// The bytes, roughly.
    fn bytes(&self) -> usize {
        0
    }
}

impl Load for u64 {}

impl Load for Vec<Value<'_>> {
    fn bytes(&self) -> usize {
        size_of_val(self.as_slice())
    }
}

impl<A: Load, B: Load> Load for (A, B) {
    fn bytes(&self) -> usize {
        self.0.bytes() + self.1.bytes()
    }
}

/// The order of the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// That of the items.
    Input,
    /// As they are finished.
    Finished,
}

struct State<T, U> {
    items: VecDeque<(T, usize)>,
    item_bytes: usize,
    input_ended: bool,
    /// The results from number `first` on that wait for an earlier one; `None` is still at work.
    waiting: VecDeque<Option<(U, usize)>>,
    first: u64,
    taken: u64,
    ready: Vec<U>,
    ready_bytes: usize,
    /// The bytes of `waiting` and `ready`.
    result_bytes: usize,
    /// The earliest item that failed.
    failure: Option<(u64, anyhow::Error)>,
    /// The numbers of the items at work.
    working: Vec<u64>,
    idle_workers: usize,
    reader_waits: bool,
    emitter_waits: bool,
    closed: bool,
}

struct Pipe<T, U> {
    state: Mutex<State<T, U>>,
    reader: Condvar,
    workers: Condvar,
    emitter: Condvar,
}

/// Runs `work` on each item, on `threads` plain threads, and gives the results to `emit`, which
/// should write and flush them. `emit` is also called with none, many times a second.
///
/// An error of `work` ends the run once the items before it are done. On that, on an error of `emit`
/// and on Ctrl-C, [`signals::cancel_flag`] is set for `work` to see, every finished result is still
/// emitted, gaps or not, and the run returns an error.
pub fn run<T: Load + Send + 'static, U: Load + Send + 'static>(
    threads: usize,
    order: Order,
    items: impl Iterator<Item = T> + Send + 'static,
    work: impl Fn(T) -> Result<U> + Sync,
    mut emit: impl FnMut(Vec<U>) -> Result<()>,
) -> Result<()> {
    let cancel = signals::cancel_flag();
    let pipe = Arc::new(Pipe::new());
    // Not joined: it may be blocked on a terminal or a pipe when the run ends.
    let reader = Arc::clone(&pipe);
    thread::Builder::new().spawn(move || reader.read(items)).context("cannot start a thread")?;
    let emitted = thread::scope(|scope| {
        let start = |_| {
            let worker = thread::Builder::new().stack_size(STACK);
            worker.spawn_scoped(scope, || pipe.work(order, &work)).map(drop)
        };
        let started = (0..threads.max(1)).try_for_each(start);
        let started = started.context("cannot start the threads; try a lower --threads");
        let emitted = started.and_then(|()| unwound(|| pipe.emit(&mut emit)));
        let mut state = pipe.lock();
        state.closed = true;
        if !state.working.is_empty() {
            cancel.store(true, Ordering::Relaxed);
        }
        pipe.workers.notify_all();
        pipe.reader.notify_one();
        emitted
    });
    let ending = emitted?;
    let mut state = pipe.lock();
    let mut rest = std::mem::take(&mut state.ready);
    rest.extend(state.waiting.drain(..).flatten().map(|(result, _)| result));
    let failure = state.failure.take().map(|(_, error)| error);
    drop(state);
    emit(rest)?;
    match ending {
        Ending::Complete => Ok(()),
        Ending::Failed(error) => Err(error),
        Ending::Cancelled => Err(failure.unwrap_or_else(|| tilepdb::Error::Cancelled.into())),
    }
}

enum Ending {
    Complete,
    Failed(anyhow::Error),
    Cancelled,
}

/// A panic, which has printed its message, as an error: the other threads must not wait for ever.
fn unwound<R>(call: impl FnOnce() -> Result<R>) -> Result<R> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| Err(anyhow!("an internal fault")))
}

impl<T: Load, U: Load> Pipe<T, U> {
    fn new() -> Self {
        let state = State {
            items: VecDeque::new(),
            item_bytes: 0,
            input_ended: false,
            waiting: VecDeque::new(),
            first: 0,
            taken: 0,
            ready: Vec::new(),
            ready_bytes: 0,
            result_bytes: 0,
            failure: None,
            working: Vec::new(),
            idle_workers: 0,
            reader_waits: false,
            emitter_waits: false,
            closed: false,
        };
        let (reader, workers, emitter) = Default::default();
        Pipe { state: Mutex::new(state), reader, workers, emitter }
    }

    fn lock(&self) -> MutexGuard<'_, State<T, U>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, items: impl Iterator<Item = T>) {
        let read = unwound(|| {
            for item in items {
                let bytes = OVERHEAD + item.bytes();
                let mut state = self.lock();
                state.items.push_back((item, bytes));
                state.item_bytes += bytes;
                if state.idle_workers > 0 {
                    state.idle_workers -= 1;
                    self.workers.notify_one();
                }
                state.reader_waits = state.item_bytes >= READ_AHEAD;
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

    fn work(&self, order: Order, work: &impl Fn(T) -> Result<U>) {
        let mut state = self.lock();
        while !state.closed {
            let may_start = state.failure.is_none() && state.result_bytes < BACKLOG;
            let next = state.items.pop_front_if(|_| may_start);
            if (next.is_none() || state.ready_bytes >= BATCH) && state.emitter_waits {
                state.emitter_waits = false;
                self.emitter.notify_one();
            }
            let Some((item, bytes)) = next else {
                // Whoever wakes a worker counts it off, so that it is woken only once.
                state.idle_workers += 1;
                state = self.workers.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            state.item_bytes -= bytes;
            if state.reader_waits && state.item_bytes <= READ_AHEAD / 2 {
                state.reader_waits = false;
                self.reader.notify_one();
            }
            let number = state.taken;
            state.taken += 1;
            state.working.push(number);
            if order == Order::Input {
                state.waiting.push_back(None);
            }
            drop(state);
            let result = unwound(|| work(item));
            state = self.lock();
            state.finish(order, number, result);
        }
    }

    fn emit(&self, emit: &mut impl FnMut(Vec<U>) -> Result<()>) -> Result<Ending> {
        loop {
            let mut state = self.lock();
            if state.ready.is_empty() || state.idle_workers == 0 && state.ready_bytes < BATCH {
                state.emitter_waits = !state.is_complete();
                let waited = self.emitter.wait_timeout_while(state, TICK, |state| {
                    state.emitter_waits && !state.is_complete()
                });
                state = waited.unwrap_or_else(PoisonError::into_inner).0;
            }
            if signals::cancelled() {
                return Ok(Ending::Cancelled);
            }
            let State { failure, working, .. } = &mut *state;
            let due = |(failed, _): &mut (u64, _)| working.iter().all(|number| number > failed);
            if let Some((_, error)) = failure.take_if(due) {
                state.closed = true;
                return Ok(Ending::Failed(error));
            }
            if state.is_complete() {
                return Ok(Ending::Complete);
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

impl<T, U: Load> State<T, U> {
    fn is_complete(&self) -> bool {
        self.input_ended && self.items.is_empty() && self.working.is_empty()
    }

    fn finish(&mut self, order: Order, number: u64, result: Result<U>) {
        self.working.retain(|&other| other != number);
        let result = match result {
            Ok(result) => result,
            Err(error) => {
                if self.failure.as_ref().is_none_or(|&(failed, _)| number < failed) {
                    self.failure = Some((number, error));
                }
                return;
            }
        };
        let bytes = OVERHEAD + result.bytes();
        self.result_bytes += bytes;
        if order == Order::Finished {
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

    struct Megabyte(u64);

    impl Load for Megabyte {
        fn bytes(&self) -> usize {
            1 << 20
        }
    }

    #[test]
    fn work_goes_on_behind_a_stuck_item_until_the_backlog_is_full() {
        let (finished, room) = (AtomicU64::new(0), (BACKLOG >> 20) as u64);
        let work = |item: u64| {
            if item == 0 {
                while finished.load(Ordering::SeqCst) < room {
                    thread::yield_now();
                }
                thread::sleep(3 * TICK);
                assert_eq!(finished.load(Ordering::SeqCst), room);
            }
            finished.fetch_add(1, Ordering::SeqCst);
            Ok(Megabyte(item))
        };
        let mut results = Vec::new();
        let emit = |batch: Vec<Megabyte>| {
            results.extend(batch.iter().map(|result| result.0));
            Ok(())
        };
        run(2, Order::Input, 0..10_000, work, emit).unwrap();
        assert!(results.into_iter().eq(0..10_000));
    }
}
