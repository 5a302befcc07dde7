//! The frontier of release 1's table kernels, for the sake of its checkpoints. Nothing here may change.

use super::kept_tree::KeptTree;
use super::parallel::WorkSplit;
use super::tree::{Run, Tree};
use crate::kernel::{Edge, Kernel, Node};
use crate::{Counts, Result};
use tilepdb_puzzle::Move;

/// A kept tree with release 1's frontier. Each batch listed its pruned edges pass by pass, with the view
/// that pruned them, and a stable sort by depth put them back on the stack.
pub struct AsPruned<K: Kernel> {
    pub tree: Tree<K>,
    pub pruned: Vec<Edge>,
}

impl<K: Kernel> AsPruned<K> {
    /// The pass that prunes an edge under `bound`, and the edge in that pass's view.
    fn pruning(&mut self, edge: Edge, bound: u32) -> Result<Option<(usize, Edge)>> {
        let tree = &mut self.tree;
        let (nodes, stack) = (tree.lists.nodes.len(), tree.stack().len());
        tree.lists.stack.push(edge);
        tree.search(Run::one_move(bound + 2))?;
        tree.lists.stack.truncate(stack);
        Ok(tree.lists.nodes.drain(nodes..).next().and_then(|child| {
            let sums = Vec::from_iter(child.sums().filter(|&sum| sum > 0));
            let mut passes = (0..sums.len()).map(|pass| (pass, (edge.view() + pass) % sums.len()));
            let (pass, view) =
                passes.find(|&(_, view)| u32::from(child.head().depth + sums[view]) > bound)?;
            Some((pass, Edge::new(edge.node(), view, edge.cell(), edge.direction())))
        }))
    }
}

impl<K: Kernel> KeptTree for AsPruned<K> {
    /// Searches one batch.
    fn search(&mut self, run: Run) -> Result<(Counts, Option<Vec<Move>>)> {
        let (end, mut pruned) = (self.tree.stack().len(), Vec::new());
        for place in end - if end == 0 { 0 } else { self.tree.next_batch(run) }..end {
            pruned.extend(self.pruning(self.tree.stack()[place], run.bound)?);
        }
        pruned.sort_by_key(|&(pass, _)| pass);
        self.pruned.extend(pruned.into_iter().map(|(_, edge)| edge));
        KeptTree::search(&mut self.tree, Run { nodes: 1, ..run })
    }

    fn is_exhausted(&self) -> bool {
        self.tree.is_exhausted()
    }

    fn requeue(&mut self) {
        let lists = &mut self.tree.lists;
        lists.stack.splice(..0, self.pruned.drain(..));
        lists.stack.sort_by_key(|edge| lists.nodes[edge.node()].head().depth);
    }

    fn rule_out(&mut self, step: Move) {
        self.tree.rule_out(step);
    }

    fn freeze(self: Box<Self>, bound: u32) -> Box<dyn WorkSplit> {
        Box::new(self.tree).freeze(bound)
    }
}
