//! The kernel for weighted tables in the heavy metric, with up to `V` views and `P` patterns in all.
//!
//! It makes one pass over the batch for each view, as the [table kernels](super::tables) do. A pass starts to
//! load every child's entry before it reads the first, and only the survivors get the next pass.

use super::{BATCH, Edge, EdgeLists, Head, Kernel, Lists, Node, Transitions};
use crate::Result;
use crate::heuristic::{Estimator, LabelledPattern, Term};
use std::array::from_fn;
use tilepdb_platform::cpu::{prefetch, with_best_instructions};
use tilepdb_puzzle::{Problem, Size, distance};
use tilepdb_table::labelled::{label_at, packed, slid};
use tilepdb_table::{Automaton, Place};

pub struct HeavyKernel<const V: usize, const P: usize> {
    patterns: Vec<LabelledPattern>,
    /// By view and tile, the number of the tile's pattern. A tile is named by its home XOR the blank's.
    pattern_of: Vec<[u8; 16]>,
    weights: [u16; 16],
    /// By tile and cell, its weighted distance from home.
    distances: [[u16; 16]; 16],
    transitions: Transitions,
    edge_lists: EdgeLists,
    size: Size,
    blank_home: usize,
    unit: u32,
}

/// Where a pattern's tiles are, and its table's entry for that.
#[derive(Clone, Copy, Default)]
struct AbstractState {
    mask: u16,
    word: u16,
    bit: u8,
    value: u8,
}

impl AbstractState {
    #[inline(always)]
    fn new(Place { mask, word, bit }: Place, value: u8) -> AbstractState {
        AbstractState { mask: mask as u16, word: word as u16, bit, value }
    }

    #[inline(always)]
    fn place(self) -> Place {
        Place { mask: self.mask.into(), word: self.word.into(), bit: self.bit }
    }
}

/// A node whose `depth` holds the cost of the path to it, and not its number of steps.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct HeavyNode<const V: usize, const P: usize> {
    head: Head,
    board: u64,
    /// The value in each view. All are 0 only for the goal.
    values: [u16; V],
    states: [AbstractState; P],
    unit: u8,
}

impl<const V: usize, const P: usize> Node for HeavyNode<V, P> {
    fn head(&self) -> &Head {
        &self.head
    }

    fn head_mut(&mut self) -> &mut Head {
        &mut self.head
    }

    fn sums(&self) -> impl Iterator<Item = u16> {
        self.values.into_iter().map(|value| value.div_ceil(self.unit.into()))
    }
}

/// A child while it is evaluated.
#[derive(Clone, Copy)]
struct Child<const V: usize> {
    /// In the view of its next pass.
    edge: Edge,
    tile: u8,
    cost: u16,
    /// What the move adds to the weighted Manhattan distance.
    change: u16,
    /// For each view so far, the new value, and the new state of the tile's pattern.
    values: [u16; V],
    states: [AbstractState; V],
}

pub struct Scratch<const V: usize> {
    children: [Child<V>; BATCH],
    /// The places of those that are still within the bound.
    alive: [u8; BATCH],
}

impl<const V: usize> Default for Scratch<V> {
    fn default() -> Self {
        let (edge, tile, cost, change, state) = Default::default();
        let child = Child { edge, tile, cost, change, values: [0; V], states: [state; V] };
        Scratch { children: [child; _], alive: [0; _] }
    }
}

impl<const V: usize, const P: usize> HeavyKernel<V, P> {
    /// `None` unless the heuristic is weighted partitions that hold every tile, and fit a node.
    pub fn new(estimator: &Estimator, automaton: &Automaton) -> Option<Self> {
        let (geometry, terms) = (&estimator.geometry, estimator.plan.terms());
        let (size, blank_home, costs) = (geometry.size, geometry.blank_home, &geometry.costs);
        let partitions = terms.iter().map(Term::heavy).collect::<Option<Vec<_>>>()?;
        let views =
            LabelledPattern::views(partitions.into_iter(), geometry, &estimator.tables).ok()?;
        let tiles = |pattern: &LabelledPattern| pattern.cells.count_ones() as usize;
        let is_whole = |view: &Vec<_>| view.iter().map(tiles).sum::<usize>() + 1 == size.cells();
        let patterns = views.concat();
        // The word of a pattern of up to ten tiles fits 16 bits.
        let fits = (1..=V).contains(&views.len())
            && patterns.len() <= P
            && patterns.iter().all(|it| tiles(it) <= 10);
        if !fits || !views.iter().all(is_whole) {
            return None;
        }
        let home = |tile: usize| (tile ^ blank_home) % size.cells();
        let mut first = 0;
        let pattern_of = Vec::from_iter(views.iter().map(|view| {
            first += view.len();
            let place = |tile| view.iter().position(|it| it.cells >> home(tile) & 1 == 1);
            from_fn(|tile| (first - view.len() + place(tile).unwrap_or(0)) as u8)
        }));
        let weights = from_fn(|tile| costs.weight(home(tile)) as u16);
        let distances =
            from_fn(|tile| from_fn(|cell| weights[tile] * distance(size, cell, home(tile)) as u16));
        let (transitions, edge_lists, unit) =
            (Transitions::new(automaton), EdgeLists::new(size), costs.unit());
        Some(Self {
            patterns,
            pattern_of,
            weights,
            distances,
            transitions,
            edge_lists,
            size,
            blank_home,
            unit,
        })
    }

    /// Looks up each living child in its next view, and gives the number that survive.
    #[inline(always)]
    fn pass(
        &self,
        nodes: &[HeavyNode<V, P>],
        scratch: &mut Scratch<V>,
        count: usize,
        bound: u32,
    ) -> usize {
        let (Scratch { children, alive }, mut entries) = (scratch, [&0; BATCH]);
        for (&place, entry) in alive[..count].iter().zip(&mut entries) {
            let child = &mut children[usize::from(place)];
            let (parent, view, from) =
                (&nodes[child.edge.node()], child.edge.view() % V, child.edge.cell());
            let number = usize::from(self.pattern_of[view][usize::from(child.tile % 16)]);
            let (pattern, before) = (&self.patterns[number], parent.states[number]);
            let place = pattern.slide(before.place(), from, parent.blank());
            *entry = pattern.entry(place, from);
            prefetch(*entry);
            child.states[view] = AbstractState::new(place, 0);
            child.values[view] =
                (parent.values[view] - 2 * u16::from(before.value)).wrapping_add(child.change);
        }
        let mut kept = 0;
        for (turn, &entry) in entries[..count].iter().enumerate() {
            let place = alive[turn];
            let child = &mut children[usize::from(place)];
            let view = child.edge.view() % V;
            child.states[view].value = *entry;
            child.values[view] += 2 * u16::from(*entry);
            child.edge = child.edge.in_next_view::<V>(self.pattern_of.len());
            // Writing every child, and counting only some, spares a branch that nothing predicts.
            alive[kept % BATCH] = place;
            kept += usize::from(u32::from(child.cost) + u32::from(child.values[view]) <= bound);
        }
        kept
    }

    #[inline(always)]
    fn expand_batch(&self, lists: &mut Lists<Self>, mut count: usize, bound: u32) -> bool {
        let Lists { nodes, stack, scratch, .. } = lists;
        let scratch = &mut **scratch.get_or_insert_default();
        for (edge, child) in stack.drain(stack.len() - count..).zip(&mut scratch.children) {
            let (parent, from) = (&nodes[edge.node()], edge.cell() % 16);
            let tile = label_at(parent.board, from);
            let distances = &self.distances[tile];
            (child.edge, child.tile, child.cost) =
                (edge, tile as u8, parent.head.depth + self.weights[tile]);
            child.change = distances[parent.blank() % 16].wrapping_sub(distances[from]);
        }
        scratch.alive = from_fn(|place| place as u8);
        for _ in &self.pattern_of {
            count = self.pass(nodes, scratch, count, bound);
        }
        let mut reached_goal = false;
        for &place in &scratch.alive[..count] {
            let &Child { edge, tile, cost, values, ref states, .. } =
                &scratch.children[usize::from(place)];
            let (number, blank) = (nodes.len(), edge.cell() % 16);
            nodes.push(nodes[edge.node()]);
            let node = &mut nodes[number];
            for (pattern_of, state) in self.pattern_of.iter().zip(states) {
                node.states[usize::from(pattern_of[usize::from(tile % 16)])] = *state;
            }
            let state =
                self.transitions.next[node.head.state as usize >> 4 << 2 | edge.direction()];
            (node.board, node.values) = (slid(node.board, blank, node.blank() % 16), values);
            node.head =
                Head { parent: edge.node() as u32, state, depth: cost, blank: blank as u16 };
            let best =
                (0..V).fold(0, |best, view| if values[view] > values[best] { view } else { best });
            self.edge_lists.push_in_view((blank as u32) << 4 | state & 15, number, best, stack);
            reached_goal |= values[0] == 0;
        }
        reached_goal
    }
}

impl<const V: usize, const P: usize> Kernel for HeavyKernel<V, P> {
    type Node = HeavyNode<V, P>;
    type Scratch = Scratch<V>;

    fn size(&self) -> Size {
        self.size
    }

    fn unit(&self) -> u32 {
        self.unit
    }

    fn push_root(&self, problem: &Problem, lists: &mut Lists<Self>) -> Result<u32> {
        let (homes, blank) = (problem.homes().iter().map(|&home| home as usize), problem.blank());
        let (mut values, mut states) = ([0; V], [AbstractState::default(); P]);
        for (pattern, state) in self.patterns.iter().zip(&mut states) {
            let place = pattern.place(homes.clone().enumerate());
            *state = AbstractState::new(place, *pattern.entry(place, blank));
        }
        let board = packed(homes.map(|home| home ^ self.blank_home));
        let manhattan: u16 = (0..16).map(|cell| self.distances[label_at(board, cell)][cell]).sum();
        for (value, pattern_of) in values.iter_mut().zip(&self.pattern_of) {
            let own = (0..).zip(states).filter(|(number, _)| pattern_of.contains(number));
            *value = manhattan + own.map(|(_, state)| 2 * u16::from(state.value)).sum::<u16>();
        }
        let head = Head { parent: 0, state: self.transitions.start, depth: 0, blank: blank as u16 };
        lists.nodes.push(HeavyNode { head, board, values, states, unit: self.unit as u8 });
        Ok(values.into_iter().max().unwrap_or(0).into())
    }

    fn hash(&self, lists: &Lists<Self>, node: usize) -> u64 {
        crate::hash::hash([lists.nodes[node].board])
    }

    fn expand(&self, lists: &mut Lists<Self>, count: usize, bound: u32) -> Result<bool> {
        Ok(with_best_instructions(
            #[inline(always)]
            || self.expand_batch(lists, count, bound),
        ))
    }
}
