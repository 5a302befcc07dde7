//! The loop over the bounds, for every kind of iterative deepening.
//!
//! Invariant: `lower_bound` rises only when an iteration has been searched to its end.
//!
//! In the heavy metric a bound may lie above the lower bound, so a solution within it need not be a shortest
//! one. The search then goes on with a bound just below that solution.

use crate::{Control, Outcome, Result, Stop};
use std::ops::ControlFlow;
use tilepdb_puzzle::{Move, Problem};

/// A way to search one iteration after another.
pub trait Iterations {
    /// What is known before the first iteration, and the first bound.
    fn start(&mut self) -> (Outcome, u32);

    /// Whether it names each of its bounds itself, and ends with its first solution.
    fn sets_own_bounds(&self) -> bool {
        false
    }

    /// The step before each iteration. It gives the bound to search, which is at least the one
    /// that is due, or ends the iteration without a search. It adds its work to `outcome`.
    fn before_bound(&mut self, due: u32, _outcome: &mut Outcome) -> Result<ControlFlow<End, u32>> {
        Ok(ControlFlow::Continue(due))
    }

    /// Looks for a solution within `bound`, and adds its work to `outcome`.
    fn search(&mut self, bound: u32, outcome: &mut Outcome) -> Result<End>;
}

/// How an iteration ended.
pub enum End {
    Solved(Vec<Move>),
    /// A limit was met, or the search was cancelled.
    Stopped(Stop),
    /// No solution is shorter than `next`, which is the bound to search next.
    Exhausted {
        next: u32,
    },
    /// It searched only a part of the iteration, and leaves the rest to another search.
    Partial,
}

/// Whether a search has the solution that it was looking for. Any will do for a share.
pub fn is_answered(outcome: &Outcome, problem: &Problem, control: &Control) -> bool {
    let is_shortest = |moves: &Vec<Move>| problem.length_of(moves) <= outcome.lower_bound;
    outcome.moves.as_ref().is_some_and(|moves| control.share.is_some() || is_shortest(moves))
}

/// The bound to search next. It lies below any solution so far, and within any share's.
pub fn next_bound(outcome: &Outcome, problem: &Problem, control: &Control) -> u32 {
    let shorter = outcome.moves.iter().map(|moves| problem.length_of(moves).saturating_sub(1));
    let highest =
        shorter.chain(control.share.map(|share| share.bound)).map(|it| problem.round_down(it));
    highest.fold(problem.bound_after(outcome.lower_bound), u32::min).max(outcome.lower_bound)
}

/// Searches rising bounds until there is a solution, a stop, or nothing left for this search to do.
pub fn deepen(
    search: &mut dyn Iterations,
    problem: &Problem,
    control: &Control,
) -> Result<Outcome> {
    let (mut outcome, mut due) = search.start();
    outcome.moves = problem.is_solved().then(Vec::new).or(outcome.moves);
    loop {
        outcome.lower_bound = problem.round_up(due);
        let has_ended = is_answered(&outcome, problem, control)
            || search.sets_own_bounds() && outcome.moves.is_some();
        if has_ended || control.share.is_some_and(|share| share.bound < due) {
            return Ok(outcome);
        }
        let bound =
            if search.sets_own_bounds() { due } else { next_bound(&outcome, problem, control) };
        let end = match search.before_bound(bound, &mut outcome)? {
            ControlFlow::Continue(bound) => search.search(bound, &mut outcome)?,
            ControlFlow::Break(end) => end,
        };
        match end {
            End::Solved(moves) => outcome.moves = Some(moves),
            End::Exhausted { next } => due = next,
            End::Stopped(stop) => return Ok(Outcome { stop: Some(stop), ..outcome }),
            End::Partial => return Ok(outcome),
        }
    }
}
