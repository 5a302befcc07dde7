//! The cohorts of 7 and of 8 tiles on 4x4, packed so that one load finds any of them.

use std::array::from_fn;
use tilepdb_table::Index;
use tilepdb_table::grid::cells_of;

/// The bits of a record that hold its first cohort.
pub const FIRST_BITS: u32 = 15;
/// The first cohorts of [`PackedCohorts::coarse`] count in units of 2 to this power.
pub const COARSE_SHIFT: u32 = 8;
/// The bits for the region of each domino. Regions are numbered by their first cells, so the early ones need few.
const REGION_BITS: [u32; 8] = [0, 1, 2, 2, 3, 3, 3, 3];

pub struct PackedCohorts {
    /// By mask: its first cohort less the coarse one, and above that the region of each domino.
    pub records: Vec<u32>,
    /// By the last row of a mask: a number that none of its cohorts is below.
    pub coarse: [u8; 16],
    /// By the blank's cell: where a record has its region, and the largest number that fits there.
    pub region_shifts: [u8; 16],
    pub region_masks: [u8; 16],
}

impl PackedCohorts {
    /// `None` unless every number fits its bits.
    pub fn new(indexes: &[&Index]) -> Option<PackedCohorts> {
        let dominoes = &indexes[0].cohorts().dominoes;
        let bits_before = |cell: usize| REGION_BITS[..dominoes[cell].into()].iter().sum::<u32>();
        let region_shifts: [u8; 16] = from_fn(|cell| (FIRST_BITS + bits_before(cell)) as u8);
        let region_masks: [u8; 16] =
            from_fn(|cell| (1 << REGION_BITS[usize::from(dominoes[cell])]) - 1);
        let (mut records, mut coarse, mut firsts) = (vec![0; 1 << 16], [u8::MAX; 16], Vec::new());
        for mask in 0..=u16::MAX {
            let has_as_many = |index: &&&Index| index.tiles() == mask.count_ones() as usize;
            let Some(index) = indexes.iter().find(has_as_many) else { continue };
            let cohort = |blank| index.cohorts().number(mask.into(), blank) as u32;
            let first = cohort((!mask).trailing_zeros() as usize);
            for blank in cells_of((!mask).into()) {
                let region =
                    Some(cohort(blank) - first).filter(|&it| it <= region_masks[blank].into());
                records[usize::from(mask)] |= region? << region_shifts[blank];
            }
            let least = &mut coarse[usize::from(mask >> 12)];
            *least = (*least).min((first >> COARSE_SHIFT) as u8);
            firsts.push((usize::from(mask), first));
        }
        for (mask, first) in firsts {
            let rest = first - (u32::from(coarse[mask >> 12]) << COARSE_SHIFT);
            records[mask] |= Some(rest).filter(|rest| rest >> FIRST_BITS == 0)?;
        }
        Some(PackedCohorts { records, coarse, region_shifts, region_masks })
    }
}
