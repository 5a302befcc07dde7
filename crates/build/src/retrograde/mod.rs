//! Bit-parallel retrograde breadth-first search, with no queue.
//!
//! The entries of a cohort are bits in a row of [`block::Block`]s, and one move takes the whole row to
//! a neighbouring cohort. Every move changes the cohort's *side*, so a level writes one side's
//! rows while it reads only the other's. That needs no locks, and gives the same bytes on any
//! number of threads.

mod block;
mod classic;
mod graph;
mod lanes;
mod layout;
mod levels;
mod sweep;
mod zero_aware;

use crate::watch::Task;
use crate::{BuildError, Watch};
use std::sync::Arc;
use tilepdb_table::{Index, Kind, MAX_TILES, Pages, Table, TableKey};

/// Builds a table in memory, on the current rayon pool.
pub fn build_table(key: &TableKey, watch: Watch) -> Result<Table, BuildError> {
    if key.tiles() > MAX_TILES {
        return Err(BuildError::TooLarge(*key));
    }
    build_on(key, Arc::new(Index::new(key)), &mut watch.start(key))
}

/// Builds a table whose size has been checked.
pub(crate) fn build_on(
    key: &TableKey,
    index: Arc<Index>,
    task: &mut Task,
) -> Result<Table, BuildError> {
    let (histogram, payload) = match key.kind() {
        Kind::ZeroAware => zero_aware::build(key, &index, task)?,
        Kind::Classic => classic::build(key, &index, task)?,
    };
    Ok(Table::new(*key, index, histogram, payload))
}

fn allocate(key: &TableKey, bytes: usize) -> Result<Pages, BuildError> {
    Pages::zeroed(bytes).map_err(|_| BuildError::Memory(*key))
}
