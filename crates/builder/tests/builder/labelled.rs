//! Every entry of small relabelled, two-bit, compressed and weighted tables, against a search over lists of labels.
//! The entries' places are worked out from `crates/table/FORMAT.md`, and not from the index.

use crate::documented::{first_cell_of_region, masks_and_cohorts, order};
use crate::label_key;
use std::collections::{BTreeMap, HashMap};
use tilepdb_builder::{BuildControl, build};
use tilepdb_puzzle::{METRICS, Metric, Move, distance, neighbour};
use tilepdb_table::labelled::{LabelKey, LabelKind};
use tilepdb_table::{Contents, Subject};

/// The distance of each list of labels with its blank's cell.
fn distances(key: &LabelKey) -> HashMap<(Vec<usize>, usize), usize> {
    let (size, metric) = (key.size(), key.kind().metric());
    let goal = Vec::from_iter((0..size.cells()).map(|cell| key.label(cell)));
    let ends = (0..size.cells()).filter(|&cell| key.labels()[cell] == key.labels()[key.blank()]);
    let goals = ends.filter(|&cell| cell == key.blank() || goal[cell] != 0).map(|end| {
        let mut labels = goal.clone();
        labels.swap(key.blank(), end);
        (labels, end)
    });
    let (mut known, mut open) = (HashMap::new(), BTreeMap::from([(0, Vec::from_iter(goals))]));
    while let Some((depth, states)) = open.pop_first() {
        for state in states {
            if *known.entry(state.clone()).or_insert(usize::MAX) != usize::MAX {
                continue;
            }
            for step in Move::ALL {
                let (mut labels, mut blank) = state.clone();
                while let Some(next) = neighbour(size, blank, step) {
                    let cost = if metric == Metric::Heavy { labels[next] } else { 1 };
                    labels.swap(std::mem::replace(&mut blank, next), next);
                    open.entry(depth + cost).or_default().push((labels.clone(), blank));
                    if metric != Metric::MultiTile {
                        break;
                    }
                }
            }
            known.insert(state, depth);
        }
    }
    known
}

/// The number of different lists of these labels.
fn lists(labels: &[usize]) -> usize {
    let alike = |end: usize| labels[..=end].iter().filter(|&&it| it == labels[end]).count();
    (0..labels.len()).fold(1, |count, end| count * (end + 1) / alike(end))
}

/// The lexicographic rank of a list among those of its labels.
fn rank(list: &[usize]) -> usize {
    let lower = |rest: &[usize]| rest.iter().filter(|&&it| it < rest[0]).count();
    (0..list.len()).map(|at| lists(&list[at..]) * lower(&list[at..]) / (list.len() - at)).sum()
}

fn payload(key: &LabelKey) -> Vec<u8> {
    let built = build(Subject::Labelled(*key), &Default::default(), BuildControl::default());
    let Contents::Labelled(table) = built.unwrap() else { panic!("{key} has other contents") };
    table.payload().to_vec()
}

#[test]
fn a_relabelled_table_has_each_distance_at_its_rank() {
    let labellings =
        [("3x3", "112.23344"), ("2x3", "12345."), ("1x4", "2.11"), ("3x3", "12334444. 4")];
    for ((size, labels), metric) in
        labellings.into_iter().flat_map(|it| METRICS.map(|metric| (it, metric)))
    {
        let key = label_key(size, LabelKind::Relabelled(metric), labels);
        let width = if metric == Metric::Heavy { 2 } else { 1 };
        let mut expected = vec![255; key.entries() as usize * width];
        for ((labels, _), depth) in distances(&key) {
            expected[rank(&labels) * width..][..width]
                .copy_from_slice(&depth.to_le_bytes()[..width]);
        }
        assert!(payload(&key) == expected, "{key:?}");
    }
}

#[test]
fn a_two_bit_table_has_each_distance_modulo_3() {
    let labellings = [
        ("3x3", "12345667. 7"),
        ("3x3", "1234567.8"),
        ("4x2", "1.222334"),
        ("5x4", "12333333333333.33334 3"),
    ];
    for (size, labels) in labellings {
        for metric in [Metric::SingleTile, Metric::MultiTile] {
            let key = label_key(size, LabelKind::TwoBit(metric), labels);
            let cells = key.size().cells();
            let count = |label: usize| (0..cells).filter(|&cell| key.label(cell) == label).count();
            let left_out = match key.labels()[key.blank()] {
                0 => (1..16).min_by_key(|&label| cells - count(label)).unwrap(),
                label => label.into(),
            };
            let is_told = |label: &usize| ![0, left_out].contains(label);
            let homes = Vec::from_iter((0..cells).map(|cell| key.label(cell)).filter(is_told));
            let (tiles, known) = (homes.len(), distances(&key));
            let masks =
                Vec::from_iter((0..1u64 << cells).filter(|it| it.count_ones() == tiles as u32));
            let row = (masks.len() * (cells - tiles)).next_multiple_of(4);
            let mut expected = vec![0; row * (1..=tiles).product::<usize>() / 4];
            for ((labels, blank), depth) in known {
                let mask: u64 =
                    (0..cells).filter(|&it| is_told(&labels[it])).map(|it| 1 << it).sum();
                let free = (0..blank).filter(|cell| mask >> cell & 1 == 0).count();
                let column = masks.binary_search(&mask).unwrap() * (cells - tiles) + free;
                // Tiles with one label may stand on each other's cells.
                let mut places = vec![Vec::new()];
                for home in &homes {
                    let onward = |place: Vec<u8>| {
                        let fits = |cell: &u8| {
                            labels[usize::from(*cell)] == *home && !place.contains(cell)
                        };
                        Vec::from_iter(
                            (0..cells as u8)
                                .filter(fits)
                                .map(|cell| [&place[..], &[cell]].concat()),
                        )
                    };
                    places = places.into_iter().flat_map(onward).collect();
                }
                for entry in places.iter().map(|place| order(place) * row + column) {
                    expected[entry / 4] |= (1 + depth as u8 % 3) << (entry % 4 * 2);
                }
            }
            assert!(payload(&key) == expected, "{key:?}");
        }
    }
}

#[test]
fn a_weighted_table_has_half_of_each_excess() {
    for (size, labels) in [("3x3", "80.050721"), ("3x2", "54.321"), ("4x2", "0.765432")] {
        let key = label_key(size, LabelKind::Weighted, labels);
        let (size, mut expected) = (key.size(), vec![255; key.entries() as usize]);
        let homes = Vec::from_iter((0..size.cells()).filter(|&cell| key.label(cell) != 0));
        let (_, cohorts) = masks_and_cohorts(size, homes.len());
        for ((labels, blank), depth) in distances(&key) {
            let cell = |home: usize| labels.iter().position(|&it| it == key.label(home)).unwrap();
            let manhattan =
                homes.iter().map(|&home| key.label(home) * distance(size, cell(home), home));
            let cells = Vec::from_iter(homes.iter().map(|&home| cell(home) as u8));
            let mask = cells.iter().map(|cell| 1 << cell).sum();
            let cohort = (mask, first_cell_of_region(size, mask, blank));
            let cohort = cohorts.iter().position(|&other| other == cohort).unwrap();
            expected[order(&cells) * cohorts.len() + cohort] =
                ((depth - manhattan.sum::<usize>()) / 2) as u8;
        }
        assert!(payload(&key) == expected, "{key:?}");
    }
}

#[test]
fn a_compressed_table_has_the_least_of_four_distances_rounded_down() {
    const VALUES: [usize; 16] = [0, 7, 10, 13, 15, 17, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28];
    for labels in [".111111111112234", "1111.11111122233"] {
        let key = label_key("4x4", LabelKind::Compressed, labels);
        let tiles = Vec::from_iter((0..16).map(|cell| key.label(cell)).filter(|&it| it != 0));
        let of = |list: &[usize], set: usize| {
            Vec::from_iter(list.iter().copied().filter(|it| set >> it & 1 == 1))
        };
        let sets = (2..1 << 16).step_by(2).filter(|&set| lists(&of(&tiles, set)) <= 128);
        let inner = sets.min_by_key(|&set| (128 - lists(&of(&tiles, set)), set)).unwrap();
        let mut codes = vec![15; key.entries() as usize];
        for ((mut sequence, blank), depth) in distances(&key) {
            sequence.remove(blank);
            let mask = Vec::from_iter(sequence.iter().map(|label| inner >> label & 1));
            let (word, bit) = (of(&sequence, !inner), of(&sequence, inner));
            let block = blank / 4 * lists(&mask) + rank(&mask);
            let entry = block * (lists(&word) * lists(&bit)).next_multiple_of(2)
                + rank(&word) * lists(&bit)
                + rank(&bit);
            codes[entry] =
                VALUES.iter().rposition(|&value| value <= depth).unwrap().min(codes[entry]);
        }
        let expected = Vec::from_iter(codes.chunks(2).map(|pair| (pair[0] + 16 * pair[1]) as u8));
        assert!(payload(&key) == expected, "{key:?}");
    }
}
