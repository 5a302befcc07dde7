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
//! | read or make boards | [`Instances`], [`parse_board`], [`RandomBoards`], [`BoardSet`], [`Solvability`], [`AssumedGoal`] |
//! | solve only a part of a board | [`SolverBuilder::only`], [`SolverBuilder::alike`], [`PartialGoal`] |
//! | make moves | [`apply_moves`], [`neighbours`] |
//! | build, list, verify, remove or export tables | [`Tables`] |
//! | compare heuristics, or find a good partition | [`Comparison`], [`Heuristic`], [`Tuning`] |
//!
//! Nothing here prints or exits. A program written against the documented items keeps working in
//! later releases, unless the changelog gives an upgrade step. These may change between releases: what `auto` picks, which of several shortest
//! solutions is given, node counts other than those of [`SolverBuilder::textbook`], and the wording
//! of any text for people.
//!
//! # Without an operating system
//!
//! The default feature `system` brings the folder of tables, checkpoint files, threads and the clock, and with them batches,
//! [`Tables`], [`Comparison`] and [`Tuning`]. Without it the crate also builds for `wasm32-unknown-unknown`. A solver then
//! works on the calling thread, keeps its tables [in memory](MemoryTables), and tells the time only by
//! [a clock of yours](SolverBuilder::clock).
#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "system"), allow(dead_code))]

mod assumed_goal;
#[cfg(feature = "system")]
mod batch;
#[cfg(feature = "system")]
mod compare;
mod error;
mod estimate;
mod grade;
mod instances;
mod moves;
mod options;
mod random;
mod records;
mod solvability;
mod solver;
mod store;
#[cfg(feature = "system")]
mod tables;
mod threads;
#[cfg(feature = "system")]
mod tune;

pub use assumed_goal::AssumedGoal;
pub use error::Error;
pub use estimate::Estimate;
pub use grade::{Grade, GradeStatus};
pub use instances::{Instance, Instances, ReadOptions, parse_board};
pub use moves::{apply_moves, neighbours};
pub use options::{Options, Progress};
pub use random::{BoardSet, RandomBoards, Sampling};
#[doc(hidden)]
pub use records::Answer;
pub use solvability::Solvability;
pub use solver::{Algorithm, Solver, SolverBuilder};
pub use store::MemoryTables;
pub use tilepdb_formats::moves::Notation;
pub use tilepdb_puzzle::{Board, BoardError, Goal, Metric, Move, PartialGoal, Size};
pub use tilepdb_search::heuristic::Heuristic;
pub use tilepdb_search::{Forecast, Iteration, Search, Solution, Status, Stop};
#[cfg(feature = "system")]
pub use {
    batch::Batch,
    compare::{
        BoardResult, Comparison, ComparisonError, ComparisonRow, ReadyRows, Rows, Trial, Work,
    },
    tables::{TableFile, TableInfo, TableKind, Tables, Verdict},
    tune::{RankedHeuristic, Ranking, Tuning},
};

type Result<T, E = Error> = std::result::Result<T, E>;
