//! The strings that name heuristics: parsed, resolved for a goal, and written back.

mod auto;
mod plan;
mod spec;

pub use plan::{PatternTable, Plan, partition_name};
pub use spec::Spec;

/// Why a string names no heuristic, or none that suits the board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(String);

fn refuse<T>(cause: impl Into<String>) -> Result<T, SpecError> {
    Err(SpecError(cause.into()))
}
