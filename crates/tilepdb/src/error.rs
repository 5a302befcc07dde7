//! What can go wrong.

use tilepdb_builder::BuildError;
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

    /// `command` is the one that builds the search's tables.
    pub(crate) fn of_search(error: SearchError, command: &str) -> Error {
        match error {
            SearchError::Refused(cause) => Error::Unsupported(cause),
            SearchError::Memory => {
                Error::settings(format!("{error}; allow more, or use fewer threads"))
            }
            SearchError::Heuristic(cause) => Error::Heuristic(cause),
            SearchError::DamagedTable(_) => {
                Error::Tables(format!("{error}; run: {command} --force"))
            }
            SearchError::Checkpoint { .. } => Error::Checkpoint(error.to_string()),
        }
    }

    /// `command` is the one that builds the table, if that is known.
    pub(crate) fn of_build(error: BuildError, command: Option<&str>) -> Error {
        match command.filter(|_| error.needs_build()) {
            _ if error.is_cancelled() => Error::Cancelled,
            Some(command) => Error::Tables(format!("{error}; run: {command}")),
            None => Error::Tables(error.to_string()),
        }
    }
}
