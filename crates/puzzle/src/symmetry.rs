//! The eight ways to turn and mirror a rectangle.

use crate::Size;

/// Mirrors of the rows and of the columns, then an optional transposition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    flip_rows: bool,
    flip_columns: bool,
    transpose: bool,
}

impl Symmetry {
    /// The mirror in the main diagonal.
    pub const TRANSPOSITION: Symmetry =
        Symmetry { flip_rows: false, flip_columns: false, transpose: true };

    /// All eight, the identity first and those that transpose last.
    pub fn all() -> impl Iterator<Item = Symmetry> + Clone {
        (0..8).map(|n| Symmetry {
            flip_rows: n & 1 != 0,
            flip_columns: n & 2 != 0,
            transpose: n & 4 != 0,
        })
    }

    /// Those that take a board onto itself: eight for a square, otherwise four.
    pub fn of(size: Size) -> impl Iterator<Item = Symmetry> + Clone {
        Symmetry::all().filter(move |symmetry| symmetry.size(size) == size)
    }

    /// The mirror that leaves `cell` in place, a diagonal one for choice, if there is any.
    pub fn reflection_fixing(size: Size, cell: usize) -> Option<Symmetry> {
        let is_mirror = |s: &Symmetry| (s.flip_rows == s.flip_columns) == s.transpose;
        let moves_a_cell = |s: &Symmetry| s.cell(size, 0) != 0 || s.cell(size, 1) != 1;
        Symmetry::of(size)
            .filter(|s| is_mirror(s) && moves_a_cell(s) && s.cell(size, cell) == cell)
            .min_by_key(|s| !s.transpose)
    }

    /// The size of the turned board.
    pub fn size(self, size: Size) -> Size {
        if self.transpose { size.transposed() } else { size }
    }

    /// Where `cell` of a board of this size lands.
    pub fn cell(self, size: Size, cell: usize) -> usize {
        let (rows, columns) = (size.rows(), size.columns());
        let (row, column) = (cell / columns, cell % columns);
        let row = if self.flip_rows { rows - 1 - row } else { row };
        let column = if self.flip_columns { columns - 1 - column } else { column };
        if self.transpose { column * rows + row } else { row * columns + column }
    }

    /// Where a set of cells lands, on a board of at most 64 cells.
    pub fn mask(self, size: Size, mask: u64) -> u64 {
        let cells = (0..size.cells()).filter(|cell| mask >> cell & 1 == 1);
        cells.fold(0, |turned, cell| turned | 1 << self.cell(size, cell))
    }
}
