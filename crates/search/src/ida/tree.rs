//! A search tree, and the order in which its moves are tried.
//!
//! The moves still to try are edges on a stack. The tree hands the top ones to its kernel, a batch
//! at a time, so it goes depth-first in steps of a batch. Unless the whole tree is kept, the nodes
//! that lead to no edge of the stack are dropped now and then, so memory grows with the depth alone.
//!
//! Every method here keeps the invariant of [`Lists`].

use crate::error::refuse;
use crate::kernel::{BATCH, Edge, EdgeLists, Kernel, Lists, Node, scale_of};
use crate::{Counts, Result};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use tilepdb_platform::cpu::prefetch;
use tilepdb_puzzle::{Move, Problem, distance};

/// In `Head::parent`: the node is a copy of the one with this number in the frontier's tree.
const COPIED: u32 = 1 << 31;
/// The fewest new nodes between two collections of the dead ones.
const COLLECT_AFTER: usize = 1 << 13;
/// The most items of [`Lists::rows`] that stay allocated for the next board.
const SPARE_ITEMS: usize = 1 << 22;

/// A kernel, and the memory of its finished trees, so that easy boards need not allocate.
pub struct SharedKernel<K: Kernel> {
    pub kernel: K,
    pub edge_lists: EdgeLists,
    /// The most edges in a batch.
    widest: usize,
    spare: Mutex<Vec<(Lists<K>, RequeueScratch)>>,
}

impl<K: Kernel> SharedKernel<K> {
    pub fn new(kernel: K) -> Self {
        let widest = (BATCH / scale_of(kernel.size()).pow(2)).max(4);
        let (edge_lists, spare) = (kernel.edge_lists(), Mutex::default());
        SharedKernel { kernel, edge_lists, widest, spare }
    }
}

/// One call of [`Tree::search`].
#[derive(Clone, Copy)]
pub struct Run {
    pub bound: u32,
    /// The edges in a batch. It shapes the order of the search, and so the result.
    pub batch: usize,
    /// The size used instead when `keep` is set and the top edge is deeper than five ninths of the bound.
    /// Such a dive is likely to reach the goal, and the rest of a wide batch would be wasted.
    pub dive_batch: usize,
    /// End after the batch that reaches this many generated nodes.
    pub nodes: u64,
    /// Cut that batch short rather than pass this many.
    pub node_limit: u64,
    /// Keep every node, so that the next iteration can start from the moves that this one pruned.
    pub keep: bool,
}

impl Run {
    /// Tries just the top edge.
    pub fn one_move(bound: u32) -> Run {
        Run { bound, batch: 1, dive_batch: 1, nodes: 1, node_limit: 1, keep: true }
    }
}

/// What [`Tree::requeue`] works with.
#[derive(Default)]
struct RequeueScratch {
    /// For each node so far: its depth times 2^16, plus its [key](EdgeLists::key) without the moves
    /// that have led to a child.
    moves: Vec<u32>,
    by_depth: Vec<Vec<Edge>>,
}

pub struct Tree<K: Kernel> {
    pub shared: Arc<SharedKernel<K>>,
    pub(super) lists: Lists<K>,
    requeued: RequeueScratch,
    /// The number of nodes at which to drop the dead ones.
    collect_at: usize,
}

impl<K: Kernel> Drop for Tree<K> {
    fn drop(&mut self) {
        self.lists.clear();
        self.requeued.moves.clear();
        self.lists.rows.shrink_to(SPARE_ITEMS);
        let mut spare = self.shared.spare.lock().unwrap_or_else(PoisonError::into_inner);
        spare.push((std::mem::take(&mut self.lists), std::mem::take(&mut self.requeued)));
    }
}

impl<K: Kernel> Tree<K> {
    pub fn new(shared: Arc<SharedKernel<K>>) -> Self {
        let spare = shared.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let (lists, requeued) = spare.unwrap_or_default();
        Tree { shared, lists, requeued, collect_at: COLLECT_AFTER }
    }

    /// Adds the start board and its moves to an empty tree, and returns its heuristic value.
    pub fn add_root(&mut self, problem: &Problem) -> Result<u32> {
        let h = self.shared.kernel.push_root(problem, &mut self.lists)?;
        let Lists { nodes, stack, .. } = &mut self.lists;
        for (number, root) in nodes.iter().enumerate() {
            let best_view = root.sums().position(|sum| sum == root.largest_sum()).unwrap_or(0);
            self.shared.edge_lists.push_in_view(EdgeLists::key(root), number, best_view, stack);
        }
        Ok(h)
    }

    /// The edges still to try; the last is tried first.
    pub fn stack(&self) -> &[Edge] {
        &self.lists.stack
    }

    /// Fills the stack with every move that has not led to a child: the deepest on top, and then by
    /// node and direction. All were pruned by the same bound, so the deepest tend to have the lowest h. Sorting by the
    /// views' sums or by residual codes as well saves only 1% of the nodes.
    pub fn requeue(&mut self) {
        let (Lists { nodes, stack, .. }, RequeueScratch { moves, by_depth }) =
            (&mut self.lists, &mut self.requeued);
        let (known, kernel) = (moves.len(), &self.shared.kernel);
        moves.resize(nodes.len(), 0);
        let moves = &mut moves[..nodes.len()];
        for (number, node) in nodes.iter().enumerate().skip(known) {
            let parent = &mut moves[node.head().parent as usize];
            *parent &= !(1 << kernel.direction(*parent as u16 as usize >> 4, node.blank()));
            moves[number] = u32::from(node.head().depth) << 16 | EdgeLists::key(node);
        }
        let deepest = moves.iter().fold(0, |most, &node| node.max(most)) as usize >> 16;
        by_depth.resize(by_depth.len().max(deepest + 1), Vec::new());
        let (by_depth, edge_lists) = (&mut by_depth[..=deepest], &self.shared.edge_lists);
        for (number, &node) in moves.iter().enumerate() {
            edge_lists.push(node & 0xffff, number, &mut by_depth[node as usize >> 16]);
        }
        stack.clear();
        by_depth.iter_mut().for_each(|edges| stack.append(edges));
    }

    /// Starts afresh below some edges of the stack of `frontier`, with copies of their nodes.
    pub fn start_below(&mut self, frontier: &Self, edges: Range<usize>) {
        assert!(Arc::ptr_eq(&self.shared, &frontier.shared), "the trees have different kernels");
        self.lists.clear();
        let (Lists { nodes, rows, stack, .. }, words) =
            (&mut self.lists, self.shared.kernel.row_words());
        let edges = &frontier.lists.stack[edges];
        edges.iter().for_each(|edge| prefetch(&frontier.lists.nodes[edge.node()]));
        for edge in edges {
            let parent = COPIED | edge.node() as u32;
            if nodes.last().is_none_or(|last| last.head().parent != parent) {
                nodes.push(frontier.lists.nodes[edge.node()].with_parent(parent));
                rows.extend_from_slice(&frontier.lists.rows[edge.node() * words..][..words]);
            }
            stack.push(edge.of_node(nodes.len() - 1));
        }
        self.collect_at = nodes.len() + COLLECT_AFTER;
    }

    /// Searches until the stack is empty, the run is over or a batch reaches the goal. Returns the
    /// work, and the cheapest goal node of that batch.
    pub fn search(&mut self, run: Run) -> Result<(Counts, Option<usize>)> {
        let mut counts = Counts::default();

        while !self.lists.stack.is_empty() && counts.generated < run.nodes {
            if !run.keep && self.lists.nodes.len() >= self.collect_at {
                self.drop_dead_nodes();
            }
            let count = self
                .next_batch(run)
                .min(usize::try_from(run.node_limit - counts.generated).unwrap_or(BATCH));
            let before = self.lists.nodes.len();
            if before + count > Edge::NODES {
                return refuse("the search is too deep for its tree");
            }

            self.lists.reserve(&self.shared.kernel, count)?;
            let reached_goal = self.shared.kernel.expand(&mut self.lists, count, run.bound)?;
            let nodes = &self.lists.nodes;
            counts += Counts { generated: count as u64, expanded: (nodes.len() - before) as u64 };
            if reached_goal {
                return Ok((counts, self.goal_from(before)));
            }
        }
        Ok((counts, None))
    }

    /// The cheapest goal among the nodes from `first` on, which the kernel says have one. A table with wrong values can
    /// claim the goal for another board, which the replay of the solution catches.
    pub(super) fn goal_from(&self, first: usize) -> Option<usize> {
        let nodes = &self.lists.nodes;
        (first..nodes.len()).min_by_key(|&node| (!nodes[node].is_goal(), nodes[node].cost()))
    }

    /// The number of edges in the next batch. The stack must not be empty.
    #[inline]
    pub(super) fn next_batch(&self, run: Run) -> usize {
        let Lists { nodes, stack, .. } = &self.lists;
        let top_depth = || nodes[stack[stack.len() - 1].node()].cost();
        let is_dive = run.keep && 5 * run.bound < 9 * top_depth();
        if is_dive { run.dive_batch } else { run.batch }.min(self.shared.widest).min(stack.len())
    }

    /// The number of nodes that were copied from the frontier's tree; they come first.
    fn copied(&self) -> usize {
        self.lists.nodes.partition_point(|node| node.head().parent & COPIED != 0)
    }

    /// Drops the nodes that lead to no edge of the stack, and renumbers the rest in order.
    #[inline(never)]
    fn drop_dead_nodes(&mut self) {
        const DEAD: u32 = u32::MAX;
        let (copied, words) = (self.copied(), self.shared.kernel.row_words());
        let Lists { nodes, rows, stack, .. } = &mut self.lists;
        let mut numbers = Vec::from_iter(0..copied as u32);
        numbers.resize(nodes.len(), DEAD);
        for edge in stack.iter() {
            let mut node = edge.node();
            while numbers[node] == DEAD {
                numbers[node] = 0;
                node = nodes[node].head().parent as usize;
            }
        }
        let mut kept = copied;
        for node in copied..nodes.len() {
            if numbers[node] != DEAD {
                numbers[node] = kept as u32;
                nodes[kept] = nodes[node].with_parent(numbers[nodes[node].head().parent as usize]);
                rows.copy_within(node * words..(node + 1) * words, kept * words);
                kept += 1;
            }
        }
        nodes.truncate(kept);
        rows.truncate(kept * words);
        stack.iter_mut().for_each(|edge| *edge = edge.of_node(numbers[edge.node()] as usize));
        self.collect_at = kept + COLLECT_AFTER.max(2 * (kept - copied));
    }

    /// The blank's cells before and after the move that made a node.
    fn last_move(&self, node: &K::Node) -> (usize, usize) {
        (self.lists.nodes[node.head().parent as usize].blank(), node.blank())
    }

    /// The steps of that move, which are all alike.
    fn last_steps(&self, node: &K::Node) -> impl Iterator<Item = Move> + use<K> {
        let ((from, to), size) = (self.last_move(node), self.shared.kernel.size());
        let is_horizontal = from / size.columns() == to / size.columns();
        let step = Move::ALL[2 * usize::from(is_horizontal) + usize::from(from < to)];
        std::iter::repeat_n(step, distance(size, from, to))
    }

    /// The moves from the start board to a node. `frontier` is the tree that this one started
    /// below, or else this tree itself.
    pub fn path(&self, node: usize, frontier: &Self) -> Vec<Move> {
        let (mut tree, mut node) = (self, &self.lists.nodes[node]);
        let mut moves = Vec::with_capacity(node.head().depth.into());
        while node.head().depth > 0 {
            if node.head().parent & COPIED == 0 {
                moves.extend(tree.last_steps(node));
            } else {
                tree = frontier;
            }
            node = &tree.lists.nodes[(node.head().parent & !COPIED) as usize];
        }
        moves.reverse();
        moves
    }

    /// A tree below a frontier, for a checkpoint: how many nodes it has added, then each of those
    /// and each edge of the stack as `4 * parent + direction`.
    pub fn save(&self) -> Vec<u32> {
        let Lists { nodes, stack, .. } = &self.lists;
        let added = nodes[self.copied()..].iter().map(|node| {
            let (from, to) = self.last_move(node);
            4 * node.head().parent + self.shared.kernel.direction(from, to) as u32
        });
        let edges = stack.iter().map(|edge| (4 * edge.node() + edge.direction()) as u32);
        [added.len() as u32].into_iter().chain(added).chain(edges).collect()
    }

    /// Straight after [`Tree::start_below`], makes the saved moves again. `None` if they are not
    /// legal and within the bound, and then the stack is empty.
    pub fn restore(&mut self, saved: &[u32], bound: u32) -> Option<()> {
        self.lists.stack.clear();
        let (added, codes) = saved.split_first().filter(|_| saved.len() <= Edge::NODES / 2)?;
        let (added, edges) = codes.split_at_checked(*added as usize)?;
        let decode = |tree: &Self, code: u32| {
            let (number, direction) = (code as usize / 4, code as usize % 4);
            let edges = tree.shared.edge_lists.of(EdgeLists::key(tree.lists.nodes.get(number)?));
            edges.iter().find(|edge| edge.direction() == direction).map(|edge| edge.of_node(number))
        };
        for &code in added {
            self.lists.stack.push(decode(self, code)?);
            let made = self.search(Run::one_move(bound));
            self.lists.stack.clear();

            made.ok().filter(|(counts, _)| counts.expanded == 1)?;
        }
        self.lists.stack = edges.iter().map(|&code| decode(self, code)).collect::<Option<_>>()?;
        Some(())
    }
}
