//! Numbering the *cohorts*: a set of occupied cells, with the region of free cells that holds
//! the blank.
//!
//! Sets are sorted by their number of cells in each row, last row first, and then by value; the
//! regions of a set follow each other by first cell. A horizontal move keeps the counts of the
//! rows, so it leads to a cohort nearby, and often to the same cache line of a table.

use crate::grid::{Grid, cells_of};

/// Occupied cells, and the blank's region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cohort {
    /// The cells of the pattern's tiles.
    pub mask: u64,
    /// The free cells that the blank can reach.
    pub region: u64,
}

/// The cohorts of some number of tiles on one grid.
///
/// Each set has a record: the number of its first cohort in four little-endian bytes, then four
/// bits of region number for each *domino*. A domino is two neighbouring cells, which are in one
/// region whenever both are free; that halves the records, which compete with the tables for cache.
#[derive(Debug)]
pub struct Cohorts {
    grid: Grid,
    tiles: usize,
    count: usize,
    /// A set's record starts at `low_offsets[mask % 2^low_bits] + high_offsets[mask >> low_bits]`.
    pub low_bits: usize,
    /// By the low part of a mask.
    pub low_offsets: Vec<u32>,
    /// By the high part of a mask.
    pub high_offsets: Vec<u32>,
    /// The length of one record.
    pub record_bytes: usize,
    /// The records, end to end.
    pub records: Vec<u8>,
    /// The domino of each cell.
    pub dominoes: Vec<u8>,
}

impl Cohorts {
    pub(crate) fn new(grid: Grid, tiles: usize) -> Cohorts {
        let (cells, width) = (grid.size().cells(), grid.size().columns());
        let snake = |cell: usize| match cell / width % 2 {
            0 => cell,
            _ => cell / width * width + width - 1 - cell % width,
        };
        let dominoes = Vec::from_iter((0..cells).map(|cell| (snake(cell) / 2) as u8));
        let record_bytes = 4 + cells.div_ceil(4);
        let low_bits = cells / 2;
        let mut lows_with = vec![0; tiles.max(low_bits) + 1];
        let low_offsets = Vec::from_iter((0..1u32 << low_bits).map(|low| {
            let earlier = &mut lows_with[low.count_ones() as usize];
            *earlier += record_bytes as u32;
            *earlier - record_bytes as u32
        }));
        let mut total = 0;
        let high_offsets = Vec::from_iter((0..1u32 << (cells - low_bits)).map(|high| {
            let start = total;
            total += tiles.checked_sub(high.count_ones() as usize).map_or(0, |n| lows_with[n]);
            start
        }));
        let mut cohorts = Cohorts {
            grid,
            tiles,
            count: 0,
            low_bits,
            low_offsets,
            high_offsets,
            record_bytes,
            records: vec![0; total as usize],
            dominoes,
        };
        for_each_mask(grid, tiles, |mask| cohorts.fill_record(mask));
        cohorts
    }

    fn fill_record(&mut self, mask: u64) {
        let mut record = self.count as u128;
        for (number, region) in (0..).zip(regions(self.grid, mask)) {
            self.count += 1;
            for cell in cells_of(if number == 0 { 0 } else { region }) {
                record |= number << (32 + 4 * self.dominoes[cell]);
            }
        }
        let (start, length) = (self.offset(mask), self.record_bytes);
        self.records[start..start + length].copy_from_slice(&record.to_le_bytes()[..length]);
    }

    #[inline(always)]
    fn offset(&self, mask: u64) -> usize {
        let (low, high) = (mask & !(u64::MAX << self.low_bits), mask >> self.low_bits);
        (self.low_offsets[low as usize] + self.high_offsets[high as usize]) as usize
    }

    /// The number of cohorts.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of sets of cells.
    #[inline]
    pub fn masks(&self) -> usize {
        self.records.len() / self.record_bytes
    }

    /// A set's place among all the sets of as many cells, in order of value.
    #[inline]
    pub fn mask_rank(&self, mask: u64) -> usize {
        self.offset(mask) / self.record_bytes
    }

    /// The number of the cohort with these cells occupied and the blank on a free cell.
    #[inline(always)]
    pub fn number(&self, mask: u64, blank: usize) -> usize {
        let (record, domino) = (&self.records[self.offset(mask)..], self.dominoes[blank]);
        let first = u32::from_le_bytes([record[0], record[1], record[2], record[3]]);
        first as usize + usize::from(record[4 + usize::from(domino / 2)] >> (domino % 2 * 4) & 15)
    }

    /// Every cohort, in order of number.
    pub fn list(&self) -> Vec<Cohort> {
        let mut list = Vec::with_capacity(self.count);
        for_each_mask(self.grid, self.tiles, |mask| {
            list.extend(regions(self.grid, mask).map(|region| Cohort { mask, region }));
        });
        list
    }
}

/// The regions of the cells outside `mask`, by first cell.
pub fn regions(grid: Grid, mask: u64) -> impl Iterator<Item = u64> {
    let mut free = grid.all() & !mask;
    std::iter::from_fn(move || {
        let region = grid.region(mask, cells_of(free).next()?);
        free ^= region;
        Some(region)
    })
}

/// Visits every set of `tiles` cells in cohort order.
fn for_each_mask(grid: Grid, tiles: usize, mut visit: impl FnMut(u64)) {
    let width = grid.size().columns();
    let rows_with =
        Vec::from_iter((0..=width as u32).map(|count| {
            Vec::from_iter((0..1u64 << width).filter(|row| row.count_ones() == count))
        }));
    let mut counts = vec![0; grid.size().rows()];
    let rows = counts.len();
    share_out(&mut counts, rows, tiles, width, &mut |counts| {
        fill_rows(&rows_with, counts, 0, &mut visit);
    });
}

/// Visits each way to put `tiles` tiles on the first `rows` rows, the last row's count slowest.
fn share_out(
    counts: &mut [usize],
    rows: usize,
    tiles: usize,
    width: usize,
    visit: &mut impl FnMut(&[usize]),
) {
    let Some(row) = rows.checked_sub(1) else { return visit(counts) };
    for count in tiles.saturating_sub(row * width)..=tiles.min(width) {
        counts[row] = count;
        share_out(counts, row, tiles - count, width, visit);
    }
}

/// Visits each set with these counts in its first rows and `later` in the rest, by value.
fn fill_rows(rows_with: &[Vec<u64>], counts: &[usize], later: u64, visit: &mut impl FnMut(u64)) {
    let Some((&count, earlier)) = counts.split_last() else { return visit(later) };
    for row in &rows_with[count] {
        fill_rows(rows_with, earlier, later << (rows_with.len() - 1) | row, visit);
    }
}
