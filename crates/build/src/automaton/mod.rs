//! Building the duplicate-pruning automaton (Taylor and Korf, 1993).
//!
//! Invariant: a path is rejected only if it contains one that an earlier path (shorter, or as
//! long and first in the order U, D, L, R) can replace wherever it is legal. So between any two
//! boards the first shortest path is accepted.

mod compile;
mod paths;

use crate::memory::Need;
use tilepdb_puzzle::Size;
use tilepdb_table::{Automaton, Subject};

/// The longest paths that are compared. Each further move triples the time and the memory.
pub const MAX_AUTOMATON_DEPTH: usize = 15;

/// The smallest automaton that rejects the redundant paths of up to `depth` moves on a board of
/// this size. A depth above [`MAX_AUTOMATON_DEPTH`] counts as that.
pub fn build_automaton(size: Size, depth: usize) -> Automaton {
    let forbidden = paths::redundant(size, depth.min(MAX_AUTOMATON_DEPTH), paths::mix);
    Automaton::new(compile::minimise(&compile::matcher(&forbidden)))
        .expect("every transition leads to a state")
}

/// The most memory that building an automaton takes, which is on a board that every path fits.
pub(crate) fn need(size: Size, depth: usize) -> Need {
    let paths = 2 * 3u64.pow(depth.min(MAX_AUTOMATON_DEPTH) as u32);
    Need { subject: Subject::Automaton(size, depth), verb: "build", bytes: 32 * paths }
}
