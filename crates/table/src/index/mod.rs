//! Where each entry of a table stands. All the patterns of one size on one board share an index.
//!
//! An entry is an abstract state: the cells of the pattern's tiles, and for a zero-aware table the
//! region of free cells that holds the blank. It is numbered by its cohort, its word and its bit: a
//! zero-aware table has a row for each word and bit, and a column for each cohort. Here is a pattern of
//! seven tiles, labelled `a` to `g` in the order of their goal cells, with the blank at `_`:
//!
//! ```text
//!    the state       mask         region        slots
//!     . c a .      . # # .       . . . o       . 0 1 .
//!     f . _ .      # . . .       . o o o       2 . . .
//!     b g . e      # # . #       . . o .       3 4 . 5
//!     . . d .      . . # .       . . . .       . . 6 .
//!
//!   slot    0 1 2 3 4 5 6
//!   order   c a f b g e d
//!   outer       f   g          word = rank of the slots (2, 4)       one of 7 x 6
//!   inner   c a   b   e d      bit  = rank of the order c a b e d    one of 5! = 120
//! ```
//!
//! - The **mask** is the set of occupied cells. Read row by row, they are the **slots**.
//! - A **cohort** is a mask together with the blank's region: all the states that differ only in
//!   which tile is in which slot. The field has no word for it. [`cohorts`] numbers them.
//! - Tiles `a` to `e` are *inner* and the rest *outer*. The **word** ranks the slots of the
//!   outer tiles, and the **bit** ranks the order of the inner ones. [`orders`] numbers both.
//!
//! A horizontal move changes only the cohort. A vertical move may also take one tile to another slot.
//! Then the new word depends only on the old word and the two slots, and the bit goes through one
//! of 20 fixed permutations. So a search updates an index with a few small look-ups, and the
//! builder moves the 120 entries of a word, which fill a 128-bit word of memory, all at once.

pub mod cohorts;
pub mod orders;
mod table_size;

pub use table_size::TableSize;

use crate::grid::{Grid, mask_of, slot};
use crate::{Kind, MAX_TILES, TableKey};
use cohorts::Cohorts;
use orders::{Order, Orders};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use tilepdb_puzzle::Size;

/// Where a pattern's tiles are: the occupied cells, and the order of the tiles on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The occupied cells.
    pub mask: u64,
    /// See [`orders`].
    pub word: u32,
    /// See [`orders`].
    pub bit: u8,
}

/// The numbering of the entries of a table.
#[derive(Debug)]
pub struct Index {
    grid: Grid,
    tiles: usize,
    word_bits: usize,
    orders_count: usize,
    cohorts: Cohorts,
    orders: Orders,
}

impl Index {
    /// The index of the tables with this key's size and number of tiles.
    ///
    /// It takes up to 13 bytes for each set of cells, so check the table's size first.
    ///
    /// # Panics
    /// If the pattern has more than [`MAX_TILES`] tiles.
    pub fn new(key: &TableKey) -> Index {
        let (grid, tiles) = (Grid::new(key.size()), key.tiles());
        assert!(tiles <= MAX_TILES, "a pattern of {tiles} tiles has no index");
        let orders = Orders::new(tiles, key.size().columns());
        let (word_bits, orders_count) = (orders.bits(), orders.bits() * orders.words());
        Index { grid, tiles, word_bits, orders_count, cohorts: Cohorts::new(grid, tiles), orders }
    }

    /// The board, in the table's frame.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The number of tiles in a pattern.
    #[inline]
    pub fn tiles(&self) -> usize {
        self.tiles
    }

    /// The numbering of the occupied cells and the blank's region.
    #[inline]
    pub fn cohorts(&self) -> &Cohorts {
        &self.cohorts
    }

    /// The numbering of the tiles' orders.
    #[inline]
    pub fn orders(&self) -> &Orders {
        &self.orders
    }

    /// The place of the tiles whose cells are listed by label.
    #[inline(always)]
    pub fn place(&self, cells: &[u8]) -> Place {
        let mask = mask_of(cells.iter().map(|&cell| cell.into()));
        let mut order = Order::default();
        for (label, &cell) in (0..).zip(cells) {
            order[slot(mask, cell.into())] = label;
        }
        let (word, bit) = self.orders.number(&order);
        Place { mask, word: word as u32, bit: bit as u8 }
    }

    /// The place after the tile on `from` slides to the free cell `to` beside it.
    #[inline(always)]
    pub fn slide(&self, place: Place, from: usize, to: usize) -> Place {
        let mask = place.mask ^ 1 << from ^ 1 << to;
        self.reorder(Place { mask, ..place }, slot(place.mask, from), slot(mask, to))
    }

    /// The place with the same mask, after one tile has changed its slot.
    #[inline(always)]
    pub fn reorder(&self, place: Place, old_slot: usize, new_slot: usize) -> Place {
        let moved = self.orders.word_move(place.word as usize, old_slot, new_slot);
        let bit = self.orders.shuffles()[moved.shuffle()][usize::from(place.bit % 128)];
        Place { word: moved.word() as u32, bit, ..place }
    }

    /// The number of the orders of the tiles.
    #[inline]
    pub fn orders_count(&self) -> usize {
        self.orders_count
    }

    /// The number of the order of the tiles, which is its row in a zero-aware payload.
    #[inline(always)]
    pub fn order_number(&self, place: Place) -> usize {
        place.word as usize * self.word_bits + usize::from(place.bit)
    }

    /// A zero-aware payload has a row for each order, with one bit for each cohort. A search
    /// changes the order less often than the cohort, so it mostly stays within a few rows.
    #[inline]
    pub fn row_bytes(&self) -> usize {
        self.cohorts.count().div_ceil(8)
    }

    /// The length of a payload. A residual one is a zero-aware one with wider entries, and then a byte for each
    /// order: the value of its [anchor](crate::Anchors). A classic one has a row for each
    /// set of cells and in it one byte for each order, which is 255 if no solvable board has the entry.
    pub fn payload_bytes(&self, kind: Kind) -> usize {
        self.orders_count
            * match kind {
                Kind::Classic => self.cohorts.masks(),
                Kind::ZeroAware => self.row_bytes(),
                Kind::Residual => 4 * self.row_bytes() + 1,
            }
    }

    /// The number of an entry of a zero-aware or a residual payload.
    #[inline(always)]
    pub fn entry_number(&self, place: Place, cohort: usize) -> u64 {
        self.order_number(place) as u64 * 8 * self.row_bytes() as u64 + cohort as u64
    }

    /// The byte of a classic payload that holds an entry.
    #[inline(always)]
    pub fn classic_position(&self, place: Place) -> usize {
        self.cohorts.mask_rank(place.mask) * self.orders_count + self.order_number(place)
    }
}

/// The indexes made so far. Tables that share one also share its place in the processor's cache.
#[derive(Debug, Default)]
pub struct Indexes(Mutex<HashMap<(Size, usize), Arc<Index>>>);

impl Indexes {
    /// The index for this key; see [`Index::new`].
    pub fn get(&self, key: &TableKey) -> Arc<Index> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().get(&(key.size(), key.tiles())).cloned();
        known.unwrap_or_else(|| {
            let index = Arc::new(Index::new(key));
            all().entry((key.size(), key.tiles())).or_insert(index).clone()
        })
    }
}
