//! Tables that are held in memory.

use crate::threads::Threads;
use crate::{Error, Result};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tilepdb_table::{Contents, Subject};

/// Tables in memory, for solvers that have no folder. Its clones share the same tables.
///
/// A solver that is [given these](crate::SolverBuilder::tables_in_memory) touches no file. It adds each table that it
/// builds, so other solvers need not build that again.
///
/// ```
/// use tilepdb::{Board, MemoryTables, Solver};
///
/// let (tables, board) = (MemoryTables::default(), Board::new("2x3".parse()?, [4, 1, 2, 5, 0, 3])?);
/// Solver::builder().tables_in_memory(&tables).open()?.solve(&board)?;
///
/// let copies = MemoryTables::default();
/// for file in tables.to_bytes() {
///     copies.insert(&file)?;
/// }
/// let solver = Solver::builder().tables_in_memory(&copies).build_missing(false).open()?;
/// assert_eq!(solver.solve(&board)?.length(), Some(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct MemoryTables(Arc<Mutex<BTreeMap<Subject, Arc<Contents>>>>);

impl MemoryTables {
    /// Adds a table or an automaton from the bytes of its file, which are checked and copied.
    pub fn insert(&self, file: &[u8]) -> Result<()> {
        let read = Threads::for_no_solver(|| Contents::from_bytes(file));
        let (header, contents) =
            read.map_err(|fault| Error::Tables(format!("the file {fault}")))?;
        self.keep(header.subject, Arc::new(contents));
        Ok(())
    }

    /// The bytes of each one's file, as `pdb-build` would write it.
    pub fn to_bytes(&self) -> impl Iterator<Item = Vec<u8>> + use<> {
        self.lock().clone().into_iter().filter_map(|(subject, contents)| {
            let page = Threads::for_no_solver(|| contents.header(subject)).encode()?;
            Some([&page[..], &contents.payload()].concat())
        })
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Subject, Arc<Contents>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, subject: Subject) -> Option<Contents> {
        self.lock().get(&subject).map(|contents| Contents::clone(contents))
    }

    /// Adds some contents unless it has those of that subject, and gives those that it has.
    pub(super) fn keep(&self, subject: Subject, contents: Arc<Contents>) -> Contents {
        Contents::clone(self.lock().entry(subject).or_insert(contents))
    }
}

impl fmt::Debug for MemoryTables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.lock().keys().map(Subject::file_name)).finish()
    }
}
