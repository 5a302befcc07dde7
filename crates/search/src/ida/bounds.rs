//! The bounds that the default search goes through.
//!
//! Invariant: `lower_bound` rises only when an iteration has been searched to its end.
//!
//! In the heavy metric a bound may lie above the lower bound, so a solution within it need not be a shortest
//! one. The search then goes on with a bound just below that solution.

use crate::{Control, Solution, Stop};
use tilepdb_puzzle::{Move, Problem};

/// How an iteration ended.
pub enum End {
    Solved(Vec<Move>),
    /// A limit was met, or the search was cancelled.
    Stopped(Stop),
    /// No solution is within the bound.
    Exhausted,
    /// It searched only a part of the iteration, and leaves the rest to another search.
    Partial,
}

impl End {
    /// Enters the end of the iteration of `bound` in the solution. Returns whether the search can go on.
    pub fn enter(self, bound: u32, problem: &Problem, solution: &mut Solution) -> bool {
        let goes_on = matches!(self, End::Solved(_) | End::Exhausted);
        match self {
            End::Solved(moves) => solution.moves = Some(moves),
            End::Exhausted => {
                solution.lower_bound = Some(problem.round_up(bound.saturating_add(1)))
            }
            End::Stopped(stop) => solution.stop = Some(stop),
            End::Partial => {}
        }
        goes_on
    }
}

/// Whether a search has the solution that it was looking for. Any will do for a share.
pub fn is_answered(solution: &Solution, problem: &Problem, control: &Control) -> bool {
    let is_shortest = |moves: &Vec<Move>| problem.length_of(moves) <= solution.proved();
    solution.moves.as_ref().is_some_and(|moves| control.share.is_some() || is_shortest(moves))
}

/// The bound to search next, if the search is not over. It lies below any solution so far, and within any share's.
pub fn next_bound(solution: &Solution, problem: &Problem, control: &Control) -> Option<u32> {
    let (least, share) = (solution.proved(), control.share.map(|share| share.bound));
    if is_answered(solution, problem, control) || share.is_some_and(|bound| bound < least) {
        return None;
    }
    let shorter = solution.moves.iter().map(|moves| problem.length_of(moves).saturating_sub(1));
    let highest = shorter.chain(share).map(|it| problem.round_down(it));
    Some(highest.fold(problem.bound_after(least), u32::min).max(least))
}
