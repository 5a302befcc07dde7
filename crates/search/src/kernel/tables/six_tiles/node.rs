//! The nodes of the six-tile kernel, and a batch of them laid out field by field.

use super::moves::COHORT_BITS;
use crate::kernel::tables::columns::Columns;
use crate::kernel::{BATCH, Head, Node};
use std::mem::offset_of;
use tilepdb_platform::simd::{LANES, Lanes};

pub const VIEWS: usize = 4;
/// Pattern `p` belongs to view `p / 4`.
pub const PATTERNS: usize = 4 * VIEWS;

/// The parts of a pattern's state. The residue is the lowest two bits of its value minus one, which is
/// all that decoding a stored bit needs.
///
/// ```text
///  31         22 21  20 19     18 17           0
/// |    order    |  0   | residue |    cohort    |
/// ```
pub const COHORT: u32 = (1 << COHORT_BITS) - 1;
pub const RESIDUE: u32 = COHORT_BITS;
pub const ORDER: u32 = 22;

/// The first four fields of a batch are those of a node. The edge stands in for the parent.
pub const EDGE: usize = 0;
pub const STATE: usize = 1;
/// The depth, and above it the blank's cell.
pub const REST: usize = 2;
pub const SUMS: usize = 3;
/// The move's item of `SixTileKernel::slides`.
pub const SLIDES: usize = 4;
/// A byte for each pass so far: the pattern that the move changed.
pub const CHANGED: usize = 5;
/// A field for each pass so far: the new state of that pattern.
pub const NEW_STATES: usize = 6;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct SixTileNode {
    pub head: Head,
    /// Zero for a view that is not in use.
    pub sums: [u8; VIEWS],
    /// It fills up the eight fields that one load brings.
    pub unused: [u32; 4],
    /// The home of the tile on each cell; stale under the blank.
    pub tiles: [u8; 32],
    pub states: [u32; PATTERNS],
}

const _: () = {
    assert!(offset_of!(SixTileNode, head.parent) == 4 * EDGE);
    assert!(offset_of!(SixTileNode, head.state) == 4 * STATE);
    assert!(offset_of!(SixTileNode, head.depth) == 4 * REST);
    assert!(offset_of!(SixTileNode, sums) == 4 * SUMS);
    assert!(offset_of!(SixTileNode, tiles) == size_of::<Lanes>());
};

impl Node for SixTileNode {
    fn head(&self) -> &Head {
        &self.head
    }

    fn head_mut(&mut self) -> &mut Head {
        &mut self.head
    }

    fn sums(&self) -> impl Iterator<Item = u16> {
        self.sums.into_iter().map(u16::from)
    }
}

/// What each step of eight look-ups leaves for the next.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Probes {
    pub pattern: Lanes,
    /// The parent's state, and later the child's, apart from the residue.
    pub state: Lanes,
    /// The number of the move among those of the cohorts, and later that of the child's entry in its table.
    pub number: Lanes,
    /// The address of the 32 bits that hold the entry.
    pub address: [usize; LANES],
}

/// Parents, as they turn into their children.
pub type Batch = Columns<{ NEW_STATES + VIEWS }, { BATCH + LANES }>;

#[derive(Default)]
pub struct Scratch {
    pub batch: Batch,
    pub probes: [Probes; BATCH / LANES],
}
