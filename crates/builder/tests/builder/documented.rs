//! The layout of a payload, worked out from `crates/table/FORMAT.md` and not from the index.

use crate::key;
use crate::tables::distances;
use std::collections::HashMap;
use tilepdb_builder::{BuildControl, build_table};
use tilepdb_puzzle::{Move, Size, neighbour};
use tilepdb_table::Kind;

fn lexicographic_rank(list: &[usize], items: usize) -> usize {
    let digit = |i: usize| list[i] - list[..i].iter().filter(|&&earlier| earlier < list[i]).count();
    (0..list.len()).fold(0, |rank, i| rank * (items - i) + digit(i))
}

pub fn order(cells: &[u8]) -> usize {
    let slots = Vec::from_iter(cells.iter().map(|cell| cells.iter().filter(|c| *c < cell).count()));
    let mut inner = Vec::from_iter(0..cells.len().min(5));
    inner.sort_by_key(|&label| slots[label]);
    let word = lexicographic_rank(&slots[inner.len()..], cells.len());
    word * (1..=inner.len()).product::<usize>() + lexicographic_rank(&inner, inner.len())
}

pub fn first_cell_of_region(size: Size, mask: u64, blank: usize) -> usize {
    let mut region = vec![blank];
    for done in 0..size.cells() {
        let Some(&cell) = region.get(done) else { break };
        for next in Move::ALL.into_iter().filter_map(|step| neighbour(size, cell, step)) {
            if mask >> next & 1 == 0 && !region.contains(&next) {
                region.push(next);
            }
        }
    }
    region.into_iter().min().unwrap()
}

pub fn masks_and_cohorts(size: Size, tiles: usize) -> (Vec<u64>, Vec<(u64, usize)>) {
    let masks =
        Vec::from_iter((0..1u64 << size.cells()).filter(|m| m.count_ones() == tiles as u32));
    let mut cohorts = Vec::from_iter(masks.iter().flat_map(|&mask| {
        let free = (0..size.cells()).filter(move |cell| mask >> cell & 1 == 0);
        free.filter(move |&cell| first_cell_of_region(size, mask, cell) == cell)
            .map(move |cell| (mask, cell))
    }));
    let in_row = |mask: u64, row: usize| {
        (mask >> (row * size.columns()) & !(!0 << size.columns())).count_ones()
    };
    cohorts.sort_by_key(|&(mask, cell)| {
        (Vec::from_iter((0..size.rows()).rev().map(|row| in_row(mask, row))), mask, cell)
    });
    (masks, cohorts)
}

#[test]
fn payloads_are_laid_out_as_documented() {
    for (size, tiles) in [("3x3", 3), ("4x2", 6), ("4x2", 7)] {
        let keys = [Kind::ZeroAware, Kind::Classic].map(|kind| key(size, 0, 1..=tiles, kind));
        let [bits, bytes] = keys.map(|key| build_table(&key, BuildControl::default()).unwrap());
        let (size, orders) = (keys[0].size(), (1..=tiles).product::<usize>());
        let (masks, cohorts) = masks_and_cohorts(size, tiles);
        let mut least = HashMap::new();
        for ((cells, blank), depth) in distances(&keys[0]) {
            let mask = cells.iter().map(|cell| 1 << cell).sum();
            let cohort = (mask, first_cell_of_region(size, mask, blank));
            let cohort = cohorts.iter().position(|&other| other == cohort).unwrap();
            let byte = bits.payload()[order(&cells) * cohorts.len().div_ceil(8) + cohort / 8];
            assert_eq!(byte >> (cohort % 8) & 1, depth >> 1 & 1);
            let place = masks.binary_search(&mask).unwrap() * orders + order(&cells);
            least.entry(place).and_modify(|least| *least = depth.min(*least)).or_insert(depth);
        }
        assert!(least.iter().all(|(&place, &depth)| bytes.payload()[place] == depth));
    }
}
