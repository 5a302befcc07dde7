//! The searches that work with any heuristic, on any board of up to 32x32.
//!
//! Nothing public here is generic, so every inner loop is compiled, optimised, in this crate.

mod deepening;
mod descent;
mod evaluate;
pub mod fast;
mod forest;
mod graph;
mod meter;
mod position;
mod shortest;
mod stack;
mod store;
mod weight;

pub use evaluate::custom::Heuristic;
pub use shortest::{Shortest, Want};

use crate::terms::Term;
use crate::{Control, Outcome, SearchError, TableSet};
use descent::{Descent, Rules};
use evaluate::coded::Codes;
use evaluate::conflict::Conflict;
use evaluate::custom::Custom;
use evaluate::simple::{Manhattan, Misplaced, Zero};
use evaluate::tables::Tables;
use evaluate::walking::{self, Walking};
use evaluate::{Evaluator, Max};
use meter::Meter;
use position::{Geometry, MAX_SIDE, Position};
use stack::Stack;
use std::sync::Arc;
use tilepdb_puzzle::{Board, Problem, Size, is_line, solvability};
use weight::Weight;

/// A heuristic made ready for one size and one goal cell of the blank.
///
/// Its methods take solvable problems of that kind, and refuse any other.
pub struct Searcher {
    geometry: Box<Geometry>,
    /// The best of the terms without tables, apart from walking distance.
    basic: Basic,
    /// The quicker form of linear conflict, where the board is small enough.
    codes: Option<Codes>,
    walking: Option<Walking>,
    tables: Option<Tables>,
    custom: Option<Custom>,
}

/// On every board each of these is at least the one before, so their maximum is the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basic {
    Zero,
    Misplaced,
    Manhattan,
    Conflict,
}

impl Searcher {
    /// The largest of `terms`. `tables` must hold the tables of their partitions.
    pub fn new(
        size: Size,
        blank_home: usize,
        terms: &[Term],
        tables: &TableSet,
    ) -> Result<Searcher, SearchError> {
        check_size(size)?;
        let geometry = Box::new(Geometry::new(size, blank_home));
        let (mut basic, mut walking, mut partitions) = (Basic::Zero, None, None);
        for term in terms {
            match term {
                Term::None => {}
                Term::Misplaced => basic = basic.max(Basic::Misplaced),
                Term::Manhattan => basic = basic.max(Basic::Manhattan),
                Term::LinearConflict => basic = Basic::Conflict,
                // In a single line the two are the same.
                Term::WalkingDistance if is_line(size) => {
                    basic = basic.max(Basic::Manhattan);
                }
                Term::WalkingDistance if walking::is_quick(size) => {
                    walking.get_or_insert_with(|| Walking::new(&geometry));
                }
                Term::WalkingDistance => {
                    return Err(SearchError::Refused(format!(
                        "walking-distance is for boards of up to 16 cells with no side over 6: on \
                         {size} its table has millions of states; use auto or linear-conflict"
                    )));
                }
                Term::Partition(partition) => {
                    partitions
                        .get_or_insert_with(Tables::default)
                        .add(&geometry, partition, tables)?;
                }
            }
        }
        let codes = (basic == Basic::Conflict).then(|| Codes::new(&geometry)).flatten();
        Ok(Searcher { geometry, basic, codes, walking, tables: partitions, custom: None })
    }

    /// A user's own heuristic, for problems made with this goal.
    pub fn custom(heuristic: Arc<dyn Heuristic>, goal: &Board) -> Result<Searcher, SearchError> {
        let searcher = Searcher::new(goal.size(), goal.blank(), &[], &TableSet::default())?;
        let custom = Custom { heuristic, goal: goal.clone() };
        custom.audit_goal()?;
        Ok(Searcher { custom: Some(custom), ..searcher })
    }

    /// The heuristic's value.
    pub fn estimate(&self, problem: &Problem) -> Result<u32, SearchError> {
        self.value(&self.position(problem)?)
    }

    fn position(&self, problem: &Problem) -> Result<Position<'_>, SearchError> {
        if (problem.size(), problem.blank_home()) != (self.geometry.size, self.geometry.blank_home)
        {
            let message = "the heuristic was prepared for another size or goal";
            return Err(SearchError::Refused(message.to_owned()));
        }
        check_solvable(problem)?;
        Ok(Position::new(&self.geometry, problem))
    }

    fn value(&self, position: &Position) -> Result<u32, SearchError> {
        fn of<E: Evaluator>(mut evaluator: E, position: &Position) -> Result<u32, SearchError> {
            evaluator.start(position, &[]).map(E::value)
        }
        of(self.mixed(), position)
    }

    /// The one evaluator that serves for every heuristic.
    fn mixed(&self) -> impl Evaluator {
        let misplaced = (self.basic == Basic::Misplaced).then_some(Misplaced);
        let manhattan = (self.basic == Basic::Manhattan).then_some(Manhattan);
        let by_line = (self.basic == Basic::Conflict && self.codes.is_none()).then_some(Conflict);
        let conflict =
            Max(self.codes.as_ref().map(|codes| codes.evaluator(&self.geometry)), by_line);
        let tables = self.tables.as_ref().map(Tables::evaluator);
        let custom = self.custom.as_ref().map(Custom::evaluator);
        Max(
            Max(Max(misplaced, manhattan), Max(self.walking.as_ref(), conflict)),
            Max(tables, custom),
        )
    }

    /// A depth-first search, in a loop of its own where the heuristic is of a single kind.
    fn descent<'a>(
        &'a self,
        problem: &Problem,
        rules: Rules<'a>,
    ) -> Result<Box<dyn Descent + 'a>, SearchError> {
        let (at, pathmax) = (self.position(problem)?, self.pathmax());
        let plain = rules.weight == Weight::ONE && !pathmax && self.custom.is_none();
        match (plain, self.basic, &self.walking, &self.tables) {
            (true, Basic::Zero, None, None) => Stack::plain(Zero, at, rules),
            (true, Basic::Misplaced, None, None) => Stack::plain(Misplaced, at, rules),
            (true, Basic::Manhattan, None, None) => Stack::plain(Manhattan, at, rules),
            (true, Basic::Conflict, None, None) => match &self.codes {
                Some(codes) => Stack::plain(codes.evaluator(&self.geometry), at, rules),
                None => Stack::plain(Conflict, at, rules),
            },
            (true, Basic::Zero, Some(walking), None) => Stack::plain(walking, at, rules),
            (true, Basic::Zero, None, Some(tables)) => Stack::plain(tables.evaluator(), at, rules),
            _ => Stack::general(self.mixed(), at, rules, pathmax),
        }
    }

    /// Dual look-ups come with bidirectional pathmax, which is most of their worth.
    fn pathmax(&self) -> bool {
        self.tables.as_ref().is_some_and(Tables::has_dual)
    }

    /// The nodes between two looks at the clock. A user's heuristic may be slow.
    fn stride(&self) -> u64 {
        if self.custom.is_some() { 32 } else { 4096 }
    }

    fn meter<'a>(&self, control: &'a Control<'a>) -> Meter<'a> {
        Meter::new(control, self.stride())
    }

    /// Refuses a result that shows the heuristic to have overestimated.
    fn audited(&self, problem: &Problem, outcome: Outcome) -> Result<Outcome, SearchError> {
        let Some(moves) = &outcome.moves else { return Ok(outcome) };
        if let Some(custom) = &self.custom {
            custom.audit(problem, moves)?;
        }
        if outcome.lower_bound as usize > moves.len() {
            return Err(SearchError::Refused(format!(
                "the heuristic is not admissible: it ruled out fewer than {} moves, and {} suffice",
                outcome.lower_bound,
                moves.len()
            )));
        }
        Ok(outcome)
    }
}

fn check_size(size: Size) -> Result<(), SearchError> {
    if size.rows().max(size.columns()) > MAX_SIDE {
        let message =
            format!("boards can be solved up to {MAX_SIDE}x{MAX_SIDE}, and this is {size}");
        return Err(SearchError::Refused(message));
    }
    Ok(())
}

/// The callers have checked this, but a search of an unsolvable board would never end.
fn check_solvable(problem: &Problem) -> Result<(), SearchError> {
    if solvability::is_solvable(problem) { Ok(()) } else { Err(unreachable_goal()) }
}

fn unreachable_goal() -> SearchError {
    SearchError::Refused("the goal cannot be reached from this board".to_owned())
}
