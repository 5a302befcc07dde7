//! The tables whose subject is a *labelling* of the goal: a number from 0 to 15 for each cell.
//!
//! - A **relabelled** table solves the puzzle in which the tiles with the same label look alike. For a partial goal, the blank
//!   may end on the cells of one label too.
//! - A **two-bit** table is one of those that has each distance modulo 3 (after Cooperman and Finkelstein, 1992), which a
//!   neighbour's distance completes. Its index is that of a pattern: all the tiles but those of one label. It alone has
//!   more than 16 cells.
//! - A **compressed** table is one of those for multi-tile moves on 4x4, with one entry for the four boards
//!   that differ by a horizontal move.
//! - A **weighted** table is a zero-aware pattern table for the heavy metric. A label is a tile's number.
//!
//! A labelled board is a `u64` with four bits for each cell, the first cell lowest. `crates/table/FORMAT.md`
//! gives the order of the entries.

mod compressed;
mod key;
mod ranks;
mod table;

pub use compressed::{CompressedIndex, ROUNDED, SEQUENCE};
pub use key::{LabelKey, LabelKind, Labels, MAX_LABELLED_CELLS};
pub use ranks::{Counts, Ranks, arrangements};
pub use table::{LabelIndex, LabelTable};

/// The label on a cell.
#[inline(always)]
pub fn label_at(board: u64, cell: usize) -> usize {
    (board >> (4 * cell) & 15) as usize
}

/// The board with these labels, from the first cell on.
pub fn packed(labels: impl IntoIterator<Item = usize>) -> u64 {
    (0..).zip(labels).map(|(cell, label): (u32, _)| (label as u64) << (4 * cell)).sum()
}

/// The first cell with the label 0.
#[inline(always)]
pub fn blank_of(board: u64) -> usize {
    const ONES: u64 = u64::MAX / 15;
    (board.wrapping_sub(ONES) & !board & ONES << 3).trailing_zeros() as usize / 4
}

/// The board after the tile on `from` slides to the cell `to`, whose label is 0.
#[inline(always)]
pub fn slid(board: u64, from: usize, to: usize) -> u64 {
    let label = label_at(board, from) as u64;
    board ^ label << (4 * from) ^ label << (4 * to)
}

/// A 4x4 board mirrored in its main diagonal.
#[inline(always)]
pub fn transposed(board: u64) -> u64 {
    let pairs = (board ^ board >> 12) & 0x0000_f0f0_0000_f0f0;
    let board = board ^ pairs ^ pairs << 12;
    let squares = (board ^ board >> 24) & 0x0000_0000_ff00_ff00;
    board ^ squares ^ squares << 24
}
