//! The search, level by level. Invariant: `seen` holds exactly the entries at most `depth` deep.

use super::block::Block;
use super::graph::Graph;
use super::layout::Layout;
use super::routes::Routes;
use super::rows::Rows;
use super::sweep::{Level, Sweep, Uphill};
use crate::memory::Need;
use crate::{BuildControl, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;
use tilepdb_platform::pages::Pages;
use tilepdb_platform::simd::dispatch;
use tilepdb_table::cohorts::Cohort;
use tilepdb_table::grid::cells_of;
use tilepdb_table::{Index, TableKey};

/// The blocks in a run: enough to dwarf the cost of handing it to a thread.
pub(super) const RUN_BLOCKS: usize = 1 << 15;
/// The most rows in a run, so that small tables too have runs for every thread.
const RUN_ROWS: usize = 1 << 11;

/// A search in progress.
pub(super) struct Levels<'a> {
    pub(super) layout: Layout,
    pub(super) graph: Graph,
    /// The blocks of every row.
    pub(super) seen: Pages,
    /// By row: whether the last level of its side reached any of its entries.
    pub(super) changed: Vec<bool>,
    pub(super) depth: usize,
    /// The side last written.
    pub(super) side: usize,
    /// Allows only some moves of the pattern's tiles.
    pub(super) uphill: Option<Uphill<'a>>,
    routes: Routes,
    missing: Vec<u32>,
    found: u64,
    reachable: u64,
}

impl<'a> Levels<'a> {
    /// The search at depth 0. `seen` gets at least `room` bytes, so that the caller can reuse it.
    pub(super) fn new(
        key: &TableKey,
        index: &Index,
        (kind, cohorts): (Rows, &[Cohort]),
        memory: Need,
        room: usize,
    ) -> Result<Levels<'a>> {
        let layout = Layout::new(index);
        let mut seen =
            memory.allocate(room.max(cohorts.len() * layout.blocks * size_of::<Block>()))?;
        let run_rows = (RUN_BLOCKS / layout.blocks).clamp(1, RUN_ROWS);
        let graph = Graph::new(index, kind, cohorts, key.pattern(), run_rows);
        let orders = index.orders_count();
        let (mut missing, mut changed) =
            (vec![orders as u32; cohorts.len()], vec![false; cohorts.len()]);

        let home = index.place(&Vec::from_iter(cells_of(key.pattern()).map(|cell| cell as u8)));
        let start = kind.number(index, key.pattern(), key.blank());
        let row = graph.rows[start] as usize;
        let (lane, bit) = layout.locate_order(index, index.order_number(home));
        cast_slice_mut::<u8, u64>(&mut seen[..(row + 1) * layout.blocks * size_of::<Block>()])
            [row * layout.blocks * 4 + lane] = 1 << bit;
        missing[row] -= 1;
        changed[row] = true;

        // Two tiles outside the pattern can make up for either parity.
        let parities = if key.tiles() + 3 <= key.size().cells() { 1 } else { 2 };
        let reachable = cohorts.len() as u64 * orders as u64 / parities;
        let (side, uphill) = (kind.side(index.grid(), cohorts[start]), None);
        let (routes, depth, found) = (Routes::new(index, &layout), 0, 1);
        Ok(Levels {
            routes,
            layout,
            graph,
            seen,
            changed,
            depth,
            side,
            uphill,
            missing,
            found,
            reachable,
        })
    }

    /// The length of a *plane*, which has one bit for every entry.
    pub(super) fn plane_bytes(&self) -> usize {
        self.missing.len() * self.layout.blocks * size_of::<Block>()
    }

    /// The entries reached so far, by row.
    pub(super) fn seen(&self) -> &[Block] {
        cast_slice(&self.seen[..self.plane_bytes()])
    }

    /// Goes one level deeper and returns the number of entries there, which are also set in
    /// `marks`, a plane like `seen`. The search is over when there are none.
    pub(super) fn advance(
        &mut self,
        marks: Option<&mut [Block]>,
        control: BuildControl,
    ) -> Result<u64> {
        (self.depth, self.side) = (self.depth + 1, 1 - self.side);
        let (side, split, rows, blocks) =
            (self.side, self.graph.split, self.graph.run_rows, self.layout.blocks);
        let plane_bytes = self.plane_bytes();
        let (seen, other_seen) =
            sides(cast_slice_mut(&mut self.seen[..plane_bytes]), split * blocks, side);
        let (changed, other_changed) = sides(&mut self.changed, split, side);
        let (depth, routes) = (self.depth, &self.routes);
        let level = Level { depth, blocks, routes, seen: other_seen, changed: other_changed };
        let uphill = self.uphill.map(|it| it.between(split, side));
        let mut marks =
            marks.map(|all| sides(all, split * blocks, side).0.chunks_mut(rows * blocks));
        let states =
            sides(&mut self.missing, split, side).0.chunks_mut(rows).zip(changed.chunks_mut(rows));
        let runs = self.graph.runs[side].iter().zip(seen.chunks_mut(rows * blocks)).zip(states);
        let sweeps =
            Vec::from_iter(runs.enumerate().map(|(number, ((run, seen), (missing, changed)))| {
                let marks = marks.as_mut().and_then(Iterator::next);
                let uphill = uphill.map(|it| Uphill { own: &it.own[number * rows..], ..it });
                Sweep { level, run, seen, marks, uphill, missing, changed }
            }));
        let counts = sweeps
            .into_par_iter()
            .with_max_len(1)
            .map(|sweep| control.check().map(|()| dispatch(sweep)));
        let found = counts.try_reduce(|| 0, |a, b| Ok(a + b))?;
        self.found += found;
        if found > 0 {
            control.report(self.depth, self.share_done());
        }
        Ok(found)
    }

    /// Estimates the share of the time that has passed from the share of the entries found, by a curve
    /// fitted to large builds. Levels take about equally long, and a few find nearly all entries. What
    /// follows the search takes the rest of the time.
    fn share_done(&self) -> f64 {
        const SEARCH: f64 = 0.85;
        let found = (self.found as f64 / self.reachable as f64).min(1.0);
        SEARCH
            * match found {
                ..0.5 => 0.55 * (2.0 * found).powf(0.22),
                _ => 1.0 - 0.45 * (2.0 - 2.0 * found).powf(0.3),
            }
    }
}

/// Cuts a slice at `split` into the side being written and the side being read.
fn sides<T>(all: &mut [T], split: usize, written: usize) -> (&mut [T], &[T]) {
    let (first, second) = all.split_at_mut(split);
    if written == 0 { (first, second) } else { (second, first) }
}
