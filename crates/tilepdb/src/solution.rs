//! The answer for one board.

use crate::{Error, Result};
use std::fmt;
use tilepdb_formats::records;
use tilepdb_puzzle::{Metric, Move};
use tilepdb_search::ida::Forecast;
use tilepdb_search::{Iteration, Stop};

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

impl Status {
    pub(crate) fn of_record(self) -> records::Status {
        match self {
            Status::Optimal => records::Status::Optimal,
            Status::Solved => records::Status::Solved,
            Status::Unsolvable => records::Status::Unsolvable,
            Status::Limit => records::Status::Limit,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.of_record().name())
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
    pub(crate) length: u32,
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
    /// How it was searched, as [`SolverBuilder::search`](crate::SolverBuilder::search) names it.
    pub search: String,
    /// Nodes generated, over all iterations.
    pub generated: u64,
    /// Nodes expanded, over all iterations.
    pub expanded: u64,
    /// The time of the search, without that of opening or building tables. Like the counts, it
    /// includes what a checkpoint brought from earlier tries.
    pub seconds: f64,
    /// The most memory that A*, BAE* or breadth-first search held, as the memory limit counts it.
    pub peak_bytes: Option<u64>,
    /// The processor time of all its threads, where a comparison has asked for it.
    pub(crate) cpu_seconds: Option<f64>,
    /// The solver's threads, likewise.
    pub(crate) threads: Option<u32>,
    /// The counts under each bound.
    pub iterations: Vec<Iteration>,
    /// Why the board is unsolvable, which limit was met, or that a lack of memory changed the search.
    pub message: Option<String>,
    /// Every first move of a shortest solution, from [`Solver::best_moves`](crate::Solver::best_moves).
    pub best_moves: Option<Vec<Move>>,
    /// The list of [`Solver::shortest_solutions`](crate::Solver::shortest_solutions).
    pub solutions: Option<Vec<Vec<Move>>>,
    /// Whether the cap left shortest solutions out of `solutions`.
    pub more_solutions: bool,
    /// Whether a [share](crate::Options::share) was searched to its end and holds no solution.
    pub exhausted: bool,
    /// A fingerprint of how the search was split into subtrees. `None` if it was too small to split.
    pub split: Option<u32>,
    /// The limit that was met.
    pub(crate) stop: Option<Stop>,
}

/// A heuristic's value for one board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// How its lengths are counted.
    pub metric: Metric,
    /// The heuristic's name, with `auto` resolved.
    pub heuristic: String,
    /// Its value. `None` for an unsolvable board.
    pub h: Option<u32>,
    /// The least length from `h` up that a solution can have.
    pub lower_bound: Option<u32>,
    /// Why the board is unsolvable.
    pub message: Option<String>,
    /// From [`Solver::forecast`](crate::Solver::forecast): the length of a solution that a short search found.
    pub upper_bound: Option<u32>,
    /// Likewise: each complete iteration from `h` up to just below `upper_bound`. The list ends early at an
    /// iteration of 10^19 nodes.
    pub forecast: Option<Vec<Forecast>>,
}

impl Solution {
    /// The length of the moves in the solution's metric: by default, their number.
    pub fn length(&self) -> Option<u32> {
        let counts_steps = self.metric == Metric::SingleTile;
        self.moves.as_ref().map(|moves| if counts_steps { moves.len() as u32 } else { self.length })
    }

    /// A solution that is proved shortest, or the limit that was met, or else an error. The board
    /// must be solvable.
    pub(crate) fn into_shortest(self) -> Result<Result<Vec<Move>, Stop>> {
        match (self.status, self.moves, self.stop) {
            (Status::Optimal, Some(moves), _) => Ok(Ok(moves)),
            (.., Some(Stop::Cancelled)) => Err(Error::Cancelled),
            (.., Some(stop)) => Ok(Err(stop)),
            _ => Err(Error::settings(format!(
                "true distances need an optimal search and an admissible heuristic, not {} with {}",
                self.search, self.heuristic
            ))),
        }
    }

    pub(crate) fn new(status: Status, metric: Metric, heuristic: &str, search: String) -> Solution {
        Solution {
            status,
            moves: None,
            metric,
            length: 0,
            lower_bound: None,
            upper_bound: None,
            upper_bound_moves: None,
            heuristic: heuristic.to_owned(),
            h: None,
            search,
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
}
