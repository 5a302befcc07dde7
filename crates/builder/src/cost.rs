//! What a table of any kind takes to build and to keep, known before any of the work.

use crate::memory::Cost;
use crate::{BuildError, Result, labelled, move_pruning, retrograde};
use tilepdb_table::Subject;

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
pub(crate) fn buildable(subject: Subject) -> Result<Cost> {
    let limit = match subject {
        Subject::Table(key) => retrograde::passed_limit(&key),
        Subject::Labelled(key) if !key.has_index() => {
            Some("a table of its kind has at most 2^32 entries".to_owned())
        }
        _ => None,
    };
    let cost = cost(subject);
    limit.map_or(Ok(cost), |limit| {
        Err(BuildError::TooLarge { subject, bytes: cost.file_bytes, limit })
    })
}
