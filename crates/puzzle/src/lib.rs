//! Boards, goals, moves, metrics, symmetry, solvability and random boards. No I/O.
//!
//! This crate is internal to `tilepdb` and changes without notice. `tilepdb` offers [`Board`],
//! [`BoardError`], [`Goal`], [`Metric`], [`Move`], [`PartialGoal`] and [`Size`] to its users, so every public method of those
//! is a promise; what only the workspace needs is a free function or lives on another type.
#![forbid(unsafe_code)]

mod board;
mod error;
mod goal;
mod goal_test;
mod metric;
mod moves;
mod partial_goal;
mod problem;
pub mod random;
mod ranges;
mod size;
pub mod solvability;
mod symmetry;
pub mod truth;

pub use board::Board;
pub use error::BoardError;
pub use goal::{Goal, NAMED_GOALS};
pub use goal_test::GoalTest;
pub use metric::{Costs, METRICS, Metric, length_from, metric_name, step_cost};
pub use moves::{Move, undone};
pub use partial_goal::PartialGoal;
pub use problem::Problem;
pub use ranges::{parse_tile_sets, ranges, tile_list};
pub use size::{MAX_SIDE, Size, distance, is_line, neighbour};
pub use symmetry::Symmetry;
