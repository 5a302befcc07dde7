//! Where a solver gets its tables and automata: from those that are open, from its folder, or by building them.

#[cfg(feature = "system")]
pub mod file;
#[cfg(feature = "system")]
pub mod folder;
mod memory;
#[cfg(feature = "system")]
mod provide;

pub use memory::MemoryTables;

use crate::threads::Threads;
use crate::{Board, Error, Metric, Options, PartialGoal, Result};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, TryLockError};
use std::time::Duration;
use tilepdb_builder::{buildable, check_memory};
use tilepdb_formats::text::{goal_name, shell_word};
use tilepdb_formats::units::show_bytes;
use tilepdb_puzzle::metric_name;
use tilepdb_search::heuristic::Plan;
use tilepdb_table::{Contents, Indexes, Subject};

/// Which missing tables may be built. An automaton always may, and under `Never` it is not stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    Never,
    /// Those that take seconds.
    Quick,
    /// All that fit the machine.
    Any,
}

impl Policy {
    /// Fails unless a missing table may be built. `place` is where it was looked for.
    fn check(self, subject: Subject, place: impl FnOnce() -> Result<String>) -> Result<()> {
        let cost = buildable(subject).map_err(Error::of_build)?;
        if self == Policy::Any
            || self == Policy::Quick && cost.quick
            || matches!(subject, Subject::Automaton(..))
        {
            return Ok(());
        }
        Err(Error::Tables(format!(
            "the {subject} ({}) is not in {}",
            show_bytes(cost.file_bytes),
            place()?
        )))
    }
}

/// Where the tables of a solver are kept.
#[derive(Clone)]
pub(crate) enum Place {
    /// In a solver's settings `None` is the default folder. In a store it means that none was found.
    Folder(Option<PathBuf>),
    Memory(MemoryTables),
}

/// The tables of one solver, and the threads that build them.
pub(crate) struct Store {
    pub threads: Threads,
    pub clock: fn() -> Duration,
    place: Place,
    open: MemoryTables,
    indexes: Indexes,
    /// Held by the caller whose tables are being opened or built. The pool's threads must not take it, since
    /// work stealing may give one of them a second build in the middle of the first.
    turn: Mutex<()>,
    build_times: Mutex<HashMap<Subject, Duration>>,
    tidied: std::sync::Once,
}

impl Store {
    pub fn new(place: Place, threads: Threads, clock: fn() -> Duration) -> Store {
        let open = if let Place::Memory(tables) = &place {
            tables.clone()
        } else {
            MemoryTables::default()
        };
        let (indexes, turn, build_times) = Default::default();
        Store {
            threads,
            clock,
            place,
            open,
            indexes,
            turn,
            build_times,
            tidied: std::sync::Once::new(),
        }
    }

    /// The path of its folder, if it has one.
    pub fn path(&self) -> Option<&Path> {
        if let Place::Folder(path) = &self.place { path.as_deref() } else { None }
    }

    /// The file in which it keeps a subject, or would.
    pub fn path_of(&self, subject: Subject) -> Option<PathBuf> {
        Some(self.path()?.join(subject.file_name()))
    }

    /// Whether a subject can be had without a build.
    pub fn has(&self, subject: Subject) -> bool {
        self.open.get(subject).is_some() || self.path_of(subject).is_some_and(|path| path.exists())
    }

    /// Whether what it builds is kept for later runs.
    pub fn can_store(&self) -> bool {
        #[cfg(feature = "system")]
        if let Some(path) = self.path() {
            return tilepdb_platform::files::can_write_in(path);
        }
        false
    }

    /// How long this store took to build a table, if it did.
    pub fn build_time(&self, subject: &Subject) -> Option<Duration> {
        self.build_times.lock().unwrap_or_else(PoisonError::into_inner).get(subject).copied()
    }

    /// The contents of a subject, which stay open. A damaged file is refused, whatever the policy. `command` is the one
    /// that builds it.
    pub fn get(
        &self,
        subject: Subject,
        policy: Policy,
        command: &str,
        options: &Options,
    ) -> Result<Contents> {
        let provide = || {
            #[cfg(feature = "system")]
            if matches!(self.place, Place::Folder(_)) {
                return self.provide(subject, policy, command, options);
            }
            policy.check(subject, || {
                Ok(format!("memory; insert the file that this builds: {command}"))
            })?;
            self.build(subject, options, |_| Ok(())).map(Arc::new)
        };
        let open = || self.open.get(subject).map(Ok);
        open().unwrap_or_else(|| {
            self.in_turn(options, || {
                open().unwrap_or_else(|| Ok(self.open.keep(subject, provide()?)))
            })
        })
    }

    /// Runs work on all the threads, once no other caller is doing so.
    pub fn in_turn<T: Send>(
        &self,
        options: &Options,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let _turn = options.wait_for(Duration::from_millis(2), || {
            Some(self.turn.try_lock()).filter(|it| !matches!(it, Err(TryLockError::WouldBlock)))
        })?;
        if options.is_cancelled() { Err(Error::Cancelled) } else { self.threads.install(work) }
    }

    /// Refuses at once unless each of these can be built in the free memory, and all of them fit on the disk.
    pub fn check_room(&self, subjects: &[Subject]) -> Result<()> {
        subjects.iter().try_for_each(|&subject| check_memory(subject)).map_err(Error::of_build)?;
        #[cfg(feature = "system")]
        self.check_disk(subjects)?;
        Ok(())
    }

    /// Builds a subject, and gives it to `save` as a part of the same task.
    fn build(
        &self,
        subject: Subject,
        options: &Options,
        save: impl FnOnce(&Contents) -> Result<()>,
    ) -> Result<Contents> {
        check_memory(subject).map_err(Error::of_build)?;
        let started = (self.clock)();
        let contents = options.as_task(&format!("building {subject}"), |control| {
            let contents =
                tilepdb_builder::build(subject, &self.indexes, control).map_err(Error::of_build)?;
            save(&contents).map(|()| contents)
        })?;
        let time = (self.clock)().saturating_sub(started);
        self.build_times.lock().unwrap_or_else(PoisonError::into_inner).insert(subject, time);
        Ok(contents)
    }
}

/// The `pdb-build` command for a heuristic's tables, ready to paste into a shell.
pub(crate) fn build_command(
    heuristic: &str,
    goal: &Board,
    (metric, partial): (Metric, &PartialGoal),
    folder: Option<&Path>,
) -> String {
    let (size, goal) = (goal.size().to_string(), goal_name(goal));
    let folder = folder.map(Path::to_string_lossy);
    let words = ["pdb-build", heuristic, "--size", &size, "--goal", &goal].into_iter();
    let words = words.chain(
        ["--metric", metric_name(metric)].into_iter().filter(|_| metric != Metric::SingleTile),
    );
    let optional =
        [("--only", partial.only()), ("--alike", partial.alike()), ("--tables", folder.as_deref())];
    let words = words
        .chain(optional.into_iter().filter_map(|(flag, value)| Some([flag, value?])).flatten());
    Vec::from_iter(words.map(shell_word)).join(" ")
}

/// The same for a heuristic that was resolved for this goal.
pub(crate) fn plan_command(plan: &Plan, goal: &Board, folder: Option<&Path>) -> String {
    build_command(
        plan.name(),
        goal,
        (plan.costs().metric(), &plan.goal_test().partial_goal(goal)),
        folder,
    )
}

#[cfg(test)]
mod tests {
    use crate::{Board, Error, MemoryTables, Options, Solver};
    use std::sync::atomic::{AtomicU32, Ordering};

    #[test]
    fn a_wait_for_another_threads_build_can_be_cancelled() {
        let solver = Solver::builder().tables_in_memory(&MemoryTables::default()).open().unwrap();
        let (board, asked) =
            (Board::new("2x2".parse().unwrap(), [1, 2, 0, 3]).unwrap(), AtomicU32::new(0));
        let _building = solver.store.turn.lock().unwrap();
        let is_cancelled = || asked.fetch_add(1, Ordering::Relaxed) > 5;
        assert_eq!(
            solver.solve_with(&board, &Options::default().cancel(&is_cancelled)),
            Err(Error::Cancelled)
        );
    }
}
