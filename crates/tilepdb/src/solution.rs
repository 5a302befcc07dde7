//! The answer for one board.

use std::fmt;
use tilepdb_puzzle::Move;
use tilepdb_search::Iteration;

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
    /// The search met a limit of time, nodes or memory.
    Limit,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Status::Optimal => "optimal",
            Status::Solved => "solved",
            Status::Unsolvable => "unsolvable",
            Status::Limit => "limit",
        })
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
    /// No solution is shorter than this. `None` for an unsolvable board.
    pub lower_bound: Option<u32>,
    /// The heuristic's name, with `auto` resolved.
    pub heuristic: String,
    /// The heuristic's value for the board. `None` for an unsolvable board.
    pub h: Option<u32>,
    /// How it was searched: `ida`, `ida:textbook`, `ida:weight=1.5`, `astar`, `bfs` or `fast`.
    pub search: String,
    /// Nodes generated, over all iterations.
    pub generated: u64,
    /// Nodes expanded, over all iterations.
    pub expanded: u64,
    /// The time of the search, without that of opening or building tables.
    pub seconds: f64,
    /// The counts under each bound.
    pub iterations: Vec<Iteration>,
    /// Why the board is unsolvable, or which limit was met.
    pub message: Option<String>,
    /// Every first move of a shortest solution, from [`Solver::best_moves`](crate::Solver::best_moves).
    pub best_moves: Option<Vec<Move>>,
    /// The list of [`Solver::shortest_solutions`](crate::Solver::shortest_solutions).
    pub solutions: Option<Vec<Vec<Move>>>,
    /// Whether the cap left shortest solutions out of `solutions`.
    pub more_solutions: bool,
    pub(crate) share_exhausted: bool,
    pub(crate) split: Option<u32>,
}

impl Solution {
    /// The number of moves.
    pub fn length(&self) -> Option<u32> {
        self.moves.as_ref().map(|moves| moves.len() as u32)
    }

    pub(crate) fn new(status: Status, heuristic: &str, search: &str) -> Solution {
        Solution {
            status,
            moves: None,
            lower_bound: None,
            heuristic: heuristic.to_owned(),
            h: None,
            search: search.to_owned(),
            generated: 0,
            expanded: 0,
            seconds: 0.0,
            iterations: Vec::new(),
            message: None,
            best_moves: None,
            solutions: None,
            more_solutions: false,
            share_exhausted: false,
            split: None,
        }
    }
}
