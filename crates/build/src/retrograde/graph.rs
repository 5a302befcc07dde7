//! The cohorts as a graph. Invariant: every edge joins the two sides, and has an edge back.

use rayon::prelude::*;
use tilepdb_table::Index;
use tilepdb_table::cohorts::Cohort;
use tilepdb_table::grid::slot;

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

/// The edges of a run of rows on one side, which is what a thread takes at a time.
pub(super) struct Run {
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl Run {
    #[inline(always)]
    pub(super) fn edges(&self, row: usize) -> &[Edge] {
        &self.edges[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}

/// Each cohort has a *row*: those of side 0 come first, and each side keeps the index's order.
pub(super) struct Graph {
    /// By cohort.
    pub(super) rows: Vec<u32>,
    /// The first row of side 1.
    pub(super) split: usize,
    /// The rows of every run but a side's last.
    pub(super) run_rows: usize,
    /// By side.
    pub(super) runs: [Vec<Run>; 2],
}

impl Graph {
    pub(super) fn new(index: &Index, cohorts: &[Cohort], run_rows: usize) -> Graph {
        let side = |cohort: &Cohort| index.grid().side(cohort.mask);
        let split = cohorts.iter().filter(|cohort| side(cohort) == 0).count();
        let (mut next, mut numbers) = ([0, split as u32], vec![0; cohorts.len()]);
        let rows = Vec::from_iter((0..).zip(cohorts).map(|(number, cohort)| {
            let row = next[side(cohort)];
            next[side(cohort)] += 1;
            numbers[row as usize] = number;
            row
        }));
        let runs =
            [(&numbers[..split], split as u32), (&numbers[split..], 0)].map(|(own, others)| {
                let run = |numbers: &[u32]| {
                    let mut run =
                        Run { starts: vec![0], edges: Vec::with_capacity(numbers.len() * 8) };
                    for Cohort { mask, region } in numbers.iter().map(|&n| cohorts[n as usize]) {
                        index.grid().slides(mask, region).for_each(|(from, to)| {
                            let moved = mask ^ 1 << from ^ 1 << to;
                            let row = rows[index.cohorts().number(moved, from)] - others;
                            let (old, new) = (slot(mask, from), slot(moved, to));
                            let pair =
                                if old == new { 0 } else { old * index.orders().span() + new };
                            run.edges.push(Edge(row << 7 | pair as u32));
                        });
                        run.starts.push(run.edges.len() as u32);
                    }
                    run.edges.shrink_to_fit();
                    run
                };
                own.par_chunks(run_rows).map(run).collect()
            });
        Graph { rows, split, run_rows, runs }
    }
}
