//! The zero-aware table: bit 1 of each depth is marked in a second plane, which at the end is
//! transposed from a row for each cohort into the payload's row for each order.

use super::levels::Levels;
use super::transpose::transpose;
use crate::memory::Need;
use crate::{BuildControl, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use tilepdb_platform::pages::Pages;
use tilepdb_table::{Index, TableKey};

/// The histogram and the payload.
pub(super) fn build(
    key: &TableKey,
    index: &Index,
    memory: Need,
    control: BuildControl,
) -> Result<(Vec<u64>, Pages)> {
    let mut levels =
        Levels::new(key, index, &index.cohorts().list(), memory, index.zero_aware_bytes())?;
    let mut marks = memory.allocate(levels.plane_bytes())?;
    let mut histogram = vec![1];
    loop {
        let marked = (histogram.len() & 2 != 0).then(|| cast_slice_mut(&mut marks));
        match levels.advance(marked, control)? {
            0 => break,
            found => histogram.push(found),
        }
    }
    let Levels { layout, graph, seen: mut payload, .. } = levels;
    payload.truncate(index.zero_aware_bytes());
    transpose(index, &layout, &graph.rows, cast_slice(&marks), &mut payload, control)?;
    Ok((histogram, payload))
}
