//! Which rows to run, and all that comes before their searches: their tables, and their values of h.

use super::{Comparison, ComparisonRow, Trial, ladder};
use crate::solver::{Task, parse_heuristic};
use crate::{
    Batch, Board, Error, Estimate, Instance, Metric, Options, PartialGoal, Result, Search, Solver,
    SolverBuilder, Status,
};
use std::collections::{BTreeSet, HashSet};
use std::slice::from_ref;
use std::time::Duration;
use tilepdb_puzzle::GoalTest;
use tilepdb_search::heuristic::Term;
use tilepdb_table::Subject;
use tilepdb_table::grid::cells_of;

/// The rows for [`Comparison::prepare`]: each of some heuristics under each of some searches.
///
/// With no heuristic and no solver named, the heuristics are a ladder from weak to strong, of those
/// that suit the boards. Unless the settings have a limit of time or nodes, the ladder is searched from
/// the strongest down, and ends at the first row that needs more than 500 million nodes, or a million
/// for each board if that is more. That row and the weaker ones get only their values of h.
#[derive(Clone, Debug)]
#[must_use]
pub struct Rows {
    settings: SolverBuilder,
    heuristics: Vec<String>,
    searches: Vec<String>,
    solvers: Vec<SolverBuilder>,
    ladder: bool,
    work: Work,
}

/// What a row does with each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// It takes the heuristic's value, and no more.
    Estimate,
    /// It searches.
    Search,
    /// It forecasts the last complete iteration of `ida` or `ida:textbook`, by sampling. That needs the
    /// board's length: as a row has proved it, else as claimed, else as `auto` finds it on up to 16 cells.
    Forecast,
}

impl Rows {
    /// Rows with these settings, apart from their heuristic.
    pub fn new(settings: SolverBuilder) -> Rows {
        let (settings, (heuristics, searches, solvers)) =
            (settings.heuristic("auto"), Default::default());
        Rows { settings, heuristics, searches, solvers, ladder: true, work: Work::Search }
    }

    /// Adds a row for this heuristic under each search.
    pub fn heuristic(mut self, name: &str) -> Rows {
        self.heuristics.push(name.to_owned());
        self
    }

    /// Adds a search, which takes the place of [`SolverBuilder::search`] in the settings. One that takes no heuristic gets one row.
    pub fn search(mut self, name: &str) -> Rows {
        self.searches.push(name.to_owned());
        self
    }

    /// Adds a row with settings of its own, after the others. Its goal, its partial goal and its metric play no part.
    pub fn solver(mut self, settings: SolverBuilder) -> Rows {
        self.solvers.push(settings);
        self
    }

    /// Whether the ladder stands in where no heuristic is named; by default it does.
    pub fn ladder(self, ladder: bool) -> Rows {
        Rows { ladder, ..self }
    }

    /// What the rows do; by default they search.
    pub fn work(self, work: Work) -> Rows {
        Rows { work, ..self }
    }

    fn has_ladder(&self) -> bool {
        self.ladder && self.heuristics.is_empty() && self.solvers.is_empty()
    }

    fn searches(&self) -> Result<Vec<Search>> {
        let mut searches = Vec::new();
        for name in &self.searches {
            // A short form in the settings, such as `textbook`, must agree with it.
            let search = self.settings.clone().search(name).chosen_search()?;
            if searches.contains(&search) {
                return Err(Error::Settings(format!("the search {search} is named twice")));
            }
            searches.push(search);
        }
        // Solvers alone have their own searches.
        if searches.is_empty() && (self.solvers.is_empty() || !self.heuristics.is_empty()) {
            searches.push(self.settings.chosen_search()?);
        }
        searches.truncate(if self.work == Work::Estimate { 1 } else { usize::MAX });
        Ok(searches)
    }
}

/// Rows whose tables are open, for [`Comparison::run`]. They are numbered from 0, in the table's order.
#[derive(Debug)]
pub struct ReadyRows {
    pub(super) rows: Vec<Ready>,
    pub(super) settings: SolverBuilder,
    /// The boards, their goals and the metric that they were prepared for.
    pub(super) boards: Vec<Instance>,
    pub(super) goals: Vec<Board>,
    pub(super) partial: PartialGoal,
    pub(super) metric: Metric,
    pub(super) work: Work,
    /// The nodes that a row of the ladder may take.
    pub(super) budget: Option<u64>,
}

#[derive(Debug)]
pub(super) struct Ready {
    pub solver: Solver,
    /// With its values of h.
    pub row: ComparisonRow,
    pub estimates: Vec<Estimate>,
    /// For each board, the trial of an earlier run.
    pub kept: Vec<Option<Trial>>,
}

impl ReadyRows {
    /// The rows that would name this heuristic and this search in their result for the board at a place.
    pub fn matching(&self, place: usize, heuristic: &str, search: &str) -> Vec<usize> {
        let matches = |&number: &usize| {
            let Ready { solver, estimates, .. } = &self.rows[number];
            let is_named =
                |it: &Estimate| it.heuristic == heuristic || solver.search() == Search::Fast;
            solver.search_name() == search && estimates.get(place).is_some_and(is_named)
        };
        (0..self.rows.len()).filter(matches).collect()
    }

    /// Takes the trial of an earlier run in place of searching that board again. One that met a limit
    /// counts only if today's limit of nodes or time is no higher. Returns whether it counts.
    pub fn keep(&mut self, row: usize, place: usize, trial: Trial) -> bool {
        let Some(Ready { solver, kept, .. }) = self.rows.get_mut(row) else { return false };
        let SolverBuilder { node_limit, time_limit, .. } = solver.settings;
        let is_cut_short = |status| {
            status == Status::Limit
                || status == Status::Solved && solver.search() == Search::Anytime
        };
        let counts = trial.status.is_some_and(|status| !is_cut_short(status))
            || node_limit.is_some() && trial.generated >= node_limit
            || time_limit.is_some_and(|limit| trial.seconds >= Some(limit.as_secs_f64()));
        kept.get_mut(place).filter(|_| counts).map(|kept| *kept = Some(trial)).is_some()
    }
}

impl Comparison {
    /// Opens every row's tables and takes its values of h, so that whatever can be refused is refused
    /// before the first search.
    pub fn prepare(&mut self, rows: &Rows, options: &Options) -> Result<ReadyRows> {
        let Rows { settings, work, .. } = rows.clone();
        self.settle_for(&settings)?;
        let is_open_ended = rows.has_ladder()
            && work == Work::Search
            && settings.time_limit.is_none()
            && settings.node_limit.is_none();
        let budget = is_open_ended.then(|| ladder::budget(self.boards.len()));
        let (mut ready, mut refusal) = (Vec::new(), None);
        for solver in self.solvers(rows, budget)? {
            let search = solver.search();
            if work == Work::Forecast && !matches!(search, Search::Ida | Search::Textbook) {
                let cause = format!("only ida and ida:textbook can be forecast, not {search}");
                return Err(Error::Settings(cause));
            }
            match self.values(&solver, work, &options.general()) {
                Err(error @ Error::Unsupported(_)) if rows.has_ladder() => refusal = Some(error),
                Err(error) => return Err(error),
                Ok((row, estimates)) => {
                    ready.push(Ready { solver, row, kept: vec![None; estimates.len()], estimates })
                }
            }
        }
        refusal.filter(|_| ready.is_empty()).map_or(Ok(()), Err)?;
        let all = || ready.iter().map(|ready| &ready.row).chain(&self.rows);
        if let Some(name) =
            self.inadmissible.iter().find(|name| !all().any(|row| row.is_named(name)))
        {
            let cause =
                format!("no row has the heuristic or the file {name:?}, to call inadmissible");
            return Err(Error::Settings(cause));
        }
        Ok(ReadyRows {
            rows: ready,
            settings,
            boards: self.boards.clone(),
            goals: self.goals.clone(),
            partial: self.partial.clone(),
            metric: self.metric,
            work,
            budget,
        })
    }

    fn solvers(&self, rows: &Rows, budget: Option<u64>) -> Result<Vec<Solver>> {
        let settings = budget.into_iter().fold(rows.settings.clone(), SolverBuilder::node_limit);
        let (mut seen, searches) = (HashSet::new(), rows.searches()?);
        let goals = Vec::from_iter(self.goals.iter().filter(|&goal| seen.insert(goal)));
        goals.iter().try_for_each(|goal| GoalTest::new(&self.partial, goal).map(drop))?;
        let specs = match rows.has_ladder() {
            true => ladder::heuristics(&goals, &self.partial, self.metric),
            false => rows.heuristics.iter().map(|it| parse_heuristic(it)).collect::<Result<_>>()?,
        };
        let mut solvers = Vec::new();
        for &search in &searches {
            // Beside other searches, one that takes no heuristic passes over those that are named.
            let is_single =
                !search.takes_heuristic() && (searches.len() > 1 || rows.heuristics.is_empty());
            let own = if is_single { vec![parse_heuristic("auto")?] } else { specs.clone() };
            let mut names = Vec::new();
            for spec in own {
                let solver = settings
                    .clone()
                    .metric(self.metric)
                    .with_partial(&self.partial)
                    .with_search(search)
                    .open_with(spec)?;
                let name = goals.iter().map(|goal| solver.heuristic_name(goal));
                let name = name.collect::<Result<Vec<_>>>()?;
                if let Some(first) = name.first().filter(|_| names.contains(&name)) {
                    return Err(Error::Settings(format!("the heuristic {first} is named twice")));
                }
                names.push(name);
                solvers.push(solver);
            }
        }
        solvers.into_iter().map(Ok).chain(rows.solvers.iter().map(|it| it.clone().open())).collect()
    }

    /// Opens or builds the solver's tables, and takes the heuristic's value for each board.
    pub(super) fn values(
        &self,
        solver: &Solver,
        work: Work,
        options: &Options,
    ) -> Result<(ComparisonRow, Vec<Estimate>)> {
        let (mut seen, mut tables, mut fresh) = (HashSet::new(), BTreeSet::new(), true);
        let admissible = solver.settings.is_admissible();
        let mut row = ComparisonRow { inadmissible: !admissible, ..ComparisonRow::default() };
        let goes_back = solver.search() == Search::Bae && work == Work::Search;
        for (goal, instance) in self.goals.iter().zip(&self.boards) {
            let blank = goes_back.then(|| instance.board.blank());
            if !seen.insert((goal, blank)) {
                continue;
            }
            let options = options.goal(goal).partial(&self.partial).metric(self.metric);
            let task = Task::new(solver, &instance.board, &options)?;
            let (plan, explain) = (&task.engine.plan, |error| task.explain(error));
            let back =
                blank.map(|_| task.engine.way_back(&task.problem)).transpose().map_err(explain)?;
            for engine in back.iter().chain([&task.engine]) {
                for subject in engine.plan.subjects().iter().filter(|&&it| tables.insert(it)) {
                    fresh &= solver.store.build_time(subject).is_none();
                }
                // Making the kernels must not count in the processor time of the first board.
                let for_ida = work == Work::Search && solver.search() == Search::Ida;
                engine.prepare(for_ida, &task).map_err(explain)?;
            }
            tables
                .extend(plan.pool().into_iter().flat_map(|pool| pool.tables()).map(Subject::Table));
            if goal == &self.goals[0] {
                let tiles = |&cells: &u64| cells_of(cells).map(|cell| goal.tiles()[cell]).collect();
                let partitions = plan
                    .partitions()
                    .chain(plan.terms().iter().filter_map(Term::heavy))
                    .map(|it| it.patterns.iter().map(tiles));
                row.partitions = partitions.map(Iterator::collect).collect();
            }
        }
        let built: Option<Duration> = tables.iter().map(|key| solver.store.build_time(key)).sum();
        row.build_seconds =
            built.filter(|_| fresh && !tables.is_empty()).map(|time| time.as_secs_f64());
        row.tables = solver.settings.custom.is_none().then_some(tables);

        let value = |place: usize, options: &Options| {
            let (board, goal) = (&self.boards[place].board, &self.goals[place]);
            let estimate = solver.estimate_with(board, &self.options_for(place, options))?;
            // The estimate has reported any failure of the user's heuristic on this board.
            let own = solver.settings.custom.as_ref().filter(|_| estimate.h.is_some());
            let unrounded =
                own.and_then(|own| own.heuristic.estimate_batch(from_ref(board), goal).ok()?.pop());
            let trial = Trial {
                status: estimate.h.is_none().then_some(Status::Unsolvable),
                h: estimate.h,
                fractional_h: unrounded.filter(|h| h.is_finite()),
                threads: Some(solver.threads() as u32),
                ..Trial::default()
            };
            Ok((trial, estimate))
        };
        let values = Batch::new(solver.threads()).map(0..self.boards.len(), options, value)?;
        let estimates: Vec<Estimate>;
        (row.trials, estimates) = values.into_iter().unzip();
        row.heuristic = common_name(estimates.iter().map(|estimate| &estimate.heuristic));
        Ok((row, estimates))
    }
}

/// Only `auto` is one heuristic on some boards and another on others.
pub(super) fn common_name<'a>(mut names: impl Iterator<Item = &'a String>) -> String {
    let first = names.next().cloned().unwrap_or_default();
    if names.all(|name| *name == first) { first } else { "auto".to_owned() }
}
