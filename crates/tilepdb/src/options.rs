//! What may differ from one call to the next.

use crate::{Board, Error, Metric, Move, PartialGoal, Result, Solution};
use std::fmt;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tilepdb_builder::BuildControl;
use tilepdb_search::Share;

/// The options of one call, such as [`Solver::solve_with`](crate::Solver::solve_with).
///
/// A [`Solver`](crate::Solver) holds what all its calls share. These borrow what belongs to one.
/// The default changes nothing, and a call ignores the options that do not apply to it: cancelling
/// and progress apply to every call, the goal, the partial goal and the metric to every call that is given a board, and
/// the rest only to solving.
///
/// ```
/// use std::sync::atomic::{AtomicBool, Ordering};
/// use tilepdb::{Board, Error, Goal, Options, Solver};
///
/// let solver = Solver::builder().heuristic("manhattan").open()?;
/// let board = Board::new("2x3".parse()?, [3, 1, 2, 4, 0, 5])?;
/// let goal = Goal::First.board(board.size())?;
/// let stop = AtomicBool::new(false);
/// let is_stopped = || stop.load(Ordering::Relaxed);
/// let options = Options::default().goal(&goal).cancel(&is_stopped);
/// assert_eq!(solver.solve_with(&board, &options)?.length(), Some(2));
///
/// stop.store(true, Ordering::Relaxed);
/// assert_eq!(solver.solve_with(&board, &options), Err(Error::Cancelled));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Options<'a> {
    pub(crate) goal: Option<&'a Board>,
    pub(crate) partial: Option<&'a PartialGoal>,
    pub(crate) metric: Option<Metric>,
    pub(crate) cancel: Option<&'a (dyn Fn() -> bool + Sync)>,
    pub(crate) progress: Option<&'a (dyn Fn(Progress<'_>) + Sync)>,
    pub(crate) checkpoint: Option<&'a Path>,
    pub(crate) share: Option<Share>,
    pub(crate) best_moves: bool,
    pub(crate) solutions: Option<usize>,
    /// Whether the search is a step of other work, so that its solution is not what the caller asked for.
    pub(crate) is_inner: bool,
    /// In place of the solver's.
    pub(crate) node_limit: Option<u64>,
    /// Whether the search is for a row of a comparison. It then never goes without the row's tables, and it measures the
    /// processor time, which would slow the easiest boards of other calls.
    pub(crate) is_compared: bool,
}

/// What a call reports while it works. See [`Options::progress`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A search that has run for a while is still going.
    #[non_exhaustive]
    Search {
        /// The bound that it is searching.
        bound: u32,
        /// About how much of that iteration is done, from 0 to 1, where the search can tell.
        done: Option<f64>,
        /// The nodes generated so far, in all iterations and before any checkpoint.
        generated: u64,
        /// The length of a solution that is known, where the search has looked for one.
        upper_bound: Option<u32>,
        /// A forecast of the nodes that would prove that solution shortest. Finding a shorter one ends
        /// the search sooner.
        nodes_left: Option<f64>,
    },
    /// What an anytime search holds. It is reported whenever the solution or the bound may have improved.
    #[non_exhaustive]
    Best {
        /// The blank's moves, which have been replayed to the goal.
        moves: &'a [Move],
        /// Their length in the metric.
        length: u32,
        /// No solution is shorter than this.
        lower_bound: u32,
    },
    /// Other work has begun or has advanced, such as a build or a row of a comparison.
    #[non_exhaustive]
    Task {
        /// What it is, for people. It is the same in every report of one task.
        name: &'a str,
        /// About how much of its time has passed, from 0 to 1.
        done: f64,
        /// Where it stands, for people.
        detail: &'a str,
    },
    /// The task of this name is over, whether or not it succeeded.
    TaskEnded(&'a str),
    /// A search has been cancelled, and this is what it had come to: its lower bound, and any solution that it
    /// held. The status is [`Limit`](crate::Status::Limit).
    Interrupted(&'a Solution),
    /// Something that the user should be told, though the work goes on.
    Warning(&'a str),
}

impl<'a> Options<'a> {
    /// The board's goal, in place of the solver's. It must be of the board's size.
    pub fn goal(self, goal: &'a Board) -> Self {
        Options { goal: Some(goal), ..self }
    }

    /// What the goal leaves open, in place of the solver's [`only`](crate::SolverBuilder::only) and
    /// [`alike`](crate::SolverBuilder::alike).
    pub fn partial(self, partial: &'a PartialGoal) -> Self {
        Options { partial: Some(partial), ..self }
    }

    /// How lengths are counted, in place of the solver's metric.
    pub fn metric(self, metric: Metric) -> Self {
        Options { metric: Some(metric), ..self }
    }

    /// Ends the call with [`Error::Cancelled`] soon after `is_cancelled`
    /// first returns true.
    ///
    /// It is asked from any thread, up to thousands of times a second, so it must be quick. Once it
    /// has returned true it must go on doing so. Work that is nearly done may still give its answer.
    /// A cancelled build leaves no file, and the solver stays fit for use. An
    /// [anytime](crate::SolverBuilder::anytime) search gives its best solution instead of the error, and the others
    /// report theirs as [`Progress::Interrupted`].
    pub fn cancel(self, is_cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Options { cancel: Some(is_cancelled), ..self }
    }

    /// Is told how long work is going.
    ///
    /// It is called from any thread, perhaps from several at once, and the work waits for it. It must
    /// not call the solver. Quick work reports nothing, and how often a report comes is not promised.
    pub fn progress(self, report: &'a (dyn Fn(Progress<'_>) + Sync)) -> Self {
        Options { progress: Some(report), ..self }
    }

    /// The file in which a long search keeps its place, and from which it goes on if the file exists.
    ///
    /// Only the default search and the anytime one use it. It is replaced several times a minute, on
    /// cancelling, and at a limit that took over a second to reach; an easy board never touches it.
    /// The resumed search
    /// gives the moves and counts of an unbroken one. From the file of another heuristic or share,
    /// only the proved lower bound carries over. A file that is damaged, or is for another board,
    /// goal or metric, is an [`Error::Checkpoint`]. Give each call its own file, and
    /// remove it once the answer is safe. A write that fails does not stop the search: it is a
    /// [`Progress::Warning`], is named in the message of a limit, and is the error of a cancelled call.
    #[cfg(feature = "system")]
    pub fn checkpoint(self, file: &'a Path) -> Self {
        Options { checkpoint: Some(file), ..self }
    }

    /// Looks only for solutions of at most `bound` moves, and only in share `index` (from 0) of
    /// `count` of that search. Only the default search can do this.
    ///
    /// A share without a solution has the status [`Limit`](crate::Status::Limit). No solution is
    /// within the bound if all `count` shares are [`exhausted`](crate::Solution::exhausted), and those
    /// that have a [`split`](crate::Solution::split) have the same one. A solution that a share finds
    /// need not be a shortest one.
    pub fn share(self, bound: u32, index: u32, count: u32) -> Self {
        Options { share: Some(Share { bound, index, count }), ..self }
    }

    /// Whether to fill [`Solution::best_moves`](crate::Solution::best_moves) as well. It needs an
    /// optimal search, and the limits cover both parts.
    pub fn best_moves(self, best_moves: bool) -> Self {
        Options { best_moves, ..self }
    }

    /// Also fills [`Solution::solutions`](crate::Solution::solutions), with at most `cap`. It needs
    /// an optimal search, and the limits cover both parts.
    pub fn shortest_solutions(self, cap: usize) -> Self {
        Options { solutions: Some(cap), ..self }
    }

    /// Only the options that apply to every call, for the steps of some larger work.
    pub(crate) fn general(&self) -> Options<'a> {
        Options {
            cancel: self.cancel,
            progress: self.progress,
            is_inner: true,
            ..Options::default()
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|is_cancelled| is_cancelled())
    }

    /// Repeats an attempt until it gives a value, with pauses that grow to `longest`. Unlike a lock, it can be cancelled.
    pub(crate) fn wait_for<T>(
        &self,
        longest: Duration,
        mut attempt: impl FnMut() -> Option<T>,
    ) -> Result<T> {
        let mut pause = Duration::from_micros(50);
        loop {
            match attempt() {
                Some(value) => return Ok(value),
                None if self.is_cancelled() => return Err(Error::Cancelled),
                None => std::thread::sleep(pause),
            }
            pause = longest.min(2 * pause);
        }
    }

    pub(crate) fn report(&self, progress: Progress) {
        self.progress.inspect(|report| report(progress));
    }

    /// Runs work on one table, and reports it as the task `name`.
    pub(crate) fn as_task<T>(&self, name: &str, work: impl FnOnce(BuildControl) -> T) -> T {
        // The bits of numbers from 0 to 1 are in the order of those numbers.
        let furthest = AtomicU64::new(0);
        let report = |depth: usize, done: f64| {
            let done = done.clamp(0.0, 1.0);
            let done = f64::from_bits(furthest.fetch_max(done.to_bits(), Relaxed)).max(done);
            self.report(Progress::Task { name, done, detail: &format!("depth {depth}") });
        };
        report(0, 0.0);
        let result = work(BuildControl { cancel: self.cancel, progress: Some(&report) });
        self.report(Progress::TaskEnded(name));
        result
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options").field("goal", &self.goal).finish_non_exhaustive()
    }
}
