//! The zero-aware table: bit 1 of each depth is marked in a second plane, which at the end is
//! transposed from a row for each cohort into the payload's row for each order.

use super::block::Block;
use super::lanes::{Kernel, Lanes, dispatch};
use super::layout::Layout;
use super::levels::Levels;
use crate::BuildError;
use crate::memory::Need;
use crate::watch::Task;
use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;
use tilepdb_table::{Index, Pages, TableKey};

/// The blocks that are transposed together, so that the cache lines read are used whole.
const STRIP_BLOCKS: usize = 4;

/// The histogram and the payload.
pub(super) fn build(
    key: &TableKey,
    index: &Index,
    memory: Need,
    task: &mut Task,
) -> Result<(Vec<u64>, Pages), BuildError> {
    let mut levels =
        Levels::new(key, index, &index.cohorts().list(), memory, index.zero_aware_bytes())?;
    let mut marks = memory.allocate(levels.plane_bytes())?;
    let mut histogram = vec![1];
    loop {
        let marked = (histogram.len() & 2 != 0).then(|| cast_slice_mut(&mut marks));
        match levels.advance(marked, task)? {
            0 => break,
            found => histogram.push(found),
        }
    }
    let Levels { layout, graph, seen: mut payload, .. } = levels;
    payload.truncate(index.zero_aware_bytes());
    let word_bytes = index.orders().bits() * index.row_bytes();
    let mut by_word = Vec::from_iter(payload.chunks_mut(word_bytes));
    let own_order = layout.words.iter().map(|&word| std::mem::take(&mut by_word[word as usize]));
    let mut words = Vec::from_iter(own_order);
    words.par_chunks_mut(2 * STRIP_BLOCKS).enumerate().try_for_each(|(strip, words)| {
        let marks = &cast_slice(&marks)[strip * STRIP_BLOCKS..];
        task.watch
            .check()
            .map(|()| dispatch(Strip { layout: &layout, rows: &graph.rows, marks, words }))
    })?;
    Ok((histogram, payload))
}

/// A few blocks of every cohort, and the parts of the payload that their words become.
struct Strip<'a, 'b> {
    layout: &'a Layout,
    rows: &'a [u32],
    marks: &'a [Block],
    words: &'a mut [&'b mut [u8]],
}

impl Kernel for Strip<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Lanes) {
        let row_bytes = self.rows.len().div_ceil(8);
        for (group, rows) in self.rows.chunks(64).enumerate() {
            for (block, words) in self.words.chunks_mut(2).enumerate() {
                let mut square = [[0; 4]; 64];
                for (line, &row) in square.iter_mut().zip(rows) {
                    *line = self.marks[row as usize * self.layout.blocks + block];
                }
                transpose(&mut square);
                for (half, word) in words.iter_mut().enumerate() {
                    for (own, bit) in self.layout.bits.iter().enumerate() {
                        let Some(bit) = *bit else { continue };
                        let bytes = square[own % 64][half * 2 + own / 64].to_le_bytes();
                        let into = &mut word[usize::from(bit) * row_bytes + group * 8..];
                        match rows.len() {
                            64 => into[..8].copy_from_slice(&bytes),
                            few => {
                                into[..few.div_ceil(8)].copy_from_slice(&bytes[..few.div_ceil(8)])
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Transposes four 64 by 64 bit matrices, one in each lane, by exchanging ever smaller corners.
#[inline(always)]
fn transpose(square: &mut [Block; 64]) {
    exchange_corners::<32>(square);
    exchange_corners::<16>(square);
    exchange_corners::<8>(square);
    exchange_corners::<4>(square);
    exchange_corners::<2>(square);
    exchange_corners::<1>(square);
}

#[inline(always)]
fn exchange_corners<const SIDE: usize>(square: &mut [Block; 64]) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for lines in square.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = lines.split_at_mut(SIDE);
        for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
            let differing = (*upper >> SIDE ^ *lower) & low_halves;
            *upper ^= differing << SIDE;
            *lower ^= differing;
        }
    }
}
