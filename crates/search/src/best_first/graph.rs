//! What the searches that remember their boards have in common: the limits, the counts and the solution.

use super::budget::Budget;
use crate::error::{Halt, stopped};
use crate::heuristic::Estimator;
use crate::meter::Meter;
use crate::position::OwnedPosition;
use crate::{Control, Result, Solution, Stop};
use tilepdb_puzzle::{Move, Problem};

pub struct Graph<'a> {
    pub budget: Budget,
    pub meter: Meter<'a>,
    allowance: u64,
    /// The lower bound that has been proved, under which the work is counted.
    pub bound: u32,
    /// The start's value.
    pub h: u32,
    solution: Solution,
}

impl Graph<'_> {
    /// Counts one more child, if the limits allow it.
    #[inline]
    pub fn generate(&mut self) -> Result<(), Stop> {
        if self.allowance == 0 {
            self.allowance = self.meter.allowance(self.bound)?;
        }
        self.allowance -= 1;
        self.meter.total.generated += 1;
        Ok(())
    }

    #[inline]
    pub fn raise(&mut self, bound: u32) {
        if bound > self.bound {
            self.solution.count(self.bound, self.meter.take());
            self.bound = bound;
        }
    }
}

/// Runs a search from the start board, which is not the goal.
pub fn run<'a>(
    estimator: &'a Estimator,
    problem: &Problem,
    control: &Control,
    search: impl FnOnce(&mut Graph, OwnedPosition<'a>) -> Result<Vec<Move>, Halt>,
) -> Result<Solution> {
    let (start, h) = (estimator.geometry.position(problem)?, estimator.estimate(problem)?);
    let (budget, meter) =
        (Budget::new(control.host.memory_limit()), Meter::new(control, estimator.stride()));
    let solution = Solution::new(problem, h);
    let mut graph = Graph { budget, meter, allowance: 0, bound: 0, h, solution };
    let result = if problem.is_solved() { Ok(Vec::new()) } else { search(&mut graph, start) };
    let mut solution = graph.solution;
    solution.count(graph.bound, graph.meter.take());
    solution.lower_bound = Some(problem.round_up(graph.bound.max(h)));
    solution.peak_bytes = Some(graph.budget.peak);
    match stopped(result)? {
        // A multi-tile move may slide past one board of a partial goal to another.
        Ok(moves) => solution.moves = Some(problem.until_solved(moves)),
        Err(stop) => solution.stop = Some(stop),
    }
    Ok(solution)
}
