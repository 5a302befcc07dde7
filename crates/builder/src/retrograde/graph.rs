//! The cohorts as a graph. Invariant: every edge joins the two sides, and has an edge back.

use super::rows::Rows;
use rayon::prelude::*;
use tilepdb_platform::simd::{Simd, SimdTask, dispatch};
use tilepdb_table::Index;
use tilepdb_table::cohorts::Cohort;
use tilepdb_table::grid::{Grid, cells_of, slot};

/// The most cohorts that an [`Edge`] can name.
pub(crate) const MAX_COHORTS: u64 = 1 << 25;

/// A move out of a cohort.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge(u32);

impl Edge {
    /// The neighbour's row on the other side.
    #[inline(always)]
    pub(super) fn row(self) -> usize {
        (self.0 >> 7) as usize
    }

    /// The pair of slots, or 0 if the tile keeps its slot.
    #[inline(always)]
    pub(super) fn pair(self) -> usize {
        (self.0 & 127) as usize
    }
}

/// Two moves that are followed together. The `main` one may need much work for each block, and the
/// `direct` keeps its slot and needs none, so together they keep both processor and memory busy.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub(super) main: Edge,
    /// A second move that needs no shuffle, or `main` again if none is left. With a row for each cell, a move of one of
    /// the pattern's tiles is always a `main` one.
    pub(super) direct: Edge,
}

/// A run of rows on one side, which is what a thread takes at a time.
pub(super) struct Run {
    /// The steps of a row run from its start to the next row's.
    pub(super) starts: Vec<u32>,
    pub(super) steps: Vec<Step>,
    /// By row: a depth before which none of its entries can be reached.
    pub(super) earliest: Vec<u8>,
}

/// Each cohort has a *row*. Those of side 0 come first, and those of one mask follow each other.
pub(super) struct Graph {
    /// By cohort.
    pub(super) rows: Vec<u32>,
    /// The first row of side 1.
    pub(super) split: usize,
    /// The number of rows in each run. A side's last run may have fewer.
    pub(super) run_rows: usize,
    /// By side.
    pub(super) runs: [Vec<Run>; 2],
}

impl Graph {
    /// The graph for a search that starts with the tiles on the cells `home`.
    pub(super) fn new(
        index: &Index,
        kind: Rows,
        cohorts: &[Cohort],
        home: u64,
        run_rows: usize,
    ) -> Graph {
        let (rows, by_row, split) = arrange(index.grid(), kind, cohorts);
        let cuts = &Cuts::new(index.grid(), home);
        let runs =
            [(&by_row[..split], split as u32), (&by_row[split..], 0)].map(|(own, others)| {
                let link =
                    |cohorts| dispatch(Link { index, kind, cuts, rows: &rows, others, cohorts });
                own.par_chunks(run_rows).map(link).collect()
            });
        Graph { rows, split, run_rows, runs }
    }
}

/// The row of each cohort, the cohort of each row, and the first row of side 1.
///
/// A move changes either the sum of the tiles' rows or the sum of their columns, by one. Sweeping
/// the plane of those two sums in strips finds more neighbours in the cache than the index's order.
fn arrange(grid: &Grid, kind: Rows, cohorts: &[Cohort]) -> (Vec<u32>, Vec<Cohort>, usize) {
    const STRIP: usize = 4;
    let (size, tiles) = (grid.size(), cohorts[0].mask.count_ones() as usize);
    let places = Vec::from_iter(
        (0..size.cells()).map(|cell| (cell / size.columns(), cell % size.columns())),
    );
    let per_strip = tiles * size.columns();
    let per_side = (tiles * size.rows()).div_ceil(STRIP) * per_strip;
    let mut rows = Vec::from_iter(cohorts.iter().map(|cohort| {
        let (down, across) = cells_of(cohort.mask)
            .fold((0, 0), |sum, cell| (sum.0 + places[cell].0, sum.1 + places[cell].1));
        (kind.side(grid, *cohort) * per_side + down / STRIP * per_strip + across) as u32
    }));
    // A counting sort, which turns each cohort's bucket into its row.
    let mut next = vec![0; 2 * per_side];
    rows.iter().for_each(|&bucket| next[bucket as usize] += 1);
    next.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
    let (split, mut by_row) = (next[per_side] as usize, cohorts.to_vec());
    for (&cohort, row) in cohorts.iter().zip(&mut rows) {
        let next = &mut next[*row as usize];
        (*row, by_row[*next as usize]) = (*next, cohort);
        *next += 1;
    }
    (rows, by_row, split)
}

/// The straight cuts through the board: the cells on one side of each, and how many of
/// the pattern's tiles have their goal there.
struct Cuts(Vec<(u64, u32)>);

impl Cuts {
    fn new(grid: &Grid, home: u64) -> Cuts {
        let (size, mut cuts) = (grid.size(), Vec::new());
        let first_column =
            (0..size.rows()).fold(0, |column, row| column | 1u64 << (row * size.columns()));
        cuts.extend((1..size.rows()).map(|rows| (1 << (rows * size.columns())) - 1));
        cuts.extend((1..size.columns()).map(|columns| first_column * ((1 << columns) - 1)));
        Cuts(cuts.into_iter().map(|cells| (cells, (cells & home).count_ones())).collect())
    }

    /// A move takes one tile across one cut, so this many are needed to occupy `mask`.
    #[inline(always)]
    fn least_moves(&self, mask: u64) -> u8 {
        let mut moves = 0;
        for &(cells, at_home) in &self.0 {
            moves += (cells & mask).count_ones().abs_diff(at_home);
        }
        moves.min(u8::MAX.into()) as u8
    }
}

/// Finding the edges of a run.
struct Link<'a> {
    index: &'a Index,
    kind: Rows,
    cuts: &'a Cuts,
    rows: &'a [u32],
    /// The first row of the other side.
    others: u32,
    cohorts: &'a [Cohort],
}

impl SimdTask for Link<'_> {
    type Output = Run;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Run {
        let (grid, span) = (self.index.grid(), self.index.orders().span());
        let (mut starts, mut earliest, mut moves) = (vec![0], Vec::new(), Vec::new());
        for &Cohort { mask, region } in self.cohorts {
            for (from, to) in grid.slides(mask, region) {
                let moved = mask ^ 1 << from ^ 1 << to;
                let (old, new) = (slot(mask, from), slot(moved, to));
                let pair = if old == new { 0 } else { (old * span + new) as u32 };
                moves.push((moved, from as u32, pair, pair == 0 && self.kind == Rows::ByRegion));
            }
            // With a row for each cell of the blank, the moves of other tiles are edges too. With one for each region there are none.
            let beside = grid.beside(region).into_iter().fold(0, |all, cells| all | cells);
            moves.extend(
                cells_of(beside & !mask & !region).map(|cell| (mask, cell as u32, 0, true)),
            );
            starts.push(moves.len() as u32);
            earliest.push(self.cuts.least_moves(mask));
        }
        // The look-ups run in a separate loop without branches, so their cache misses overlap.
        let edges = moves.iter().map(|&(moved, blank, pair, is_direct)| {
            let row = self.rows[self.kind.number(self.index, moved, blank as usize)];
            (Edge((row - self.others) << 7 | pair), is_direct)
        });
        let edges = Vec::from_iter(edges);
        let (mut steps, mut start) = (Vec::with_capacity(edges.len() * 2 / 3), 0);
        for end in &mut starts[1..] {
            pair_up(
                &edges[std::mem::replace(&mut start, *end as usize)..*end as usize],
                &mut steps,
            );
            *end = steps.len() as u32;
        }
        steps.shrink_to_fit();
        Run { starts, steps, earliest }
    }
}

/// Adds the steps that follow all the edges of one row. Each comes with whether it may be a direct one.
#[inline(always)]
fn pair_up(edges: &[(Edge, bool)], steps: &mut Vec<Step>) {
    let mut riders = edges.iter().filter(|edge| edge.1).map(|edge| edge.0);
    for &(main, _) in edges.iter().filter(|edge| !edge.1) {
        steps.push(Step { main, direct: riders.next().unwrap_or(main) });
    }
    while let Some(main) = riders.next() {
        steps.push(Step { main, direct: riders.next().unwrap_or(main) });
    }
}
