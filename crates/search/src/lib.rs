//! Heuristics and searches.
//!
//! A search is put together from parts that do not know each other: the metric, which the problem
//! carries; a [heuristic]; and for [IDA*](ida), a kernel and the driver.
//!
//! This crate is internal to `tilepdb` and changes without notice.

pub mod best_first;
mod control;
mod error;
mod hash;
pub mod heuristic;
pub mod ida;
mod kernel;
mod meter;
mod outcome;
mod position;
mod stop;
pub mod suboptimal;
mod threads;
mod weight;

pub use control::{Control, Limits, Neighbour, Progress, Share, TablePool};
pub use error::SearchError;
pub use outcome::{Counts, Iteration, Outcome};
pub use stop::Stop;
pub use threads::ThreadPool;

type Result<T, E = SearchError> = std::result::Result<T, E>;
