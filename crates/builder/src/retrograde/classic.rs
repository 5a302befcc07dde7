//! The classic table: an entry's byte is the first level at which any region of its cells has it.

use super::block::Block;
use super::levels::Levels;
use super::rows::Rows;
use crate::memory::Need;
use crate::{BuildControl, Result};
use bytemuck::cast_slice_mut;
use rayon::prelude::*;
use std::ops::Range;
use tilepdb_platform::pages::Pages;
use tilepdb_table::grid::cells_of;
use tilepdb_table::{Index, TableKey};

/// The byte of an entry that no solvable board has.
const UNREACHED: u8 = u8::MAX;

/// The histogram and the payload.
pub(super) fn build(
    key: &TableKey,
    index: &Index,
    memory: Need,
    control: BuildControl,
) -> Result<(Vec<u64>, Pages)> {
    let cohorts = index.cohorts().list();
    let mut levels = Levels::new(key, index, (Rows::ByRegion, &cohorts), memory, 0)?;
    // The regions of a set of cells are on one side, in rows that follow each other.
    let (mut rows_by_mask, mut number) = (vec![0..0; index.cohorts().masks()], 0);
    for regions in cohorts.chunk_by(|a, b| a.mask == b.mask) {
        let first = levels.graph.rows[number];
        rows_by_mask[index.cohorts().mask_rank(regions[0].mask)] =
            first..first + regions.len() as u32;
        number += regions.len();
    }
    drop(cohorts);

    let bytes = index.payload_bytes(key.kind());
    let (blocks, orders) = (levels.layout.blocks, bytes / rows_by_mask.len());
    let mut written = memory.allocate(rows_by_mask.len() * blocks * size_of::<Block>())?;
    let mut payload = memory.allocate(bytes)?;
    payload.par_chunks_mut(1 << 21).for_each(|bytes| bytes.fill(UNREACHED));
    let mut histogram = Vec::new();
    loop {
        let masks = payload.par_chunks_mut(orders).zip(&rows_by_mask);
        let found = masks.zip(cast_slice_mut(&mut written).par_chunks_mut(blocks)).map(
            |((bytes, rows), written)| {
                control.check().map(|()| {
                    record(&levels, rows.start as usize..rows.end as usize, written, bytes)
                })
            },
        );
        histogram.push(found.try_reduce(|| 0, |a, b| Ok(a + b))?);
        if levels.advance(None, control)? == 0 {
            break;
        }
    }
    // The last levels may reach nothing but further regions of cells already written.
    while histogram.last() == Some(&0) {
        histogram.pop();
    }
    if histogram.len() > UNREACHED.into() {
        return Err(memory.too_deep((UNREACHED - 1).into()));
    }
    Ok((histogram, payload))
}

/// Writes the depth into the entries of one set of cells that have just been reached.
fn record(levels: &Levels, rows: Range<usize>, written: &mut [Block], bytes: &mut [u8]) -> u64 {
    let layout = &levels.layout;
    let (word_bits, mut found) = (bytes.len() / layout.words.len(), 0);
    let on_side = |row: usize| usize::from(row >= levels.graph.split) == levels.side;
    for row in rows.filter(|&row| on_side(row) && levels.changed[row]) {
        let seen = levels.seen()[row * layout.blocks..][..layout.blocks].as_flattened();
        for (lane, (seen, written)) in seen.iter().zip(written.as_flattened_mut()).enumerate() {
            for own in cells_of(seen & !*written) {
                let bit = layout.bits[lane % 2 * 64 + own].unwrap_or_default();
                bytes[layout.words[lane / 2] as usize * word_bits + usize::from(bit)] =
                    levels.depth as u8;
                found += 1;
            }
            *written |= seen;
        }
    }
    found
}
