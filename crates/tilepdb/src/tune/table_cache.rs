//! Heuristics made ready in memory. Invariant: nothing is written to the folder of tables.

use crate::{Board, Error, Metric, Options, Result, Size, Solver};
use std::sync::Arc;
use tilepdb_builder::{BuildControl, build_automaton, build_table, cost};
use tilepdb_search::heuristic::{Plan, TableSet};
use tilepdb_search::{Engine, Host, SearchError};
use tilepdb_table::{Automaton, Contents, Subject, Table, TableKey};

/// Every candidate prunes with the same automaton, and this one takes only milliseconds to make.
const AUTOMATON_DEPTH: usize = 10;
/// What a table may take beyond its estimate, since memory is mapped in huge pages.
const SLACK_BYTES: u64 = 2 << 20;

pub struct TableCache<'a> {
    solver: &'a Solver,
    goal: &'a Board,
    automaton: Arc<Automaton>,
    /// The tables in memory, the one used last at the end.
    tables: Vec<Arc<Table>>,
    /// The most bytes of tables that are kept for later.
    memory: u64,
}

/// Gives an engine these tables and this automaton.
struct Given(TableSet, Arc<Automaton>);

impl Host for Given {
    fn tables(&self, _: &Plan, _: &Board) -> Result<TableSet, SearchError> {
        Ok(self.0.clone())
    }

    fn automaton(&self, _: Size, _: Metric, _: usize) -> Result<Arc<Automaton>, SearchError> {
        Ok(self.1.clone())
    }
}

/// The most memory that a table holds, with its index.
pub fn weight(key: &TableKey) -> u64 {
    cost(Subject::Table(*key)).memory_bytes.saturating_add(SLACK_BYTES)
}

impl<'a> TableCache<'a> {
    pub fn new(solver: &'a Solver, goal: &'a Board, memory: u64) -> Self {
        let automaton = Arc::new(build_automaton(goal.size(), AUTOMATON_DEPTH));
        TableCache { solver, goal, automaton, tables: Vec::new(), memory }
    }

    pub fn engine(&mut self, plan: &Plan, options: &Options) -> Result<Engine> {
        let tables = plan.tables().into_iter().map(|table| self.table(&table.key, options));
        let given = Given(tables.collect::<Result<_>>()?, self.automaton.clone());
        let engine = Engine::new(self.goal.clone(), plan.clone(), None);
        engine.prepare(true, &given).map(|()| engine).map_err(Error::of_search)
    }

    fn table(&mut self, key: &TableKey, options: &Options) -> Result<Arc<Table>> {
        let table = match self.tables.iter().position(|table| table.key() == key) {
            Some(place) => self.tables.remove(place),
            None => {
                self.make_room(key);
                // A stored file that is damaged is no reason to stop: the table can be built.
                let control = BuildControl { cancel: options.cancel, progress: None };
                let opened = self.solver.store.threads.install(|| {
                    match self.solver.store.find(Subject::Table(*key)) {
                        Ok(Some(Contents::Table(table))) => Ok(table),
                        _ => build_table(key, control).map(Arc::new),
                    }
                });
                opened.map_err(Error::of_build)?
            }
        };
        self.tables.push(table.clone());
        Ok(table)
    }

    /// Drops the tables that were used longest ago, other than those that an engine still has.
    fn make_room(&mut self, key: &TableKey) {
        let held = self.tables.iter().map(|table| weight(table.key()));
        let mut needed = held.fold(weight(key), u64::saturating_add);
        self.tables.retain(|table| {
            let goes = needed > self.memory && Arc::strong_count(table) == 1;
            needed -= if goes { weight(table.key()) } else { 0 };
            !goes
        });
    }
}
