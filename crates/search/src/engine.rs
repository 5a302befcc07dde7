//! One heuristic for one goal. It asks its host for its tables and its automaton when a board first needs them.

use crate::heuristic::{Estimator, OwnHeuristic, Plan};
use crate::ida::Candidates;
use crate::{Host, Result};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use tilepdb_puzzle::{Board, Metric, Problem, Size, is_line};
use tilepdb_table::MAX_CELLS;

/// The depth of the automata that take long enough to build to be worth a file. One move more saves under 1% of the nodes.
pub const STORED_AUTOMATON: usize = 14;
/// The depth of the automaton that is made in about a millisecond.
const QUICK_AUTOMATON: usize = 8;
/// The same where it serves tables of the heavy metric, whose searches are longer.
const HEAVY_AUTOMATON: usize = 10;
/// A stream with a goal for each board must not fill the memory with engines. The host keeps their tables open regardless.
const MOST_ENGINES: usize = 64;

/// Whether the automaton of a size is a stored one. That must not depend on the heuristic, or heuristics with the same
/// values would search different trees.
pub fn has_stored_automaton(size: Size, metric: Metric) -> bool {
    (11..=MAX_CELLS).contains(&size.cells()) && !is_line(size) && metric == Metric::SingleTile
}

/// A heuristic for one goal, and for any other goal under which its plan differs only in the names of the tiles.
pub struct Engine {
    /// The goal that the plan was resolved for.
    pub goal: Board,
    /// The heuristic.
    pub plan: Plan,
    /// The user's own heuristic, which takes the place of the plan's. That is then `none`.
    own: Option<Arc<OwnHeuristic>>,
    automaton_depth: usize,
    estimator: OnceLock<Arc<Estimator>>,
    /// They need the automaton, which an estimate or A* should not wait for.
    candidates: OnceLock<Candidates>,
    /// Held while one of those two is made, so that the boards of a batch do not each make it.
    preparing: Mutex<()>,
    without_tables: OnceLock<Box<Engine>>,
    /// Those for the way back to a board, and for what is left of a board once rows and columns are placed.
    pub(crate) others: Engines,
}

impl Engine {
    /// An engine that has opened nothing yet.
    pub fn new(goal: Board, plan: Plan, own: Option<Arc<OwnHeuristic>>) -> Engine {
        let automaton_depth = if plan.is_exact() {
            // A walk downhill prunes nothing, so it should not wait for a deep automaton.
            QUICK_AUTOMATON
        } else if has_stored_automaton(goal.size(), plan.costs().metric()) {
            STORED_AUTOMATON
        } else if goal.size().cells() > 10 && !plan.labelled_tables().is_empty() {
            HEAVY_AUTOMATON
        } else {
            QUICK_AUTOMATON
        };
        let (estimator, candidates, preparing, without_tables, others) = Default::default();
        Engine {
            goal,
            plan,
            own,
            automaton_depth,
            estimator,
            candidates,
            preparing,
            without_tables,
            others,
        }
    }

    /// An engine for the heuristic of this name.
    pub fn named(heuristic: &str, goal: Board, metric: Metric) -> Result<Engine> {
        let plan = Plan::in_metric(&heuristic.parse()?, &goal, metric)?;
        Ok(Engine::new(goal, plan, None))
    }

    /// The heuristic's value for a solvable problem.
    pub fn estimate(&self, problem: &Problem, host: &dyn Host) -> Result<u32> {
        self.estimator(host)?.estimate(problem)
    }

    /// Opens its tables now, and with `for_ida` also makes all that the default search needs.
    pub fn prepare(&self, for_ida: bool, host: &dyn Host) -> Result<()> {
        if for_ida { self.candidates(host).map(drop) } else { self.estimator(host).map(drop) }
    }

    pub(crate) fn estimator(&self, host: &dyn Host) -> Result<&Arc<Estimator>> {
        if let Some(estimator) = self.estimator.get() {
            return Ok(estimator);
        }
        let tables = host.tables(&self.plan, &self.goal)?;
        self.make_once(&self.estimator, || {
            Ok(Arc::new(match &self.own {
                Some(own) => Estimator::custom(own, &self.goal, &self.plan)?,
                None => Estimator::new(&self.plan, tables)?,
            }))
        })
    }

    pub(crate) fn candidates(&self, host: &dyn Host) -> Result<&Candidates> {
        if let Some(candidates) = self.candidates.get() {
            return Ok(candidates);
        }
        let (estimator, metric) = (self.estimator(host)?, self.plan.costs().metric());
        let automaton = host.automaton(self.goal.size(), metric, self.automaton_depth)?;
        self.make_once(&self.candidates, || Candidates::new(estimator, &automaton))
    }

    /// Its candidates, if a search has needed them.
    pub(crate) fn prepared_candidates(&self) -> Option<&Candidates> {
        self.candidates.get()
    }

    fn make_once<'a, T>(
        &self,
        cell: &'a OnceLock<T>,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<&'a T> {
        let _preparing = self.preparing.lock().unwrap_or_else(PoisonError::into_inner);
        cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
    }

    /// An engine for the same goal that waits for no table and no stored automaton.
    pub(crate) fn without_tables(&self) -> Result<&Engine> {
        let (metric, test) = (self.plan.costs().metric(), self.plan.goal_test());
        let name = if metric == Metric::MultiTile || !test.is_one_board() {
            "manhattan"
        } else {
            "linear-conflict"
        };
        let make = || {
            let engine = Engine::new(
                self.goal.clone(),
                Plan::partial(&name.parse()?, &self.goal, metric, test)?,
                None,
            );
            Ok(Box::new(Engine { automaton_depth: QUICK_AUTOMATON, ..engine }))
        };
        Ok(self.make_once(&self.without_tables, make)?)
    }

    /// The engine with which BAE* searches from the goal to the board of a problem.
    pub fn way_back(&self, problem: &Problem) -> Result<Arc<Engine>> {
        let ((spec, mut goal), metric) =
            (self.plan.way_back(&self.goal, problem.blank()), problem.metric());
        if metric == Metric::Heavy {
            // The numbers of the tiles count, so no other board can stand in for this one.
            let tiles = problem.homes().iter().map(|&home| self.goal.tiles()[home as usize]);
            goal = Board::new(goal.size(), Vec::from_iter(tiles)).expect("homes are a permutation");
        }
        let plan = Plan::in_metric(&spec, &goal, metric)?;
        Ok(self.others.share(Engine::new(goal, plan, None)))
    }
}

/// The engines that were made last.
#[derive(Default)]
pub struct Engines(Mutex<Vec<Arc<Engine>>>);

impl Engines {
    /// An earlier engine that searches as `new` would, or else `new`. A user's heuristic sees the names of the tiles, so
    /// its engines are never shared.
    pub fn share(&self, new: Engine) -> Arc<Engine> {
        let mut engines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_alike = |it: &&Arc<Engine>| {
            it.own.is_none() && new.own.is_none() && it.plan.searches_like(&new.plan)
        };
        engines.iter().find(is_alike).cloned().unwrap_or_else(|| {
            engines.truncate(MOST_ENGINES - 1);
            engines.insert(0, Arc::new(new));
            engines[0].clone()
        })
    }
}
