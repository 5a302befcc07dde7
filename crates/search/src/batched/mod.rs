//! The tuned IDA*, for zero-aware tables that cover every tile.
//!
//! Every move raises or lowers each view's sum by exactly one, so a sum has the parity of the
//! solutions, the bound rises by two, and a sum of zero means that every tile is at home.

mod attempt;
mod forest;
mod kernel;
mod optics;
mod tree;

use crate::terms::Term;
use crate::{Control, Counts, Outcome, Plan, SearchError, TableSet};
use attempt::{Engine, TRUNK};
use tilepdb_puzzle::Problem;
use tilepdb_table::{Automaton, Kind};

/// Nodes between looks at the limits.
const STEP: u64 = 1 << 14;

/// The tuned search for one size, one goal cell of the blank and one heuristic.
pub struct Batched {
    engine: Box<dyn Engine>,
}

impl Batched {
    /// `None` unless every term is a zero-aware partition of all the tiles.
    pub fn new(
        plan: &Plan,
        tables: &TableSet,
        automaton: &Automaton,
    ) -> Result<Option<Batched>, SearchError> {
        let (size, blank_home, mut views) = (plan.size(), plan.blank_home(), Vec::new());
        for term in plan.terms() {
            let Term::Partition(partition) = term else { return Ok(None) };
            if partition.kind != Kind::ZeroAware {
                return Ok(None);
            }
            for patterns in partition.views(size, blank_home) {
                let lenses =
                    patterns.iter().map(|&p| tables.lens(size, blank_home, p, partition.kind));
                views.push(lenses.collect::<Result<_, _>>()?);
            }
        }
        Ok(attempt::engine(size, blank_home, &views, automaton).map(|engine| Batched { engine }))
    }

    /// A shortest solution of a solvable problem. `identity` is as for [`crate::split::run`].
    pub fn solve(
        &self,
        problem: &Problem,
        identity: &str,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let (mut attempt, h) = self.engine.attempt(problem)?;
        let mut outcome = Outcome { h, lower_bound: problem.round_up(h), ..Outcome::default() };
        outcome.count(outcome.lower_bound, Counts { generated: 1, expanded: u64::from(h > 0) });
        if problem.is_solved() {
            return Ok(Outcome { moves: Some(Vec::new()), ..outcome });
        }
        let mut generated = 1;
        while generated < TRUNK {
            let bound = outcome.lower_bound;
            outcome.stop = control.stop(generated);
            if outcome.stop.is_some() || control.share.is_some_and(|share| share.bound < bound) {
                return Ok(outcome);
            }
            let allowance = control.limits.nodes.map_or(STEP, |limit| limit - generated);
            let (counts, moves) = attempt.advance(bound, allowance.min(STEP));
            outcome.count(bound, counts);
            generated += counts.generated;
            if moves.is_some() {
                return Ok(Outcome { moves, ..outcome });
            }
            outcome.lower_bound += 2 * u32::from(attempt.is_exhausted());
        }
        attempt.finish(problem, identity, outcome, control)
    }
}
