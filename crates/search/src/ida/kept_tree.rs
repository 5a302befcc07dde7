//! The tree of the first phase, with the type of its kernel hidden. The sizes of its batches shape the results.

use super::frontier::Frontier;
use super::parallel::WorkSplit;
use super::tree::{Run, Tree};
use crate::kernel::{Kernel, Node};
use crate::{Counts, Result};
use tilepdb_puzzle::Move;

/// The nodes after which a tree's batches are sized anew, and its allowance is checked.
pub(super) const STEP: u64 = 1 << 12;

/// The sizes of the batches of a kept tree that has generated so many nodes: [`Run::batch`] and [`Run::dive_batch`].
///
/// A wide batch hides more latency, but wastes more on the last dive to the goal. The trees of residual tables are
/// smaller, and as a rule share their batches with others.
pub(super) fn widths(generated: u64, is_residual: bool) -> (usize, usize) {
    let width = generated.isqrt() as usize;
    if is_residual {
        ((width / 4).max(32), (width / 16).max(4))
    } else {
        ((width / 2).max(64), (width / 8).max(8))
    }
}

/// A [`Tree`] that keeps all its nodes, whatever its kernel.
pub trait KeptTree {
    fn search(&mut self, run: Run) -> Result<(Counts, Option<Vec<Move>>)>;
    fn is_exhausted(&self) -> bool;
    fn requeue(&mut self);
    /// Takes away one of the start board's steps, before any search.
    fn rule_out(&mut self, step: Move);
    /// Its open moves as the roots of the subtrees of `bound` and of every later bound.
    fn freeze(self: Box<Self>, bound: u32) -> Box<dyn WorkSplit>;
}

impl<K: Kernel> KeptTree for Tree<K> {
    fn search(&mut self, run: Run) -> Result<(Counts, Option<Vec<Move>>)> {
        let (counts, goal) = Tree::search(self, run)?;
        Ok((counts, goal.map(|goal| self.path(goal, self))))
    }

    fn is_exhausted(&self) -> bool {
        self.stack().is_empty()
    }

    fn requeue(&mut self) {
        Tree::requeue(self);
    }

    fn rule_out(&mut self, step: Move) {
        self.lists.nodes[0].head_mut().state &= !(1 << step as u32);
        self.lists.stack.retain(|edge| edge.direction() != step as usize);
    }

    fn freeze(self: Box<Self>, bound: u32) -> Box<dyn WorkSplit> {
        Box::new(Frontier { tree: *self, bound })
    }
}
