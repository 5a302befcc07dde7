//! Why a stored file is refused.

use super::LATEST_VERSION;
use crate::Subject;
use std::io;

/// What is wrong with a file. Prints as the rest of a sentence that starts with its name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It does not start with the magic bytes.
    #[error("is not a tilepdb table")]
    Foreign,
    /// It is in another version of the format.
    #[error(
        "is in format version {0}, {age} than the versions 1 to {LATEST_VERSION} that this release reads",
        age = if *.0 > LATEST_VERSION { "newer" } else { "older" }
    )]
    Version(u32),
    /// It ends inside its header.
    #[error("is truncated: its {0} bytes end inside the header")]
    NoHeader(u64),
    /// It is shorter or longer than its header says.
    #[error(
        "is {state}: it has {found} bytes and should have {expected}",
        state = if .found < .expected { "truncated" } else { "damaged" }
    )]
    Length {
        /// Its length.
        found: u64,
        /// The length by its header.
        expected: u64,
    },
    /// Its bytes have changed since they were written.
    #[error("is damaged: its checksum does not match")]
    Checksum,
    /// Its checksums match, but what it says is impossible.
    #[error("is damaged: {0}")]
    Nonsense(&'static str),
    /// It is sound, but not what its name says.
    #[error("has the wrong name: it holds the {0} that belongs in {name}", name = .0.file_name())]
    Misplaced(Subject),
    /// The system could not open, read or map it.
    #[error("cannot be read: {0}")]
    Io(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        Fault::Io(error)
    }
}
