//! The table kernel for 4x4 with two views of two patterns each, eight moves at a time. The parent
//! module explains the steps.
//!
//! A node is eight 32-bit fields. Eight nodes are transposed into one vector for each field. They
//! are moved, looked up and pruned in that form, and the survivors are transposed back. It generates a
//! node in about two thirds of the scalar kernel's time. The moves of a batch may come from several trees.
//!
//! Over two fifths of its time is the prefetching and reading of entries, so hardware gathers, AVX-512 encodings and other
//! prefetch hints gain nothing.

mod cohorts;
mod scratch;

use super::Ends;
use super::columns::Columns;
use super::lookup_tables::{LookupTables, Successors};
use super::node::AbstractState;
use crate::Result;
use crate::kernel::{BATCH, Edge, Kernel, Lists, Node, PARTS, Part};
use bytemuck::cast;
use cohorts::{COARSE_SHIFT, FIRST_BITS, PackedCohorts};
use scratch::{
    BIT, BLANK, EDGE, GROUPS, PART, PATTERNS, REST, STATE, Scratch, VALUES, VectorNode, WORD,
    moves_left, part_of, penalty,
};
use std::array::from_fn;
use tilepdb_platform::cpu::prefetch;
use tilepdb_platform::simd::{LANES, Lanes, Simd, Vector};
use tilepdb_puzzle::{Problem, Size};
use tilepdb_table::Kind;
use tilepdb_table::grid::cells_of;

/// The groups whose entries are prefetched in one run. A prefetch holds up the processor until its address is translated.
/// Within a run those waits overlap, and after it they overlap the work on the next groups.
const PREFETCH_GROUPS: usize = 4;

/// The look-up tables, with what differs between patterns laid out for vectors. Patterns 0 and 1
/// are those of view 0, and patterns 2 and 3 those of view 1.
pub struct VectorKernel<S> {
    simd: S,
    lookup: LookupTables<16, 2, PATTERNS>,
    /// For each pattern, a byte for each cell: that cell in the frame of the pattern's table.
    frames: [Lanes; PATTERNS],
    /// The parts of [`PackedCohorts`].
    records: Vec<u32>,
    coarse: Lanes,
    region_shifts: Lanes,
    region_masks: Lanes,
    /// A lane for each pattern: where its rows start in the joined tables, and their length.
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
        let cohorts = PackedCohorts::new(&indexes.map(|index| &**index))?;
        Some(VectorKernel {
            simd,
            frames: from_fn(|number| by_cell(&|cell| patterns[number].1.turn(cell) as u8)),
            coarse: by_cell(&|row| cohorts.coarse[row]),
            region_shifts: by_cell(&|cell| cohorts.region_shifts[cell]),
            region_masks: by_cell(&|cell| cohorts.region_masks[cell]),
            records: cohorts.records,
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
            let groups = half.batch.groups();
            for first in groups.clone().step_by(PREFETCH_GROUPS) {
                let groups = first..groups.end.min(first + PREFETCH_GROUPS);
                for group in groups.clone() {
                    self.slide(half, group, pass);
                }
                for group in groups.clone() {
                    self.rank(half, group);
                }
                for group in groups {
                    let probes = &*half.probes(group);
                    (0..LANES).for_each(|lane| prefetch(probes.address(lane, &self.payloads)));
                }
            }
        }
    }

    /// The byte of `table` that each byte of `cells` numbers.
    #[inline(always)]
    fn translate(&self, cells: S::Vector, table: Lanes) -> S::Vector {
        self.simd.vector(table).shuffle_bytes(cells)
    }

    /// Step 1: finds the pattern of the moved tile, and its new mask, word and cohort.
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
        // SAFETY: the state is real and the move legal, so the word and the slots are in the range of their index.
        // Every mask has a record.
        let (moved, record) = unsafe {
            (
                simd.gather(tables.word_moves.as_ptr(), row + word),
                simd.gather(self.records.as_ptr(), mask),
            )
        };
        let first = (record & ((1 << FIRST_BITS) - 1))
            + ((self.translate(mask >> 12, self.coarse) & 0xff) << COARSE_SHIFT);
        let region = record >> (self.translate(cells, self.region_shifts) & 31)
            & self.translate(cells, self.region_masks)
            & 0xff;
        let probes = half.probes(group);
        probes.pattern = pattern.lanes();
        probes.state = (mask | moved & 0xffff_0000).lanes();
        probes.shuffle = ((moved & 0xffff) + (state >> BIT)).lanes();
        probes.cohort = (first + region).lanes();
    }

    /// Step 2: finds the number of each child's entry, and gives the child its new abstract state.
    ///
    /// # Safety
    /// The group has just been through [`VectorKernel::slide`].
    #[inline(always)]
    unsafe fn rank(&self, half: &mut Scratch, group: usize) {
        let (simd, tables, probes) = (self.simd, &*self.lookup.index_tables, half.probes(group));
        let (pattern, state) = (simd.vector(probes.pattern), simd.vector(probes.state));
        // SAFETY: the shuffles end with spare bytes.
        let bit =
            unsafe { simd.gather(tables.shuffles.as_ptr(), simd.vector(probes.shuffle)) } & 0xff;
        let cohort = simd.vector(probes.cohort);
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

    /// Pushes the children, and their edges. Returns the set of the parts in which one has a sum of zero.
    ///
    /// # Safety
    /// They have survived both passes, and their parts have room for them and three edges each.
    #[inline(always)]
    unsafe fn push_children(
        &self,
        half: &mut Scratch,
        ends: &mut [Ends<VectorNode>; PARTS],
        bounds: Lanes,
    ) -> u8 {
        let (simd, next, mut goals) =
            (self.simd, self.lookup.index_tables.transitions.next.as_ptr(), 0);
        for group in half.batch.groups() {
            let mut fields = half.batch.get_all(simd, group);
            let edge = fields[EDGE];
            let (cell, transition) = (edge >> 2 & 15, (fields[STATE] >> 4 << 2) | (edge & 3));
            // SAFETY: every lane has a state of the automaton.
            fields[STATE] = unsafe { simd.gather(next, transition) };
            fields[REST] = ((fields[REST] & !(15 << BLANK)) | cell << BLANK) + 1;
            let sums = (fields[VALUES] & 0xff_00ff) + (fields[VALUES] >> 8 & 0xff_00ff);
            let (mut first, mut second, zero) = (sums & 0xffff, sums >> 16, simd.splat(0));
            let at_goal =
                (first.equals(zero) | second.equals(zero)).signs() & half.batch.used(group);
            for lane in cells_of(at_goal.into()) {
                goals |= 1 << part_of(Edge(edge.lanes()[lane % LANES]));
            }
            if let Some(bases) = self.bases {
                let (left, bases) = (moves_left(simd, &fields, bounds), simd.vector(bases));
                first = first
                    + penalty(simd, &fields, zero, bases, left)
                    + penalty(simd, &fields, zero + 1, bases, left);
                second = second
                    + penalty(simd, &fields, zero + 2, bases, left)
                    + penalty(simd, &fields, zero + 3, bases, left);
            }
            fields[EDGE] = edge >> Edge::NODE;
            for (lane, child) in Vector::transpose(fields).into_iter().enumerate() {
                half.children[group % GROUPS][lane] = child.lanes();
            }
            // Two fields now make way for what the edges need: the child's best view, and the offset of its list in `successors`.
            let list = cell << 5 | (fields[STATE] & 15) << 1 | first.equals(second) & 1;
            half.batch.put(REST, group * LANES, second.exceeds(first) & 1 << Edge::VIEW);
            half.batch.put(STATE, group * LANES, list * size_of::<Successors>() as u32);
        }
        let (lists, fields) =
            (self.lookup.successors.as_ptr().cast::<Successors>(), &half.batch.fields);
        let (children, mut at) = (&half.children.as_flattened()[..half.batch.count], 0);
        // The children of a part follow each other.
        while at < children.len() {
            let part = part_of(Edge(fields[EDGE][at]));
            let Ends { nodes, mut node_count, stack, mut stack_count } = ends[part];
            while at < children.len() && part_of(Edge(fields[EDGE][at])) == part {
                let from_child = (node_count as u32) << Edge::NODE | fields[REST][at];
                // SAFETY: the caller's promise, and the spill. The offset is that of a list.
                unsafe {
                    nodes.add(node_count).cast::<Lanes>().write(children[at]);
                    (*lists.byte_add(fields[STATE][at] as usize)).push(
                        from_child,
                        stack,
                        &mut stack_count,
                    );
                }
                (node_count, at) = (node_count + 1, at + 1);
            }
            ends[part] = Ends { nodes, node_count, stack, stack_count };
        }
        goals
    }

    /// # Safety
    /// The lists of the parts keep their invariant.
    #[inline(always)]
    unsafe fn expand_parts(
        &self,
        (halves, popped): &mut <Self as Kernel>::Scratch,
        parts: &mut [Part<Self>],
    ) -> u8 {
        let (mut ends, mut bounds, mut count) =
            (<[Ends<VectorNode>; PARTS]>::default(), [0; PARTS], 0);
        for (number, part) in parts.iter_mut().enumerate() {
            (ends[number], bounds[number]) = (Ends::of(part.lists, part.count), part.bound);
            assert!(count + part.count <= BATCH, "the parts fit one batch");
            // SAFETY: the ends were made for so many edges, and `popped` has a group to spare.
            unsafe {
                let edges = ends[number].pop_groups(part.count);
                let to = popped.fields[0].as_mut_ptr().add(count);
                // One more group than the edges fill makes sure that the batch ends with a whole one.
                for at in (0..part.count).step_by(LANES).chain([part.count]) {
                    let group = self.simd.vector(edges.add(at).cast::<Lanes>().read())
                        | (number as u32) << PART;
                    to.add(at).cast::<Lanes>().write(group.lanes());
                }
            }
            count += part.count;
        }
        let (first, mut goals) = ((count / 2).next_multiple_of(LANES).min(count), 0);
        // SAFETY: each half has its share of the popped edges, and goes through the passes in order.
        unsafe {
            let mut popped = popped.fields[0].as_ptr().cast::<Edge>();
            for (half, count) in halves.iter_mut().zip([first, count - first]) {
                half.fill(self.simd, popped, count, &ends);
                self.start_pass(half, 0);
                popped = popped.add(count);
            }
            for half in halves.iter_mut() {
                half.prune(self.simd, &self.payloads, bounds, self.bases);
                self.start_pass(half, 1);
                self.prefetch_transitions(half);
            }
            for half in halves {
                half.prune(self.simd, &self.payloads, bounds, self.bases);
                goals |= self.push_children(half, &mut ends, bounds);
            }
            ends.iter().zip(parts).for_each(|(ends, part)| ends.close(part.lists));
        }
        goals
    }

    #[inline(always)]
    fn prefetch_transitions(&self, half: &Scratch) {
        let next = self.lookup.index_tables.transitions.next.as_ptr();
        for &state in &half.batch.fields[STATE][..half.batch.count] {
            prefetch(next.wrapping_add(state as usize / 16 * 4));
        }
    }
}

impl<S: Simd> Kernel for VectorKernel<S> {
    type Node = VectorNode;
    /// The two halves of a batch, and all its edges.
    type Scratch = ([Scratch; 2], Columns<1, { BATCH + LANES }>);
    const JOINS_BATCHES: bool = true;

    fn is_residual(&self) -> bool {
        self.lookup.kind == Kind::Residual
    }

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
        Ok(self.expand_each(&mut [Part { lists, count, bound }])? != 0)
    }

    fn expand_each(&self, parts: &mut [Part<Self>]) -> Result<u8> {
        let mut scratch = parts[0].lists.scratch.take().unwrap_or_default();
        // SAFETY: all lists keep their invariant.
        let goals = self.simd.enable(
            #[inline(always)]
            || unsafe { self.expand_parts(&mut scratch, parts) },
        );
        parts[0].lists.scratch = Some(scratch);
        Ok(goals)
    }
}
