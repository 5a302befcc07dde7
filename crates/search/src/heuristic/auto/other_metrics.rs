//! What `auto` stands for in the multi-tile and the heavy metric.

use super::super::Storage;
use super::super::spec::Base;
use super::{by_tile, tilings};
use tilepdb_puzzle::{Board, Symmetry};
use tilepdb_table::grid::{cells_of, mask_of};
use tilepdb_table::labelled::{MAX_LABELLED_CELLS, arrangements};

/// The most entries of the relabelled tables together. They build in about ten seconds.
const MOST_ENTRIES: u64 = 64_000_000;
/// Up to this many cells, one weighted table holds every tile. Above it, a pattern has at most six.
const WHOLE_BOARD: usize = 10;

fn is_4x4(goal: &Board) -> bool {
    (goal.size().rows(), goal.size().columns()) == (4, 4)
}

/// Classes in the order of their lowest tiles.
pub fn in_order(classes: &[u64], goal: &Board, storage: Storage) -> Base {
    let mut classes = by_tile(classes, goal);
    classes.sort_by_key(|tiles| tiles.iter().min().copied());
    Base::Classes(classes, storage)
}

pub fn multi_tile(goal: &Board) -> Vec<Base> {
    let size = goal.size();
    if size.cells() > MAX_LABELLED_CELLS {
        return vec![Base::Named("manhattan")];
    }
    if is_4x4(goal) {
        return vec![in_order(&compressed_classes(goal), goal, Storage::Compressed)];
    }
    let entries = |classes: &Vec<u64>| {
        let count = |label: usize| {
            label
                .checked_sub(1)
                .map_or(1, |it| classes.get(it).map_or(0, |class| class.count_ones()))
        };
        arrangements(&std::array::from_fn(|label| count(label) as u8))
    };
    let classes = |blocks| {
        let mut tilings = tilings(size, goal.blank(), blocks);
        tilings.iter_mut().for_each(|classes| classes.retain(|&class| class != 0));
        // A table that tells all the tiles apart is exact.
        tilings.truncate(if blocks == size.cells() { 1 } else { 2 });
        tilings
    };
    let mut finest = (1..=size.cells()).rev().map(classes);
    let chosen = finest.find(|tilings| tilings.iter().map(entries).sum::<u64>() <= MOST_ENTRIES);
    chosen.into_iter().flatten().map(|classes| in_order(&classes, goal, Storage::Plain)).collect()
}

/// A goal with its blank on a diagonal has one table for both axes. Any other has two of half the size.
fn compressed_classes(goal: &Board) -> Vec<u64> {
    let size = goal.size();
    let turn = Symmetry::all().min_by_key(|turn| turn.cell(size, goal.blank()));
    let turn = turn.expect("there are eight symmetries");
    let labels = match turn.cell(size, goal.blank()) {
        0 => b".aaabbccbbccddef",
        1 => b"a.aabbccbbccddee",
        _ => b"baaab.ccbbccddef",
    };
    let class = |label: u8| mask_of((0..16).filter(|&cell| labels[turn.cell(size, cell)] == label));
    (b'a'..=b'f').map(class).filter(|&class| class != 0).collect()
}

pub fn heavy(goal: &Board) -> Vec<Base> {
    let partitions = match goal.size().cells() {
        cells if cells > MAX_LABELLED_CELLS => return vec![Base::Named("linear-conflict")],
        _ if is_4x4(goal) => vec![heaviest_blocks(goal)],
        ..=WHOLE_BOARD => tilings(goal.size(), goal.blank(), 1),
        cells => tilings(goal.size(), goal.blank(), cells.div_ceil(6)),
    };
    partitions.iter().map(|patterns| Base::Tiles(by_tile(patterns, goal))).collect()
}

/// Two blocks of 2x3 side by side, along the edge that gives them the heaviest tiles, and the line that is left.
fn heaviest_blocks(goal: &Board) -> Vec<u64> {
    let blocks = |turn: Symmetry| {
        Vec::from(
            [0x3330, 0xccc0, 0x000f].map(|it| turn.mask(goal.size(), it) & !(1 << goal.blank())),
        )
    };
    let weight = |cells: u64| cells_of(cells).map(|cell| goal.tiles()[cell]).sum::<u32>();
    Symmetry::all().map(blocks).min_by_key(|blocks| weight(blocks[2])).unwrap_or_default()
}
