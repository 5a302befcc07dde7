//! The inner loop: one level of the search, for one run of cohorts.
//!
//! The planes are far larger than the cache, and the rows that a cohort reads lie scattered. So a
//! sweep first lists its steps, each of which reads one row, and while it works through one step
//! it fetches the row of a later one.

use super::block::Block;
use super::graph::{Edge, Run};
use super::lanes::{Kernel, Lanes};
use super::routes::{Routes, SEVEN_TILES};
use tilepdb_table::cpu::prefetch;

/// How many blocks the fetching is ahead of the work, at least.
const LEAD: usize = 128;

/// What all the sweeps of a level read.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub(super) depth: usize,
    /// The blocks of a row.
    pub(super) blocks: usize,
    pub(super) routes: &'a Routes,
    /// The side being read.
    pub(super) seen: &'a [Block],
    /// By row of that side: whether the last level reached any of its entries.
    pub(super) changed: &'a [bool],
}

/// A run of the side being written.
pub(super) struct Sweep<'a> {
    pub(super) level: Level<'a>,
    pub(super) run: &'a Run,
    pub(super) seen: &'a mut [Block],
    /// Where to mark the entries first reached, if anywhere.
    pub(super) marks: Option<&'a mut [Block]>,
    /// By row: the entries not yet reached.
    pub(super) missing: &'a mut [u32],
    pub(super) changed: &'a mut [bool],
}

/// The work of a sweep.
struct Agenda {
    /// Each row that can gain entries, and where its part of `edges` ends.
    visits: Vec<(u32, u32)>,
    /// The edges to neighbours that changed.
    edges: Vec<Edge>,
    /// The row that each step reads, as an address to fetch.
    reads: Vec<*const Block>,
}

/// Keeps blocks from straddling cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned<T>(T);

impl Kernel for Sweep<'_> {
    /// The number of entries first reached.
    type Output = u64;

    #[inline(always)]
    fn run(mut self, lanes: impl Lanes) -> u64 {
        // A short row of constant length has its loops unrolled.
        match self.level.blocks {
            1 => self.sweep(lanes, &mut [[0; 4]; 1]),
            3 => self.sweep(lanes, &mut [[0; 4]; 3]),
            SEVEN_TILES => self.sweep(lanes, &mut Aligned([[0; 4]; SEVEN_TILES]).0),
            blocks => {
                let mut words = vec![0u64; 4 * blocks + 8];
                let start = words.as_ptr().addr().wrapping_neg() % 64 / size_of::<u64>();
                self.sweep(lanes, &mut words[start..].as_chunks_mut().0[..blocks])
            }
        }
    }
}

impl Sweep<'_> {
    fn agenda(&self) -> Agenda {
        let Level { depth, blocks, seen, changed, .. } = self.level;
        let Run { starts, edges: all, earliest } = self.run;
        let open = |&row: &usize| self.missing[row] > 0 && usize::from(earliest[row]) <= depth;
        let Some(first) = (0..earliest.len()).find(open) else {
            return Agenda { visits: Vec::new(), edges: Vec::new(), reads: Vec::new() };
        };
        let mut visits = Vec::with_capacity(earliest.len());
        let (mut edges, mut listed) = (vec![Edge::default(); all.len() + 1], 0);
        for row in (first..earliest.len()).filter(open) {
            let before = listed;
            for &edge in &all[starts[row] as usize..starts[row + 1] as usize] {
                edges[listed] = edge;
                listed += usize::from(changed[edge.row()]);
            }
            if listed > before {
                visits.push((row as u32, listed as u32));
            }
        }
        let (mut reads, mut start) = (Vec::with_capacity(listed + 2 * visits.len()), 0);
        let address = |plane: &[Block], row: usize| plane.as_ptr().wrapping_add(row * blocks);
        for (row, end) in visits.iter().map(|&(row, end)| (row as usize, end as usize)) {
            reads.extend(edges[start..end].iter().map(|edge| address(seen, edge.row())));
            reads.push(address(self.seen, row));
            reads.extend(self.marks.as_ref().map(|marks| address(marks, row)));
            start = end;
        }
        Agenda { visits, edges, reads }
    }

    /// `reached` is a row of zeros to work in.
    #[inline(always)]
    fn sweep(&mut self, lanes: impl Lanes, reached: &mut [Block]) -> u64 {
        let (blocks, Agenda { visits, edges, reads }) = (reached.len(), self.agenda());
        let (mut later, in_cache) = (reads.iter().skip(LEAD.div_ceil(blocks)), reached.as_ptr());
        let mut upcoming = || later.next().copied().unwrap_or(in_cache);
        let (mut total, mut start) = (0, 0);
        self.changed.fill(false);
        for (row, end) in visits.iter().map(|&(row, end)| (row as usize, end as usize)) {
            for edge in &edges[std::mem::replace(&mut start, end)..end] {
                let source = &self.level.seen[edge.row() * blocks..][..blocks];
                match edge.pair() {
                    0 => each_block(
                        reached,
                        upcoming(),
                        #[inline(always)]
                        |at, into| merge(into, source[at]),
                    ),
                    pair => self.level.routes.pull(lanes, pair, source, reached, upcoming()),
                }
            }
            let (seen, mut counts) = (&mut self.seen[row * blocks..][..blocks], [0; 4]);
            if let Some(marks) = &mut self.marks {
                let marks = &mut marks[row * blocks..][..blocks];
                each_block(
                    reached,
                    upcoming(),
                    #[inline(always)]
                    |at, new| *new = lanes.admit(&mut seen[at], *new, &mut counts),
                );
                each_block(
                    reached,
                    upcoming(),
                    #[inline(always)]
                    |at, new| merge(&mut marks[at], std::mem::take(new)),
                );
            } else {
                each_block(
                    reached,
                    upcoming(),
                    #[inline(always)]
                    |at, new| _ = lanes.admit(&mut seen[at], std::mem::take(new), &mut counts),
                );
            }
            let found: u64 = counts.iter().sum();
            self.missing[row] -= found as u32;
            self.changed[row] = found > 0;
            total += found;
        }
        total
    }
}

/// Visits the blocks of a row, and fetches another row meanwhile, a cache line for every two.
/// A `visit` that is not inlined would be compiled without the processor's vector instructions.
#[inline(always)]
fn each_block(row: &mut [Block], upcoming: *const Block, mut visit: impl FnMut(usize, &mut Block)) {
    let last = row.len() - 1;
    let (pairs, odd) = row.as_chunks_mut::<2>();
    for (pair, [first, second]) in pairs.iter_mut().enumerate() {
        prefetch(upcoming.wrapping_add(2 * pair));
        visit(2 * pair, first);
        visit(2 * pair + 1, second);
    }
    if let [block] = odd {
        prefetch(upcoming.wrapping_add(last));
        visit(last, block);
    }
}

#[inline(always)]
fn merge(into: &mut Block, from: Block) {
    *into = [into[0] | from[0], into[1] | from[1], into[2] | from[2], into[3] | from[3]];
}
