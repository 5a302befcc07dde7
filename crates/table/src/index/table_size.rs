//! How large a table is, worked out without making its index, which may be far too large to make.
//!
//! Regions are counted cell by cell. All that matters about the cells passed so far is the
//! *frontier*: which of the last row's worth are free, and which of those are connected.

use super::orders::arrangements;
use crate::{Kind, MAX_CELLS, TableKey};
use std::collections::BTreeMap;

/// For each column, 0 under a tile or else the number of its region, counted from the left.
type Frontier = [u8; MAX_CELLS.isqrt()];

/// The counts that decide the size of a table. Those that overflow are `u64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableSize {
    /// The sets of cells that the tiles can occupy.
    pub masks: u64,
    /// The pairs of such a set and a region of its free cells.
    pub cohorts: u64,
    /// The orders of the tiles on one set of cells.
    pub orders: u64,
    /// The entries, those that no solvable board has included.
    pub entries: u64,
    /// The length of the payload.
    pub payload_bytes: u64,
}

impl TableSize {
    /// The counts for a table of any number of tiles.
    pub fn of(key: &TableKey) -> TableSize {
        let (masks, cohorts) = masks_and_regions(key);
        let orders = arrangements(key.tiles(), key.tiles()) as u64;
        let (entries, bytes) = match key.kind() {
            Kind::Classic => (masks, masks),
            Kind::ZeroAware => (cohorts, cohorts.div_ceil(8)),
            Kind::Residual => (cohorts, 4 * cohorts.div_ceil(8) + 1),
        };
        let [entries, payload_bytes] = [entries, bytes].map(|count| count.saturating_mul(orders));
        TableSize { masks, cohorts, orders, entries, payload_bytes }
    }
}

fn masks_and_regions(key: &TableKey) -> (u64, u64) {
    let (width, tiles) = (key.size().columns(), key.tiles());
    // By the tiles placed: the ways to get here, and the regions of all those ways together.
    let mut start = vec![(0u64, 0u64); tiles + 1];
    start[0].0 = 1;
    let mut frontiers = BTreeMap::from([(Frontier::default(), start)]);
    for column in (0..key.size().cells()).map(|cell| cell % width) {
        let mut after = BTreeMap::new();
        for (frontier, counts) in &frontiers {
            let mut covered = *frontier;
            covered[column] = 0;
            let (freed, gained) = free_cell(frontier, column);
            for (frontier, placed, gained) in [(covered, 1, 0), (freed, 0, gained)] {
                let sums = after.entry(renumber(frontier)).or_insert(vec![(0, 0); tiles + 1]);
                for (sum, &(ways, regions)) in sums[placed..].iter_mut().zip(counts) {
                    sum.0 += ways;
                    sum.1 += regions.wrapping_add_signed(gained * ways as i64);
                }
            }
        }
        frontiers = after;
    }
    frontiers.values().fold((0, 0), |sum, by| (sum.0 + by[tiles].0, sum.1 + by[tiles].1))
}

/// The frontier after a free cell, and the regions gained: it starts, extends or joins some.
fn free_cell(frontier: &Frontier, column: usize) -> (Frontier, i64) {
    const FRESH: u8 = 7;
    let (above, left) = (frontier[column], column.checked_sub(1).map_or(0, |c| frontier[c]));
    let mut joined = frontier.map(|r| if r != 0 && (r == above || r == left) { FRESH } else { r });
    joined[column] = FRESH;
    (joined, 1 - i64::from(above != 0) - i64::from(left != 0 && left != above))
}

fn renumber(frontier: Frontier) -> Frontier {
    let (mut numbers, mut used) = ([0; 8], 0);
    frontier.map(|region| {
        let number = &mut numbers[usize::from(region)];
        if region != 0 && *number == 0 {
            used += 1;
            *number = used;
        }
        *number
    })
}
