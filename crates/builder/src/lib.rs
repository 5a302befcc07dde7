//! Retrograde search, the verifier and the pruning automaton. All work runs on the current rayon pool.
//!
//! This crate is internal to `tilepdb` and changes without notice.

mod build;
mod control;
mod error;
mod export;
mod labelled;
mod memory;
mod move_pruning;
mod retrograde;
mod verify;

pub use build::{build, build_table, buildable, check_memory, cost};
pub use control::BuildControl;
pub use error::BuildError;
pub use export::lexicographic;
pub use memory::{Cost, TINY_BYTES};
pub use move_pruning::{MAX_AUTOMATON_DEPTH, automaton_for, build_automaton};
pub use verify::verify;

type Result<T, E = BuildError> = std::result::Result<T, E>;
