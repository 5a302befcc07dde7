//! Why a table could not be had.

use std::io;
use std::path::PathBuf;
use tilepdb_formats::setting::name_of;
use tilepdb_formats::units::show_bytes;
use tilepdb_table::{FileError, Subject};

/// Why a table could not be built, stored or opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The caller cancelled the work.
    #[error("cancelled")]
    Cancelled,
    /// The table is not stored, and the policy forbids building it.
    #[error("the {subject} ({}) is not in {}", show_bytes(*.bytes), folder.display())]
    Missing {
        /// The table.
        subject: Subject,
        /// The length of its file.
        bytes: u64,
        /// Where it was looked for.
        folder: PathBuf,
    },
    /// A stored file is damaged or cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The table needs a folder, and there is none.
    #[error(
        "there is no folder for the {0}, since there is no home folder: name one with {flag} or \
         TILEPDB_TABLES",
        flag = name_of("tables")
    )]
    NoFolder(Subject),
    /// The folder refused a file.
    #[error(
        "cannot store the {subject} in {}: {error}; {} or TILEPDB_TABLES names another folder",
        folder.display(),
        name_of("tables")
    )]
    Store {
        /// What was to be stored.
        subject: Subject,
        /// Where.
        folder: PathBuf,
        /// The system's reason.
        error: io::Error,
    },
    /// The table is beyond the index, on any machine.
    #[error("the {subject} is too large: it would take {} on disk, and {limit}", show_bytes(*.bytes))]
    TooLarge {
        /// The table.
        subject: Subject,
        /// The length of its file.
        bytes: u64,
        /// The limit that it passes.
        limit: String,
    },
    /// This process may not use enough memory.
    #[error(
        "the {subject} needs {} of memory to {verb}, and {}",
        show_bytes(*.needed),
        .available.map_or("the system refused it".into(), |bytes| format!("only {} is available; TILEPDB_FREE_MEMORY overrules a machine that reports too little", show_bytes(bytes)))
    )]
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
    /// The disk is too full.
    #[error("{what} needs {} of disk space, and {} has only {} free", show_bytes(*.needed), folder.display(), show_bytes(*.free))]
    Disk {
        /// What was to be stored.
        what: String,
        /// The bytes that it takes.
        needed: u64,
        /// Where.
        folder: PathBuf,
        /// The bytes to be had.
        free: u64,
    },
}

impl BuildError {
    /// Whether the caller cancelled the work.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, BuildError::Cancelled)
    }

    /// Whether `pdb-build` fixes it: it builds what is missing, and replaces what is damaged.
    pub fn needs_build(&self) -> bool {
        match self {
            BuildError::File(error) => error.is_damage(),
            other => matches!(other, BuildError::Missing { .. }),
        }
    }
}
