//! A weighted or a two-bit table seen from the user's board. Both have the index of a pattern.

use super::TableSet;
use crate::Result;
use std::array::from_fn;
use std::sync::Arc;
use tilepdb_table::grid::{mask_of, slot};
use tilepdb_table::labelled::{LabelIndex, LabelKey, LabelTable};
use tilepdb_table::{Index, MAX_CELLS, MAX_TILES, Place};

#[derive(Clone)]
pub(crate) struct LabelledPattern {
    pub table: Arc<LabelTable>,
    pub index: Arc<Index>,
    /// The goal cells of its tiles, on the user's board and in the table's frame.
    pub cells: u64,
    pattern: u64,
    /// It has room for 64 cells, so that an index needs no test.
    frame: [u8; 64],
}

impl LabelledPattern {
    /// Given the table, and each cell of the user's board in its frame.
    pub fn new(
        (key, frame): (LabelKey, [usize; MAX_CELLS]),
        tables: &TableSet,
    ) -> Result<LabelledPattern> {
        let (table, pattern) = (tables.labelled(&key)?, key.pattern());
        let (LabelIndex::Weighted(index) | LabelIndex::TwoBit(index)) = table.index() else {
            unreachable!("an index is of its key's kind")
        };
        let cells =
            mask_of((0..key.size().cells()).filter(|&cell| pattern >> frame[cell] & 1 == 1));
        Ok(LabelledPattern {
            index: index.clone(),
            table,
            cells,
            pattern,
            frame: from_fn(|cell| frame[cell % MAX_CELLS] as u8),
        })
    }

    /// A cell of the user's board, in the table's frame.
    #[inline(always)]
    pub fn turn(&self, cell: usize) -> usize {
        self.frame[cell % 64].into()
    }

    /// The place of its tiles, given each cell and the home of what stands on it.
    pub fn place(&self, board: impl Iterator<Item = (usize, usize)>) -> Place {
        let mut cells = [0; MAX_TILES];
        for (cell, home) in board.filter(|(_, home)| self.cells >> home & 1 == 1) {
            cells[slot(self.pattern, self.turn(home))] = self.frame[cell];
        }
        self.index.place(&cells[..self.index.tiles()])
    }

    /// The place after one of its tiles slides.
    #[inline(always)]
    pub fn slide(&self, place: Place, from: usize, to: usize) -> Place {
        self.index.slide(place, self.turn(from), self.turn(to))
    }

    /// An entry of a weighted table, which is not read yet.
    #[inline(always)]
    pub fn entry(&self, place: Place, blank: usize) -> &u8 {
        &self.table.payload()[self.index.weighted_entry(place, self.turn(blank))]
    }
}
