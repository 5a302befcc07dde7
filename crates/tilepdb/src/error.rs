//! What can go wrong.

use tilepdb_builder::{BuildError, cost};
use tilepdb_formats::units::show_bytes;
use tilepdb_puzzle::BoardError;
use tilepdb_search::SearchError;

/// Why there is no answer. An unsolvable board and a limit are answers, not errors.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is not valid, or is not of its goal's size.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// A setting is not valid, or contradicts another.
    #[error("{0}")]
    Settings(String),
    /// The heuristic, the algorithm or the request does not apply to this size or goal.
    #[error("{0}")]
    Unsupported(String),
    /// Text or a file could not be read as what was expected.
    #[error("{0}")]
    Input(String),
    /// A table is missing, damaged, or could not be built.
    #[error("{0}")]
    Tables(String),
    /// A long search could not read or write the file that keeps its place.
    #[error("{0}")]
    Checkpoint(String),
    /// Your own heuristic failed, or gave no number. A noticed overestimate is [`Error::Unsupported`].
    #[error("{0}")]
    Heuristic(String),
    /// The work was interrupted.
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    /// Whether the fault lies with one board, so that others may still be solved.
    pub fn is_about_board(&self) -> bool {
        matches!(self, Error::Board(_) | Error::Unsupported(_) | Error::Input(_))
    }

    pub(crate) fn unsupported(cause: impl ToString) -> Error {
        Error::Unsupported(cause.to_string())
    }

    pub(crate) fn settings(cause: impl ToString) -> Error {
        Error::Settings(cause.to_string())
    }

    pub(crate) fn of_search(error: SearchError) -> Error {
        match error {
            SearchError::Refused(cause) => Error::Unsupported(cause),
            SearchError::Memory => {
                Error::settings(format!("{error}; allow more, or use fewer threads"))
            }
            SearchError::Heuristic(cause) => Error::Heuristic(cause),
            SearchError::Tables(_) | SearchError::DamagedTable(_) => {
                Error::Tables(error.to_string())
            }
            SearchError::Checkpoint(cause) => Error::Checkpoint(cause),
            SearchError::Cancelled => Error::Cancelled,
        }
    }

    pub(crate) fn of_build(error: BuildError) -> Error {
        Error::Tables(match error {
            BuildError::Cancelled => return Error::Cancelled,
            BuildError::TooLarge(subject, limit) => {
                let bytes = show_bytes(cost(subject).file_bytes);
                format!("the {subject} is too large: it would take {bytes} on disk, and {limit}")
            }
            BuildError::Memory { subject, verb, needed, available } => {
                let advice = "TILEPDB_FREE_MEMORY overrules a machine that reports too little";
                let lack =
                    available.map(|it| format!("only {} is available; {advice}", show_bytes(it)));
                let lack = lack.as_deref().unwrap_or("the system refused it");
                format!(
                    "the {subject} needs {} of memory to {verb}, and {lack}",
                    show_bytes(needed)
                )
            }
        })
    }
}
