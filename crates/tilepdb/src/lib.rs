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
//! Nothing here prints or exits. A program written against the documented items keeps working in
//! later releases. What `auto` picks, which of several shortest solutions is given, and node counts
//! other than those of [`SolverBuilder::textbook`] may change between releases.
#![forbid(unsafe_code)]

mod batch;
mod builder;
mod compare;
mod engine;
mod error;
#[doc(hidden)]
pub mod internal;
mod oracle;
mod solution;
mod solver;
mod task;

pub use builder::{Algorithm, SolverBuilder};
pub use compare::*;
pub use error::Error;

pub use oracle::*;
pub use solution::{Solution, Status};
pub use solver::Solver;
pub use tilepdb_puzzle::{Board, BoardError, Goal, Move, Size};
pub use tilepdb_search::Iteration;
pub use tilepdb_search::plain::Heuristic;
