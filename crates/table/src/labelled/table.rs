//! A finished labelled table. Invariant: its index fits its key, and its payload has the key's length.

use super::{CompressedIndex, LabelKey, LabelKind, ROUNDED, Ranks};
use crate::grid::slot;
use crate::{Index, Indexes, Place};
use std::sync::Arc;
use tilepdb_platform::cpu::prefetch;
use tilepdb_platform::pages::Bytes;

/// Where each entry of a labelled table stands.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum LabelIndex {
    Relabelled(Ranks),
    Compressed(CompressedIndex),
    Weighted(Arc<Index>),
    TwoBit(Arc<Index>),
}

impl LabelIndex {
    /// The index of a key that [has one](LabelKey::has_index).
    pub fn new(key: &LabelKey, indexes: &Indexes) -> LabelIndex {
        match key.kind() {
            LabelKind::Relabelled(_) => LabelIndex::Relabelled(Ranks::new(&key.counts())),
            LabelKind::Compressed => LabelIndex::Compressed(CompressedIndex::new(&key.counts())),
            LabelKind::Weighted => LabelIndex::Weighted(indexes.get(&key.zero_aware())),
            LabelKind::TwoBit(_) => LabelIndex::TwoBit(indexes.get(&key.zero_aware())),
        }
    }
}

impl Index {
    /// The entry of a weighted table. As in a zero-aware one, there is a row for each order.
    #[inline(always)]
    pub fn weighted_entry(&self, place: Place, blank: usize) -> usize {
        self.order_number(place) * self.cohorts().count() + self.cohorts().number(place.mask, blank)
    }

    /// The number of a set of occupied cells together with a free cell for the blank.
    #[inline(always)]
    pub fn cell_number(&self, mask: u64, blank: usize) -> usize {
        self.cohorts().mask_rank(mask) * self.free_cells() + slot(!mask, blank)
    }

    /// The entries in a row of a two-bit table: one for each [cell number](Index::cell_number), and more to fill a byte.
    pub fn two_bit_row(&self) -> usize {
        (self.cohorts().masks() * self.free_cells()).next_multiple_of(4)
    }

    /// The entry of a two-bit table. There is a row for each order.
    #[inline(always)]
    pub fn two_bit_entry(&self, place: Place, blank: usize) -> usize {
        self.order_number(place) * self.two_bit_row() + self.cell_number(place.mask, blank)
    }

    #[inline(always)]
    fn free_cells(&self) -> usize {
        self.grid().size().cells() - self.tiles()
    }
}

/// The distances of one labelling.
#[derive(Debug)]
pub struct LabelTable {
    key: LabelKey,
    index: LabelIndex,
    histogram: Vec<u64>,
    payload: Bytes,
}

impl LabelTable {
    /// A table whose payload was just built, or has been checked.
    pub fn new(key: LabelKey, index: LabelIndex, histogram: Vec<u64>, payload: Bytes) -> Self {
        assert_eq!(payload.len() as u64, key.payload_bytes());
        LabelTable { key, index, histogram, payload }
    }

    /// What it is a table of.
    #[inline]
    pub fn key(&self) -> &LabelKey {
        &self.key
    }

    /// Where each entry stands.
    #[inline]
    pub fn index(&self) -> &LabelIndex {
        &self.index
    }

    /// The entries.
    #[inline]
    pub fn payload(&self) -> &[u8] {
        &self.payload
    }

    /// The number of states with each value from 0, before any rounding.
    pub fn histogram(&self) -> &[u64] {
        &self.histogram
    }

    /// Starts to load an entry.
    #[inline(always)]
    pub fn prefetch(&self, entry: usize) {
        prefetch(self.payload.as_ptr().wrapping_add(entry * self.key.kind().bits() as usize / 8));
    }

    /// The value of an entry. It is above [`LabelKind::greatest`] if no solvable board has the entry. In a
    /// two-bit table it is 0 for those, and otherwise 1 plus the distance modulo 3.
    #[inline(always)]
    pub fn value(&self, entry: usize) -> u32 {
        match self.key.kind().bits() {
            2 => (self.payload[entry / 4] >> (entry % 4 * 2) & 3).into(),
            4 => CompressedIndex::value(&self.payload, entry),
            8 => self.payload[entry].into(),
            _ => u16::from_le_bytes(self.payload.as_chunks().0[entry]).into(),
        }
    }
}

impl CompressedIndex {
    /// The value of an entry of a payload.
    #[inline(always)]
    pub fn value(payload: &[u8], entry: usize) -> u32 {
        ROUNDED[usize::from(payload[entry / 2] >> (entry % 2 * 4) & 15)].into()
    }
}
