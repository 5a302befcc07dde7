//! The parts of IDA*, which `solve` puts together.
//!
//! | Part | Job |
//! |---|---|
//! | `candidate` | Picks a kernel for each direction and partition that may search |
//! | `portfolio`, `tree` | The first iterations, which keep their whole tree |
//! | `together` | The same for several easy boards in one batch |
//! | `frontier`, `parallel` | The later ones, in subtrees, on every idle core and with checkpoints |
//! | `sample`, `choice` | Forecast an iteration, and choose tables for it |
//! | `depth_first` | The plain search of the textbook's IDA* and of the weighted one |
//! | `release_1`, `as_pruned` | Take up the checkpoints of release 1 |
//!
//! The order of the search depends only on the heuristic's values, so heuristics with the same values give the same moves
//! and counts.

mod as_pruned;
pub mod bounds;
pub mod candidate;
pub mod choice;
pub mod depth_first;
mod frontier;
mod kept_tree;
pub mod parallel;
pub mod portfolio;
pub mod release_1;
pub mod sample;
pub(crate) mod together;
mod tree;

pub use candidate::Candidates;
pub use parallel::Checkpoint;
