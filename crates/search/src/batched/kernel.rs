//! The inner loop: a batch of moves is looked up together, so that their cache misses overlap.
//!
//! A look-up is a chain of a dozen dependent loads, too long for the processor to overlap with
//! the next. So it is cut into four short loops over the batch, each of which starts the loads that
//! the next will need.
//!
//! The unchecked reads rest on one invariant, which only this module and `tree` can touch: every
//! node holds a real board, with each lens's true place on it, and every edge is a legal move of a
//! live node. What the tables *contain* affects only values, never an address. The gain is a loop
//! with no bounds check and no branch: a node takes about half the time that `plain` needs.
#![allow(unsafe_code)]

use super::atlas::Atlas;
use super::node::{Edge, Node, Spot};
use super::optics::{Optics, Slide};
use std::hint::select_unpredictable;
use std::ptr::with_exposed_provenance;

/// The most edges in a batch.
pub(super) const BATCH: usize = 256;
/// The look-ups that are launched together. More would overflow the queue of cache misses.
const VOLLEY: usize = 32;

/// One look-up in flight.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Probe {
    /// The parent's, then the child's, apart from the value.
    spot: Spot,
    /// The offset of the record of the child's mask; then the entry's address, in bits.
    target: u64,
    edge: Edge,
    /// The offset of the move's [`Slide`], in bytes.
    slide: u32,
    shuffle: u16,
    /// The moves that the parent has to spare in this view.
    spare: i16,
    /// 1 if the move raises the table's value, 0 if it lowers it.
    rose: u8,
    /// The parent's depth.
    depth: u16,
}

/// The look-ups of half a batch. While one half waits for memory, the other is worked on.
pub(super) struct Half<const V: usize> {
    by_pass: [[Probe; BATCH / 2]; V],
    /// After each pass, the edges that are still within the bound, and the numbers of their probes.
    alive: [[(Edge, u32); BATCH / 2 + 1]; V],
    /// The length of the list that was written last.
    count: usize,
}

impl<const V: usize> Default for Half<V> {
    fn default() -> Self {
        let alive = [[Default::default(); BATCH / 2 + 1]; V];
        Half { by_pass: [[Probe::default(); BATCH / 2]; V], alive, count: 0 }
    }
}

/// The ends of a tree's three lists while a batch is written to them.
pub(super) struct Ends<T> {
    pub nodes: *mut T,
    pub node_count: usize,
    pub stack: *mut Edge,
    pub stack_count: usize,
    pub pruned: *mut (Edge, u16),
    pub pruned_count: usize,
}

#[inline(always)]
fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 has it. It is what overlaps the misses.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Step 1: finds the lens of the moving tile, in the view that the edge names.
///
/// # Safety
/// `edge` is a legal move of one of `nodes`.
#[inline(always)]
unsafe fn pick<const N: usize, const V: usize, const L: usize>(
    optics: &Optics<N, V, L>,
    nodes: *const Node<N, V, L>,
    edge: Edge,
    bound: u16,
    probe: &mut Probe,
) {
    // SAFETY: cells and tiles are below N, and each tile has a lens in each view.
    unsafe {
        let (node, view) = (&*nodes.add(edge.node()), edge.view() % V);
        let tile = *node.tiles.get_unchecked(edge.cell());
        let lens = usize::from(optics.lens_of.get_unchecked(usize::from(tile))[view]);
        (probe.spot, probe.edge, probe.depth) = (*node.spots.get_unchecked(lens), edge, node.depth);
        probe.slide = ((lens * Edge::MOVES + edge.step()) * size_of::<Slide>()) as u32;
        probe.spare = bound.wrapping_sub(node.depth).wrapping_sub(node.h[view]) as i16;
    }
}

/// Step 2: moves the tile, and starts to load the record of the new mask.
///
/// # Safety
/// The probes were just picked, from optics that have this atlas and these slides.
#[inline(always)]
unsafe fn slide(atlas: &Atlas, slides: *const Slide, probes: &mut [Probe]) {
    let (low, high) = (atlas.low_offsets.as_ptr(), atlas.high_offsets.as_ptr());
    let (records, word_moves) = (atlas.records.as_ptr(), atlas.word_moves.as_ptr());
    let (low_bits, pairs, span) = (atlas.low_bits % 32, atlas.pairs, atlas.span);
    for probe in probes {
        // SAFETY: the spot is real and the move legal, so the word, the slots and the new mask
        // are in the range of their index.
        unsafe {
            let slide = &*slides.byte_add(probe.slide as usize);
            let mask = probe.spot.mask ^ slide.cells;
            let record = *low.add((mask & !(u32::MAX << low_bits)) as usize)
                + *high.add((slide.high_origin + (mask >> low_bits)) as usize);
            prefetch(records.add(record as usize));
            let [old_slot, new_slot] = slide.before.map(|cells| (mask & cells).count_ones());
            let pair = u32::from(probe.spot.word) * pairs + old_slot * span + new_slot;
            let moved = *word_moves.add(pair as usize);
            (probe.spot.mask, probe.spot.word) = (mask, moved.word);
            (probe.shuffle, probe.target) = (moved.shuffle, record.into());
        }
    }
}

/// Step 3: finds the child's entry, and starts to load it.
///
/// # Safety
/// The probes have just been through [`slide`].
#[inline(always)]
unsafe fn aim(atlas: &Atlas, slides: *const Slide, probes: &mut [Probe]) {
    let (records, shuffles) = (atlas.records.as_ptr(), atlas.shuffles.as_ptr());
    for probe in probes {
        // SAFETY: the record is that of a real mask, and the blank's new cell is free in it.
        unsafe {
            let slide = &*slides.byte_add(probe.slide as usize);
            let record = records.add(probe.target as usize);
            let first = u32::from_le(record.cast::<u32>().read_unaligned());
            let regions = u32::from(*record.add(slide.region_byte.into()));
            let cohort = first + (regions.wrapping_shr(slide.region_shift.into()) & 15);
            let bit = *shuffles.add(usize::from(probe.shuffle) + usize::from(probe.spot.bit));
            let row = u64::from(probe.spot.word) * Spot::BITS + u64::from(bit);
            let offset = row * u64::from(slide.row_bits) + u64::from(cohort);
            (probe.spot.bit, probe.target) = (bit, slide.payload.wrapping_add(offset));
            prefetch(with_exposed_provenance::<u8>((probe.target / 8) as usize));
        }
    }
}

impl<const V: usize> Half<V> {
    /// Steps 1 to 3, for the edges of one pass.
    ///
    /// # Safety
    /// `edges` gives `self.count` legal moves of `nodes`, and that is at most half a batch.
    #[inline(always)]
    unsafe fn launch<const N: usize, const L: usize>(
        &mut self,
        pass: usize,
        edges: impl Fn(&[(Edge, u32)], usize) -> Edge,
        optics: &Optics<N, V, L>,
        nodes: *const Node<N, V, L>,
        bound: u16,
    ) {
        // SAFETY: the probes go through the steps in order.
        unsafe {
            let probes = self.by_pass[pass].get_unchecked_mut(..self.count);
            let before = &self.alive[pass.saturating_sub(1)];
            for (first, probes) in (0..).step_by(VOLLEY).zip(probes.chunks_mut(VOLLEY)) {
                for (number, probe) in probes.iter_mut().enumerate() {
                    pick(optics, nodes, edges(before, first + number), bound, probe);
                }
                slide(&optics.atlas, optics.slides.as_ptr(), probes);
                aim(&optics.atlas, optics.slides.as_ptr(), probes);
            }
        }
    }

    /// Step 4: reads the entries of a pass, and lists the edges that stay within the bound.
    ///
    /// # Safety
    /// The pass was just launched. With `KEEP` there is room for one more pruned edge than it has.
    #[inline(always)]
    unsafe fn sift<T, const KEEP: bool>(&mut self, pass: usize, ends: &mut Ends<T>) {
        let (mut count, pruned, mut pruned_count) = (0, ends.pruned, ends.pruned_count);
        // SAFETY: each target is the address of an entry of a table that the optics keep open.
        unsafe {
            for (number, probe) in (0..).zip(self.by_pass[pass].get_unchecked_mut(..self.count)) {
                let byte = *with_exposed_provenance::<u8>((probe.target / 8) as usize);
                let stored = u32::from(byte) >> (probe.target % 8);
                probe.rose = ((stored ^ u32::from(probe.spot.below) >> 1) & 1) as u8;
                let survives = probe.spare >= probe.rose.into();
                *self.alive[pass].get_unchecked_mut(count) = (probe.edge, number);
                count += usize::from(survives);
                if KEEP {
                    *pruned.add(pruned_count) = (probe.edge, probe.depth);
                    pruned_count += usize::from(!survives);
                }
            }
        }
        (self.count, ends.pruned_count) = (count, pruned_count);
    }

    /// Pushes the children that passed in every view, and their edges. Returns the lowest
    /// heuristic value among them.
    ///
    /// # Safety
    /// The last pass was just sifted, and there is room for the children and four edges each.
    #[inline(always)]
    unsafe fn bear<const N: usize, const L: usize>(
        &self,
        views: usize,
        optics: &Optics<N, V, L>,
        ends: &mut Ends<Node<N, V, L>>,
    ) -> u16 {
        let (next, nodes, stack) = (optics.atlas.next.as_ptr(), ends.nodes, ends.stack);
        let (mut node_count, mut stack_count) = (ends.node_count, ends.stack_count);
        let mut lowest = u16::MAX;
        // SAFETY: a child is made from a real board by a legal move, and its edges come from
        // `fans`, which holds legal moves only.
        unsafe {
            for &(edge, mut number) in self.alive[views - 1].get_unchecked(..self.count) {
                let (parent, child) = (nodes.add(edge.node()), nodes.add(node_count));
                child.cast::<u8>().copy_from_nonoverlapping(parent.cast(), size_of_val(&*parent));
                let (parent, child) = (&*parent, &mut *child);
                let (mut lead, mut largest) = (0, 0);
                for pass in (0..views).rev() {
                    let probe = self.by_pass[pass].get_unchecked(number as usize);
                    let (view, change) = (probe.edge.view() % V, 2 * probe.rose as i8 - 1);
                    let lens = probe.slide as usize / (Edge::MOVES * size_of::<Slide>());
                    let spot = child.spots.get_unchecked_mut(lens);
                    *spot = probe.spot;
                    spot.below = probe.spot.below.wrapping_add_signed(change);
                    let h = parent.h[view].wrapping_add_signed(change.into());
                    child.h[view] = h;
                    (lead, largest) =
                        select_unpredictable(h >= largest, (view, h), (lead, largest));
                    if pass > 0 {
                        number = self.alive[pass - 1].get_unchecked(number as usize).1;
                    }
                }
                lowest = lowest.min(largest);
                let state = *next.add(parent.state as usize >> 4 << 2 | edge.direction());
                prefetch(next.add(state as usize >> 4 << 2));
                *child.tiles.get_unchecked_mut(usize::from(parent.blank)) =
                    *parent.tiles.get_unchecked(edge.cell());
                (child.parent, child.state) = (edge.node() as u32, state);
                (child.depth, child.blank) = (parent.depth + 1, edge.cell() as u8);
                let fan = &optics.fans.get_unchecked(edge.cell())[state as usize % 16];
                let from_child = Edge::new(node_count, lead, 0, 0).0;
                stack.add(stack_count).cast::<[u32; 4]>().write(fan.map(|step| step | from_child));
                stack_count += fan[3] as usize;
                node_count += 1;
            }
        }
        (ends.node_count, ends.stack_count) = (node_count, stack_count);
        lowest
    }
}

/// Pops `count` edges, and pushes the children within the bound and their edges. With `KEEP`
/// the edges that fail go to the pruned list. Returns whether a child has a sum of zero.
///
/// # Safety
/// The lists keep the module's invariant; `count` is at most [`BATCH`] and the stack's length;
/// and there is room for `count` more nodes, `3 * count + 1` more edges and `count + 1` pruned.
#[inline(always)]
pub(super) unsafe fn expand<const N: usize, const V: usize, const L: usize, const KEEP: bool>(
    optics: &Optics<N, V, L>,
    halves: &mut [Half<V>; 2],
    ends: &mut Ends<Node<N, V, L>>,
    count: usize,
    bound: u16,
) -> bool {
    let views = if V <= 2 { V } else { optics.views.min(V) };
    let mut lowest = u16::MAX;
    ends.stack_count -= count;
    // SAFETY: each half has its share of the popped edges, and goes through the passes in order.
    unsafe {
        let mut popped = ends.stack.add(ends.stack_count);
        for (half, count) in halves.iter_mut().zip([count / 2, count.div_ceil(2)]) {
            half.count = count;
            half.launch(0, |_, number| *popped.add(number), optics, ends.nodes, bound);
            popped = popped.add(count);
        }
        for pass in 1..views {
            for half in halves.iter_mut() {
                half.sift::<_, KEEP>(pass - 1, ends);
                let survivor = |alive: &[(Edge, u32)], number: usize| {
                    alive.get_unchecked(number).0.in_next_view::<V>(views)
                };
                half.launch(pass, survivor, optics, ends.nodes, bound);
            }
        }
        for half in halves {
            half.sift::<_, KEEP>(views - 1, ends);
            lowest = lowest.min(half.bear(views, optics, ends));
        }
    }
    lowest == 0
}
