//! Every entry of small tables, against a search over lists of cells.

use crate::key;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use tilepdb_builder::{BuildControl, BuildError, build_table, cost, verify};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Move, neighbour};
use tilepdb_table::grid::cells_of;
use tilepdb_table::{Contents, Kind, Subject, Table, TableKey, TableSize};

/// The distance of each list of the tiles' cells with the blank's, where only tiles' moves count.
pub fn distances(key: &TableKey) -> HashMap<(Vec<u8>, usize), u8> {
    let home = Vec::from_iter(cells_of(key.pattern()).map(|cell| cell as u8));
    let (mut known, mut waiting) = (HashMap::new(), VecDeque::from([(home, key.blank(), 0)]));
    while let Some((cells, blank, depth)) = waiting.pop_front() {
        if known.contains_key(&(cells.clone(), blank)) {
            continue;
        }
        for next in Move::ALL.into_iter().filter_map(|step| neighbour(key.size(), blank, step)) {
            let mut moved = cells.clone();
            match moved.iter_mut().find(|cell| usize::from(**cell) == next) {
                Some(cell) => {
                    *cell = blank as u8;
                    waiting.push_back((moved, next, depth + 1));
                }
                None => waiting.push_front((moved, next, depth)),
            }
        }
        known.insert((cells, blank), depth);
    }
    known
}

#[track_caller]
pub fn assert_verified(table: Table) {
    let (subject, contents) = (Subject::Table(*table.key()), Contents::Table(Arc::new(table)));
    assert_eq!(verify(subject, &contents, BuildControl::default()).unwrap(), None, "{subject:?}");
}

fn check_every_entry(size: &str, blank: usize, cells: &[usize]) {
    let truth = distances(&key(size, blank, cells.iter().copied(), Kind::Classic));
    for kind in [Kind::ZeroAware, Kind::Classic] {
        let key = key(size, blank, cells.iter().copied(), kind);
        let table = build_table(&key, BuildControl::default()).unwrap();
        let (index, mut entries) = (table.index(), HashSet::new());
        let mut payload = vec![if kind == Kind::Classic { 255 } else { 0 }; table.payload().len()];
        for ((cells, blank), &depth) in &truth {
            if kind == Kind::Classic {
                let byte = &mut payload[index.classic_position(index.place(cells))];
                *byte = depth.min(*byte);
            } else {
                let place = index.place(cells);
                let entry = index.entry_number(place, index.cohorts().number(place.mask, *blank));
                let (byte, bit) = (entry as usize / 8, entry % 8);
                payload[byte] |= (depth >> 1 & 1) << bit;
                entries.insert((byte, bit, depth));
            }
        }
        let depths = match kind {
            Kind::Classic => Vec::from_iter(payload.iter().copied().filter(|&depth| depth < 255)),
            _ => Vec::from_iter(entries.iter().map(|entry| entry.2)),
        };
        let mut histogram = vec![0; usize::from(*depths.iter().max().unwrap()) + 1];
        depths.iter().for_each(|&depth| histogram[usize::from(depth)] += 1);
        assert_eq!(table.histogram(), histogram, "{key:?}");
        assert!(table.payload() == payload, "{key:?}");
        assert_eq!(
            cost(Subject::Table(key)).file_bytes,
            (tilepdb_table::HEADER_BYTES + table.payload().len()) as u64
        );
        assert_eq!(TableSize::of(&key).cohorts, index.cohorts().count() as u64);
        assert_verified(table);
    }
}

#[test]
fn small_tables_match_a_plain_search() {
    check_every_entry("1x2", 0, &[1]);
    check_every_entry("1x9", 4, &[0, 1, 2, 3, 5, 6, 8]);
    check_every_entry("2x2", 3, &[0, 1, 2]);
    check_every_entry("2x4", 0, &[1, 2, 3, 4, 5, 6, 7]);
    check_every_entry("2x4", 2, &[0, 1, 3, 4, 5, 7]);
    check_every_entry("3x3", 4, &[0, 1, 2, 3, 5]);
    check_every_entry("6x6", 14, &[0, 35]);
    check_every_entry("2x18", 3, &[0, 20]);
}

#[test]
fn random_patterns_match_a_plain_search() {
    let mut rng = Rng::new(11, 0);
    for (size, cells, most) in [("2x3", 6, 5), ("3x3", 9, 4), ("3x4", 12, 3), ("7x1", 7, 6)] {
        for tiles in 1..=most {
            let mut free = Vec::from_iter(0..cells);
            let picked =
                Vec::from_iter((0..=tiles).map(|_| free.swap_remove(rng.below(free.len()))));
            check_every_entry(size, picked[0], &picked[1..]);
        }
    }
}

#[test]
fn larger_tables_pass_the_verifier() {
    for kind in Kind::ALL {
        let keys = [
            key("4x4", 5, 10..16, kind),
            key("3x4", 0, 5..12, kind),
            key("3x4", 5, [0, 1, 2, 3, 8, 9, 10, 11], kind),
            key("2x5", 0, 1..10, kind),
        ];
        let larger = || [key("5x5", 12, [0, 4, 20, 24], kind), key("6x6", 0, 1..4, kind)];
        keys.iter()
            .chain((kind != Kind::Residual).then(larger).iter().flatten())
            .for_each(|key| assert_verified(build_table(key, BuildControl::default()).unwrap()));
    }
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    for kind in Kind::ALL {
        let key = key("3x5", 0, 8..15, kind);
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| build_table(&key, BuildControl::default()).unwrap())
        });
        assert!(one.payload() == five.payload() && one.histogram() == five.histogram());
    }
}

#[test]
fn progress_rises_and_the_flag_stops_a_build() {
    let (cancel, reports) = (AtomicBool::new(false), Mutex::new(Vec::new()));
    let progress = |depth, _| {
        reports.lock().unwrap().push(depth);
        cancel.store(depth >= 3, Ordering::Relaxed);
    };
    let is_cancelled = || cancel.load(Ordering::Relaxed);
    let control = BuildControl { cancel: Some(&is_cancelled), progress: Some(&progress) };
    let error = build_table(&key("4x4", 0, 1..6, Kind::ZeroAware), control).unwrap_err();
    assert_eq!(error, BuildError::Cancelled);
    assert_eq!(*reports.lock().unwrap(), [1, 2, 3]);
}

#[test]
fn costs_are_known_for_tables_too_large_to_index() {
    assert_eq!(TableSize::of(&key("5x5", 0, 1..8, Kind::ZeroAware)).entries, 4_066_655_040);
    assert!(cost(Subject::Table(key("5x5", 0, 1..8, Kind::ZeroAware))).quick);
    assert!(cost(Subject::Table(key("4x4", 0, 8..16, Kind::Classic))).quick);
    assert!(!cost(Subject::Table(key("4x4", 0, 7..16, Kind::ZeroAware))).quick);
    assert_eq!(cost(Subject::Table(key("6x6", 0, 1..36, Kind::Classic))).memory_bytes, u64::MAX);
    assert!(build_table(&key("6x6", 0, 1..36, Kind::Classic), BuildControl::default()).is_err());
}
