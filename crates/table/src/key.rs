//! What identifies a table. Invariant: a key is in its canonical frame, so that patterns which
//! are turns or mirrors of each other have one key and share one file.

use crate::grid::{Grid, cells_of};
use std::fmt;
use tilepdb_puzzle::{Size, Symmetry};

/// The most cells of a board that has tables.
pub const MAX_CELLS: usize = 36;
/// The most tiles in one pattern.
pub const MAX_TILES: usize = 11;

/// What an entry is keyed by, and how it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// By the tiles' cells and the blank's region; one bit an entry.
    ZeroAware,
    /// By the tiles' cells alone; one byte an entry.
    Classic,
    /// As a zero-aware table, with a [code](crate::residual) for the moves of all tiles; four bits an entry.
    Residual,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Kind; 3] = [Kind::ZeroAware, Kind::Classic, Kind::Residual];

    /// An entry has 2 to this power bits.
    #[inline(always)]
    pub fn entry_shift(self) -> u32 {
        match self {
            Kind::ZeroAware => 0,
            Kind::Classic => 3,
            Kind::Residual => 2,
        }
    }

    /// The most cells of a board that has such tables.
    pub fn max_cells(self) -> usize {
        if self == Kind::Residual { 16 } else { MAX_CELLS }
    }

    /// What follows a partition in the name of a heuristic with such tables.
    pub fn modifier(self) -> String {
        if self == Kind::ZeroAware { String::new() } else { format!(":{}", self.name()) }
    }

    /// `zero-aware`, `classic` or `residual`.
    pub fn name(self) -> &'static str {
        match self {
            Kind::ZeroAware => "zero-aware",
            Kind::Classic => "classic",
            Kind::Residual => "residual",
        }
    }
}

/// A board's shape, the goal cells of a pattern and of the blank, and the kind of table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TableKey {
    size: Size,
    blank: usize,
    pattern: u64,
    kind: Kind,
}

impl TableKey {
    /// The key of a pattern, and the symmetry that takes the board into the table's frame.
    ///
    /// The frame has no more columns than rows. Among such frames it has the lowest first cell of
    /// the blank's goal region, then the pattern on the fewest rows, then the lowest mask.
    /// In a residual table that region is the goal cell alone, since the blank's way there counts.
    /// `None` unless the board has at most [`Kind::max_cells`] cells, and `pattern` is a non-empty set
    /// of them without `blank`. More than [`MAX_TILES`] tiles get a key, to be refused by size.
    pub fn new(size: Size, blank: usize, pattern: u64, kind: Kind) -> Option<(TableKey, Symmetry)> {
        if size.cells() > kind.max_cells() || blank >= size.cells() {
            return None;
        }
        if pattern == 0 || pattern >> size.cells() != 0 || pattern >> blank & 1 == 1 {
            return None;
        }
        let region = match kind {
            Kind::Residual => 1 << blank,
            _ => Grid::new(size).region(pattern, blank),
        };
        let frames = Symmetry::all().map(|symmetry| {
            let blank = symmetry.mask(size, region).trailing_zeros() as usize;
            let pattern = symmetry.mask(size, pattern);
            (TableKey { size: symmetry.size(size), blank, pattern, kind }, symmetry)
        });
        frames.min_by_key(|(key, _)| (key.size.columns(), key.blank, key.rows_used(), key.pattern))
    }

    fn rows_used(&self) -> u32 {
        let rows = cells_of(self.pattern).map(|cell| 1u64 << (cell / self.size.columns()));
        rows.fold(0, |all, row| all | row).count_ones()
    }

    /// The board's size in the table's frame.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The first cell of the region that holds the blank's goal cell, or in a residual table that cell.
    pub fn blank(&self) -> usize {
        self.blank
    }

    /// The pattern's goal cells. Its tiles are labelled 0, 1, ... in the order of these cells.
    pub fn pattern(&self) -> u64 {
        self.pattern
    }

    /// The number of tiles in the pattern.
    pub fn tiles(&self) -> usize {
        self.pattern.count_ones() as usize
    }

    /// The kind of table.
    pub fn kind(&self) -> Kind {
        self.kind
    }
}

/// Prints as `4x4 8-tile zero-aware table`, which is true in every frame and for every goal.
impl fmt::Display for TableKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}-tile {} table", self.size, self.tiles(), self.kind.name())
    }
}
