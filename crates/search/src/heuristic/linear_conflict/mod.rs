//! Linear conflict (Hansson, Mayer and Yung, 1992).
//!
//! The tiles that stand in their home line and never leave it keep their order, so they form an
//! increasing subsequence. Each of the others costs two moves more than its Manhattan distance.
//!
//! A slide along a line changes no order. A slide across lines matters only when the tile leaves
//! or joins its home line, so at most one line is read for a node, and mostly none.

mod heavy;
mod line_codes;

use super::evaluator::{Child, Evaluator, Opened, Value, keep};
use super::in_moves::in_moves;
use super::manhattan;
use crate::position::{Geometry, Position};
use line_codes::LineCodes;
use tilepdb_puzzle::Metric;

/// Manhattan distance, and two moves for each tile that must leave its home row or column.
struct Conflict;

pub fn open(geometry: &Geometry) -> Opened {
    if geometry.costs.metric() == Metric::Heavy {
        return Ok(Box::new(heavy::Heavy));
    }
    match LineCodes::new(geometry) {
        Some(codes) => in_moves(geometry, Box::new(codes)),
        None => in_moves(geometry, Box::new(Conflict)),
    }
}

/// Patience sorting on bits: a set bit is the least last element of an increasing subsequence of
/// some length, so there are as many as the longest is long.
#[derive(Clone, Copy, Default)]
struct Piles {
    tops: u32,
    /// The elements that started no pile: those outside a longest subsequence.
    covered: u32,
}

impl Piles {
    /// Deals the element with this one bit, or nothing for 0.
    #[inline(always)]
    fn deal(&mut self, element: u32) {
        let larger = self.tops & element.wrapping_neg();
        self.tops = self.tops ^ (larger & larger.wrapping_neg()) | element;
        self.covered += u32::from(larger != 0);
    }
}

/// Each cell of a row (`axis` 0) or column (1), with the bit of its tile's place in that line if
/// the tile belongs there, else 0.
#[inline(always)]
fn elements(position: Position, axis: usize, line: u8) -> impl Iterator<Item = (usize, u32)> {
    let geometry = position.geometry;
    let (rows, columns) = (geometry.size.rows(), geometry.size.columns());
    let first = usize::from(line) * [columns, 1][axis];
    let (length, stride) = ([columns, rows][axis], [1, columns][axis]);
    (0..length).map(move |place| {
        let cell = first + place * stride;
        let home = geometry.lines[position.homes[cell].into()];
        let belongs = (home[axis] == line) & (cell != position.blank);
        (cell, u32::from(belongs).wrapping_shl(home[axis ^ 1].into()))
    })
}

impl Evaluator for Conflict {
    fn start(&self, position: Position, state: &mut [u32]) -> Value {
        let size = position.geometry.size;
        let mut value = manhattan::distance(position);
        for (axis, lines) in [size.rows(), size.columns()].into_iter().enumerate() {
            for line in 0..lines as u8 {
                let mut piles = Piles::default();
                elements(position, axis, line).for_each(|(_, element)| piles.deal(element));
                value += 2 * piles.covered;
            }
        }
        keep(value, state)
    }

    #[inline(always)]
    fn update(&self, child: Child, after: &mut [u32]) -> Value {
        let Child { parent: position, slide, before, .. } = child;
        let geometry = position.geometry;
        let (axis, change) = (slide.step as usize / 2, geometry.distance_change(slide));
        let home = geometry.lines[slide.tile];
        let nearer = if change < 0 { slide.to } else { slide.from };
        if geometry.lines[nearer][axis] != home[axis] {
            return keep(before[0].wrapping_add_signed(change), after);
        }
        let own = 1u32.wrapping_shl(home[axis ^ 1].into());
        let (mut with, mut without) = (Piles::default(), Piles::default());
        for (cell, element) in elements(position, axis, home[axis]) {
            with.deal(if cell == nearer { own } else { element });
            without.deal(if cell == nearer { 0 } else { element });
        }
        // A tile in conflict costs two more inside its line than outside, which reverses the change.
        let change = if with.covered == without.covered { change } else { -change };
        keep(before[0].wrapping_add_signed(change), after)
    }
}
