//! Takahashi's walking distance.
//!
//! Forget the order within each row and keep only how many of its tiles belong in each row. The
//! fewest vertical moves that sort those counts, and the same for columns, add up to a lower bound.

use super::Evaluator;
use crate::SearchError;
use crate::plain::position::{Geometry, Position, Slide};
use hashbrown::HashMap;
use std::sync::Arc;
use tilepdb_puzzle::Size;

/// Whether the tables of a board with two rows and two columns or more take a moment to make. The
/// next sizes, 4x5 and 2x7, have millions of states.
pub fn is_quick(size: Size) -> bool {
    size.cells() <= 16 && size.rows().max(size.columns()) <= 6
}

/// A state's number above its distance, which is in the low byte.
type State = u32;

/// The states of the rows, or of the columns.
struct Axis {
    lines: usize,
    /// The width of one count in a key.
    bits: usize,
    /// By key: the count of the tiles in each line that belong in each line.
    states: HashMap<u128, State>,
    /// By state, by the blank's going back or forward, by the home line of the tile that slides.
    next: Vec<State>,
}

impl Axis {
    /// Breadth-first search from the goal, for `lines` lines of `length` cells.
    fn new(lines: usize, length: usize, blank_home: usize) -> Axis {
        let bits = length.ilog2() as usize + 1;
        let mut axis = Axis { lines, bits, states: HashMap::new(), next: Vec::new() };
        let full: u128 = (0..lines).map(|line| axis.one(line, line) * length as u128).sum();
        let goal = full - axis.one(blank_home, blank_home);
        axis.states.insert(goal, 0);
        let mut queue = vec![(goal, blank_home, 0)];
        let mut done = 0;
        while let Some(&(key, blank, distance)) = queue.get(done) {
            done += 1;
            for from in [blank.wrapping_sub(1), blank + 1] {
                for home in 0..lines {
                    if from >= lines || key & (axis.one(from, home) * ((1 << bits) - 1)) == 0 {
                        axis.next.push(0);
                        continue;
                    }
                    let child = key - axis.one(from, home) + axis.one(blank, home);
                    let state = axis.states.entry(child).or_insert_with(|| {
                        queue.push((child, from, distance + 1));
                        (queue.len() as State - 1) << 8 | (distance + 1)
                    });
                    axis.next.push(*state);
                }
            }
        }
        axis
    }

    /// The part of a key for one tile that stands in `line` and belongs in `home`.
    fn one(&self, line: usize, home: usize) -> u128 {
        1 << ((line * self.lines + home) * self.bits)
    }
}

/// The tables for the rows and for the columns.
pub struct Walking([Arc<Axis>; 2]);

impl Walking {
    /// The tables of a size that [`is_quick`].
    pub fn new(geometry: &Geometry) -> Walking {
        let (rows, columns) = (geometry.size.rows(), geometry.size.columns());
        let [row, column] = geometry.lines[geometry.blank_home].map(usize::from);
        let vertical = Arc::new(Axis::new(rows, columns, row));
        let horizontal = if (rows, row) == (columns, column) {
            vertical.clone()
        } else {
            Arc::new(Axis::new(columns, rows, column))
        };
        Walking([vertical, horizontal])
    }
}

impl Evaluator for &Walking {
    type Note = (State, State);

    #[inline(always)]
    fn value((rows, columns): Self::Note) -> u32 {
        rows % 256 + columns % 256
    }

    fn start(&mut self, position: &Position, _: &[u8]) -> Result<Self::Note, SearchError> {
        let state = |way: usize| {
            let axis = &self.0[way];
            let line = |cell| usize::from(position.geometry.lines[cell][way]);
            let key: u128 = position.tiles().map(|(at, home)| axis.one(line(at), line(home))).sum();
            // The moves that solve the board also sort its counts, so the search reached them.
            axis.states[&key]
        };
        Ok((state(0), state(1)))
    }

    #[inline(always)]
    fn probe(&mut self, note: Self::Note, position: &Position, slide: Slide, _: u32) -> Self::Note {
        let (way, forward) = (slide.step as usize / 2, slide.step as usize % 2);
        let (axis, home) = (&self.0[way], usize::from(position.geometry.lines[slide.tile][way]));
        let state = if way == 0 { note.0 } else { note.1 };
        let next = axis.next[((state >> 8) as usize * 2 + forward) * axis.lines + home];
        if way == 0 { (next, note.1) } else { (note.0, next) }
    }
}
