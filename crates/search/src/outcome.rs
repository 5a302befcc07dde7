//! What a search found, and what it cost.

use crate::Stop;
use std::ops::{Add, AddAssign};
use std::time::Duration;
use tilepdb_puzzle::Move;

/// The work of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Children whose heuristic value was looked at, and the start board once.
    pub generated: u64,
    /// Nodes whose moves were listed.
    pub expanded: u64,
}

impl Add for Counts {
    type Output = Counts;

    fn add(self, other: Counts) -> Counts {
        Counts {
            generated: self.generated.saturating_add(other.generated),
            expanded: self.expanded.saturating_add(other.expanded),
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Counts) {
        *self = *self + other;
    }
}

/// The work done under one bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Iteration {
    /// The bound on moves made plus estimate.
    pub bound: u32,
    /// Nodes generated under this bound.
    pub generated: u64,
    /// Nodes expanded under this bound.
    pub expanded: u64,
    /// Whether a limit or an interruption cut it short, so that its counts are only a part.
    pub unfinished: bool,
}

/// The result of searching one solvable problem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// A solution, which is proved shortest when its length is `lower_bound`. Only an anytime search
    /// has one beside a `stop`.
    pub moves: Option<Vec<Move>>,
    /// The shortest solution that a search held when it ended without `moves`.
    pub best_so_far: Option<Vec<Move>>,
    /// No solution is shorter than this.
    pub lower_bound: u32,
    /// The heuristic's value for the start.
    pub h: u32,
    /// The work under each bound, in rising order; the first includes the start board.
    pub iterations: Vec<Iteration>,
    /// What ended the search early. Without this or `moves`, a [`Share`](crate::Share) of one
    /// bound was searched to its end and held no solution.
    pub stop: Option<Stop>,
    /// A fingerprint of how the search was split into subtrees, if it was. Shares cover one tree
    /// between them only if they agree on it.
    pub split: Option<u32>,
    /// The most memory that it held, for a search that remembers its boards.
    pub peak_bytes: Option<u64>,
    /// The time of the earlier tries whose work a checkpoint brought into `iterations`.
    pub earlier_time: Duration,
}

impl Outcome {
    /// Adds work to the iteration of `bound`.
    pub fn count(&mut self, bound: u32, counts: Counts) {
        let place = self.iterations.partition_point(|iteration| iteration.bound < bound);
        if self.iterations.get(place).is_none_or(|iteration| iteration.bound != bound) {
            self.iterations
                .insert(place, Iteration { bound, generated: 0, expanded: 0, unfinished: false });
        }
        let iteration = &mut self.iterations[place];
        iteration.generated = iteration.generated.saturating_add(counts.generated);
        iteration.expanded = iteration.expanded.saturating_add(counts.expanded);
    }

    /// The work of all iterations.
    pub fn counts(&self) -> Counts {
        self.iterations.iter().fold(Counts::default(), |sum, iteration| {
            sum + Counts { generated: iteration.generated, expanded: iteration.expanded }
        })
    }
}
