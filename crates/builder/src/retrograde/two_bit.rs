//! The two-bit table: breadth-first search over the pattern's tiles and the blank's cell, from all goal boards at once.
//!
//! A free blank may end on a cell of either parity, and a multi-tile move may keep its parity. So the levels do not alternate
//! between two halves of the states, as those of `levels` do, and each has a frontier of its own.

use super::block::{Block, admit, union};
use super::fetch::Fetch;
use super::layout::Layout;
use super::levels::RUN_BLOCKS;
use super::routes::Routes;
use super::rows::Rows;
use super::transpose::transpose;
use crate::memory::Need;
use crate::{BuildControl, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;
use std::mem::{swap, take};
use tilepdb_platform::pages::Pages;
use tilepdb_platform::simd::{Simd, SimdTask, Vector, dispatch};
use tilepdb_puzzle::{Metric, Move, neighbour};
use tilepdb_table::Index;
use tilepdb_table::cohorts::Cohort;
use tilepdb_table::grid::{cells_of, slot};
use tilepdb_table::labelled::LabelKey;

/// The row after one step of the blank, and the pair of slots, which is 0 if the order stays.
type Step = Option<(u32, u16)>;

/// The most memory that the build takes: four planes, the steps and the counts of each row, and the payload.
pub(crate) fn memory_bytes(key: &LabelKey) -> u64 {
    let (orders, rows) = key.orders_and_rows();
    let row_bytes =
        (4 * orders.div_ceil(240)).saturating_mul(size_of::<Block>() as u64).saturating_add(100);
    rows.saturating_mul(row_bytes).saturating_add(key.payload_bytes())
}

fn steps(index: &Index, &Cohort { mask, region }: &Cohort) -> [Step; 4] {
    let to = region.trailing_zeros() as usize;
    Move::ALL.map(|step| {
        let from = neighbour(index.grid().size(), to, step)?;
        let moved = if mask >> from & 1 == 1 { mask ^ 1 << from ^ 1 << to } else { mask };
        let (old, new) = (slot(mask, from), slot(moved, to));
        let pair = if moved == mask || old == new { 0 } else { old * index.orders().span() + new };
        Some((index.cell_number(moved, from) as u32, pair as u16))
    })
}

/// A row of the goals: the orders in which each of the pattern's cells has a tile of its own label.
fn goal_orders(key: &LabelKey, index: &Index, layout: &Layout) -> Vec<Block> {
    let labels = Vec::from_iter(cells_of(key.pattern()).map(|cell| key.label(cell)));
    let (mut row, bits) = (vec![Block::default(); layout.blocks], index.orders().bits());
    for number in 0..if key.entries_of_state() > 1 { index.orders_count() } else { 0 } {
        let order = index.orders().order(number / bits, number % bits);
        let fits =
            labels.iter().zip(order).all(|(&label, tile)| label == labels[usize::from(tile)]);
        let (lane, bit) = layout.locate_order(index, number);
        row.as_flattened_mut()[lane] |= u64::from(fits) << bit;
    }
    let home = index.place(&Vec::from_iter(cells_of(key.pattern()).map(|cell| cell as u8)));
    let (lane, bit) = layout.locate_order(index, index.order_number(home));
    row.as_flattened_mut()[lane] |= 1 << bit;
    row
}

/// The entries of one level, and their number in each row.
struct Frontier {
    entries: Pages,
    counts: Vec<u32>,
}

/// The histogram and the payload.
pub(crate) fn build(
    key: &LabelKey,
    index: &Index,
    memory: Need,
    control: BuildControl,
) -> Result<(Vec<u64>, Pages)> {
    let layout = Layout::new(index);
    let (routes, blocks) = (&Routes::new(index, &layout), layout.blocks);
    let steps =
        Vec::from_par_iter(Rows::ByCell.list(index).par_iter().map(|cohort| steps(index, cohort)));
    let (rows, row_bytes) = (index.two_bit_row(), blocks * size_of::<Block>());
    let frontier = || {
        memory.allocate(rows * row_bytes).map(|entries| Frontier { entries, counts: vec![0; rows] })
    };
    // The low bit of each entry's code, and then the high one.
    let (mut last, mut next, mut codes) =
        (frontier()?, frontier()?, memory.allocate(2 * rows * row_bytes)?);
    let mut missing = vec![index.orders_count() as u32; steps.len()];

    let goals = goal_orders(key, index, &layout);
    for row in cells_of(key.blank_ends()).map(|cell| index.cell_number(key.pattern(), cell)) {
        for plane in [&mut last.entries, &mut codes] {
            plane[row * row_bytes..][..row_bytes].copy_from_slice(cast_slice(&goals));
        }
        last.counts[row] = key.entries_of_state() as u32;
        missing[row] -= last.counts[row];
    }
    let (mut histogram, run) = (Vec::new(), (RUN_BLOCKS / 4).div_ceil(blocks));
    let longest = if key.kind().metric() == Metric::MultiTile { usize::MAX } else { 1 };
    while let found @ 1.. = last.counts.iter().copied().map(u64::from).sum::<u64>() {
        if histogram.len() > key.kind().greatest().into() {
            return Err(memory.too_deep(key.kind().greatest()));
        }
        histogram.push(found / key.entries_of_state());
        let done =
            (histogram.iter().sum::<u64>() * key.entries_of_state()) as f64 / key.entries() as f64;
        control.report(histogram.len() - 1, 0.9 * done.sqrt());
        let level =
            Level { routes, steps: &steps, longest, last: &last, code: histogram.len() % 3 + 1 };
        let (low, high) = cast_slice_mut(&mut codes).split_at_mut(rows * blocks);
        let planes = [cast_slice_mut(&mut next.entries), low, high]
            .map(|it| it.par_chunks_mut(run * blocks));
        let [fresh, low, high] = planes;
        let runs = (fresh, low, high, next.counts.par_chunks_mut(run), missing.par_chunks_mut(run));
        runs.into_par_iter().enumerate().with_max_len(1).try_for_each(
            |(number, (fresh, low, high, counts, missing))| {
                dispatch(Sweep {
                    level,
                    first: number * run,
                    blocks,
                    fresh,
                    codes: [low, high],
                    counts,
                    missing,
                });
                control.check()
            },
        )?;
        swap(&mut last, &mut next);
    }
    drop((last, next));
    let mut payload = memory.allocate(key.payload_bytes() as usize)?;
    let bits = Vec::from_iter((0..rows as u32).flat_map(|row| [row, row + rows as u32]));
    transpose(index, &layout, &bits, cast_slice(&codes), &mut payload, control)?;
    Ok((histogram, payload))
}

/// What all the sweeps of a level read.
#[derive(Clone, Copy)]
struct Level<'a> {
    routes: &'a Routes,
    steps: &'a [[Step; 4]],
    /// The most steps of one move.
    longest: usize,
    last: &'a Frontier,
    /// The code of this level's entries: 1 + depth mod 3.
    code: usize,
}

/// One level, for the rows from `first` on.
struct Sweep<'a> {
    level: Level<'a>,
    first: usize,
    blocks: usize,
    fresh: &'a mut [Block],
    codes: [&'a mut [Block]; 2],
    counts: &'a mut [u32],
    /// By row: the entries not yet reached.
    missing: &'a mut [u32],
}

impl SimdTask for Sweep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Sweep {
            level: Level { routes, steps, longest, last, code },
            first,
            blocks,
            codes: [low, high],
            ..
        } = self;
        let [mut reached, mut beyond, mut nearer, zeros] =
            [(); 4].map(|()| vec![Block::default(); blocks]);
        let entries =
            |row: u32| &cast_slice::<_, Block>(&last.entries)[row as usize * blocks..][..blocks];
        let mut line = Vec::new();
        for (number, (count, missing)) in self.counts.iter_mut().zip(self.missing).enumerate() {
            let (row, mut has_neighbour) = (number * blocks..(number + 1) * blocks, false);
            if take(count) > 0 {
                self.fresh[row.clone()].fill(Block::default());
            }
            for (direction, &step) in
                steps[first + number].iter().enumerate().filter(|_| *missing > 0)
            {
                let onward = |&(row, _): &(u32, u16)| steps[row as usize][direction];
                line.clear();
                line.extend(std::iter::successors(step, onward).take(longest));
                while line.pop_if(|(row, _)| last.counts[*row as usize] == 0).is_some() {}
                has_neighbour |= !line.is_empty();
                // From the far end of the line, each step brings back all that lies beyond it, and adds the row before it.
                for (place, &(far, pair)) in line.iter().enumerate().rev() {
                    let source = if place + 1 == line.len() { entries(far) } else { &beyond };
                    let (direct, into) = match place.checked_sub(1) {
                        Some(before) => (entries(line[before].0), &mut nearer),
                        None => (&zeros[..], &mut reached),
                    };
                    if place > 0 {
                        into.fill(Block::default());
                    }
                    match pair {
                        0 => (0..blocks).for_each(|at| {
                            into[at] = union(into[at], union(source[at], direct[at]))
                        }),
                        _ => routes.pull(
                            simd,
                            pair.into(),
                            [source, direct],
                            into,
                            Fetch::new([zeros.as_ptr(); 2]),
                        ),
                    }
                    swap(&mut beyond, &mut nearer);
                }
            }
            if has_neighbour {
                let mut counts = simd.splat(0);
                for (at, reached) in row.zip(&mut reached) {
                    self.fresh[at] =
                        admit(simd, &mut union(low[at], high[at]), take(reached), &mut counts);
                    for (bit, plane) in [(1, &mut *low), (2, &mut *high)] {
                        if code & bit != 0 {
                            plane[at] = union(plane[at], self.fresh[at]);
                        }
                    }
                }
                *count = counts.lanes().iter().sum();
                *missing -= *count;
            }
        }
    }
}
