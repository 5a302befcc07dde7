//! Several heuristics on the same boards, as a table with a row for each.
//!
//! Invariant: every mean of every row is over the same boards, those that all rows finished.

mod row;
mod series;
mod sheet;

pub use row::ComparisonRow;

/// What the `compare` command needs beyond the public interface. It changes without notice.
#[doc(hidden)]
pub mod comparing {
    pub use super::series::{Case, Observer, Series, Trial};
    pub use super::sheet::Sheet;
}

use crate::internal::Run;
use crate::{Board, Error, Solver};
use series::{Case, Series};
use std::fmt;
use std::sync::Arc;

/// A table that compares solvers on the same boards. It prints as `pdb-solve compare` does.
///
/// ```
/// use tilepdb::{Board, Comparison, Solver};
///
/// let board = Board::new("3x3".parse()?, [8, 6, 7, 2, 5, 4, 3, 0, 1])?;
/// let mut comparison = Comparison::new([board]);
/// for name in ["manhattan", "linear-conflict"] {
///     comparison.add(&Solver::builder().heuristic(name).open()?)?;
/// }
/// let rows = comparison.rows();
/// assert_eq!(rows[1].mean_length, Some(31.0));
/// assert!(rows[1].mean_generated < rows[0].mean_generated);
/// println!("{comparison}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The boards whose goal is not known yet. The first row's solver gives it.
    waiting: Vec<Board>,
    cases: Vec<Case>,
    series: Vec<Series>,
}

/// Why a row was not added, or cannot be trusted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ComparisonError {
    /// The solver failed, or has another goal than the first row's. No row was added.
    #[error(transparent)]
    Solver(#[from] Error),
    /// Two rows disagree on a board's optimal length, so one of the heuristics overestimates.
    /// The row was added, and the printed table carries this message.
    #[error("{0}")]
    Disagreement(String),
}

impl Comparison {
    /// A table of these boards, with no rows yet.
    pub fn new(boards: impl IntoIterator<Item = Board>) -> Comparison {
        Comparison { waiting: Vec::from_iter(boards), cases: Vec::new(), series: Vec::new() }
    }

    /// Solves the boards with the solver's heuristic, search, limits and threads, and adds a row.
    pub fn add(&mut self, solver: &Solver) -> Result<(), ComparisonError> {
        let boards = self.waiting.iter().chain(self.cases.iter().map(|case| &case.board));
        let mut cases = Vec::new();
        for (number, board) in boards.enumerate() {
            let goal = Arc::new(solver.settings.goal.board(board.size()).map_err(Error::Board)?);
            if self.cases.get(number).is_some_and(|case| case.goal != goal) {
                return Err(Error::Settings("every row needs the same goal".to_owned()).into());
            }
            cases.push(Case { id: (number + 1).to_string(), board: board.clone(), goal });
        }
        let (run, ignore) = (Run::default(), |_, _| ());
        let series = Series::estimate(solver, &cases, &run, &ignore)?;
        self.series.push(series.search(solver, &cases, &run, &ignore)?);
        (self.waiting, self.cases) = (Vec::new(), cases);
        self.disagreement().map_or(Ok(()), |message| Err(ComparisonError::Disagreement(message)))
    }

    /// The rows, in the order in which they were added. Adding a row may change the earlier ones,
    /// since means cover only the boards that every row finished.
    pub fn rows(&self) -> Vec<ComparisonRow> {
        row::summarise(&self.series, &self.compared())
    }

    /// Each series has one trial for each case.
    #[doc(hidden)]
    pub fn of(cases: Vec<Case>, series: Vec<Series>) -> Comparison {
        assert!(series.iter().all(|series| series.trials.len() == cases.len()));
        Comparison { waiting: Vec::new(), cases, series }
    }

    #[doc(hidden)]
    pub fn parts(&self) -> (&[Case], &[Series]) {
        (&self.cases, &self.series)
    }

    /// The places of the boards that every row finished.
    fn compared(&self) -> Vec<usize> {
        let everywhere = |&board: &usize| self.series.iter().all(|series| series.finished(board));
        (0..self.cases.len()).filter(everywhere).collect()
    }

    /// The first board for which one row has a solution that another rules out, and how many more.
    #[doc(hidden)]
    pub fn disagreement(&self) -> Option<String> {
        let labels = self.labels();
        let mut faults = self.cases.iter().enumerate().filter_map(|(board, case)| {
            let trials = || self.series.iter().map(|series| &series.trials[board]).zip(&labels);
            let lengths = trials().filter_map(|(trial, label)| Some((trial.length?, label)));
            let (length, finder) = lengths.min_by_key(|&(length, _)| length)?;
            let (denial, denier) =
                trials().find_map(|(trial, label)| Some((trial.denies(length)?, label)))?;
            let Case { id, board, .. } = case;
            Some(format!(
                "the rows disagree on board {id} ({board}): {finder} solves it in {length} moves, \
                 but {denier} {denial}"
            ))
        });
        let first = faults.next()?;
        Some(match faults.count() {
            0 => first,
            more => format!("{first}; they disagree on {more} more"),
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sheet().fmt(f)
    }
}
