//! A file of the folder of tables, and what it holds.

use super::pattern::Pattern;
use crate::store::file::FileError;
use crate::{Board, Error, Metric, Size};
use std::fmt;
use std::path::PathBuf;
use tilepdb_table::labelled::LabelKind;
use tilepdb_table::{Kind, Subject};

/// What a file holds. It prints as its name in lower case, such as `zero-aware`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TableKind {
    /// A pattern table that also knows the blank's region, at one bit an entry.
    ZeroAware,
    /// A pattern table as in Korf and Felner (2002), at one byte an entry.
    Classic,
    /// The automaton that prunes duplicate paths. One serves every heuristic of a size.
    Automaton,
    /// The distances of a puzzle in which the tiles of a class look alike.
    Relabelled,
    /// One of those for multi-tile moves on 4x4, with four bits for four boards.
    Compressed,
    /// A pattern table of the heavy metric. An entry is half the excess over the weighted Manhattan distance.
    Weighted,
    /// A zero-aware table that also bounds the moves of all tiles, at four bits an entry.
    Residual,
    /// A relabelled table that has each distance modulo 3, at two bits an entry. Most partial goals have one.
    TwoBit,
}

impl TableKind {
    pub(super) fn of(subject: Subject) -> TableKind {
        match subject {
            Subject::Table(key) => match key.kind() {
                Kind::ZeroAware => TableKind::ZeroAware,
                Kind::Classic => TableKind::Classic,
                Kind::Residual => TableKind::Residual,
            },
            Subject::Labelled(key) => match key.kind() {
                LabelKind::Relabelled(_) => TableKind::Relabelled,
                LabelKind::Compressed => TableKind::Compressed,
                LabelKind::Weighted => TableKind::Weighted,
                LabelKind::TwoBit(_) => TableKind::TwoBit,
            },
            Subject::Automaton(..) => TableKind::Automaton,
        }
    }
}

impl fmt::Display for TableKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            TableKind::ZeroAware => Kind::ZeroAware.name(),
            TableKind::Classic => Kind::Classic.name(),
            TableKind::Residual => Kind::Residual.name(),
            TableKind::Automaton => "automaton",
            TableKind::Relabelled => LabelKind::Relabelled(Metric::SingleTile).name(),
            TableKind::Compressed => LabelKind::Compressed.name(),
            TableKind::Weighted => LabelKind::Weighted.name(),
            TableKind::TwoBit => LabelKind::TwoBit(Metric::SingleTile).name(),
        })
    }
}

/// The place of a table or an automaton, whether or not there is a file. [`Tables`](super::Tables)
/// makes these, and works on them.
#[derive(Clone, Debug)]
pub struct TableFile {
    /// Where it is, or would be.
    pub path: PathBuf,
    /// What it should hold. `None` if its name is not one that tilepdb gives.
    pub kind: Option<TableKind>,
    pub(super) subject: Option<Subject>,
    /// The pattern in the user's terms, where the user named a heuristic.
    pub(super) pattern: Option<Pattern>,
    /// The size of the user's board, where that is known.
    pub(super) size: Option<Size>,
    /// The command that builds it, if that is known.
    pub(super) command: Option<String>,
}

impl TableFile {
    pub(super) fn new(
        path: PathBuf,
        subject: Option<Subject>,
        pattern: Option<Pattern>,
        command: Option<String>,
    ) -> Self {
        TableFile { path, kind: subject.map(TableKind::of), subject, pattern, size: None, command }
    }

    /// What is wrong with the file, and the command that mends it.
    pub(super) fn explain(&self, error: &FileError) -> Error {
        error.with_cure(self.command.as_deref())
    }
}

/// What the header of a file says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableInfo {
    /// Where it is.
    pub path: PathBuf,
    /// What it holds.
    pub kind: TableKind,
    /// The same in a sentence, for people.
    pub description: String,
    /// A goal that can use it: the solver's own, where that can.
    pub goal: Board,
    /// The pattern's tiles under that goal, lowest first. An automaton has none.
    pub tiles: Vec<u32>,
    /// Those tiles by class, for a relabelled, two-bit or compressed table.
    pub classes: Vec<Vec<u32>>,
    /// The metric of its values.
    pub metric: Metric,
    /// The number of entries at each distance, from 0. An automaton has none.
    pub histogram: Vec<u64>,
    /// The number of entries with each code, if it is a residual table and was [read](super::Tables::read) whole.
    pub codes: Vec<u64>,
    /// The length of the file.
    pub bytes: u64,
    /// The version of the file's format.
    pub version: u32,
    /// The CRC-32 of what follows the header.
    pub checksum: u32,
}

impl TableInfo {
    /// The entries that some solvable board has.
    pub fn entries(&self) -> u64 {
        self.histogram.iter().sum()
    }

    /// Their mean distance.
    pub fn mean(&self) -> f64 {
        let total: u128 = (0..).zip(&self.histogram).map(|(depth, &n)| depth * u128::from(n)).sum();
        total as f64 / self.entries() as f64
    }
}

/// What [`Tables::verify`](super::Tables::verify) found. A text says what is wrong, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every value is right.
    Right,
    /// The checksums match, but a value is wrong.
    Wrong(String),
    /// The file is cut short, fails a checksum, or is not what its name says.
    Damaged(String),
}
