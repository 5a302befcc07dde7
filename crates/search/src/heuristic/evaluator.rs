//! What a search asks of a heuristic: a value for the start board, then an update for each move.

use crate::Result;
use crate::position::{Position, Slide};
use std::any::Any;
use std::ops::Range;
use tilepdb_platform::cpu::with_best_instructions;

/// A heuristic's value.
pub type Value = Result<u32>;

/// A heuristic that is ready for one size and one goal cell of the blank, or why there is none.
pub type Opened = Result<Box<dyn Evaluator>>;

/// Computes one heuristic, move by move.
///
/// An evaluator holds only its constant tables, and is shared by all threads. What it needs to
/// remember about a node, usually just the value, is that node's *state*: a few words that the search
/// stores with the node.
///
/// Invariant: any sequence of updates gives the value that `start` gives for the board reached.
pub trait Evaluator: Any + Send + Sync {
    /// The length of a state.
    fn state_words(&self) -> usize {
        1
    }

    /// The value of a board, from scratch. It also writes the board's state.
    fn start(&self, board: Position, state: &mut [u32]) -> Value;

    /// The value of a child. It also writes the child's state into `after`.
    ///
    /// As soon as the value is known to be `child.enough` or more, the update may return any such
    /// lower bound, and leave `after` unfinished.
    fn update(&self, child: Child, after: &mut [u32]) -> Value;

    /// Updates each child of a batch that is not yet pruned. Override it to work on them together.
    fn update_batch(&self, batch: &mut Batch, state: Range<usize>) -> Result<()> {
        with_best_instructions(
            #[inline(always)]
            || {
                let states = batch.states.chunks_exact_mut(batch.state_words);
                for ((child, value), after) in batch.children.iter_mut().zip(states) {
                    if *value < child.enough {
                        let own = self.update(child.for_term(&state), &mut after[state.clone()])?;
                        *value = own.max(*value);
                    }
                }
                Ok(())
            },
        )
    }

    /// Appends the least that makes [`Evaluator::restore`] quick, always the same number of bytes.
    /// A* keeps this with each board, where a whole state would be too large.
    fn write_memo(&self, _state: &[u32], _memo: &mut Vec<u8>) {}

    /// [`Evaluator::start`], given the board's memo. A maximum has room for one memo, which
    /// the partitions use, so a named heuristic must not write one.
    fn restore(&self, board: Position, _memo: &[u8], state: &mut [u32]) -> Value {
        self.start(board, state)
    }
}

/// Moves whose children are to be evaluated together.
pub struct Batch<'a, 'b> {
    /// Each with the largest value of the terms so far.
    pub children: &'b mut [(Child<'a>, u32)],
    /// Room for the children's states, end to end. Each term of a maximum has its part of each.
    pub states: &'b mut [u32],
    pub state_words: usize,
}

impl Batch<'_, '_> {
    /// Updates each child that is not yet pruned in two passes, so that all their entries start to load before the first is read.
    #[inline(always)]
    pub fn load_and_read<T>(
        &mut self,
        state: Range<usize>,
        load: impl Fn(Child, &mut [u32]) -> T,
        read: impl Fn(T, &mut [u32]) -> u32,
    ) {
        with_best_instructions(
            #[inline(always)]
            || {
                let mut loading = Vec::with_capacity(self.children.len());
                for ((child, value), after) in
                    self.children.iter_mut().zip(self.states.chunks_exact_mut(self.state_words))
                {
                    if *value < child.enough {
                        let after = &mut after[state.clone()];
                        loading.push((load(child.for_term(&state), after), value, after));
                    }
                }
                for (loaded, value, after) in loading {
                    *value = read(loaded, after).max(*value);
                }
            },
        );
    }
}

/// The board that one move makes of its parent.
#[derive(Clone, Copy)]
pub struct Child<'a> {
    pub parent: Position<'a>,
    /// The parent's state.
    pub before: &'a [u32],
    pub slide: Slide,
    /// The least value that prunes it.
    pub enough: u32,
}

impl Child<'_> {
    /// As one term of a maximum sees it, given that term's part of a state.
    #[inline(always)]
    pub fn for_term(self, part: &Range<usize>) -> Self {
        Child { before: &self.before[part.clone()], ..self }
    }
}

/// Returns a value, and keeps it as the first word of a state.
#[inline(always)]
pub fn keep(value: u32, state: &mut [u32]) -> Value {
    state[0] = value;
    Ok(value)
}
