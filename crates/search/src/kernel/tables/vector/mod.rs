//! The table kernel for 4x4 with two views of two patterns each, eight moves at a time. The parent
//! module explains the steps.
//!
//! A node is eight 32-bit fields. Eight nodes are transposed into one vector for each field. They
//! are moved, looked up and pruned in that form, and the survivors are transposed back. It generates a
//! node in about two thirds of the scalar kernel's time.

mod scratch;

use super::columns::store_fields;
use super::lookup_tables::LookupTables;
use super::node::AbstractState;
use super::{Ends, with_ends};
use crate::Result;
use crate::kernel::{Edge, Kernel, Lists, Node};
use bytemuck::cast;
use scratch::{
    BIT, BLANK, EDGE, PATTERNS, Probes, REST, STATE, Scratch, VALUES, VectorNode, WORD, penalty,
};
use std::array::from_fn;
use std::ptr::with_exposed_provenance;
use tilepdb_platform::cpu::prefetch;
use tilepdb_platform::simd::{LANES, Lanes, Simd, Vector};
use tilepdb_puzzle::{Problem, Size};
use tilepdb_table::Kind;

/// The look-up tables, with what differs between patterns laid out for vectors. Patterns 0 and 1
/// are those of view 0, and patterns 2 and 3 those of view 1.
pub struct VectorKernel<S> {
    simd: S,
    lookup: LookupTables<16, 2, PATTERNS>,
    /// For each pattern, a byte for each cell: that cell in the frame of the pattern's table.
    frames: [Lanes; PATTERNS],
    /// A byte for each cell: where a mask's record has the region of a blank on that cell.
    region_shifts: Lanes,
    /// A lane for each pattern: where its index starts in the joined tables, and its row's length.
    high_origins: Lanes,
    first_rows: Lanes,
    row_entries: Lanes,
    /// If the tables are residual, a lane for each pattern: the base of its codes.
    bases: Option<Lanes>,
    /// The address of each pattern's table.
    payloads: [usize; PATTERNS],
}

impl<S: Simd> VectorKernel<S> {
    /// `None` unless everything fits its field.
    pub fn new(simd: S, lookup: LookupTables<16, 2, PATTERNS>) -> Option<Self> {
        let patterns: &[_; PATTERNS] = lookup.patterns[..].try_into().ok()?;
        let indexes = patterns.each_ref().map(|(_, pattern, _)| pattern.table().index());
        let fits = (lookup.size.rows(), lookup.size.columns()) == (4, 4)
            && lookup.kind != Kind::Classic
            && lookup.other_terms.is_none()
            && patterns.each_ref().map(|(view, ..)| *view) == [0, 0, 1, 1]
            && indexes.iter().all(|index| (7..=8).contains(&index.tiles()))
            && lookup.index_tables.strides[1] <= 1 << (BIT - WORD);
        if !fits {
            return None;
        }
        // A byte shuffle works within each half of a vector, so both halves get the 16 bytes.
        let by_cell = |byte: &dyn Fn(usize) -> u8| cast(from_fn::<u8, 32, _>(|at| byte(at % 16)));
        Some(VectorKernel {
            simd,
            frames: from_fn(|number| by_cell(&|cell| patterns[number].1.turn(cell) as u8)),
            region_shifts: by_cell(&|cell| 4 * indexes[0].cohorts().records().dominoes[cell]),
            high_origins: from_fn(|lane| patterns[lane % PATTERNS].2.high),
            first_rows: from_fn(|lane| {
                u32::from(patterns[lane % PATTERNS].2.word) * AbstractState::BITS as u32
            }),
            bases: (lookup.kind == Kind::Residual)
                .then(|| from_fn(|lane| patterns[lane % PATTERNS].1.base.0 as u32)),
            row_entries: from_fn(|lane| 8 * indexes[lane % PATTERNS].row_bytes() as u32),
            payloads: from_fn(|number| {
                patterns[number].1.table().payload().as_ptr().expose_provenance()
            }),
            lookup,
        })
    }

    /// Steps 1 to 3 of one pass.
    ///
    /// # Safety
    /// The moves of `half` have not been made in the view of this pass.
    #[inline(always)]
    unsafe fn start_pass(&self, half: &mut Scratch, pass: u32) {
        // SAFETY: each group of eight goes through the steps in order.
        unsafe {
            for group in half.batch.groups() {
                self.slide(half, group, pass);
            }
            for group in half.batch.groups() {
                self.rank(half, group);
            }
        }
        for group in half.batch.groups() {
            self.prefetch(half.probes(group));
        }
    }

    /// The byte of `table` that each byte of `cells` numbers.
    #[inline(always)]
    fn translate(&self, cells: S::Vector, table: Lanes) -> S::Vector {
        self.simd.vector(table).shuffle_bytes(cells)
    }

    /// Step 1: finds the pattern of the moved tile, and its new mask and word.
    ///
    /// # Safety
    /// As for [`VectorKernel::start_pass`].
    #[inline(always)]
    unsafe fn slide(&self, half: &mut Scratch, group: usize, pass: u32) {
        let (simd, tables, [a, b, c, d]) = (self.simd, &*self.lookup.index_tables, self.frames);
        let edge = half.batch.get(simd, EDGE, group);
        // The view of this pass, in the top bit, where `select` looks.
        let view = (edge ^ pass << Edge::VIEW) << (31 - Edge::VIEW);
        // The tile's old cell in the lowest byte, and its new one in the next.
        let cells = (edge >> 2 & 15) | (half.batch.get(simd, REST, group) >> (BLANK - 8) & 0xf00);

        // A node holds no board. The tile is in the view's second pattern if that pattern's mask
        // has the tile's cell, and otherwise in the first.
        let first_cells = view.select([self.translate(cells, a), self.translate(cells, c)]);
        let second_cells = view.select([self.translate(cells, b), self.translate(cells, d)]);
        let first = view.select([half.batch.get(simd, 0, group), half.batch.get(simd, 2, group)]);
        let second = view.select([half.batch.get(simd, 1, group), half.batch.get(simd, 3, group)]);
        let in_second = (second >> (second_cells & 15)) << 31;
        let pattern = (view >> 31 << 1) | in_second >> 31;
        let state = in_second.select([first, second]);
        let cells = in_second.select([first_cells, second_cells]);

        // A tile's slot is the number of the pattern's other tiles on earlier cells. The old and
        // the new slot pick a row of the word moves. A horizontal move takes row 0.
        let (from, to) = (simd.splat(1) << (cells & 15), simd.splat(1) << (cells >> 8 & 15));
        let others = (state & 0xffff) ^ from;
        let before = (others & (from - 1)) | (others & (to - 1)) << 16;
        let is_vertical = ((from | to) & (from | to) >> 1).equals(simd.splat(0));
        let row = (before & is_vertical).weighted_ones(tables.strides);
        let (mask, word) = (others | to, (state & ((1 << BIT) - 1)) >> WORD);
        let high = (mask >> 8) + simd.vector(self.high_origins).permute(pattern);
        // SAFETY: the state is real and the move legal, so the word, the slots and the new mask
        // are in the range of their index.
        let (moved, low, high) = unsafe {
            (
                simd.gather(tables.word_moves.as_ptr(), row + word),
                simd.gather(tables.low_offsets.as_ptr(), mask & 0xff),
                simd.gather(tables.high_offsets.as_ptr(), high),
            )
        };
        let probes = half.probes(group);
        probes.pattern = pattern.lanes();
        probes.state = (mask | moved & 0xffff_0000).lanes();
        probes.shuffle = ((moved & 0xffff) + (state >> BIT)).lanes();
        probes.record = (low + high).lanes();
        probes.region_shift = self.translate(cells, self.region_shifts).lanes();
    }

    /// Step 2: finds the number of each child's entry, and gives the child its new abstract state.
    ///
    /// # Safety
    /// The group has just been through [`VectorKernel::slide`].
    #[inline(always)]
    unsafe fn rank(&self, half: &mut Scratch, group: usize) {
        let (simd, tables, probes) = (self.simd, &*self.lookup.index_tables, half.probes(group));
        let (pattern, state) = (simd.vector(probes.pattern), simd.vector(probes.state));
        let record = simd.vector(probes.record);
        // SAFETY: a record of 16 cells has eight bytes, and the shuffles end with spare ones.
        let (first_cohort, regions, bit) = unsafe {
            (
                simd.gather(tables.records.as_ptr(), record),
                simd.gather(tables.records.as_ptr().add(4), record),
                simd.gather(tables.shuffles.as_ptr(), simd.vector(probes.shuffle)) & 0xff,
            )
        };
        let cohort = first_cohort + (regions >> (simd.vector(probes.region_shift) & 31) & 15);
        let order = (state >> WORD) * AbstractState::BITS as u32 + bit;
        let row = order - simd.vector(self.first_rows).permute(pattern);
        let entry = row * simd.vector(self.row_entries).permute(pattern) + cohort;
        let entry_shift = self.lookup.kind.entry_shift();
        probes.entry_word = (entry >> (5 - entry_shift)).lanes();
        probes.entry_shift = (entry << entry_shift & 31).lanes();
        for field in 0..PATTERNS {
            let choices = [half.batch.get(simd, field, group), state | bit << BIT];
            let is_moved = pattern.equals(simd.splat(field as u32));
            half.batch.put(field, group * LANES, is_moved.select(choices));
        }
    }

    /// Step 3: starts to load the entries.
    #[inline(always)]
    fn prefetch(&self, probes: &mut Probes) {
        for lane in 0..LANES {
            let payload = self.payloads[probes.pattern[lane] as usize % PATTERNS];
            probes.address[lane] = payload + probes.entry_word[lane] as usize * 4;
            prefetch(with_exposed_provenance::<u8>(probes.address[lane]));
        }
    }

    /// Pushes the children, and their edges. Returns whether one has a sum of zero.
    ///
    /// # Safety
    /// They have survived both passes, and there is room for them and three edges each.
    #[inline(always)]
    unsafe fn push_children(
        &self,
        half: &mut Scratch,
        ends: &mut Ends<VectorNode>,
        bound: u32,
    ) -> bool {
        let (simd, next, mut goals) =
            (self.simd, self.lookup.index_tables.transitions.next.as_ptr(), 0);
        for group in half.batch.groups() {
            let mut fields = half.batch.get_all(simd, group);
            let (edge, number) = (fields[EDGE], ends.node_count + group * LANES);
            let (cell, transition) = (edge >> 2 & 15, (fields[STATE] >> 4 << 2) | (edge & 3));
            fields[EDGE] = edge >> Edge::NODE;
            fields[REST] = ((fields[REST] & !(15 << BLANK)) | cell << BLANK) + 1;
            // SAFETY: every lane has a state of the automaton, and the spill has room for those
            // that are not in use.
            unsafe {
                fields[STATE] = simd.gather(next, transition);
                store_fields(fields, ends.nodes.add(number));
            }
            let sums = (fields[VALUES] & 0xff_00ff) + (fields[VALUES] >> 8 & 0xff_00ff);
            let (mut first, mut second, zero) = (sums & 0xffff, sums >> 16, simd.splat(0));
            goals |= (first.equals(zero) | second.equals(zero)).signs() & half.batch.used(group);
            if let Some(bases) = self.bases {
                let left = simd.splat(bound.wrapping_sub(1)) - (fields[REST] & 0xffff);
                let bases = simd.vector(bases);
                first = first
                    + penalty(simd, &fields, zero, bases, left)
                    + penalty(simd, &fields, zero + 1, bases, left);
                second = second
                    + penalty(simd, &fields, zero + 2, bases, left)
                    + penalty(simd, &fields, zero + 3, bases, left);
            }
            // Two fields now make way for what the edges need: the child's number and best view,
            // and the place of its list in `successors`.
            let numbers = simd.vector([0, 1, 2, 3, 4, 5, 6, 7]) + number as u32;
            let from_child = numbers << Edge::NODE | second.exceeds(first) & 1 << Edge::VIEW;
            let list = cell << 5 | (fields[STATE] & 15) << 1 | first.equals(second) & 1;
            half.batch.put(EDGE, group * LANES, from_child);
            half.batch.put(STATE, group * LANES, list);
        }
        let (lists, mut top) =
            (self.lookup.successors.as_flattened().as_flattened(), ends.stack_count);
        for (&from_child, &list) in
            half.batch.fields[EDGE][..half.batch.count].iter().zip(&half.batch.fields[STATE])
        {
            // SAFETY: the caller's promise, and the spill.
            unsafe { lists[list as usize % lists.len()].push(from_child, ends.stack, &mut top) };
        }
        (ends.node_count, ends.stack_count) = (ends.node_count + half.batch.count, top);
        goals != 0
    }

    /// # Safety
    /// `ends` are those that [`with_ends`] lends for `count` edges.
    #[inline(always)]
    unsafe fn expand_into(
        &self,
        halves: &mut [Scratch; 2],
        ends: &mut Ends<VectorNode>,
        count: usize,
        bound: u32,
    ) -> bool {
        let (first, mut reached_goal) = ((count / 2).next_multiple_of(LANES).min(count), false);
        let next = self.lookup.index_tables.transitions.next.as_ptr();
        // SAFETY: each half has its share of the popped edges, and goes through the passes in order.
        unsafe {
            let mut popped = ends.pop_groups(count);
            for (half, count) in halves.iter_mut().zip([first, count - first]) {
                half.fill(self.simd, popped, count, ends.nodes);
                self.start_pass(half, 0);
                popped = popped.add(count);
            }
            for half in halves.iter_mut() {
                half.prune(self.simd, bound, self.bases);
                self.start_pass(half, 1);
                for &state in &half.batch.fields[STATE][..half.batch.count] {
                    prefetch(next.wrapping_add(state as usize / 16 * 4));
                }
            }
            for half in halves {
                half.prune(self.simd, bound, self.bases);
                reached_goal |= self.push_children(half, ends, bound);
            }
        }
        reached_goal
    }
}

impl<S: Simd> Kernel for VectorKernel<S> {
    type Node = VectorNode;
    type Scratch = [Scratch; 2];

    fn size(&self) -> Size {
        self.lookup.size
    }

    fn push_root(&self, problem: &Problem, lists: &mut Lists<Self>) -> Result<u32> {
        let root = VectorNode::new(self.lookup.root(problem)?, self.bases.unwrap_or_default());
        lists.nodes.push(root);
        Ok(root.largest_sum().into())
    }

    fn hash(&self, lists: &Lists<Self>, node: usize) -> u64 {
        AbstractState::hash(lists.nodes[node].first_view().into_iter(), lists.nodes[node].blank())
    }

    fn expand(&self, lists: &mut Lists<Self>, count: usize, bound: u32) -> Result<bool> {
        // SAFETY: the lists keep their invariant, and `with_ends` makes the room.
        Ok(unsafe {
            with_ends(lists, count, |halves, ends| {
                self.simd.enable(
                    #[inline(always)]
                    || self.expand_into(halves, ends, count, bound),
                )
            })
        })
    }
}
