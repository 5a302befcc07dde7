//! Refusing work that would not fit in memory, before the system ends the process for trying.

use crate::{BuildError, Result};
use tilepdb_platform::memory::available;
use tilepdb_platform::pages::Pages;
use tilepdb_table::Subject;

/// Work that takes at most this much memory takes only milliseconds, and goes ahead unasked.
pub const TINY_BYTES: u64 = 16_000_000;

/// The memory that a piece of work takes at its peak.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    pub(crate) subject: Subject,
    pub(crate) verb: &'static str,
    pub(crate) bytes: u64,
}

impl Need {
    /// Refuses the work unless the memory is there.
    pub(crate) fn check(self) -> Result<()> {
        match (self.bytes > TINY_BYTES).then(available).flatten() {
            Some(available) if available < self.bytes => Err(self.refusal(Some(available))),
            _ => Ok(()),
        }
    }

    /// A part of the memory, zeroed.
    pub(crate) fn allocate(self, bytes: usize) -> Result<Pages> {
        Pages::zeroed(bytes).map_err(|_| self.refusal(None))
    }

    /// The error for a table that has greater distances than its entries can hold.
    pub(crate) fn too_deep(self, greatest: u16) -> BuildError {
        BuildError::TooLarge(
            self.subject,
            format!("its distances pass {greatest}, which is all that its kind can hold"),
        )
    }

    fn refusal(self, available: Option<u64>) -> BuildError {
        BuildError::Memory { subject: self.subject, verb: self.verb, needed: self.bytes, available }
    }
}

/// What a table takes. Counts that overflow are `u64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// The exact length of a table's file. An automaton's is small, and counts as 0.
    pub file_bytes: u64,
    /// The most memory that building it takes.
    pub memory_bytes: u64,
    /// Whether it builds in seconds, so that a solver may build it unasked.
    pub quick: bool,
}

pub(crate) fn need(subject: Subject, cost: Cost) -> Need {
    Need { subject, verb: "build", bytes: cost.memory_bytes }
}
