//! A table seen from the user's board: cells go in as the user numbers them, and are turned into
//! the table's frame here.

mod descent;
mod values;

pub(crate) use values::values_at;

use crate::{Result, SearchError};
use std::sync::Arc;
use tilepdb_puzzle::Size;
use tilepdb_table::grid::{cells_of, slot};
use tilepdb_table::labelled::{LabelKey, LabelTable};
use tilepdb_table::residual::{Base, TOP_CODE};
use tilepdb_table::{Contents, Index, Kind, MAX_CELLS, MAX_TILES, Place, Subject, Table, TableKey};

/// The open tables that a search may use.
#[derive(Clone, Default)]
pub struct TableSet {
    patterns: Vec<Arc<Table>>,
    labelled: Vec<Arc<LabelTable>>,
}

impl FromIterator<Arc<Table>> for TableSet {
    fn from_iter<I: IntoIterator<Item = Arc<Table>>>(tables: I) -> TableSet {
        TableSet { patterns: Vec::from_iter(tables), labelled: Vec::new() }
    }
}

impl FromIterator<Contents> for TableSet {
    fn from_iter<I: IntoIterator<Item = Contents>>(tables: I) -> TableSet {
        let mut set = TableSet::default();
        for contents in tables {
            match contents {
                Contents::Table(table) => set.patterns.push(table),
                Contents::Labelled(table) => set.labelled.push(table),
                Contents::Automaton(_) => {}
            }
        }
        set
    }
}

impl TableSet {
    pub(crate) fn is_empty(&self) -> bool {
        self.patterns.is_empty() && self.labelled.is_empty()
    }

    pub(crate) fn labelled(&self, key: &LabelKey) -> Result<Arc<LabelTable>> {
        let table = self.labelled.iter().find(|table| table.key() == key).cloned();
        table.ok_or_else(|| SearchError::Refused(format!("the {key} is not open")))
    }

    /// The table of the pattern whose goal cells are `pattern`, as the user's board sees it.
    pub(crate) fn view(
        &self,
        size: Size,
        blank_home: usize,
        pattern: u64,
        kind: Kind,
    ) -> Result<PatternView> {
        let missing = || SearchError::Refused(format!("no table is open for cells {pattern:#x}"));
        let (key, symmetry) = TableKey::new(size, blank_home, pattern, kind).ok_or_else(missing)?;
        let table =
            self.patterns.iter().find(|table| *table.key() == key).ok_or_else(missing)?.clone();
        let frame: [u8; MAX_CELLS] =
            std::array::from_fn(|cell| symmetry.cell(size, cell % size.cells()) as u8);
        let at_home = Vec::from_iter(cells_of(key.pattern()).map(|cell| cell as u8));
        let index = table.index().clone();
        let home = index.place(&at_home);
        let home_region = index.grid().region(key.pattern(), key.blank());
        let mut homes = [0; MAX_TILES];
        cells_of(pattern).for_each(|it| homes[slot(home.mask, frame[it].into())] = it as u8);
        let (entry_shift, base) = (kind.entry_shift(), Base::of(index.tiles()));
        Ok(PatternView {
            table,
            index,
            entry_shift,
            base,
            pattern,
            frame,
            homes,
            home,
            home_region,
        })
    }
}

/// One pattern's table, and the turn that takes the user's board into its frame.
#[derive(Clone)]
pub(crate) struct PatternView {
    table: Arc<Table>,
    index: Arc<Index>,
    entry_shift: u32,
    pub base: Base,
    pattern: u64,
    frame: [u8; MAX_CELLS],
    /// The homes of its tiles, in the order of the table.
    homes: [u8; MAX_TILES],
    home: Place,
    home_region: u64,
}

/// Where a zero-aware or a residual entry is stored.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub byte: &'a u8,
    bit: u8,
}

impl Entry<'_> {
    /// Bit 1 of its value.
    #[inline(always)]
    pub fn stored_bit(self) -> u32 {
        (self.byte >> self.bit & 1).into()
    }

    /// The code of a residual entry.
    #[inline(always)]
    pub fn code(self) -> u32 {
        u32::from(self.byte >> self.bit >> 1) & TOP_CODE
    }

    /// Its value, given that of a neighbouring entry.
    #[inline(always)]
    pub fn value(self, neighbour: u32) -> u32 {
        let rose = self.stored_bit() == (neighbour + 1) >> 1 & 1;
        (neighbour + 2 * u32::from(rose)).saturating_sub(1)
    }
}

impl PatternView {
    /// The table.
    #[inline]
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The goal cells of the pattern's tiles, on the user's board.
    #[inline]
    pub fn pattern(&self) -> u64 {
        self.pattern
    }

    /// The homes of its tiles, by their labels in the table.
    pub fn tiles(&self) -> &[u8] {
        &self.homes[..self.index.tiles()]
    }

    /// A cell of the user's board, in the table's frame.
    #[inline(always)]
    pub fn turn(&self, cell: usize) -> usize {
        self.frame[cell].into()
    }

    /// The place of the pattern's tiles, given the home of what stands on each cell.
    pub fn place(&self, homes: &[u32]) -> Place {
        let mut cell_of = [0; MAX_CELLS];
        (0..).zip(homes).for_each(|(cell, &home)| cell_of[home as usize] = cell);
        self.place_of(&cell_of)
    }

    /// The same, given the cell of each tile, by its home.
    #[inline(always)]
    pub fn place_of(&self, cell_of: &[u32; MAX_CELLS]) -> Place {
        let cells = self.homes.map(|home| self.frame[cell_of[usize::from(home)] as usize]);
        self.index.place(&cells[..self.index.tiles()])
    }

    /// The place after one of the pattern's tiles slides from `from` to `to`.
    #[inline(always)]
    pub fn slide(&self, place: Place, from: usize, to: usize) -> Place {
        self.index.slide(place, self.turn(from), self.turn(to))
    }

    /// An entry of a classic table.
    #[inline(always)]
    pub fn classic_value(&self, place: Place) -> u32 {
        self.table.payload()[self.index.classic_position(place)].into()
    }

    /// An entry of a zero-aware or a residual table, which is not read yet.
    #[inline(always)]
    pub fn entry(&self, place: Place, blank: usize) -> Entry<'_> {
        self.entry_in_cohort(place, self.index.cohorts().number(place.mask, self.turn(blank)))
    }

    #[inline(always)]
    fn entry_in_cohort(&self, place: Place, cohort: usize) -> Entry<'_> {
        let bit = self.index.entry_number(place, cohort) << self.entry_shift;
        Entry { byte: &self.table.payload()[(bit / 8) as usize], bit: bit as u8 % 8 }
    }

    fn damaged(&self) -> SearchError {
        SearchError::DamagedTable(Some(Subject::Table(*self.table.key())))
    }
}
