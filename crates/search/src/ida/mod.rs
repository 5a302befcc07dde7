//! IDA*.
//!
//! `driver` holds the one loop over the bounds. The default search, [`Ida::solve`], goes through
//! it in two phases, which are the same for every heuristic:
//!
//! 1. While the tree is small it is kept whole, and each iteration starts from the moves that the
//!    last one pruned (`portfolio`, `tree`).
//! 2. Then its frontier is frozen, and each iteration searches the subtrees below it, on every idle
//!    core and with checkpoints (`frontier`, `parallel`). Before a long one, a `sample` forecasts it, beams
//!    may look for the solution, and the `planner` may take a faster kernel or other tables.
//!
//! A `kernel` evaluates the moves, a batch at a time. The order of the search depends only on the
//! heuristic's values, so heuristics with the same values give the same moves and counts.
//!
//! [`textbook`] and [`Ida::weighted`] go through the same loop with a plain `depth_first` search.

mod all_solutions;
mod as_pruned;
mod beams;
mod candidate;
mod choice;
mod depth_first;
mod driver;
mod forecast;
mod frontier;
mod kept_tree;
mod parallel;
mod planner;
mod portfolio;
mod release_1;
mod sample;
#[cfg(test)]
mod tests;
mod tree;

pub use all_solutions::{AllSolutions, all_solutions};
pub use depth_first::textbook;
pub use forecast::{Forecast, Wanted, textbook_forecast};
pub use parallel::{Checkpoint, beam_bytes};

use crate::error::{refuse, stopped};
use crate::heuristic::Estimator;
use crate::{Control, Outcome, Result};
use candidate::Candidates;
use depth_first::{MoveOrder, Rules};
use parallel::{Beams, Parallel, Preparation, Split};
use planner::Planner;
use portfolio::Started;
use std::sync::Arc;
use tilepdb_puzzle::{Metric, Move, Problem, Size};
use tilepdb_table::Automaton;

use crate::weight::Weight;

/// Makes the move-pruning automaton for the paths of up to some length.
pub type BuildAutomaton = fn(Size, usize) -> Automaton;

/// IDA* with duplicate paths pruned, ready for one heuristic.
pub struct Ida {
    estimator: Arc<Estimator>,
    automaton: Arc<Automaton>,
    candidates: Candidates,
    build_automaton: BuildAutomaton,
}

impl Ida {
    /// `build_automaton` is called only to take up a checkpoint of release 1.
    pub fn new(
        estimator: Arc<Estimator>,
        automaton: Arc<Automaton>,
        build_automaton: BuildAutomaton,
    ) -> Result<Ida> {
        let candidates = Candidates::new(&estimator, &automaton)?;
        Ok(Ida { estimator, automaton, candidates, build_automaton })
    }

    /// A shortest solution of a solvable problem. Checkpoints know the heuristic by `name`.
    pub fn solve(&self, problem: &Problem, name: &str, control: &Control) -> Result<Outcome> {
        self.search(problem, name, None, control)
    }

    /// The same search, with beams that shorten the solution `first` meanwhile. If it is stopped, its
    /// outcome has the best solution so far.
    pub fn anytime(
        &self,
        problem: &Problem,
        name: &str,
        first: Vec<Move>,
        control: &Control,
    ) -> Result<Outcome> {
        self.search(problem, name, Some(first), control)
    }

    fn search(
        &self,
        problem: &Problem,
        name: &str,
        first: Option<Vec<Move>>,
        control: &Control,
    ) -> Result<Outcome> {
        let beams = match (&first, self.estimator.plan.pool()) {
            (Some(_), _) => Beams::Anytime,
            (None, Some(_)) => Beams::BeforeProof,
            (None, None) => Beams::Reports,
        };
        let mut planner = Planner::new(self, problem, name, control);
        let Started { mut outcome, split } = planner.start()?;
        let is_wanted = split.is_some() || first.is_some() && outcome.stop.is_some();
        let saved = Checkpoint::read(control.checkpoint.filter(|_| is_wanted), problem)?;
        let mut found = saved.as_ref().map(|saved| saved.found.clone()).unwrap_or_default();
        first
            .into_iter()
            .chain(outcome.moves.clone())
            .for_each(|moves| found.offer(moves, problem));
        // The type has a shorter lifetime, since a split of release 1 borrows the problem.
        if let Some(mut split) = split as Option<Split<'_>> {
            if let Some(saved) = saved.as_ref().filter(|it| !split.wrote(it, control))
                && problem.metric() == Metric::SingleTile
                && let Some(old) = release_1::split_that_wrote(saved, self, problem, name, control)?
            {
                (split, planner.may_speed_up) = (old, false);
            }
            let (widening, replan) = (&|| self.widening(problem), &mut |split: &Split, bound| {
                planner.replan(split, bound)
            });
            let preparation =
                Preparation { name, stride: self.estimator.stride(), beams, widening, replan };
            let mut parallel =
                Parallel::new((split, preparation), (outcome, found), saved, problem, control);
            outcome = driver::deepen(&mut parallel, problem, control)?;
            found = parallel.into_found();
        } else if let Some(saved) = saved {
            outcome.lower_bound = outcome.lower_bound.max(saved.lower_bound);
        }
        if beams == Beams::Anytime {
            outcome.moves =
                outcome.moves.into_iter().chain(found.best).min_by_key(|it| problem.length_of(it));
        } else if outcome.stop.is_some() || outcome.moves.is_none() {
            outcome.moves.take().into_iter().for_each(|moves| found.offer(moves, problem));
            outcome.best_so_far = found.best;
        }
        self.estimator.audited(problem, outcome)
    }

    /// The first `cap` solutions of `length`, which must be the optimal length. An adaptive heuristic
    /// chooses its partitions for this search too.
    pub fn all_solutions(
        &self,
        problem: &Problem,
        length: u32,
        cap: usize,
        control: &Control,
    ) -> Result<AllSolutions> {
        let planner = Planner::new(self, problem, "", control);
        match stopped(planner.estimator_for(length))? {
            Ok(chosen) => all_solutions(
                chosen.as_ref().unwrap_or(&self.estimator),
                problem,
                length,
                cap,
                control,
            ),
            Err(stop) => Ok(AllSolutions { stop: Some(stop), ..AllSolutions::default() }),
        }
    }

    /// Weighted IDA*, on the calling thread. The solution is at most `weight` times as long as
    /// `lower_bound`.
    pub fn weighted(&self, problem: &Problem, weight: f64, control: &Control) -> Result<Outcome> {
        let Some(weight) = Weight::new(weight) else {
            return refuse(format!("a weight is from 1 to 1000, not {weight}"));
        };
        let rules = Rules { automaton: self.automaton.clone(), order: MoveOrder::USUAL, weight };
        depth_first::solve(&self.estimator, problem, rules, true, control)
    }
}
