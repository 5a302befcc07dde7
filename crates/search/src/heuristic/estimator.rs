//! A heuristic with its tables open: the largest of its terms.

use super::classes::{ClassTables, ClassView};
use super::custom::{Custom, FRACTIONAL_UNIT, OwnHeuristic};
use super::evaluator::{Batch, Child, Evaluator, Value};
use super::heavy::HeavyTables;
use super::partitions::{DualLookups, Partitions};
use super::two_bit::TwoBitTable;
use super::{Guide, LabelledPattern, NAMED, Plan, Storage, TableSet, Term};
use crate::Result;
use crate::position::{Geometry, Position};
use std::ops::Range;
use std::sync::Arc;
use tilepdb_puzzle::{Board, Move, Problem};

/// A heuristic made ready for one size and one goal cell of the blank.
///
/// The searches that use it take solvable problems of that kind, and refuse any other.
pub struct Estimator {
    pub(crate) geometry: Box<Geometry>,
    pub(crate) plan: Plan,
    pub(crate) tables: TableSet,
    /// Whether searches should use bidirectional pathmax, which is most of a dual look-up's worth.
    pub(crate) pathmax: bool,
    /// Each with its part of a node's state.
    terms: Vec<(Box<dyn Evaluator>, Range<usize>)>,
    pub(crate) custom: Option<Custom>,
    /// For a heuristic that may overestimate, its values with their fractions.
    pub(crate) fractional: Option<Arc<Estimator>>,
}

impl Estimator {
    /// `tables` must hold those that the plan needs.
    pub fn new(plan: &Plan, tables: TableSet) -> Result<Estimator> {
        let geometry = Box::new(Geometry::new(
            plan.size(),
            plan.blank_home(),
            plan.costs().clone(),
            plan.goal_test().clone(),
        )?);
        let named = NAMED.iter().filter(|(name, _)| plan.terms().contains(&Term::Named(name)));
        let mut terms = named.map(|(_, open)| open(&geometry)).collect::<Result<Vec<_>, _>>()?;
        let partitions = Partitions::new(&geometry, plan.terms(), &tables)?;
        let pathmax = partitions.has_dual();
        terms.extend(plan.partitions().next().map(|_| Box::new(partitions) as _));
        let heavy = plan.terms().iter().filter_map(Term::heavy);
        let views = LabelledPattern::views(heavy, &geometry, &tables)?;
        terms.extend((!views.is_empty()).then(|| Box::new(HeavyTables(views)) as _));
        for term in plan.terms() {
            match term {
                Term::Classes(classes) if classes.storage == Storage::TwoBit => {
                    for view in classes.views(plan.size(), plan.blank_home()) {
                        terms.push(Box::new(TwoBitTable(LabelledPattern::new(view, &tables)?)));
                    }
                }
                Term::Classes(classes) => {
                    terms.push(Box::new(ClassTables(ClassView::all(classes, &geometry, &tables)?)))
                }
                _ => {}
            }
        }
        let mut end = 0;
        let terms = Vec::from_iter(terms.into_iter().map(|term| {
            let start = end;
            end += term.state_words();
            (term, start..end)
        }));
        Ok(Estimator {
            geometry,
            plan: plan.clone(),
            tables,
            pathmax,
            terms,
            custom: None,
            fractional: None,
        })
    }

    /// What is left of some of its terms without the regular look-ups of their pattern tables, if anything is.
    pub(crate) fn without_regular_lookups(&self, terms: &[Term]) -> Result<Option<Estimator>> {
        if terms.iter().all(Term::is_regular_lookup) {
            return Ok(None);
        }
        let others = terms.iter().filter(|term| term.partition().is_none()).cloned().collect();
        let plan = Plan::of_terms(self.geometry.size, self.geometry.blank_home, others);
        let mut rest =
            Estimator { pathmax: self.pathmax, ..Estimator::new(&plan, self.tables.clone())? };
        if self.pathmax {
            let duals = DualLookups(Partitions::new(&self.geometry, terms, &self.tables)?);
            let state = rest.state_words()..rest.state_words() + duals.state_words();
            rest.terms.push((Box::new(duals), state));
        }
        Ok(Some(rest))
    }

    /// A user's own heuristic, for problems made with this goal. `none` is the plan of the heuristic `none` for them.
    pub fn custom(own: &Arc<OwnHeuristic>, goal: &Board, none: &Plan) -> Result<Estimator> {
        let of = |is_fractional| -> Result<Estimator> {
            let (metric, goal_test) = (none.costs().metric(), none.goal_test().clone());
            let none = Estimator::new(none, TableSet::default())?;
            let custom =
                Custom { own: own.clone(), goal: goal.clone(), goal_test, metric, is_fractional };
            Ok(Estimator {
                terms: vec![(Box::new(custom.clone()), 0..1)],
                custom: Some(custom),
                ..none
            })
        };
        let fractional =
            (!own.heuristic.is_admissible()).then(|| of(true)).transpose()?.map(Arc::new);
        let estimator = Estimator { fractional, ..of(false)? };
        estimator.custom.iter().try_for_each(Custom::audit_goal)?;
        Ok(estimator)
    }

    /// Whether its values are lower bounds.
    pub fn is_admissible(&self) -> bool {
        self.fractional.is_none()
    }

    /// What a best-first search ranks by, the units of that in one move, and the rank of the goal.
    pub(crate) fn ranking(&self) -> Result<(&Estimator, u32, u32)> {
        Ok(match self.fractional.as_deref().zip(self.custom.as_ref()) {
            Some((fractional, custom)) => (fractional, FRACTIONAL_UNIT, custom.goal_rank()?),
            None => (self, 1, 0),
        })
    }

    /// The ranking of a beam, for single-tile problems like this one. It is not admissible.
    pub(crate) fn guide(problem: &Problem, guide: Guide) -> Result<Estimator> {
        let plan = Plan::of_terms(problem.size(), problem.blank_home(), Vec::new());
        let empty = Estimator::new(&plan, TableSet::default())?;
        let guide = guide.open(&empty.geometry)?;
        let state = 0..guide.state_words();
        Ok(Estimator { terms: vec![(guide, state)], ..empty })
    }

    /// The heuristic's value.
    pub fn estimate(&self, problem: &Problem) -> Result<u32> {
        self.value_of(self.geometry.position(problem)?.view())
    }

    pub(crate) fn value_of(&self, board: Position) -> Value {
        self.start(board, &mut vec![0; self.state_words()])
    }

    pub(crate) fn state_words(&self) -> usize {
        self.terms.last().map_or(0, |(_, part)| part.end)
    }

    /// See [`Evaluator::start`].
    pub(crate) fn start(&self, board: Position, state: &mut [u32]) -> Value {
        self.terms.iter().try_fold(0, |best, (term, part)| {
            Ok(term.start(board, &mut state[part.clone()])?.max(best))
        })
    }

    /// Writes the state of a board, given its [memo](Evaluator::restore). A user's heuristic has none.
    pub(crate) fn restore(&self, board: Position, memo: &[u8], state: &mut [u32]) -> Result<()> {
        let mut terms = self.terms.iter().filter(|_| self.custom.is_none());
        terms.try_for_each(|(term, part)| {
            term.restore(board, memo, &mut state[part.clone()]).map(drop)
        })
    }

    /// Its only term, if that is of this type.
    pub(crate) fn only<E: Evaluator>(&self) -> Option<&E> {
        let [(term, _)] = &self.terms[..] else { return None };
        (&**term as &dyn std::any::Any).downcast_ref()
    }

    /// See [`Evaluator::update`].
    #[inline(always)]
    pub(crate) fn update(&self, child: Child, after: &mut [u32]) -> Value {
        if let [(term, _)] = &self.terms[..] {
            return term.update(child, after);
        }
        let mut best = 0;
        for (term, part) in &self.terms {
            best = term.update(child.for_term(part), &mut after[part.clone()])?.max(best);
            if best >= child.enough {
                break;
            }
        }
        Ok(best)
    }

    /// See [`Evaluator::update_batch`].
    pub(crate) fn update_batch(&self, batch: &mut Batch) -> Result<()> {
        self.terms.iter().try_for_each(|(term, part)| term.update_batch(batch, part.clone()))
    }

    /// See [`Evaluator::write_memo`].
    pub(crate) fn write_memo(&self, state: &[u32], memo: &mut Vec<u8>) {
        self.terms.iter().for_each(|(term, part)| term.write_memo(&state[part.clone()], memo));
    }

    /// The nodes between two looks at the clock. A user's heuristic may be slow.
    pub(crate) fn stride(&self) -> u64 {
        if self.custom.is_some() { 32 } else { 4096 }
    }

    /// Fails if a solution shows a user's heuristic to have overestimated, against its declaration.
    pub(crate) fn audit(&self, problem: &Problem, moves: &[Move], lower_bound: u32) -> Result<()> {
        let Some(custom) = self.custom.as_ref().filter(|_| self.is_admissible()) else {
            return Ok(());
        };
        custom.audit(problem, moves)?;
        match problem.length_of(moves) {
            length if length < lower_bound => Err(custom.own.caught(format!(
                "it ruled out fewer than {lower_bound} moves, and {length} suffice"
            ))),
            _ => Ok(()),
        }
    }
}
