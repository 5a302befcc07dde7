//! The inner loop: one level of the search, for one run of cohorts.

use super::block::Block;
use super::graph::{Edge, Run};
use super::lanes::{Kernel, Lanes};
use super::layout::Layout;

/// What a level, or part of one, came to.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// The entries first reached.
    pub(super) entries: u64,
    /// The cohorts worked on.
    pub(super) visits: u64,
}

/// The side being read.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) seen: &'a [Block],
    /// By row: whether the last level reached any of its entries.
    pub(super) changed: &'a [bool],
}

/// A run of the side being written, with all that it reads.
pub(super) struct Sweep<'a> {
    pub(super) layout: &'a Layout,
    pub(super) source: Source<'a>,
    pub(super) run: &'a Run,
    pub(super) seen: &'a mut [Block],
    /// Where to mark the entries first reached, if anywhere.
    pub(super) marks: Option<&'a mut [Block]>,
    /// By row: the entries not yet reached.
    pub(super) missing: &'a mut [u32],
    pub(super) changed: &'a mut [bool],
}

impl Kernel for Sweep<'_> {
    type Output = Tally;

    #[inline(always)]
    fn run(mut self, lanes: impl Lanes) -> Tally {
        let blocks = self.layout.blocks;
        let mut reached = vec![[0; 4]; blocks];
        let mut tally = Tally::default();
        for row in 0..self.missing.len() {
            self.changed[row] = false;
            if self.missing[row] == 0 {
                continue;
            }
            let mut any = false;
            for &edge in self.run.edges(row) {
                if self.source.changed[edge.row()] {
                    self.pull(lanes, edge, &mut reached);
                    any = true;
                }
            }
            if !any {
                continue;
            }
            let mut found = 0;
            let own = &mut self.seen[row * blocks..][..blocks];
            for (new, seen) in reached.as_flattened_mut().iter_mut().zip(own.as_flattened_mut()) {
                *new &= !*seen;
                *seen |= *new;
                found += u64::from(new.count_ones());
            }
            if let Some(marks) = &mut self.marks {
                merge(&mut marks[row * blocks..][..blocks], &reached);
            }
            reached.fill([0; 4]);
            self.missing[row] -= found as u32;
            self.changed[row] = found > 0;
            tally.entries += found;
            tally.visits += 1;
        }
        tally
    }
}

impl Sweep<'_> {
    #[inline(always)]
    fn pull(&self, lanes: impl Lanes, edge: Edge, reached: &mut [Block]) {
        let source = &self.source.seen[edge.row() * reached.len()..][..reached.len()];
        if edge.pair() == 0 {
            return merge(reached, source);
        }
        let (route, words) =
            (&self.layout.routes[edge.pair()], source.as_flattened().as_chunks::<2>().0);
        for pull in &route.plain {
            let ([a, b], [c, d]) = (words[pull.words[0] as usize], words[pull.words[1] as usize]);
            merge(std::slice::from_mut(&mut reached[pull.block as usize]), &[[a, b, c, d]]);
        }
        for pull in &route.shuffled {
            let (low, high) = (&words[pull.words[0] as usize], &words[pull.words[1] as usize]);
            let shuffle = &self.layout.shuffles[pull.shuffle as usize];
            lanes.merge_shuffled(&mut reached[pull.block as usize], low, high, shuffle);
        }
    }
}

#[inline(always)]
fn merge(into: &mut [Block], from: &[Block]) {
    into.as_flattened_mut()
        .iter_mut()
        .zip(from.as_flattened())
        .for_each(|(into, from)| *into |= from);
}
