//! The kernel for multi-tile moves on 4x4, under compressed tables.
//!
//! A shortest solution alternates horizontal and vertical moves. So a node has an *axis*, that of its next
//! move, and three edges, to the other cells of the blank's line. The start has a node for each axis. A node
//! holds its board in the frame of its axis's table, where the next move is horizontal. A move therefore slides
//! a part of a row and transposes the board. That table gives the moves that are left after the next one.
//!
//! If the blank is in its goal row, the next move can take it home first. The inverse of that board has the
//! same solutions, reversed, so it is looked up too (Felner and others, 2005). The reversed solution starts along
//! the other axis when the number of moves is even. A solution that is shorter than the bound allows may have the
//! other parity, but it is then at least one under the bound, and the wrong axis overestimates by at most one.

use super::{BATCH, Edge, EdgeLists, Head, Kernel, Lists, Node};
use crate::Result;
use crate::heuristic::{ClassView, Estimator, Term};
use std::array::from_fn;
use std::sync::Arc;
use tilepdb_platform::cpu::{prefetch, with_best_instructions};
use tilepdb_puzzle::{Problem, Size};
use tilepdb_table::labelled::{CompressedIndex, LabelIndex, LabelTable, label_at, transposed};

/// In [`Head::state`], beside the bits of the three edges: the next move is vertical.
const VERTICAL: u32 = 8;

/// One axis's table and its frame. A tile's *name* is its home XOR the blank's, so the blank's is 0.
struct Axis {
    table: Arc<LabelTable>,
    /// For boards of names.
    index: CompressedIndex,
    /// Each cell of the user's board, in the frame.
    frame: [usize; 16],
    /// The name of the tile that belongs on each cell of the frame, and four times that cell for each name.
    goal: u64,
    shifts: [u8; 16],
    /// By the blank's old and new cell on the user's board.
    slides: [[RowSlide; 16]; 16],
}

/// A move along a row.
#[derive(Clone, Copy)]
struct RowSlide {
    /// The tiles that slide, and the rotation that takes them one cell along.
    tiles: u64,
    rotation: u32,
}

impl RowSlide {
    fn new(from: usize, to: usize) -> RowSlide {
        let (cells, rotation) = if from < to { (from + 1..to + 1, 60) } else { (to..from, 4) };
        RowSlide { tiles: cells.map(|cell| 15 << (4 * cell)).sum(), rotation }
    }

    #[inline(always)]
    fn apply(self, board: u64) -> u64 {
        board & !self.tiles | (board & self.tiles).rotate_left(self.rotation)
    }
}

impl Axis {
    fn new(view: ClassView, blank_home: usize) -> Option<Axis> {
        let LabelIndex::Compressed(index) = view.table.index() else { return None };
        let index = index.renamed(from_fn(|name| view.label(name ^ blank_home)));
        let ClassView { table, frame } = view;
        let goal = (0..16).map(|home| ((home ^ blank_home) as u64) << (4 * frame[home])).sum();
        let slides = from_fn(|from| from_fn(|to| RowSlide::new(frame[from], frame[to])));
        let shifts = from_fn(|name| 4 * frame[name ^ blank_home] as u8);
        Some(Axis { table, index, frame, goal, shifts, slides })
    }

    /// Finds a board's entry, and starts to load it.
    #[inline(always)]
    fn load(&self, board: u64) -> u32 {
        let entry = self.index.entry(board);
        prefetch(self.table.payload().as_ptr().wrapping_add(entry / 2));
        entry as u32
    }

    /// The moves that an entry's boards need, if the first is along this axis.
    #[inline(always)]
    fn moves(&self, entry: u32) -> u32 {
        1 + CompressedIndex::value(self.table.payload(), entry as usize)
    }

    /// The inverse of a board whose blank is at home.
    #[inline(always)]
    fn inverse(&self, board: u64) -> u64 {
        let tile = |cell| (label_at(self.goal, cell) as u64) << self.shifts[label_at(board, cell)];
        (0..16).fold(0, |inverse, cell| inverse | tile(cell))
    }
}

pub struct CompressedKernel {
    axes: [Axis; 2],
    estimator: Arc<Estimator>,
    edge_lists: EdgeLists,
    blank_home: usize,
}

#[derive(Clone, Copy)]
pub struct CompressedNode {
    head: Head,
    /// Its entry while it waits for that, and then its value.
    value: u32,
    board: u64,
}

impl CompressedNode {
    #[inline(always)]
    fn axis(&self) -> usize {
        usize::from(self.head.state & VERTICAL != 0)
    }
}

impl Node for CompressedNode {
    fn head(&self) -> &Head {
        &self.head
    }

    fn head_mut(&mut self) -> &mut Head {
        &mut self.head
    }

    fn sums(&self) -> impl Iterator<Item = u16> {
        std::iter::once(self.value as u16)
    }
}

/// The places of the children that have a dual look-up, and the axis and the entry of each.
pub struct Duals([u8; BATCH], [(u8, u32); BATCH]);

impl Default for Duals {
    fn default() -> Duals {
        Duals([0; _], [(0, 0); _])
    }
}

/// The three edges of a node go to the other cells of the blank's line, in order.
fn edges_along_lines(size: Size) -> EdgeLists {
    EdgeLists::with_targets(size, |key, edge| {
        let (blank, stride) = (key / 16, if key as u32 & VERTICAL == 0 { 1 } else { 4 });
        let own = blank / stride % 4;
        (edge < 3).then(|| blank - own * stride + (edge + usize::from(edge >= own)) * stride)
    })
}

impl CompressedKernel {
    /// `None` unless the heuristic is one compressed table.
    pub fn new(estimator: &Arc<Estimator>) -> Option<CompressedKernel> {
        let ([Term::Classes(classes)], geometry) = (estimator.plan.terms(), &estimator.geometry)
        else {
            return None;
        };
        let (blank_home, estimator) = (geometry.blank_home, estimator.clone());
        let [rows, columns] =
            ClassView::all(classes, geometry, &estimator.tables).ok()?.try_into().ok()?;
        let axes = [Axis::new(rows, blank_home)?, Axis::new(columns, blank_home)?];
        Some(CompressedKernel {
            axes,
            edge_lists: edges_along_lines(geometry.size),
            estimator,
            blank_home,
        })
    }

    /// Makes the move of an edge, and starts to load the child's entry.
    #[inline(always)]
    fn child(&self, nodes: &[CompressedNode], edge: Edge) -> CompressedNode {
        let (parent, blank) = (&nodes[edge.node()], edge.cell() % 16);
        let slide = self.axes[parent.axis()].slides[parent.blank() % 16][blank];
        let (board, state) = (transposed(slide.apply(parent.board)), parent.head.state ^ VERTICAL);
        let depth = parent.head.depth + 1;
        let head = Head { parent: edge.node() as u32, state, depth, blank: blank as u16 };
        CompressedNode { head, value: self.axes[parent.axis() ^ 1].load(board), board }
    }

    /// Starts to load the entry of a child's inverse.
    #[inline(always)]
    fn load_dual(&self, child: &CompressedNode, bound: u32) -> (u8, u32) {
        let own = &self.axes[child.axis()];
        let inverse =
            own.inverse(own.slides[child.blank() % 16][self.blank_home % 16].apply(child.board));
        let is_even = (bound - child.cost()).is_multiple_of(2);
        let axis = child.axis() ^ usize::from(is_even);
        (axis as u8, self.axes[axis].load(if is_even { transposed(inverse) } else { inverse }))
    }

    #[inline(always)]
    fn expand_batch(&self, lists: &mut Lists<Self>, count: usize, bound: u32) -> bool {
        let Lists { nodes, stack, scratch, .. } = lists;
        let (first, Duals(places, duals)) = (nodes.len(), &mut **scratch.get_or_insert_default());
        for edge in stack.drain(stack.len() - count..) {
            nodes.push(self.child(nodes, edge));
        }
        // Writing every child, and counting only some, spares a branch that nothing predicts.
        let (children, mut kept, mut with_dual) = (&mut nodes[first..], 0, 0);
        for place in 0..children.len() {
            let (child, axis) = (children[place], &self.axes[children[place].axis()]);
            let value = axis.moves(child.value) * u32::from(child.board != axis.goal);
            let is_within = child.cost() + value <= bound;
            let is_in_goal_row =
                axis.frame[child.blank() % 16] / 4 == axis.frame[self.blank_home % 16] / 4;
            (children[kept], places[with_dual % BATCH]) =
                (CompressedNode { value, ..child }, kept as u8);
            with_dual += usize::from(is_within & is_in_goal_row & (value > 0));
            kept += usize::from(is_within);
        }
        for (&place, dual) in places[..with_dual].iter().zip(duals.iter_mut()) {
            *dual = self.load_dual(&children[usize::from(place)], bound);
        }
        for (&place, &(axis, entry)) in places[..with_dual].iter().zip(duals.iter()) {
            let child = &mut children[usize::from(place)];
            child.value = child.value.max(self.axes[usize::from(axis % 2)].moves(entry));
        }
        let (survivors, mut reached_goal) = (std::mem::take(&mut kept), false);
        for place in 0..survivors {
            let child = children[place];
            children[kept] = child;
            kept += usize::from(child.cost() + child.value <= bound);
        }
        for (number, child) in (first..).zip(&children[..kept]) {
            self.edge_lists.push(EdgeLists::key(child), number, stack);
            reached_goal |= child.value == 0;
        }
        nodes.truncate(first + kept);
        reached_goal
    }
}

impl Kernel for CompressedKernel {
    type Node = CompressedNode;
    type Scratch = Duals;

    fn size(&self) -> Size {
        self.estimator.geometry.size
    }

    fn edge_lists(&self) -> EdgeLists {
        edges_along_lines(self.size())
    }

    #[inline(always)]
    fn direction(&self, from: usize, to: usize) -> usize {
        let place = if from / 4 == to / 4 { to % 4 } else { to / 4 };
        place.saturating_sub(usize::from(to > from))
    }

    fn push_root(&self, problem: &Problem, lists: &mut Lists<Self>) -> Result<u32> {
        let value = self.estimator.estimate(problem)?;
        for (parent, axis) in (0..).zip(&self.axes) {
            let names =
                problem.homes().iter().map(|&home| u64::from(home) ^ self.blank_home as u64);
            let board = names.zip(axis.frame).map(|(name, cell)| name << (4 * cell)).sum();
            let (state, blank) = ((parent * VERTICAL) | 0b111, problem.blank() as u16);
            let head = Head { parent, state, depth: 0, blank };
            lists.nodes.push(CompressedNode { head, value: value.max(1), board });
        }
        Ok(value)
    }

    fn hash(&self, lists: &Lists<Self>, node: usize) -> u64 {
        crate::hash::hash([lists.nodes[node].board, lists.nodes[node].axis() as u64])
    }

    fn expand(&self, lists: &mut Lists<Self>, count: usize, bound: u32) -> Result<bool> {
        Ok(with_best_instructions(
            #[inline(always)]
            || self.expand_batch(lists, count, bound),
        ))
    }
}
