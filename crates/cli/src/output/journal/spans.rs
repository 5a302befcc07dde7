//! Where each board's latest record stands in an output file, in little memory.
//!
//! Records arrive nearly in order, so the index holds stretches of them, not single ones.

use std::collections::BTreeMap;

/// A stretch grows no further from this length, so that one record in it is quick to find.
const LONGEST: u64 = 1 << 16;

/// Records of consecutive boards that stand together in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The sequence numbers of the first record and the last.
    first: u64,
    last: u64,
    pub offset: u64,
    pub bytes: u64,
    /// Whether these boards need no further try.
    is_finished: bool,
}

/// The index of one file.
#[derive(Clone, Debug)]
pub struct Spans {
    /// The distance between the sequence numbers of consecutive boards: more than 1 in a shard.
    step: u64,
    by_first: BTreeMap<u64, Span>,
}

impl Spans {
    pub fn new(step: u64) -> Spans {
        Spans { step, by_first: BTreeMap::new() }
    }

    /// Notes a record. An earlier one of the same board must have been [isolated](Spans::isolate).
    pub fn add(&mut self, sequence: u64, offset: u64, bytes: u64, is_finished: bool) {
        self.by_first.remove(&sequence);
        match self.by_first.range_mut(..sequence).next_back() {
            Some((_, open))
                if (open.last + self.step, open.offset + open.bytes) == (sequence, offset)
                    && open.is_finished == is_finished
                    && open.bytes < LONGEST =>
            {
                (open.last, open.bytes) = (sequence, open.bytes + bytes);
            }
            _ => self.insert(Span { first: sequence, last: sequence, offset, bytes, is_finished }),
        }
    }

    fn insert(&mut self, span: Span) {
        self.by_first.insert(span.first, span);
    }

    /// The stretch that holds a board's record.
    pub fn find(&self, sequence: u64) -> Option<Span> {
        let (_, &span) = self.by_first.range(..=sequence).next_back()?;
        (sequence <= span.last && (sequence - span.first).is_multiple_of(self.step)).then_some(span)
    }

    pub fn boards_of(&self, span: &Span) -> impl Iterator<Item = u64> {
        (span.first..=span.last).step_by(self.step as usize)
    }

    pub fn records_before(&self, span: Span, sequence: u64) -> u64 {
        (sequence - span.first) / self.step
    }

    /// Makes a board's record a stretch of its own, given its length and the bytes `before` it in its stretch.
    pub fn isolate(&mut self, sequence: u64, before: u64, bytes: u64) {
        let Some(span) = self.find(sequence) else { return };
        let offset = span.offset + before;
        if span.first < sequence {
            self.insert(Span { last: sequence - self.step, bytes: before, ..span });
        }
        if sequence < span.last {
            let (first, rest) = (sequence + self.step, span.bytes - before - bytes);
            self.insert(Span { first, offset: offset + bytes, bytes: rest, ..span });
        }
        self.insert(Span { first: sequence, last: sequence, offset, bytes, ..span });
    }

    /// The records that count, in input order.
    pub fn in_order(&self) -> impl Iterator<Item = &Span> {
        self.by_first.values()
    }

    /// Whether a board needs no further try.
    pub fn is_finished(&self, sequence: u64) -> bool {
        self.find(sequence).is_some_and(|span| span.is_finished)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// Each record is one byte long here, so its offset is its place in the file.
        #[test]
        fn the_last_record_of_each_board_comes_out_in_order(
            step in 1..4u64,
            runs in prop::collection::vec((0..12u64, 1..5u64, any::<bool>()), 0..20),
        ) {
            let (mut spans, mut latest) = (Spans::new(step), BTreeMap::new());
            let boards = runs.into_iter().flat_map(|(first, count, finished)| {
                (first..first + count).map(move |board| (1 + board * step, finished))
            });
            for (offset, (sequence, finished)) in (0..).zip(boards) {
                if let Some(span) = spans.find(sequence) {
                    spans.isolate(sequence, spans.records_before(span, sequence), 1);
                }
                spans.add(sequence, offset, 1, finished);
                latest.insert(sequence, (offset, finished));
            }
            let offsets = spans.in_order().flat_map(|span| span.offset..span.offset + span.bytes);
            prop_assert!(offsets.eq(latest.values().map(|&(offset, _)| offset)));
            for sequence in 1..50 {
                let finished = latest.get(&sequence).is_some_and(|&(_, finished)| finished);
                prop_assert_eq!(spans.is_finished(sequence), finished);
            }
        }
    }
}
