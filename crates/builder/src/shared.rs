//! The tables that this process has open, so that all its stores use one copy of each file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::time::SystemTime;
use tilepdb_table::Table;

/// A file's real path, and the length and the time that show whether it has changed.
type Stamp = (PathBuf, u64, SystemTime);

static OPEN: LazyLock<Mutex<HashMap<Stamp, Weak<Table>>>> = LazyLock::new(Mutex::default);

fn stamp(path: &Path) -> Option<Stamp> {
    let file = path.metadata().ok()?;
    Some((path.canonicalize().ok()?, file.len(), file.modified().ok()?))
}

/// The table of a file, if some store has it open and the file has not changed since.
pub fn find(path: &Path) -> Option<Arc<Table>> {
    let stamp = stamp(path)?;
    OPEN.lock().unwrap_or_else(PoisonError::into_inner).get(&stamp)?.upgrade()
}

/// Offers a table to the other stores. If one has opened the same file meanwhile, it gives that copy.
pub fn offer(table: Arc<Table>) -> Arc<Table> {
    let Some(stamp) = table.path().and_then(stamp) else { return table };
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    open.retain(|_, table| table.strong_count() > 0);
    open.entry(stamp).or_insert_with(|| Arc::downgrade(&table)).upgrade().unwrap_or(table)
}
