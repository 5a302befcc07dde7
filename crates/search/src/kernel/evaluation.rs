//! Finds which children of a batch an estimator keeps within the bound.

use crate::Result;
use crate::heuristic::{Batch, Child, Estimator};

/// The result for one batch.
#[derive(Default)]
pub struct Evaluation {
    /// The children's states, end to end.
    states: Vec<u32>,
    state_words: usize,
    /// The places in the batch of the children within the bound, with their values.
    pub survivors: Vec<(usize, u32)>,
}

impl Evaluation {
    /// Evaluates some children, of which those of one parent are next to each other.
    #[inline(always)]
    pub fn run<'a>(
        &mut self,
        estimator: &Estimator,
        children: impl Iterator<Item = Child<'a>>,
    ) -> Result<()> {
        // Pathmax needs to know whether a child is over the bound by more than two.
        let margin = if estimator.pathmax { 2 } else { 0 };
        let mut children = Vec::from_iter(
            children.map(|child| (Child { enough: child.enough + margin, ..child }, 0)),
        );
        self.state_words = estimator.state_words();
        let Evaluation { ref mut states, state_words, ref mut survivors } = *self;
        states.resize(states.len().max(children.len() * state_words), 0);
        estimator.update_batch(&mut Batch { children: &mut children, states, state_words })?;
        if estimator.pathmax {
            apply_pathmax(&mut children, margin);
        }
        let mut kept = 0;
        survivors.resize(children.len(), (0, 0));
        // Writing every child, and counting only some, spares a branch that nothing predicts.
        for (place, (child, value)) in children.iter().enumerate() {
            survivors[kept] = (place, *value);
            kept += usize::from(*value < child.enough);
        }
        survivors.truncate(kept);
        Ok(())
    }

    /// Appends the state of the survivor at this place in the batch.
    #[inline(always)]
    pub fn push_state(&self, place: usize, rows: &mut Vec<u32>) {
        // Most states are too short to repay a call of `memcpy`.
        match self.states[place * self.state_words..][..self.state_words] {
            [only] => rows.push(only),
            [first, second] => rows.extend([first, second]),
            ref state => rows.extend_from_slice(state),
        }
    }
}

/// Bidirectional pathmax (Felner and others, 2005), one move deep: a node needs at most one move
/// fewer than its child. So a child that is `margin` further over the bound than it needs to be
/// puts its parent over the bound too, and that prunes its siblings in the batch.
fn apply_pathmax(children: &mut [(Child, u32)], margin: u32) {
    for siblings in children.chunk_by_mut(|a, b| std::ptr::eq(a.0.before, b.0.before)) {
        let prunes_all = siblings.iter().any(|(child, value)| *value >= child.enough);
        for (child, _) in siblings {
            child.enough = if prunes_all { 0 } else { child.enough - margin };
        }
    }
}
