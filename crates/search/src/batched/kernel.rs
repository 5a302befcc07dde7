//! The inner loop: a batch of moves is looked up together, so that their cache misses overlap.
//!
//! This is the only unsafe code of the search. Bounds checks here cost about a third more time.
//! It rests on one invariant, which only this module and `tree` can touch: every node holds a
//! real board, with each lens's true place on it, and every edge is a legal move of a live node.
//! What the tables *contain* affects only the values, never an address.
#![allow(unsafe_code)]

use super::optics::{Eye, Layout, Optics};
use std::hint::select_unpredictable;

/// The most edges in a batch.
pub(super) const BATCH: usize = 128;

/// A board, as each lens sees it.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Node<const N: usize, const V: usize, const L: usize> {
    /// See [`pack`].
    pub places: [u64; L],
    pub parent: u32,
    /// The automaton's state, times 16, plus the set of moves that it accepts.
    pub state: u32,
    /// The sum of each view.
    pub h: [u16; V],
    pub depth: u16,
    pub blank: u8,
    /// The view with the largest sum, which is the likeliest to prune a child.
    pub lead: u8,
    /// The home of the tile on each cell; stale under the blank.
    pub tiles: [u8; N],
}

const BIT_SHIFT: u32 = 36;
const WORD_SHIFT: u32 = 43;
const VALUE_SHIFT: u32 = 62;
const MASK: u64 = (1 << BIT_SHIFT) - 1;

/// A place and its value modulo 4, which is all that decoding the next value takes.
pub(super) fn pack(place: tilepdb_table::Place, value: u32) -> u64 {
    place.mask
        | u64::from(place.bit) << BIT_SHIFT
        | u64::from(place.word) << WORD_SHIFT
        | u64::from(value % 4) << VALUE_SHIFT
}

/// A move from a node: the node's number, the blank's new cell, and the direction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Edge(pub u32);

impl Edge {
    /// Nodes are numbered below this.
    pub const NODES: usize = 1 << 24;

    #[inline(always)]
    pub fn new(node: usize, cell: usize, direction: usize) -> Edge {
        Edge((node << 8 | cell << 2 | direction) as u32)
    }

    #[inline(always)]
    pub fn node(self) -> usize {
        self.0 as usize >> 8
    }

    #[inline(always)]
    pub fn cell(self) -> usize {
        self.0 as usize >> 2 & 63
    }

    #[inline(always)]
    pub fn direction(self) -> usize {
        self.0 as usize & 3
    }
}

/// One look-up in flight.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Probe {
    /// The child's place, with the value that it has if the move lowers it.
    place: u64,
    /// The address of the table's byte.
    byte: usize,
    /// The offset of the record of the child's mask.
    record: u32,
    edge: Edge,
    /// The moves that the parent has to spare in this view.
    spare: i16,
    /// The bit in the byte.
    bit: u8,
    lens: u8,
    view: u8,
    /// The probe of the same edge in the view before.
    earlier: u8,
}

/// Room for the look-ups of one batch.
pub(super) struct Probes<const V: usize> {
    by_pass: [[Probe; BATCH]; V],
    alive: [u8; BATCH + 1],
}

impl<const V: usize> Default for Probes<V> {
    fn default() -> Self {
        Probes { by_pass: [[Probe::default(); BATCH]; V], alive: [0; BATCH + 1] }
    }
}

/// How far a search may go.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    pub bound: u32,
    /// From this depth on, the bound is two higher.
    pub ahead_from: u32,
}

/// The ends of a tree's three lists while a batch is written to them.
pub(super) struct Ends<T> {
    pub nodes: *mut T,
    pub node_count: usize,
    pub stack: *mut Edge,
    pub stack_count: usize,
    pub pruned: *mut Edge,
    pub pruned_count: usize,
}

#[inline(always)]
fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 has it. Without it the search is
    // about half as fast.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Moves the tile in one view, and starts to load the record of its new mask.
///
/// # Safety
/// `edge` is a legal move of `node`, and `view` one of the views.
#[inline(always)]
unsafe fn aim<const N: usize, const V: usize, const L: usize>(
    optics: &Optics<N, V, L>,
    node: &Node<N, V, L>,
    edge: Edge,
    view: usize,
    horizon: Horizon,
    probe: &mut Probe,
) {
    // SAFETY: cells and tiles are below N, and each tile has a lens in each view. The place is
    // real and the move legal, so the word, the slots and the new mask are in the index's range.
    unsafe {
        let tile = *node.tiles.get_unchecked(edge.cell());
        let lens = *optics.lens_of.get_unchecked(usize::from(tile)).get_unchecked(view);
        let Eye { frame, layout, .. } = optics.eyes.get_unchecked(usize::from(lens));
        let from = u32::from(*frame.get_unchecked(edge.cell()));
        let to = u32::from(*frame.get_unchecked(usize::from(node.blank)));
        std::hint::assert_unchecked(from < 64 && to < 64 && layout.low_bits < 64);
        let place = *node.places.get_unchecked(usize::from(lens));
        let mask = (place ^ 1 << from ^ 1 << to) & MASK;
        let record = *layout.low_offsets.add((mask & !(u64::MAX << layout.low_bits)) as usize)
            + *layout.high_offsets.add((mask >> layout.low_bits) as usize);
        prefetch(layout.records.add(record as usize));
        let old_slot = (place & !(u64::MAX << from)).count_ones();
        let new_slot = (mask & !(u64::MAX << to)).count_ones();
        let word = (place << 2 >> (WORD_SHIFT + 2)) as u32;
        let pair = word * layout.pairs + old_slot * layout.span + new_slot;
        let moved = (*layout.word_moves.add(pair as usize)).0;
        let bit =
            *layout.shuffles.add((moved & 0xf80 | (place >> BIT_SHIFT) as u32 & 127) as usize);
        let order = (moved >> 12) * layout.word_bits + u32::from(bit);
        let lowered = (place & 3 << VALUE_SHIFT).wrapping_sub(1 << VALUE_SHIFT);
        let depth = u32::from(node.depth);
        let bound = horizon.bound + 2 * u32::from(depth >= horizon.ahead_from);
        let spent = depth + u32::from(*node.h.get_unchecked(view));
        probe.place =
            mask | u64::from(bit) << BIT_SHIFT | u64::from(moved >> 12) << WORD_SHIFT | lowered;
        probe.byte = layout.payload.add(order as usize * layout.row_bytes).expose_provenance();
        (probe.record, probe.edge) = (record, edge);
        (probe.spare, probe.lens, probe.view) =
            (bound.wrapping_sub(spent) as i16, lens, view as u8);
    }
}

/// Finds the child's cohort, and starts to load its byte of the table.
///
/// # Safety
/// The probe was just aimed.
#[inline(always)]
unsafe fn fire<const N: usize, const V: usize, const L: usize>(
    optics: &Optics<N, V, L>,
    probe: &mut Probe,
) {
    // SAFETY: the record is that of a real mask, and the blank's new cell is free in it.
    unsafe {
        let eye = optics.eyes.get_unchecked(usize::from(probe.lens));
        let Layout { records, .. } = eye.layout;
        let [byte, shift] = *eye.nibbles.get_unchecked(probe.edge.cell());
        let record = records.add(probe.record as usize);
        let first = u32::from_le(record.cast::<u32>().read_unaligned());
        let cohort = first + (u32::from(*record.add(byte.into())).wrapping_shr(shift.into()) & 15);
        (probe.byte, probe.bit) = (probe.byte + cohort as usize / 8, cohort as u8 % 8);
        prefetch(std::ptr::with_exposed_provenance::<u8>(probe.byte));
    }
}

/// Pops `count` edges, and pushes the children within the horizon and their edges. With `KEEP`
/// the edges that fail go to the pruned list. Returns whether a child has a sum of zero.
///
/// # Safety
/// The lists keep the module's invariant; `count` is at most [`BATCH`] and the stack's length;
/// and there is room for `count` more nodes, `3 * count + 1` more edges and `count + 1` pruned.
#[inline(always)]
pub(super) unsafe fn expand<const N: usize, const V: usize, const L: usize, const KEEP: bool>(
    optics: &Optics<N, V, L>,
    probes: &mut Probes<V>,
    ends: &mut Ends<Node<N, V, L>>,
    count: usize,
    horizon: Horizon,
) -> bool {
    let views = if V <= 2 { V } else { optics.views };
    let (nodes, stack, pruned) = (ends.nodes, ends.stack, ends.pruned);
    let (mut node_count, mut pruned_count) = (ends.node_count, ends.pruned_count);
    let mut stack_count = ends.stack_count - count;
    let (all, alive) = (probes.by_pass.as_mut_ptr().cast::<Probe>(), probes.alive.as_mut_ptr());
    let (mut count, mut reached_goal) = (count, false);
    // SAFETY: each pass has at most `count` probes, all aimed and fired before they are read, and
    // the caller made room for what is written. A child is made from a real board by a legal move,
    // and its edges come from `fans`, which holds legal moves only.
    unsafe {
        for pass in 0..views {
            let these = all.add(pass * BATCH);
            for number in 0..count {
                let probe = &mut *these.add(number);
                let (edge, view) = if pass == 0 {
                    let edge = *stack.add(stack_count + number);
                    (edge, if V == 1 { 0 } else { usize::from((*nodes.add(edge.node())).lead) })
                } else {
                    probe.earlier = *alive.add(number);
                    let earlier = &*these.sub(BATCH).add(probe.earlier.into());
                    let next = usize::from(earlier.view) + 1;
                    (earlier.edge, select_unpredictable(next == views, 0, next))
                };
                aim(optics, &*nodes.add(edge.node()), edge, view, horizon, probe);
            }
            for number in 0..count {
                fire(optics, &mut *these.add(number));
            }
            let mut survivors = 0;
            for number in 0..count {
                let probe = &mut *these.add(number);
                let stored = *std::ptr::with_exposed_provenance::<u8>(probe.byte);
                let rose =
                    (u64::from(stored).wrapping_shr(probe.bit.into()) ^ probe.place >> 63) & 1;
                (probe.place, probe.bit) = (probe.place ^ rose << 63, rose as u8);
                let survives = probe.spare >= rose as i16;
                *alive.add(survivors) = number as u8;
                survivors += usize::from(survives);
                if KEEP {
                    *pruned.add(pruned_count) = probe.edge;
                    pruned_count += usize::from(!survives);
                }
            }
            count = survivors;
        }
        for number in 0..count {
            let mut probe = &*all.add((views - 1) * BATCH + usize::from(*alive.add(number)));
            let edge = probe.edge;
            let (parent, child) = (&*nodes.add(edge.node()), nodes.add(node_count));
            child.write(*parent);
            let child = &mut *child;
            let (mut lead, mut largest) = (0, 0);
            for pass in (0..views).rev() {
                let view = usize::from(probe.view);
                let h = parent.h.get_unchecked(view).wrapping_add(2 * u16::from(probe.bit));
                *child.h.get_unchecked_mut(view) = h.wrapping_sub(1);
                *child.places.get_unchecked_mut(usize::from(probe.lens)) = probe.place;
                (lead, largest) =
                    select_unpredictable(h >= largest, (probe.view, h), (lead, largest));
                if pass > 0 {
                    probe = &*all.add((pass - 1) * BATCH + usize::from(probe.earlier));
                }
            }
            reached_goal |= largest == 1;
            let state =
                *optics.next.get_unchecked(parent.state as usize >> 4 << 2 | edge.direction());
            *child.tiles.get_unchecked_mut(usize::from(parent.blank)) =
                *parent.tiles.get_unchecked(edge.cell());
            (child.parent, child.state) = (edge.node() as u32, state);
            (child.depth, child.blank, child.lead) = (parent.depth + 1, edge.cell() as u8, lead);
            prefetch(optics.next.as_ptr().add(state as usize >> 4 << 2));
            let fan = &optics.fans.get_unchecked(edge.cell())[state as usize % 16];
            let edges = fan.map(|low| low | (node_count as u32) << 8);
            stack.add(stack_count).cast::<[u32; 4]>().write(edges);
            stack_count += fan[3] as usize;
            node_count += 1;
        }
    }
    (ends.node_count, ends.stack_count, ends.pruned_count) =
        (node_count, stack_count, pruned_count);
    reached_goal
}
