//! The threads of one iteration. The board's own thread leads: it hires helpers, reports progress
//! and writes the checkpoint, between steps of its own.

use super::checkpoint::Checkpoint;
use super::ledger::{Ledger, Place, Stage, Unit};
use super::{Forest, Walker};
use crate::{Control, Outcome, Progress, SearchError, Stop};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tilepdb_puzzle::Problem;

/// Nodes between looks at the clock and the ledger: about a millisecond.
const STEP: u64 = 1 << 15;
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// A kill loses at most the sum of these two.
const SAVE_UNIT_EVERY: Duration = Duration::from_secs(2);
const CHECKPOINT_EVERY: Duration = Duration::from_secs(15);
/// A search that meets a limit sooner is not worth a file.
const WORTH_KEEPING: Duration = Duration::from_secs(1);

/// Reads and writes the checkpoint of one search.
pub(super) struct Keeper<'a> {
    path: Option<&'a Path>,
    problem: &'a Problem,
    search: String,
    started: Instant,
    written: Instant,
}

impl<'a> Keeper<'a> {
    pub fn new(path: Option<&'a Path>, problem: &'a Problem, search: String) -> Keeper<'a> {
        let now = Instant::now();
        Keeper { path, problem, search, started: now, written: now }
    }

    pub fn error(&self, cause: impl ToString) -> SearchError {
        let path = self.path.map(Path::to_path_buf).unwrap_or_default();
        SearchError::Checkpoint { path, cause: cause.to_string() }
    }

    /// Brings `outcome` up to the checkpoint, and gives the place inside its iteration. From the
    /// checkpoint of another search of this board, only the proved bound carries over.
    pub fn load(&self, outcome: &mut Outcome) -> Result<Option<Place>, SearchError> {
        let bytes = match self.path.map(std::fs::read) {
            None => return Ok(None),
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Some(read) => read.map_err(|error| self.error(error))?,
        };
        let refuse =
            |cause: &str| self.error(format!("{cause}; remove it to start the board anew"));
        let saved = Checkpoint::decode(&bytes).map_err(refuse)?;
        if !saved.is_for(self.problem) {
            return Err(refuse("it is for another board or goal"));
        }
        outcome.lower_bound = outcome.lower_bound.max(self.problem.round_up(saved.lower_bound));
        if saved.search != self.search {
            return Ok(None);
        }
        outcome.iterations = saved.iterations;
        Ok(Some(saved.place))
    }

    fn write(&mut self, outcome: &Outcome, place: Place) -> Result<(), SearchError> {
        let Some(path) = self.path else { return Ok(()) };
        let bytes = Checkpoint::new(self.problem, &self.search, outcome, place).encode();
        self.written = Instant::now();
        tilepdb_table::replace_file(path, &bytes).map_err(|error| self.error(error))
    }
}

/// What the threads of one iteration read.
pub(super) struct Shift<'a> {
    pub forest: &'a dyn Forest,
    pub control: &'a Control<'a>,
    /// The iterations before this one.
    pub outcome: &'a Outcome,
    pub unit_of: &'a (dyn Fn(usize) -> usize + Sync),
    pub bound: u32,
}

/// What they write.
struct Books {
    ledger: Ledger,
    stop: Option<Stop>,
    unreadable: bool,
}

struct Desk {
    books: Mutex<Books>,
    changed: Condvar,
}

impl Desk {
    fn lock(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Wakes the leader when a thread leaves, and ends the iteration if it left by a panic.
struct Leaving<'a>(&'a Desk);

impl Drop for Leaving<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().stop = Some(Stop::Cancelled);
        }
        self.0.changed.notify_all();
    }
}

impl Shift<'_> {
    /// Runs the iteration until its result is known or it is stopped.
    pub fn work(
        &self,
        ledger: Ledger,
        keeper: &mut Keeper,
        profile: &[u64],
    ) -> Result<(Ledger, Option<Stop>), SearchError> {
        let books = Mutex::new(Books { ledger, stop: None, unreadable: false });
        let desk = &Desk { books, changed: Condvar::new() };
        match self.control.crew {
            None => self.lead(desk, keeper, profile, || ()),
            Some(crew) => crew.pool().in_place_scope(|scope| {
                self.lead(desk, keeper, profile, || {
                    while let Some(seat) = crew.hire() {
                        scope.spawn(move |_| {
                            let _held = (seat, Leaving(desk));
                            self.search(&mut *self.forest.walker(), desk, || !crew.is_crowded());
                        });
                    }
                })
            }),
        }?;
        let mut books = desk.lock();
        if books.unreadable {
            return Err(keeper.error("it does not fit this search"));
        }
        let verdict = books.ledger.verdict();
        let answered = verdict.exhausted || verdict.solution.is_some() && books.stop.is_none();
        let worthwhile =
            books.stop == Some(Stop::Cancelled) || keeper.started.elapsed() >= WORTH_KEEPING;
        if !answered && worthwhile {
            keeper.write(self.outcome, books.ledger.place())?;
        }
        let stop = books.stop.filter(|_| !books.ledger.is_closed());
        Ok((std::mem::replace(&mut books.ledger, Ledger::new(0, 0, None)), stop))
    }

    fn lead(
        &self,
        desk: &Desk,
        keeper: &mut Keeper,
        profile: &[u64],
        hire: impl Fn(),
    ) -> Result<(), SearchError> {
        let _leaving = Leaving(desk);
        let (mut walker, mut result) = (self.forest.walker(), Ok(()));
        let mut reported = Instant::now();
        let mut chores = || {
            let books = desk.lock();
            let (now, ledger) = (Instant::now(), &books.ledger);
            let progress = (now >= reported + REPORT_EVERY).then(|| Progress {
                bound: self.bound,
                done: Some(ledger.done(profile)),
                generated: self.outcome.counts().generated.saturating_add(ledger.generated()),
            });
            let due = keeper.path.is_some() && now >= keeper.written + CHECKPOINT_EVERY;
            let (place, has_work) = (due.then(|| ledger.place()), ledger.has_work());
            drop(books);
            if has_work {
                hire();
            }
            if let Some(progress) = progress {
                reported = now;
                self.control.progress.inspect(|report| report(progress));
            }
            if let Some(Err(error)) = place.map(|place| keeper.write(self.outcome, place)) {
                (result, desk.lock().stop) = (Err(error), Some(Stop::Cancelled));
            }
            true
        };
        loop {
            chores();
            self.search(&mut *walker, desk, &mut chores);
            let books = desk.lock();
            if books.stop.is_some() || books.ledger.is_closed() {
                return result;
            }
            if !books.ledger.has_work() {
                drop(desk.changed.wait_timeout(books, REPORT_EVERY));
            }
        }
    }

    /// Searches units for as long as there are any and `stay`, asked between steps, says so.
    fn search(&self, walker: &mut dyn Walker, desk: &Desk, mut stay: impl FnMut() -> bool) {
        loop {
            let mut books = desk.lock();
            let taken = if books.stop.is_none() { books.ledger.take() } else { None };
            drop(books);
            let Some((turn, unit)) = taken else { return };
            if !self.search_unit(walker, turn, unit, desk, &mut stay) {
                return;
            }
        }
    }

    /// Returns whether the thread should take another unit.
    fn search_unit(
        &self,
        walker: &mut dyn Walker,
        turn: usize,
        Unit { mut tally, stage }: Unit,
        desk: &Desk,
        stay: &mut impl FnMut() -> bool,
    ) -> bool {
        walker.start((self.unit_of)(turn), self.bound, self.control.share.is_none());
        if matches!(&stage, Stage::Saved(bytes) if !walker.resume(bytes)) {
            let mut books = desk.lock();
            (books.unreadable, books.stop) = (true, Some(Stop::Cancelled));
            return false;
        }
        let mut saved = Instant::now();
        loop {
            let mut step = walker.advance(STEP);
            let solved = step.solution.as_ref().is_some_and(|m| m.len() <= self.bound as usize);
            tally.add(step.counts, step.solution.take());
            // The ledger holds the node limit, which it can apply in the order of the units.
            let (stays, stop) = (stay(), self.control.stop(0).filter(|&stop| stop != Stop::Nodes));
            let mut books = desk.lock();
            books.stop = books.stop.or(stop);
            let matters = books.ledger.note(turn, &step);
            let goes_on = stays && books.stop.is_none();
            if step.finished || solved {
                books.ledger.record(turn, Unit { tally, stage: Stage::Finished }, false);
                return goes_on;
            }
            let leaves = !(matters && goes_on);
            if leaves || self.control.checkpoint.is_some() && saved.elapsed() >= SAVE_UNIT_EVERY {
                let unit = Unit { tally: tally.clone(), stage: Stage::Saved(walker.save()) };
                books.ledger.record(turn, unit, leaves);
                saved = Instant::now();
            }
            if leaves {
                return goes_on;
            }
        }
    }
}
