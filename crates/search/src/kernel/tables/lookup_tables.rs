//! What the inner loop reads of one heuristic: every move as each pattern sees it.
//!
//! Invariant: in each view every tile belongs to exactly one pattern.

use super::Views;
use super::index_tables::{IndexTables, Origin};
use super::node::{AbstractState, ScalarNode};
use crate::Result;
use crate::heuristic::{Estimator, PatternView, values_at};
use crate::kernel::{Edge, EdgeLists, Head};
use std::array::from_fn;
use std::sync::Arc;
use tilepdb_puzzle::{Move, Problem, Size, neighbour};
use tilepdb_table::Kind;
use tilepdb_table::grid::cells_of;
use tilepdb_table::residual::Base;

/// One move of one pattern's tile, in the table's frame.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Slide {
    /// The table's address in bits, minus the offsets of its first word and mask in the joined indexes.
    pub payload: u64,
    /// The two cells.
    pub cells: u32,
    /// The other cells before the tile's old cell, and before its new one; none if it
    /// stays in its row.
    pub before: [u32; 2],
    pub high_origin: u32,
    /// A zero-aware table has a row for each order, and a classic one a row for each mask.
    pub row_bits: u32,
    /// Where a mask's record has the region of the blank's new cell.
    pub region_byte: u8,
    pub region_shift: u8,
    pub base: Base,
}

/// The edges of a node, as node 0 would have them: up to three, and in the last place their number.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Successors([u32; 4]);

impl Successors {
    pub(super) fn new(edges: &[Edge], view: impl Fn(Edge) -> usize) -> Successors {
        let mut list = [0, 0, 0, edges.len().min(3) as u32];
        for (item, &edge) in list[..3].iter_mut().zip(edges) {
            *item = Edge::new(0, view(edge), edge.cell(), edge.direction()).0;
        }
        Successors(list)
    }
    /// Pushes the edges, with the node and the view of `from_child`.
    ///
    /// # Safety
    /// The stack has room for four edges at `top`.
    #[inline(always)]
    pub unsafe fn push(&self, from_child: u32, stack: *mut Edge, top: &mut usize) {
        // SAFETY: the caller's promise. Writing all four, however many count, spares a branch.
        unsafe { stack.add(*top).cast::<[u32; 4]>().write(self.0.map(|edge| edge | from_child)) };
        *top += self.0[3] as usize;
    }
}

/// At most `V` views and `P` patterns in all, on a board of at most `N` cells.
pub struct LookupTables<const N: usize, const V: usize, const P: usize> {
    pub(super) index_tables: Arc<IndexTables>,
    /// By pattern and [`Edge::cell_and_direction`].
    pub(super) slides: Vec<Slide>,
    /// By tile and view.
    pub pattern_of: [[u8; V]; N],
    /// By the blank's cell, a set of moves, and whether there are two views with equal sums.
    pub(super) successors: [[[Successors; 2]; 16]; N],
    pub views: usize,
    /// The number of each view's first pattern, and then of none.
    pub(super) view_starts: Vec<usize>,
    pub kind: Kind,
    pub size: Size,
    pub(super) other_terms: Option<Arc<Estimator>>,
    /// Each with its view. They also keep open the tables that `slides` points into.
    pub(super) patterns: Vec<(usize, PatternView, Origin)>,
}

impl<const N: usize, const V: usize, const P: usize> LookupTables<N, V, P> {
    /// `None` unless the views fit, and each shares out all the cells but `blank_home`.
    pub fn new(all: &Views, index_tables: &Arc<IndexTables>) -> Option<Self> {
        let Views { size, blank_home, patterns: ref views, ref other_terms } = *all;
        const { assert!(N <= Edge::CELLS && V <= 16 && P <= 256) };
        let right_views = if V <= 2 { views.len() == V } else { (1..=V).contains(&views.len()) };
        let tiles = Vec::from_iter((0..size.cells()).filter(|&cell| cell != blank_home));
        let is_partition = |view: &Vec<PatternView>| {
            let mut cells =
                Vec::from_iter(view.iter().flat_map(|pattern| cells_of(pattern.pattern())));
            cells.sort_unstable();
            cells == tiles
        };
        let fits = size.cells() <= N
            && N <= all.kind().max_cells()
            && views.iter().map(Vec::len).sum::<usize>() <= P;
        if !(fits && right_views && views.iter().all(is_partition)) {
            return None;
        }
        let (mut patterns, mut slides, mut pattern_of) = (Vec::new(), Vec::new(), [[0; V]; N]);
        for (view, of_view) in views.iter().enumerate() {
            for pattern in of_view {
                let origin = index_tables.origin(pattern.table().index())?;
                cells_of(pattern.pattern())
                    .for_each(|tile| pattern_of[tile][view] = patterns.len() as u8);
                let steps = (0..Edge::MOVES).map(|step| Edge(step as u32));
                slides.extend(
                    steps.map(|edge| slide(size, pattern, origin, edge).unwrap_or_default()),
                );
                patterns.push((view, pattern.clone(), origin));
            }
        }
        // When two views have equal sums, the first pass takes the one in which the move is more often
        // horizontal, and so finds its entry beside the parent's.
        let nearer_by_step: [usize; Edge::MOVES] = from_fn(|step| {
            let far = |&view: &usize| {
                let slide =
                    |&tile: &usize| usize::from(pattern_of[tile][view]) * Edge::MOVES + step;
                tiles.iter().filter(|tile| slides[slide(tile)].before != [0; 2]).count()
            };
            (0..views.len()).min_by_key(far).unwrap_or_default()
        });
        let nearer = |edge: Edge| nearer_by_step[edge.cell_and_direction()];
        let edge_lists = EdgeLists::new(size);
        let successors = from_fn(|cell| {
            let edges = |moves: usize| edge_lists.of((cell % size.cells() * 16 + moves) as u32);
            from_fn(|moves| {
                [Successors::new(edges(moves), |_| 0), Successors::new(edges(moves), nearer)]
            })
        });
        let (index_tables, views) = (index_tables.clone(), views.len());
        let view_starts =
            Vec::from_iter((0..=views).map(|view| patterns.partition_point(|it| it.0 < view)));
        Some(Self {
            index_tables,
            slides,
            pattern_of,
            successors,
            views,
            view_starts,
            kind: all.kind(),
            size,
            other_terms: other_terms.clone(),
            patterns,
        })
    }

    /// The node of a problem of the size and the blank's home that the tables were made for.
    pub(super) fn root(&self, problem: &Problem) -> Result<ScalarNode<N, V, P>> {
        assert!(problem.size() == self.size, "the problem has another size");
        assert!(self.patterns.iter().all(|it| it.1.pattern() >> problem.blank_home() & 1 == 0));
        let (homes, mut states, mut sums) =
            (problem.homes(), [AbstractState::default(); P], [0; V]);
        let mut places = Vec::with_capacity(self.patterns.len());
        for ((_, pattern, origin), state) in self.patterns.iter().zip(&mut states) {
            let place = pattern.place(homes);
            let word = origin.word + place.word as u16;
            *state = AbstractState { mask: place.mask as u32, word, bit: place.bit, below: 0 };
            places.push((pattern, place));
        }
        let values = match self.kind == Kind::Classic {
            true => places.iter().map(|(pattern, place)| pattern.classic_value(*place)).collect(),
            false => values_at(&places, problem.blank())?,
        };
        let entries = self.patterns.iter().zip(&mut states).zip(places.iter().zip(values));
        for (((view, ..), state), (&(pattern, place), value)) in entries {
            if self.kind == Kind::Residual {
                let code = pattern.entry(place, problem.blank()).code();
                state.mask |= pattern.base.least_moves(value, code) << AbstractState::LEAST_MOVES;
            }
            state.below = (value as u8).wrapping_sub(1);
            sums[*view] += value as u16;
        }
        let (blank, tiles) = (problem.blank() as u16, from_fn(|c| homes[c % homes.len()] as u8));
        let head = Head { parent: 0, state: self.index_tables.transitions.start, depth: 0, blank };
        Ok(ScalarNode { states, head, sums, tiles })
    }
}

fn slide(size: Size, pattern: &PatternView, origin: Origin, edge: Edge) -> Option<Slide> {
    let cell = Some(edge.cell()).filter(|&cell| cell < size.cells())?;
    let blank = neighbour(size, cell, Move::ALL[edge.direction()].opposite())?;
    let (from, to, index) = (pattern.turn(cell), pattern.turn(blank), pattern.table().index());
    let (cells, payload) =
        (1 << from | 1 << to, pattern.table().payload().as_ptr().expose_provenance());
    let first_order = u64::from(origin.word) * AbstractState::BITS;
    let (row_bits, first_bit) = match pattern.table().key().kind() {
        kind @ (Kind::ZeroAware | Kind::Residual) => {
            let row_bits = (8 * index.row_bytes() as u64) << kind.entry_shift();
            (row_bits, first_order * row_bits)
        }
        Kind::Classic => {
            let orders = index.orders_count() as u64;
            (8 * orders, 8 * (u64::from(origin.record) * orders + first_order))
        }
    };
    let domino = index.cohorts().dominoes[from];
    let counted = if from.abs_diff(to) == 1 { 0 } else { !cells };
    Some(Slide {
        payload: (8 * payload as u64).wrapping_sub(first_bit),
        cells,
        before: [from, to].map(|cell| !(u32::MAX << cell) & counted),
        high_origin: origin.high,
        row_bits: row_bits as u32,
        region_byte: 4 + domino / 2,
        region_shift: domino % 2 * 4,
        base: pattern.base,
    })
}
