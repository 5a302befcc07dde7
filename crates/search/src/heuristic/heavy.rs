//! Additive pattern tables in the heavy metric.
//!
//! An entry is half of what its pattern needs beyond its weighted Manhattan distance. So a view's value is
//! that distance for the whole board, plus twice the sum of its entries. A table belongs to its tiles'
//! numbers, so a mirrored view has tables of its own.

use super::evaluator::{Child, Evaluator, Value};
use super::partitions::Entry;
use super::term::weighted_key;
use super::{LabelledPattern, Partition, TableSet, manhattan};
use crate::Result;
use crate::position::{Geometry, Position};

impl LabelledPattern {
    /// The weighted patterns of each view of some partitions.
    pub fn views<'a>(
        partitions: impl Iterator<Item = &'a Partition>,
        geometry: &Geometry,
        tables: &TableSet,
    ) -> Result<Vec<Vec<LabelledPattern>>> {
        let &Geometry { size, blank_home, ref costs, .. } = geometry;
        let open =
            |cells: u64| LabelledPattern::new(weighted_key(size, blank_home, costs, cells), tables);
        let views = partitions.flat_map(|partition| partition.views(size, blank_home));
        views.map(|patterns| patterns.into_iter().map(open).collect()).collect()
    }
}

/// A state is the weighted Manhattan distance, and then the [`Entry`] of each pattern of each view.
pub struct HeavyTables(pub(super) Vec<Vec<LabelledPattern>>);

impl HeavyTables {
    /// Lets `change` renew each pattern's entry, and gives the value.
    #[inline(always)]
    fn value(
        &self,
        state: &mut [u32],
        mut change: impl FnMut(&LabelledPattern, &mut [u32]),
    ) -> Value {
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
