//! The residual table: a search by region finds each entry's value C, and then a search by cell finds T.
//! C is the fewest moves of the pattern's tiles, and T the fewest moves of all tiles in such a solution.
//!
//! The values are kept as bit planes. When an entry is first reached by the second search, its code replaces three
//! bits of its value. Bit 0 of a value follows from its mask, and bit 1 stays, since the payload has it too.

use super::block::{Block, union};
use super::layout::Layout;
use super::levels::Levels;
use super::rows::Rows;
use super::sweep::Uphill;
use super::transpose::transpose;
use super::zero_aware;
use crate::memory::Need;
use crate::{BuildControl, Result};
use bytemuck::{cast, cast_slice, cast_slice_mut};
use rayon::prelude::*;
use tilepdb_platform::pages::Pages;
use tilepdb_platform::simd::{Simd, SimdTask, Vector, dispatch};
use tilepdb_table::grid::cells_of;
use tilepdb_table::residual::{Base, TOP_CODE};
use tilepdb_table::{Index, TableKey};

/// The planes of bits 1 to 7 of the values. Those that no value needs are never touched.
pub(super) const PLANES: usize = 7;
/// The shares of the time at which the two searches end.
const PHASES: [f64; 2] = [0.15, 0.9];

/// A row of the search by region.
#[derive(Clone, Default)]
struct Region {
    /// The rows of its cells in the search by cell.
    cells: Vec<u32>,
    is_odd: bool,
}

/// The histogram and the payload.
pub(super) fn build(
    key: &TableKey,
    index: &Index,
    memory: Need,
    control: BuildControl,
) -> Result<(Vec<u64>, Pages)> {
    // Step 1. Search by region. Whenever a bit of the depth is about to change, flip it for all the entries seen so far.
    // An entry first seen at depth d is then XORed with d ^ (d + 1), (d + 1) ^ (d + 2), ... and the last depth, which leaves d.
    let cohorts = Rows::ByRegion.list(index);
    let mut levels = Levels::new(key, index, (Rows::ByRegion, &cohorts), memory, 0)?;
    let mut planes = memory.allocate(PLANES * levels.plane_bytes())?;
    let (bits, higher) = cast_slice_mut(&mut planes).split_at_mut(levels.seen().len());
    let mut flip = |levels: &Levels, changes: usize| {
        let planes = higher.chunks_mut(levels.seen().len()).enumerate();
        for (_, plane) in planes.filter(|(number, _)| changes >> (number + 2) & 1 == 1) {
            let pairs = plane.as_flattened_mut().par_iter_mut().zip(levels.seen().as_flattened());
            pairs.for_each(|(bits, seen)| *bits ^= seen);
        }
    };
    let histogram = control.within(0.0..PHASES[0], |control| {
        zero_aware::search(&mut levels, bits, control, |it| flip(it, it.depth ^ (it.depth + 1)))
    })?;
    flip(&levels, levels.depth);
    if levels.depth >> (PLANES + 1) > 0 {
        return Err(memory.too_deep(u8::MAX.into()));
    }
    let Levels { layout, graph, seen: mut uncoded, .. } = levels;
    let home = graph.rows[index.cohorts().number(key.pattern(), key.blank())] as usize;
    let anchors = even_values(index, &layout, home, [bits, higher]);

    // Step 2. Search by cell, and move the pattern's tiles only to higher values. The depth is T.
    let cells = Rows::ByCell.list(index);
    let mut levels = Levels::new(key, index, (Rows::ByCell, &cells), memory, 0)?;
    let (mut regions, mut region_of) =
        (vec![Region::default(); cohorts.len()], vec![(0, false); cells.len()]);
    for (cohort, &row) in cohorts.iter().zip(&graph.rows) {
        let is_odd = index.grid().side(cohort.mask ^ key.pattern()) == 1;
        let row_of = |cell| levels.graph.rows[Rows::ByCell.number(index, cohort.mask, cell)];
        let cells = Vec::from_iter(cells_of(cohort.region).map(row_of));
        cells.iter().for_each(|&cell| region_of[cell as usize] = (row, is_odd));
        regions[row as usize] = Region { cells, is_odd };
    }
    levels.uphill = Some(Uphill { bits, own: &region_of, others: &[] });

    // Step 3. A code rises by one for every two moves, so give the entries that are new their codes after every second level.
    // End when every entry that is left must get the top code.
    let (base, deepest) = (i32::from(Base::of(key.tiles()).0), histogram.len() as u32 - 1);
    let used = (deepest.max(1).ilog2() as usize).max(4) - 1;
    let mut coder =
        Coder { regions: &regions, bits, higher, used, uncoded: cast_slice_mut(&mut uncoded) };
    let last = Base::of(key.tiles()).least_moves(deepest, TOP_CODE) as usize;
    while levels.depth < last {
        coder.write(&layout, Some(&levels), ((levels.depth as i32 - base) >> 1).max(0) as u32);
        for _ in 0..2 {
            levels.advance(None, BuildControl { progress: None, ..control })?;
        }
        // The middle levels take longest, since they reach the most entries.
        let done = (levels.depth as f64 / last as f64).min(1.0);
        control.report(
            levels.depth,
            PHASES[0] + (PHASES[1] - PHASES[0]) * done * done * (3.0 - 2.0 * done),
        );
    }
    drop(levels);
    coder.write(&layout, None, deepest + TOP_CODE);
    drop(uncoded);

    // Step 4. The first four planes are the four bits of each entry.
    let mut payload = memory.allocate(index.payload_bytes(key.kind()))?;
    let of_entry = |&row: &u32| [0, 1, 2, 3].map(|plane| row + plane * cohorts.len() as u32);
    let rows = Vec::from_iter(graph.rows.iter().flat_map(of_entry));
    let (entries, rest) = payload.split_at_mut(index.payload_bytes(key.kind()) - anchors.len());
    transpose(index, &layout, &rows, cast_slice(&planes), entries, control)?;
    rest.copy_from_slice(&anchors);
    Ok((histogram, payload))
}

/// The value of each order in a row whose values are even, given the planes of bit 1 and of the higher bits.
fn even_values(
    index: &Index,
    layout: &Layout,
    row: usize,
    [bits, higher]: [&[Block]; 2],
) -> Vec<u8> {
    let planes = Vec::from_iter([bits].into_iter().chain(higher.chunks(bits.len())));
    let value = |order: usize| {
        let (lane, bit) = layout.locate_order(index, order);
        let bits =
            planes.iter().map(|plane| plane[row * layout.blocks..].as_flattened()[lane] >> bit & 1);
        bits.rfold(0, |higher, bit| (higher | bit as u8) << 1)
    };
    (0..index.orders_count()).map(value).collect()
}

/// The planes, while their values turn into codes.
struct Coder<'a> {
    regions: &'a [Region],
    /// The plane of bit 1, and those of the higher bits, of which so many are in use.
    bits: &'a [Block],
    higher: &'a mut [Block],
    used: usize,
    /// The entries that some solvable board has, and that have no code yet.
    uncoded: &'a mut [Block],
}

impl Coder<'_> {
    /// Gives a code to each entry without one that the search has reached, or to all. The depth fixes only the sum of an
    /// entry's value and its code, so the code is `sum` - C, within its limits.
    fn write(&mut self, layout: &Layout, levels: Option<&Levels>, sum: u32) {
        let blocks = layout.blocks;
        let planes = self.higher.chunks_mut(self.bits.len()).take(self.used);
        let mut planes = Vec::from_iter(planes.map(|plane| plane.chunks_mut(blocks)));
        let rows =
            self.regions.iter().zip(self.bits.chunks(blocks)).zip(self.uncoded.chunks_mut(blocks));
        let rows = rows.map(|((region, bits), uncoded)| {
            let mut higher: [&mut [Block]; PLANES - 1] = Default::default();
            for (row, plane) in higher.iter_mut().zip(&mut planes) {
                *row = plane.next().unwrap_or_default();
            }
            CodeRow { levels, sum, region, bits, higher, uncoded }
        });
        let has_new_entries = |row: &CodeRow| {
            levels.is_none_or(|it| row.region.cells.iter().any(|&cell| it.changed[cell as usize]))
        };
        Vec::from_iter(rows.filter(has_new_entries)).into_par_iter().for_each(dispatch);
    }
}

/// One region's part of [`Coder::write`]. The rows of the planes that are not in use are empty.
struct CodeRow<'a> {
    levels: Option<&'a Levels<'a>>,
    sum: u32,
    region: &'a Region,
    bits: &'a [Block],
    higher: [&'a mut [Block]; PLANES - 1],
    uncoded: &'a mut [Block],
}

impl SimdTask for CodeRow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let blocks = self.bits.len();
        let mut reached = vec![[if self.levels.is_some() { 0 } else { u64::MAX }; 4]; blocks];
        if let Some(levels) = self.levels {
            for &cell in self.region.cells.iter().filter(|&&cell| levels.changed[cell as usize]) {
                let seen = &levels.seen()[cell as usize * blocks..][..blocks];
                reached.iter_mut().zip(seen).for_each(|(all, &seen)| *all = union(*all, seen));
            }
        }
        let (zero, ones) = (simd.splat(0), simd.splat(u32::MAX));
        // Bit 0 of C is the same in the whole row, so it is subtracted first. A sum below C gives code 0.
        let sum = self.sum.saturating_sub(self.region.is_odd.into());
        for (at, (uncoded, reached)) in self.uncoded.iter_mut().zip(reached).enumerate() {
            let new: Block = std::array::from_fn(|i| uncoded[i] & reached[i]);
            if new == [0; 4] {
                continue;
            }
            *uncoded = std::array::from_fn(|i| uncoded[i] ^ new[i]);
            // A subtraction with one bit of 256 numbers at a time.
            let (mut code, mut borrow, mut is_high) = ([zero; 3], zero, zero);
            code[0] = simd.splat((sum & 1).wrapping_neg());
            for bit in 1..=PLANES + 1 {
                let row = if bit == 1 {
                    self.bits
                } else {
                    self.higher.get(bit - 2).map_or(&[][..], |it| it)
                };
                let value = row.get(at).map_or(zero, |&block| simd.vector(cast(block)));
                let own = simd.splat((sum >> bit & 1).wrapping_neg());
                let difference = own ^ value ^ borrow;
                borrow = value & borrow | (own ^ ones) & (value | borrow);
                match code.get_mut(bit) {
                    Some(code) => *code = difference,
                    None => is_high = is_high | difference,
                }
            }
            let new = simd.vector(cast(new));
            for (row, code) in self.higher.iter_mut().zip(code) {
                let (old, code) = (simd.vector(cast(row[at])), (code | is_high) & (borrow ^ ones));
                row[at] = cast((old ^ (old ^ code) & new).lanes());
            }
        }
    }
}
