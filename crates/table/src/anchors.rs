//! Known values from which the value of any zero-aware entry is quick to work out.
//!
//! An entry stores only whether a neighbour is higher or lower, so its value needs a path to an entry whose
//! value is known. The *anchors* are the entries of the goal's cohort, one for each order of the tiles. A few
//! moves lead there from any cohort, and they depend on no value, so all their entries can be loaded at once.

use crate::cohorts::Cohort;
use crate::grid::slot;
use crate::{Index, TableKey};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// With more tiles, a remembered value would rarely be used again.
pub(crate) const MOST_TILES: usize = 9;

/// A move that leads nearer to the goal's cohort.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    /// The cohort that it leads to.
    pub cohort: u32,
    /// The old and the new slot of the tile.
    pub slots: [u8; 2],
}

/// The way to a table's anchors, and those of their values that have been found.
#[derive(Debug)]
pub struct Anchors {
    /// The goal's cohort.
    pub home: usize,
    /// By cohort. It is `None` for the goal's, and for those that cannot reach it.
    moves: Vec<Option<Approach>>,
    /// By the number of the order: the value plus one, or 0 until it is known.
    values: Vec<AtomicU8>,
}

impl Anchors {
    /// `stored` has the value of every anchor, or of none.
    pub(crate) fn new(key: &TableKey, index: &Index, stored: &[u8]) -> Anchors {
        let (grid, cohorts, mask) = (index.grid(), index.cohorts(), key.pattern());
        let (mut moves, home) = (vec![None; cohorts.count()], cohorts.number(mask, key.blank()));
        let mut queue =
            VecDeque::from([(home, Cohort { mask, region: grid.region(mask, key.blank()) })]);
        while let Some((nearer, Cohort { mask: nearer_mask, region })) = queue.pop_front() {
            for (from, to) in grid.slides(nearer_mask, region) {
                let mask = nearer_mask ^ 1 << from ^ 1 << to;
                let number = cohorts.number(mask, from);
                if number != home && moves[number].is_none() {
                    let slots = [slot(mask, to) as u8, slot(nearer_mask, from) as u8];
                    moves[number] = Some(Approach { cohort: nearer as u32, slots });
                    queue.push_back((number, Cohort { mask, region: grid.region(mask, from) }));
                }
            }
        }
        let value =
            |order| AtomicU8::new(stored.get(order).map_or(0, |value: &u8| value.wrapping_add(1)));
        Anchors { home, moves, values: (0..index.orders_count()).map(value).collect() }
    }

    /// The move to make next. There is none in the goal's cohort.
    #[inline(always)]
    pub fn next_move(&self, cohort: usize) -> Option<Approach> {
        self.moves[cohort]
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
