//! Known values from which the value of any zero-aware entry is quick to work out.
//!
//! An entry stores only whether a neighbour is higher or lower, so its value needs a path to an entry whose
//! value is known. The *anchors* are the entries of the goal's cohort, one for each order of the tiles. A few
//! moves lead there from any cohort, and they depend on no value, so all their entries can be loaded at once.

use crate::cohorts::Cohort;
use crate::{Index, TableKey};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// With more tiles the orders are too many to be met twice.
pub(crate) const MOST_TILES: usize = 9;
/// In place of a move: the cohort is the goal's, or cannot reach it.
const NO_MOVE: [u8; 2] = [0, 0];

/// The way to a table's anchors, and those of their values that have been found.
#[derive(Debug)]
pub struct Anchors {
    /// For each cohort, the old and the new cell of a tile whose move leads nearer to the goal's cohort.
    moves: Vec<[u8; 2]>,
    /// By the number of the order: the value plus one, or 0 until it is known.
    values: Vec<AtomicU8>,
}

impl Anchors {
    pub(crate) fn new(key: &TableKey, index: &Index) -> Anchors {
        let (grid, cohorts, mask) = (index.grid(), index.cohorts(), key.pattern());
        let (mut moves, home) = (vec![NO_MOVE; cohorts.count()], cohorts.number(mask, key.blank()));
        let mut queue = VecDeque::from([Cohort { mask, region: grid.region(mask, key.blank()) }]);
        while let Some(Cohort { mask, region }) = queue.pop_front() {
            for (from, to) in grid.slides(mask, region) {
                let mask = mask ^ 1 << from ^ 1 << to;
                let number = cohorts.number(mask, from);
                if number != home && moves[number] == NO_MOVE {
                    moves[number] = [to as u8, from as u8];
                    queue.push_back(Cohort { mask, region: grid.region(mask, from) });
                }
            }
        }
        let orders = index.orders().words() * index.orders().bits();
        Anchors { moves, values: (0..orders).map(|_| AtomicU8::new(0)).collect() }
    }

    /// The old and the new cell of the tile to move next. There is none in the goal's cohort.
    #[inline(always)]
    pub fn next_move(&self, cohort: usize) -> Option<(usize, usize)> {
        let [from, to] = self.moves[cohort];
        (from != to).then_some((from.into(), to.into()))
    }

    /// The value of the anchor with this order, if it is known.
    #[inline(always)]
    pub fn value(&self, order: usize) -> Option<u32> {
        u32::from(self.values[order].load(Relaxed)).checked_sub(1)
    }

    /// Notes the value of the anchor with this order.
    pub fn remember(&self, order: usize, value: u32) {
        self.values[order].store(u8::try_from(value + 1).unwrap_or(0), Relaxed);
    }
}
