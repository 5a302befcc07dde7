//! The inner loop: one level of the search, for one run of cohorts.
//!
//! The planes are far larger than the cache, and the rows that a cohort reads lie scattered. So a
//! sweep first lists its steps, each of which reads two rows, and while it works through one step
//! it fetches the rows of a later one.

use super::block::{Block, admit, union};
use super::fetch::Fetch;
use super::graph::{Run, Step};
use super::routes::{Routes, SEVEN_TILES};
use std::array::from_fn;
use std::hint::select_unpredictable;
use std::mem::take;
use tilepdb_platform::simd::{Simd, SimdTask, Vector};

/// The blocks of a cohort of eight tiles.
const EIGHT_TILES: usize = 8 * SEVEN_TILES;
/// How many blocks the fetching is ahead of the work, at least.
const LEAD: usize = 64;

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

/// Restricts a search by cell to the moves of the pattern's tiles that raise the zero-aware value, so that its paths
/// move those tiles no more than they must.
#[derive(Clone, Copy)]
pub(super) struct Uphill<'a> {
    /// Bit 1 of each zero-aware value, with a row for each region.
    pub(super) bits: &'a [Block],
    /// For each row being written, and each being read: its region's row, and whether the values there are odd.
    pub(super) own: &'a [(u32, bool)],
    pub(super) others: &'a [(u32, bool)],
}

impl<'a> Uphill<'a> {
    /// Given all the rows as `own`, those of the level that writes this side.
    pub(super) fn between(self, split: usize, side: usize) -> Uphill<'a> {
        let (first, second) = self.own.split_at(split);
        let (own, others) = if side == 0 { (first, second) } else { (second, first) };
        Uphill { own, others, ..self }
    }

    #[inline(always)]
    fn bits_of(&self, (region, _): (u32, bool), blocks: usize) -> &'a [Block] {
        &self.bits[region as usize * blocks..][..blocks]
    }
}

/// A run of the side being written.
pub(super) struct Sweep<'a> {
    pub(super) level: Level<'a>,
    pub(super) run: &'a Run,
    pub(super) seen: &'a mut [Block],
    /// Where to mark the entries first reached, if anywhere.
    pub(super) marks: Option<&'a mut [Block]>,
    pub(super) uphill: Option<Uphill<'a>>,
    /// By row: the entries not yet reached.
    pub(super) missing: &'a mut [u32],
    pub(super) changed: &'a mut [bool],
}

/// The work of a sweep.
#[derive(Default)]
struct WorkList {
    /// Each row that can gain entries, and where its part of `steps` ends.
    visits: Vec<(u32, u32)>,
    /// The steps to neighbours that changed.
    steps: Vec<Step>,
    /// The rows to prefetch for each step, or for each half of an uphill one, followed by those for updating the row itself.
    reads: Vec<Fetch>,
}

/// Keeps blocks from straddling cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned<T>(T);

impl SimdTask for Sweep<'_> {
    /// The number of entries first reached.
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) -> u64 {
        // A row of constant length has its loops unrolled, and needs no bounds checks.
        match self.level.blocks {
            1 => self.sweep(simd, &mut [[0; 4]; 1]),
            3 => self.sweep(simd, &mut [[0; 4]; 3]),
            SEVEN_TILES => self.sweep(simd, &mut Aligned([[0; 4]; SEVEN_TILES]).0),
            EIGHT_TILES => self.sweep(simd, &mut Aligned([[0; 4]; EIGHT_TILES]).0),
            blocks => {
                let mut words = vec![0u64; 4 * blocks + 8];
                let start = words.as_ptr().addr().wrapping_neg() % 64 / size_of::<u64>();
                self.sweep(simd, &mut words[start..].as_chunks_mut().0[..blocks])
            }
        }
    }
}

impl Sweep<'_> {
    fn work_list(&self) -> WorkList {
        let Level { depth, blocks, seen, changed, .. } = self.level;
        let Run { starts, steps: all, earliest } = self.run;
        let open = |&row: &usize| self.missing[row] > 0 && usize::from(earliest[row]) <= depth;
        let Some(first) = (0..earliest.len()).find(open) else { return WorkList::default() };
        let mut visits = Vec::with_capacity(earliest.len());
        let (mut steps, mut listed) = (vec![Step::default(); all.len() + 1], 0);
        for row in (first..earliest.len()).filter(open) {
            let before = listed;
            for &step in &all[starts[row] as usize..starts[row + 1] as usize] {
                steps[listed] = step;
                listed += usize::from(changed[step.main.row()] | changed[step.direct.row()]);
            }
            if listed > before {
                visits.push((row as u32, listed as u32));
            }
        }
        let (mut reads, mut start) = (Vec::with_capacity(listed + visits.len()), 0);
        let address = |plane: &[Block], row: usize| plane.as_ptr().wrapping_add(row * blocks);
        let marks = self.marks.as_deref().unwrap_or(self.seen);
        for (row, end) in visits.iter().map(|&(row, end)| (row as usize, end as usize)) {
            for step in &steps[start..end] {
                let [main, direct] = [step.main, step.direct].map(|edge| address(seen, edge.row()));
                match self.uphill.filter(|it| it.others[step.main.row()] != it.own[row]) {
                    None => reads.push(Fetch::new([main, direct])),
                    Some(it) => {
                        let [there, here] = [it.others[step.main.row()], it.own[row]]
                            .map(|region| it.bits_of(region, blocks).as_ptr());
                        reads.extend([[main, there], [direct, here]].map(Fetch::new));
                    }
                }
            }
            reads.push(Fetch::new([address(self.seen, row), address(marks, row)]));
            start = end;
        }
        WorkList { visits, steps, reads }
    }

    /// `reached` is a row of zeros to work in.
    #[inline(always)]
    fn sweep(&mut self, simd: impl Simd, reached: &mut [Block]) -> u64 {
        let (blocks, WorkList { visits, steps, reads }) = (reached.len(), self.work_list());
        let mut later = reads.iter().skip(LEAD.div_ceil(blocks));
        let (in_cache, zeros) = (Fetch::new([reached.as_ptr(); 2]), vec![[0; 4]; blocks]);
        let mut upcoming = || later.next().copied().unwrap_or(in_cache);
        let (mut total, mut start) = (0, 0);
        let (mut moved, mut moved_bits) = (zeros.clone(), zeros.clone());
        let (moved, moved_bits) = (&mut moved[..blocks], &mut moved_bits[..blocks]);
        self.changed.fill(false);
        for (row, end) in visits.iter().map(|&(row, end)| (row as usize, end as usize)) {
            for step in &steps[std::mem::replace(&mut start, end)..end] {
                let main = &self.level.seen[step.main.row() * blocks..][..blocks];
                let direct = &self.level.seen[step.direct.row() * blocks..][..blocks];
                let direct =
                    &select_unpredictable(step.direct.pair() == 0, direct, &zeros)[..blocks];
                if let Some(uphill) = self.uphill
                    && let (there, here) = (uphill.others[step.main.row()], uphill.own[row])
                    && there != here
                {
                    let [there, here_bits] = [there, here].map(|it| uphill.bits_of(it, blocks));
                    let direct = select_unpredictable(
                        step.direct.row() == step.main.row(),
                        &zeros[..blocks],
                        direct,
                    );
                    let (mut fetch, pair) = (upcoming(), step.main.pair());
                    if pair == 0 {
                        fetch.during(
                            blocks,
                            #[inline(always)]
                            |at| (moved[at], moved_bits[at]) = (main[at], there[at]),
                        );
                    } else {
                        self.level.routes.pull(simd, pair, [main, &zeros], moved, fetch);
                        self.level.routes.pull(simd, pair, [there, &zeros], moved_bits, in_cache);
                    }
                    // Bit 1 changes from an odd value to the even one above it, and stays from an even one.
                    let stays = u64::from(here.1).wrapping_neg();
                    upcoming().during(
                        blocks,
                        #[inline(always)]
                        |at| {
                            let (moved, bits) = (take(&mut moved[at]), take(&mut moved_bits[at]));
                            let rose = from_fn(|i| moved[i] & (bits[i] ^ here_bits[at][i] ^ stays));
                            reached[at] = union(reached[at], union(rose, direct[at]));
                        },
                    );
                    continue;
                }
                match step.main.pair() {
                    0 => upcoming().during(
                        blocks,
                        #[inline(always)]
                        |at| reached[at] = union(reached[at], union(main[at], direct[at])),
                    ),
                    pair => self.level.routes.pull(simd, pair, [main, direct], reached, upcoming()),
                }
            }
            let (seen, mut counts) = (&mut self.seen[row * blocks..][..blocks], simd.splat(0));
            if let Some(marks) = &mut self.marks {
                let marks = &mut marks[row * blocks..][..blocks];
                upcoming().during(
                    blocks,
                    #[inline(always)]
                    |at| {
                        let new = admit(simd, &mut seen[at], take(&mut reached[at]), &mut counts);
                        marks[at] = union(marks[at], new);
                    },
                );
            } else {
                upcoming().during(
                    blocks,
                    #[inline(always)]
                    |at| _ = admit(simd, &mut seen[at], take(&mut reached[at]), &mut counts),
                );
            }
            let found: u32 = counts.lanes().iter().sum();
            self.missing[row] -= found;
            self.changed[row] = found > 0;
            total += u64::from(found);
        }
        total
    }
}
