//! What each move does to the cohort and to the order of a pattern of six tiles on 5x5.
//!
//! These lists take 24 MB, and about a tenth of a second to fill. In return a look-up needs no mask.

use std::io;
use tilepdb_platform::pages::Pages;
use tilepdb_puzzle::{Move, neighbour};
use tilepdb_table::Index;
use tilepdb_table::grid::{cells_of, slot};
use tilepdb_table::orders::Order;

pub const TILES: usize = 6;
/// The orders of six tiles. An order's number is that of its row in a table.
pub const ORDERS: usize = 720;
/// The moves of one cohort: each slot in each direction.
pub const MOVES: usize = 4 * TILES;
/// A cohort's number fits so many bits.
pub const COHORT_BITS: u32 = 18;

pub struct Moves {
    /// A 32-bit number for each cohort, slot, and direction of the tile: the new cohort, and above it the
    /// number of a row of `orders`.
    pub(super) cohorts: Pages,
    /// A row for each change of slot, with the new order for each old one. Row 0 changes nothing.
    pub(super) orders: Vec<u16>,
    /// For each order, four bits for each label: its slot.
    pub(super) slots: Vec<u32>,
    /// The bits in a row of a table.
    pub(super) row_bits: u32,
}

impl Moves {
    pub fn new(index: &Index) -> io::Result<Moves> {
        assert!(index.tiles() == TILES && index.cohorts().count() < 1 << COHORT_BITS);
        let (numbering, bits) = (index.orders(), index.orders().bits());
        let all = Vec::from_iter((0..ORDERS).map(|it| numbering.order(it / bits, it % bits)));
        let (mut orders, mut rows) = (Vec::from_iter(0..ORDERS as u16), [[0; TILES]; TILES]);
        for (old, new) in (0..TILES).flat_map(|old| (0..TILES).map(move |new| (old, new))) {
            if old != new {
                rows[old][new] = (orders.len() / ORDERS) as u32;
                let numbers = all.iter().map(|&order| numbering.number(&moved(order, old, new)));
                orders.extend(numbers.map(|(word, bit)| (word * bits + bit) as u16));
            }
        }
        // The kernel reads 32 bits at a time.
        orders.push(0);
        let slots_of = |order: &Order| {
            (0..).zip(&order[..TILES]).map(|(slot, label): (u32, _)| slot << (4 * label)).sum()
        };
        Ok(Moves {
            cohorts: cohort_moves(index, &rows)?,
            orders,
            slots: all.iter().map(slots_of).collect(),
            row_bits: 8 * index.row_bytes() as u32,
        })
    }
}

/// The order after the tile in slot `old` goes to slot `new`.
fn moved(mut order: Order, old: usize, new: usize) -> Order {
    if old < new {
        order[old..=new].rotate_left(1)
    } else {
        order[new..=old].rotate_right(1)
    }
    order
}

/// `rows` has the row of the orders for each old slot and new slot.
fn cohort_moves(index: &Index, rows: &[[u32; TILES]; TILES]) -> io::Result<Pages> {
    let (size, cohorts) = (index.grid().size(), index.cohorts());
    let neighbours = |cell| Move::ALL.map(|step| neighbour(size, cell, step));
    let neighbours = Vec::from_iter((0..size.cells()).map(neighbours));
    let mut pages = Pages::zeroed(cohorts.count() * MOVES * size_of::<u32>())?;
    let lists: &mut [[[u32; 4]; TILES]] = bytemuck::cast_slice_mut(&mut pages);
    for (cohort, list) in cohorts.list().into_iter().zip(lists) {
        for (old, from) in cells_of(cohort.mask).enumerate() {
            for (to, entry) in neighbours[from].into_iter().zip(&mut list[old]) {
                if let Some(to) = to.filter(|to| cohort.region >> to & 1 == 1) {
                    let mask = cohort.mask ^ 1 << from ^ 1 << to;
                    let row = rows[old][slot(mask, to)];
                    *entry = row << COHORT_BITS | cohorts.number(mask, from) as u32;
                }
            }
        }
    }
    Ok(pages)
}
