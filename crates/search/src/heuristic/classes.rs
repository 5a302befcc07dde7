//! Relabelled tables, and compressed ones. They count every move, so their values cannot be added.

use super::evaluator::{Batch, Child, Evaluator, Value};
use super::{Classes, TableSet};
use crate::Result;
use crate::position::{Geometry, Position};
use std::ops::Range;
use std::sync::Arc;
use tilepdb_table::labelled::{LabelIndex, LabelKind, LabelTable, slid};

/// A table as the user's board sees it.
#[derive(Clone)]
pub(crate) struct ClassView {
    pub table: Arc<LabelTable>,
    /// Each cell of the user's board, in the table's frame.
    pub frame: [usize; 16],
}

impl ClassView {
    /// The views of a term, with their tables.
    pub fn all(
        classes: &Classes,
        geometry: &Geometry,
        tables: &TableSet,
    ) -> Result<Vec<ClassView>> {
        let views = classes.views(geometry.size, geometry.blank_home).into_iter();
        let view = |(key, frame): (_, [usize; _])| {
            Ok(ClassView {
                table: tables.labelled(&key)?,
                frame: std::array::from_fn(|cell| frame[cell]),
            })
        };
        views.map(view).collect()
    }

    /// The label of the tile with this home.
    pub fn label(&self, home: usize) -> usize {
        self.table.key().label(self.frame[home])
    }

    #[inline(always)]
    fn entry(&self, board: u64) -> usize {
        match self.table.index() {
            LabelIndex::Relabelled(ranks) => ranks.rank(board),
            LabelIndex::Compressed(index) => index.entry(board),
            _ => unreachable!("the other tables have the index of a pattern"),
        }
    }
}

/// One or two views. A state has the labelled board of each.
pub struct ClassTables(pub(super) Vec<ClassView>);

fn write(board: u64, state: &mut [u32]) -> u64 {
    state[..2].copy_from_slice(&[board as u32, (board >> 32) as u32]);
    board
}

impl ClassTables {
    /// The entry of a child in each view, whose state it writes.
    #[inline(always)]
    fn entries(&self, Child { slide, before, .. }: Child, after: &mut [u32]) -> [usize; 2] {
        let mut entries = [0; 2];
        for (number, view) in self.0.iter().enumerate() {
            let board = u64::from(before[2 * number]) | u64::from(before[2 * number + 1]) << 32;
            let board = slid(board, view.frame[slide.from], view.frame[slide.to]);
            entries[number] = view.entry(write(board, &mut after[2 * number..]));
            view.table.prefetch(entries[number]);
        }
        entries
    }

    #[inline(always)]
    fn value(&self, entries: [usize; 2]) -> u32 {
        let value =
            |number: usize| self.0.get(number).map_or(0, |it| it.table.value(entries[number]));
        let (first, second) = (value(0), value(1));
        // A compressed value leaves out a first move along its own axis, and one of the two axes has that.
        let is_compressed = self.0[0].table.key().kind() == LabelKind::Compressed;
        first.max(second) + u32::from(is_compressed && first == second && first > 0)
    }
}

impl Evaluator for ClassTables {
    fn state_words(&self) -> usize {
        2 * self.0.len()
    }

    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        let mut entries = [0; 2];
        for (number, view) in self.0.iter().enumerate() {
            let labels = board
                .cells()
                .map(|(cell, home)| (view.label(home) as u64) << (4 * view.frame[cell]));
            entries[number] = view.entry(write(labels.sum(), &mut state[2 * number..]));
        }
        Ok(self.value(entries))
    }

    fn update(&self, child: Child, after: &mut [u32]) -> Value {
        Ok(self.value(self.entries(child, after)))
    }

    fn update_batch(&self, batch: &mut Batch, state: Range<usize>) -> Result<()> {
        batch.load_and_read(
            state,
            |child, after| self.entries(child, after),
            |entries, _| self.value(entries),
        );
        Ok(())
    }
}
