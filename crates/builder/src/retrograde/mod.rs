//! Bit-parallel retrograde breadth-first search, with no queue.
//!
//! The entries of a cohort are bits in a row of [`block::Block`]s, and one move takes the whole row to
//! a neighbouring cohort. A cohort's *side* is the parity of the sum of its tiles' rows and columns.
//! With a row for each cell of the blank, it is that cell's colour. Every move changes it, so a level writes one side's
//! rows while it reads only the other's. That needs no locks, and gives the same bytes on any
//! number of threads.

mod block;
mod classic;
mod cost;
mod fetch;
mod graph;
mod layout;
mod levels;
mod residual;
mod routes;
mod rows;
mod sweep;
mod transpose;
pub(crate) mod two_bit;
mod zero_aware;

pub(crate) use cost::{cost, passed_limit};

use crate::memory::need;
use crate::{BuildControl, Result};
use std::sync::Arc;
use tilepdb_platform::pages::Bytes;
use tilepdb_table::{Index, Kind, Subject, Table, TableKey};

/// Builds a table whose size has been checked.
pub(crate) fn build_on(key: &TableKey, index: Arc<Index>, control: BuildControl) -> Result<Table> {
    let memory = need(Subject::Table(*key), cost(key));
    let (histogram, payload) = match key.kind() {
        Kind::ZeroAware => zero_aware::build(key, &index, memory, control)?,
        Kind::Classic => classic::build(key, &index, memory, control)?,
        Kind::Residual => residual::build(key, &index, memory, control)?,
    };
    Ok(Table::new(*key, index, histogram, Bytes::Owned(payload)))
}
