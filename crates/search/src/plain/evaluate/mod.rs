//! Heuristics as the searches see them: a value for the start, then an update for each slide.
//!
//! Invariant: the value reached by any sequence of updates is the one that `start` would give.

pub mod coded;
pub mod conflict;
pub mod custom;
pub mod simple;
pub mod tables;
pub mod walking;

use super::position::{Position, Slide};
use crate::SearchError;

/// Follows one position through a search. Each thread has its own.
pub trait Evaluator: Send {
    /// What each node on the path remembers; it holds the node's value.
    type Note: Copy + Default + Send;

    /// Whether it gains from [`tilepdb_table::cpu::with_best_instructions`].
    const COUNTS_BITS: bool = false;

    fn value(note: Self::Note) -> u32;

    /// Forgets the path and evaluates `position` afresh. `memo` is empty, or what
    /// [`write_memo`](Evaluator::write_memo) wrote for this position.
    fn start(&mut self, position: &Position, memo: &[u8]) -> Result<Self::Note, SearchError>;

    /// The note of the child that `slide` would make of `position`. Once its value is known to be
    /// `enough`, the rest of the work may be skipped, and then the child must not be entered.
    fn probe(
        &mut self,
        parent: Self::Note,
        position: &Position,
        slide: Slide,
        enough: u32,
    ) -> Self::Note;

    /// Moves to the child that was probed last.
    #[inline(always)]
    fn enter(&mut self, _slide: Slide) {}

    /// Moves back to the parent; `slide` is the one that leads there.
    #[inline(always)]
    fn leave(&mut self, _slide: Slide) {}

    /// Appends what makes `start` quick for the current position, always the same number of bytes.
    fn write_memo(&self, _memo: &mut Vec<u8>) {}

    /// Whether a value since `start` was one that no admissible heuristic gives.
    fn check(&mut self) -> Result<(), SearchError> {
        Ok(())
    }
}

/// An absent term counts 0.
impl<E: Evaluator> Evaluator for Option<E> {
    type Note = E::Note;
    const COUNTS_BITS: bool = E::COUNTS_BITS;

    #[inline(always)]
    fn value(note: E::Note) -> u32 {
        E::value(note)
    }

    fn start(&mut self, position: &Position, memo: &[u8]) -> Result<E::Note, SearchError> {
        self.as_mut().map_or(Ok(E::Note::default()), |term| term.start(position, memo))
    }

    #[inline(always)]
    fn probe(&mut self, parent: E::Note, at: &Position, slide: Slide, enough: u32) -> E::Note {
        match self {
            Some(term) => term.probe(parent, at, slide, enough),
            None => E::Note::default(),
        }
    }

    #[inline(always)]
    fn enter(&mut self, slide: Slide) {
        if let Some(term) = self {
            term.enter(slide);
        }
    }

    #[inline(always)]
    fn leave(&mut self, slide: Slide) {
        if let Some(term) = self {
            term.leave(slide);
        }
    }

    fn write_memo(&self, memo: &mut Vec<u8>) {
        if let Some(term) = self {
            term.write_memo(memo);
        }
    }

    fn check(&mut self) -> Result<(), SearchError> {
        self.as_mut().map_or(Ok(()), E::check)
    }
}

/// The larger of two terms, the cheaper first. At most one of them may write a memo.
pub struct Max<A, B>(pub A, pub B);

impl<A: Evaluator, B: Evaluator> Evaluator for Max<A, B> {
    type Note = (A::Note, B::Note);
    const COUNTS_BITS: bool = A::COUNTS_BITS || B::COUNTS_BITS;

    #[inline(always)]
    fn value((a, b): Self::Note) -> u32 {
        A::value(a).max(B::value(b))
    }

    fn start(&mut self, position: &Position, memo: &[u8]) -> Result<Self::Note, SearchError> {
        Ok((self.0.start(position, memo)?, self.1.start(position, memo)?))
    }

    #[inline(always)]
    fn probe(&mut self, note: Self::Note, at: &Position, slide: Slide, enough: u32) -> Self::Note {
        let first = self.0.probe(note.0, at, slide, enough);
        if A::value(first) >= enough {
            return (first, B::Note::default());
        }
        (first, self.1.probe(note.1, at, slide, enough))
    }

    #[inline(always)]
    fn enter(&mut self, slide: Slide) {
        self.0.enter(slide);
        self.1.enter(slide);
    }

    #[inline(always)]
    fn leave(&mut self, slide: Slide) {
        self.0.leave(slide);
        self.1.leave(slide);
    }

    fn write_memo(&self, memo: &mut Vec<u8>) {
        self.0.write_memo(memo);
        self.1.write_memo(memo);
    }

    fn check(&mut self) -> Result<(), SearchError> {
        self.0.check().and_then(|()| self.1.check())
    }
}
