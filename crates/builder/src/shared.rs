//! The tables that this process has open, so that all its stores use one copy of each file.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::time::SystemTime;
use tilepdb_table::{Contents, Subject};

/// A file's real path, the length and the time that show whether it has changed, and what it holds.
type Stamp = (PathBuf, u64, SystemTime, Subject);
type AnyTable = dyn Any + Send + Sync;

static OPEN: LazyLock<Mutex<HashMap<Stamp, Weak<AnyTable>>>> = LazyLock::new(Mutex::default);

fn stamp(path: &Path, subject: Subject) -> Option<Stamp> {
    let file = path.metadata().ok()?;
    Some((path.canonicalize().ok()?, file.len(), file.modified().ok()?, subject))
}

fn contents_of(table: &Weak<AnyTable>) -> Option<Contents> {
    match table.upgrade()?.downcast() {
        Ok(table) => Some(Contents::Table(table)),
        Err(other) => other.downcast().ok().map(Contents::Labelled),
    }
}

/// The table of a file, if some store has it open and the file has not changed since.
pub fn find(path: &Path, subject: Subject) -> Option<Contents> {
    let stamp = stamp(path, subject)?;
    contents_of(OPEN.lock().unwrap_or_else(PoisonError::into_inner).get(&stamp)?)
}

/// Offers a table to the other stores. If one has opened the same file meanwhile, it gives that copy.
pub fn offer(subject: Subject, contents: Contents) -> Contents {
    let (path, table): (_, Arc<AnyTable>) = match &contents {
        Contents::Table(table) => (table.path(), table.clone()),
        Contents::Labelled(table) => (table.path(), table.clone()),
        Contents::Automaton(_) => return contents,
    };
    let Some(stamp) = path.and_then(|path| stamp(path, subject)) else { return contents };
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    open.retain(|_, table| table.strong_count() > 0);
    contents_of(open.entry(stamp).or_insert_with(|| Arc::downgrade(&table))).unwrap_or(contents)
}
