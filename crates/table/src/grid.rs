//! Sets of cells as bit masks, on boards of up to [`MAX_CELLS`](crate::MAX_CELLS) cells.

use tilepdb_puzzle::Size;

/// A board's geometry, for working on whole sets of cells at once.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    size: Size,
    all: u64,
    first_column: u64,
    dark: u64,
}

impl Grid {
    /// The grid of a board of fewer than 64 cells.
    pub fn new(size: Size) -> Grid {
        let (cells, width) = (size.cells(), size.columns());
        Grid {
            size,
            all: mask_of(0..cells),
            first_column: mask_of((0..cells).step_by(width)),
            dark: mask_of((0..cells).filter(|cell| (cell / width + cell % width) % 2 == 1)),
        }
    }

    /// The board's size.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every cell.
    #[inline]
    pub fn all(&self) -> u64 {
        self.all
    }

    /// The cells one step up, down, left and right of those in `set`.
    #[inline]
    pub fn beside(&self, set: u64) -> [u64; 4] {
        let width = self.size.columns();
        let (left, right) = ((set & !self.first_column) >> 1, set << 1 & !self.first_column);
        [set >> width, set << width & self.all, left, right & self.all]
    }

    /// The cells that the blank can reach from `cell` without moving a tile of `occupied`.
    #[inline]
    pub fn region(&self, occupied: u64, cell: usize) -> u64 {
        let (mut region, mut before) = (1 << cell, 0);
        while region != before {
            before = region;
            let [up, down, left, right] = self.beside(region);
            region |= (up | down | left | right) & !occupied;
        }
        region
    }

    /// The parity of the sum of row + column over `occupied`, which every move flips.
    #[inline]
    pub fn side(&self, occupied: u64) -> usize {
        (occupied & self.dark).count_ones() as usize % 2
    }

    /// Each `(from, to)` by which a tile of `occupied` can slide into `region`.
    #[inline]
    pub fn slides(&self, occupied: u64, region: u64) -> impl Iterator<Item = (usize, usize)> {
        let width = self.size.columns() as isize;
        let directions = self.beside(region).into_iter().zip([width, -width, 1, -1]);
        directions.flat_map(move |(tiles, offset)| {
            cells_of(tiles & occupied).map(move |from| (from, from.wrapping_add_signed(offset)))
        })
    }
}

/// The set of the given cells.
pub fn mask_of(cells: impl IntoIterator<Item = usize>) -> u64 {
    cells.into_iter().map(|cell| 1 << cell).fold(0, |mask, bit| mask | bit)
}

/// The cells of a set, lowest first.
#[inline]
pub fn cells_of(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let cell = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(cell)
    })
}

/// The number of cells of `mask` before `cell`: the *slot* of a tile that stands there.
#[inline(always)]
pub fn slot(mask: u64, cell: usize) -> usize {
    (mask & !(u64::MAX << cell)).count_ones() as usize
}
