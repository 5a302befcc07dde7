//! A finished table. Invariant: its index fits its key, and its payload has the length that the
//! index expects. The searches rely on that to read it without bounds checks.

use crate::anchors::{self, Anchors};
use crate::residual::TOP_CODE;
use crate::{Index, Kind, TableKey};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use tilepdb_platform::pages::Bytes;

/// The distances of one pattern.
#[derive(Debug)]
pub struct Table {
    key: TableKey,
    index: Arc<Index>,
    histogram: Vec<u64>,
    payload: Bytes,
    anchors: OnceLock<Anchors>,
    /// How often the anchors have been asked for, until they are made.
    asked: AtomicUsize,
}

impl Table {
    /// A table whose payload was just built, or has been checked.
    ///
    /// # Panics
    /// If the index or the payload's length does not fit the key.
    pub fn new(key: TableKey, index: Arc<Index>, histogram: Vec<u64>, payload: Bytes) -> Table {
        let expected = index.payload_bytes(key.kind());
        let found = (index.grid().size(), index.tiles(), payload.len());
        assert_eq!(found, (key.size(), key.tiles(), expected));
        Table {
            key,
            index,
            histogram,
            payload,
            anchors: OnceLock::new(),
            asked: AtomicUsize::new(0),
        }
    }

    /// What it is a table of.
    #[inline]
    pub fn key(&self) -> &TableKey {
        &self.key
    }

    /// Where each entry stands in the payload.
    #[inline]
    pub fn index(&self) -> &Arc<Index> {
        &self.index
    }

    /// The entries: exactly [`Index::payload_bytes`] long.
    /// A zero-aware entry is bit 1 of its depth, and 0 if no solvable board has it.
    #[inline]
    pub fn payload(&self) -> &[u8] {
        &self.payload
    }

    /// The entries, and the anchors' values, which only a residual table stores. An unreachable anchor is 0.
    pub fn entries_and_anchors(&self) -> (&[u8], &[u8]) {
        let anchors = if self.key.kind() == Kind::Residual { self.index.orders_count() } else { 0 };
        self.payload.split_at(self.payload.len() - anchors)
    }

    /// The number of entries with each code, if it is a residual table. It reads them all, on the current rayon pool.
    pub fn codes(&self) -> Vec<u64> {
        if self.key.kind() != Kind::Residual {
            return Vec::new();
        }
        let count = |bytes: &[u8]| {
            let mut counts = [0; 256];
            bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
            counts
        };
        let mut codes = vec![0; TOP_CODE as usize + 1];
        for counts in
            self.entries_and_anchors().0.par_chunks(1 << 22).map(count).collect::<Vec<[u64; 256]>>()
        {
            for (byte, count) in counts.into_iter().enumerate() {
                codes[byte >> 1 & 7] += count;
                codes[byte >> 5] += count;
            }
        }
        // The entries that no solvable board has look like those with code 0.
        codes[0] = self.histogram.iter().sum::<u64>().saturating_sub(codes[1..].iter().sum());
        codes
    }

    /// The anchors of a zero-aware or a residual table, once they have been asked for so often that making them pays.
    #[inline]
    pub fn anchors(&self) -> Option<&Anchors> {
        self.anchors.get().or_else(|| {
            let is_due =
                self.asked.fetch_add(1, Ordering::Relaxed) == self.index.cohorts().count() / 32;
            let is_small = self.index.tiles() <= anchors::MOST_TILES;
            (is_due && is_small).then(|| {
                self.anchors.get_or_init(|| {
                    Anchors::new(&self.key, &self.index, self.entries_and_anchors().1)
                })
            })
        })
    }

    /// The number of entries at each depth, from 0 to the greatest.
    pub fn histogram(&self) -> &[u64] {
        &self.histogram
    }
}
