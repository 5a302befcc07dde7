//! The vector kernel's nodes, and half a batch of them laid out field by field.

use crate::kernel::tables::Ends;
use crate::kernel::tables::columns::{Columns, load_fields};
use crate::kernel::tables::node::{AbstractState, ScalarNode};
use crate::kernel::{BATCH, Edge, Head, Node, PARTS};
use std::mem::offset_of;
use std::ptr::with_exposed_provenance;
use tilepdb_platform::simd::{LANES, Lanes, Simd, Vector};
use tilepdb_table::residual::TOP_CODE;

pub const PATTERNS: usize = 4;
pub const GROUPS: usize = BATCH / 2 / LANES;

/// The 32-bit fields of a node, after its states. In the scratch batch the edge stands in for the parent.
pub const VALUES: usize = 4;
pub const EDGE: usize = 5;
pub const STATE: usize = 6;
pub const REST: usize = 7;
/// Where the parts of `REST` start, above the depth.
pub const BLANK: u32 = 16;
const CODES: u32 = 20;
/// In a batch, an edge has the number of its part here, above the one bit that its view needs.
pub const PART: u32 = Edge::VIEW + 1;
/// Where the parts of a state start, above the mask.
pub const WORD: u32 = 16;
pub const BIT: u32 = 25;

/// A node in eight 32-bit fields, so that one load brings all of it.
///
/// ```text
///  0 to 3  each pattern:  | bit (7)      | word (9)  | mask (16)         |
///  VALUES                 | the value of each pattern, a byte each       |
///  EDGE                   | parent, or in the scratch batch the edge     |
///  STATE                  | the automaton's state                        |
///  REST                   | codes (4 x 3) | blank (4) | depth (16)       |
/// ```
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct VectorNode {
    states: [u32; PATTERNS],
    values: [u8; PATTERNS],
    head: Head,
}

const _: () = {
    assert!(size_of::<VectorNode>() == size_of::<Lanes>());
    assert!(offset_of!(VectorNode, values) == 4 * VALUES);
    assert!(offset_of!(VectorNode, head.parent) == 4 * EDGE);
    assert!(offset_of!(VectorNode, head.state) == 4 * STATE);
    assert!(offset_of!(VectorNode, head.blank) == 4 * REST + BLANK as usize / 8);
};

impl VectorNode {
    /// `bases` has a lane for each pattern.
    pub fn new(node: ScalarNode<16, 2, PATTERNS>, bases: Lanes) -> VectorNode {
        let values = node.states.map(|state| state.below.wrapping_add(1));
        let code = |pattern: usize| match node.states[pattern].mask >> AbstractState::LEAST_MOVES {
            0 => 0,
            least => (least.wrapping_sub(bases[pattern]) / 2 - u32::from(values[pattern])) as u16,
        };
        let codes = (0..PATTERNS).rfold(0, |later, pattern| later << 3 | code(pattern));
        let pack = |s: AbstractState| {
            s.mask & 0xffff | u32::from(s.word) << WORD | u32::from(s.bit) << BIT
        };
        let blank = codes << (CODES - BLANK) | node.head.blank;
        VectorNode { states: node.states.map(pack), values, head: Head { blank, ..node.head } }
    }

    /// The states of the patterns of view 0, without their values.
    pub fn first_view(&self) -> [AbstractState; 2] {
        [self.states[0], self.states[1]].map(|state| {
            let word = ((state & ((1 << BIT) - 1)) >> WORD) as u16;
            AbstractState { mask: state & 0xffff, word, bit: (state >> BIT) as u8, below: 0 }
        })
    }
}

impl Node for VectorNode {
    fn head(&self) -> &Head {
        &self.head
    }

    fn head_mut(&mut self) -> &mut Head {
        &mut self.head
    }

    fn sums(&self) -> impl Iterator<Item = u16> {
        let [a, b, c, d] = self.values.map(u16::from);
        [a + b, c + d].into_iter()
    }

    fn blank(&self) -> usize {
        usize::from(self.head.blank % 16)
    }
}

/// What each step of eight look-ups leaves for the next.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Probes {
    pub pattern: Lanes,
    /// The child's mask and word.
    pub state: Lanes,
    /// Where the index tables have the child's bit.
    pub shuffle: Lanes,
    pub cohort: Lanes,
    /// The number of the 32 bits of its table that hold the entry, and where it starts in them.
    pub entry_word: Lanes,
    pub entry_shift: Lanes,
}

impl Probes {
    /// The address of the 32 bits that hold an entry, given that of each pattern's table.
    #[inline(always)]
    pub fn address(&self, lane: usize, payloads: &[usize; PATTERNS]) -> *const u32 {
        // SAFETY: a lane only ever holds the number of a pattern.
        let payload = unsafe { *payloads.get_unchecked(self.pattern[lane] as usize) };
        with_exposed_provenance::<u32>(payload).wrapping_add(self.entry_word[lane] as usize)
    }
}

/// Parents, as they turn into their children.
#[derive(Default)]
pub struct Scratch {
    pub batch: Columns<LANES, { BATCH / 2 + LANES }>,
    probes: [Probes; GROUPS],
    /// The survivors as nodes, on their way to their trees.
    pub children: [[Lanes; LANES]; GROUPS],
}

impl Scratch {
    #[inline(always)]
    pub fn probes(&mut self, group: usize) -> &mut Probes {
        &mut self.probes[group % GROUPS]
    }

    /// Takes some edges and their nodes.
    ///
    /// # Safety
    /// `count` is at most half a batch. Rounded up to whole groups, `edges` points to that many
    /// legal moves, each of the list that its [part](PART) numbers.
    #[inline(always)]
    pub unsafe fn fill<S: Simd>(
        &mut self,
        simd: S,
        edges: *const Edge,
        count: usize,
        ends: &[Ends<VectorNode>; PARTS],
    ) {
        self.batch.count = count;
        for group in self.batch.groups() {
            // SAFETY: the caller's promise.
            let fields = unsafe {
                let edges = edges.add(group * LANES);
                let mut fields = load_fields(simd, edges, |edge| ends[part_of(edge)].nodes);
                fields[EDGE] = simd.vector(edges.cast::<Lanes>().read());
                fields
            };
            for (field, lanes) in fields.into_iter().enumerate() {
                self.batch.put(field, group * LANES, lanes);
            }
        }
    }

    /// Step 4: reads the entries of a pass, and keeps the children that stay within the bound. Residual tables come
    /// with their bases.
    ///
    /// # Safety
    /// Every group has been ranked, for the tables at these addresses.
    #[inline(always)]
    pub unsafe fn prune<S: Simd>(
        &mut self,
        simd: S,
        payloads: &[usize; PATTERNS],
        bounds: Lanes,
        bases: Option<Lanes>,
    ) {
        let mut alive = 0;
        for group in self.batch.groups() {
            let (mut fields, used, probes) =
                (self.batch.get_all(simd, group), self.batch.used(group), &*self.probes(group));
            // SAFETY: each address is in a table that the look-up tables keep open, and a table of seven
            // tiles or more is a whole number of these words.
            let read = |lane: usize| unsafe { *probes.address(lane, payloads) };
            let stored = simd.collect(read) >> simd.vector(probes.entry_shift);
            let (moved, other) = (simd.vector(probes.pattern), simd.vector(probes.pattern) ^ 1);
            // The value falls if the stored bit is bit 1 of the number below it, and otherwise rises.
            let below = (fields[VALUES] >> (moved << 3)) - 1;
            let change = ((stored << 1 ^ below) & 2) - 1;
            fields[VALUES] = fields[VALUES] + (change << (moved << 3));
            let left = moves_left(simd, &fields, bounds);
            let mut sum = value_of(&fields, moved) + value_of(&fields, other);
            if let Some(bases) = bases {
                let code_at = code_at(moved);
                let difference = (fields[REST] >> code_at ^ stored >> 1) & TOP_CODE;
                fields[REST] = fields[REST] ^ difference << code_at;
                let bases = simd.vector(bases);
                sum = sum
                    + penalty(simd, &fields, moved, bases, left)
                    + penalty(simd, &fields, other, bases, left);
            }
            let within = !sum.exceeds(left).signs();
            self.batch.put_survivors::<S, LANES>(simd, fields, used & within, &mut alive);
        }
        self.batch.count = alive;
    }
}

#[inline(always)]
pub fn part_of(edge: Edge) -> usize {
    (edge.0 >> PART) as usize % PARTS
}

/// The moves that are left after one more, given the bound of each part.
#[inline(always)]
pub fn moves_left<S: Simd>(simd: S, fields: &[S::Vector; LANES], bounds: Lanes) -> S::Vector {
    simd.vector(bounds).permute(fields[EDGE] >> PART) - (fields[REST] & 0xffff) - 1
}

#[inline(always)]
fn value_of<V: Vector>(fields: &[V; LANES], pattern: V) -> V {
    fields[VALUES] >> (pattern << 3) & 0xff
}

#[inline(always)]
fn code_at<V: Vector>(pattern: V) -> V {
    (pattern << 1) + pattern + CODES
}

/// 2 where a pattern's code asks for more moves than are left, and otherwise 0.
#[inline(always)]
pub fn penalty<S: Simd>(
    simd: S,
    fields: &[S::Vector; LANES],
    pattern: S::Vector,
    bases: S::Vector,
    left: S::Vector,
) -> S::Vector {
    let code = fields[REST] >> code_at(pattern) & TOP_CODE;
    let least = ((value_of(fields, pattern) + code) << 1) + bases.permute(pattern);
    least.exceeds(left) & code.exceeds(simd.splat(0)) & 2
}
