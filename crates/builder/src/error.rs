//! Why a table could not be built, verified or exported.

use tilepdb_table::Subject;

/// Why a table could not be built, verified or exported. The caller puts it into words.
#[derive(Debug, PartialEq, Eq)]
pub enum BuildError {
    /// The caller cancelled the work.
    Cancelled,
    /// The table is beyond the index, on any machine. The text is the limit that it passes.
    TooLarge(Subject, String),
    /// This process may not use enough memory.
    Memory {
        /// What was to be worked on.
        subject: Subject,
        /// `build`, `verify` or `export`.
        verb: &'static str,
        /// The bytes that it takes.
        needed: u64,
        /// The bytes to be had, unless it was an allocation that failed.
        available: Option<u64>,
    },
}
