//! Building a table of any kind, and what that takes, which is known before any of the work.

use crate::memory::{Cost, need};
use crate::{BuildControl, BuildError, Result, labelled, move_pruning, retrograde};
use std::sync::Arc;
use tilepdb_table::{Contents, Indexes, Subject, Table, TableKey};

/// Builds a table or an automaton in memory.
pub fn build(subject: Subject, indexes: &Indexes, control: BuildControl) -> Result<Contents> {
    check_memory(subject)?;
    Ok(match subject {
        Subject::Table(key) => {
            Contents::Table(Arc::new(retrograde::build_on(&key, indexes.get(&key), control)?))
        }
        Subject::Labelled(key) => {
            Contents::Labelled(Arc::new(labelled::build_on(&key, indexes, control)?))
        }
        Subject::Automaton(size, depth) => {
            Contents::Automaton(Arc::new(move_pruning::build_automaton(size, depth)))
        }
    })
}

/// Builds a pattern table with an index of its own.
pub fn build_table(key: &TableKey, control: BuildControl) -> Result<Table> {
    check_memory(Subject::Table(*key))?;
    retrograde::build_on(key, Indexes::default().get(key), control)
}

/// Refuses a subject that is beyond its index, or whose build needs more memory than is free.
pub fn check_memory(subject: Subject) -> Result<()> {
    need(subject, buildable(subject)?).check()
}

/// What a subject takes.
pub fn cost(subject: Subject) -> Cost {
    match subject {
        Subject::Table(key) => retrograde::cost(&key),
        Subject::Labelled(key) => labelled::cost(&key),
        Subject::Automaton(size, depth) => {
            Cost { file_bytes: 0, memory_bytes: move_pruning::need(size, depth).bytes, quick: true }
        }
    }
}

/// What a subject takes, unless it is beyond its index.
pub fn buildable(subject: Subject) -> Result<Cost> {
    let limit = match subject {
        Subject::Table(key) => retrograde::passed_limit(&key),
        Subject::Labelled(key) if !key.has_index() => {
            Some("a table of its kind has at most 2^32 entries".to_owned())
        }
        _ => None,
    };
    limit.map_or_else(|| Ok(cost(subject)), |limit| Err(BuildError::TooLarge(subject, limit)))
}
