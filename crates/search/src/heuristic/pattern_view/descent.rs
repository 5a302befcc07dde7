//! The value of a zero-aware entry, found by counting the steps downhill to the pattern's goal.
//!
//! A vertical move leads to a distant part of the table. So the descents of one board take turns, and
//! each starts to load its next entries before it gives way.

use super::{Entry, PatternView};
use crate::Result;
use tilepdb_platform::cpu::{prefetch, with_best_instructions};
use tilepdb_table::Place;
use tilepdb_table::grid::cells_of;

/// A neighbouring entry.
#[derive(Clone, Copy)]
struct Step<'a> {
    place: Place,
    blank: u8,
    entry: Entry<'a>,
}

/// A descent on its way, in the table's frame.
pub(super) struct Descent<'a> {
    pattern: &'a PatternView,
    place: Place,
    blank: usize,
    /// The value of the start, modulo 4.
    residue: u32,
    steps: u32,
    /// The vertical moves from here. There are none before the first turn and at the goal.
    ahead: Vec<Step<'a>>,
}

impl<'a> Descent<'a> {
    /// `blank` is a cell of the user's board.
    pub fn new(pattern: &'a PatternView, place: Place, blank: usize) -> Descent<'a> {
        let ahead = Vec::with_capacity(2 * pattern.index.tiles());
        let descent =
            Descent { pattern, place, blank: pattern.turn(blank), residue: 0, steps: 0, ahead };
        prefetch(descent.step(place, descent.blank).entry.byte);
        descent
    }

    /// Takes every descent to its goal, and gives their values.
    pub fn finish(mut descents: Vec<Descent>) -> Result<Vec<u32>> {
        with_best_instructions(
            #[inline(always)]
            || {
                for descent in &mut descents {
                    let Descent { pattern, place, blank, .. } = *descent;
                    let odd = pattern.index.grid().side(place.mask ^ pattern.home.mask);
                    descent.residue =
                        2 * descent.step(place, blank).entry.stored_bit() + odd as u32;
                    descent.move_horizontally()?;
                }
                while descents.iter().any(|descent| !descent.ahead.is_empty()) {
                    for descent in descents.iter_mut().filter(|descent| !descent.ahead.is_empty()) {
                        descent.move_vertically()?;
                        descent.move_horizontally()?;
                    }
                }
                Ok(Vec::from_iter(descents.iter().map(|descent| descent.steps)))
            },
        )
    }

    #[inline(always)]
    fn step(&self, place: Place, blank: usize) -> Step<'a> {
        let cohort = self.pattern.index.cohorts().number(place.mask, blank);
        Step { place, blank: blank as u8, entry: self.pattern.entry_in_cohort(place, cohort) }
    }

    #[inline(always)]
    fn is_downhill(&self, step: &Step) -> bool {
        step.entry.stored_bit() == self.residue.wrapping_sub(self.steps + 1) >> 1 & 1
    }

    #[inline(always)]
    fn take(&mut self, step: Step) -> Result<()> {
        (self.place, self.blank, self.steps) = (step.place, step.blank.into(), self.steps + 1);
        let is_possible = (self.steps as usize) < self.pattern.table.histogram().len();
        if is_possible { Ok(()) } else { Err(self.pattern.damaged()) }
    }

    /// Takes one of the moves ahead.
    #[inline(always)]
    fn move_vertically(&mut self) -> Result<()> {
        // Reading them all spares a branch that nothing predicts.
        let mut lower = 0u64;
        for (number, step) in self.ahead.iter().enumerate() {
            lower |= u64::from(self.is_downhill(step)) << number;
        }
        let step = self.ahead.get(lower.trailing_zeros() as usize);
        self.take(*step.ok_or_else(|| self.pattern.damaged())?)
    }

    /// Makes horizontal moves while they lead downhill, and then lists the vertical ones. The
    /// former keep the order, so their entries are mostly in the cache already.
    #[inline(always)]
    fn move_horizontally(&mut self) -> Result<()> {
        let (pattern, grid) = (self.pattern, self.pattern.index.grid());
        self.ahead.clear();
        'along: loop {
            let place = self.place;
            if place == pattern.home && pattern.home_region >> self.blank & 1 == 1 {
                return (self.steps % 4 == self.residue)
                    .then_some(())
                    .ok_or_else(|| pattern.damaged());
            }
            let [up, down, left, right] = grid.beside(grid.region(place.mask, self.blank));
            for (tiles, offset) in [(left, 1), (right, -1)] {
                for from in cells_of(tiles & place.mask) {
                    let mask = place.mask ^ 1 << from ^ 1 << from.wrapping_add_signed(offset);
                    let step = self.step(Place { mask, ..place }, from);
                    if self.is_downhill(&step) {
                        self.take(step)?;
                        continue 'along;
                    }
                }
            }
            let width = grid.size().columns() as isize;
            for (tiles, offset) in [(up, width), (down, -width)] {
                for from in cells_of(tiles & place.mask) {
                    let next = pattern.index.slide(place, from, from.wrapping_add_signed(offset));
                    let step = self.step(next, from);
                    prefetch(step.entry.byte);
                    self.ahead.push(step);
                }
            }
            return if self.ahead.is_empty() { Err(pattern.damaged()) } else { Ok(()) };
        }
    }
}
