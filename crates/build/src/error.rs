//! Why a table could not be had.

use tilepdb_table::{MAX_TILES, TableKey};

/// Why a table could not be built, stored or opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The caller's flag was set.
    #[error("cancelled")]
    Cancelled,
    /// The table is not stored, and the policy forbids building it.
    #[error("the {0} has not been built")]
    Missing(TableKey),
    /// No machine could build it.
    #[error("the {0} is too large: a pattern has at most {MAX_TILES} tiles")]
    TooLarge(TableKey),
    /// The system refused the memory.
    #[error("out of memory for the {0}")]
    Memory(TableKey),
}

impl BuildError {
    /// Whether the caller's flag ended the work.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, BuildError::Cancelled)
    }

    /// Whether running `pdb-build` is the cure.
    pub fn needs_build(&self) -> bool {
        matches!(self, BuildError::Missing(_))
    }
}
