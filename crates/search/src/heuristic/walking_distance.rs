//! Takahashi's walking distance.
//!
//! Forget the order within each row and keep only how many of its tiles belong in each row. The
//! fewest vertical moves that sort those counts, and the same for columns, add up to a lower bound.

use super::evaluator::{Child, Evaluator, Opened, Value};
use super::in_moves::in_moves;
use super::manhattan;
use crate::error::refuse;
use crate::position::{Geometry, Position};
use hashbrown::HashMap;
use std::sync::Arc;
use tilepdb_platform::cpu::prefetch;
use tilepdb_puzzle::{Metric, is_line};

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
struct Walking([Arc<Axis>; 2]);

pub fn open(geometry: &Geometry) -> Opened {
    let (size, rows, columns) = (geometry.size, geometry.size.rows(), geometry.size.columns());
    if is_line(size) {
        // In a single row or column the two are the same.
        return manhattan::open(geometry);
    }
    if geometry.costs.metric() == Metric::Heavy {
        return refuse(
            "walking-distance does not tell the tiles of a line apart, so it has no form in the heavy \
             metric; use auto or linear-conflict",
        );
    }
    if size.cells() > 16 || rows.max(columns) > 6 {
        return refuse(format!(
            "walking-distance is for boards of up to 16 cells with no side over 6: on {size} its \
             table has millions of states; use auto or linear-conflict"
        ));
    }
    let [row, column] = geometry.lines[geometry.blank_home].map(usize::from);
    let vertical = Arc::new(Axis::new(rows, columns, row));
    let horizontal = if (rows, row) == (columns, column) {
        vertical.clone()
    } else {
        Arc::new(Axis::new(columns, rows, column))
    };
    in_moves(geometry, Box::new(Walking([vertical, horizontal])))
}

impl Evaluator for Walking {
    /// The [`State`] of the rows, and that of the columns.
    fn state_words(&self) -> usize {
        2
    }

    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        for (way, axis) in self.0.iter().enumerate() {
            let line = |cell| usize::from(board.geometry.lines[cell][way]);
            let key: u128 = board.tiles().map(|(at, home)| axis.one(line(at), line(home))).sum();
            // The moves that solve the board also sort its counts, so the search reached them.
            state[way] = axis.states[&key];
        }
        Ok(state[0] % 256 + state[1] % 256)
    }

    #[inline(always)]
    fn update(&self, Child { parent, slide, before, .. }: Child, after: &mut [u32]) -> Value {
        let (way, forward) = (slide.step as usize / 2, slide.step as usize % 2);
        let (axis, home) = (&self.0[way], usize::from(parent.geometry.lines[slide.tile][way]));
        let next = axis.next[((before[way] >> 8) as usize * 2 + forward) * axis.lines + home];
        prefetch(axis.next.as_ptr().wrapping_add((next >> 8) as usize * 2 * axis.lines));
        (after[way], after[1 - way]) = (next, before[1 - way]);
        Ok(next % 256 + before[1 - way] % 256)
    }
}
