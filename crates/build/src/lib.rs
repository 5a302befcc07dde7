//! Retrograde search, the verifier and the pruning automaton.
//!
//! This crate is internal to `tilepdb` and changes without notice.

mod automaton;
mod command;
mod cost;
mod error;
mod export;
mod memory;
mod retrograde;
mod supply;
mod turn;
mod units;
mod verify;
mod watch;

pub use automaton::{MAX_AUTOMATON_DEPTH, build_automaton};
pub use command::{build_command, goal_name};
pub use cost::{Cost, cost};
pub use error::BuildError;
pub use export::lexicographic;
pub use retrograde::build_table;
pub use supply::{Policy, Supply};
pub use units::{show_bytes, three_digits};
pub use verify::{Verdict, verify};
pub use watch::{BuildProgress, Watch};
