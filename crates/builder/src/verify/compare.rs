//! Comparing what the verifier's search found with a payload, down to its last unused bit.

use super::ranks::{factorial, labels};
use super::search::Set;
use rayon::prelude::*;
use tilepdb_table::grid::cells_of;
use tilepdb_table::{MAX_TILES, Table};

/// A table, read by the verifier's ranks.
pub(super) struct Stored<'a> {
    table: &'a Table,
    /// The index's number of each order, by rank.
    numbers: Vec<u32>,
}

impl Stored<'_> {
    pub(super) fn new(table: &Table) -> Stored<'_> {
        let (index, tiles) = (table.index(), table.key().tiles());
        let numbers = (0..factorial(tiles)).into_par_iter().map(|rank| {
            let place = index.place(&cells_by_label((1 << tiles) - 1, rank)[..tiles]);
            place.word * index.orders().bits() as u32 + u32::from(place.bit)
        });
        Stored { table, numbers: numbers.collect() }
    }

    /// Checks the classic entries that are first reached at this depth, and counts them.
    pub(super) fn check_bytes(&self, sets: &[Set], depth: usize) -> Result<u64, String> {
        let counts = sets.par_iter().map(|set| {
            let start = self.table.index().cohorts().mask_rank(set.cells) * self.numbers.len();
            let (bytes, mut count) = (&self.table.payload()[start..], 0);
            for (word, numbers) in self.numbers.chunks(64).enumerate() {
                let (now, earlier) = set.regions.iter().fold((0, 0), |(now, earlier), region| {
                    (
                        now | region.frontier[word],
                        earlier | region.seen[word] & !region.frontier[word],
                    )
                });
                for bit in cells_of(now & !earlier) {
                    let stored = bytes[numbers[bit] as usize];
                    if usize::from(stored) != depth {
                        let entry = describe(set.cells, word * 64 + bit);
                        return Err(format!(
                            "the entry for {entry} is {stored} and should be {depth}"
                        ));
                    }
                    count += 1;
                }
            }
            Ok(count)
        });
        counts.try_reduce(|| 0, |a, b| Ok(a + b))
    }

    /// Checks that all but the `reached` entries of a classic table are 255.
    pub(super) fn check_unreached(&self, reached: u64) -> Option<String> {
        let filled = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte != u8::MAX).count() as u64;
        let filled: u64 = self.table.payload().par_chunks(1 << 20).map(filled).sum();
        (filled != reached)
            .then(|| "it has a value for an entry that no solvable board has".to_owned())
    }

    /// Checks the anchors of a residual table, given the values in the goal's region by rank.
    pub(super) fn check_anchors(&self, values: &[u8]) -> Option<String> {
        let (_, stored) = self.table.entries_and_anchors();
        let rank =
            (0..values.len()).find(|&rank| stored[self.numbers[rank] as usize] != values[rank])?;
        Some(format!("the anchor for {} is wrong", describe(self.table.key().pattern(), rank)))
    }

    /// Checks every bit of a zero-aware or a residual table. Each cohort is given as its occupied cells, its region,
    /// and what `due` needs to give the entry of a rank.
    pub(super) fn check_bits<T: Sync>(
        &self,
        cohorts: impl Iterator<Item = (u64, u64, T)>,
        due: impl Fn(&T, usize) -> u64 + Sync,
    ) -> Option<String> {
        let (index, (payload, _)) = (self.table.index(), self.table.entries_and_anchors());
        let mut cohorts = Vec::from_iter(cohorts.map(|(cells, region, entries)| {
            let blank = region.trailing_zeros() as usize;
            (index.cohorts().number(cells, blank), cells, blank, entries)
        }));
        cohorts.sort_unstable_by_key(|cohort| cohort.0);
        if !cohorts.iter().map(|cohort| cohort.0).eq(0..index.cohorts().count()) {
            return Some("its index does not number each region once".to_owned());
        }
        let (shift, row_bytes) =
            (self.table.key().kind().entry_shift(), payload.len() / self.numbers.len());
        // Eight bytes of each row at a time.
        cohorts.par_chunks(64 >> shift).enumerate().find_map_first(|(group, cohorts)| {
            self.numbers.iter().enumerate().find_map(|(rank, &number)| {
                let entries = cohorts.iter().rev().map(|cohort| due(&cohort.3, rank));
                let due = entries.fold(0, |later, entry| later << (1 << shift) | entry);
                let bytes =
                    payload[number as usize * row_bytes..][8 * group..row_bytes].iter().take(8);
                let stored = bytes.rev().fold(0, |later, &byte| later << 8 | u64::from(byte));
                let wrong = cells_of(due ^ stored).next()?;
                Some(match cohorts.get(wrong >> shift) {
                    Some(&(_, cells, blank, _)) => {
                        let entry =
                            format!("{} with the blank on cell {blank}", describe(cells, rank));
                        match wrong % (1 << shift) {
                            0 => format!("the bit for {entry} is flipped"),
                            _ => format!("the code for {entry} is wrong"),
                        }
                    }
                    None => "a bit past the last entry of a row is set".to_owned(),
                })
            })
        })
    }
}

fn cells_by_label(occupied: u64, rank: usize) -> [u8; MAX_TILES] {
    let mut cells = [0; MAX_TILES];
    for (cell, label) in cells_of(occupied).zip(labels(rank, occupied.count_ones() as usize)) {
        cells[usize::from(label)] = cell as u8;
    }
    cells
}

fn describe(occupied: u64, rank: usize) -> String {
    format!(
        "tiles on cells {:?}",
        &cells_by_label(occupied, rank)[..occupied.count_ones() as usize]
    )
}
