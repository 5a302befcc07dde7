//! The further tables of an adaptive heuristic, which are opened or built when a board first needs them.

use super::{Search, Solver};
use crate::{Error, Options, Progress, Result};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use tilepdb_builder::{BuildControl, Policy};
use tilepdb_formats::units::counted;
use tilepdb_platform::files;
use tilepdb_search::TablePool;
use tilepdb_search::heuristic::Pool;
use tilepdb_table::{Subject, Table, TableKey};

impl Solver {
    /// The tables of a pool that are not stored.
    fn missing(&self, pool: Pool) -> impl Iterator<Item = TableKey> {
        let is_stored =
            |key| self.store.folder().is_some_and(|it| it.path_of(&Subject::Table(key)).exists());
        pool.tables().into_iter().filter(move |&key| !is_stored(key))
    }

    /// A table of a pool that is not stored, and that this solver may not build.
    pub(super) fn lacking(&self, pool: Pool) -> Option<TableKey> {
        let can_write =
            self.store.folder().is_some_and(|folder| files::can_write_in(folder.path()));
        let may_build = pool == Pool::Small && self.settings.build_missing && can_write;
        if may_build { None } else { self.missing(pool).next() }
    }
}

/// A pool as the search of one board sees it.
pub(super) struct PoolSource<'a> {
    pub solver: &'a Solver,
    pub options: &'a Options<'a>,
    pub pool: Pool,
    /// The command that builds it.
    pub command: &'a str,
    pub deadline: Option<Instant>,
    /// What came of opening it, and how long that took.
    pub opened: OnceLock<(Result<Vec<Arc<Table>>>, Duration)>,
}

impl PoolSource<'_> {
    /// Why it could not be opened, unless the search was only out of time or cancelled.
    pub fn failure(&self) -> Option<Error> {
        self.opened.get()?.0.as_ref().err().filter(|&error| *error != Error::Cancelled).cloned()
    }

    /// Whether the search went on without it, because its tables could not be built on this machine.
    pub fn had_no_room(&self) -> bool {
        self.opened.get().is_some_and(|(tables, _)| tables.as_ref().is_ok_and(Vec::is_empty))
    }

    fn tables(&self, options: &Options) -> Result<Vec<Arc<Table>>> {
        let (solver, _opening) = (self.solver, self.solver.lock_opening(options)?);
        let missing = Vec::from_iter(solver.missing(self.pool).map(Subject::Table));
        if let Err(error) = solver.store.check_room(&missing) {
            if !solver.spec.is_auto() {
                return Err(Error::of_build(error, None));
            }
            options.report(Progress::Warning(&format!("{error}; this board goes on without them")));
            return Ok(Vec::new());
        }
        let (name, mut built) = ("building the tables for hard boards", 0);
        let tables = solver.open_stored(self.command, options, |policy, control| {
            let policy = if self.pool == Pool::Small { policy } else { Policy::Never };
            let open = |key| {
                if missing.contains(&Subject::Table(key)) {
                    let detail = &format!("{built} of {}", counted(missing.len(), "table"));
                    options.report(Progress::Task {
                        name,
                        done: f64::from(built) / missing.len() as f64,
                        detail,
                    });
                    built += 1;
                }
                solver.store.table(&key, policy, BuildControl { progress: None, ..control })
            };
            self.pool.tables().into_iter().map(open).collect()
        });
        options.report(Progress::TaskEnded(name));
        tables
    }
}

impl TablePool for PoolSource<'_> {
    fn open(&self) -> Option<Vec<Arc<Table>>> {
        let open = || {
            // An anytime search has an answer to give, so it keeps to its time limit even during a build.
            let deadline = self.deadline.filter(|_| self.solver.search == Search::Anytime);
            let is_over =
                || self.options.is_cancelled() || deadline.is_some_and(|at| Instant::now() >= at);
            let started = Instant::now();
            let tables = self.tables(&self.options.cancel(&is_over));
            (tables, if deadline.is_some() { Duration::ZERO } else { started.elapsed() })
        };
        self.opened.get_or_init(open).0.clone().ok()
    }

    fn waited(&self) -> Duration {
        self.opened.get().map_or(Duration::ZERO, |opened| opened.1)
    }
}
