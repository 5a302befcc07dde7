//! The later iterations of a hard board, below the frozen frontier of its kept tree.
//!
//! The deepest edges of the frontier come first. They tend to have the lowest h, so the
//! last iteration tends to end early. A subtree is what lies below a run of its edges.

use super::parallel::{Step, SubtreeSearch, WorkSplit};
use super::sample::{Sampling, sample};
use super::tree::{Run, Tree};
use crate::Result;
use crate::kernel::{BATCH, Kernel};

/// The edges at the top of one subtree, under the bound at which the frontier was frozen.
const FIRST_EDGES: usize = 2048;
/// A share may ask for any bound, and a dive holds a batch of nodes for each depth. So a bound more
/// than this many moves above the frontier's is cut to that. No search could exhaust either.
const FURTHEST: u32 = 1000;

/// Every path that is not ruled out passes through one edge of this tree's stack.
pub struct Frontier<K: Kernel> {
    pub tree: Tree<K>,
    /// The bound at which it was frozen.
    pub bound: u32,
}

impl<K: Kernel> Frontier<K> {
    /// The edges of a subtree halve each time the bound rises by one, since the work below each more than doubles.
    fn edges_of_subtree(&self, bound: u32) -> usize {
        FIRST_EDGES
            .unbounded_shr(bound.saturating_sub(self.bound) / self.tree.shared.kernel.unit())
            .max(1)
    }
}

impl<K: Kernel> WorkSplit for Frontier<K> {
    fn subtrees(&self, bound: u32) -> Result<usize> {
        Ok(self.tree.stack().len().div_ceil(self.edges_of_subtree(bound)))
    }

    fn fingerprint(&self) -> u64 {
        let edges = self.tree.stack();
        let sizes = (0..16).map(|later| self.edges_of_subtree(self.bound + later) as u32);
        let numbers = edges.iter().map(|edge| edge.0).chain(sizes).chain([self.bound]);
        let bytes = Vec::from_iter(numbers.map(u32::to_le_bytes));
        (edges.len() as u64) << 32 | u64::from(crc32fast::hash(bytes.as_flattened()))
    }

    fn forecast(&self, bound: u32, width: usize) -> Result<f64> {
        Ok(sample(&self.tree, Sampling { bound, width, paths: 0, seed: 0 })?.generated)
    }

    fn searcher(&self) -> Result<Box<dyn SubtreeSearch + '_>> {
        Ok(Box::new(Below { frontier: self, tree: Tree::new(self.tree.shared.clone()), bound: 0 }))
    }
}

/// One thread's search below a frontier.
struct Below<'a, K: Kernel> {
    frontier: &'a Frontier<K>,
    tree: Tree<K>,
    bound: u32,
}

impl<K: Kernel> SubtreeSearch for Below<'_, K> {
    fn start(&mut self, subtree: usize, bound: u32) -> Result<()> {
        let (frontier, edges) = (self.frontier, self.frontier.edges_of_subtree(bound));
        let end = frontier.tree.stack().len().saturating_sub(subtree * edges);
        self.tree.start_below(&frontier.tree, end.saturating_sub(edges)..end);
        self.bound = bound.min(frontier.bound + FURTHEST * self.tree.shared.kernel.unit());
        Ok(())
    }

    fn resume(&mut self, saved: &[u8]) -> bool {
        let (words, []) = saved.as_chunks() else { return false };
        let words = Vec::from_iter(words.iter().copied().map(u32::from_le_bytes));
        self.tree.restore(&words, self.bound).is_some()
    }

    fn advance(&mut self, nodes: u64) -> Result<Step> {
        let (bound, batch) = (self.bound, BATCH);
        let run = Run { bound, batch, dive_batch: batch, nodes, node_limit: u64::MAX, keep: false };
        let (counts, goal) = self.tree.search(run)?;
        let solution = goal.map(|goal| self.tree.path(goal, &self.frontier.tree));
        Ok(Step { counts, solution, finished: self.tree.stack().is_empty() })
    }

    fn save(&self) -> Vec<u8> {
        self.tree.save().into_iter().flat_map(u32::to_le_bytes).collect()
    }
}
