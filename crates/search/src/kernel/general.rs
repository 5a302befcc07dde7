//! The kernel for any heuristic and any board. It leaves the values to the heuristic's evaluators.
//!
//! A node's row holds the heuristic's state, and then the board at two cells a word.
//!
//! An edge is one step in every metric. So a multi-tile move is a chain of nodes of the same cost, and a
//! node that is one over the bound is kept if its move can go on.

use super::evaluation::Evaluation;
use super::{Edge, EdgeLists, Head, Kernel, Lists, Node, Transitions};
use crate::Result;
use crate::error::refuse;
use crate::hash::hash;
use crate::heuristic::{Child, Estimator};
use crate::position::{Position, Slide};
use bytemuck::{cast_slice, cast_slice_mut};
use std::sync::Arc;
use tilepdb_platform::cpu::{prefetch, with_best_instructions};
use tilepdb_puzzle::{Metric, Move, Problem, Size};
use tilepdb_table::Automaton;

/// The most cells that a hash is folded from. On more a checksum is far faster.
const MOST_FOLDED: usize = 144;

pub struct General {
    estimator: Arc<Estimator>,
    transitions: Transitions,
    edge_lists: EdgeLists,
    state_words: usize,
    unit: u32,
}

#[derive(Clone, Copy)]
pub struct GeneralNode {
    head: Head,
    value: u32,
    /// See [`Node::sums`].
    sum: u16,
    last: Option<Move>,
    /// Its cost less its depth. A beam, which counts single tiles, may set the depth anew.
    extra: i32,
}

impl Node for GeneralNode {
    fn head(&self) -> &Head {
        &self.head
    }

    fn head_mut(&mut self) -> &mut Head {
        &mut self.head
    }

    fn sums(&self) -> impl Iterator<Item = u16> {
        std::iter::once(self.sum)
    }

    fn cost(&self) -> u32 {
        u32::from(self.head.depth).wrapping_add_signed(self.extra)
    }

    fn rank(&self) -> u32 {
        self.value
    }
}

/// The edges of a batch, and what [`General::evaluate`] found.
#[derive(Default)]
pub struct Scratch {
    edges: Vec<Edge>,
    evaluation: Evaluation,
}

impl General {
    pub fn new(estimator: Arc<Estimator>, transitions: Transitions) -> General {
        let edge_lists = EdgeLists::new(estimator.geometry.size);
        let (state_words, unit) = (estimator.state_words(), estimator.geometry.costs.unit());
        General { state_words, unit, edge_lists, estimator, transitions }
    }

    /// One that prunes only the move back.
    pub fn without_automaton(estimator: Arc<Estimator>) -> General {
        General::new(estimator, Transitions::new(&Automaton::no_move_back()))
    }

    #[inline(always)]
    fn sum(&self, value: u32, is_goal: bool) -> u16 {
        let units = if self.unit == 1 { value } else { value.div_ceil(self.unit) };
        units.clamp((!is_goal).into(), u16::MAX.into()) as u16
    }

    /// The least value that prunes a child, in any metric.
    fn enough(&self, parent: &GeneralNode, slide: Slide, bound: u32) -> u32 {
        let geometry = &self.estimator.geometry;
        let cost = geometry.costs.of(parent.last, slide.step, slide.tile);
        // A parent that is over the bound was kept only for its move to go on.
        let is_open = cost == 0 || parent.cost() + parent.value <= bound;
        let left = bound.checked_sub(parent.cost() + cost).filter(|_| is_open);
        left.map_or(0, |left| left + 1 + u32::from(geometry.can_slide_on(slide.from, slide.step)))
    }

    /// Pops `count` edges, evaluates their children, and lists those within the bound.
    fn evaluate(&self, lists: &mut Lists<Self>, count: usize, bound: u32) -> Result<()> {
        let (Scratch { edges, evaluation }, state_words) =
            (&mut **lists.scratch.get_or_insert_default(), self.state_words);
        let (geometry, words) = (&*self.estimator.geometry, self.row_words());
        edges.clear();
        edges.extend(lists.stack.drain(lists.stack.len() - count..));
        let is_single_tile = geometry.costs.metric() == Metric::SingleTile;
        let children = edges.iter().map(|edge| {
            let node @ GeneralNode { head, .. } = &lists.nodes[edge.node()];
            let (before, homes) = lists.rows[edge.node() * words..][..words].split_at(state_words);
            let homes = &cast_slice(homes)[..geometry.size.cells()];
            let parent = Position { geometry, blank: head.blank.into(), homes };
            let slide = parent.slide(Move::ALL[edge.direction()]);
            let enough = match is_single_tile {
                true => bound.saturating_sub(head.depth.into()),
                false => self.enough(node, slide, bound),
            };
            Child { parent, before, slide, enough }
        });
        evaluation.run(&self.estimator, children)
    }

    /// Pushes the nodes and the edges of the survivors, and returns whether one is the goal.
    #[inline(always)]
    fn push_children(&self, lists: &mut Lists<Self>) -> Result<bool> {
        let (geometry, words) = (&*self.estimator.geometry, self.row_words());
        let (cells, state_words) = (geometry.size.cells(), self.state_words);
        let Lists { nodes, rows, stack, scratch } = lists;
        let (scratch, mut reached_goal) = (scratch.get_or_insert_default(), false);
        for &(place, value) in &scratch.evaluation.survivors {
            let (edge, number) = (scratch.edges[place], nodes.len());
            let GeneralNode { head: parent, last, extra, .. } = nodes[edge.node()];
            scratch.evaluation.push_state(place, rows);
            rows.extend_from_within(edge.node() * words + state_words..(edge.node() + 1) * words);
            let homes: &mut [u16] =
                &mut cast_slice_mut(&mut rows[number * words + state_words..])[..cells];
            let mut board = Position { geometry, blank: parent.blank.into(), homes };
            let slide = board.slide(Move::ALL[edge.direction()]);
            board.apply(slide);

            let Some(depth) = parent.depth.checked_add(1) else {
                return refuse("the search is too deep for its tree");
            };
            let state = self.transitions.next[parent.state as usize >> 4 << 2 | edge.direction()];
            prefetch(self.transitions.next.as_ptr().wrapping_add(state as usize >> 4 << 2));
            let head = Head { parent: edge.node() as u32, state, depth, blank: board.blank as u16 };
            let is_goal = value == 0 && board.is_solved();
            let extra = extra + geometry.costs.of(last, slide.step, slide.tile) as i32 - 1;
            let (sum, last) = (self.sum(value, is_goal), Some(slide.step));
            let child = GeneralNode { head, value, sum, last, extra };
            nodes.push(child);
            reached_goal |= is_goal;

            self.edge_lists.push(EdgeLists::key(&child), number, stack);
        }
        Ok(reached_goal)
    }
}

impl Kernel for General {
    type Node = GeneralNode;
    type Scratch = Scratch;

    fn is_residual(&self) -> bool {
        self.estimator.plan.is_residual()
    }

    fn size(&self) -> Size {
        self.estimator.geometry.size
    }

    fn unit(&self) -> u32 {
        self.unit
    }

    fn row_words(&self) -> usize {
        self.state_words + self.size().cells().div_ceil(2)
    }

    fn push_root(&self, problem: &Problem, lists: &mut Lists<Self>) -> Result<u32> {
        let board = self.estimator.geometry.position(problem)?;
        lists.rows.resize(self.row_words(), 0);
        let (state, homes) = lists.rows.split_at_mut(self.state_words);
        cast_slice_mut(homes)[..board.homes.len()].copy_from_slice(&board.homes);
        let head =
            Head { parent: 0, state: self.transitions.start, depth: 0, blank: board.blank as u16 };
        let value = self.estimator.start(board.view(), state)?;
        let sum = self.sum(value, board.is_solved());
        lists.nodes.push(GeneralNode { head, value, sum, last: None, extra: 0 });
        Ok(value)
    }

    fn hash(&self, lists: &Lists<Self>, node: usize) -> u64 {
        let board = &lists.rows[node * self.row_words()..][self.state_words..self.row_words()];
        if self.size().cells() > MOST_FOLDED {
            return hash([crc32fast::hash(cast_slice(board)).into()]);
        }
        hash(
            board
                .chunks(2)
                .map(|pair| pair.iter().fold(0, |all, &word| all << 32 | u64::from(word))),
        )
    }

    fn expand(&self, lists: &mut Lists<Self>, count: usize, bound: u32) -> Result<bool> {
        self.evaluate(lists, count, bound)?;
        with_best_instructions(
            #[inline(always)]
            || self.push_children(lists),
        )
    }
}
