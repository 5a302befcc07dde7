//! Nodes and edges, packed: a node of 4x4 is one cache line, and an edge is 32 bits.

/// The most cells of a board.
pub(super) const MOST_CELLS: usize = 32;

/// A pattern's place, with its word numbered as in the atlas, and its table's value.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Spot {
    pub mask: u32,
    pub word: u16,
    pub bit: u8,
    /// The value less one. A neighbour whose stored bit is this number's bit 1 is lower.
    pub below: u8,
}

impl Spot {
    /// The rows of a table for each word. With fewer than five tiles there is only word 0.
    pub const BITS: u64 = 120;
}

/// A board of at most `N` cells, as `L` lenses in `V` views see it.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Node<const N: usize, const V: usize, const L: usize> {
    pub spots: [Spot; L],
    pub parent: u32,
    /// The automaton's state, times 16, plus the set of moves that it accepts.
    pub state: u32,
    /// The sum of each view.
    pub h: [u16; V],
    pub depth: u16,
    pub blank: u8,
    /// The home of the tile on each cell; stale under the blank.
    pub tiles: [u8; N],
}

impl<const N: usize, const V: usize, const L: usize> Node<N, V, L> {
    /// The heuristic's value.
    pub fn largest(&self) -> u16 {
        self.h.into_iter().max().unwrap_or_default()
    }
}

/// A move from a node: the node's number, the view to look up first, the blank's new cell, and
/// the direction. The view with the largest sum goes first, as the likeliest to prune.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Edge(pub u32);

impl Edge {
    /// Nodes are numbered below this.
    pub const NODES: usize = 1 << 21;
    /// The values of [`Edge::step`] are below this.
    pub const MOVES: usize = 4 * MOST_CELLS;

    #[inline(always)]
    pub fn new(node: usize, view: usize, cell: usize, direction: usize) -> Edge {
        Edge((node << 11 | view << 7 | cell << 2 | direction) as u32)
    }

    #[inline(always)]
    pub fn node(self) -> usize {
        self.0 as usize >> 11
    }

    #[inline(always)]
    pub fn view(self) -> usize {
        self.0 as usize >> 7 & 15
    }

    /// The cell and the direction together.
    #[inline(always)]
    pub fn step(self) -> usize {
        self.0 as usize % Edge::MOVES
    }

    #[inline(always)]
    pub fn cell(self) -> usize {
        self.step() / 4
    }

    #[inline(always)]
    pub fn direction(self) -> usize {
        self.0 as usize % 4
    }

    /// The same move of the node with another number.
    pub fn of_node(self, node: usize) -> Edge {
        Edge::new(node, self.view(), self.cell(), self.direction())
    }

    #[inline(always)]
    pub fn in_next_view<const V: usize>(self, views: usize) -> Edge {
        if V == 2 {
            return Edge(self.0 ^ 1 << 7);
        }
        let wraps = usize::from(self.view() + 1 == views);
        Edge(self.0 + (1 << 7) - ((wraps * views) << 7) as u32)
    }
}
