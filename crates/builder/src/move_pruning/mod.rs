//! Building the duplicate-pruning automaton (Taylor and Korf, 1993).
//!
//! Invariant: a path is rejected only if it contains one that an earlier path (shorter, or as
//! long and first in the order U, D, L, R) can replace wherever it is legal. So between any two
//! boards the first shortest path is accepted.

mod compile;
mod paths;

use crate::memory::Need;
use tilepdb_puzzle::{Metric, Move, Size, neighbour};
use tilepdb_table::{Automaton, Subject};

/// The longest paths that are compared. Each further move triples the time and the memory.
pub const MAX_AUTOMATON_DEPTH: usize = 15;

/// The smallest automaton that rejects the redundant paths of up to `depth` moves on a board of
/// this size. A depth above [`MAX_AUTOMATON_DEPTH`] counts as that.
pub fn build_automaton(size: Size, depth: usize) -> Automaton {
    automaton_for(Metric::SingleTile, size, depth)
}

/// The same for any metric. A heavy path is replaced only by one that moves no tile more often. A multi-tile
/// path may be shorter than one with fewer steps, so only the move back is rejected.
pub fn automaton_for(metric: Metric, size: Size, depth: usize) -> Automaton {
    if metric == Metric::MultiTile {
        return Automaton::no_move_back();
    }
    let (depth, by_tile) = (depth.min(MAX_AUTOMATON_DEPTH), metric == Metric::Heavy);
    let forbidden = paths::redundant(size, depth, by_tile, paths::mix);
    Automaton::new(compile::minimise(&compile::matcher(&forbidden)))
        .expect("every transition leads to a state")
}

/// The most memory that building an automaton takes.
pub(crate) fn need(size: Size, depth: usize) -> Need {
    const BYTES_A_PATH: u64 = 56;
    let paths = paths_that_fit(size, depth.min(MAX_AUTOMATON_DEPTH));
    Need { subject: Subject::Automaton(size, depth), verb: "build", bytes: BYTES_A_PATH * paths }
}

/// The paths of 1 to `depth` moves, none undoing the last, that fit somewhere on the board.
///
/// Inclusion and exclusion over boards with one row or column fewer counts each path once, wherever
/// it starts.
fn paths_that_fit(size: Size, depth: usize) -> u64 {
    let [rows, columns] = [size.rows(), size.columns()].map(|side| side.min(depth + 1));
    let on = |rows, columns| Size::new(rows, columns).map_or(0, |size| walks(size, depth));
    on(rows, columns) + on(rows - 1, columns - 1) - on(rows - 1, columns) - on(rows, columns - 1)
}

/// Such paths from every cell of a board.
fn walks(size: Size, depth: usize) -> u64 {
    // By cell, and by the move about to be made.
    let (mut leaving, mut total) = (vec![[1; 4]; size.cells()], 0);
    for _ in 0..depth {
        let mut next = vec![[0; 4]; size.cells()];
        for (cell, step) in (0..size.cells()).flat_map(|cell| Move::ALL.map(|step| (cell, step))) {
            let Some(to) = neighbour(size, cell, step) else { continue };
            let count = leaving[cell][step as usize];
            total += count;
            for onward in Move::ALL.into_iter().filter(|&onward| onward != step.opposite()) {
                next[to][onward as usize] += count;
            }
        }
        leaving = next;
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_counted_once_each() {
        let count = |rows, columns, depth| paths_that_fit(Size::new(rows, columns).unwrap(), depth);
        assert_eq!([count(32, 32, 3), count(2, 2, 5), count(1, 3, 9)], [4 + 12 + 36, 4 + 4 * 8, 4]);
    }
}
