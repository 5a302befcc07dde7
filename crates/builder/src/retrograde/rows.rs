//! What the rows of a search stand for, which decides the moves that it counts.

use tilepdb_table::Index;
use tilepdb_table::cohorts::Cohort;
use tilepdb_table::grid::{Grid, cells_of};

/// Each row has the orders of the pattern's tiles on one set of cells, with the blank in one part of the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rows {
    /// The part is a region, so only the moves of the pattern's tiles count. These are the index's cohorts.
    ByRegion,
    /// The part is one cell, so the moves of all tiles count.
    ByCell,
}

impl Rows {
    /// The cohort of each row, in order of [number](Rows::number).
    pub(super) fn list(self, index: &Index) -> Vec<Cohort> {
        let regions = index.cohorts().list();
        if self == Rows::ByRegion {
            return regions;
        }
        let cells = |&Cohort { mask, region }: &Cohort| {
            cells_of(region).map(move |cell| Cohort { mask, region: 1 << cell })
        };
        let mut all = Vec::from_iter(regions.iter().flat_map(cells));
        all.sort_unstable_by_key(|cohort| (cohort.mask, cohort.region));
        all
    }

    /// The number of the cohort with these cells occupied and the blank on a free cell.
    #[inline(always)]
    pub(super) fn number(self, index: &Index, mask: u64, blank: usize) -> usize {
        match self {
            Rows::ByRegion => index.cohorts().number(mask, blank),
            Rows::ByCell => index.cell_number(mask, blank),
        }
    }

    /// The side of a cohort, which every move that counts changes.
    pub(super) fn side(self, grid: &Grid, cohort: Cohort) -> usize {
        grid.side(if self == Rows::ByRegion { cohort.mask } else { cohort.region })
    }
}
