//! Heuristics and searches, over tables that the caller supplies.
//!
//! Start reading at `solve/mod.rs`. An [`Engine`] is one heuristic for one goal, and [`Engine::solve`] gives the
//! [`Solution`] of one board. All that needs an operating system comes from the caller's [`Host`].
//!
//! This crate is internal to `tilepdb` and changes without notice. `tilepdb` offers [`Solution`], [`Status`], [`Stop`],
//! [`Iteration`], [`Forecast`], [`Search`] and [`heuristic::Heuristic`] to its users, so each public item of those is a promise.

mod best_first;
mod control;
mod engine;
mod error;
mod hash;
pub mod heuristic;
mod ida;
mod kernel;
mod meter;
mod position;
mod search;
mod solution;
mod solve;
mod stop;
pub mod suboptimal;
mod weight;

pub use best_first::check_for_bae;
pub use control::{Control, Host, Lead, Neighbour, Progress, Share};
pub use engine::{Engine, Engines, STORED_AUTOMATON, has_stored_automaton};
pub use error::SearchError;
pub use ida::Checkpoint;
pub use search::Search;
pub use solution::{Iteration, Solution, Status};
pub use solve::{Forecast, SMALL_BOARD, Wanted, beam_bytes};
pub use stop::Stop;

use solution::Counts;

type Result<T, E = SearchError> = std::result::Result<T, E>;
