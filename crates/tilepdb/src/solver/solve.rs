//! One board's way through a solver: parity, the choice of engine, the search, and the answer.

use super::Search;
use super::engine::Engine;
use super::pool::PoolSource;
use super::{Setup, Solver};
use crate::{
    Board, Error, Estimate, Goal, Metric, Options, Progress, Result, Solution, Solvability, Status,
};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;
use tilepdb_formats::units::show_length;
use tilepdb_puzzle::{Problem, solvability};
use tilepdb_search::ida::{Forecast, Wanted, beam_bytes};
use tilepdb_search::{Control, Limits, Outcome, SearchError, Stop, suboptimal};

/// Up to this many cells `auto` solves any board in a moment. Above it, its tables are worth avoiding.
pub(crate) const SMALL_BOARD: usize = 16;
/// The nodes that `auto` spends without tables on a larger board: a few milliseconds.
const TRIAL_NODES: u64 = 100_000;
/// About the most that the kept tree of a small board takes, and that of a larger one.
const TREE_BYTES: [u64; 2] = [24 << 20, 96 << 20];

const NARROWED: &str = "a lack of free memory or disk space narrowed the search, so another run \
    may give other moves and counts";

pub(super) struct Task<'a> {
    solver: &'a Solver,
    options: &'a Options<'a>,
    board: &'a Board,
    problem: Problem,
    setup: Arc<Setup>,
    /// Why the last write of the checkpoint failed, if it did.
    unsaved: Mutex<Option<SearchError>>,
    /// Whether this machine gave the search less than its settings allow, and that changed its course.
    is_narrowed: AtomicBool,
}

impl<'a> Task<'a> {
    pub fn new(solver: &'a Solver, board: &'a Board, options: &'a Options<'a>) -> Result<Task<'a>> {
        let metric = solver.metric_of(options);
        let setup = match options.goal {
            Some(goal) => solver.setup(goal, metric)?,
            None => solver.setup(&solver.settings.goal.board(board.size())?, metric)?,
        };
        let (problem, unsaved) =
            (Problem::in_metric(board, &setup.goal, metric)?, Mutex::default());
        Ok(Task { solver, options, board, problem, setup, unsaved, is_narrowed: false.into() })
    }

    fn unsaved(&self) -> MutexGuard<'_, Option<SearchError>> {
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Why there is no solution, if there is none.
    fn unsolvable(&self) -> Option<String> {
        let reason =
            || Solvability::new(self.board, &self.setup.goal).ok().map(|why| why.to_string());
        (!solvability::is_solvable(&self.problem)).then(reason)?
    }

    pub fn estimate(&self) -> Result<Estimate> {
        let message = self.unsolvable();
        let value = || self.solver.engine(&self.setup, self.options)?.estimate(&self.problem);
        let h = message.is_none().then(value).transpose()?;
        let is_admissible = self.solver.settings.is_admissible();
        let lower_bound = h.map(|h| self.problem.round_up(if is_admissible { h } else { 0 }));
        Ok(Estimate {
            metric: self.problem.metric(),
            heuristic: self.setup.name.clone(),
            h,
            lower_bound,
            message,
            upper_bound: None,
            forecast: None,
        })
    }

    pub fn forecast(&self, wanted: Wanted) -> Result<Estimate> {
        let estimate = self.estimate()?;
        if estimate.h.is_none() {
            return Ok(estimate);
        }
        let (engine, _permit) =
            (self.solver.ida_engine(&self.setup, self.options)?, self.solver.pool.permit());
        let ((upper_bound, forecast), _) = self.controlled(engine, |control| {
            // Only the beams of an adaptive heuristic keep to the memory limit under the default search.
            let limits =
                Limits { memory: control.pool.and(control.limits.memory), ..Limits::default() };
            engine.forecast(
                &self.problem,
                wanted,
                &Control { limits, checkpoint: None, share: None, ..control },
            )
        })?;
        Ok(Estimate { upper_bound, forecast: Some(forecast), ..estimate })
    }

    pub fn forecast_bound(&self, bound: u32) -> Result<Forecast> {
        if self.solver.search == Search::Textbook {
            return self.engine()?.textbook_forecast(&self.problem, bound);
        }
        let forecast =
            self.forecast(Wanted::BoundAlone(bound))?.forecast.and_then(|mut it| it.pop());
        forecast.ok_or_else(|| Error::unsupported("an unsolvable board has no forecast"))
    }

    pub fn solve(&self) -> Result<Solution> {
        let (Task { solver, options, setup, .. }, search) = (self, self.solver.search);
        if !search.is_optimal() && (options.best_moves || options.solutions.is_some()) {
            let cause =
                format!("best moves and all solutions need an optimal search, not {search}");
            return Err(Error::settings(cause));
        }
        if !solver.settings.is_admissible()
            && (options.best_moves || options.solutions.is_some() || options.share.is_some())
        {
            return Err(Error::settings(
                "best moves, all solutions and shares need an admissible heuristic",
            ));
        }
        if options.share.is_some() && search != Search::Ida {
            return Err(Error::Settings(format!("{search} cannot search one bound; only ida can")));
        }
        if let Some(share) = options.share.filter(|share| share.index >= share.count) {
            let (index, count) = (share.index, share.count);
            return Err(Error::Settings(format!(
                "there is no share {index} of {count}: they count from 0"
            )));
        }
        if let message @ Some(_) = self.unsolvable() {
            let unsolvable =
                Solution::new(Status::Unsolvable, setup.metric(), &setup.name, search.to_string());
            return Ok(Solution { message, ..unsolvable });
        }
        let _memory = solver.memory.reserve(self.most_bytes(), options)?;
        let _permit = solver.pool.permit();
        let solved = match search {
            Search::Fast => self.solve_fast(),
            Search::Anytime => self.solve_anytime(),
            _ => self.trial()?.map_or_else(|| self.search(self.engine()?, None), Ok),
        };
        // An answer matters more than a checkpoint, but whoever goes on from it must know that it is lost.
        let unsaved = self.unsaved().take().map(|fault| fault.to_string());
        let cancelled = || unsaved.clone().map_or(Error::Cancelled, Error::Checkpoint);
        let mut solution =
            solved.map_err(|it| if it == Error::Cancelled { cancelled() } else { it })?;
        let narrowed = self.is_narrowed.load(Ordering::Relaxed).then(|| NARROWED.to_owned());
        let remarks = [
            solution.message.take(),
            narrowed,
            unsaved.clone().filter(|_| solution.stop.is_some()),
        ];
        solution.message =
            remarks.into_iter().flatten().reduce(|all, more| format!("{all}; {more}"));
        if (solution.status, solution.stop) == (Status::Limit, Some(Stop::Cancelled)) {
            if !options.is_inner {
                options.report(Progress::Interrupted(&solution));
            }
            return Err(cancelled());
        }
        Ok(solution)
    }

    /// About the most memory that the search takes beside its tables, unless the memory limit bounds that.
    fn most_bytes(&self) -> u64 {
        let tree = TREE_BYTES[usize::from(self.board.size().cells() > SMALL_BOARD)];
        tree + self.setup.plan.pool().map_or(0, |_| beam_bytes(u64::MAX))
    }

    fn engine(&self) -> Result<&Engine> {
        let needs_automaton = self.solver.search.needs_automaton() || self.options.best_moves;
        let open = if needs_automaton { Solver::ida_engine } else { Solver::engine };
        open(self.solver, &self.setup, self.options)
    }

    /// The answer for a large board that is so easy that `auto` need not wait for its tables.
    fn trial(&self) -> Result<Option<Solution>> {
        let Task { solver, setup, .. } = self;
        let is_large =
            self.board.size().cells() > SMALL_BOARD && setup.plan.partitions().next().is_some();
        let needs_tables = matches!(solver.search, Search::Beam(_) | Search::Bae);
        if !is_large || needs_tables || !solver.tries_without_tables || self.options.share.is_some()
        {
            return Ok(None);
        }
        let trial = self.search(solver.tableless(setup)?, Some(TRIAL_NODES))?;
        match trial.stop {
            Some(Stop::Cancelled) => Err(Error::Cancelled),
            _ => Ok(Some(trial).filter(|trial| trial.status != Status::Limit)),
        }
    }

    /// Runs `work` under the solver's limits, which count from now, and the call's options. It also gives
    /// the seconds that it took, without those of building tables.
    fn controlled<T>(
        &self,
        engine: &Engine,
        work: impl FnOnce(Control) -> Result<T>,
    ) -> Result<(T, f64)> {
        let (&Task { solver, options, .. }, started) = (self, Instant::now());
        let report = |now| {
            let tilepdb_search::Progress { bound, done, generated, upper_bound, nodes_left } = now;
            options.report(Progress::Search { bound, done, generated, upper_bound, nodes_left });
        };
        let on_save = |saved: Result<(), SearchError>| {
            let earlier = std::mem::replace(&mut *self.unsaved(), saved.clone().err());
            if let (Err(fault), None) = (saved, earlier) {
                options.report(Progress::Warning(&fault.to_string()));
            }
        };
        let deadline = solver.settings.time_limit.and_then(|limit| started.checked_add(limit));
        let (command, opened) = (&engine.command[..], OnceLock::new());
        let source = self.setup.plan.pool().map(|pool| PoolSource {
            solver,
            options,
            pool,
            command,
            deadline,
            opened,
        });
        let needs_memory = solver.search.fills_memory() || source.is_some();
        let for_beams =
            |limit| if solver.search == Search::Anytime { limit } else { beam_bytes(limit) };
        let lacks_memory = needs_memory
            && for_beams(solver.memory_limit()) < for_beams(solver.settings.memory_limit);
        let control = Control {
            limits: Limits {
                deadline,
                nodes: solver.node_limit(options),
                memory: needs_memory.then(|| solver.memory_limit()),
            },
            cancel: options.cancel,
            progress: options.progress.map(|_| &report as _),
            // The bound in its checkpoint would be taken for a proved one.
            checkpoint: options.checkpoint.filter(|_| solver.settings.is_admissible()),
            on_save: Some(&on_save),
            share: options.share,
            neighbour: None,
            threads: Some(&solver.pool),
            pool: source.as_ref().map(|source| source as _),
            narrowed: lacks_memory.then_some(&self.is_narrowed),
            cpu_nanos: options.cpu_nanos,
        };
        let result = control.charged(|| work(control));
        source.as_ref().and_then(PoolSource::failure).map_or(Ok(()), Err)?;
        self.is_narrowed
            .fetch_or(source.as_ref().is_some_and(PoolSource::had_no_room), Ordering::Relaxed);
        Ok((result?, (started.elapsed() - control.waited()).as_secs_f64()))
    }

    /// With `trial`, gives up after that many nodes and leaves the checkpoint alone.
    fn search(&self, engine: &Engine, trial: Option<u64>) -> Result<Solution> {
        let way_back = (self.solver.search == Search::Bae)
            .then(|| self.setup.way_back(self.board))
            .transpose()?;
        let back =
            way_back.as_ref().map(|setup| self.solver.engine(setup, self.options)).transpose()?;
        self.timed(engine, |mut control| {
            if trial.is_some() {
                control.limits.nodes = control.limits.nodes.into_iter().chain(trial).min();
                (control.checkpoint, control.progress, control.threads) = (None, None, None);
            }
            let outcome = engine.search(
                back.unwrap_or(engine),
                &self.problem,
                self.solver.search,
                &control,
            )?;
            let mut solution = self.answer(&engine.name, outcome);
            if solution.status == Status::Optimal {
                control.limits.nodes =
                    control.limits.nodes.map(|n| n.saturating_sub(solution.generated));
                (control.checkpoint, control.share) = (None, None);
                self.add_ties(engine, &mut solution, &control)?;
            }
            Ok(solution)
        })
    }

    /// Adds the time of `work` to that of its solution.
    fn timed(
        &self,
        engine: &Engine,
        work: impl FnOnce(Control) -> Result<Solution>,
    ) -> Result<Solution> {
        let (solution, seconds) = self.controlled(engine, work)?;
        Ok(Solution { seconds: solution.seconds + seconds, ..solution })
    }

    /// Adds the other shortest solutions and the best moves, where they are asked for.
    fn add_ties(&self, engine: &Engine, to: &mut Solution, control: &Control) -> Result<()> {
        let (known, length) =
            (to.moves.as_deref().unwrap_or_default(), to.lower_bound.unwrap_or(0));
        if let Some(cap) = self.options.solutions {
            let all = engine.all_solutions(&self.problem, length, cap, control)?;
            (to.solutions, to.more_solutions, to.stop) =
                (Some(all.solutions), all.capped, all.stop);
        }
        if self.options.best_moves && to.stop.is_none() {
            let best = engine.best_moves(&self.problem, known, control)?;
            (to.stop, to.best_moves) = (best.as_ref().err().copied(), best.ok());
        }
        if let Some(stop) = to.stop {
            let limit = self.solver.describe_limit(stop, self.options);
            let length = show_length(length, to.metric);
            to.message = Some(format!("{limit} while listing the solutions of {length}"));
            (to.status, to.best_moves, to.solutions) = (Status::Limit, None, None);
        }
        Ok(())
    }

    fn solve_fast(&self) -> Result<Solution> {
        if suboptimal::is_small(self.board.size(), SMALL_BOARD) {
            return self.search(self.engine()?, None);
        }
        let (outcome, seconds) = self.place_and_finish(true)?;
        Ok(Solution { seconds, ..self.answer(&self.solver.tableless(&self.setup)?.name, outcome) })
    }

    /// Places rows and columns, and solves the rest in the fewest steps under `auto`. It also gives the seconds.
    fn place_and_finish(&self, is_limited: bool) -> Result<(Outcome, f64)> {
        let Task { solver, options, problem, .. } = self;
        let (tableless, placing) = (solver.tableless(&self.setup)?, Instant::now());
        let reduction =
            suboptimal::reduce(&problem.single_tile(), SMALL_BOARD).map_err(Error::unsupported)?;
        let (rest, placing) = (&reduction.rest, placing.elapsed().as_secs_f64());
        let mut tiles = Goal::First.board(rest.size())?.tiles().to_vec();
        tiles.swap(0, rest.blank_home());
        let setup = solver.setup_of(&Board::new(rest.size(), tiles)?, Metric::SingleTile, true)?;
        let engine = solver.ida_engine(&setup, options)?;
        let (outcome, seconds) = self.controlled(engine, |control| {
            let limits = if is_limited { control.limits } else { Limits::default() };
            engine.solve(rest, &Control { limits, checkpoint: None, progress: None, ..control })
        })?;
        let h = tableless.estimate(problem)?;
        let (moves, lower_bound) =
            (outcome.moves.map(|m| reduction.finish(&m)), problem.round_up(h));
        moves.iter().try_for_each(|moves| engine.replay(problem, moves, lower_bound))?;
        Ok((Outcome { moves, best_so_far: None, lower_bound, h, ..outcome }, placing + seconds))
    }

    /// From its first solution on, cancelling gives the best one so far.
    fn solve_anytime(&self) -> Result<Solution> {
        let (Task { solver, problem, .. }, tableless) = (self, self.solver.tableless(&self.setup)?);
        if self.options.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let mut first = suboptimal::complete(problem, &[]).map_err(Error::unsupported)?;
        let mut search = || {
            if let Some(easy) = self.trial()? {
                return Ok(easy);
            }
            let is_small = suboptimal::is_small(problem.size(), SMALL_BOARD);
            let counts_steps = problem.metric() == Metric::SingleTile;
            // In another metric, a small board has no use for the tables of single steps.
            let placed = (counts_steps || !is_small).then(|| self.place_and_finish(false));
            let (placed, before) = match placed.transpose() {
                // It has a solution without the tables of the last rows and columns.
                Err(Error::Tables(_)) => Default::default(),
                placed => placed?.unwrap_or_default(),
            };
            if let Some(moves) =
                placed.moves.filter(|moves| problem.length_of(moves) < problem.length_of(&first))
            {
                first = moves;
            }
            let engine = self.engine()?;
            let solution = self.timed(engine, |mut control| {
                if solver.spec.is_auto() && is_small && counts_steps {
                    // That first solution is a shortest one, so proving it takes no longer than finding it did.
                    control.limits = Limits { memory: control.limits.memory, ..Limits::default() };
                }
                Ok(self.answer(&engine.name, engine.anytime(problem, first.clone(), &control)?))
            })?;
            Ok(Solution { seconds: before + solution.seconds, ..solution })
        };
        match search() {
            Err(Error::Cancelled) => {
                let (h, stop) = (tableless.estimate(problem)?, Some(Stop::Cancelled));
                let lower_bound = problem.round_up(h);
                tableless.replay(problem, &first, lower_bound)?;
                Ok(self.answer(
                    &tableless.name,
                    Outcome { moves: Some(first), lower_bound, h, stop, ..Outcome::default() },
                ))
            }
            searched => searched,
        }
    }

    fn answer(&self, heuristic: &str, mut outcome: Outcome) -> Solution {
        let (counts, bound) = (outcome.counts(), outcome.lower_bound);
        let is_admissible = self.solver.settings.is_admissible();
        if let Some(last) = outcome.iterations.last_mut() {
            // Under a weight, A* counts its work under bounds that lack the parity of the solutions.
            last.unfinished = outcome.stop.is_some() && self.problem.round_up(last.bound) >= bound;
        }
        let upper_bound = outcome.best_so_far.as_ref().map(|moves| self.problem.length_of(moves));
        let (status, message) = match (&outcome.moves, outcome.stop) {
            (Some(moves), _) if is_admissible && self.problem.length_of(moves) == bound => {
                (Status::Optimal, None)
            }
            (Some(_), None) => (Status::Solved, None),
            (Some(_), Some(stop)) => {
                (Status::Solved, Some(self.solver.describe_limit(stop, self.options)))
            }
            (None, Some(stop)) => {
                let limit = self.solver.describe_limit(stop, self.options);
                let bound = show_length(bound, self.problem.metric());
                let best = upper_bound
                    .map_or(String::new(), |it| format!(", and the best so far has {it}"));
                (Status::Limit, Some(format!("{limit}; no solution has fewer than {bound}{best}")))
            }
            (None, None) => {
                (Status::Limit, Some("no solution in this share of the bound".to_owned()))
            }
        };
        Solution {
            exhausted: outcome.moves.is_none() && outcome.stop.is_none(),
            split: outcome.split,
            stop: outcome.stop,
            length: outcome.moves.as_ref().map_or(0, |moves| self.problem.length_of(moves)),
            moves: outcome.moves,
            lower_bound: Some(bound),
            upper_bound,
            upper_bound_moves: outcome.best_so_far,
            h: Some(outcome.h),
            generated: counts.generated,
            expanded: counts.expanded,
            iterations: outcome.iterations,
            seconds: outcome.earlier_time.as_secs_f64(),
            peak_bytes: outcome.peak_bytes,
            message,
            ..Solution::new(
                status,
                self.problem.metric(),
                heuristic,
                self.solver.search.to_string(),
            )
        }
    }
}

impl Solver {
    fn memory_limit(&self) -> u64 {
        self.memory.limit(self.settings.memory_limit)
    }

    /// `met the node limit of 1000`, and so on.
    pub(crate) fn describe_limit(&self, stop: Stop, options: &Options) -> String {
        let seconds = self.settings.time_limit.unwrap_or_default().as_secs_f64();
        match stop {
            Stop::Time => format!("met the time limit of {seconds} s"),
            Stop::Nodes => {
                format!("met the node limit of {}", self.node_limit(options).unwrap_or(0))
            }
            Stop::Memory => format!("met the memory limit of {} bytes", self.memory_limit()),
            Stop::Cancelled => "interrupted".to_owned(),
        }
    }
}
