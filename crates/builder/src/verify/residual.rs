//! The entries of a residual table, worked out one at a time from the verifier's two searches.

use super::ranks::factorial;
use super::search::{Search, Set};
use rayon::prelude::*;
use tilepdb_table::TableKey;
use tilepdb_table::grid::cells_of;
use tilepdb_table::residual::{Base, TOP_CODE};

/// The entries of one region.
pub(super) struct Entries {
    pub(super) occupied: u64,
    pub(super) region: u64,
    /// By rank: the depth in the search by region, and in the end the four bits that should be stored.
    pub(super) bytes: Vec<u8>,
    /// The ranks that the current search has reached.
    reached: Vec<u64>,
}

impl Entries {
    /// Those of every region of a search by region.
    pub(super) fn all(key: &TableKey, search: &Search) -> Vec<Entries> {
        let orders = factorial(key.tiles());
        let of_set = |set: &Set| {
            Vec::from_iter(set.regions.iter().map(|region| Entries {
                occupied: set.cells,
                region: region.cells,
                bytes: vec![0; orders],
                reached: vec![0; orders.div_ceil(64)],
            }))
        };
        search.sets().flat_map(of_set).collect()
    }

    /// Before the second search.
    pub(super) fn forget(all: &mut [Entries]) {
        all.iter_mut().for_each(|entries| entries.reached.fill(0));
    }

    /// Replaces the byte of each entry that is reached for the first time by the frontier of a search.
    pub(super) fn update(all: &mut [Entries], search: &Search, new: impl Fn(u8) -> u8 + Sync) {
        let (sets, new): (_, [u8; 256]) =
            (search.frontier(), std::array::from_fn(|old| new(old as u8)));
        all.par_iter_mut().for_each(|Entries { occupied, region, bytes, reached }| {
            let Ok(set) = sets.binary_search_by_key(occupied, |set| set.cells) else { return };
            let parts = sets[set].regions.iter();
            for part in parts.filter(|part| part.has_frontier() && part.cells & *region != 0) {
                let words = part.frontier.iter().zip(&mut *reached).zip(bytes.chunks_mut(64));
                for ((frontier, reached), bytes) in words {
                    cells_of(frontier & !*reached)
                        .for_each(|at| bytes[at] = new[usize::from(bytes[at])]);
                    *reached |= frontier;
                }
            }
        });
    }
}

/// The four stored bits of an entry, for C = `value` and T = `moves`.
pub(super) fn stored_bits(key: &TableKey, value: u8, moves: usize) -> u8 {
    let holds =
        |&code: &u32| Base::of(key.tiles()).least_moves(value.into(), code) as usize <= moves;
    ((1..=TOP_CODE).filter(holds).count() as u8) << 1 | value >> 1 & 1
}
