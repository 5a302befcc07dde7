//! The vector kernel's nodes, and half a batch of them laid out field by field.

use crate::kernel::tables::columns::{Columns, load_fields};
use crate::kernel::tables::node::{AbstractState, ScalarNode};
use crate::kernel::{BATCH, Edge, Head, Node};
use std::mem::offset_of;
use std::ptr::with_exposed_provenance;
use tilepdb_platform::simd::{LANES, Lanes, Simd, Vector};

pub const PATTERNS: usize = 4;
const GROUPS: usize = BATCH / 2 / LANES;

/// The 32-bit fields of a node, after its states. In the scratch batch the edge stands in for the parent.
pub const SUMS: usize = 4;
pub const EDGE: usize = 5;
pub const STATE: usize = 6;
pub const REST: usize = 7;
/// Where the parts of `REST` start, above the depth.
pub const BLANK: u32 = 16;
const RESIDUES: u32 = 24;
/// Where the parts of a state start, above the mask.
pub const WORD: u32 = 16;
pub const BIT: u32 = 25;

/// A node in eight 32-bit fields, so that one load brings all of it.
///
/// ```text
///  0 to 3  each pattern:  | bit (7)      | word (9)  | mask (16)         |
///  SUMS                   | sum of view 1 (16)       | sum of view 0     |
///  EDGE                   | parent, or in the scratch batch the edge     |
///  STATE                  | the automaton's state                        |
///  REST                   | residues (8) | blank (8) | depth (16)        |
/// ```
///
/// A pattern's *residue* is the lowest two bits of its [`AbstractState::below`], which is all that
/// decoding a stored bit needs.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct VectorNode {
    states: [u32; PATTERNS],
    sums: [u16; 2],

    head: Head,
}

const _: () = {
    assert!(size_of::<VectorNode>() == size_of::<Lanes>());
    assert!(offset_of!(VectorNode, sums) == 4 * SUMS);
    assert!(offset_of!(VectorNode, head.parent) == 4 * EDGE);
    assert!(offset_of!(VectorNode, head.state) == 4 * STATE);
    assert!(offset_of!(VectorNode, head.blank) == 4 * REST + BLANK as usize / 8);
};

impl From<ScalarNode<16, 2, PATTERNS>> for VectorNode {
    fn from(node: ScalarNode<16, 2, PATTERNS>) -> VectorNode {
        let residues =
            node.states.iter().rfold(0, |later, it| later << 2 | u16::from(it.below & 3));
        let pack = |s: AbstractState| s.mask | u32::from(s.word) << WORD | u32::from(s.bit) << BIT;
        VectorNode {
            states: node.states.map(pack),
            sums: node.sums,
            head: Head { blank: residues << 8 | node.head.blank, ..node.head },
        }
    }
}

impl VectorNode {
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
        self.sums.into_iter()
    }

    fn blank(&self) -> usize {
        usize::from(self.head.blank as u8)
    }
}

/// What each step of eight look-ups leaves for the next.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Probes {
    pub pattern: Lanes,
    /// The child's mask and word.
    pub state: Lanes,
    /// Where the index tables have the child's bit, and the record of its mask.
    pub shuffle: Lanes,
    pub record: Lanes,
    /// The shift that selects the blank's region in that record.
    pub region_shift: Lanes,
    /// The entry's number in its table.
    pub entry: Lanes,
    /// The address of the 32 bits that hold the entry.
    pub address: [usize; LANES],
}

/// Parents, as they turn into their children.
#[derive(Default)]
pub struct Scratch {
    pub batch: Columns<LANES, { BATCH / 2 + LANES }>,
    probes: [Probes; GROUPS],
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
    /// legal moves of `nodes`.
    #[inline(always)]
    pub unsafe fn fill<S: Simd>(
        &mut self,
        simd: S,
        edges: *const Edge,
        count: usize,
        nodes: *const VectorNode,
    ) {
        self.batch.count = count;
        for group in self.batch.groups() {
            // SAFETY: the caller's promise.
            let fields = unsafe {
                let edges = edges.add(group * LANES);
                let mut fields = load_fields(simd, edges, nodes);
                fields[EDGE] = simd.vector(edges.cast::<Lanes>().read());
                fields
            };
            for (field, lanes) in fields.into_iter().enumerate() {
                self.batch.put(field, group * LANES, lanes);
            }
        }
    }

    /// Step 4: reads the entries of a pass, and keeps the children that stay within the bound.
    ///
    /// # Safety
    /// Every group has the addresses of its entries.
    #[inline(always)]
    pub unsafe fn prune<S: Simd>(&mut self, simd: S, bound: u32) {
        let mut alive = 0;
        for group in self.batch.groups() {
            let (mut fields, used, probes) =
                (self.batch.get_all(simd, group), self.batch.used(group), &*self.probes(group));
            // SAFETY: each address is in a table that the look-up tables keep open, and a table of seven
            // tiles or more is a whole number of these words.
            let read = |lane: usize| unsafe { *with_exposed_provenance(probes.address[lane]) };
            let stored = simd.collect(read) >> (simd.vector(probes.entry) & 31);
            let pattern = simd.vector(probes.pattern) & 3;
            let (residue_at, sum_at) = ((pattern << 1) + RESIDUES, (pattern & 2) << 3);
            let below = fields[REST] >> residue_at;
            // The change is 1 where the stored bit differs from bit 1 of the residue, else -1.
            let change = ((stored << 1 ^ below) & 2) - 1;
            fields[REST] = fields[REST] ^ (((below + change) ^ below) & 3) << residue_at;
            fields[SUMS] = fields[SUMS] + (change << sum_at);
            let (depth, sum) = (fields[REST] & 0xffff, fields[SUMS] >> sum_at & 0xffff);
            let within = simd.splat(bound).exceeds(depth + sum).signs();
            self.batch.put_survivors::<S, LANES>(simd, fields, used & within, &mut alive);
        }
        self.batch.count = alive;
    }
}
