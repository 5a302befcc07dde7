//! What a search found, and what it cost.

use crate::Stop;
use std::fmt;
use std::ops::{Add, AddAssign};
use tilepdb_puzzle::{Metric, Move, Problem};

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

/// What is known about a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The solution is proved to be a shortest one.
    Optimal,
    /// There is a solution, not proved to be a shortest one.
    Solved,
    /// No moves reach the goal.
    Unsolvable,
    /// The search met a limit of time, nodes or memory. If that was while it listed best moves or shortest
    /// solutions, it has no such list, but its one solution is a shortest one.
    Limit,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["optimal", "solved", "unsolvable", "limit"][*self as usize])
    }
}

/// The answer for one board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// What is known.
    pub status: Status,
    /// The blank's moves, which have been replayed to the goal.
    pub moves: Option<Vec<Move>>,
    /// How its length, `lower_bound` and `h` are counted. The moves are single steps in every metric.
    pub metric: Metric,
    /// The length of the moves in that metric.
    length: u32,
    /// No solution is shorter than this. `None` for an unsolvable board.
    pub lower_bound: Option<u32>,
    /// With the status [`Limit`](Status::Limit): the length of the best solution that the search held, if any.
    pub upper_bound: Option<u32>,
    /// The blank's moves of that solution, which have been replayed to the goal.
    pub upper_bound_moves: Option<Vec<Move>>,
    /// The heuristic's name, with `auto` resolved.
    pub heuristic: String,
    /// The heuristic's value for the board. `None` for an unsolvable board.
    pub h: Option<u32>,
    /// How it was searched, as [`Search`](crate::Search) names it.
    pub search: String,
    /// Nodes generated, over all iterations.
    pub generated: u64,
    /// Nodes expanded, over all iterations.
    pub expanded: u64,
    /// The time of the search, without that of opening or building tables. Like the counts, it
    /// includes what a checkpoint brought from earlier tries.
    pub seconds: f64,
    /// The most memory of a search that stores its boards, as the memory limit counts it, or of the path of `iddfs` or
    /// `ida:textbook`.
    pub peak_bytes: Option<u64>,
    /// The processor time of all its threads, where a comparison has asked for it.
    pub cpu_seconds: Option<f64>,
    /// The solver's threads, likewise.
    pub threads: Option<u32>,
    /// The counts under each bound, in rising order. The first includes the start board.
    pub iterations: Vec<Iteration>,
    /// Why the board is unsolvable, which limit was met, or that a lack of memory changed the search.
    pub message: Option<String>,
    /// Every first move of a shortest solution, if they were asked for.
    pub best_moves: Option<Vec<Move>>,
    /// The shortest solutions in the order of U, D, L, R, if they were asked for.
    pub solutions: Option<Vec<Vec<Move>>>,
    /// Whether the cap left shortest solutions out of `solutions`.
    pub more_solutions: bool,
    /// Whether a share of one bound was searched to its end and holds no solution.
    pub exhausted: bool,
    /// A fingerprint of how the search was split into subtrees. `None` if it was too small to split. Shares
    /// cover one tree between them only if they agree on it.
    pub split: Option<u32>,
    /// What ended the search early, if anything did.
    pub stop: Option<Stop>,
}

impl Solution {
    /// The length of the moves in the solution's metric: by default, their number.
    pub fn length(&self) -> Option<u32> {
        let counts_steps = self.metric == Metric::SingleTile;
        self.moves.as_ref().map(|moves| if counts_steps { moves.len() as u32 } else { self.length })
    }

    /// What is known before any search, given the heuristic's value.
    pub(crate) fn new(problem: &Problem, h: u32) -> Solution {
        Solution {
            status: Status::Limit,
            moves: None,
            metric: problem.metric(),
            length: 0,
            lower_bound: Some(problem.round_up(h)),
            upper_bound: None,
            upper_bound_moves: None,
            heuristic: String::new(),
            h: Some(h),
            search: String::new(),
            generated: 0,
            expanded: 0,
            seconds: 0.0,
            peak_bytes: None,
            cpu_seconds: None,
            threads: None,
            iterations: Vec::new(),
            message: None,
            best_moves: None,
            solutions: None,
            more_solutions: false,
            exhausted: false,
            split: None,
            stop: None,
        }
    }

    pub(crate) fn unsolvable(problem: &Problem, heuristic: &str) -> Solution {
        let (status, heuristic) = (Status::Unsolvable, heuristic.to_owned());
        Solution { status, heuristic, lower_bound: None, h: None, ..Solution::new(problem, 0) }
    }

    /// The lower bound of a solvable problem.
    pub(crate) fn proved(&self) -> u32 {
        self.lower_bound.unwrap_or(0)
    }

    /// Adds work to the iteration of `bound`.
    pub(crate) fn count(&mut self, bound: u32, counts: Counts) {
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
    pub(crate) fn counts(&self) -> Counts {
        self.iterations.iter().fold(Counts::default(), |sum, iteration| {
            sum + Counts { generated: iteration.generated, expanded: iteration.expanded }
        })
    }

    /// Fills the fields that follow from the moves, the bounds and the iterations. Only an admissible heuristic
    /// proves a solution shortest.
    pub(crate) fn sum_up(&mut self, problem: &Problem, is_admissible: bool) {
        let (bound, length_of) = (self.proved(), |moves: &Vec<Move>| problem.length_of(moves));
        Counts { generated: self.generated, expanded: self.expanded } = self.counts();
        (self.metric, self.length) = (problem.metric(), self.moves.as_ref().map_or(0, length_of));
        self.upper_bound = self.upper_bound_moves.as_ref().map(length_of);
        self.exhausted = self.moves.is_none() && self.stop.is_none();
        self.status = match self.moves {
            Some(_) if is_admissible && self.length == bound => Status::Optimal,
            Some(_) => Status::Solved,
            None => Status::Limit,
        };
        if let Some(last) = self.iterations.last_mut() {
            // Under a weight, A* counts its work under bounds that lack the parity of the solutions.
            last.unfinished = self.stop.is_some() && problem.round_up(last.bound) >= bound;
        }
    }
}
