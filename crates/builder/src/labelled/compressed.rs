//! The bit-parallel build of a compressed table. [`CompressedIndex`] explains its terms.
//!
//! An entry is the least distance of its four boards, so the next move from the best of them is vertical.
//! Level 0 is the goal's entry, and level 1 the entries of the boards one vertical move from the goal. After
//! that, level d is one vertical and one horizontal move from level d - 2.
//!
//! A *plane* has one bit for each entry, with a 128-bit word for each word of a block. A level writes each
//! block from the blocks that lead to it, so it needs no locks.

use crate::memory::Need;
use crate::{BuildControl, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;
use std::array::from_fn;
use tilepdb_platform::pages::Pages;
use tilepdb_table::labelled::{
    CompressedIndex, Counts, LabelKey, ROUNDED, Ranks, SEQUENCE, arrangements, label_at, packed,
    slid,
};

const PLANES: u64 = 4;

pub fn memory_bytes(key: &LabelKey) -> u64 {
    let index = CompressedIndex::new(&key.counts());
    let words = arrangements(&index.groups[0]);
    let plane = 4 * arrangements(&index.mask_counts()) * words * 16;
    key.payload_bytes() + PLANES * plane + 7 * SEQUENCE as u64 * (4 * words + 65536)
}

/// A sequence after its label at place `old` goes to place `new`.
fn moved(sequence: u64, old: usize, new: usize) -> u64 {
    let mut labels: [usize; SEQUENCE] = from_fn(|place| label_at(sequence, place));
    if old < new {
        labels[old..=new].rotate_left(1)
    } else {
        labels[new..=old].rotate_right(1)
    }
    packed(labels)
}

/// For each place of a group and each place up to three from it, where such a move takes each rank.
fn permutations(counts: &Counts) -> Vec<Vec<u32>> {
    let (ranks, places) = (Ranks::new(counts), usize::from(counts.iter().sum::<u8>()));
    let permutation = |number: usize| {
        let (old, new) = (number / SEQUENCE, number % SEQUENCE);
        let is_used = old.max(new) < places && old.abs_diff(new) <= 3;
        let all = 0..if is_used { arrangements(counts) as usize } else { 0 };
        all.map(|rank| ranks.rank(moved(ranks.sequence(rank), old, new)) as u32).collect()
    };
    (0..SEQUENCE * SEQUENCE).map(permutation).collect()
}

/// A permutation of the bits of a word. For each of its bytes and each value of that, it has their image.
type Shuffle = Vec<[u128; 256]>;

/// The shuffle that takes bit `permutation[n]` to bit `n`.
fn shuffle_back(permutation: &[u32]) -> Shuffle {
    let mut shuffle = vec![[0; 256]; permutation.len().div_ceil(8)];
    for (to, &from) in permutation.iter().enumerate() {
        let images = shuffle[from as usize / 8].iter_mut().enumerate();
        images.for_each(|(byte, image)| *image |= ((byte >> (from % 8) & 1) as u128) << to);
    }
    shuffle
}

/// One vertical step of the blank out of a block.
#[derive(Clone, Copy)]
struct Step {
    to: usize,
    is_inner: bool,
    /// The tile's old and new place among those of its group.
    places: (usize, usize),
}

struct Blocks {
    masks: Ranks,
    /// The blocks of one row, and the words of one block.
    per_row: usize,
    words: usize,
    word_moves: Vec<Vec<u32>>,
    shuffles: Vec<Shuffle>,
}

impl Blocks {
    /// The steps from a block to the edge of the board, up or down one column.
    fn line(&self, block: usize, column: usize, is_down: bool) -> impl Iterator<Item = Step> {
        let (mut row, mut mask) = (block / self.per_row, self.masks.sequence(block % self.per_row));
        std::iter::from_fn(move || {
            let next = if is_down { row + 1 } else { row.checked_sub(1)? };
            let first = Some(4 * row.min(next) + column).filter(|_| next < 4)?;
            let (old, new) = if is_down { (first + 3, first) } else { (first, first + 3) };
            let group = label_at(mask, old);
            let before = |mask, place| (0..place).filter(|&it| label_at(mask, it) == group).count();
            let places = (before(mask, old), before(moved(mask, old, new), new));
            (row, mask) = (next, moved(mask, old, new));
            Some(Step {
                to: row * self.per_row + self.masks.rank(mask),
                is_inner: group == 1,
                places,
            })
        })
    }

    /// Adds to `into` the entries from which `step` leads to one of `from`.
    fn pull(&self, step: Step, from: &[u128], into: &mut [u128]) {
        let (old, new) = step.places;
        if step.is_inner && old != new {
            let shuffle = &self.shuffles[old * SEQUENCE + new];
            for (into, from) in into.iter_mut().zip(from).filter(|(_, from)| **from != 0) {
                let images = shuffle.iter().zip(from.to_le_bytes());
                *into |= images.fold(0, |all, (images, byte)| all | images[usize::from(byte)]);
            }
        } else {
            let sources = &self.word_moves[if old == new { 0 } else { old * SEQUENCE + new }];
            into.iter_mut().zip(sources).for_each(|(into, &source)| *into |= from[source as usize]);
        }
    }

    /// Adds to `into` the entries of a block that are one vertical move from a plane.
    fn gather(&self, block: usize, plane: &Plane, into: &mut [u128], spare: &mut [Vec<u128>; 2]) {
        let words = |step: &Step| &cast_slice(&plane.bits)[step.to * self.words..][..self.words];
        for (column, is_down) in (0..4).flat_map(|column| [(column, false), (column, true)]) {
            let mut steps = Vec::from_iter(self.line(block, column, is_down));
            while steps.pop_if(|step| plane.counts[step.to] == 0).is_some() {}
            let (Some(farthest), [beyond, nearer]) = (steps.last(), &mut *spare) else { continue };
            beyond.copy_from_slice(words(farthest));
            for pair in steps.windows(2).rev() {
                nearer.copy_from_slice(words(&pair[0]));
                self.pull(pair[1], beyond, nearer);
                std::mem::swap(beyond, nearer);
            }
            self.pull(steps[0], beyond, into);
        }
    }
}

/// The entries of one level, and their number in each block.
struct Plane {
    bits: Pages,
    counts: Vec<u32>,
}

/// The histogram and the payload.
pub fn build(
    key: &LabelKey,
    index: &CompressedIndex,
    memory: Need,
    control: BuildControl,
) -> Result<(Vec<u64>, Pages)> {
    let [words, bits] = index.groups.each_ref().map(|counts| arrangements(counts) as usize);
    let mut word_moves = permutations(&index.groups[0]);
    word_moves[0] = (0..words as u32).collect();
    let blocks = Blocks {
        masks: Ranks::new(&index.mask_counts()),
        per_row: arrangements(&index.mask_counts()) as usize,
        words,
        word_moves,
        shuffles: permutations(&index.groups[1]).iter().map(|it| shuffle_back(it)).collect(),
    };
    let plane = || -> Result<Plane> {
        let count = 4 * blocks.per_row;
        Ok(Plane { bits: memory.allocate(count * words * 16)?, counts: vec![0; count] })
    };
    let (mut planes, mut seen) = ([plane()?, plane()?, plane()?], plane()?.bits);
    let mut payload = memory.allocate(key.payload_bytes() as usize)?;
    payload.par_chunks_mut(1 << 20).for_each(|piece| piece.fill(u8::MAX));

    let (mut histogram, entries) = (Vec::new(), (4 * blocks.per_row * words * bits) as u64);
    for level in 0..usize::from(key.kind().greatest()) {
        let code = ROUNDED.iter().rposition(|&it| usize::from(it) <= level).unwrap_or(0) as u8;
        let [next, earlier, _] = &mut planes;
        let seeds = Vec::from_iter(seeds(key, level).into_iter().map(|board| index.entry(board)));
        let parts = (
            cast_slice_mut::<_, u128>(&mut next.bits).par_chunks_mut(words),
            cast_slice_mut::<_, u128>(&mut seen).par_chunks_mut(words),
            payload.par_chunks_mut(index.block_entries / 2),
            &mut next.counts,
        );
        let spare = || [vec![0; words], vec![0; words]];
        parts.into_par_iter().enumerate().try_for_each_init(spare, |spare, (block, parts)| {
            let (fresh, seen, payload, count) = parts;
            if std::mem::take(count) > 0 {
                fresh.fill(0);
            }
            for seed in seeds.iter().filter(|&seed| seed / index.block_entries == block) {
                fresh[seed % index.block_entries / bits] |=
                    1 << (seed % index.block_entries % bits);
            }
            blocks.gather(block, earlier, fresh, spare);
            for (word, (fresh, seen)) in fresh.iter_mut().zip(seen).enumerate() {
                (*fresh, *seen) = (*fresh & !*seen, *fresh | *seen);
                *count += write_codes(payload, word * bits, *fresh, code);
            }
            control.check()
        })?;
        histogram.push(next.counts.iter().copied().map(u64::from).sum());
        planes.rotate_left(1);
        control.report(level, histogram.iter().sum::<u64>() as f64 / entries as f64);
    }
    histogram.push(entries - histogram.iter().sum::<u64>());
    while histogram.pop_if(|count| *count == 0).is_some() {}
    Ok((histogram, payload))
}

/// The boards of the first two levels.
fn seeds(key: &LabelKey, level: usize) -> Vec<u64> {
    let at_row = |row: usize| {
        let (mut board, mut blank) = (key.goal(), key.blank());
        while blank / 4 != row {
            let next = if blank / 4 < row { blank + 4 } else { blank - 4 };
            (board, blank) = (slid(board, next, blank), next);
        }
        board
    };
    (0..4).filter(|&row| level == usize::from(row != key.blank() / 4)).map(at_row).collect()
}

/// Gives a code to the entries of a word, which still have the highest, and counts them.
#[inline(always)]
fn write_codes(payload: &mut [u8], first: usize, word: u128, code: u8) -> u32 {
    let mut count = 0;
    for (first, half) in [(first, word as u64), (first + 64, (word >> 64) as u64)] {
        for entry in tilepdb_table::grid::cells_of(half).map(|bit| first + bit) {
            payload[entry / 2] ^= (15 ^ code) << (entry % 2 * 4);
            count += 1;
        }
    }
    count
}
