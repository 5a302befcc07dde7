//! Kernels: each makes a batch of moves, computes h for the children, and keeps those within the
//! bound.
//!
//! A recursive search waits for one table look-up before it starts the next, and most look-ups miss
//! the cache. A kernel is given up to 256 moves at once, so their misses can overlap.
//!
//! ```text
//!  stack   [ . . . . | e1 e2 e3 e4 ]       the top edges are the batch
//!                       |  x  |  x         x: depth + h is over the bound
//!  nodes   [ . . . . . c1    c3 ]          the other children become nodes, in the same order
//!  stack   [ . . . . | moves of c1 | moves of c3 ]
//! ```
//!
//! [`general`] takes any heuristic. [`tables`] has faster ones for pattern tables, and [`heavy`] one
//! for the heavy metric. Given equal values, all those make the same nodes and the same stack, except under pathmax. In the tree of
//! [`compressed`], an edge is a whole multi-tile move.

pub mod compressed;
mod evaluation;
pub mod general;
pub mod heavy;
mod node;
pub mod tables;

pub use node::{Edge, EdgeLists, Head, Node};

use crate::{Result, SearchError};
use tilepdb_puzzle::{Move, Problem, Size};
use tilepdb_table::Automaton;

/// The most edges in a batch.
pub const BATCH: usize = 256;

/// The most trees that share a batch.
pub const PARTS: usize = 8;

/// The largest bound that every kernel takes, in its units. The table kernels compare in 16 signed bits.
pub const LARGEST_BOUND: u32 = 30_000;

/// One heuristic, and a way to evaluate it for a batch of moves.
pub trait Kernel: Sized + Send + Sync + 'static {
    type Node: Node;
    /// Working memory for one batch.
    type Scratch: Default + Send + Sync;

    /// Whether [`Kernel::expand_each`] is faster than its parts one by one.
    const JOINS_BATCHES: bool = false;

    fn size(&self) -> Size;

    /// Whether it tests the codes of residual tables.
    fn is_residual(&self) -> bool {
        false
    }

    /// The words of [`Lists::rows`] that belong to each node.
    fn row_words(&self) -> usize {
        0
    }

    /// About what one move costs. [`Node::sums`] are in this unit.
    fn unit(&self) -> u32 {
        1
    }

    /// The edges of its nodes.
    fn edge_lists(&self) -> EdgeLists {
        EdgeLists::new(self.size())
    }

    /// The [direction](Edge::direction) of the edge that takes the blank from one cell to another.
    #[inline(always)]
    fn direction(&self, from: usize, to: usize) -> usize {
        EdgeLists::direction(self.size().columns(), from, to)
    }

    /// Pushes the node of a start board, or several that are each their own parent, and returns its value.
    fn push_root(&self, problem: &Problem, lists: &mut Lists<Self>) -> Result<u32>;

    /// A hash of a node's board, for beams. Kernels that stand in for each other on different processors agree on it.
    fn hash(&self, lists: &Lists<Self>, node: usize) -> u64;

    /// Pops `count` edges, from 1 to [`BATCH`]. For each child within the bound, lowest edge first,
    /// it pushes the node and then the moves that the automaton allows, in the order U, D, L, R.
    /// Returns whether a new node is the goal.
    fn expand(&self, lists: &mut Lists<Self>, count: usize, bound: u32) -> Result<bool>;

    /// [`Kernel::expand`] for up to [`PARTS`] trees, with at most [`BATCH`] edges in all. Returns the set of the parts
    /// that have reached the goal.
    fn expand_each(&self, parts: &mut [Part<Self>]) -> Result<u8> {
        (0..).zip(parts).try_fold(0, |goals, (number, part)| {
            Ok(goals | u8::from(self.expand(part.lists, part.count, part.bound)?) << number)
        })
    }
}

/// One tree's part of a batch.
pub struct Part<'a, K: Kernel> {
    pub lists: &'a mut Lists<K>,
    pub count: usize,
    pub bound: u32,
}

/// The lists of one search tree.
///
/// Invariant: every node was made by the tree's own kernel, and comes after its parent. Every edge
/// of the stack is a legal move of one of the nodes. The table kernels rely on that to read
/// without bounds checks, and all code that changes the lists must keep it.
#[derive_where::derive_where(Default)]
pub struct Lists<K: Kernel> {
    pub nodes: Vec<K::Node>,
    /// For each node, the part of it whose length is known only at run time.
    pub rows: Vec<u32>,
    pub stack: Vec<Edge>,
    /// Made for the first batch.
    pub scratch: Option<Box<K::Scratch>>,
}

impl<K: Kernel> Lists<K> {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.rows.clear();
        self.stack.clear();
    }

    /// Makes room for a batch of so many edges, or fails where growing a list would abort the process.
    #[inline]
    pub fn reserve(&mut self, kernel: &K, count: usize) -> Result<()> {
        // A kernel may ask for a few more than it keeps.
        let count = count + 16;
        let grown =
            self.nodes.try_reserve(count).and(self.rows.try_reserve(count * kernel.row_words()));
        grown.and(self.stack.try_reserve(3 * count)).map_err(|_| SearchError::Memory)
    }

    /// Adds a copy of a node of other lists of the same kernel, and returns its number.
    #[inline]
    pub fn push_copy(&mut self, kernel: &K, from: &Self, node: usize) -> usize {
        let words = kernel.row_words();
        self.nodes.push(from.nodes[node]);
        self.rows.extend_from_slice(&from.rows[node * words..][..words]);
        self.nodes.len() - 1
    }

    /// Adds the children of some edges that are within the bound, in the edges' order. It leaves the
    /// stack empty, for the searches that go level by level.
    pub fn expand_all(&mut self, kernel: &K, edges: &[Edge], bound: u32) -> Result<()> {
        for batch in edges.chunks(BATCH) {
            self.stack.clear();
            self.stack.extend_from_slice(batch);
            kernel.expand(self, batch.len(), bound)?;
        }
        self.stack.clear();
        Ok(())
    }
}

/// The move-pruning automaton, with each state written as in [`Head::state`].
#[derive(Default)]
pub struct Transitions {
    /// At `4 * number of the state + direction`.
    pub next: Vec<u32>,
    pub start: u32,
}

impl Transitions {
    pub fn new(automaton: &Automaton) -> Transitions {
        let rows = automaton.transitions();
        let with_moves = |state: u32| {
            let accepts = |step: usize| u32::from(rows[state as usize][step] != Automaton::REJECT);
            state << 4 | (0..4).map(|step| accepts(step) << step).sum::<u32>()
        };
        // Leaving out the move back, whatever the automaton says, keeps a node to three edges.
        let next = rows.iter().flat_map(|row| {
            Move::ALL.map(|step| match row[step as usize] {
                Automaton::REJECT => 0,
                state => with_moves(state) & !(1 << step.opposite() as u32),
            })
        });
        Transitions { next: next.collect(), start: with_moves(Automaton::START) }
    }
}

/// 1 for boards of up to 64 cells, and more for larger ones. Their nodes are larger and their dives
/// deeper, so their kept trees shrink by this factor and their batches by its square.
pub fn scale_of(size: Size) -> usize {
    size.cells().div_ceil(64)
}
