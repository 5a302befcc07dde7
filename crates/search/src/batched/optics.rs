//! What the inner loop reads: the lenses, the automaton and the board's moves, laid out flat.
//!
//! Invariant: in each view every tile belongs to exactly one lens.
#![allow(unsafe_code)]

use super::kernel::{Edge, Node, pack};
use crate::{Lens, SearchError};
use std::array::from_fn;
use tilepdb_puzzle::{Move, Problem, Size, neighbour};
use tilepdb_table::Automaton;
use tilepdb_table::grid::cells_of;
use tilepdb_table::orders::WordMove;

/// A table and its index as bare addresses.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Layout {
    pub low_offsets: *const u32,
    pub high_offsets: *const u32,
    pub records: *const u8,
    pub word_moves: *const WordMove,
    pub shuffles: *const u8,
    pub payload: *const u8,
    pub row_bytes: usize,
    pub low_bits: u32,
    pub pairs: u32,
    pub span: u32,
    pub word_bits: u32,
}

// SAFETY: the addresses are only read, and point into tables that the same `Optics` keeps alive.
// Slices would put their lengths between the hot fields and double the size of an `Eye`.
unsafe impl Send for Layout {}
// SAFETY: as for `Send`.
unsafe impl Sync for Layout {}

/// One lens.
#[derive(Clone, Copy)]
#[repr(C, align(128))]
pub(super) struct Eye<const N: usize> {
    pub layout: Layout,
    /// Each cell in the table's frame.
    pub frame: [u8; N],
    /// For each cell, the byte of a mask's record that has its region, and the shift in that byte.
    pub nibbles: [[u8; 2]; N],
}

/// At most `V` views and `L` lenses in all, on a board of at most `N` cells.
pub(super) struct Optics<const N: usize, const V: usize, const L: usize> {
    pub eyes: [Eye<N>; L],
    /// By tile and view.
    pub lens_of: [[u8; V]; N],
    /// By the blank's cell and a set of moves: up to three legal edges of node 0, then their count.
    pub fans: [[[u32; 4]; 16]; N],
    /// By state and direction, as `Node::state` holds it.
    pub next: Vec<u32>,
    pub views: usize,
    pub size: Size,
    start_accepts: u32,
    lenses: Vec<(usize, Lens)>,
}

impl<const N: usize, const V: usize, const L: usize> Optics<N, V, L> {
    /// `None` unless the views fit, and each shares out all the cells but `blank_home`.
    pub fn new(
        size: Size,
        blank_home: usize,
        views: &[Vec<Lens>],
        automaton: &Automaton,
    ) -> Option<Self> {
        let numbered = views.iter().enumerate();
        let lenses =
            Vec::from_iter(numbered.flat_map(|(v, view)| view.iter().map(move |l| (v, l.clone()))));
        let right_views = if V <= 2 { views.len() == V } else { (1..=V).contains(&views.len()) };
        let tiles = Vec::from_iter((0..size.cells()).filter(|&cell| cell != blank_home));
        let is_partition = |view: &Vec<Lens>| {
            let mut cells = Vec::from_iter(view.iter().flat_map(|lens| cells_of(lens.pattern())));
            cells.sort_unstable();
            cells == tiles && view.iter().all(|lens| lens.is_zero_aware_on(size))
        };
        let rows = automaton.transitions();
        let fits = size.cells() <= N && lenses.len() <= L && rows.len() < 1 << 28;
        if !(fits && right_views && views.iter().all(is_partition)) {
            return None;
        }
        let mut lens_of = [[0; V]; N];
        for (number, (view, lens)) in (0..).zip(&lenses) {
            cells_of(lens.pattern()).for_each(|tile| lens_of[tile][*view] = number);
        }
        let accepts = |state: u32| {
            (0..4)
                .map(|d| u32::from(rows[state as usize][d] != Automaton::REJECT) << d)
                .sum::<u32>()
        };
        // Leaving out the move back, whatever the automaton says, keeps a fan to three edges.
        let next = rows.iter().flat_map(|row| {
            Move::ALL.map(|step| match row[step as usize] {
                Automaton::REJECT => 0,
                state => state << 4 | accepts(state) & !(1 << step.opposite() as u32),
            })
        });
        Some(Optics {
            eyes: from_fn(|number| eye(&lenses[number % lenses.len()].1, size)),
            lens_of,
            fans: from_fn(|cell| from_fn(|moves| fan(size, cell % size.cells(), moves))),
            next: next.collect(),
            views: views.len(),
            size,
            start_accepts: accepts(Automaton::START),
            lenses,
        })
    }

    /// The node of a problem of the size and the blank's home that these optics were made for.
    pub fn root(&self, problem: &Problem) -> Result<Node<N, V, L>, SearchError> {
        let homes = problem.homes();
        let owned = self.lenses.iter().any(|(_, l)| l.pattern() >> problem.blank_home() & 1 == 1);
        assert!(problem.size() == self.size && !owned, "the problem has another goal");
        let (mut places, mut h) = ([0; L], [0; V]);
        for ((view, lens), packed) in self.lenses.iter().zip(&mut places) {
            let place = lens.place(homes);
            let value = lens.zero_aware_value(place, problem.blank())?;
            *packed = pack(place, value);
            h[*view] += value as u16;
        }
        Ok(Node {
            places,
            parent: 0,
            state: Automaton::START << 4 | self.start_accepts,
            h,
            depth: 0,
            blank: problem.blank() as u8,
            lead: (0..self.views).max_by_key(|&view| h[view]).unwrap_or_default() as u8,
            tiles: from_fn(|cell| homes[cell % homes.len()] as u8),
        })
    }

    /// The edge of a node in some direction, if the board and the automaton allow it.
    pub fn edge(&self, number: usize, node: &Node<N, V, L>, step: Move) -> Option<Edge> {
        let cell = neighbour(self.size, node.blank.into(), step)?;
        (node.state >> step as u32 & 1 == 1).then_some(Edge::new(number, cell, step as usize))
    }
}

fn eye<const N: usize>(lens: &Lens, size: Size) -> Eye<N> {
    let index = lens.table().index();
    let (records, orders) = (index.cohorts().records(), index.orders());
    let frame: [u8; N] = from_fn(|cell| lens.turn(cell % size.cells()) as u8);
    let dominoes = frame.map(|cell| records.dominoes[usize::from(cell)]);
    let layout = Layout {
        low_offsets: records.low_offsets.as_ptr(),
        high_offsets: records.high_offsets.as_ptr(),
        records: records.bytes.as_ptr(),
        word_moves: orders.word_moves().as_ptr(),
        shuffles: orders.shuffles().as_flattened().as_ptr(),
        payload: lens.table().payload()[..index.zero_aware_bytes()].as_ptr(),
        row_bytes: index.row_bytes(),
        low_bits: records.low_bits as u32,
        pairs: orders.pairs() as u32,
        span: orders.span() as u32,
        word_bits: orders.bits() as u32,
    };
    Eye { layout, frame, nibbles: dominoes.map(|domino| [4 + domino / 2, domino % 2 * 4]) }
}

fn fan(size: Size, blank: usize, moves: usize) -> [u32; 4] {
    let mut fan = [0; 4];
    let wanted = Move::ALL.into_iter().filter(|&step| moves >> step as usize & 1 == 1);
    for (step, cell) in wanted.filter_map(|s| Some((s, neighbour(size, blank, s)?))).take(3) {
        fan[fan[3] as usize] = Edge::new(0, cell, step as usize).0;
        fan[3] += 1;
    }
    fan
}
