//! Additive pattern tables in the heavy metric.
//!
//! An entry is half of what its pattern needs beyond its weighted Manhattan distance. So a view's value is
//! that distance for the whole board, plus twice the sum of its entries. A table belongs to its tiles'
//! numbers, so a mirrored view has tables of its own.

use super::evaluator::{Child, Evaluator, Value};
use super::partitions::Entry;
use super::term::weighted_key;
use super::{Partition, TableSet, manhattan};
use crate::Result;
use crate::position::{Geometry, Position};
use std::sync::Arc;
use tilepdb_table::grid::slot;
use tilepdb_table::labelled::{LabelIndex, LabelTable};
use tilepdb_table::{Index, Place};

/// One pattern's table, as the user's board sees it.
#[derive(Clone)]
pub(crate) struct HeavyPattern {
    pub table: Arc<LabelTable>,
    index: Arc<Index>,
    /// The goal cells of its tiles, on the user's board.
    pub cells: u64,
    frame: [u8; 16],
}

impl HeavyPattern {
    /// The patterns of each view of some partitions.
    pub fn views<'a>(
        partitions: impl Iterator<Item = &'a Partition>,
        geometry: &Geometry,
        tables: &TableSet,
    ) -> Result<Vec<Vec<HeavyPattern>>> {
        let &Geometry { size, blank_home, ref costs, .. } = geometry;
        let open = |cells: u64| {
            let (key, frame) = weighted_key(size, blank_home, costs, cells);
            let table = tables.labelled(&key)?;
            let LabelIndex::Weighted(index) = table.index() else {
                unreachable!("an index is of its key's kind")
            };
            Ok(HeavyPattern { index: index.clone(), table, cells, frame: frame.map(|it| it as u8) })
        };
        let views = partitions.flat_map(|partition| partition.views(size, blank_home));
        views.map(|patterns| patterns.into_iter().map(open).collect()).collect()
    }

    /// The place of its tiles, given each cell and the home of what stands on it.
    pub fn place(&self, board: impl Iterator<Item = (usize, usize)>) -> Place {
        let (mut cells, pattern) = ([0; 16], self.table.key().pattern());
        for (cell, home) in board.filter(|(_, home)| self.cells >> home & 1 == 1) {
            cells[slot(pattern, self.frame[home].into())] = self.frame[cell];
        }
        self.index.place(&cells[..self.index.tiles()])
    }

    /// The place after one of its tiles slides.
    #[inline(always)]
    pub fn slide(&self, place: Place, from: usize, to: usize) -> Place {
        self.index.slide(place, self.frame[from % 16].into(), self.frame[to % 16].into())
    }

    /// An entry, which is not read yet.
    #[inline(always)]
    pub fn entry(&self, place: Place, blank: usize) -> &u8 {
        &self.table.payload()[self.index.weighted_entry(place, self.frame[blank % 16].into())]
    }
}

/// A state is the weighted Manhattan distance, and then the [`Entry`] of each pattern of each view.
pub struct HeavyTables(pub(super) Vec<Vec<HeavyPattern>>);

impl HeavyTables {
    /// Lets `change` renew each pattern's entry, and gives the value.
    #[inline(always)]
    fn value(&self, state: &mut [u32], mut change: impl FnMut(&HeavyPattern, &mut [u32])) -> Value {
        let (manhattan, mut entries) = (state[0], state[1..].chunks_exact_mut(Entry::WORDS));
        let sums = self.0.iter().map(|view| {
            let values = view.iter().zip(&mut entries).map(|(pattern, words)| {
                change(pattern, words);
                Entry::read(words).value
            });
            values.sum::<u32>()
        });
        Ok(manhattan + 2 * sums.max().unwrap_or(0))
    }
}

impl Evaluator for HeavyTables {
    fn state_words(&self) -> usize {
        1 + Entry::WORDS * self.0.iter().map(Vec::len).sum::<usize>()
    }

    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        state[0] = manhattan::distance(board);
        self.value(state, |pattern, words| {
            let place = pattern.place(board.cells());
            Entry { place, value: (*pattern.entry(place, board.blank)).into() }.write(words);
        })
    }

    #[inline(always)]
    fn update(&self, child: Child, after: &mut [u32]) -> Value {
        let Child { slide, before, .. } = child;
        after.copy_from_slice(before);
        after[0] = before[0].wrapping_add_signed(manhattan::heavy_change(child));
        self.value(after, |pattern, words| {
            if pattern.cells >> slide.tile & 1 == 1 {
                let place = pattern.slide(Entry::read(words).place, slide.from, slide.to);
                Entry { place, value: (*pattern.entry(place, slide.from)).into() }.write(words);
            }
        })
    }
}
