//! Why a search could not run, or could not be trusted.

use crate::Stop;
use tilepdb_table::Subject;

/// Why a search could not run, or could not be trusted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    /// The heuristic or the algorithm does not apply here; the text says why.
    #[error("{0}")]
    Refused(String),
    /// A user's heuristic failed, or gave no number.
    #[error("{0}")]
    Heuristic(String),
    /// The host could not supply a table; the text says why.
    #[error("{0}")]
    Tables(String),
    /// A table passed its checksum but its values contradict each other. Which one it is may not be known.
    #[error("a table holds wrong values")]
    DamagedTable(Option<Subject>),
    /// The system refused memory that the search cannot do without.
    #[error("there is not enough memory for the search")]
    Memory,
    /// The checkpoint cannot be used; the text says why.
    #[error("{0}")]
    Checkpoint(String),
    /// The host cancelled the call before there was anything to give.
    #[error("interrupted")]
    Cancelled,
}

pub(crate) fn refuse<T>(cause: impl Into<String>) -> Result<T, SearchError> {
    Err(SearchError::Refused(cause.into()))
}

pub(crate) fn unreachable_goal() -> SearchError {
    SearchError::Refused("the goal cannot be reached from this board".to_owned())
}

/// What ends a search early.
pub(crate) enum Halt {
    Stop(Stop),
    Error(SearchError),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stop(stop)
    }
}

impl From<SearchError> for Halt {
    fn from(error: SearchError) -> Halt {
        Halt::Error(error)
    }
}

/// Keeps a stop, and passes an error on.
pub(crate) fn stopped<T>(result: Result<T, Halt>) -> Result<Result<T, Stop>, SearchError> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Halt::Stop(stop)) => Ok(Err(stop)),
        Err(Halt::Error(error)) => Err(error),
    }
}
