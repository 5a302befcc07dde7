//! Linear conflict by look-up, for boards whose lines are short.
//!
//! A line's *code* has a digit for each cell: 1 + the tile's place in the line if it belongs
//! there, else 0. A tile counts only in its home row and its home column, so a slide changes those
//! two codes and no other, and the update needs no branch.

use super::Evaluator;
use super::conflict::Piles;
use super::simple::Manhattan;
use crate::SearchError;
use crate::plain::position::{Geometry, Position, Slide};

/// The longest line: it has 7^6 codes.
const SIDE: usize = 6;
/// Powers of two, so that masking an index spares its bounds check.
const CELLS: usize = 64;
const LINES: usize = 16;

/// The tables of one size of board.
pub struct Codes {
    /// By home and by cell, what that tile there adds to the codes of its home row and column.
    digits: Box<[[[u32; 2]; CELLS]]>,
    /// By code, what a row adds to the heuristic; then the same for a column.
    penalties: Vec<u8>,
    first_column_code: u32,
}

fn penalties(length: usize) -> impl Iterator<Item = u8> {
    let base = length as u32 + 1;
    (0..base.pow(length as u32)).map(move |mut code| {
        let mut piles = Piles::default();
        for _ in 0..length {
            piles.deal(1 << (code % base) >> 1);
            code /= base;
        }
        2 * piles.covered as u8
    })
}

impl Codes {
    /// `None` if a side is too long.
    pub fn new(geometry: &Geometry) -> Option<Codes> {
        let size = geometry.size;
        let lengths = [size.columns(), size.rows()];
        if lengths.iter().any(|&length| length > SIDE) {
            return None;
        }
        let digit = |home: [u8; 2], at: [u8; 2], axis: usize| {
            let digit = u32::from(at[axis] == home[axis]) * u32::from(home[axis ^ 1] + 1);
            digit * (lengths[axis] as u32 + 1).pow(at[axis ^ 1].into())
        };
        let lines = &geometry.lines;
        let of_tile =
            |home| std::array::from_fn(|at| [0, 1].map(|a| digit(lines[home], lines[at], a)));
        let mut table = Vec::from_iter(penalties(lengths[0]));
        let first_column_code = if lengths[0] == lengths[1] { 0 } else { table.len() as u32 };
        if first_column_code > 0 {
            table.extend(penalties(lengths[1]));
        }
        let digits = (0..size.cells()).map(of_tile).collect();
        Some(Codes { digits, penalties: table, first_column_code })
    }

    pub fn evaluator<'a>(&'a self, geometry: &'a Geometry) -> Coded<'a> {
        let Codes { ref digits, ref penalties, first_column_code } = *self;
        Coded { geometry, digits, penalties, first_column_code, codes: [0; LINES] }
    }
}

/// The codes of the current position.
pub struct Coded<'a> {
    geometry: &'a Geometry,
    digits: &'a [[[u32; 2]; CELLS]],
    penalties: &'a [u8],
    first_column_code: u32,
    /// The rows' at even places and the columns' at odd ones.
    codes: [u32; LINES],
}

impl Coded<'_> {
    /// For the tile's home row and column: where its code is, and what `slide` makes of it.
    #[inline(always)]
    fn after(&self, slide: Slide) -> [(usize, u32); 2] {
        let (digits, home) = (&self.digits[slide.tile], self.geometry.lines[slide.tile]);
        let (from, to) = (digits[slide.from % CELLS], digits[slide.to % CELLS]);
        let change = |axis: usize| {
            let line = (2 * usize::from(home[axis]) + axis) % LINES;
            (line, self.codes[line] + to[axis] - from[axis])
        };
        [change(0), change(1)]
    }

    #[inline(always)]
    fn penalty(&self, code: u32) -> u32 {
        self.penalties[code as usize].into()
    }
}

impl Evaluator for Coded<'_> {
    type Note = u32;

    #[inline(always)]
    fn value(note: u32) -> u32 {
        note
    }

    fn start(&mut self, position: &Position, _: &[u8]) -> Result<u32, SearchError> {
        self.codes = std::array::from_fn(|line| line as u32 % 2 * self.first_column_code);
        for (cell, home) in position.tiles() {
            for (axis, line) in position.geometry.lines[home].into_iter().enumerate() {
                self.codes[2 * usize::from(line) + axis] += self.digits[home][cell][axis];
            }
        }
        let added: u32 = self.codes.iter().map(|&code| self.penalty(code)).sum();
        Ok(Manhattan.start(position, &[])? + added)
    }

    #[inline(always)]
    fn probe(&mut self, parent: u32, position: &Position, slide: Slide, _: u32) -> u32 {
        let [(row, row_code), (column, column_code)] = self.after(slide);
        let before = self.penalty(self.codes[row]) + self.penalty(self.codes[column]);
        let value = parent - before + self.penalty(row_code) + self.penalty(column_code);
        value.wrapping_add_signed(position.geometry.drift(slide))
    }

    #[inline(always)]
    fn enter(&mut self, slide: Slide) {
        for (line, code) in self.after(slide) {
            self.codes[line] = code;
        }
    }

    #[inline(always)]
    fn leave(&mut self, slide: Slide) {
        self.enter(slide);
    }
}
