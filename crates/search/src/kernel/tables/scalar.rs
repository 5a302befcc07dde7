//! The table kernel for any processor, one move at a time. The parent module explains the steps.
//!
//! A look-up is a chain of a dozen dependent loads, too long for the processor to overlap with
//! the next. So each step is a short loop with no branch, which starts the loads of the next step.

use super::index_tables::IndexTables;
use super::lookup_tables::{LookupTables, Slide};
use super::node::{AbstractState, ScalarNode};
use super::other_terms::OtherTerms;
use super::{Ends, with_ends};
use crate::Result;
use crate::heuristic::Estimator;
use crate::kernel::{BATCH, Edge, Kernel, Lists, Node};
use std::hint::select_unpredictable;
use std::ptr::with_exposed_provenance;
use tilepdb_platform::cpu::{prefetch, with_best_instructions};
use tilepdb_puzzle::{Problem, Size};
use tilepdb_table::Kind;
use tilepdb_table::residual::TOP_CODE;

/// The look-ups that are started together. More would overflow the queue of cache misses.
const PREFETCH_GROUP: usize = 32;

/// One look-up in flight.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Probe {
    /// The parent's, then the child's, apart from the value.
    state: AbstractState,
    /// The offset of the record of the child's mask; then the entry's address, in bits.
    target: u64,
    edge: Edge,
    /// The offset of the move's [`Slide`], in bytes.
    slide: u32,
    shuffle: u16,
    /// The bound minus the parent's depth and its sum in this view, and minus the penalties of the patterns that
    /// stay. It is even.
    spare: i16,
    /// Half of what the move adds to f: 1 if it raises the table's value by one, and 0 if it lowers it by one.
    half_rise: i8,
}

/// The look-ups of half a batch. While one half waits for memory, the other is worked on.
pub struct Half<const V: usize> {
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

/// The moves that the bound leaves to a child of this node.
#[inline(always)]
fn moves_left(bound: u16, parent: &impl Node) -> u32 {
    bound.wrapping_sub(parent.head().depth + 1).into()
}

/// Step 1, first part: finds the pattern of the moving tile, in the view that the edge names.
///
/// # Safety
/// `edge` is a legal move of one of `nodes`.
#[inline(always)]
unsafe fn find_pattern<const RESIDUAL: bool, const N: usize, const V: usize, const P: usize>(
    lookup: &LookupTables<N, V, P>,
    nodes: *const ScalarNode<N, V, P>,
    edge: Edge,
    bound: u16,
    probe: &mut Probe,
) {
    // SAFETY: cells and tiles are below N, and each tile has a pattern in each view.
    unsafe {
        let (node, view) = (&*nodes.add(edge.node()), edge.view() % V);
        let tile = *node.tiles.get_unchecked(edge.cell());
        let pattern = usize::from(lookup.pattern_of.get_unchecked(usize::from(tile))[view]);
        (probe.state, probe.edge) = (*node.states.get_unchecked(pattern), edge);
        probe.slide =
            ((pattern * Edge::MOVES + edge.cell_and_direction()) * size_of::<Slide>()) as u32;
        probe.spare = bound.wrapping_sub(node.head.depth).wrapping_sub(node.sums[view]) as i16;
        if RESIDUAL {
            probe.state = probe.state.without_least_moves::<N>();
            let left = moves_left(bound, node);
            for other in lookup.view_starts[view]..lookup.view_starts[view + 1] {
                let least = node.states.get_unchecked(other).mask >> AbstractState::LEAST_MOVES;
                probe.spare -= 2 * i16::from((other != pattern) & (least > left));
            }
        }
    }
}

/// Step 1, second part: moves the tile, and starts to load the record of the new mask if `LOADS_RECORD`.
///
/// # Safety
/// The probes have just been through [`find_pattern`], with these index tables and slides.
#[inline(always)]
unsafe fn slide<const LOADS_RECORD: bool>(
    index_tables: &IndexTables,
    slides: *const Slide,
    probes: &mut [Probe],
) {
    let (low, high) = (index_tables.low_offsets.as_ptr(), index_tables.high_offsets.as_ptr());
    let (records, word_moves) = (index_tables.records.as_ptr(), index_tables.word_moves.as_ptr());
    let (low_bits, strides) = (index_tables.low_bits % 32, index_tables.strides);
    for probe in probes {
        // SAFETY: the state is real and the move legal, so the word, the slots and the new mask
        // are in the range of their index.
        unsafe {
            let slide = &*slides.byte_add(probe.slide as usize);
            let mask = probe.state.mask ^ slide.cells;
            let record = *low.add((mask & !(u32::MAX << low_bits)) as usize)
                + *high.add((slide.high_origin + (mask >> low_bits)) as usize);
            if LOADS_RECORD {
                prefetch(records.add(record as usize));
            }
            let [old_slot, new_slot] = slide.before.map(|cells| (mask & cells).count_ones());
            let pair = old_slot * strides[0] + new_slot * strides[1] + u32::from(probe.state.word);
            let moved = *word_moves.add(pair as usize);
            (probe.state.mask, probe.state.word) = (mask, moved.word);
            (probe.shuffle, probe.target) = (moved.shuffle, record.into());
        }
    }
}

/// Steps 2 and 3: finds the child's entry, and starts to load it.
///
/// # Safety
/// The probes have just been through [`slide`].
#[inline(always)]
unsafe fn rank(
    index_tables: &IndexTables,
    slides: *const Slide,
    entry_shift: u32,
    probes: &mut [Probe],
) {
    let (records, shuffles) = (index_tables.records.as_ptr(), index_tables.shuffles.as_ptr());
    for probe in probes {
        // SAFETY: the record is that of a real mask, and the blank's new cell is free in it.
        unsafe {
            let slide = &*slides.byte_add(probe.slide as usize);
            let record = records.add(probe.target as usize);
            let first = u32::from_le(record.cast::<u32>().read_unaligned());
            let regions = u32::from(*record.add(slide.region_byte.into()));
            let cohort = first + (regions.wrapping_shr(slide.region_shift.into()) & 15);
            let bit = *shuffles.add(usize::from(probe.shuffle) + usize::from(probe.state.bit));
            let row = u64::from(probe.state.word) * AbstractState::BITS + u64::from(bit);
            let offset = row * u64::from(slide.row_bits) + u64::from(cohort << entry_shift);
            (probe.state.bit, probe.target) = (bit, slide.payload.wrapping_add(offset));
            prefetch(with_exposed_provenance::<u8>((probe.target / 8) as usize));
        }
    }
}

/// The same for classic tables, in which the number of the mask's record is the entry's row.
///
/// # Safety
/// The probes have just been through [`slide`].
#[inline(always)]
unsafe fn rank_classic(index_tables: &IndexTables, slides: *const Slide, probes: &mut [Probe]) {
    let shuffles = index_tables.shuffles.as_ptr();
    for probe in probes {
        // SAFETY: the slide and the shuffle are those of a legal move.
        unsafe {
            let slide = &*slides.byte_add(probe.slide as usize);
            let bit = *shuffles.add(usize::from(probe.shuffle) + usize::from(probe.state.bit));
            let order = u64::from(probe.state.word) * AbstractState::BITS + u64::from(bit);
            let row = (probe.target * index_tables.record_reciprocal) >> 32;
            let offset = row * u64::from(slide.row_bits) + 8 * order;
            (probe.state.bit, probe.target) = (bit, slide.payload.wrapping_add(offset));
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
    unsafe fn start_pass<const RESIDUAL: bool, const N: usize, const P: usize>(
        &mut self,
        pass: usize,
        edges: impl Fn(&[(Edge, u32)], usize) -> Edge,
        lookup: &LookupTables<N, V, P>,
        nodes: *const ScalarNode<N, V, P>,
        bound: u16,
    ) {
        // SAFETY: the probes go through the steps in order.
        unsafe {
            let probes = self.by_pass[pass].get_unchecked_mut(..self.count);
            let before = &self.alive[pass.saturating_sub(1)];
            for (first, probes) in
                (0..).step_by(PREFETCH_GROUP).zip(probes.chunks_mut(PREFETCH_GROUP))
            {
                for (number, probe) in probes.iter_mut().enumerate() {
                    find_pattern::<RESIDUAL, N, V, P>(
                        lookup,
                        nodes,
                        edges(before, first + number),
                        bound,
                        probe,
                    );
                }
                let (index_tables, slides) = (&*lookup.index_tables, lookup.slides.as_ptr());
                if lookup.kind == Kind::Classic {
                    slide::<false>(index_tables, slides, probes);
                    rank_classic(index_tables, slides, probes);
                } else {
                    slide::<true>(index_tables, slides, probes);
                    rank(
                        index_tables,
                        slides,
                        if RESIDUAL { Kind::Residual } else { Kind::ZeroAware }.entry_shift(),
                        probes,
                    );
                }
            }
        }
    }

    /// Step 4: reads the entries of a pass, and lists the edges that stay within the bound.
    ///
    /// # Safety
    /// The pass was just started.
    #[inline(always)]
    unsafe fn prune<const RESIDUAL: bool, const N: usize, const P: usize>(
        &mut self,
        pass: usize,
        lookup: &LookupTables<N, V, P>,
        nodes: *const ScalarNode<N, V, P>,
        bound: u16,
    ) {
        let (mut count, kind) = (0, lookup.kind);
        // SAFETY: each target is the address of an entry of a table that the look-up tables keep open.
        unsafe {
            for (number, probe) in (0..).zip(self.by_pass[pass].get_unchecked_mut(..self.count)) {
                let byte = *with_exposed_provenance::<u8>((probe.target / 8) as usize);
                probe.half_rise = match kind == Kind::Classic {
                    true => {
                        ((i16::from(byte) - i16::from(probe.state.below.wrapping_add(1)) + 1) >> 1)
                            as i8
                    }
                    false => ((byte >> (probe.target % 8) ^ probe.state.below >> 1) & 1) as i8,
                };
                if RESIDUAL {
                    let value = probe.state.below.wrapping_add(2 * probe.half_rise as u8);
                    let code = u32::from(byte >> (probe.target % 8) >> 1) & TOP_CODE;
                    let base = (*lookup.slides.as_ptr().byte_add(probe.slide as usize)).base;
                    let least = base.least_moves(value.into(), code);
                    probe.state.mask |= least << AbstractState::LEAST_MOVES;
                    probe.spare -=
                        2 * i16::from(least > moves_left(bound, &*nodes.add(probe.edge.node())));
                }
                let survives = probe.spare >= 2 * i16::from(probe.half_rise);
                *self.alive[pass].get_unchecked_mut(count) = (probe.edge, number);
                count += usize::from(survives);
            }
        }
        self.count = count;
    }

    /// Pushes the children that passed in every view, and their edges. Returns the lowest
    /// sum among them.
    ///
    /// # Safety
    /// The last pass was just pruned, and there is room for the children, three edges each, and the spill.
    #[inline(always)]
    unsafe fn push_children<const N: usize, const P: usize>(
        &self,
        views: usize,
        lookup: &LookupTables<N, V, P>,
        ends: &mut Ends<ScalarNode<N, V, P>>,
    ) -> u16 {
        let (next, nodes, stack) =
            (lookup.index_tables.transitions.next.as_ptr(), ends.nodes, ends.stack);
        let (mut node_count, mut stack_count) = (ends.node_count, ends.stack_count);
        let mut lowest = u16::MAX;
        // SAFETY: a child is made from a real board by a legal move, and its edges come from
        // `successors`, which holds legal moves only.
        unsafe {
            for &(edge, mut number) in self.alive[views - 1].get_unchecked(..self.count) {
                let (parent, child) = (nodes.add(edge.node()), nodes.add(node_count));
                child.cast::<u8>().copy_from_nonoverlapping(parent.cast(), size_of_val(&*parent));
                let (parent, child) = (&*parent, &mut *child);
                let (mut lead, mut largest) = (0, 0);
                for pass in (0..views).rev() {
                    let probe = self.by_pass[pass].get_unchecked(number as usize);
                    let (view, change) =
                        (probe.edge.view() % V, 2 * i16::from(probe.half_rise) - 1);
                    let pattern = probe.slide as usize / (Edge::MOVES * size_of::<Slide>());
                    let state = child.states.get_unchecked_mut(pattern);
                    *state = probe.state;
                    state.below = probe.state.below.wrapping_add(change as u8);
                    let h = parent.sums[view].wrapping_add_signed(change);
                    child.sums[view] = h;
                    (lead, largest) =
                        select_unpredictable(h >= largest, (view, h), (lead, largest));
                    lowest = lowest.min(h);
                    if pass > 0 {
                        number = self.alive[pass - 1].get_unchecked(number as usize).1;
                    }
                }
                let tied = V == 2 && child.sums[0] == child.sums[V - 1];
                let (old, new) = (&parent.head, &mut child.head);
                let state = *next.add(old.state as usize >> 4 << 2 | edge.direction());
                prefetch(next.add(state as usize >> 4 << 2));
                *child.tiles.get_unchecked_mut(usize::from(old.blank)) =
                    *parent.tiles.get_unchecked(edge.cell());
                (new.parent, new.state) = (edge.node() as u32, state);
                (new.depth, new.blank) = (old.depth + 1, edge.cell() as u16);
                let successors = &lookup.successors.get_unchecked(edge.cell())[state as usize % 16];
                let from_child = Edge::new(node_count, select_unpredictable(tied, 0, lead), 0, 0);
                successors[usize::from(tied)].push(from_child.0, stack, &mut stack_count);
                node_count += 1;
            }
        }
        (ends.node_count, ends.stack_count) = (node_count, stack_count);
        lowest
    }
}

impl<const N: usize, const V: usize, const P: usize> Kernel for LookupTables<N, V, P> {
    type Node = ScalarNode<N, V, P>;
    type Scratch = ([Half<V>; 2], OtherTerms<N>);

    fn is_residual(&self) -> bool {
        self.kind == Kind::Residual
    }

    fn size(&self) -> Size {
        self.size
    }

    fn row_words(&self) -> usize {
        self.other_terms.as_deref().map_or(0, Estimator::state_words)
    }

    fn push_root(&self, problem: &Problem, lists: &mut Lists<Self>) -> Result<u32> {
        let root = self.root(problem)?;
        lists.nodes.push(root);
        lists.rows.resize(self.row_words(), 0);
        let other = self.other_terms.as_ref().map_or(Ok(0), |estimator| {
            estimator.start(estimator.geometry.position(problem)?.view(), &mut lists.rows)
        });
        Ok(other?.max(root.largest_sum().into()))
    }

    #[inline]
    fn hash(&self, lists: &Lists<Self>, node: usize) -> u64 {
        // The patterns of the first view hold every tile.
        let node = &lists.nodes[node];
        let states = node.states[..self.view_starts[1]].iter();
        AbstractState::hash(states.map(|state| state.without_least_moves::<N>()), node.blank())
    }

    fn expand(&self, lists: &mut Lists<Self>, count: usize, bound: u32) -> Result<bool> {
        let mut rows = std::mem::take(&mut lists.rows);
        // SAFETY: the lists keep their invariant, and `with_ends` makes the room.
        let result = unsafe {
            with_ends(lists, count, |scratch, ends| {
                with_best_instructions(
                    #[inline(always)]
                    || match const { N <= 16 } && self.is_residual() {
                        true => expand::<true, N, V, P>(
                            self,
                            scratch,
                            (ends, &mut rows),
                            count,
                            bound as u16,
                        ),
                        false => expand::<false, N, V, P>(
                            self,
                            scratch,
                            (ends, &mut rows),
                            count,
                            bound as u16,
                        ),
                    },
                )
            })
        };
        lists.rows = rows;
        result
    }
}

/// # Safety
/// `ends` are those that [`with_ends`] lends for `count` edges.
#[inline(always)]
unsafe fn expand<const RESIDUAL: bool, const N: usize, const V: usize, const P: usize>(
    lookup: &LookupTables<N, V, P>,
    (halves, others): &mut ([Half<V>; 2], OtherTerms<N>),
    (ends, rows): (&mut Ends<ScalarNode<N, V, P>>, &mut Vec<u32>),
    count: usize,
    bound: u16,
) -> Result<bool> {
    let views = if V <= 2 { V } else { lookup.views.min(V) };
    let mut lowest = u16::MAX;
    ends.stack_count -= count;
    // SAFETY: each half has its share of the popped edges, and goes through the passes in order.
    unsafe {
        let mut popped = ends.stack.add(ends.stack_count);
        for (half, count) in halves.iter_mut().zip([count / 2, count.div_ceil(2)]) {
            half.count = count;
            half.start_pass::<RESIDUAL, N, P>(
                0,
                |_, number| *popped.add(number),
                lookup,
                ends.nodes,
                bound,
            );
            popped = popped.add(count);
        }
        for pass in 1..views {
            for half in halves.iter_mut() {
                half.prune::<RESIDUAL, N, P>(pass - 1, lookup, ends.nodes, bound);
                let survivor = |alive: &[(Edge, u32)], number: usize| {
                    alive.get_unchecked(number).0.in_next_view::<V>(views)
                };
                half.start_pass::<RESIDUAL, N, P>(pass, survivor, lookup, ends.nodes, bound);
            }
        }
        for half in halves {
            half.prune::<RESIDUAL, N, P>(views - 1, lookup, ends.nodes, bound);
            if let Some(estimator) = &lookup.other_terms {
                let nodes = std::slice::from_raw_parts(ends.nodes, ends.node_count);
                let alive = &mut half.alive[views - 1][..half.count];
                half.count = others.retain(estimator, (nodes, rows), alive, bound)?;
            }
            lowest = lowest.min(half.push_children(views, lookup, ends));
        }
    }
    Ok(lowest == 0)
}
