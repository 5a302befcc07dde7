//! Cuts an iteration into units for [`split`](crate::split).
//!
//! Under each bound the tree is cut at the first depth that has enough nodes. Unit 0 is the crown,
//! above that depth, and each further unit is the subtree of one node there, in the search's own
//! order. The cut depends only on the board, the heuristic, the automaton and the bound.

use super::Searcher;
use super::descent::{Descent, Event, Rules};
use crate::split::{Forest, Step, Walker};
use crate::{Counts, SearchError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tilepdb_puzzle::{Move, Problem};

/// Raise this whenever the same search would be cut or saved in another way.
const VERSION: u64 = 1;

/// The cut under one bound.
struct Cut {
    bound: u32,
    depth: usize,
    /// The paths to the nodes at that depth, end to end.
    paths: Vec<Move>,
}

pub struct Cuts<'a> {
    searcher: &'a Searcher,
    problem: &'a Problem,
    rules: Rules<'a>,
    first_bound: u32,
    latest: Mutex<Option<Arc<Cut>>>,
    /// The first error of any walker, which has no way to return one.
    fault: Mutex<Option<SearchError>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Cuts<'a> {
    pub fn new(
        searcher: &'a Searcher,
        problem: &'a Problem,
        rules: Rules<'a>,
        first_bound: u32,
    ) -> Cuts<'a> {
        let (latest, fault) = Default::default();
        Cuts { searcher, problem, rules, first_bound, latest, fault }
    }

    /// Whether the result of the search can be used.
    pub fn check(self) -> Result<(), SearchError> {
        lock(&self.fault).take().map_or(Ok(()), Err)
    }

    fn noting<T>(&self, result: Result<T, SearchError>) -> Option<T> {
        result.map_err(|error| _ = lock(&self.fault).get_or_insert(error)).ok()
    }

    fn cut(&self, bound: u32) -> Option<Arc<Cut>> {
        let mut latest = lock(&self.latest);
        if latest.as_ref().is_none_or(|cut| cut.bound != bound) {
            *latest = self.noting(self.make(bound)).map(Arc::new);
        }
        latest.clone()
    }

    fn make(&self, bound: u32) -> Result<Cut, SearchError> {
        // Later iterations are larger, and are worth more units.
        let doublings = (bound.saturating_sub(self.first_bound) / 2).min(5);
        let wanted = (self.searcher.stride() as usize / 8) << doublings;
        let mut descent = self.searcher.descent(self.problem, self.rules)?;
        let mut cut = Cut { bound, depth: 0, paths: Vec::new() };
        // The cut looks at no clock, so even a tree that stays narrow gets only so much work.
        let mut effort = 256 * wanted as u64;
        loop {
            cut.depth += 1;
            cut.paths.clear();
            descent.plant(&[], bound, cut.depth);
            loop {
                match descent.run(u64::MAX)? {
                    Event::Horizon => cut.paths.extend(descent.path()),
                    Event::Exhausted => break,
                    Event::Goal | Event::Paused => {}
                }
            }
            effort = effort.saturating_sub(descent.take_counts().generated);
            if effort == 0 || !(1..wanted).contains(&(cut.paths.len() / cut.depth)) {
                return Ok(cut);
            }
        }
    }
}

impl Forest for Cuts<'_> {
    fn units(&self, bound: u32) -> usize {
        1 + self.cut(bound).map_or(0, |cut| cut.paths.len() / cut.depth)
    }

    fn fingerprint(&self) -> u64 {
        VERSION << 48 | self.searcher.stride() << 32 | u64::from(self.first_bound)
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        let descent = self.noting(self.searcher.descent(self.problem, self.rules));
        Box::new(Climber { cuts: self, descent })
    }
}

struct Climber<'a> {
    cuts: &'a Cuts<'a>,
    /// `None` after a fault.
    descent: Option<Box<dyn Descent + 'a>>,
}

impl Climber<'_> {
    fn step(&mut self, nodes: u64) -> Option<Step> {
        let descent = self.descent.as_mut()?;
        let (nodes, mut counts) = (nodes.min(8 * self.cuts.searcher.stride()), Counts::default());
        let mut event = Event::Horizon;
        while event == Event::Horizon {
            event = self.cuts.noting(descent.run(nodes - counts.generated))?;
            counts += descent.take_counts();
        }
        Some(Step {
            counts,
            solution: (event == Event::Goal).then(|| descent.path()),
            finished: matches!(event, Event::Goal | Event::Exhausted),
        })
    }
}

impl Walker for Climber<'_> {
    fn start(&mut self, unit: usize, bound: u32, _look_ahead: bool) {
        match (self.cuts.cut(bound), &mut self.descent, unit.checked_sub(1)) {
            (Some(cut), Some(descent), None) => descent.plant(&[], bound, cut.depth),
            (Some(cut), Some(descent), Some(node)) => {
                descent.plant(&cut.paths[node * cut.depth..][..cut.depth], bound, usize::MAX);
            }
            _ => self.descent = None,
        }
    }

    fn resume(&mut self, saved: &[u8]) -> bool {
        self.descent.as_mut().is_none_or(|descent| descent.resume(saved))
    }

    fn advance(&mut self, nodes: u64) -> Step {
        // Only a solution ends the run at once without proving a bound. `Cuts::check` voids it.
        let abort = || Step { solution: Some(Vec::new()), finished: true, ..Step::default() };
        self.step(nodes).unwrap_or_else(abort)
    }

    fn save(&self) -> Vec<u8> {
        self.descent.as_ref().map_or(Vec::new(), |descent| descent.save())
    }
}
