//! The heuristic's values for the children of some stored boards.

use crate::Result;
use crate::heuristic::{Batch, Child, Estimator};
use crate::position::OwnedPosition;
use tilepdb_puzzle::Move;

/// A move from the parent at this place in a batch.
pub type Step = (usize, Move);

pub struct Expansion<'a> {
    estimator: &'a Estimator,
    words: usize,
    /// The boards that are being expanded.
    pub parents: Vec<OwnedPosition<'a>>,
    /// The heuristic's states for the parents, and for the children that were last evaluated.
    before: Vec<u32>,
    after: Vec<u32>,
    pub values: Vec<u32>,
}

impl<'a> Expansion<'a> {
    /// With room for so many parents, which are all `board` at first.
    pub fn new(estimator: &'a Estimator, board: OwnedPosition<'a>, parents: usize) -> Self {
        let words = estimator.state_words();
        let (before, after) = (vec![0; parents * words], vec![0; 4 * parents * words]);
        Expansion { estimator, words, parents: vec![board; parents], before, after, values: vec![] }
    }

    /// The value of the first parent, from scratch. Its memo is appended to `memo`.
    pub fn start(&mut self, memo: &mut Vec<u8>) -> Result<u32> {
        let value = self.estimator.start(self.parents[0].view(), &mut self.before)?;
        self.estimator.write_memo(&self.before, memo);
        Ok(value)
    }

    /// Gives a parent its state, from the memo that was stored with it.
    pub fn restore(&mut self, place: usize, memo: &[u8]) -> Result<()> {
        let state = &mut self.before[place * self.words..];
        self.estimator.restore(self.parents[place].view(), memo, state)
    }

    /// The same for a parent that was one of the last children, which is much quicker.
    pub fn adopt(&mut self, place: usize, child: usize) {
        let state = &self.after[child * self.words..][..self.words];
        self.before[place * self.words..][..self.words].copy_from_slice(state);
    }

    /// Fills `values`, with one for each step.
    pub fn evaluate(&mut self, steps: &[Step]) -> Result<()> {
        let mut children = Vec::from_iter(steps.iter().map(|&(place, step)| {
            let (parent, before) = (self.parents[place].view(), &self.before[place * self.words..]);
            let (before, slide) = (&before[..self.words], parent.slide(step));
            (Child { parent, before, slide, enough: u32::MAX }, 0)
        }));
        let (states, state_words) = (&mut self.after[..], self.words);
        self.estimator.update_batch(&mut Batch { children: &mut children, states, state_words })?;
        self.values.clear();
        self.values.extend(children.iter().map(|(_, value)| value));
        Ok(())
    }

    /// Appends the memo of one of those children.
    pub fn write_memo(&self, child: usize, memo: &mut Vec<u8>) {
        self.estimator.write_memo(&self.after[child * self.words..], memo);
    }
}
