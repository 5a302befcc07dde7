//! A finished table. Invariant: its index fits its key, and its payload has the length that the
//! index expects. The searches rely on that to read it without bounds checks.

use crate::anchors::{self, Anchors};
use crate::{Index, Kind, TableKey};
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
        let expected = match key.kind() {
            Kind::ZeroAware => index.zero_aware_bytes(),
            Kind::Classic => index.classic_bytes(),
        };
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

    /// The entries: exactly [`Index::zero_aware_bytes`] or [`Index::classic_bytes`] long.
    /// A zero-aware entry is bit 1 of its depth, and 0 if no solvable board has it.
    #[inline]
    pub fn payload(&self) -> &[u8] {
        &self.payload
    }

    /// The anchors of a zero-aware table, once they have been asked for so often that making them pays.
    #[inline]
    pub fn anchors(&self) -> Option<&Anchors> {
        self.anchors.get().or_else(|| {
            let is_due =
                self.asked.fetch_add(1, Ordering::Relaxed) == self.index.cohorts().count() / 32;
            let is_small = self.index.tiles() <= anchors::MOST_TILES;
            (is_due && is_small)
                .then(|| self.anchors.get_or_init(|| Anchors::new(&self.key, &self.index)))
        })
    }

    /// The number of entries at each depth, from 0 to the greatest.
    pub fn histogram(&self) -> &[u64] {
        &self.histogram
    }
}
