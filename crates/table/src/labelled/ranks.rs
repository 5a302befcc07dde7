//! Ranking the sequences that have so many of each label.
//!
//! A rank is a sum with one term for each place. A term depends on the label there and on the *state*: how
//! many of each label are still to come. So a rank takes one look-up for each place.

use super::label_at;
use std::sync::Arc;

/// How many places have each label.
pub type Counts = [u8; 16];

/// The number of different sequences with these counts.
pub fn arrangements(counts: &Counts) -> u64 {
    let factorial = |n: u8| (1..=u64::from(n)).product::<u64>();
    counts.iter().fold(factorial(counts.iter().sum()), |all, &count| all / factorial(count))
}

/// Of those sequences, the number that start with a label below `label`.
pub(super) fn starting_below(counts: &Counts, label: usize) -> u64 {
    let (lower, all) = (counts[..label].iter().sum::<u8>(), counts.iter().sum::<u8>());
    arrangements(counts) * u64::from(lower) / u64::from(all.max(1))
}

/// A ranking of sequences. There must be fewer than 2^32.
#[derive(Clone, Debug)]
pub struct Ranks {
    /// By state and label.
    terms: Vec<[u32; 16]>,
    /// What each label takes from the state.
    strides: [u32; 16],
    length: usize,
}

impl Ranks {
    /// The lexicographic ranking.
    pub fn new(counts: &Counts) -> Ranks {
        Ranks::with_terms(counts, starting_below)
    }

    /// `term` is given the counts that are still to come, and a label. A label with a count of 0 may stand
    /// anywhere, and leaves the state as it is.
    pub(super) fn with_terms(counts: &Counts, term: impl Fn(&Counts, usize) -> u64) -> Ranks {
        let (mut strides, mut states) = ([0; 16], 1);
        for (stride, &count) in strides.iter_mut().zip(counts).filter(|(_, count)| **count > 0) {
            (*stride, states) = (states, states * (u32::from(count) + 1));
        }
        let row = |state: u32| {
            let left = |label: usize| {
                state.checked_div(strides[label]).unwrap_or(0) % (u32::from(counts[label]) + 1)
            };
            let left: Counts = std::array::from_fn(|label| left(label) as u8);
            std::array::from_fn(|label| term(&left, label) as u32)
        };
        let length = counts.iter().sum::<u8>().into();
        Ranks { terms: (0..states).map(row).collect(), strides, length }
    }

    /// The rank of a sequence.
    #[inline(always)]
    pub fn rank(&self, sequence: u64) -> usize {
        let (mut state, mut rank) = (self.terms.len() - 1, 0);
        for place in 0..self.length {
            let label = label_at(sequence, place);
            rank += self.terms[state][label];
            state -= self.strides[label] as usize;
        }
        rank as usize
    }

    /// The sequence with a lexicographic rank.
    #[inline(always)]
    pub fn sequence(&self, rank: usize) -> u64 {
        let (mut state, mut rank, mut sequence) = (self.terms.len() - 1, rank as u32, 0);
        for place in 0..self.length {
            let terms = &self.terms[state];
            let label = terms.iter().map(|&term| u32::from(term <= rank)).sum::<u32>() as usize - 1;
            (rank, state) = (rank - terms[label], state - self.strides[label] as usize);
            sequence |= (label as u64) << (4 * place);
        }
        sequence
    }
}

/// A ranking of sequences of 16 labels that takes two places at a time. It is faster while the labels are few.
#[derive(Clone, Debug)]
pub(super) struct PairRanks {
    /// A row for each state, and in it the term of each pair of labels.
    terms: Arc<[u32]>,
    last_row: u32,
    /// For each byte of a sequence, its column, and how far it moves back in `terms`.
    bytes: [[u32; 2]; 256],
}

impl PairRanks {
    /// Every label of a sequence must be below `labels`.
    pub fn new(Ranks { terms, strides, .. }: &Ranks, labels: usize) -> PairRanks {
        let columns = labels * labels;
        let term = |place: usize| {
            let (state, first, second) =
                (place / columns, place % labels, place % columns / labels);
            let next = state.checked_sub(strides[first] as usize);
            next.map_or(0, |next| terms[state][first].wrapping_add(terms[next][second]))
        };
        let bytes = std::array::from_fn(|byte| {
            let (first, second) = (byte % 16, byte / 16);
            [(first + labels * second) as u32, (strides[first] + strides[second]) * columns as u32]
        });
        let last_row = ((terms.len() - 1) * columns) as u32;
        PairRanks { terms: (0..terms.len() * columns).map(term).collect(), last_row, bytes }
    }

    /// The same ranks for sequences of names, where several names may stand for one label.
    pub fn renamed(&self, label_of: [usize; 16]) -> PairRanks {
        let bytes =
            std::array::from_fn(|byte| self.bytes[label_of[byte % 16] + 16 * label_of[byte / 16]]);
        PairRanks { bytes, ..self.clone() }
    }

    #[inline(always)]
    pub fn rank(&self, sequence: u64) -> usize {
        let (mut row, mut rank) = (self.last_row, 0);
        for byte in sequence.to_le_bytes() {
            let [column, stride] = self.bytes[usize::from(byte)];
            rank += self.terms[(row + column) as usize];
            row -= stride;
        }
        rank as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_number_the_sequences_in_lexicographic_order() {
        let counts = [1, 0, 3, 2, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];
        let (ranks, all) = (Ranks::new(&counts), 0..arrangements(&counts) as usize);
        let labels = |rank| [0, 1, 2, 3, 4, 5, 6].map(|at| label_at(ranks.sequence(rank), at));
        assert_eq!((all.len(), labels(0)), (420, [0, 2, 2, 2, 3, 3, 9]));
        assert!(all.clone().map(labels).is_sorted_by(|a, b| a < b));
        assert!(all.into_iter().all(|rank| ranks.rank(ranks.sequence(rank)) == rank));
    }
}
