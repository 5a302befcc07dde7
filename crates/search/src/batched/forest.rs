//! The later iterations of a hard board, below a frozen cut of its tree.
//!
//! Each iteration looks ahead: deep in the tree, where the heuristic is low, the bound is already
//! that of the next iteration. A solution found there is optimal as soon as this iteration ends
//! without one, and then the next, several times larger, is never run.

use super::kernel::{BATCH, Horizon};
use super::tree::{Lists, Stretch, Tree};
use crate::split::{Forest, Step, Walker};

/// The edges of a unit under the bound at which the cut was made.
const FIRST_UNIT: usize = 2048;

/// A cut: every path that is not ruled out passes through one edge of the trunk's stack.
pub(super) struct Cut<'a, const N: usize, const V: usize, const L: usize> {
    trunk: &'a Tree<'a, N, V, L>,
    bound: u32,
    /// Under `bound`, the depth from which to look ahead.
    deep: u32,
}

impl<'a, const N: usize, const V: usize, const L: usize> Cut<'a, N, V, L> {
    pub fn new(trunk: &'a Tree<'a, N, V, L>, bound: u32) -> Self {
        let mut depths = Vec::from_iter(trunk.stack().iter().map(|&edge| trunk.depth(edge)));
        let rank = depths.len() - depths.len().div_ceil(50);
        let deep = if depths.is_empty() { 0 } else { *depths.select_nth_unstable(rank).1 };
        Cut { trunk, bound, deep }
    }

    /// Subtrees grow more than fourfold with each iteration, so units never get smaller.
    fn unit_edges(&self, bound: u32) -> usize {
        FIRST_UNIT.unbounded_shr(bound.saturating_sub(self.bound)).max(1)
    }

    fn ahead_from(&self, bound: u32) -> u32 {
        self.deep + 1 + bound.saturating_sub(self.bound)
    }
}

impl<const N: usize, const V: usize, const L: usize> Forest for Cut<'_, N, V, L> {
    fn units(&self, bound: u32) -> usize {
        self.trunk.stack().len().div_ceil(self.unit_edges(bound))
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = crc32fast::Hasher::new();
        for edges in self.trunk.stack().chunks(4096) {
            hasher
                .update(&Vec::from_iter(edges.iter().map(|e| e.0.to_le_bytes())).into_flattened());
        }
        (self.trunk.stack().len() as u64) << 32 | u64::from(hasher.finalize())
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        let tree = Tree::new(self.trunk.optics(), Lists::default());
        Box::new(Branch { cut: self, tree, horizon: Horizon { bound: 0, ahead_from: 0 } })
    }
}

struct Branch<'a, const N: usize, const V: usize, const L: usize> {
    cut: &'a Cut<'a, N, V, L>,
    tree: Tree<'a, N, V, L>,
    horizon: Horizon,
}

impl<const N: usize, const V: usize, const L: usize> Walker for Branch<'_, N, V, L> {
    fn start(&mut self, unit: usize, bound: u32, look_ahead: bool) {
        let Cut { trunk, .. } = self.cut;
        let (edges, length) = (self.cut.unit_edges(bound), trunk.stack().len());
        let end = length.saturating_sub(unit * edges);
        self.tree.graft(trunk, end.saturating_sub(edges)..end);
        let ahead_from = if look_ahead { self.cut.ahead_from(bound) } else { u32::MAX };
        self.horizon = Horizon { bound, ahead_from };
    }

    fn resume(&mut self, saved: &[u8]) -> bool {
        let (words, []) = saved.as_chunks() else { return false };
        let words = Vec::from_iter(words.iter().copied().map(u32::from_le_bytes));
        let Some((&ahead_from, description)) = words.split_first() else { return false };
        self.horizon.ahead_from = ahead_from;
        self.tree.regrow(description).is_some()
    }

    fn advance(&mut self, nodes: u64) -> Step {
        let stretch = Stretch { horizon: self.horizon, batch: BATCH, nodes, keep: false };
        let (counts, goal) = self.tree.search(stretch);
        if goal.is_some() {
            self.horizon.ahead_from = u32::MAX;
        }
        let solution = goal.map(|goal| self.tree.path(goal, self.cut.trunk));
        Step { counts, solution, finished: self.tree.stack().is_empty() }
    }

    fn save(&self) -> Vec<u8> {
        let words = [self.horizon.ahead_from].into_iter().chain(self.tree.describe());
        words.flat_map(u32::to_le_bytes).collect()
    }
}
