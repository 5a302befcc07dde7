//! Retrograde search, the verifier and the pruning automaton.
//!
//! This crate is internal to `tilepdb` and changes without notice.

mod build_lock;
mod error;
mod export;
mod memory;
mod move_pruning;
mod retrograde;
mod shared;
mod store;

mod progress;
mod verify;

pub use error::BuildError;
pub use export::lexicographic;
pub use move_pruning::{MAX_AUTOMATON_DEPTH, build_automaton};
pub use retrograde::{Cost, build_table, cost};
pub use store::{Policy, TableStore};

pub use progress::{BuildControl, BuildProgress};
pub use verify::verify;

type Result<T, E = BuildError> = std::result::Result<T, E>;
