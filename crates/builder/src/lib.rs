//! Retrograde search, the verifier and the pruning automaton.
//!
//! This crate is internal to `tilepdb` and changes without notice.

mod build_lock;
mod cost;
mod error;
mod export;
mod labelled;
mod memory;
mod move_pruning;
mod retrograde;
mod shared;
mod store;

mod progress;
mod verify;

pub use cost::cost;
pub use error::BuildError;
pub use export::lexicographic;
pub use memory::Cost;
pub use move_pruning::{MAX_AUTOMATON_DEPTH, automaton_for, build_automaton};
pub use store::{Policy, TableStore, build_table};

pub use progress::{BuildControl, BuildProgress};
pub use verify::verify;

type Result<T, E = BuildError> = std::result::Result<T, E>;
