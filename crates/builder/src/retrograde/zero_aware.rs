//! The zero-aware table: bit 1 of each depth is marked in a second plane, which at the end is
//! transposed from a row for each cohort into the payload's row for each order.

use super::block::Block;
use super::levels::Levels;
use super::rows::Rows;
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
    let (cohorts, bytes) = (Rows::ByRegion.list(index), index.payload_bytes(key.kind()));
    let mut levels = Levels::new(key, index, (Rows::ByRegion, &cohorts), memory, bytes)?;
    drop(cohorts);
    let mut marks = memory.allocate(levels.plane_bytes())?;
    let histogram = search(&mut levels, cast_slice_mut(&mut marks), control, |_| ())?;
    let Levels { layout, graph, seen: mut payload, .. } = levels;
    payload.truncate(bytes);
    transpose(index, &layout, &graph.rows, cast_slice(&marks), &mut payload, control)?;
    Ok((histogram, payload))
}

/// Goes through all the levels, and returns their sizes. It sets bit 1 of each depth in `marks`, and shows each level
/// to `before_deeper`.
pub(super) fn search(
    levels: &mut Levels,
    marks: &mut [Block],
    control: BuildControl,
    mut before_deeper: impl FnMut(&Levels),
) -> Result<Vec<u64>> {
    let mut histogram = vec![1];
    loop {
        before_deeper(levels);
        match levels.advance((histogram.len() & 2 != 0).then_some(&mut *marks), control)? {
            0 => return Ok(histogram),
            found => histogram.push(found),
        }
    }
}
