//! Where each entry of a compressed table stands.
//!
//! A board is the blank's row and a *sequence*: the labels of the 15 tiles, row by row. A horizontal move
//! changes neither. A vertical step takes one label three places along the sequence.
//!
//! The classes are split into an *inner* group, with at most 128 arrangements, and an *outer* one. A *block*
//! is the entries with the same row and the same *mask*, the places of the inner labels. In it, the *word*
//! ranks the outer labels and the *bit* the inner ones. So a vertical step leads from one block to another,
//! and permutes either the words or the bits. The builder makes use of that.

use super::ranks::{PairRanks, starting_below};
use super::{Counts, Ranks, arrangements, blank_of};
use std::array::from_fn;

/// The length of a sequence.
pub const SEQUENCE: usize = 15;
/// The value that each of the 16 codes of an entry stands for. A distance is rounded down to one of them.
pub const ROUNDED: [u8; 16] = [0, 7, 10, 13, 15, 17, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28];

/// The numbering of a compressed table's entries.
#[derive(Clone, Debug)]
pub struct CompressedIndex {
    /// The counts of the outer labels, and of the inner ones.
    pub groups: [Counts; 2],
    /// The entries of a block, rounded up to fill whole bytes.
    pub block_entries: usize,
    row_entries: usize,
    ranks: Box<PairRanks>,
}

/// The inner group has the most arrangements up to 128, and of such groups the lowest labels.
fn groups(counts: &Counts) -> [Counts; 2] {
    let of = |set: usize| from_fn(|label| counts[label] * ((set << 1) >> label & 1) as u8);
    let classes = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
    let sets = (1..1 << classes).filter(|&set| arrangements(&of(set)) <= 128);
    let inner = sets.rev().max_by_key(|&set| arrangements(&of(set))).unwrap_or(0);
    [of(!inner), of(inner)]
}

fn block_entries([outer, inner]: &[Counts; 2]) -> u64 {
    (arrangements(outer) * arrangements(inner)).next_multiple_of(2)
}

/// The counts of a mask, as a sequence of 0 for an outer label and 1 for an inner one.
fn mask_counts(groups: &[Counts; 2]) -> Counts {
    from_fn(|group| groups.get(group).map_or(0, |counts| counts.iter().sum()))
}

impl CompressedIndex {
    pub(super) fn entries(counts: &Counts) -> u64 {
        let groups = groups(counts);
        4 * arrangements(&mask_counts(&groups)) * block_entries(&groups)
    }

    /// The index for boards with so many of each label. It must have fewer than 2^32 entries.
    pub fn new(counts: &Counts) -> CompressedIndex {
        let (groups, row_entries) = (groups(counts), CompressedIndex::entries(counts) as usize / 4);
        let (block, bits) = (block_entries(&groups), arrangements(&groups[1]));
        let counts = from_fn(|label| groups[0][label] + groups[1][label]);
        let ranks = Ranks::with_terms(&counts, |left, label| {
            let left = groups.map(|group| from_fn(|label| left[label].min(group[label])));
            let group = usize::from(groups[1][label] > 0);
            let within = starting_below(&left[group], label) * [bits, 1][group];
            starting_below(&mask_counts(&left), group) * block + within
        });
        let labels = 1 + counts.iter().rposition(|&count| count > 0).unwrap_or(0);
        let ranks = Box::new(PairRanks::new(&ranks, labels));
        CompressedIndex { groups, block_entries: block as usize, row_entries, ranks }
    }

    /// The counts of the masks. The blocks of a row are in their lexicographic order.
    pub fn mask_counts(&self) -> Counts {
        mask_counts(&self.groups)
    }

    /// The same index for boards of names, where several names may stand for one label.
    pub fn renamed(&self, label_of: [usize; 16]) -> CompressedIndex {
        CompressedIndex { ranks: Box::new(self.ranks.renamed(label_of)), ..*self }
    }

    /// The entry of a labelled board. The blank adds nothing to the rank.
    #[inline(always)]
    pub fn entry(&self, board: u64) -> usize {
        blank_of(board) / 4 * self.row_entries + self.ranks.rank(board)
    }
}
