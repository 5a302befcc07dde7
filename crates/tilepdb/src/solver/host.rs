//! One board's call of a solver, which gives the engine its tables, clock, threads and checkpoint.

use super::Solver;
use crate::store::{Policy, build_command, plan_command};
use crate::{Board, Error, Metric, Move, Options, Progress, Result, Search, Size};
use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tilepdb_builder::automaton_for;
use tilepdb_formats::units::counted;
use tilepdb_puzzle::Problem;
use tilepdb_search::heuristic::{Plan, Pool, TableSet};
use tilepdb_search::{Engine, Host, Lead, STORED_AUTOMATON, SearchError, beam_bytes};
use tilepdb_table::{Automaton, Contents, Subject};

pub(crate) struct Task<'a> {
    pub solver: &'a Solver,
    pub options: &'a Options<'a>,
    pub board: &'a Board,
    pub goal: Cow<'a, Board>,
    pub problem: Problem,
    /// The heuristic's name, with `auto` resolved.
    pub heuristic: Arc<str>,
    pub engine: Arc<Engine>,
    pub(super) noted: Noted,
}

/// What the host notes during a search.
#[derive(Default)]
pub(super) struct Noted {
    /// Why the last write of the checkpoint failed, if it did.
    unsaved: Mutex<Option<String>>,
    /// Whether the tables for a hard board did not fit this machine.
    pub lacks_pool: AtomicBool,
    /// Whether the free memory made a beam narrower than the settings would have.
    pub lacks_memory: AtomicBool,
    /// The nanoseconds spent on building the pool, which the time limit does not count, and those of processor time.
    waited: AtomicU64,
    pub cpu: AtomicU64,
}

impl Noted {
    pub fn unsaved(&self) -> MutexGuard<'_, Option<String>> {
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Task<'a> {
    pub fn new(solver: &'a Solver, board: &'a Board, options: &'a Options<'a>) -> Result<Task<'a>> {
        let own_goal = || solver.settings.goal.board(board.size()).map(Cow::Owned);
        let (goal, metric) = (
            options.goal.map_or_else(own_goal, |it| Ok(Cow::Borrowed(it)))?,
            solver.metric_of(options),
        );
        let (heuristic, engine) = solver.engine(&goal, options)?;
        let problem = Problem::in_metric(board, &goal, metric)?
            .with_goal_test(engine.plan.goal_test().clone());
        Ok(Task {
            solver,
            options,
            board,
            goal,
            problem,
            heuristic,
            engine,
            noted: Noted::default(),
        })
    }

    /// The command that builds the tables of its heuristic.
    fn command(&self) -> String {
        plan_command(&self.engine.plan, &self.engine.goal, self.solver.store.path())
    }

    fn get(
        &self,
        subject: Subject,
        may_build: bool,
        command: &str,
        options: &Options,
    ) -> Result<Contents, SearchError> {
        let policy = if may_build && self.solver.settings.build_missing {
            Policy::Quick
        } else {
            Policy::Never
        };
        self.solver.store.get(subject, policy, command, options).map_err(for_engine)
    }

    fn about_checkpoint(&self, cause: &str) -> String {
        format!("checkpoint {}: {cause}", self.options.checkpoint.unwrap_or("".as_ref()).display())
    }

    /// An error of the engine, with the file that it is about and its cure.
    pub fn explain(&self, error: SearchError) -> Error {
        match error {
            SearchError::DamagedTable(subject) => {
                let path =
                    subject.and_then(|it| self.solver.store.path_of(it)).filter(|it| it.exists());
                let table = path.map_or(format!("a table of {}", self.heuristic), |it| {
                    it.display().to_string()
                });
                Error::Tables(
                    match subject.is_none_or(|it| self.engine.plan.subjects().contains(&it)) {
                        true => {
                            format!("{table} holds wrong values; run: {} --force", self.command())
                        }
                        false => format!(
                            "{table} holds wrong values; remove it, so that it is built again"
                        ),
                    },
                )
            }
            SearchError::Checkpoint(cause) => Error::Checkpoint(
                self.about_checkpoint(&format!("{cause}; remove it to start the board anew")),
            ),
            other => Error::of_search(other),
        }
    }

    /// Calls `work`, and notes the calling thread's processor time if that is wanted.
    pub(super) fn charged<T>(&self, work: impl FnOnce() -> T) -> T {
        #[cfg(feature = "system")]
        if self.options.is_compared {
            let (result, time) = tilepdb_platform::cpu::thread_time_of(work);
            self.noted.cpu.fetch_add(time.as_nanos() as u64, Relaxed);
            return result;
        }
        work()
    }

    /// Under `auto`, a board goes on without a pool that does not fit this machine.
    fn open_pool(&self, pool: Pool, options: &Options) -> Result<TableSet, SearchError> {
        let (store, tables) = (&self.solver.store, pool.tables().into_iter().map(Subject::Table));
        let missing = Vec::from_iter(tables.clone().filter(|&table| !store.has(table)));
        if let Err(error) = store.check_room(&missing) {
            if !self.solver.spec.is_auto() {
                return Err(for_engine(error));
            } else if !self.noted.lacks_pool.swap(true, Relaxed) {
                options.report(Progress::Warning(&format!(
                    "{error}; this board goes on without them"
                )));
            }
            return Ok(TableSet::default());
        }
        let (name, command) = ("building the tables for hard boards", &self.command());
        let open = |table| {
            if let Some(built) = missing.iter().position(|&it| it == table) {
                let detail = &format!("{built} of {}", counted(missing.len(), "table"));
                options.report(Progress::Task {
                    name,
                    done: built as f64 / missing.len() as f64,
                    detail,
                });
            }
            self.get(table, pool == Pool::Small, command, &Options { progress: None, ..*options })
        };
        let tables = tables.map(open).collect();
        options.report(Progress::TaskEnded(name));
        tables
    }
}

fn for_engine(error: Error) -> SearchError {
    if error == Error::Cancelled {
        SearchError::Cancelled
    } else {
        SearchError::Tables(error.to_string())
    }
}

impl Host for Task<'_> {
    fn tables(&self, plan: &Plan, goal: &Board) -> Result<TableSet, SearchError> {
        let command = &plan_command(plan, goal, self.solver.store.path());
        plan.subjects()
            .into_iter()
            .map(|table| self.get(table, true, command, self.options))
            .collect()
    }

    fn automaton(
        &self,
        size: Size,
        metric: Metric,
        depth: usize,
    ) -> Result<Arc<Automaton>, SearchError> {
        if depth != STORED_AUTOMATON {
            return Ok(Arc::new(automaton_for(metric, size, depth)));
        }
        let is_own = size == self.goal.size();
        // The default search is about to start, and should not run for a while before it learns that its pool is missing.
        if let Some(table) =
            self.engine.plan.pool().filter(|_| is_own).and_then(|it| self.solver.lacking(it))
        {
            self.get(table, false, &self.command(), self.options)?;
        }
        let other = || {
            Some(build_command(
                "none",
                &crate::Goal::Last.board(size).ok()?,
                (metric, &Default::default()),
                self.solver.store.path(),
            ))
        };
        let command = other().filter(|_| !is_own).unwrap_or_else(|| self.command());
        match self.get(Subject::Automaton(size, depth), true, &command, self.options)? {
            Contents::Automaton(automaton) => Ok(automaton),
            _ => unreachable!("contents are filed under their subject"),
        }
    }

    fn pool(&self, pool: Pool, time_left: Option<Duration>) -> Result<TableSet, SearchError> {
        let started = self.now();
        let is_over = || {
            self.is_cancelled()
                || time_left.is_some_and(|left| self.now().saturating_sub(started) >= left)
        };
        let tables = self.open_pool(pool, &self.options.cancel(&is_over));
        if time_left.is_none() {
            self.noted
                .waited
                .fetch_add((self.now().saturating_sub(started)).as_nanos() as u64, Relaxed);
        }
        tables
    }

    fn now(&self) -> Duration {
        (self.solver.store.clock)()
            .saturating_sub(Duration::from_nanos(self.noted.waited.load(Relaxed)))
    }

    fn is_cancelled(&self) -> bool {
        self.options.is_cancelled()
    }

    fn report(&self, progress: tilepdb_search::Progress) {
        let tilepdb_search::Progress { bound, done, generated, upper_bound, nodes_left } = progress;
        self.options.report(Progress::Search { bound, done, generated, upper_bound, nodes_left });
    }

    fn report_best(&self, moves: &[Move], lower_bound: u32) {
        self.options.report(Progress::Best {
            moves,
            length: self.problem.length_of(moves),
            lower_bound,
        });
    }

    fn memory_limit(&self) -> u64 {
        self.solver.memory_limit()
    }

    fn note_narrowed_beam(&self) {
        let for_beams =
            |limit| if self.solver.search == Search::Anytime { limit } else { beam_bytes(limit) };
        let lacks_memory =
            for_beams(self.memory_limit()) < for_beams(self.solver.settings.memory_limit);
        self.noted.lacks_memory.fetch_or(lacks_memory, Relaxed);
    }

    #[cfg(feature = "system")]
    fn load_checkpoint(&self) -> Result<Option<Vec<u8>>, SearchError> {
        match self.options.checkpoint.map(std::fs::read).transpose() {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            read => read.map_err(|error| SearchError::Checkpoint(error.to_string())),
        }
    }

    #[cfg(feature = "system")]
    fn save_checkpoint(&self, bytes: Vec<u8>) {
        let saved = self
            .options
            .checkpoint
            .map(|path| tilepdb_platform::replace::replace_file(path, &bytes));
        let fault = saved
            .and_then(Result::err)
            .map(|it| self.about_checkpoint(&format!("it cannot be written: {it}")));
        let earlier = std::mem::replace(&mut *self.noted.unsaved(), fault.clone());
        if let (Some(fault), None) = (fault, earlier) {
            self.options.report(Progress::Warning(&fault));
        }
    }

    fn with_helpers(&self, help: &(dyn Fn() + Sync), lead: Lead) {
        self.solver.store.threads.with_helpers(&|| self.charged(help), lead);
    }

    fn is_oversubscribed(&self) -> bool {
        self.solver.store.threads.is_oversubscribed()
    }
}
