//! What a search gets from its caller: the terms of one call, and all that needs an operating system.

use crate::error::refuse;
use crate::heuristic::{Plan, Pool, TableSet};
use crate::{Result, Stop};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tilepdb_puzzle::{Board, Metric, Move, Problem, Size};
use tilepdb_table::Automaton;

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

/// The calling thread's part of some work. It is passed a function `recruit(n)`, which starts up to n helpers on idle cores.
pub type Lead<'a> = &'a mut dyn FnMut(&dyn Fn(usize));

/// The caller's tables, clock, threads and checkpoint. By default it has none of them. Any thread of the search may
/// call it.
pub trait Host: Sync {
    /// The [tables](Plan::subjects) of a heuristic that was resolved for this goal.
    fn tables(&self, _plan: &Plan, _goal: &Board) -> Result<TableSet> {
        Ok(TableSet::default())
    }

    /// The automaton that prunes the duplicate paths of up to `depth` moves.
    fn automaton(&self, size: Size, _metric: Metric, _depth: usize) -> Result<Arc<Automaton>> {
        refuse(format!("there is no automaton for {size}"))
    }

    /// The tables from which an adaptive heuristic chooses, or none if they cannot be had. The clock stands still
    /// while they are built, unless the search gives the time that it has left for that.
    fn pool(&self, _pool: Pool, _time_left: Option<Duration>) -> Result<TableSet> {
        Ok(TableSet::default())
    }

    /// The time since any fixed moment.
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    /// Asked every few thousand nodes whether to stop.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// Is told how a long search is going, if [`Control::is_watched`].
    fn report(&self, _progress: Progress) {}

    /// Is told the best solution of an anytime search and its lower bound, if [`Control::is_watched`]. They may repeat.
    fn report_best(&self, _moves: &[Move], _lower_bound: u32) {}

    /// The most bytes that a beam, or a search that remembers its boards, may hold. It is asked once the tables are open.
    fn memory_limit(&self) -> u64 {
        u64::MAX
    }

    /// Is told that the memory limit has made a beam narrower than it would be.
    fn note_narrowed_beam(&self) {}

    /// The last checkpoint of this board, if there is one.
    fn load_checkpoint(&self) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// Replaces that checkpoint. The search goes on whether or not this succeeds.
    fn save_checkpoint(&self, _bytes: Vec<u8>) {}

    /// Runs `lead` on the calling thread, and `help` on each core that it asks for. It returns once all have ended.
    fn with_helpers(&self, _help: &(dyn Fn() + Sync), lead: Lead) {
        lead(&|_| ());
    }

    /// Whether other work needs the helpers' cores.
    fn is_oversubscribed(&self) -> bool {
        false
    }
}

impl Host for () {}

/// Everything about one call other than the board, the heuristic and the search.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// The caller's tables, clock, threads and checkpoint.
    pub host: &'a dyn Host,
    /// What the solution and the checkpoints call the heuristic.
    pub heuristic: &'a str,
    /// Whether the user left the choice of the heuristic to the solver.
    pub is_auto: bool,
    /// Whether an easy board may be solved without the heuristic's tables.
    pub may_skip_tables: bool,
    /// The longest search, without the opening of its tables.
    pub time_limit: Option<Duration>,
    /// The time by the host's clock from which that counts. The engine sets it.
    pub started: Duration,
    /// The most nodes to generate.
    pub node_limit: Option<u64>,
    /// Whether the host wants reports of progress.
    pub is_watched: bool,
    /// Whether the host keeps a checkpoint for this board.
    pub has_checkpoint: bool,
    /// Search only this share of one bound.
    pub share: Option<Share>,
    /// What is known about a board that is next to one whose length is known.
    pub neighbour: Option<Neighbour>,
    /// Whether to find every first move of a shortest solution.
    pub best_moves: bool,
    /// The most shortest solutions to list, if they are wanted.
    pub solutions: Option<usize>,
}

impl<'a> Control<'a> {
    /// A search for one solution, with no limit.
    pub fn new(host: &'a dyn Host) -> Control<'a> {
        Control {
            host,
            heuristic: "",
            is_auto: false,
            may_skip_tables: false,
            time_limit: None,
            started: Duration::ZERO,
            node_limit: None,
            is_watched: false,
            has_checkpoint: false,
            share: None,
            neighbour: None,
            best_moves: false,
            solutions: None,
        }
    }

    /// The same, with its time counted from now.
    pub(crate) fn restarted(&self) -> Control<'a> {
        Control { started: self.host.now(), ..*self }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.host.now().saturating_sub(self.started)
    }

    /// The same for a step of the search, which has neither reports nor a checkpoint.
    pub(crate) fn inner(&self) -> Control<'a> {
        Control { is_watched: false, has_checkpoint: false, ..*self }
    }

    /// The same with no limit of time or nodes.
    pub(crate) fn unlimited(&self) -> Control<'a> {
        Control { time_limit: None, node_limit: None, ..*self }
    }

    /// The same once so many nodes of its limit have been spent.
    pub(crate) fn after(&self, nodes: u64) -> Control<'a> {
        Control { node_limit: self.node_limit.map(|limit| limit.saturating_sub(nodes)), ..*self }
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
        self.host.with_helpers(&take_part, &mut |recruit| {
            recruit(helpers);
            take_part();
        });
        failure.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the host of a solution, once that has been replayed.
    pub(crate) fn report_best(&self, problem: &Problem, moves: &[Move], lower_bound: u32) {
        if self.is_watched && problem.is_solved_by(moves) {
            self.host.report_best(moves, lower_bound);
        }
    }

    /// Fails if the search is cancelled or out of time. It reads the clock, so ask every few thousand nodes.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        if self.host.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let is_late = self.time_limit.is_some_and(|limit| self.elapsed() >= limit);
        if is_late { Err(Stop::Time) } else { Ok(()) }
    }
}
