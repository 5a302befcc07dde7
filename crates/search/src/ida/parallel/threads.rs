//! The threads of one iteration. The board's own thread leads: between steps of its own search it
//! starts helpers, reports progress and writes the checkpoint.

use super::checkpointer::{Checkpointer, SAVE_SUBTREE_EVERY, misfit};
use super::queue::{Stage, Subtree, WorkQueue};
use super::split::{SubtreeSearch, WorkSplit};
use crate::meter::REPORT_EVERY;
use crate::{Control, Progress, Result, SearchError, Solution, Stop};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// What the threads of one iteration read.
pub struct ParallelIteration<'a> {
    pub split: &'a dyn WorkSplit,
    pub control: &'a Control<'a>,
    /// The iterations before this one.
    pub so_far: &'a Solution,
    pub subtree_at: &'a (dyn Fn(usize) -> usize + Sync),
    pub bound: u32,
    /// The nodes between two looks at the clock and at the queue.
    pub step: u64,
    /// How the work of the previous iteration was spread.
    pub profile: &'a [u64],
    pub outlook: Option<Outlook>,
}

/// What is left of the proof of a known solution, for the progress reports.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub upper_bound: u32,
    /// The forecasts of this iteration, and of all the later ones.
    pub current: f64,
    pub later: Option<f64>,
}

/// What they write.
struct Shared {
    queue: WorkQueue,
    stop: Option<Stop>,
    fault: Option<SearchError>,
}

/// The shared state, and the signal that it has changed.
struct Monitor {
    shared: Mutex<Shared>,
    changed: Condvar,
}

impl Monitor {
    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs one thread's part. An error or a panic in it ends the iteration for all.
    fn guard(&self, part: impl FnOnce() -> Result<()>) {
        struct Leaving<'a>(&'a Monitor);
        impl Drop for Leaving<'_> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    self.0.lock().stop = Some(Stop::Cancelled);
                }
                self.0.changed.notify_all();
            }
        }
        let _leaving = Leaving(self);
        if let Err(fault) = part() {
            let mut shared = self.lock();
            (shared.stop, shared.fault) = (Some(Stop::Cancelled), Some(fault));
        }
    }
}

/// Asked between steps whether the thread should stay.
type Stay<'a> = &'a mut dyn FnMut() -> bool;

impl ParallelIteration<'_> {
    /// Runs the iteration until its result is known or it is stopped.
    pub fn run(
        &self,
        queue: WorkQueue,
        checkpointer: &mut Checkpointer,
    ) -> Result<(WorkQueue, Option<Stop>)> {
        let shared = Mutex::new(Shared { queue, stop: None, fault: None });
        let own_monitor = Monitor { shared, changed: Condvar::new() };
        let monitor = &own_monitor;
        let host = self.control.host;
        let help = || {
            let stay = &mut || !host.is_oversubscribed();
            monitor.guard(|| self.search(&mut *self.split.searcher()?, monitor, stay));
        };
        host.with_helpers(&help, &mut |recruit| {
            monitor.guard(|| self.lead(monitor, checkpointer, recruit))
        });
        let Shared { queue, stop, fault } =
            own_monitor.shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        fault.map_or(Ok(()), Err)?;
        let (result, stop) = (queue.result(), stop.filter(|_| !queue.is_closed()));
        if !result.exhausted && result.solution.is_none() && checkpointer.is_worthwhile(stop) {
            checkpointer.write(self.so_far, queue.save());
        }
        Ok((queue, stop))
    }

    /// `recruit` starts helpers on idle cores.
    fn lead(
        &self,
        monitor: &Monitor,
        saver: &mut Checkpointer,
        recruit: &dyn Fn(usize),
    ) -> Result<()> {
        let (mut searcher, mut reported) = (self.split.searcher()?, self.control.elapsed());
        let mut between_steps = || {
            let shared = monitor.lock();
            let queue = &shared.queue;
            let is_due =
                self.control.is_watched && self.control.elapsed() >= reported + REPORT_EVERY;
            let progress = is_due.then(|| {
                let (done, outlook) = (queue.done(self.profile), self.outlook);
                Progress {
                    bound: self.bound,
                    done: Some(done),
                    generated: self.so_far.counts().generated.saturating_add(queue.generated()),
                    upper_bound: outlook.map(|it| it.upper_bound),
                    nodes_left: outlook.and_then(|it| Some((1.0 - done) * it.current + it.later?)),
                }
            });
            let (iteration, has_work) = (saver.is_due().then(|| queue.save()), queue.has_work());
            drop(shared);
            if has_work {
                recruit(usize::MAX);
            }
            if let Some(progress) = progress {
                reported = self.control.elapsed();
                self.control.host.report(progress);
            }
            iteration.into_iter().for_each(|it| saver.write(self.so_far, it));
            true
        };
        loop {
            between_steps();
            self.search(&mut *searcher, monitor, &mut between_steps)?;
            let shared = monitor.lock();
            if shared.stop.is_some() || shared.queue.is_closed() {
                return Ok(());
            }
            if !shared.queue.has_work() {
                drop(monitor.changed.wait_timeout(shared, REPORT_EVERY));
            }
        }
    }

    /// Searches subtrees for as long as there are any and the thread should stay.
    fn search(
        &self,
        searcher: &mut dyn SubtreeSearch,
        monitor: &Monitor,
        stay: Stay,
    ) -> Result<()> {
        loop {
            let mut shared = monitor.lock();
            let taken = if shared.stop.is_none() { shared.queue.take() } else { None };
            drop(shared);
            let Some((rank, subtree)) = taken else { return Ok(()) };
            if !self.search_subtree(searcher, rank, subtree, monitor, stay)? {
                return Ok(());
            }
        }
    }

    /// Returns whether the thread should take another subtree.
    fn search_subtree(
        &self,
        searcher: &mut dyn SubtreeSearch,
        rank: usize,
        Subtree { mut work, stage }: Subtree,
        monitor: &Monitor,
        stay: Stay,
    ) -> Result<bool> {
        searcher.start((self.subtree_at)(rank), self.bound)?;
        if matches!(&stage, Stage::Saved(bytes) if !searcher.resume(bytes)) {
            return Err(misfit());
        }
        let mut saved = self.control.elapsed();
        loop {
            let step = searcher.advance(self.step)?;
            work.add(step.counts, step.solution);
            // The queue holds the node limit, which it can apply in the order of the subtrees.
            let (stays, stop) = (stay(), self.control.check().err());
            let mut shared = monitor.lock();
            shared.stop = shared.stop.or(stop);
            let matters = shared.queue.note(rank, step.counts);
            let goes_on = stays && shared.stop.is_none();
            if step.finished || work.solution.is_some() {
                shared.queue.record(rank, Subtree { work, stage: Stage::Finished }, false);
                return Ok(goes_on);
            }
            let leaves = !(matters && goes_on);
            if leaves
                || self.control.has_checkpoint
                    && self.control.elapsed() >= saved + SAVE_SUBTREE_EVERY
            {
                let subtree = Subtree { work: work.clone(), stage: Stage::Saved(searcher.save()) };
                shared.queue.record(rank, subtree, leaves);
                saved = self.control.elapsed();
            }
            if leaves {
                return Ok(goes_on);
            }
        }
    }
}
