//! The indexes of some tables and the automaton, joined into flat lists.
//!
//! The inner loop then needs one base address for each list, whichever table it is reading.

use super::Views;
use crate::kernel::Transitions;
use std::sync::Arc;
use tilepdb_table::{Automaton, Index};

/// The most tiles in a pattern: with more, the words outgrow their 16 bits.
const MOST_TILES: usize = 9;

/// Spare bytes after the shuffles, of which the vector kernel reads four at a time.
const OVERRUN: usize = 3;

/// Where one index's part of the lists begins.
#[derive(Clone, Copy)]
pub struct Origin {
    pub word: u16,
    pub high: u32,
    /// The number of the records before its own.
    pub record: u32,
}

/// What a change of slot does to a word.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
pub struct WordMove {
    /// Where the shuffle of its bits begins in `IndexTables::shuffles`.
    pub shuffle: u16,
    pub word: u16,
}

/// The lists of [`Index`], each with the parts of all the indexes end to end.
#[derive(Default)]
pub struct IndexTables {
    /// A mask's record is at `low_offsets[low bits] + high_offsets[origin + high bits]`.
    pub low_bits: u32,
    pub low_offsets: Vec<u32>,
    pub high_offsets: Vec<u32>,
    pub records: Vec<u8>,
    /// 2^32 over the length of a record, rounded up. It turns a record's offset into its number.
    pub record_reciprocal: u64,
    /// At `old slot * strides[0] + new slot * strides[1] + word`. Horizontal moves, which are half
    /// of all, claim to go from slot 0 to slot 0, so that they read only the first row.
    pub word_moves: Vec<WordMove>,
    pub strides: [u32; 2],
    pub shuffles: Vec<u8>,
    pub transitions: Transitions,
    origins: Vec<(Arc<Index>, Origin)>,
}

impl IndexTables {
    /// `None` unless the indexes are of one board, and small enough.
    pub fn new<'a>(
        views: impl Iterator<Item = &'a Views>,
        automaton: &Automaton,
    ) -> Option<IndexTables> {
        let patterns = views.flat_map(|views| views.patterns.iter().flatten());
        let indexes = Vec::from_iter(patterns.map(|pattern| pattern.table().index()));
        let (first, rows) = (indexes.first()?, automaton.transitions());
        let size = first.grid().size();
        let fits = |index: &&Arc<Index>| index.grid().size() == size && index.tiles() <= MOST_TILES;
        if !indexes.iter().all(fits) || rows.len() >= 1 << 28 {
            return None;
        }
        let mut index_tables = IndexTables {
            low_bits: first.cohorts().low_bits as u32,
            low_offsets: first.cohorts().low_offsets.clone(),
            record_reciprocal: (1u64 << 32).div_ceil(first.cohorts().record_bytes as u64),
            transitions: Transitions::new(automaton),
            ..IndexTables::default()
        };
        let mut by_word = Vec::new();
        for index in &indexes {
            if index_tables.origin(index).is_none() {
                index_tables.append(index, &mut by_word)?;
            }
        }
        index_tables.shuffles.extend([0; OVERRUN]);
        let column =
            |pair| by_word.iter().map(move |row| row.get(pair).copied().unwrap_or_default());
        index_tables.word_moves =
            (0..by_word.iter().map(Vec::len).max()?).flat_map(column).collect();
        index_tables.strides =
            [first.orders().span(), 1].map(|pairs| (pairs * by_word.len()) as u32);
        Some(index_tables)
    }

    /// Adds an index, whose word moves go to `by_word`.
    fn append(&mut self, index: &Arc<Index>, by_word: &mut Vec<Vec<WordMove>>) -> Option<()> {
        let (cohorts, orders) = (index.cohorts(), index.orders());
        let word = by_word.len() as u16;
        let (high, record) =
            (self.high_offsets.len() as u32, (self.records.len() / cohorts.record_bytes) as u32);
        self.origins.push((index.clone(), Origin { word, high, record }));
        let first_record = self.records.len() as u32;
        u32::try_from(self.records.len() + cohorts.records.len()).ok()?;
        self.high_offsets.extend(cohorts.high_offsets.iter().map(|high| high + first_record));
        self.records.extend(&cohorts.records);
        for row in orders.word_moves().chunks(orders.pairs()) {
            by_word.push(Vec::from_iter(row.iter().map(|moved| WordMove {
                shuffle: (self.shuffles.len() + 128 * moved.shuffle()) as u16,
                word: word + moved.word() as u16,
            })));
        }
        self.shuffles.extend(orders.shuffles().as_flattened());
        Some(())
    }

    /// The origin of an index that is equal to one of those it was made from.
    pub fn origin(&self, index: &Index) -> Option<Origin> {
        let shape = |index: &Index| (index.grid().size(), index.tiles());
        let found = self.origins.iter().find(|(known, _)| shape(known) == shape(index));
        found.map(|(_, origin)| *origin)
    }
}
