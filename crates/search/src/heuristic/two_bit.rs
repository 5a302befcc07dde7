//! Two-bit tables. They count every move, so their values cannot be added.
//!
//! An entry has its distance modulo 3, and a move changes that by at most one. So a child's distance follows from its
//! parent's, and the start board's is found by counting the moves downhill.

use super::LabelledPattern;
use super::evaluator::{Batch, Child, Evaluator, Value};
use super::partitions::Entry;
use crate::position::Position;
use crate::{Result, SearchError};
use std::ops::Range;
use tilepdb_platform::cpu::with_best_instructions;
use tilepdb_puzzle::{Metric, Move};
use tilepdb_table::{Place, Subject};

/// A state is an [`Entry`].
pub struct TwoBitTable(pub(super) LabelledPattern);

impl TwoBitTable {
    #[inline(always)]
    fn entry(&self, place: Place, blank: usize) -> usize {
        let entry = self.0.index.two_bit_entry(place, self.0.turn(blank));
        self.0.table.prefetch(entry);
        entry
    }

    /// The place after the tile on `from` slides, which need not be one of the pattern's.
    #[inline(always)]
    fn slide(&self, place: Place, from: usize, to: usize) -> Place {
        if place.mask >> self.0.turn(from) & 1 == 1 { self.0.slide(place, from, to) } else { place }
    }

    /// The number of moves that lead downhill from a board. None does from a goal, whose code is 1.
    #[inline(always)]
    fn descend(
        &self,
        mut place: Place,
        Position { geometry, mut blank, .. }: Position,
    ) -> Option<u32> {
        let (table, mut moves) = (&self.0.table, Vec::with_capacity(16));
        let (first, mut back) = (table.value(self.entry(place, blank)).checked_sub(1)?, None);
        let longest = if geometry.costs.metric() == Metric::MultiTile { usize::MAX } else { 1 };
        for distance in 0..table.histogram().len() as u32 {
            // All the entries start to load before the first is read.
            moves.clear();
            for step in geometry.moves(blank).filter(|&step| Some(step) != back) {
                let (mut place, mut to) = (place, blank);
                for _ in 0..longest {
                    let from = geometry.beside(to, step);
                    (place, to) = (self.slide(place, from, to), from);
                    moves.push((place, to, step, self.entry(place, to)));
                    if !geometry.can_slide_on(to, step) {
                        break;
                    }
                }
            }
            let lower = (first + 2 * (distance + 1)) % 3 + 1;
            let Some(&(next, cell, step, _)) = moves.iter().find(|it| table.value(it.3) == lower)
            else {
                return (distance % 3 == first).then_some(distance);
            };
            (place, blank, back) = (next, cell, Some(Move::opposite(step)));
        }
        None
    }

    /// Writes a child's place, and gives its entry.
    #[inline(always)]
    fn locate(&self, Child { slide, before, .. }: Child, after: &mut [u32]) -> usize {
        let Entry { place, value } = Entry::read(before);
        let place = self.slide(place, slide.from, slide.to);
        Entry { place, value }.write(after);
        self.entry(place, slide.from)
    }

    /// Replaces the parent's distance in a child's state by its own.
    #[inline(always)]
    fn read(&self, entry: usize, after: &mut [u32]) -> u32 {
        let rise = (self.0.table.value(entry) + 3 - after[0] % 3) % 3;
        after[0] = (after[0] + rise).saturating_sub(1);
        after[0]
    }
}

impl Evaluator for TwoBitTable {
    fn state_words(&self) -> usize {
        Entry::WORDS
    }

    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        let place = self.0.place(board.cells());
        let value = with_best_instructions(
            #[inline(always)]
            || self.descend(place, board),
        );
        let value =
            value.ok_or(SearchError::DamagedTable(Some(Subject::Labelled(*self.0.table.key()))))?;
        Entry { place, value }.write(state);
        Ok(value)
    }

    #[inline(always)]
    fn update(&self, child: Child, after: &mut [u32]) -> Value {
        Ok(self.read(self.locate(child, after), after))
    }

    fn update_batch(&self, batch: &mut Batch, state: Range<usize>) -> Result<()> {
        batch.load_and_read(
            state,
            |child, after| self.locate(child, after),
            |entry, after| self.read(entry, after),
        );
        Ok(())
    }
}
