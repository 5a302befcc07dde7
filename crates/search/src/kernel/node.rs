//! What the nodes of every kernel have in common, and the edges between them.

use tilepdb_puzzle::{Move, Size, neighbour};

/// The part of a node that the tree reads.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Head {
    pub parent: u32,
    /// The number of the automaton's state, times 16, plus the set of moves that it accepts.
    pub state: u32,
    /// The edges of the path to it, unless the kernel says otherwise. [`Node::cost`] is the path's length.
    pub depth: u16,
    /// The blank's cell. The vector kernel needs only four bits, and keeps its codes in the rest.
    pub blank: u16,
}

/// A node as a tree sees it.
pub trait Node: Copy + Send + Sync {
    fn head(&self) -> &Head;

    fn head_mut(&mut self) -> &mut Head;

    /// The sum of each view, with zeros for those not in use. All are 0 exactly when the board passes the test for
    /// the goal. A kernel without views gives h, raised to 1 to keep that rule.
    fn sums(&self) -> impl Iterator<Item = u16>;

    /// The length of the path to it.
    fn cost(&self) -> u32 {
        self.head().depth.into()
    }

    /// The value of the best view.
    fn largest_sum(&self) -> u16 {
        self.sums().max().unwrap_or(0)
    }

    /// Whether its board passes the test for the goal.
    fn is_goal(&self) -> bool {
        self.largest_sum() == 0
    }

    /// What a beam sorts by. The views' total tells more boards apart than their largest does alone.
    fn rank(&self) -> u32 {
        self.sums().map(u32::from).sum::<u32>() + 2 * u32::from(self.largest_sum())
    }

    /// The blank's cell.
    fn blank(&self) -> usize {
        self.head().blank.into()
    }

    fn with_parent(mut self, parent: u32) -> Self {
        self.head_mut().parent = parent;
        self
    }
}

/// A move from a node.
///
/// ```text
///  31            11 10    7 6     2 1         0
/// |  node's number | view  | cell  | direction |
/// ```
///
/// The view and the cell are for the table kernels: the view to look the child up in first, which
/// is the likeliest to prune it, and the blank's new cell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Edge(pub u32);

impl Edge {
    /// Nodes are numbered below this.
    pub const NODES: usize = 1 << 21;
    /// The values of [`Edge::cell`] are below this.
    pub const CELLS: usize = 32;
    /// The values of [`Edge::cell_and_direction`] are below this.
    pub const MOVES: usize = 4 * Edge::CELLS;
    /// Where the view and the node's number start.
    pub const VIEW: u32 = 7;
    pub const NODE: u32 = 11;

    #[inline(always)]
    pub fn new(node: usize, view: usize, cell: usize, direction: usize) -> Edge {
        Edge((node << Edge::NODE | view << Edge::VIEW | cell << 2 | direction) as u32)
    }

    #[inline(always)]
    pub fn node(self) -> usize {
        self.0 as usize >> Edge::NODE
    }

    #[inline(always)]
    pub fn view(self) -> usize {
        self.0 as usize >> Edge::VIEW & 15
    }

    #[inline(always)]
    pub fn cell_and_direction(self) -> usize {
        self.0 as usize % Edge::MOVES
    }

    #[inline(always)]
    pub fn cell(self) -> usize {
        self.cell_and_direction() / 4
    }

    #[inline(always)]
    pub fn direction(self) -> usize {
        self.0 as usize % 4
    }

    /// The same move of the node with another number.
    pub fn of_node(self, node: usize) -> Edge {
        Edge::new(node, self.view(), self.cell(), self.direction())
    }

    /// The same move in the next of `views` views, of which a node has room for `V`.
    #[inline(always)]
    pub fn in_next_view<const V: usize>(self, views: usize) -> Edge {
        if V == 2 {
            return Edge(self.0 ^ 1 << Edge::VIEW);
        }
        let wraps = usize::from(self.view() + 1 == views);
        Edge(self.0 + (1 << Edge::VIEW) - ((wraps * views) << Edge::VIEW) as u32)
    }
}

/// The edges of node 0 with view 0, and their number, for each cell of the blank and set of moves.
pub struct EdgeLists(Vec<([Edge; 4], u32)>);

impl EdgeLists {
    pub fn new(size: Size) -> EdgeLists {
        EdgeLists::with_targets(size, |key, direction| {
            neighbour(size, key / 16, Move::ALL[direction])
        })
    }

    /// `target` gives the blank's new cell, for a key and a direction whose bit it has.
    pub fn with_targets(size: Size, target: impl Fn(usize, usize) -> Option<usize>) -> EdgeLists {
        let list = |key: usize| {
            let (mut edges, mut count) = ([Edge::default(); 4], 0);
            for direction in (0..4).filter(|direction| key >> direction & 1 == 1) {
                if let Some(cell) = target(key, direction) {
                    edges[count] = Edge::new(0, 0, cell % Edge::CELLS, direction);
                    count += 1;
                }
            }
            (edges, count as u32)
        };
        EdgeLists((0..16 * size.cells()).map(list).collect())
    }

    /// The key of a node's list: the blank's cell times 16, plus the moves that the automaton accepts.
    #[inline(always)]
    pub fn key(node: &impl Node) -> u32 {
        (node.blank() as u32) << 4 | node.head().state & 15
    }

    /// The direction of the move that takes the blank between two cells, on a board of this width.
    #[inline(always)]
    pub fn direction(width: usize, from: usize, to: usize) -> usize {
        // U, D, L and R are the numbers 0 to 3.
        2 * usize::from(from.abs_diff(to) != width) + usize::from(from < to)
    }

    /// The edges of a list, in the order U, D, L, R.
    pub fn of(&self, key: u32) -> &[Edge] {
        let (edges, count) = &self.0[key as usize];
        &edges[..*count as usize]
    }

    /// Pushes those edges for the node with this number. Writing all four spares a branch.
    #[inline(always)]
    pub fn push(&self, key: u32, node: usize, stack: &mut Vec<Edge>) {
        self.push_in_view(key, node, 0, stack);
    }

    /// The same, with a view to look in first.
    #[inline(always)]
    pub fn push_in_view(&self, key: u32, node: usize, view: usize, stack: &mut Vec<Edge>) {
        let (edges, count) = self.0[key as usize];
        let top = stack.len() + count as usize;
        stack.extend_from_slice(&edges.map(|edge| Edge(edge.0 | Edge::new(node, view, 0, 0).0)));
        stack.truncate(top);
    }
}
