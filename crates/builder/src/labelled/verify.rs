//! Proving a labelled table right, with moves of its own.
//!
//! Values with positive costs are the true distances if the goal's is 0, no move makes one too high, and each
//! other is met by some move. A compressed or a two-bit table has lost too much for that, so it is searched again.

use super::dijkstra::{self, Graph};
use super::verify_two_bit::ByCell;
use crate::memory::Need;
use crate::{BuildControl, Result};
use rayon::prelude::*;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;
use tilepdb_puzzle::{Metric, Move, distance, neighbour};
use tilepdb_table::Subject;
use tilepdb_table::grid::cells_of;
use tilepdb_table::labelled::{
    LabelIndex, LabelKey, LabelKind, LabelTable, ROUNDED, Ranks, arrangements, blank_of, label_at,
    slid,
};

/// The boards between two reports of progress.
const ROUND: usize = 1 << 22;

/// What is wrong with a table, in words.
pub fn first_difference(table: &LabelTable, control: BuildControl) -> Result<Option<String>> {
    let key = table.key();
    let memory =
        Need { subject: Subject::Labelled(*key), verb: "verify", bytes: 2 * key.entries() };
    memory.check()?;
    let (wrong, histogram) = match table.index() {
        LabelIndex::Compressed(_) => search_again(table, memory, control)?,
        LabelIndex::TwoBit(index) => {
            let distances = dijkstra::search(&ByCell::new(key, index), key, memory, control)?;
            let code = |entry| {
                Some(distances.of(entry))
                    .filter(|&it| it <= key.kind().greatest())
                    .map_or(0, |it| it % 3 + 1)
            };
            let wrong = find(key.entries() as usize, control, |entry| {
                (table.value(entry) != code(entry).into()).then_some(entry)
            })?;
            (
                wrong,
                distances
                    .histogram
                    .iter()
                    .map(|entries| entries / key.entries_of_state())
                    .collect(),
            )
        }
        _ => check_equations(table, memory, control)?,
    };
    let is_miscounted = histogram != table.histogram();
    let miscounted = is_miscounted.then(|| "its histogram is not that of its labels".to_owned());
    Ok(wrong.map(|entry| format!("entry {entry} is not the distance of its board")).or(miscounted))
}

/// The first number below `count` for which `fault` gives an entry, and that entry.
fn find(
    count: usize,
    control: BuildControl,
    fault: impl Fn(usize) -> Option<usize> + Sync,
) -> Result<Option<usize>> {
    for start in (0..count).step_by(ROUND) {
        control.check()?;
        control.report(0, start as f64 / count as f64);
        let found = (start..count.min(start + ROUND)).into_par_iter().find_map_first(&fault);
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

/// The boards of a relabelled or a weighted table. In the latter the tiles outside the pattern have the label
/// `other`, which costs nothing.
struct Boards<'a> {
    table: &'a LabelTable,
    other: Option<usize>,
}

impl Boards<'_> {
    /// A board's entry, and what the entry's value leaves out of the distance.
    fn entry(&self, board: u64) -> (usize, u32) {
        let (key, size) = (self.table.key(), self.table.key().size());
        match self.table.index() {
            LabelIndex::Relabelled(ranks) => (ranks.rank(board), 0),
            LabelIndex::Compressed(index) => (index.entry(board), 0),
            LabelIndex::TwoBit(_) => {
                unreachable!("a two-bit table may have too many cells for these boards")
            }
            LabelIndex::Weighted(index) => {
                let (mut cell_of, mut cells, mut manhattan) = ([0; 16], [0; 16], 0);
                (0..size.cells()).for_each(|cell| cell_of[label_at(board, cell)] = cell);
                for (cell, home) in cells.iter_mut().zip(cells_of(key.pattern())) {
                    *cell = cell_of[key.label(home)] as u8;
                    manhattan += key.label(home) * distance(size, (*cell).into(), home);
                }
                let place = index.place(&cells[..index.tiles()]);
                (index.weighted_entry(place, blank_of(board)), manhattan as u32)
            }
        }
    }

    /// The least value that a move from a board gives its entry, unless every move leads to no value.
    fn best_move(&self, start: u64) -> Option<u32> {
        let (key, mut best) = (self.table.key(), None);
        let (metric, greatest) = (key.kind().metric(), u32::from(key.kind().greatest()));
        let (scale, own) = (if self.other.is_some() { 2 } else { 1 }, self.entry(start).1);
        for step in Move::ALL {
            let mut board = start;
            while let Some(cell) = neighbour(key.size(), blank_of(board), step)
                && Some(label_at(board, cell)) != self.other
            {
                let cost = if metric == Metric::Heavy { label_at(board, cell) as u32 } else { 1 };
                board = slid(board, cell, blank_of(board));
                let (entry, left_out) = self.entry(board);
                let value = Some(self.table.value(entry)).filter(|&value| value <= greatest);
                let through = value.map(|value| value + (cost + left_out - own) / scale);
                best = best.into_iter().chain(through.map(|it| it.min(greatest))).min();
                if metric != Metric::MultiTile {
                    break;
                }
            }
        }
        best
    }
}

fn check_equations(
    table: &LabelTable,
    memory: Need,
    control: BuildControl,
) -> Result<(Option<usize>, Vec<u64>)> {
    let (key, mut counts) = (table.key(), table.key().counts());
    let (mut goal, mut other) = (key.goal(), None);
    if key.kind() == LabelKind::Weighted {
        let label = (1..16).find(|&label| counts[label] == 0).expect("no index holds 15 tiles");
        let cells = (0..key.size().cells()).filter(|&it| key.label(it) == 0 && it != key.blank());
        cells.for_each(|cell| goal |= (label as u64) << (4 * cell));
        (counts[0], counts[label], other) = (1, counts[0] - 1, Some(label));
    }
    // Each entry gets the least value that any move of any of its boards gives it.
    let mut pages = memory.allocate(2 * key.entries() as usize)?;
    pages.fill(u8::MAX);
    let (least, boards, ranks) = (pages.as_atomics(), Boards { table, other }, Ranks::new(&counts));
    for end in cells_of(key.blank_ends()) {
        least[boards.entry(slid(goal, end, key.blank())).0].store(0, Relaxed);
    }
    find(arrangements(&counts) as usize, control, |rank| {
        let board = ranks.sequence(rank);
        least[boards.entry(board).0].fetch_min(boards.best_move(board)? as u16, Relaxed);
        None
    })?;
    let unreached = (1 << key.kind().bits()) - 1;
    let is_wrong = |(entry, least): (usize, &AtomicU16)| {
        table.value(entry) != u32::from(least.load(Relaxed)).min(unreached)
    };
    let mut histogram = vec![0; usize::from(key.kind().greatest()) + 1];
    for entry in 0..least.len() {
        histogram.get_mut(table.value(entry) as usize).into_iter().for_each(|count| *count += 1);
    }
    while histogram.pop_if(|count| *count == 0).is_some() {}
    Ok((least.par_iter().enumerate().position_first(is_wrong), histogram))
}

/// The entries of a compressed table, by the blank's row and the lexicographic rank of the other labels.
struct Rows<'a> {
    key: &'a LabelKey,
    ranks: Ranks,
    per_row: usize,
}

impl Rows<'_> {
    /// An entry's board with the blank in a column.
    fn board(&self, entry: usize, column: usize) -> u64 {
        let sequence = self.ranks.sequence(entry % self.per_row);
        let before = sequence & !(u64::MAX << (4 * (entry / self.per_row * 4 + column)));
        before | (sequence ^ before) << 4
    }

    fn entry(&self, board: u64) -> usize {
        let before = board & !(u64::MAX << (4 * blank_of(board)));
        blank_of(board) / 4 * self.per_row + self.ranks.rank(before | (board ^ before) >> 4)
    }

    /// Gives `visit` the entry after each vertical move.
    fn vertical_moves(&self, start: u64, mut visit: impl FnMut(usize)) {
        for step in [Move::Up, Move::Down] {
            let mut board = start;
            while let Some(cell) = neighbour(self.key.size(), blank_of(board), step) {
                board = slid(board, cell, blank_of(board));
                visit(self.entry(board));
            }
        }
    }
}

impl Graph for Rows<'_> {
    fn entries(&self) -> usize {
        4 * self.per_row
    }

    fn starts(&self) -> Vec<(usize, u16)> {
        let mut starts = vec![(self.entry(self.key.goal()), 0)];
        self.vertical_moves(self.key.goal(), |entry| starts.push((entry, 1)));
        starts
    }

    #[inline(always)]
    fn neighbours(&self, entry: usize, mut visit: impl FnMut(usize, u16)) {
        let mut board = self.board(entry, 0);
        for column in 0..4 {
            self.vertical_moves(board, |next| visit(next, 2));
            board =
                if column < 3 { slid(board, blank_of(board) + 1, blank_of(board)) } else { board };
        }
    }
}

fn search_again(
    table: &LabelTable,
    memory: Need,
    control: BuildControl,
) -> Result<(Option<usize>, Vec<u64>)> {
    let (key, mut counts) = (table.key(), table.key().counts());
    counts[0] = 0;
    let rows = Rows { key, ranks: Ranks::new(&counts), per_row: arrangements(&counts) as usize };
    let (distances, boards) =
        (dijkstra::search(&rows, key, memory, control)?, Boards { table, other: None });
    let wrong = find(rows.entries(), control, |number| {
        let entry = boards.entry(rows.board(number, 0)).0;
        let rounded = ROUNDED.iter().rfind(|&&value| u16::from(value) <= distances.of(number));
        (rounded.copied().map(u32::from) != Some(table.value(entry))).then_some(entry)
    })?;
    Ok((wrong, distances.histogram))
}
