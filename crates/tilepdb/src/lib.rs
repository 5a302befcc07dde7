//! Optimal sliding-tile puzzle solving with additive pattern databases.
//!
//! Open a [`Solver`] once and share it between threads. It finds its tables in a folder, and
//! builds those that are missing and take only seconds.
//!
//! ```
//! use tilepdb::{Board, Solver, Status};
//!
//! # let folder = tempfile::tempdir()?;
//! let solver = Solver::builder().tables(folder.path()).open()?;
//! let board = Board::new("3x3".parse()?, [8, 6, 7, 2, 5, 4, 3, 0, 1])?;
//! let solution = solver.solve(&board)?;
//! assert_eq!(solution.status, Status::Optimal);
//! assert_eq!(solution.length(), Some(31));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | solve, estimate, forecast or grade | [`Solver`], and [`Options`] for one call |
//! | work on many boards at once | [`Solver::solve_batch`], or [`Batch`] for a stream |
//! | read or make boards | [`Instances`], [`parse_board`], [`RandomBoards`], [`Solvability`], [`AssumedGoal`] |
//! | make moves | [`apply_moves`], [`neighbours`] |
//! | build, list, verify, remove or export tables | [`Tables`] |
//! | compare heuristics, or find a good partition | [`Comparison`], [`Heuristic`], [`Tuning`] |
//!
//! Nothing here prints or exits. A program written against the documented items keeps working in
//! later releases. These may change between releases: what `auto` picks, which of several shortest
//! solutions is given, node counts other than those of [`SolverBuilder::textbook`], and the wording
//! of any text for people.
#![forbid(unsafe_code)]

mod assumed_goal;
mod batch;
mod compare;
mod error;
mod grade;
mod instances;
mod moves;
mod options;
mod random;
mod records;
mod solution;
mod solvability;
mod solver;
mod tables;
mod tune;

pub use assumed_goal::AssumedGoal;
pub use batch::Batch;
pub use compare::{
    BoardResult, Comparison, ComparisonError, ComparisonRow, ReadyRows, Rows, Trial, Work,
};
pub use error::Error;
pub use grade::{Grade, GradeStatus};
pub use instances::{Instance, Instances, ReadOptions, parse_board};
pub use moves::{apply_moves, neighbours};
pub use options::{Options, Progress};
pub use random::RandomBoards;
pub use solution::{Estimate, Solution, Status};
pub use solvability::Solvability;
pub use solver::{Algorithm, Solver, SolverBuilder};
pub use tables::{TableFile, TableInfo, TableKind, Tables, Verdict};
pub use tilepdb_formats::moves::Notation;
pub use tilepdb_puzzle::{Board, BoardError, Goal, Metric, Move, Size};
pub use tilepdb_search::Iteration;
pub use tilepdb_search::heuristic::Heuristic;
pub use tilepdb_search::ida::Forecast;
pub use tune::{RankedHeuristic, Ranking, Tuning};

type Result<T, E = Error> = std::result::Result<T, E>;
