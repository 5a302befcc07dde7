//! A search tree: its nodes, a stack of the edges still to try, and the edges that were pruned.
//!
//! The safe face of the kernel. Invariant: a node's parent comes before it, and each edge in either
//! list is a legal move of one of `nodes`. Unless the fringe is kept, the nodes that lead to no
//! edge of the stack are swept away now and then, so memory grows with the depth alone.
#![allow(unsafe_code)]

use super::kernel::{BATCH, Ends, Half, expand};
use super::node::{Edge, Node};
use super::optics::Optics;
use crate::{Counts, SearchError};
use std::ops::Range;
use tilepdb_puzzle::{Move, Problem, neighbour};

/// In `Node::parent`: the node is a copy of the one with this number in the trunk.
const GRAFTED: u32 = 1 << 31;

/// No board of 32 cells that can be solved optimally needs as many moves. A share may ask for any
/// bound, and a dive holds a batch of nodes for each depth.
const HIGHEST_BOUND: u32 = 1000;

/// The fewest new nodes between sweeps.
const SWEEP_AFTER: usize = 1 << 13;

/// A tree's memory, which outlives it so that easy boards need not allocate.
pub(super) struct Lists<const N: usize, const V: usize, const L: usize> {
    nodes: Vec<Node<N, V, L>>,
    stack: Vec<Edge>,
    /// Each with the depth of its node.
    pruned: Vec<(Edge, u16)>,
    halves: Box<[Half<V>; 2]>,
}

impl<const N: usize, const V: usize, const L: usize> Default for Lists<N, V, L> {
    fn default() -> Self {
        let (nodes, stack, pruned) = Default::default();
        Lists { nodes, stack, pruned, halves: Box::default() }
    }
}

/// One stretch of searching.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub bound: u32,
    /// The edges in a batch. It shapes the order of the search, and so the result.
    pub batch: usize,
    /// End after the batch that reaches this many generated nodes.
    pub nodes: u64,
    /// Keep every node, and the edges that are pruned.
    pub keep: bool,
}

pub(super) struct Tree<'a, const N: usize, const V: usize, const L: usize> {
    optics: &'a Optics<N, V, L>,
    lists: Lists<N, V, L>,
    /// The number of nodes at which to sweep.
    sweep_at: usize,
}

impl<'a, const N: usize, const V: usize, const L: usize> Tree<'a, N, V, L> {
    pub fn new(optics: &'a Optics<N, V, L>, mut lists: Lists<N, V, L>) -> Self {
        lists.nodes.clear();
        lists.stack.clear();
        lists.pruned.clear();
        Tree { optics, lists, sweep_at: SWEEP_AFTER }
    }

    pub fn optics(&self) -> &'a Optics<N, V, L> {
        self.optics
    }

    pub fn into_lists(self) -> Lists<N, V, L> {
        self.lists
    }

    /// Adds the start board and its moves, and returns its heuristic value.
    pub fn plant(&mut self, problem: &Problem) -> Result<u32, SearchError> {
        let (root, number) = (self.optics.root(problem)?, self.lists.nodes.len());
        self.lists.nodes.push(root);
        let edges = Move::ALL.into_iter().filter_map(|step| self.optics.edge(number, &root, step));
        self.lists.stack.extend(edges);
        Ok(root.largest().into())
    }

    /// The edges still to try; the last is tried first.
    pub fn stack(&self) -> &[Edge] {
        &self.lists.stack
    }

    /// Puts the pruned edges back on the stack, and sorts it with the deepest on top. All were
    /// pruned by the same bound, so the deepest have the lowest heuristic value.
    pub fn requeue(&mut self) {
        let Lists { nodes, stack, pruned, .. } = &mut self.lists;
        pruned.extend(stack.iter().map(|&edge| (edge, nodes[edge.node()].depth)));
        let deepest = pruned.iter().map(|&(_, depth)| depth).max().unwrap_or_default();
        let mut starts = vec![0u32; usize::from(deepest) + 2];
        pruned.iter().for_each(|&(_, depth)| starts[usize::from(depth) + 1] += 1);
        (1..starts.len()).for_each(|depth| starts[depth] += starts[depth - 1]);
        stack.resize(pruned.len(), Edge::default());
        for (edge, depth) in pruned.drain(..) {
            let start = &mut starts[usize::from(depth)];
            stack[*start as usize] = edge;
            *start += 1;
        }
    }

    /// Starts afresh below some edges of the stack of `trunk`.
    pub fn graft(&mut self, trunk: &Self, edges: Range<usize>) {
        assert!(std::ptr::eq(self.optics, trunk.optics), "the trees have different optics");
        let Lists { nodes, stack, pruned, .. } = &mut self.lists;
        nodes.clear();
        stack.clear();
        pruned.clear();
        for edge in &trunk.lists.stack[edges] {
            let parent = GRAFTED | edge.node() as u32;
            if nodes.last().is_none_or(|last| last.parent != parent) {
                nodes.push(Node { parent, ..trunk.lists.nodes[edge.node()] });
            }
            stack.push(edge.of_node(nodes.len() - 1));
        }
        self.sweep_at = nodes.len() + SWEEP_AFTER;
    }

    /// Searches until the stack is empty, the stretch is over or a batch reaches the goal.
    /// Returns the work, and the shallowest goal node of that batch.
    pub fn search(&mut self, stretch: Stretch) -> (Counts, Option<usize>) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the features were just detected. They turn each count of bits, of which a
            // look-up has two, from a dozen instructions into one.
            return unsafe { self.search_with_avx2(stretch) };
        }
        self.search_portably(stretch)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn search_with_avx2(&mut self, stretch: Stretch) -> (Counts, Option<usize>) {
        self.search_portably(stretch)
    }

    #[inline(always)]
    fn search_portably(&mut self, stretch: Stretch) -> (Counts, Option<usize>) {
        if stretch.keep { self.batches::<true>(stretch) } else { self.batches::<false>(stretch) }
    }

    #[inline(always)]
    fn batches<const KEEP: bool>(&mut self, stretch: Stretch) -> (Counts, Option<usize>) {
        let (mut counts, bound) = (Counts::default(), stretch.bound.min(HIGHEST_BOUND) as u16);
        while !self.lists.stack.is_empty() && counts.generated < stretch.nodes {
            if !KEEP && self.lists.nodes.len() >= self.sweep_at {
                self.sweep();
            }
            let Lists { nodes, stack, pruned, halves } = &mut self.lists;
            let (count, before) = (stack.len().min(stretch.batch.clamp(1, BATCH)), nodes.len());
            assert!(before + count <= Edge::NODES, "the tree has outgrown its numbering");
            nodes.reserve(count);
            stack.reserve(3 * count + 1);
            pruned.reserve(count + 1);
            let mut ends = Ends {
                nodes: nodes.as_mut_ptr(),
                node_count: before,
                stack: stack.as_mut_ptr(),
                stack_count: stack.len(),
                pruned: pruned.as_mut_ptr(),
                pruned_count: pruned.len(),
            };
            // SAFETY: the lists keep the invariant and have the room, and the kernel has written
            // every item up to the new ends. See `kernel` for the gain.
            let reached_goal = unsafe {
                let reached_goal =
                    expand::<N, V, L, KEEP>(self.optics, halves, &mut ends, count, bound);
                nodes.set_len(ends.node_count);
                stack.set_len(ends.stack_count);
                pruned.set_len(ends.pruned_count);
                reached_goal
            };
            counts.generated += count as u64;
            counts.expanded += (nodes.len() - before) as u64;
            if reached_goal {
                let goals = (before..nodes.len()).filter(|&node| nodes[node].h[0] == 0);
                return (counts, goals.min_by_key(|&node| nodes[node].depth));
            }
        }
        (counts, None)
    }

    /// The number of nodes that were copied from the trunk; they come first.
    fn grafted(&self) -> usize {
        self.lists.nodes.partition_point(|node| node.parent & GRAFTED != 0)
    }

    /// Drops the nodes that lead to no edge of the stack, and renumbers the rest in order.
    #[inline(never)]
    fn sweep(&mut self) {
        const DEAD: u32 = u32::MAX;
        let grafted = self.grafted();
        let Lists { nodes, stack, pruned, .. } = &mut self.lists;
        assert!(pruned.is_empty(), "a kept fringe needs its nodes");
        let mut numbers = Vec::from_iter(0..grafted as u32);
        numbers.resize(nodes.len(), DEAD);
        for edge in stack.iter() {
            let mut node = edge.node();
            while numbers[node] == DEAD {
                numbers[node] = 0;
                node = nodes[node].parent as usize;
            }
        }
        let mut kept = grafted;
        for node in grafted..nodes.len() {
            if numbers[node] != DEAD {
                numbers[node] = kept as u32;
                nodes[kept] = Node { parent: numbers[nodes[node].parent as usize], ..nodes[node] };
                kept += 1;
            }
        }
        nodes.truncate(kept);
        stack.iter_mut().for_each(|edge| *edge = edge.of_node(numbers[edge.node()] as usize));
        self.sweep_at = kept + SWEEP_AFTER.max(2 * (kept - grafted));
    }

    fn last_move(&self, node: &Node<N, V, L>) -> Move {
        let from = usize::from(self.lists.nodes[node.parent as usize].blank);
        let arrives =
            |&step: &Move| neighbour(self.optics.size, from, step) == Some(node.blank.into());
        Move::ALL.into_iter().find(arrives).expect("a child is one move from its parent")
    }

    /// The moves from the start board to a node; `trunk` is the tree that this one was grafted on.
    pub fn path(&self, node: usize, trunk: &Self) -> Vec<Move> {
        let (mut tree, mut node) = (self, &self.lists.nodes[node]);
        let mut moves = Vec::with_capacity(node.depth.into());
        while node.depth > 0 {
            if node.parent & GRAFTED == 0 {
                moves.push(tree.last_move(node));
            } else {
                tree = trunk;
            }
            node = &tree.lists.nodes[(node.parent & !GRAFTED) as usize];
        }
        moves.reverse();
        moves
    }

    /// A grafted tree as numbers: how many nodes it has grown, then each of those
    /// and each edge of the stack as `4 * parent + direction`.
    pub fn describe(&self) -> Vec<u32> {
        let Lists { nodes, stack, .. } = &self.lists;
        let grafted = self.grafted();
        let grown = nodes[grafted..].iter().map(|n| 4 * n.parent + self.last_move(n) as u32);
        let edges = stack.iter().map(|edge| (4 * edge.node() + edge.direction()) as u32);
        [grown.len() as u32].into_iter().chain(grown).chain(edges).collect()
    }

    /// Regrows a freshly grafted tree from its description. On `None` the stack is empty.
    pub fn regrow(&mut self, description: &[u32]) -> Option<()> {
        self.lists.stack.clear();
        let (grown, codes) = description.split_first()?;
        let (grown, edges) = codes.split_at_checked(*grown as usize)?;
        if codes.len() > Edge::NODES / 4 {
            return None;
        }
        for &code in grown {
            let edge = self.decode(code)?;
            let (parent, before) = (&self.lists.nodes[edge.node()], self.lists.nodes.len());
            // Just high enough to let the child through in every view.
            let bound = u32::from(parent.depth) + u32::from(parent.largest()) + 2;
            self.lists.stack.push(edge);
            self.search(Stretch { bound, batch: 1, nodes: 1, keep: true });
            self.lists.stack.clear();
            self.lists.pruned.clear();
            (self.lists.nodes.len() == before + 1).then_some(())?;
        }
        self.lists.stack = edges.iter().map(|&code| self.decode(code)).collect::<Option<_>>()?;
        Some(())
    }

    fn decode(&self, code: u32) -> Option<Edge> {
        let (node, step) = (code as usize / 4, Move::ALL[code as usize % 4]);
        self.optics.edge(node, self.lists.nodes.get(node)?, step)
    }
}
