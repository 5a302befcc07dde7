//! Runs the rows of a comparison, with progress, per-board records and the ladder's budget.

use super::{Boards, Compare, entrants};
use crate::common::progress::{Progress, time_left};
use crate::common::record::{Fields, MoveStyle, Record};
use crate::common::records::{Value, Writer};
use crate::common::units::{show_count, show_plural};
use crate::common::{Shared, signals};
use crate::study::halt;
use anyhow::Result;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};
use tilepdb::comparing::Series;
use tilepdb::internal::{BuildProgress, Run};
use tilepdb::{Error, Solution, Solver, Status};

/// A heuristic with its tables open and its value for each board.
pub struct Entrant {
    solver: Solver,
    estimates: Series,
}

pub struct Runner<'a> {
    compare: &'a Compare,
    shared: &'a Shared,
    boards: &'a Boards,
    progress: Progress,
    /// The nodes of one row, where neither the rows nor their limits are the user's.
    budget: Option<u64>,
    /// The finished rows, each with its place in the table.
    rows: Vec<(usize, Series)>,
    unsearched: Vec<String>,
}

impl<'a> Runner<'a> {
    pub fn new(compare: &'a Compare, shared: &'a Shared, boards: &'a Boards) -> Runner<'a> {
        let limited = compare.limits.time_limit.is_some() || compare.limits.node_limit.is_some();
        let budget = (compare.heuristics.is_empty() && !limited && !compare.no_search)
            .then(|| entrants::ladder_budget(boards.cases.len()));
        let (progress, rows, unsearched) = (shared.progress(), Vec::new(), Vec::new());
        Runner { compare, shared, boards, progress, budget, rows, unsearched }
    }

    /// Makes every row ready, so that a missing table does not end a run after hours.
    pub fn enter(&self) -> Result<Vec<Entrant>> {
        let Compare { tables, method, limits, heuristics, .. } = self.compare;
        let mut settings = limits.apply(method.apply(tables.builder(self.shared)));
        settings = self.budget.into_iter().fold(settings, |settings, n| settings.node_limit(n));
        let building = |build: &BuildProgress| {
            self.progress.building(&build.name, build.depth, build.done, build.finished);
        };
        let cancel = Some(signals::cancel_flag());
        let run = Run { cancel, build_progress: Some(&building), ..Run::default() };
        let (mut entrants, mut refusal) = (Vec::new(), None);
        for name in entrants::names(self.compare, &self.boards.cases)? {
            let solver = settings.clone().heuristic(&name).open()?;
            match Series::estimate(&solver, &self.boards.cases, &run, &|_, _| ()) {
                Err(error @ Error::Unsupported(_)) if heuristics.is_empty() => {
                    refusal = Some(error)
                }
                estimates => entrants.push(Entrant { estimates: estimates?, solver }),
            }
        }
        refusal.filter(|_| entrants.is_empty()).map_or(Ok(entrants), |error| Err(error.into()))
    }

    /// Under a budget it starts from the strongest rung, and searches none below one that is over.
    pub fn run(&mut self, entrants: Vec<Entrant>, mut records: Option<Writer>) -> Result<()> {
        let mut entrants = Vec::from_iter(entrants.into_iter().enumerate());
        if self.budget.is_some() {
            entrants.reverse();
        }
        for (place, entrant) in entrants {
            let mut row = None;
            if !self.compare.no_search && self.unsearched.is_empty() {
                row = self.search(&entrant, records.as_mut())?;
            }
            if row.is_none() {
                self.unsearched.extend(self.budget.map(|_| entrant.estimates.heuristic.clone()));
                records.as_mut().map(|out| self.write_estimates(&entrant, out)).transpose()?;
            }
            self.rows.push((place, row.unwrap_or(entrant.estimates)));
        }
        Ok(())
    }

    /// The finished rows, and what the reader should know about them.
    pub fn finish(mut self) -> (Vec<Series>, Vec<String>) {
        self.rows.sort_by_key(|(place, _)| *place);
        self.unsearched.reverse();
        let mut notes = Vec::new();
        if let (Some(last), Some(budget)) = (self.unsearched.last(), self.budget) {
            notes.push(format!(
                "Not searched: {}. The default ladder stops at {last}, which needs more than {} \
                 nodes in all, or more memory than the limit. Name a heuristic with --heuristic, \
                 or set --time-limit, to search with it.",
                self.unsearched.join(", "),
                show_count(budget),
            ));
        }
        if signals::cancelled() {
            notes.push("The run was interrupted, so rows are missing.".to_owned());
        }
        (self.rows.into_iter().map(|(_, row)| row).collect(), notes)
    }

    /// `None` if the row is over the budget.
    fn search(&self, entrant: &Entrant, records: Option<&mut Writer>) -> Result<Option<Series>> {
        let (cases, keep) = (&self.boards.cases, records.is_some());
        let bar = self.progress.bar(entrant.estimates.heuristic.clone());
        let state = Mutex::new((bar, 0, 0u64, Vec::new()));
        let (row, over_budget) = halt::until(None, |halt| {
            let observe = |board: usize, solution: Solution| {
                let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
                let (bar, finished, nodes, solutions) = &mut *state;
                (*finished, *nodes) = (*finished + 1, nodes.saturating_add(solution.generated));
                let limited = solution.status == Status::Limit;
                let is_over = self.budget.is_some_and(|budget| *nodes > budget || limited);
                halt.fetch_or(is_over, Ordering::Relaxed);
                solutions.extend(keep.then_some((board, solution)));
                let done = *finished as f64 / cases.len() as f64;
                let (all, left) =
                    (show_plural(cases.len() as u64, "board"), time_left(bar.elapsed(), done));
                bar.show(Some(done), format!("{} of {all}{left}", show_count(*finished)));
            };
            let run = Run { cancel: Some(halt), ..Run::default() };
            let row = entrant.estimates.search(&entrant.solver, cases, &run, &observe);
            (row, halt.load(Ordering::Relaxed) && !signals::cancelled())
        });
        if over_budget {
            return Ok(None);
        }
        let (.., solutions) = state.into_inner().unwrap_or_else(PoisonError::into_inner);
        records.map(|out| self.write(solutions, true, out)).transpose()?;
        Ok(Some(row?))
    }

    fn write_estimates(&self, entrant: &Entrant, out: &mut Writer) -> Result<()> {
        let solutions = Mutex::new(Vec::new());
        let keep = |board, solution| {
            solutions.lock().unwrap_or_else(PoisonError::into_inner).push((board, solution));
        };
        Series::estimate(&entrant.solver, &self.boards.cases, &Run::default(), &keep)?;
        self.write(solutions.into_inner().unwrap_or_else(PoisonError::into_inner), false, out)
    }

    fn write(
        &self,
        mut solutions: Vec<(usize, Solution)>,
        searched: bool,
        out: &mut Writer,
    ) -> Result<()> {
        let (fields, columns) = (Fields::default(), Fields::default().columns());
        solutions.sort_by_key(|(board, _)| *board);
        for (board, solution) in solutions {
            let solvable = solution.status != Status::Unsolvable;
            let record = Record::new(self.boards.jobs[board].clone(), solution, MoveStyle::Blank);
            let mut values = record.values(fields);
            for (column, value) in columns.iter().zip(&mut values).filter(|_| !searched) {
                match column.name() {
                    "status" if solvable => *value = "solvable".into(),
                    "search" | "generated" | "expanded" | "seconds" => *value = Value::Null,
                    _ => {}
                }
            }
            out.write(&values)?;
        }
        out.flush()
    }
}
