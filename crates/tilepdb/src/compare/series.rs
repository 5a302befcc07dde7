//! What one heuristic did on each board. Invariant: trials are in the order of the cases.

use crate::internal::{self, BuildProgress, Run};
use crate::{Board, Error, Solution, Solver, Status, batch};
use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;
use tilepdb_table::TableKey;

/// A board of a comparison.
#[derive(Clone, Debug)]
pub struct Case {
    /// What messages call it.
    pub id: String,
    /// The board.
    pub board: Board,
    /// Its goal.
    pub goal: Arc<Board>,
}

/// One heuristic on one board. Another program's records may leave out any of this.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Trial {
    /// `None` for a solvable board that was not searched.
    pub status: Option<Status>,
    pub length: Option<u32>,
    pub lower_bound: Option<u32>,
    pub h: Option<u32>,
    pub generated: Option<u64>,
    pub expanded: Option<u64>,
    pub seconds: Option<f64>,
}

impl Trial {
    fn estimated(solution: &Solution) -> Trial {
        let status = Some(solution.status).filter(|&status| status == Status::Unsolvable);
        Trial { status, h: solution.h, ..Trial::default() }
    }

    fn searched(solution: &Solution) -> Trial {
        Trial {
            status: Some(solution.status),
            length: solution.length(),
            lower_bound: solution.lower_bound,
            h: solution.h,
            generated: Some(solution.generated),
            expanded: Some(solution.expanded),
            seconds: Some(solution.seconds),
        }
    }

    /// How this contradicts a solution of `length` moves, as the end of a sentence.
    pub fn denies(&self, length: u32) -> Option<String> {
        let above = |number: Option<u32>| number.filter(|&number| number > length);
        match (self.status, above(self.length), above(self.lower_bound), above(self.h)) {
            (Some(Status::Unsolvable), ..) => Some("calls it unsolvable".to_owned()),
            (Some(Status::Optimal), Some(own), ..) => Some(format!("calls {own} optimal")),
            (.., Some(h)) => Some(format!("estimates {h}")),
            (_, _, Some(bound), _) => Some(format!("claims that it needs at least {bound}")),
            _ => None,
        }
    }
}

/// Is handed each board's place and solution as it ends, from any thread.
pub type Observer<'a> = &'a (dyn Fn(usize, Solution) + Sync);

/// One row of a comparison, board by board.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// The heuristic's name.
    pub heuristic: String,
    /// How the boards were searched, if that is known.
    pub search: Option<String>,
    /// The file that the row was read from, if it was not run here.
    pub source: Option<String>,
    /// False for a row of heuristic values alone.
    pub searched: bool,
    /// Its pattern tables, if they are known.
    pub tables: Option<BTreeSet<TableKey>>,
    /// How long they took, if all of them were built for this row.
    pub build_seconds: Option<f64>,
    /// One for each case.
    pub trials: Vec<Trial>,
}

impl Series {
    /// Opens or builds the solver's tables, and takes the heuristic's value for each board.
    pub fn estimate(
        solver: &Solver,
        cases: &[Case],
        run: &Run,
        observer: Observer,
    ) -> Result<Series, Error> {
        let stopwatch = Mutex::new(Stopwatch::default());
        let time_builds = |build: &BuildProgress| {
            stopwatch.lock().unwrap_or_else(PoisonError::into_inner).note(build);
            run.build_progress.inspect(|report| report(build));
        };
        let timed = Run { build_progress: Some(&time_builds), ..*run };
        let (mut goals, mut tables) = (HashSet::new(), BTreeSet::new());
        for case in cases.iter().filter(|case| goals.insert(&case.goal)) {
            tables.extend(solver.setup(&case.goal)?.plan.tables().iter().map(|table| table.key));
            internal::prepare(solver, &case.goal, &timed)?;
        }
        let Stopwatch { built, seconds, .. } =
            stopwatch.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (heuristic, trials) = run_all(solver, cases, run, observer, false)?;
        Ok(Series {
            heuristic,
            build_seconds: (built > 0 && built == tables.len()).then_some(seconds),
            tables: solver.settings.custom.is_none().then_some(tables),
            trials,
            ..Series::default()
        })
    }

    /// The same row with every board searched, by the solver that estimated it.
    pub fn search(
        &self,
        solver: &Solver,
        cases: &[Case],
        run: &Run,
        observer: Observer,
    ) -> Result<Series, Error> {
        let (heuristic, trials) = run_all(solver, cases, run, observer, true)?;
        let search = Some(solver.search_name.clone());
        Ok(Series { heuristic, search, searched: true, trials, ..self.clone() })
    }

    /// Whether this row has what it set out to get for a board.
    pub fn finished(&self, board: usize) -> bool {
        let trial = &self.trials[board];
        if self.searched { trial.length.is_some() } else { trial.h.is_some() }
    }
}

/// The heuristic's name, and its trials.
fn run_all(
    solver: &Solver,
    cases: &[Case],
    run: &Run,
    observer: Observer,
    search: bool,
) -> Result<(String, Vec<Trial>), Error> {
    let one = |number: usize| {
        if run.cancel.is_some_and(|flag| flag.load(std::sync::atomic::Ordering::Relaxed)) {
            return Err(Error::Cancelled);
        }
        let Case { board, goal, .. } = &cases[number];
        let run = Run { goal: Some(goal), ..*run };
        let solution =
            if search { internal::solve } else { internal::estimate }(solver, board, &run)?;
        let trial = if search { Trial::searched } else { Trial::estimated }(&solution);
        let name = solution.heuristic.clone();
        observer(number, solution);
        Ok((name, trial))
    };
    // Searches that fill memory take turns, so that the limit holds for the process.
    let in_turn = matches!(&solver.search_name[..], "astar" | "bfs");
    let results: Vec<_> = match in_turn {
        true => (0..cases.len()).map(one).collect::<Result<_, _>>()?,
        false => batch::map(solver, cases.len(), one)?,
    };
    let (mut names, trials): (Vec<_>, _) = results.into_iter().unzip();
    names.dedup();
    // Only `auto` is one heuristic on some boards and another on others.
    let name = if names.len() > 1 { "auto".to_owned() } else { names.pop().unwrap_or_default() };
    Ok((name, trials))
}

/// Times the builds of pattern tables, which a solver makes one after another.
#[derive(Default)]
struct Stopwatch {
    started: Option<Instant>,
    built: usize,
    seconds: f64,
}

impl Stopwatch {
    fn note(&mut self, build: &BuildProgress) {
        // The automaton serves every heuristic of its size, so it counts for none.
        if !build.name.ends_with("table") {
            return;
        }
        let started = *self.started.get_or_insert_with(Instant::now);
        if build.finished {
            self.seconds += started.elapsed().as_secs_f64();
            (self.started, self.built) = (None, self.built + 1);
        }
    }
}
