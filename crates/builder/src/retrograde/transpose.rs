//! From the builder's row for each cohort to the payload's row for each order. The builder's own
//! orders of cohorts, words and bits all end here, at no cost: they only decide which lines are
//! read and written.

use super::block::Block;
use super::layout::Layout;
use crate::{BuildControl, Result};
use rayon::prelude::*;
use tilepdb_platform::cpu::prefetch;
use tilepdb_platform::simd::{Simd, SimdTask, dispatch};
use tilepdb_table::Index;

/// The blocks that are taken together, so that the cache lines read are used whole.
const STRIP_BLOCKS: usize = 4;
/// The cohorts that are taken together, so that the cache lines written are filled at once.
const TILE_COHORTS: usize = 512;
/// The cohorts that a thread takes at a time.
const PATCH_COHORTS: usize = 64 * TILE_COHORTS;

/// Overwrites `payload` with the bits of `marks`. For each bit of a payload's row, `rows` has the row of `marks` that it comes from.
pub(super) fn transpose(
    index: &Index,
    layout: &Layout,
    rows: &[u32],
    marks: &[Block],
    payload: &mut [u8],
    control: BuildControl,
) -> Result<()> {
    let bits = index.orders().bits();
    let row_bytes = payload.len() / (bits * layout.words.len());
    let mut by_word = Vec::from_iter(payload.chunks_mut(bits * row_bytes));
    let own_order = layout.words.iter().map(|&word| std::mem::take(&mut by_word[word as usize]));
    let mut words = Vec::from_iter(own_order);
    let places = Vec::from_iter((0..2 * bits).map(|line| layout.locate(line / bits, line % bits)));
    words.par_chunks_mut(2 * STRIP_BLOCKS).enumerate().try_for_each(|(strip, words)| {
        let lines = words.iter_mut().flat_map(|word| word.chunks_mut(row_bytes));
        let mut lines = Vec::from_iter(lines.map(|line| line.chunks_mut(PATCH_COHORTS / 8)));
        let patches = Vec::from_iter(rows.chunks(PATCH_COHORTS).map(|rows| Patch {
            marks: &marks[strip * STRIP_BLOCKS..],
            stride: layout.blocks,
            rows,
            places: &places,
            lines: lines.iter_mut().filter_map(Iterator::next).collect(),
        }));
        patches.into_par_iter().try_for_each(|patch| control.check().map(|()| dispatch(patch)))
    })
}

/// A few blocks of some cohorts, and the parts of the payload's rows that they become.
struct Patch<'a> {
    marks: &'a [Block],
    stride: usize,
    rows: &'a [u32],
    /// The lane of a block, and the bit in it, that each of its lines comes from.
    places: &'a [(usize, usize)],
    lines: Vec<&'a mut [u8]>,
}

impl SimdTask for Patch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, _: S) {
        let mut squares = [[[0; 4]; 64]; TILE_COHORTS / 64];
        for (tile, rows) in self.rows.chunks(TILE_COHORTS).enumerate() {
            let later = self.rows.get((tile + 1) * TILE_COHORTS..).unwrap_or_default();
            for (block, lines) in self.lines.chunks_mut(self.places.len()).enumerate() {
                for (number, (square, rows)) in squares.iter_mut().zip(rows.chunks(64)).enumerate()
                {
                    for (line, &row) in square.iter_mut().zip(rows) {
                        *line = self.marks[row as usize * self.stride + block];
                    }
                    square[rows.len()..].fill([0; 4]);
                    for &row in later.iter().skip(64 * number).take(64) {
                        prefetch(
                            self.marks.as_ptr().wrapping_add(row as usize * self.stride + block),
                        );
                    }
                    flip(square);
                }
                for (line, &(lane, bit)) in lines.iter_mut().zip(self.places) {
                    let mut bytes = [[0; 8]; TILE_COHORTS / 64];
                    for (bytes, square) in bytes.iter_mut().zip(&squares) {
                        *bytes = square[bit % 64][lane % 4].to_le_bytes();
                    }
                    let (bytes, rest) =
                        (bytes.as_flattened(), &mut line[tile * TILE_COHORTS / 8..]);
                    prefetch(rest.as_ptr().wrapping_add(2 * bytes.len() - 1));
                    match rest.get_mut(..bytes.len()) {
                        Some(whole) => whole.copy_from_slice(bytes),
                        None => rest.copy_from_slice(&bytes[..rest.len()]),
                    }
                }
            }
        }
    }
}

/// Transposes four 64 by 64 bit matrices, one in each lane, by exchanging ever smaller corners.
#[inline(always)]
fn flip(square: &mut [Block; 64]) {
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
