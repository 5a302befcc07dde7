//! Several heuristics on the same boards, as a table with a row for each.
//!
//! Invariant: every mean of every row is over the same boards, those that all rows finished.

mod columns;
mod import;
mod ladder;
mod row;
mod rows;
mod run;
mod sheet;
mod statistics;

pub use row::{ComparisonRow, Trial};
pub use rows::{ReadyRows, Rows, Work};
pub use run::BoardResult;

use crate::assumed_goal::impossible;
use crate::{
    AssumedGoal, Board, Error, Goal, Instance, Metric, Options, PartialGoal, Result, Solver,
    SolverBuilder, Status,
};
use columns::Column;
use std::fmt;
use tilepdb_formats::text::printable;
use tilepdb_formats::units::show_length;
use tilepdb_puzzle::{GoalTest, Problem};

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
    boards: Vec<Instance>,
    /// The goal of each board. The first row settles those that are not stated.
    goals: Vec<Board>,
    /// The metric and the partial goal of all the boards, which the first row settles likewise.
    metric: Metric,
    partial: PartialGoal,
    /// The rows have their trials, and not yet their means.
    rows: Vec<ComparisonRow>,
    /// What the reader should know about how the rows were run.
    remarks: Vec<String>,
    /// The names of the rows that may overestimate.
    inadmissible: Vec<String>,
    /// For each board, the optimal length that a forecast went by. Empty before any forecast.
    lengths: Vec<Option<u32>>,
    /// The columns that the user chose, if any.
    columns: Vec<&'static Column>,
}

/// Why a row was not added, or cannot be trusted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ComparisonError {
    /// The solver failed, or has another goal or metric than the first row's. No row was added.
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
        Comparison::of_instances(
            (1..).zip(boards).map(|(number, board)| Instance::new(format!("{number}"), board)),
        )
    }

    /// The same for boards with ids. The goal, the partial goal and the metric that one states count in place of a solver's, and
    /// its claimed length is checked by [`Comparison::objection`]. All must have one partial goal and one metric.
    pub fn of_instances(boards: impl IntoIterator<Item = Instance>) -> Comparison {
        let (goals, rows, remarks, inadmissible, lengths, columns) = Default::default();
        Comparison {
            boards: Vec::from_iter(boards),
            goals,
            metric: Metric::SingleTile,
            partial: PartialGoal::default(),
            rows,
            remarks,
            inadmissible,
            lengths,
            columns,
        }
    }

    /// Its boards, in the order of each row's trials.
    pub fn boards(&self) -> &[Instance] {
        &self.boards
    }

    /// Solves the boards with the solver's heuristic, search, limits and threads, and adds a row.
    pub fn add(&mut self, solver: &Solver) -> Result<(), ComparisonError> {
        self.settle_for(&solver.settings)?;
        let (options, kept) = (&Options::default(), vec![None; self.boards.len()]);
        let mut row = self.values(solver, Work::Search, options)?.0;
        self.search(solver, &mut row, &kept, options, &mut |_| Ok(()))?;
        self.insert(self.rows.len(), row);
        self.disagreement().map_or(Ok(()), |message| Err(ComparisonError::Disagreement(message)))
    }

    /// The rows, in the order in which they were added, with the imported ones last. Adding a row may
    /// change the earlier ones, since means cover only the boards that every row finished.
    pub fn rows(&self) -> Vec<ComparisonRow> {
        let mut rows = row::summarise(&self.ordered(), &self.compared(), &self.distances());
        rows.iter_mut().zip(self.labels(false)).for_each(|(row, label)| row.label = label);
        rows
    }

    /// Says that the rows with this heuristic, or from this imported file, may overestimate. Their
    /// lengths then count as [`Solved`](Status::Solved), and rule nothing out.
    /// It holds for the rows to come too.
    pub fn declare_inadmissible(&mut self, name: &str) {
        self.inadmissible.push(name.to_owned());
        self.rows
            .iter_mut()
            .filter(|row| row.is_named(name))
            .for_each(ComparisonRow::make_inadmissible);
    }

    /// Each board's optimal length: as it was proved here, else as the input claims, else as an imported row does. A
    /// claim that is shown to be wrong does not count.
    pub fn distances(&self) -> Vec<Option<u32>> {
        let distance = |place: usize| {
            let proved = |is_imported: bool| {
                let rows = self.rows.iter().filter(move |row| row.source.is_some() == is_imported);
                let trials = rows.map(move |row| &row.trials[place]);
                trials.filter(|it| it.status == Some(Status::Optimal)).filter_map(|it| it.length)
            };
            let is_possible = |&length: &u32| {
                let mut own = self.rows.iter().filter(|row| row.source.is_none());
                self.problem(place).is_none_or(|it| impossible(&it, length).is_none())
                    && own.all(|row| row.trials[place].against(length, row.inadmissible).is_none())
            };
            proved(false)
                .min()
                .or_else(|| *self.lengths.get(place)?)
                .or_else(|| self.claim(place).filter(is_possible))
                .or_else(|| proved(true).filter(is_possible).min())
        };
        (0..self.boards.len()).map(distance).collect()
    }

    fn problem(&self, place: usize) -> Option<Problem> {
        Problem::partial(
            &self.boards[place].board,
            self.goals.get(place)?,
            self.metric,
            &self.partial,
        )
        .ok()
    }

    /// The length that is claimed for a board, unless that is in another metric or for another partial goal.
    fn claim(&self, place: usize) -> Option<u32> {
        let Instance { expected, metric, partial, .. } = self.boards.get(place)?;
        let fits =
            || metric.unwrap_or_default() == self.metric && self.has_partial_goal(place, partial);
        expected.filter(|_| self.goals.is_empty() || fits())
    }

    /// Whether a partial goal leaves open for the board at a place just what the comparison's does.
    fn has_partial_goal(&self, place: usize, partial: &PartialGoal) -> bool {
        *partial == self.partial
            || GoalTest::new(partial, &self.goals[place])
                == GoalTest::new(&self.partial, &self.goals[place])
    }

    /// Options for the board at a place.
    fn options_for<'a>(&'a self, place: usize, options: &Options<'a>) -> Options<'a> {
        options.goal(&self.goals[place]).partial(&self.partial).metric(self.metric)
    }

    fn insert(&mut self, place: usize, mut row: ComparisonRow) {
        if row.inadmissible || self.inadmissible.iter().any(|name| row.is_named(name)) {
            row.make_inadmissible();
        }
        self.rows.insert(place, row);
    }

    /// The first board for which one row has a solution that another row or the board itself rules out, and how many
    /// more there are, in a sentence. A heuristic must overestimate, or an imported length must be wrong.
    pub fn disagreement(&self) -> Option<String> {
        let (rows, labels) = (self.ordered(), self.labels(false));
        let mut faults =
            self.boards.iter().enumerate().filter_map(|(place, Instance { id, board, .. })| {
                let labelled = || rows.iter().zip(&labels);
                let lengths =
                    labelled().filter_map(|(row, label)| Some((row.trials[place].length?, label)));
                let (length, finder) = lengths.min_by_key(|&(length, _)| length)?;
                let by_row = labelled().find_map(|(row, label)| {
                    Some(format!("by {label} {}", row.trials[place].against(length, row.inadmissible)?))
                });
                let optimum = self.lengths.get(place).copied().flatten().filter(|&it| it > length);
                let denial = by_row
                    .or_else(|| optimum.map(|it| format!("the shortest solution has {it}")))
                    .or_else(|| impossible(&self.problem(place)?, length))?;
                let length = show_length(length, self.metric);
                Some(format!("the rows disagree on board {id} ({board}): {finder} solves it in {length}, but {denial}"))
            });
        let first = faults.next()?;
        Some(match faults.count() {
            0 => first,
            more => format!("{first}; they disagree on {more} more"),
        })
    }

    /// How a row contradicts the length that is claimed for the board at this place, if any does.
    pub fn objection(&self, place: usize) -> Option<String> {
        self.ordered()
            .into_iter()
            .find_map(|row| self.objection_of(row, row.trials.get(place)?, place))
    }

    fn objection_of(&self, row: &ComparisonRow, trial: &Trial, place: usize) -> Option<String> {
        let expected = self.claim(place)?;
        let truth = trial.against(expected, row.inadmissible)?;
        let expected = show_length(expected, self.metric);
        Some(format!("the input expected {expected}, but by {} {truth}", row.heuristic))
    }

    /// What the boards say of the goal, where neither they nor the settings state it.
    fn assumed_goal(&self, settings: &SolverBuilder) -> AssumedGoal {
        let mut assumed = AssumedGoal::default();
        for (place, Instance { board, goal, .. }) in self.boards.iter().enumerate() {
            if settings.is_goal_assumed && goal.is_none() && self.partial.is_whole() {
                assumed.add(board, self.claim(place), self.metric);
            }
        }
        assumed
    }

    fn settle_for(&mut self, settings: &SolverBuilder) -> Result<()> {
        self.settle(&settings.goal, &settings.partial()?, settings.metric)?;
        self.assumed_goal(settings).check()
    }

    /// Gives a goal, a partial goal and a metric to the boards that state none.
    fn settle(&mut self, unstated: &Goal, partial: &PartialGoal, metric: Metric) -> Result<()> {
        let goal = |it: &Instance| it.goal.as_ref().unwrap_or(unstated).board(it.board.size());
        let goals = self.boards.iter().map(goal).collect::<Result<_, _>>()?;
        let mut metrics = self.boards.iter().map(|it| it.metric.unwrap_or(metric));
        let metric = metrics.next().unwrap_or(metric);
        if let Some(other) = metrics.find(|&other| other != metric) {
            return Err(Error::Input(format!(
                "a comparison is in one metric, and the boards are in {metric} and {other}"
            )));
        }
        let mut partials =
            self.boards.iter().map(|it| if it.partial.is_whole() { partial } else { &it.partial });
        let partial = partials.next().unwrap_or(partial).clone();
        if let Some(other) = partials.find(|&other| *other != partial) {
            return Err(Error::Input(format!(
                "a comparison has one partial goal, and the boards have two: {partial}; {other}"
            )));
        }
        if !self.rows.is_empty()
            && (&self.goals, &self.partial, self.metric) != (&goals, &partial, metric)
        {
            return Err(Error::settings("every row needs the same goal and the same metric"));
        }
        (self.goals, self.partial, self.metric) = (goals, partial, metric);
        Ok(())
    }

    fn ordered(&self) -> Vec<&ComparisonRow> {
        let mut rows = Vec::from_iter(&self.rows);
        rows.sort_by_key(|row| row.source.is_some());
        rows
    }

    /// The places of the boards that every row finished.
    fn compared(&self) -> Vec<usize> {
        let everywhere = |&board: &usize| self.rows.iter().all(|row| row.finished(board));
        (0..self.boards.len()).filter(everywhere).collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in tilepdb_formats::align::padded(&self.cells(false)) {
            writeln!(f, "{}", line.join("  ").trim_end())?;
        }
        let error = self.disagreement().map(|message| format!("Error: {message}."));
        self.notes().iter().chain(&error).try_for_each(|note| write!(f, "\n{}", printable(note)))
    }
}
