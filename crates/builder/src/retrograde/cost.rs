//! What a pattern table takes to build and to keep, known before any of the work.

use super::graph::MAX_COHORTS;
use super::residual::PLANES;
use crate::Cost;
use tilepdb_table::{HEADER_BYTES, Kind, MAX_TILES, TableKey, TableSize};

/// The most memory of a quick build. Time follows memory closely, and this admits the 8-tile
/// 4x4 tables of both kinds and the zero-aware 7-tile 5x5 ones.
const QUICK_BYTES: u64 = 1_300_000_000;
/// The same for a residual table, which a solver builds only if its heuristic names it.
const QUICK_RESIDUAL_BYTES: u64 = 2_300_000_000;

/// What the table of this key takes.
pub fn cost(key: &TableKey) -> Cost {
    let table_size = TableSize::of(key);
    let [masks, cohorts, orders, payload] =
        [table_size.masks, table_size.cohorts, table_size.orders, table_size.payload_bytes]
            .map(u128::from);
    let (tiles, width) = (key.tiles() as u128, key.size().columns() as u128);
    let cohort_bytes = orders.div_ceil(240) * 32;
    let seen = cohorts * cohort_bytes;
    let planes = match key.kind() {
        Kind::ZeroAware => seen + seen.max(payload),
        Kind::Classic => seen + masks * (cohort_bytes + 8) + payload,
        Kind::Residual => {
            let cells = masks * (key.size().cells() as u128 - tiles) * (cohort_bytes + 100);
            PLANES as u128 * seen + payload.max(seen + cells) + cohorts * 300
        }
    };
    // The index and the moves: at most four for each tile, and for each free cell.
    let moves = 4 * tiles.min(key.size().cells() as u128 - tiles);
    let graph = masks * (13 + 4 * moves) + cohorts * 56;
    let word_moves = orders.div_ceil(120) * (2 * width * tiles * 12 + 32);
    let memory_bytes = u64::try_from(planes + graph + word_moves).unwrap_or(u64::MAX);
    let quick = if key.kind() == Kind::Residual { QUICK_RESIDUAL_BYTES } else { QUICK_BYTES };
    Cost {
        file_bytes: table_size.payload_bytes.saturating_add(HEADER_BYTES as u64),
        memory_bytes,
        quick: memory_bytes <= quick && key.tiles() <= MAX_TILES,
    }
}

/// The limit of the index that a table passes, in words.
pub fn passed_limit(key: &TableKey) -> Option<String> {
    if key.tiles() > MAX_TILES {
        return Some(format!("a pattern has at most {MAX_TILES} tiles"));
    }
    let has_too_many = TableSize::of(key).cohorts > MAX_COHORTS;
    has_too_many.then(|| "its tiles can stand on too many sets of cells".to_owned())
}
