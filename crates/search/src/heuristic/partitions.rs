//! Additive pattern tables of any kind, in any number of partitions and views.
//!
//! A slide changes one entry in each view. A *dual* look-up (Felner and others, 2005) evaluates
//! the inverse permutation instead. That is as far from the goal as the board itself only when the
//! blank is at home, so it is made only then, and from scratch: no neighbour had one.

use super::evaluator::{Child, Evaluator, Value};
use super::pattern_view::{PatternView, TableSet, values_at};
use super::term::{Partition, Term};
use crate::Result;
use crate::position::{Geometry, Position, Slide};
use std::ops::Range;
use tilepdb_platform::cpu::with_best_instructions;
use tilepdb_table::grid::{cells_of, mask_of};
use tilepdb_table::{Kind, MAX_CELLS, Place};

/// In a memo: the value is too large for a byte, and is looked up again.
const UNKNOWN: u8 = u8::MAX;

/// One sum of disjoint patterns.
struct View {
    patterns: Range<usize>,
    /// By home, the number of a tile's pattern; past the last one for a tile in no pattern.
    pattern_of: [u16; MAX_CELLS],
    /// The homes of the tiles in no pattern, which count their Manhattan distance.
    loose: u64,
    kind: Kind,
    dual: bool,
}

impl View {
    fn loose_distance(&self, geometry: &Geometry, cells: &[u32; MAX_CELLS]) -> u32 {
        cells_of(self.loose)
            .map(|home| geometry.weight(home) * geometry.distance(cells[home] as usize, home))
            .sum()
    }
}

/// The views of every partition of a heuristic.
///
/// A state is the number of the view with the largest sum, then the sum of each view, and then the
/// [`Entry`] of each pattern.
#[derive(Default)]
pub struct Partitions {
    patterns: Vec<PatternView>,
    views: Vec<View>,
    dual: bool,
}

impl Partitions {
    pub fn new(geometry: &Geometry, terms: &[Term], tables: &TableSet) -> Result<Partitions> {
        let mut all = Partitions::default();
        for partition in terms.iter().filter_map(Term::partition) {
            all.add(geometry, partition, tables)?;
        }
        Ok(all)
    }

    fn add(&mut self, geometry: &Geometry, partition: &Partition, tables: &TableSet) -> Result<()> {
        let (size, blank_home, kind) = (geometry.size, geometry.blank_home, partition.kind);
        for patterns in partition.views(size, blank_home) {
            let (first, mut pattern_of) = (self.patterns.len(), [u16::MAX; MAX_CELLS]);
            let mut loose = mask_of(0..size.cells()) ^ 1 << blank_home;
            for pattern in patterns {
                loose ^= pattern;
                cells_of(pattern).for_each(|home| pattern_of[home] = self.patterns.len() as u16);
                self.patterns.push(tables.view(size, blank_home, pattern, kind)?);
            }
            let patterns = first..self.patterns.len();
            self.views.push(View { patterns, pattern_of, loose, kind, dual: partition.dual });
        }
        self.dual |= partition.dual;
        Ok(())
    }

    pub fn has_dual(&self) -> bool {
        self.dual
    }

    /// Where the entry of a pattern starts in a state.
    #[inline(always)]
    fn entry_at(&self, pattern: usize) -> usize {
        1 + self.views.len() + Entry::WORDS * pattern
    }

    /// Whether the codes of a view rule out every solution of at most `left` moves, although its sum does not.
    #[inline(always)]
    fn is_infeasible(&self, view: usize, state: &[u32], blank: usize, left: u32) -> bool {
        // Every solution has the parity of the sum.
        let (patterns, sum) = (self.views[view].patterns.clone(), state[1 + view]);
        let spare_pairs = (left - sum) / 2;
        let needs_more = |&number: &usize| {
            let (pattern, entry) =
                (&self.patterns[number], Entry::read(&state[self.entry_at(number)..]));
            let code = pattern.entry(entry.place, blank).code();
            pattern.base.least_moves(entry.value, code) > sum + 2 * spare_pairs
        };
        (spare_pairs as usize) < patterns.len()
            && patterns.filter(needs_more).count() > spare_pairs as usize
    }

    /// The best value of the inverse of a board, after `slide` if there is one. It is 0 unless the blank is at home.
    #[inline(always)]
    fn dual_value(&self, position: Position, slide: Option<Slide>, enough: u32) -> u32 {
        let (geometry, mut best) = (position.geometry, 0);
        if !self.dual || slide.map_or(position.blank, |slide| slide.from) != geometry.blank_home {
            return 0;
        }
        // The inverse has each tile on the cell that is the home of what stands on its own home.
        let (homes, _) = permutations(position, slide);
        for view in self.views.iter().filter(|view| view.dual) {
            let patterns = self.patterns[view.patterns.clone()].iter();
            let patterns: u32 =
                patterns.map(|table| table.classic_value(table.place_of(&homes))).sum();
            best = best.max(patterns + view.loose_distance(geometry, &homes));
            if best >= enough {
                break;
            }
        }
        best
    }
}

/// The home on each cell and the cell of each home, after `slide` if there is one.
fn permutations(position: Position, slide: Option<Slide>) -> ([u32; MAX_CELLS], [u32; MAX_CELLS]) {
    let (mut homes, mut cells) = ([0; MAX_CELLS], [0; MAX_CELLS]);
    for (cell, home) in position.cells() {
        (homes[cell], cells[home]) = (home as u32, cell as u32);
    }
    if let Some(slide) = slide {
        homes.swap(slide.from, slide.to);
        cells.swap(slide.tile, position.geometry.blank_home);
    }
    (homes, cells)
}

/// A pattern's abstract state, and its table's value.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub place: Place,
    pub value: u32,
}

impl Entry {
    pub const WORDS: usize = 3;

    /// The mask has at most 36 bits, the word 19 and the bit 7.
    #[inline(always)]
    pub fn write(self, words: &mut [u32]) {
        let Place { mask, word, bit } = self.place;
        let high = (mask >> 32) as u32 | u32::from(bit) << 4 | word << 12;
        words[..Entry::WORDS].copy_from_slice(&[self.value, mask as u32, high]);
    }

    #[inline(always)]
    pub fn read(words: &[u32]) -> Entry {
        let mask = u64::from(words[1]) | u64::from(words[2] % 16) << 32;
        Entry {
            place: Place { mask, word: words[2] >> 12, bit: (words[2] >> 4) as u8 },
            value: words[0],
        }
    }
}

impl Evaluator for Partitions {
    fn state_words(&self) -> usize {
        self.entry_at(self.patterns.len())
    }

    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        self.restore(board, &[], state)
    }

    fn restore(&self, board: Position, memo: &[u8], state: &mut [u32]) -> Value {
        let (geometry, (_, cells)) = (board.geometry, permutations(board, None));
        let (mut places, mut unknown) = (Vec::new(), Vec::new());
        for (number, pattern) in self.patterns.iter().enumerate() {
            let place = with_best_instructions(
                #[inline(always)]
                || pattern.place_of(&cells),
            );
            let value = match (memo.get(number), pattern.table().key().kind()) {
                (Some(&value), _) if value != UNKNOWN => value.into(),
                (_, Kind::Classic) => pattern.classic_value(place),
                _ => {
                    places.push((pattern, place));
                    unknown.push(number);
                    0
                }
            };
            Entry { place, value }.write(&mut state[self.entry_at(number)..]);
        }
        for (number, value) in unknown.into_iter().zip(values_at(&places, board.blank)?) {
            state[self.entry_at(number)] = value;
        }
        let mut best = 0;
        for (number, view) in self.views.iter().enumerate() {
            let looked_up: u32 = view.patterns.clone().map(|at| state[self.entry_at(at)]).sum();
            state[1 + number] = looked_up + view.loose_distance(geometry, &cells);
            if state[1 + number] >= best {
                (best, state[0]) = (state[1 + number], number as u32);
            }
        }
        Ok(best.max(self.dual_value(board, None, u32::MAX)))
    }

    #[inline(always)]
    fn update(&self, Child { parent, slide, before, enough }: Child, after: &mut [u32]) -> Value {
        after.copy_from_slice(before);
        // The parent's best view is the likeliest to prune, which spares the others' cache misses.
        let (mut number, mut best) = (before[0] as usize, 0);
        for _ in 0..self.views.len() {
            let (view, sum) = (&self.views[number], before[1 + number]);
            let moved = usize::from(view.pattern_of[slide.tile]);
            let sum = if let Some(pattern) = self.patterns.get(moved) {
                let old = Entry::read(&before[self.entry_at(moved)..]);
                let place = pattern.slide(old.place, slide.from, slide.to);
                let value = match view.kind {
                    Kind::Classic => pattern.classic_value(place),
                    _ => pattern.entry(place, slide.from).value(old.value),
                };
                Entry { place, value }.write(&mut after[self.entry_at(moved)..]);
                sum + value - old.value
            } else {
                sum.wrapping_add_signed(
                    parent.geometry.weight(slide.tile) as i32
                        * parent.geometry.distance_change(slide),
                )
            };
            after[1 + number] = sum;
            if sum > best {
                (best, after[0]) = (sum, number as u32);
            }
            if best >= enough {
                return Ok(best);
            }
            if view.kind == Kind::Residual
                && self.is_infeasible(number, after, slide.from, enough - 1)
            {
                return Ok(enough);
            }
            number = if number + 1 == self.views.len() { 0 } else { number + 1 };
        }
        Ok(best.max(self.dual_value(parent, Some(slide), enough)))
    }

    /// A zero-aware value takes a long descent to find, unless a neighbour's is known.
    fn write_memo(&self, state: &[u32], memo: &mut Vec<u8>) {
        let values = (0..self.patterns.len()).map(|number| state[self.entry_at(number)]);
        memo.extend(values.map(|value| value.try_into().unwrap_or(UNKNOWN)));
    }
}

/// Only the dual look-ups of some partitions.
pub struct DualLookups(pub Partitions);

impl Evaluator for DualLookups {
    fn start(&self, board: Position, _: &mut [u32]) -> Value {
        Ok(self.0.dual_value(board, None, u32::MAX))
    }

    #[inline(always)]
    fn update(&self, Child { parent, slide, enough, .. }: Child, _: &mut [u32]) -> Value {
        Ok(self.0.dual_value(parent, Some(slide), enough))
    }
}
