//! Every byte of small residual tables, from the words of `crates/table/FORMAT.md` and a search over lists of cells.

use crate::documented::{first_cell_of_region, masks_and_cohorts, order};
use crate::key;
use crate::tables::{assert_verified, distances};
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Mutex;
use tilepdb_builder::{BuildControl, build_table, cost};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Move, neighbour};
use tilepdb_table::grid::cells_of;
use tilepdb_table::{HEADER_BYTES, Kind, Subject, TableKey};

/// The payload, and the number of entries with each code.
fn expected(key: &TableKey) -> (Vec<u8>, Vec<u64>) {
    let (values, size, tiles) = (distances(key), key.size(), key.tiles());
    let cohorts: HashMap<_, _> = masks_and_cohorts(size, tiles).1.into_iter().zip(0..).collect();
    let (orders, row_bytes) = ((1..=tiles).product::<usize>(), 4 * cohorts.len().div_ceil(8));
    let (mut payload, mut codes) = (vec![0; orders * (row_bytes + 1)], vec![0; 8]);
    let home = (Vec::from_iter(cells_of(key.pattern()).map(|cell| cell as u8)), key.blank());
    let home_region = first_cell_of_region(size, key.pattern(), key.blank());
    let (mut seen, mut coded) = (HashSet::from([home.clone()]), HashSet::new());
    let mut waiting = VecDeque::from([(home, 0)]);
    while let Some((state, moves)) = waiting.pop_front() {
        let ((cells, blank), value) = (&state, values[&state]);
        let mask = cells.iter().map(|cell| 1 << cell).sum();
        let cohort = (mask, first_cell_of_region(size, mask, *blank));
        if coded.insert((order(cells), cohort)) {
            let excess: i32 = moves - 2 * i32::from(value) - (7 - 2 * tiles as i32);
            let (code, number) = (excess.div_euclid(2).clamp(0, 7) as u8, cohorts[&cohort]);
            payload[order(cells) * row_bytes + number / 2] |=
                (code << 1 | value >> 1 & 1) << (number % 2 * 4);
            codes[usize::from(code)] += 1;
            if cohort == (key.pattern(), home_region) {
                payload[orders * row_bytes + order(cells)] = value;
            }
        }
        for next in Move::ALL.into_iter().filter_map(|step| neighbour(size, *blank, step)) {
            let slid = |&cell: &u8| if usize::from(cell) == next { *blank as u8 } else { cell };
            let child = (Vec::from_iter(cells.iter().map(slid)), next);
            if values[&child] >= value && seen.insert(child.clone()) {
                waiting.push_back((child, moves + 1));
            }
        }
    }
    (payload, codes)
}

#[test]
fn residual_tables_match_a_plain_search() {
    let mut rng = Rng::new(12, 0);
    let mut used_codes = [0; 8];
    for (size, cells, most) in
        [("2x2", 4, 3), ("2x4", 8, 7), ("3x3", 9, 5), ("4x4", 16, 3), ("2x8", 16, 3), ("7x1", 7, 6)]
    {
        for tiles in 1..=most {
            let mut free = Vec::from_iter(0..cells);
            let picked =
                Vec::from_iter((0..=tiles).map(|_| free.swap_remove(rng.below(free.len()))));
            let key = key(size, picked[0], picked[1..].iter().copied(), Kind::Residual);
            let (table, (payload, codes)) =
                (build_table(&key, BuildControl::default()).unwrap(), expected(&key));
            assert!(table.payload() == payload, "{key:?}");
            assert_eq!(table.codes(), codes, "{key:?}");
            assert_eq!(cost(Subject::Table(key)).file_bytes, (HEADER_BYTES + payload.len()) as u64);
            used_codes.iter_mut().zip(codes).for_each(|(all, count)| *all += count);
            assert_verified(table);
        }
    }
    assert!(used_codes.iter().all(|&count| count > 500), "{used_codes:?}");
}

#[test]
fn the_key_of_a_residual_table_has_the_blanks_own_cell() {
    let [corner, inside] = [0, 5].map(|blank| Kind::ALL.map(|kind| key("4x4", blank, 8..16, kind)));
    assert_eq!(corner[..2], inside[..2]);
    assert_ne!(corner[2], inside[2]);
    assert!(TableKey::new("3x6".parse().unwrap(), 0, 0b110, Kind::Residual).is_none());
}

#[test]
fn the_progress_of_a_residual_build_never_falls() {
    let reports = Mutex::new(Vec::new());
    let progress = |_, done| reports.lock().unwrap().push(done);
    let control = BuildControl { cancel: None, progress: Some(&progress) };
    build_table(&key("4x4", 0, 1..6, Kind::Residual), control).unwrap();
    let reports: Vec<f64> = reports.into_inner().unwrap();
    assert!(reports.is_sorted() && (0.8..=1.0).contains(reports.last().unwrap()), "{reports:?}");
}
