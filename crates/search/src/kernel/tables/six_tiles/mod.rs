//! The table kernel for long searches on 5x5, under up to four views of four patterns of six tiles. It
//! takes eight moves at a time. The parent module explains the steps.
//!
//! A pattern's state is one 32-bit number, and the lists of [`Moves`] give the child's. Each step is a
//! loop over the whole batch, so what one step prefetches has arrived when the next needs it.

mod moves;
mod node;

pub use moves::Moves;

use super::columns::{load_fields, store_fields};
use super::lookup_tables::Successors;
use super::{Ends, IndexTables, Views, with_ends};
use crate::Result;
use crate::heuristic::{PatternView, values_at};
use crate::kernel::{BATCH, Edge, EdgeLists, Head, Kernel, Lists, Node};
use moves::{COHORT_BITS, MOVES, ORDERS, TILES};
use node::{
    Batch, CHANGED, COHORT, EDGE, NEW_STATES, ORDER, PATTERNS, Probes, RESIDUE, REST, SLIDES,
    STATE, SUMS, Scratch, SixTileNode, VIEWS,
};
use std::array::from_fn;
use std::mem::offset_of;
use std::ptr::{read_volatile, with_exposed_provenance};
use std::sync::Arc;
use tilepdb_platform::cpu::prefetch;
use tilepdb_platform::simd::{LANES, Lanes, Simd, Vector};
use tilepdb_puzzle::{Move, Problem, Size, neighbour};
use tilepdb_table::grid::cells_of;

const CELLS: usize = 25;

pub struct SixTileKernel<S> {
    simd: S,
    moves: Arc<Moves>,
    /// Only for its automaton.
    index_tables: Arc<IndexTables>,
    /// At `4 * tile + direction of the blank`, a byte for each view. From the top, it has two bits for the
    /// tile's pattern in that view, three for its label, and two for its direction in the table's frame.
    slides: [u32; 4 * Edge::CELLS],
    /// By [`EdgeLists::key`].
    successors: Vec<Successors>,
    /// The address of each pattern's table, which `patterns` keeps open.
    payloads: [usize; PATTERNS],
    patterns: Vec<PatternView>,
    size: Size,
    blank_home: usize,
}

impl Views {
    /// Whether the six-tile kernel takes these views.
    pub fn have_six_tiles(&self) -> bool {
        let is_partition = |view: &Vec<PatternView>| {
            let cells = view.iter().fold(1 << self.blank_home, |all, it| all | it.pattern());
            let has_six = |it: &PatternView| cells_of(it.pattern()).count() == TILES;
            view.len() == 4 && view.iter().all(has_six) && cells == (1 << CELLS) - 1
        };
        (self.size.rows(), self.size.columns()) == (5, 5)
            && (1..=VIEWS).contains(&self.patterns.len())
            && self.kind() == tilepdb_table::Kind::ZeroAware
            && self.other_terms.is_none()
            && self.patterns.iter().all(is_partition)
    }
}

impl<S: Simd> SixTileKernel<S> {
    /// The views must [have six tiles](Views::have_six_tiles).
    pub fn new(simd: S, views: &Views, moves: Arc<Moves>, index_tables: Arc<IndexTables>) -> Self {
        assert!(views.have_six_tiles(), "the views do not suit this kernel");
        let (&Views { size, blank_home, .. }, patterns) = (views, views.patterns.concat());
        let mut slides = [0; _];
        for (number, pattern) in patterns.iter().enumerate() {
            for step in Move::ALL {
                // The tile goes the other way from the blank.
                let to = neighbour(size, CELLS / 2, step.opposite()).expect("that is the centre");
                let [from, to] = [CELLS / 2, to].map(|cell| pattern.turn(cell));
                let direction = EdgeLists::direction(size.columns(), from, to);
                for (label, &tile) in pattern.tiles().iter().enumerate() {
                    let byte = ((number % 4) << 5 | label << 2 | direction) as u32;
                    slides[4 * usize::from(tile) + step as usize] |= byte << (number / 4 * 8);
                }
            }
        }
        let edge_lists = EdgeLists::new(size);
        let successors =
            (0..16 * CELLS as u32).map(|key| Successors::new(edge_lists.of(key), |_| 0));
        let payloads = from_fn(|number| {
            patterns[number % patterns.len()].table().payload().as_ptr().expose_provenance()
        });
        let successors = successors.collect();
        Self { simd, moves, index_tables, slides, successors, payloads, patterns, size, blank_home }
    }

    #[inline(always)]
    fn views(&self) -> usize {
        self.patterns.len() / 4
    }

    /// Takes the edges of a batch, and finds the tile that each moves.
    ///
    /// # Safety
    /// Rounded up to whole groups, `edges` points to `batch.count` legal moves of `nodes`.
    #[inline(always)]
    unsafe fn fill(&self, batch: &mut Batch, edges: *const Edge, nodes: *const SixTileNode) {
        let simd = self.simd;
        for group in batch.groups() {
            // SAFETY: the caller's promise. A cell and a tile are below 32, and a node goes on after its tiles.
            let fields = unsafe {
                let edges = edges.add(group * LANES);
                let [_, state, rest, sums, ..] = load_fields(simd, edges, |_| nodes);
                let edge = simd.vector(edges.cast::<Lanes>().read());
                let tiles = nodes.cast::<u8>().add(offset_of!(SixTileNode, tiles));
                let node = (edge >> Edge::NODE) * size_of::<SixTileNode>() as u32;
                let tile = simd.gather(tiles, node + (edge >> 2 & 31)) & 31;
                let slides = simd.gather(self.slides.as_ptr(), tile << 2 | edge & 3);
                [edge, state, rest, sums, slides, simd.splat(0)]
            };
            for (field, lanes) in fields.into_iter().enumerate() {
                batch.put(field, group * LANES, lanes);
            }
        }
    }

    /// Step 1: finds the state of the moved tile's pattern, and starts to load what the move does to it.
    ///
    /// # Safety
    /// The batch holds legal moves of `nodes`, and there are probes for each of its groups.
    #[inline(always)]
    unsafe fn slide(
        &self,
        (batch, probes): (&Batch, &mut [Probes]),
        pass: usize,
        nodes: *const SixTileNode,
    ) {
        let (simd, moves) = (self.simd, &*self.moves);
        let view_by_first = simd.vector(from_fn(|first| ((first + pass) % self.views()) as u32));
        for (group, probes) in probes.iter_mut().enumerate() {
            let edge = batch.get(simd, EDGE, group);
            let view = view_by_first.permute(edge >> Edge::VIEW);
            let slide = batch.get(simd, SLIDES, group) >> (view << 3);
            let pattern = view << 2 | slide >> 5 & 3;
            let node = (edge >> Edge::NODE) * (size_of::<SixTileNode>() / size_of::<u32>()) as u32;
            // SAFETY: each node has a state for each pattern.
            let state = unsafe {
                let states = nodes.byte_add(offset_of!(SixTileNode, states)).cast::<u32>();
                simd.gather(states, node + pattern)
            };
            (probes.pattern, probes.state) = (pattern.lanes(), state.lanes());
            probes.number = slide.lanes();
        }
        for probes in probes {
            let (state, slide) = (simd.vector(probes.state), simd.vector(probes.number));
            // SAFETY: the state is real, so its order is one of the 720.
            let slots = unsafe { simd.gather(moves.slots.as_ptr(), state >> ORDER) };
            let slot = slots >> (slide & 0b11100) & 7;
            probes.number = ((state & COHORT) * MOVES as u32 + (slot << 2 | slide & 3)).lanes();
            for lane in 0..LANES {
                let number = from_memory(&probes.number[lane]);
                prefetch(moves.cohorts.as_ptr().cast::<u32>().wrapping_add(number));
            }
        }
    }

    /// Steps 2 and 3: finds each child's state and its entry, and starts to load that.
    ///
    /// # Safety
    /// The probes have just been through [`SixTileKernel::slide`].
    #[inline(always)]
    unsafe fn rank(&self, probes: &mut [Probes]) {
        let (simd, moves) = (self.simd, &*self.moves);
        for probes in probes.iter_mut() {
            let (state, number) = (simd.vector(probes.state), simd.vector(probes.number));
            // SAFETY: the state is real, so the move is in the list, and it names a row of the orders.
            let (cohort, order) = unsafe {
                let moved = simd.gather(moves.cohorts.as_ptr().cast::<u32>(), number);
                let row = (moved >> COHORT_BITS) * ORDERS as u32;
                (
                    moved & COHORT,
                    simd.gather(moves.orders.as_ptr(), row + (state >> ORDER)) & 0xffff,
                )
            };
            probes.state = (order << ORDER | state & 3 << RESIDUE | cohort).lanes();
            probes.number = (order * moves.row_bits + cohort).lanes();
        }
        for probes in probes {
            for lane in 0..LANES {
                let payload = self.payloads[from_memory(&probes.pattern[lane]) % PATTERNS];
                probes.address[lane] = payload + from_memory(&probes.number[lane]) / 32 * 4;
                prefetch(with_exposed_provenance::<u8>(probes.address[lane]));
            }
        }
    }

    /// All four steps in one view, if there is such a pass. `FIELDS` are the fields in use after it.
    ///
    /// # Safety
    /// The batch holds legal moves of `nodes`, and has been through the earlier passes.
    #[inline(always)]
    unsafe fn pass<const FIELDS: usize>(
        &self,
        Scratch { batch, probes }: &mut Scratch,
        nodes: *const SixTileNode,
        bound: u32,
    ) {
        let (simd, pass, mut alive) = (self.simd, FIELDS - 1 - NEW_STATES, 0);
        if pass >= self.views() {
            return;
        }
        let probes = &mut probes[batch.groups()];
        // SAFETY: the caller's promise, and the steps are in order.
        unsafe {
            self.slide((batch, probes), pass, nodes);
            self.rank(probes);
        }
        for (group, probes) in probes.iter().enumerate() {
            // SAFETY: each address is in a table that is open, and a table is a whole number of these words.
            let read = |lane: usize| unsafe { *with_exposed_provenance(probes.address[lane]) };
            let stored = simd.collect(read) >> (simd.vector(probes.number) & 31);
            let (state, pattern) = (simd.vector(probes.state), simd.vector(probes.pattern));
            let (below, sum_at) = (state >> RESIDUE, pattern >> 2 << 3);
            // The change is 1 where the stored bit differs from bit 1 of the residue, else -1.
            let change = ((stored << 1 ^ below) & 2) - 1;
            let mut fields: [_; FIELDS] = batch.get_all(simd, group);
            fields[FIELDS - 1] = state ^ (((below + change) ^ below) & 3) << RESIDUE;
            fields[SUMS] = fields[SUMS] + (change << sum_at);
            fields[CHANGED] = fields[CHANGED] | pattern << (8 * pass as u32);
            let (depth, sum) = (fields[REST] & 0xffff, fields[SUMS] >> sum_at & 0xff);
            let within = simd.splat(bound).exceeds(depth + sum).signs();
            batch.put_survivors(simd, fields, batch.used(group) & within, &mut alive);
        }
        batch.count = alive;
    }

    /// Writes the first eight fields of each child. Returns whether one has a sum of zero.
    ///
    /// Two fields of the batch then make way for what the edges need: `STATE` for the child's state of the
    /// automaton, and `SUMS` for its number and the view with its largest sum.
    ///
    /// # Safety
    /// The children have survived every pass, and there is room for them and the spill.
    #[inline(always)]
    unsafe fn write_heads(&self, batch: &mut Batch, ends: &Ends<SixTileNode>) -> bool {
        let (simd, next) = (self.simd, self.index_tables.transitions.next.as_ptr());
        let (mut goals, zero) = (0, simd.splat(0));
        for group in batch.groups() {
            let [edge, state, rest, sums] = batch.get_all(simd, group);
            let (parent, number) = (edge >> Edge::NODE, ends.node_count + group * LANES);
            let rest = ((rest & 0xffff) | (edge >> 2 & 31) << 16) + 1;
            // SAFETY: every lane has a state of the automaton, and the caller's promise.
            let state = unsafe {
                let state = simd.gather(next, state >> 4 << 2 | edge & 3);
                let fields = [parent, state, rest, sums, zero, zero, zero, zero];
                store_fields(fields, ends.nodes.add(number));
                state
            };
            goals |= (sums & 0xff).equals(zero).signs() & batch.used(group);
            let mut largest = (sums & 0xff) << 2;
            for view in 1..VIEWS as u32 {
                let other = (sums >> (8 * view) & 0xff) << 2 | view;
                largest = other.exceeds(largest).select([largest, other]);
            }
            let numbers = simd.vector([0, 1, 2, 3, 4, 5, 6, 7]) + number as u32;
            batch.put(SUMS, group * LANES, numbers << Edge::NODE | (largest & 3) << Edge::VIEW);
            batch.put(STATE, group * LANES, state);
        }
        goals != 0
    }

    /// Writes the rest of each child, and pushes its edges.
    ///
    /// # Safety
    /// The batch has just been through [`SixTileKernel::write_heads`], and there is room for three edges for
    /// each child, and the spill.
    #[inline(always)]
    unsafe fn push_children(&self, batch: &Batch, ends: &mut Ends<SixTileNode>) {
        let (next, views) = (self.index_tables.transitions.next.as_ptr(), self.views());
        let (nodes, first, stack, mut top) =
            (ends.nodes, ends.node_count, ends.stack, ends.stack_count);
        for lane in 0..batch.count.min(BATCH) {
            let field = |field: usize| batch.fields[field][lane];
            let (edge, state) = (Edge(field(EDGE)), field(STATE) as usize);
            // SAFETY: the caller's promise. The edge is a legal move, and a pattern is below `PATTERNS`.
            unsafe {
                let (parent, child) = (&*nodes.add(edge.node()), nodes.add(first + lane));
                (&raw mut (*child).tiles).write(parent.tiles);
                (&raw mut (*child).states).write(parent.states);
                let child = &mut *child;
                child.tiles[parent.blank() % Edge::CELLS] = parent.tiles[edge.cell()];
                for pass in (0..VIEWS).filter(|&pass| pass < views) {
                    let pattern = usize::from(field(CHANGED).to_le_bytes()[pass]);
                    *child.states.get_unchecked_mut(pattern) = field(NEW_STATES + pass);
                }
                prefetch(next.add(state >> 4 << 2));
                let successors = self.successors.get_unchecked((edge.cell() << 4) | (state % 16));
                successors.push(field(SUMS), stack, &mut top);
            }
        }
        (ends.node_count, ends.stack_count) = (first + batch.count, top);
    }

    /// # Safety
    /// `ends` are those that [`with_ends`] lends for `count` edges.
    #[inline(always)]
    unsafe fn expand_into(
        &self,
        scratch: &mut Scratch,
        ends: &mut Ends<SixTileNode>,
        count: usize,
        bound: u32,
    ) -> bool {
        scratch.batch.count = count;
        // SAFETY: the caller's promise, and the batch goes through the steps in order.
        unsafe {
            self.fill(&mut scratch.batch, ends.pop_groups(count), ends.nodes);
            self.pass::<{ NEW_STATES + 1 }>(scratch, ends.nodes, bound);
            self.pass::<{ NEW_STATES + 2 }>(scratch, ends.nodes, bound);
            self.pass::<{ NEW_STATES + 3 }>(scratch, ends.nodes, bound);
            self.pass::<{ NEW_STATES + 4 }>(scratch, ends.nodes, bound);
            let reached_goal = self.write_heads(&mut scratch.batch, ends);
            self.push_children(&scratch.batch, ends);
            reached_goal
        }
    }
}

/// A lane that was just stored. It is cheaper to take from memory than from a vector register.
#[inline(always)]
fn from_memory(lane: &u32) -> usize {
    // SAFETY: a reference is valid for a read.
    unsafe { read_volatile(lane) as usize }
}

impl<S: Simd> Kernel for SixTileKernel<S> {
    type Node = SixTileNode;
    type Scratch = Scratch;

    fn size(&self) -> Size {
        self.size
    }

    fn push_root(&self, problem: &Problem, lists: &mut Lists<Self>) -> Result<u32> {
        assert!((problem.size(), problem.blank_home()) == (self.size, self.blank_home));
        let (homes, blank) = (problem.homes(), problem.blank());
        let places = Vec::from_iter(self.patterns.iter().map(|it| (it, it.place(homes))));
        let values = values_at(&places, blank)?;
        let (mut sums, mut states) = ([0u8; VIEWS], [0; PATTERNS]);
        for (number, ((pattern, place), value)) in places.into_iter().zip(values).enumerate() {
            let index = pattern.table().index();
            let cohort = index.cohorts().number(place.mask, pattern.turn(blank)) as u32;
            let order = index.order_number(place) as u32;
            states[number] = order << ORDER | (value.wrapping_sub(1) & 3) << RESIDUE | cohort;
            sums[number / 4] = sums[number / 4].wrapping_add(value as u8);
        }
        let state = self.index_tables.transitions.start;
        let head = Head { parent: 0, state, depth: 0, blank: blank as u16 };
        let tiles = from_fn(|cell| homes[cell % CELLS] as u8);
        let root = SixTileNode { head, sums, unused: [0; _], tiles, states };
        lists.nodes.push(root);
        Ok(root.largest_sum().into())
    }

    #[inline]
    fn hash(&self, lists: &Lists<Self>, node: usize) -> u64 {
        // The patterns of the first view hold every tile.
        let [a, b, c, d, ..] = lists.nodes[node].states.map(u64::from);
        crate::hash::hash([a << 32 | b, c << 32 | d])
    }

    fn expand(&self, lists: &mut Lists<Self>, count: usize, bound: u32) -> Result<bool> {
        // SAFETY: the lists keep their invariant, and `with_ends` makes the room.
        Ok(unsafe {
            with_ends(lists, count, |scratch, ends| {
                self.simd.enable(
                    #[inline(always)]
                    || self.expand_into(scratch, ends, count, bound),
                )
            })
        })
    }
}
