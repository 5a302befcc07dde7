//! Heuristics and searches.
//!
//! This crate is internal to `tilepdb` and changes without notice.

mod control;
mod outcome;
pub mod plain;
pub mod terms;

pub use control::{Control, Limits, Progress, Share, Stop};
pub use outcome::{Counts, Iteration, Outcome};
