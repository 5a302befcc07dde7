//! A search tree: its nodes, a stack of the edges still to try, and the edges that were pruned.
//!
//! The safe face of the kernel. Invariant: a node's parent comes before it, and each edge in either
//! list is a legal move of one of `nodes`. Without the fringe, the stack is in order of node, so
//! the nodes after that of its top edge are finished with and their room is used again.
#![allow(unsafe_code)]

use super::kernel::{BATCH, Edge, Ends, Horizon, Node, Probes, expand};
use super::optics::Optics;
use crate::{Counts, SearchError};
use std::ops::Range;
use tilepdb_puzzle::{Move, Problem, neighbour};

/// In `Node::parent`: the node is a copy of the one with this number in the trunk.
const GRAFTED: u32 = 1 << 31;

/// A tree's memory, which outlives it so that easy boards need not allocate.
pub(super) struct Lists<const N: usize, const V: usize, const L: usize> {
    nodes: Vec<Node<N, V, L>>,
    stack: Vec<Edge>,
    pruned: Vec<Edge>,
    keys: Vec<u16>,
    probes: Box<Probes<V>>,
}

impl<const N: usize, const V: usize, const L: usize> Default for Lists<N, V, L> {
    fn default() -> Self {
        let (nodes, stack, pruned, keys) = Default::default();
        Lists { nodes, stack, pruned, keys, probes: Box::default() }
    }
}

/// One stretch of searching.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub horizon: Horizon,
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
}

impl<'a, const N: usize, const V: usize, const L: usize> Tree<'a, N, V, L> {
    pub fn new(optics: &'a Optics<N, V, L>, mut lists: Lists<N, V, L>) -> Self {
        lists.nodes.clear();
        lists.stack.clear();
        lists.pruned.clear();
        Tree { optics, lists }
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
        Ok(root.h[usize::from(root.lead)].into())
    }

    /// The edges still to try; the last is tried first.
    pub fn stack(&self) -> &[Edge] {
        &self.lists.stack
    }

    /// The depth of the node that an edge of the stack leaves.
    pub fn depth(&self, edge: Edge) -> u32 {
        self.lists.nodes[edge.node()].depth.into()
    }

    /// Puts the pruned edges back on the stack, with those of lowest heuristic value on top.
    pub fn requeue(&mut self) {
        let Lists { nodes, stack, pruned, keys, .. } = &mut self.lists;
        pruned.append(stack);
        keys.clear();
        keys.extend(pruned.iter().map(|edge| {
            let node = &nodes[edge.node()];
            node.h.iter().fold(0u16, |sum, &h| sum.wrapping_add(h))
        }));
        let highest = keys.iter().copied().max().unwrap_or_default();
        let mut starts = vec![0u32; usize::from(highest) + 2];
        keys.iter().for_each(|&key| starts[usize::from(highest - key) + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        stack.resize(pruned.len(), Edge::default());
        for (&edge, &key) in pruned.iter().zip(keys.iter()) {
            let start = &mut starts[usize::from(highest - key)];
            stack[*start as usize] = edge;
            *start += 1;
        }
        pruned.clear();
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
            stack.push(Edge::new(nodes.len() - 1, edge.cell(), edge.direction()));
        }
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
            // SAFETY: the features were just detected. They make the search half as fast again.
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
        let Lists { nodes, stack, pruned, probes, .. } = &mut self.lists;
        assert!(KEEP || pruned.is_empty(), "a kept fringe needs its nodes");
        let mut counts = Counts::default();
        while let Some(top) = stack.last().filter(|_| counts.generated < stretch.nodes) {
            if !KEEP {
                nodes.truncate(top.node() + 1);
            }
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
                    expand::<N, V, L, KEEP>(self.optics, probes, &mut ends, count, stretch.horizon);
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

    /// A grafted tree as numbers: how many grafted nodes and how many others it has, then each of
    /// the others and each edge of the stack as `4 * parent + direction`.
    pub fn describe(&self) -> Vec<u32> {
        let Lists { nodes, stack, .. } = &self.lists;
        let grafted = nodes.iter().take_while(|node| node.parent & GRAFTED != 0).count();
        let grown = nodes[grafted..].iter().map(|n| 4 * n.parent + self.last_move(n) as u32);
        let edges = stack.iter().map(|edge| (4 * edge.node() + edge.direction()) as u32);
        [grafted as u32, grown.len() as u32].into_iter().chain(grown).chain(edges).collect()
    }

    /// Regrows a freshly grafted tree from its description. On `None` the stack is empty.
    pub fn regrow(&mut self, description: &[u32]) -> Option<()> {
        self.lists.stack.clear();
        let ([grafted, grown], codes) = description.split_first_chunk()?;
        let (grown, edges) = codes.split_at_checked(*grown as usize)?;
        if *grafted as usize > self.lists.nodes.len() || codes.len() > Edge::NODES / 4 {
            return None;
        }
        self.lists.nodes.truncate(*grafted as usize);
        for &code in grown {
            let edge = self.decode(code)?;
            let (parent, before) = (&self.lists.nodes[edge.node()], self.lists.nodes.len());
            // Just high enough to let the child through in every view.
            let bound = u32::from(parent.depth) + u32::from(*parent.h.iter().max()?) + 2;
            if bound > i16::MAX as u32 {
                return None;
            }
            self.lists.stack.push(edge);
            let horizon = Horizon { bound, ahead_from: u32::MAX };
            self.search(Stretch { horizon, batch: 1, nodes: 1, keep: true });
            self.lists.stack.clear();
            self.lists.pruned.clear();
            (self.lists.nodes.len() == before + 1).then_some(())?;
        }
        let stack = edges.iter().map(|&code| self.decode(code)).collect::<Option<Vec<_>>>()?;
        self.lists.stack =
            Some(stack).filter(|stack| stack.is_sorted_by_key(|edge| edge.node()))?;
        Some(())
    }

    fn decode(&self, code: u32) -> Option<Edge> {
        let (node, step) = (code as usize / 4, Move::ALL[code as usize % 4]);
        self.optics.edge(node, self.lists.nodes.get(node)?, step)
    }
}
