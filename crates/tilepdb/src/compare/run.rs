//! The searches and the forecasts of rows that are ready.

use super::ladder::Unsearched;
use super::rows::{Ready, ReadyRows, Work};
use super::{Comparison, ComparisonRow, Trial};
use crate::solver::Task;
use crate::{
    Answer, Batch, Error, Estimate, Forecast, Notation, Options, Progress, Result, Search,
    Solution, Solver, SolverBuilder, Status,
};
use tilepdb_formats::records::Record;
use tilepdb_formats::units::{counted, show_count};
use tilepdb_search::SMALL_BOARD;

/// The whole answer of one row for one board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BoardResult {
    /// The row searched it.
    Searched(Solution),
    /// The row took its heuristic's value, and perhaps a forecast.
    Estimated(Estimate),
}

impl Answer for BoardResult {
    fn fill(self, record: &mut Record, notation: Notation) {
        match self {
            Self::Searched(solution) => solution.fill(record, notation),
            Self::Estimated(estimate) => estimate.fill(record, notation),
        }
    }
}

/// Each with the place of its board.
type Results = Vec<(usize, BoardResult)>;

impl Comparison {
    /// Runs the rows that this comparison has [prepared](Comparison::prepare), and adds them.
    ///
    /// `on_results` is given a row's number, and new results with the places of their boards. It is
    /// called many times a second, with no results too. An error, its own included, ends the run, and
    /// the rows that were finished stay. Ask [`Comparison::disagreement`] afterwards.
    pub fn run<E: From<Error>>(
        &mut self,
        ReadyRows { rows, settings, boards, goals, partial, metric, work, budget }: ReadyRows,
        options: &Options,
        mut on_results: impl FnMut(usize, Vec<(usize, BoardResult)>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (options, first) = (&options.general(), self.rows.len());
        if (&boards, &goals, &partial, metric)
            != (&self.boards, &self.goals, &self.partial, self.metric)
        {
            return Err(Error::settings("the rows were prepared for other boards").into());
        }
        if work == Work::Forecast {
            self.find_lengths(settings, &rows, options)?;
        }
        let mut rows = Vec::from_iter(rows.into_iter().enumerate());
        if budget.is_some() {
            rows.reverse();
        }
        let mut unsearched = Unsearched::default();
        for (number, mut ready) in rows {
            let (search, mut failure) = (ready.solver.search(), None);
            let mut emit = |results| {
                on_results(number, results).map_err(|error| {
                    failure = Some(error);
                    Error::Cancelled
                })
            };
            let work = if unsearched.has_ended(search) { Work::Estimate } else { work };
            let ended = self.run_row(&mut ready, work, budget, options, &mut emit);
            failure.map_or(Ok(()), Err)?;
            if ended == Err(Error::Cancelled) {
                self.remarks.push("The run was interrupted, so rows are missing.".to_owned());
            }
            ended?;
            let Ready { row, .. } = ready;
            if budget.is_some() && !row.searched {
                unsearched.add(search, &row.heuristic);
                if self.rows.iter().any(|other| !other.searched && other.heuristic == row.heuristic)
                {
                    continue;
                }
            }
            self.insert(if budget.is_some() { first } else { self.rows.len() }, row);
        }
        self.remarks.extend(unsearched.remarks(budget.unwrap_or(0)));
        Ok(())
    }

    fn run_row(
        &self,
        ready: &mut Ready,
        work: Work,
        budget: Option<u64>,
        options: &Options,
        emit: &mut dyn FnMut(Results) -> Result<()>,
    ) -> Result<()> {
        let Ready { solver, row, estimates, kept } = ready;
        match (work, budget) {
            (Work::Search, None) => return self.search(solver, row, kept, options, emit),
            (Work::Search, Some(budget)) => {
                // A row of the ladder gives either all its solutions or none, so they wait for its end.
                let earlier = kept.iter().flatten().filter_map(|trial| trial.generated);
                let (mut nodes, mut held, mut is_over) = (earlier.sum::<u64>(), Vec::new(), false);
                let ended = self.search(solver, row, kept, options, &mut |results| {
                    for (_, result) in &results {
                        let BoardResult::Searched(solution) = result else { continue };
                        nodes = nodes.saturating_add(solution.generated);
                        is_over |= nodes > budget || solution.status == Status::Limit;
                    }
                    held.extend(results);
                    if is_over { Err(Error::Cancelled) } else { Ok(()) }
                });
                if !is_over {
                    return emit(held).and(ended);
                }
            }
            (Work::Forecast, _) => self.forecast(solver, row, estimates, options)?,
            (Work::Estimate, _) => {}
        }
        let estimates = estimates.drain(..).map(BoardResult::Estimated).enumerate();
        emit(estimates.filter(|(place, _)| kept[*place].is_none()).collect())
    }

    /// Works on the boards at some places, and reports that as the task `name`.
    fn each_board<T: Send + 'static>(
        &self,
        (name, batch): (&str, Batch<usize, (usize, T)>),
        places: Vec<usize>,
        options: &Options,
        work: impl Fn(usize, &Options) -> Result<T> + Sync,
        mut emit: impl FnMut(Vec<(usize, T)>) -> Result<()>,
    ) -> Result<()> {
        let (boards, mut count) = (self.boards.len(), self.boards.len() - places.len());
        let work = |place: usize, options: &Options| {
            Ok((place, work(place, &self.options_for(place, options))?))
        };
        let ended = batch.in_order(false).run(places.into_iter(), options, work, |finished| {
            count += finished.len();
            let detail = &format!("{} of {}", show_count(count as u64), counted(boards, "board"));
            options.report(Progress::Task { name, done: count as f64 / boards as f64, detail });
            emit(finished)
        });
        options.report(Progress::TaskEnded(name));
        ended
    }

    /// Searches the boards that have no `kept` trial. Only if all goes well does it change `row`.
    pub(super) fn search(
        &self,
        solver: &Solver,
        row: &mut ComparisonRow,
        kept: &[Option<Trial>],
        options: &Options,
        emit: &mut dyn FnMut(Results) -> Result<()>,
    ) -> Result<()> {
        let places = (0..kept.len()).filter(|&place| kept[place].is_none()).collect();
        let mut trials = Vec::from_iter(kept.iter().map(|trial| trial.unwrap_or_default()));
        let solve = |place: usize, options: &Options| {
            let options = Options { is_compared: true, ..*options };
            let solution = solver.solve_with(&self.boards[place].board, &options)?;
            if options.is_cancelled() && solution.status == Status::Solved {
                // An anytime search answers an interruption with its best so far.
                return Err(Error::Cancelled);
            }
            Ok(solution)
        };
        let mut assumed = self.assumed_goal(&solver.settings);
        self.each_board((&row.heuristic, solver.batch()), places, options, solve, |solutions| {
            for (place, solution) in &solutions {
                trials[*place] =
                    Trial { fractional_h: row.trials[*place].fractional_h, ..Trial::of(solution) };
                let is_assumed = solver.settings.is_goal_assumed
                    && self.boards[*place].goal.is_none()
                    && self.partial.is_whole();
                let objection = self.objection_of(row, &trials[*place], *place);
                let is_confirmed =
                    solution.status == Status::Optimal && self.claim(*place).is_some();
                if is_assumed && (is_confirmed || objection.is_some()) {
                    assumed.add_verdict(objection)?;
                }
            }
            emit(
                solutions
                    .into_iter()
                    .map(|(place, it)| (place, BoardResult::Searched(it)))
                    .collect(),
            )
        })?;
        (row.trials, row.search, row.searched) = (trials, Some(solver.search_name()), true);
        Ok(())
    }

    /// Solves the easy boards whose lengths are not known.
    fn find_lengths(
        &mut self,
        mut settings: SolverBuilder,
        rows: &[Ready],
        options: &Options,
    ) -> Result<()> {
        (settings.node_limit, settings.time_limit) = (None, None);
        let (solver, mut lengths) = (settings.with_search(Search::Ida).open()?, self.distances());
        // An imported length is checked wherever that is quick.
        for (place, length) in lengths.iter_mut().enumerate() {
            let is_imported =
                |row: &ComparisonRow| row.source.is_some() && row.trials[place].length.is_some();
            let is_small = self.boards[place].board.size().cells() <= SMALL_BOARD;
            length.take_if(|_| is_small && self.rows.iter().any(is_imported));
        }
        for Ready { row, .. } in rows {
            for (length, trial) in lengths.iter_mut().zip(&row.trials) {
                *length =
                    length.filter(|&length| trial.against(length, row.inadmissible).is_none());
            }
        }
        let is_wanted = |&place: &usize| {
            lengths[place].is_none() && self.boards[place].board.size().cells() <= SMALL_BOARD
        };
        let places = (0..lengths.len()).filter(is_wanted).collect();
        let solve = |place: usize, options: &Options| {
            Ok(solver.solve_with(&self.boards[place].board, options)?.length())
        };
        self.each_board(
            ("finding the lengths", solver.batch()),
            places,
            options,
            solve,
            |found| {
                found.into_iter().for_each(|(place, length)| lengths[place] = length);
                Ok(())
            },
        )?;
        if lengths.iter().all(Option::is_none) {
            let cause = "a forecast needs a board's optimal length, and none is known or claimed";
            return Err(Error::Input(cause.to_owned()));
        }
        self.lengths = lengths;
        Ok(())
    }

    fn forecast(
        &self,
        solver: &Solver,
        row: &mut ComparisonRow,
        estimates: &mut [Estimate],
        options: &Options,
    ) -> Result<()> {
        let is_ready = |&place: &usize| self.lengths[place].and(estimates[place].h).is_some();
        let places = (0..estimates.len()).filter(is_ready).collect();
        let forecast = |place: usize, options: &Options| {
            let shorter = self.lengths[place].unwrap_or(0).saturating_sub(1);
            let bound = self.problem(place).map_or(0, |problem| problem.round_down(shorter));
            Task::new(solver, &self.boards[place].board, options)?.forecast_bound(bound)
        };
        let (name, trials) = (&row.heuristic[..], &mut row.trials);
        self.each_board((name, solver.batch()), places, options, forecast, |forecasts| {
            for (place, forecast @ Forecast { generated, seconds, .. }) in forecasts {
                trials[place] = match forecast.is_endless() {
                    true => Trial { status: Some(Status::Limit), ..trials[place] },
                    false => Trial {
                        generated: Some(generated),
                        seconds: Some(seconds),
                        ..trials[place]
                    },
                };
                estimates[place].forecast = Some(vec![forecast]);
            }
            Ok(())
        })?;
        (row.search, row.forecast) = (Some(solver.search_name()), true);
        Ok(())
    }
}
