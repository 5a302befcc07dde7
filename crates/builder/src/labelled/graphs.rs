//! The graphs of a relabelled table and of a weighted one.

use super::dijkstra::Graph;
use tilepdb_puzzle::{Metric, Move, distance, neighbour};
use tilepdb_table::cohorts::Cohort;
use tilepdb_table::grid::{cells_of, slot};
use tilepdb_table::labelled::{LabelKey, Ranks, blank_of, label_at, slid};
use tilepdb_table::orders::Order;
use tilepdb_table::{Index, Place, TableSize};

pub struct Relabelled<'a> {
    key: &'a LabelKey,
    ranks: &'a Ranks,
    /// For each cell of the blank and each direction, the cells that one move can take it to, in order.
    reach: Vec<[Vec<usize>; 4]>,
}

impl<'a> Relabelled<'a> {
    pub fn new(key: &'a LabelKey, ranks: &'a Ranks) -> Self {
        let size = key.size();
        let steps = if key.kind().metric() == Metric::MultiTile { usize::MAX } else { 1 };
        let line = |cell: usize, step: Move| {
            let cells = std::iter::successors(Some(cell), |&cell| neighbour(size, cell, step));
            cells.skip(1).take(steps).collect()
        };
        let reach = (0..size.cells()).map(|cell| Move::ALL.map(|step| line(cell, step)));
        Relabelled { key, ranks, reach: reach.collect() }
    }
}

impl Graph for Relabelled<'_> {
    fn entries(&self) -> usize {
        self.key.entries() as usize
    }

    fn starts(&self) -> Vec<(usize, u16)> {
        let goal = |end| slid(self.key.goal(), end, self.key.blank());
        cells_of(self.key.blank_ends()).map(|end| (self.ranks.rank(goal(end)), 0)).collect()
    }

    #[inline(always)]
    fn neighbours(&self, entry: usize, mut visit: impl FnMut(usize, u16)) {
        let (start, is_heavy) =
            (self.ranks.sequence(entry), self.key.kind().metric() == Metric::Heavy);
        for line in &self.reach[blank_of(start)] {
            let (mut board, mut blank) = (start, blank_of(start));
            for &cell in line {
                let cost = if is_heavy { label_at(board, cell) as u16 } else { 1 };
                (board, blank) = (slid(board, cell, blank), cell);
                visit(self.ranks.rank(board), cost);
            }
        }
    }
}

/// A distance here is half the excess over the weighted Manhattan distance. So on the way to the goal a step
/// toward home costs nothing, and a step away from home costs the tile's number.
pub struct Weighted<'a> {
    key: &'a LabelKey,
    index: &'a Index,
    cohorts: Vec<Cohort>,
    /// Each order, with its word and its bit.
    orders: Vec<(Order, u32, u8)>,
    /// For each tile of the pattern, its number and its distance from home on each cell.
    tiles: Vec<(u16, [u8; 16])>,
}

/// The memory of a [`Weighted`].
pub fn weighted_bytes(key: &LabelKey) -> u64 {
    let TableSize { cohorts, orders, .. } = TableSize::of(&key.zero_aware());
    cohorts * size_of::<Cohort>() as u64 + orders * size_of::<(Order, u32, u8)>() as u64
}

impl<'a> Weighted<'a> {
    pub fn new(key: &'a LabelKey, index: &'a Index) -> Self {
        let (numbering, size) = (index.orders(), key.size());
        let numbers = (0..numbering.words())
            .flat_map(|word| (0..numbering.bits()).map(move |bit| (word, bit)));
        let orders =
            numbers.map(|(word, bit)| (numbering.order(word, bit), word as u32, bit as u8));
        let tile = |home| {
            (key.label(home) as u16, std::array::from_fn(|cell| distance(size, cell, home) as u8))
        };
        let tiles = cells_of(key.pattern()).map(tile).collect();
        Weighted { key, index, cohorts: index.cohorts().list(), orders: orders.collect(), tiles }
    }
}

impl Graph for Weighted<'_> {
    fn entries(&self) -> usize {
        self.orders.len() * self.cohorts.len()
    }

    fn starts(&self) -> Vec<(usize, u16)> {
        let homes = Vec::from_iter(cells_of(self.key.pattern()).map(|cell| cell as u8));
        vec![(self.index.weighted_entry(self.index.place(&homes), self.key.blank()), 0)]
    }

    #[inline(always)]
    fn neighbours(&self, entry: usize, mut visit: impl FnMut(usize, u16)) {
        let (order, word, bit) = self.orders[entry / self.cohorts.len()];
        let Cohort { mask, region } = self.cohorts[entry % self.cohorts.len()];
        self.index.grid().slides(mask, region).for_each(|(from, to)| {
            let (number, distances) = &self.tiles[usize::from(order[slot(mask, from)])];
            let next = self.index.slide(Place { mask, word, bit }, from, to);
            // The edge is a step of a solution, reversed.
            let cost = number * u16::from(distances[to % 16] < distances[from % 16]);
            visit(self.index.weighted_entry(next, from), cost);
        });
    }
}
