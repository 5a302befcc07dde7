//! Retrograde search, the verifier and the pruning automaton.
//!
//! This crate is internal to `tilepdb` and changes without notice.

mod automaton;
mod cost;
mod error;
mod memory;
mod retrograde;
mod supply;
mod turn;
mod watch;

pub use automaton::{MAX_AUTOMATON_DEPTH, build_automaton};
pub use cost::{Cost, cost};
pub use error::{BuildError, size as show_bytes};
pub use retrograde::build_table;
pub use supply::{Policy, Supply};
pub use watch::{BuildProgress, Watch};
