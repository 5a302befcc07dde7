//! The second phase of the default search: iterations on every idle core, resumable and divisible.
//!
//! A [`WorkSplit`] divides each iteration into numbered subtrees. Whatever order they run in, the
//! result is that of running them one by one: the lowest-numbered subtree with a solution wins, and
//! later ones are not counted. So neither threads nor interruptions change the moves or the counts.

mod checkpoint;
mod checkpointer;
mod preparation;
mod queue;
mod split;
mod threads;

pub use checkpoint::Checkpoint;
pub use preparation::{Beams, Preparation, beam_bytes};
pub use split::{Split, Step, SubtreeSearch, WorkSplit, identity};

use super::driver::{End, Iterations};
use crate::suboptimal::Found;
use crate::{Control, Outcome, Result, Stop};
use checkpointer::{Checkpointer, misfit};
use queue::{SavedIteration, WorkQueue};
use std::ops::ControlFlow;
use threads::{Outlook, ParallelIteration};
use tilepdb_puzzle::{Problem, undone};

/// The iterations below a frozen frontier.
pub struct Parallel<'a> {
    split: Split<'a>,
    problem: &'a Problem,
    control: &'a Control<'a>,
    preparation: Preparation<'a>,
    checkpointer: Checkpointer<'a>,
    /// What was known before this phase, until it starts.
    earlier: Outcome,
    /// A checkpoint, until it is known whether this search wrote it.
    saved: Option<Checkpoint>,
    /// Where the next iteration had come to, if it is taken up from a checkpoint.
    resumed: Option<SavedIteration>,
    /// How the work of the last iteration was spread, to tell how far the next has come.
    profile: Vec<u64>,
    outlook: Option<Outlook>,
    /// The best solution of the beams that must change nothing in the search: those that were stopped, and those
    /// for the progress reports.
    unused: Found,
}

impl<'a> Parallel<'a> {
    /// Carries on from `earlier`, or from a checkpoint that this search wrote. From the checkpoint of
    /// another search of this board, only the proved bound and the best solution carry over.
    pub fn new(
        (split, preparation): (Split<'a>, Preparation<'a>),
        (mut earlier, found): (Outcome, Found),
        saved: Option<Checkpoint>,
        problem: &'a Problem,
        control: &'a Control<'a>,
    ) -> Parallel<'a> {
        earlier.lower_bound =
            earlier.lower_bound.max(saved.as_ref().map_or(0, |it| it.lower_bound));
        let mut checkpointer = Checkpointer::new(control, problem, found);
        checkpointer.always = preparation.beams == Beams::Anytime;
        let (resumed, profile, outlook, unused) = Default::default();
        Parallel {
            split,
            problem,
            control,
            preparation,
            checkpointer,
            earlier,
            saved,
            resumed,
            profile,
            outlook,
            unused,
        }
    }

    /// What the beams have come to, with the best solution of them all.
    pub fn into_found(self) -> Found {
        let mut found = self.checkpointer.found;
        self.unused.best.into_iter().for_each(|moves| found.offer(moves, self.problem));
        found
    }
}

impl Iterations for Parallel<'_> {
    fn start(&mut self) -> (Outcome, u32) {
        let due = self.problem.round_up(self.earlier.lower_bound);
        (std::mem::take(&mut self.earlier), due)
    }

    /// A share goes straight to its own bound.
    fn before_bound(&mut self, due: u32, outcome: &mut Outcome) -> Result<ControlFlow<End, u32>> {
        let bound = self.control.share.map_or(due, |share| self.problem.round_down(share.bound));
        Ok(self.prepare(bound, outcome)?.map_or(ControlFlow::Continue(bound), ControlFlow::Break))
    }

    fn search(&mut self, bound: u32, outcome: &mut Outcome) -> Result<End> {
        outcome.split = Some(crc32fast::hash(self.split.text().as_bytes()));
        self.checkpointer.search = self.split.search_text(self.control);
        let (split, control) = (&*self.split.subtrees, self.control);
        // A share takes every `stride`th subtree.
        let (first, stride) =
            control.share.map_or((0, 1), |s| (s.index as usize, s.count as usize));
        let subtrees = split.subtrees(bound)?.saturating_sub(first).div_ceil(stride);
        let allowance = control.limits.nodes.map(|n| n.saturating_sub(outcome.counts().generated));
        let mut queue = WorkQueue::new(bound, subtrees, allowance);
        // In the heavy metric, a beam may since have lowered the bound.
        let is_lowered = |saved: &SavedIteration| saved.bound > bound && outcome.moves.is_some();
        if self.resumed.take().is_some_and(|saved| !is_lowered(&saved) && !queue.restore(saved)) {
            return Err(misfit(control));
        }
        let subtree_at = &|rank: usize| first + rank * stride;
        // For a named heuristic a step is about a millisecond.
        let (step, profile, outlook) =
            (8 * self.preparation.stride, &self.profile[..], self.outlook);
        let iteration = ParallelIteration {
            split,
            control,
            outcome,
            subtree_at,
            bound,
            step,
            profile,
            outlook,
        };
        let (queue, stop) = iteration.run(queue, &mut self.checkpointer)?;
        let result = queue.result();
        self.profile = queue.into_profile();
        outcome.count(bound, result.counts);
        Ok(match result.solution {
            Some(moves) => {
                let moves = if self.split.reversed { undone(moves) } else { moves };
                self.checkpointer.found.offer(moves.clone(), self.problem);
                End::Solved(moves)
            }
            None if !result.exhausted => End::Stopped(stop.unwrap_or(Stop::Nodes)),
            None if stride > 1 => End::Partial,
            None => End::Exhausted { next: self.problem.round_up(bound.saturating_add(1)) },
        })
    }
}
