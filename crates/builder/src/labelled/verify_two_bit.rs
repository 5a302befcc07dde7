//! The graph in which a two-bit table is searched again. It moves tiles from cell to cell, and asks the index only where the
//! result is stored.

use super::dijkstra::Graph;
use tilepdb_puzzle::{Metric, Move, neighbour};
use tilepdb_table::grid::cells_of;
use tilepdb_table::labelled::LabelKey;
use tilepdb_table::orders::Order;
use tilepdb_table::{Index, MAX_TILES};

pub struct ByCell<'a> {
    key: &'a LabelKey,
    index: &'a Index,
    /// The order of each row, and the occupied cells and the blank's cell of each column.
    orders: Vec<Order>,
    columns: Vec<(u64, usize)>,
}

impl<'a> ByCell<'a> {
    pub fn new(key: &'a LabelKey, index: &'a Index) -> Self {
        let bits = index.orders().bits();
        let orders = (0..index.orders_count())
            .map(|row| index.orders().order(row / bits, row % bits))
            .collect();
        let mut columns = vec![(0, 0); index.two_bit_row()];
        for cohort in index.cohorts().list() {
            cells_of(cohort.region).for_each(|blank| {
                columns[index.cell_number(cohort.mask, blank)] = (cohort.mask, blank)
            });
        }
        ByCell { key, index, orders, columns }
    }

    /// The cell of each tile, given the occupied cells and the order of the tiles on them.
    #[inline(always)]
    fn cells(mask: u64, order: &Order) -> [u8; MAX_TILES] {
        let mut cells = [u8::MAX; MAX_TILES];
        cells_of(mask).zip(order).for_each(|(cell, &tile)| cells[usize::from(tile)] = cell as u8);
        cells
    }

    #[inline(always)]
    fn entry(&self, cells: &[u8], blank: usize) -> usize {
        self.index.two_bit_entry(self.index.place(&cells[..self.index.tiles()]), blank)
    }
}

impl Graph for ByCell<'_> {
    fn entries(&self) -> usize {
        self.orders.len() * self.columns.len()
    }

    fn starts(&self) -> Vec<(usize, u16)> {
        let (key, pattern) = (self.key, self.key.pattern());
        let all = self.orders.iter().map(|order| ByCell::cells(pattern, order));
        let goals = all.filter(|cells| {
            cells_of(pattern)
                .zip(cells)
                .all(|(home, &cell)| key.label(home) == key.label(cell.into()))
        });
        goals
            .flat_map(|cells| {
                cells_of(key.blank_ends()).map(move |end| (self.entry(&cells, end), 0))
            })
            .collect()
    }

    #[inline(always)]
    fn neighbours(&self, entry: usize, mut visit: impl FnMut(usize, u16)) {
        let (mask, start) = self.columns[entry % self.columns.len()];
        let before = ByCell::cells(mask, &self.orders[entry / self.columns.len()]);
        for step in Move::ALL {
            let (mut cells, mut blank) = (before, start);
            while let Some(from) = neighbour(self.key.size(), blank, step) {
                cells = cells.map(|cell| if cell == from as u8 { blank as u8 } else { cell });
                blank = from;
                visit(self.entry(&cells, blank), 1);
                if self.key.kind().metric() != Metric::MultiTile {
                    break;
                }
            }
        }
    }
}
