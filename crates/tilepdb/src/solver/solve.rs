//! One board's way through a solver: to the engine of its goal, and back with its answer in words.

use super::{Solver, Task};
use crate::{
    Board, Error, Estimate, Forecast, Metric, Move, Options, Progress, Result, Search, Solution,
    Solvability, Status, Stop,
};
use std::sync::atomic::Ordering::Relaxed;
use tilepdb_formats::units::show_length;
use tilepdb_puzzle::Problem;
use tilepdb_puzzle::solvability::is_solvable;
use tilepdb_search::{Checkpoint, Control, Engine, Host, SMALL_BOARD, Wanted, beam_bytes};

/// About the most that the kept tree of a small board takes, and that of a larger one.
const TREE_BYTES: [u64; 2] = [24 << 20, 96 << 20];

const NARROWED: &str = "a lack of free memory or disk space narrowed the search, so another run \
    may give other moves and counts";

impl Solver {
    /// [`Solver::solve`], with options for this call.
    pub fn solve_with(&self, board: &Board, options: &Options) -> Result<Solution> {
        let mut task = Task::new(self, board, options)?;
        self.check_options(options)?;
        task.keep_to_plain_tables()?;
        let tree_bytes = TREE_BYTES[usize::from(board.size().cells() > SMALL_BOARD)];
        let beam_bytes = task.engine.plan.pool().map_or(0, |_| beam_bytes(u64::MAX));
        let (_memory, _permit) =
            (self.memory.reserve(tree_bytes + beam_bytes, options)?, self.store.threads.permit());
        let control = task.limited_control();
        let solved = task.charged(|| task.engine.solve(&task.problem, self.search, &control));
        let solved =
            solved.map_err(|error| task.explain(error)).and_then(|solution| task.finish(solution));
        // An answer matters more than a checkpoint, but whoever goes on from it must know that it is lost.
        match (solved, task.noted.unsaved().take()) {
            (Err(Error::Cancelled), Some(fault)) => Err(Error::Checkpoint(fault)),
            (solved, _) => solved,
        }
    }

    /// Solves those of some boards that are easy, each with its goal, in much less time than one by one. That is so for
    /// most 4x4 boards under the default heuristic and search, once the tables are open. The others get `None`, and are
    /// left to [`Solver::solve_with`], which would also give each of these the same moves and counts.
    ///
    /// It takes milliseconds for a hundred boards, and reads no checkpoint. The time is divided between the solutions by
    /// their nodes. Call it from [`Batch::run_prepared`](crate::Batch::run_prepared).
    pub fn solve_easy(
        &self,
        boards: &[Option<(&Board, &Board)>],
        options: &Options,
    ) -> Vec<Option<Solution>> {
        let mut solutions = vec![None; boards.len()];
        let Some(&(board, goal)) = boards.iter().flatten().next() else { return solutions };
        let (options, metric) = (&options.goal(goal), self.metric_of(options));
        let is_default =
            self.search == Search::Ida && metric == Metric::SingleTile && !options.is_compared;
        let suits = is_default
            && self.partial_of(options).is_whole()
            && board.size().cells() == SMALL_BOARD;
        let Some(Ok(task)) = suits.then(|| Task::new(self, board, options)) else {
            return solutions;
        };
        let problem = |(number, it): (usize, &Option<(&Board, &Board)>)| {
            Some((number, Problem::new(it.filter(|it| it.1 == goal)?.0, goal).ok()?))
        };
        let (numbers, problems): (Vec<_>, Vec<_>) =
            boards.iter().enumerate().filter_map(problem).unzip();
        let (_memory, _permit) =
            (self.memory.reserve(TREE_BYTES[1], options), self.store.threads.permit());
        // A board that meets an error here meets it again by itself.
        let solved = task.engine.solve_easy(&problems, &task.limited_control()).unwrap_or_default();
        numbers.into_iter().zip(solved).for_each(|(number, solution)| solutions[number] = solution);
        solutions
    }

    fn check_options(&self, options: &Options) -> Result<()> {
        let (search, has_ties) = (self.search, options.best_moves || options.solutions.is_some());
        Err(Error::Settings(match options.share {
            _ if has_ties && !search.is_optimal() => {
                format!("best moves and all solutions need an optimal search, not {search}")
            }
            share if (has_ties || share.is_some()) && !self.settings.is_admissible() => {
                "best moves, all solutions and shares need an admissible heuristic".to_owned()
            }
            Some(_) if search != Search::Ida => {
                format!("{search} cannot search one bound; only ida can")
            }
            Some(share) if share.index >= share.count => {
                format!("there is no share {} of {}: they count from 0", share.index, share.count)
            }
            _ => return Ok(()),
        }))
    }

    pub(super) fn memory_limit(&self) -> u64 {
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
            _ => "interrupted".to_owned(),
        }
    }
}

impl Task<'_> {
    /// The control of a search with no limit.
    fn control(&self) -> Control<'_> {
        let (is_auto, is_watched) = (self.solver.spec.is_auto(), self.options.progress.is_some());
        Control { heuristic: &self.heuristic, is_auto, is_watched, ..Control::new(self) }
    }

    /// The control of a search with the solver's limits and the call's options.
    fn limited_control(&self) -> Control<'_> {
        let Task { solver, options, .. } = *self;
        Control {
            may_skip_tables: solver.spec.is_auto() && !options.is_compared,
            time_limit: solver.settings.time_limit,
            node_limit: solver.node_limit(options),
            // Under a heuristic that may overestimate, the bound in a checkpoint would be taken for a proved one.
            has_checkpoint: options.checkpoint.is_some() && solver.settings.is_admissible(),
            share: options.share,
            best_moves: options.best_moves,
            solutions: options.solutions,
            ..self.control()
        }
    }

    /// Every share of a bound must search the same tree, and so must a resumed search. So `auto` goes without residual tables
    /// in one of several shares, and after a checkpoint of the plain tables.
    fn keep_to_plain_tables(&mut self) -> Result<()> {
        let is_shared = self.options.share.is_some_and(|share| share.count > 1);
        if !(self.solver.spec.is_auto() && self.engine.plan.is_residual()) {
            return Ok(());
        }
        let saved = || Checkpoint::decode(&self.load_checkpoint().ok()??).ok();
        if is_shared || saved().is_some_and(|saved| !saved.has_heuristic(&self.heuristic)) {
            let engine = Engine::named("auto", self.goal.clone().into_owned(), Metric::SingleTile);
            let engine = engine.map_err(Error::of_search)?;
            (self.heuristic, self.engine) =
                (engine.plan.name().into(), self.solver.engines.share(engine));
        }
        Ok(())
    }

    /// Why there is no solution.
    fn why_unsolvable(&self) -> Option<String> {
        Solvability::partial(self.board, &self.goal, self.solver.partial_of(self.options))
            .ok()
            .map(|why| why.to_string())
    }

    /// Why a search ended without a shortest solution.
    fn why_unfinished(&self, solution: &Solution) -> Option<String> {
        let limit = solution.stop.map(|stop| self.solver.describe_limit(stop, self.options));
        let bound = || show_length(solution.lower_bound.unwrap_or(0), solution.metric);
        Some(match (solution.status, limit) {
            (Status::Unsolvable, _) => return self.why_unsolvable(),
            (Status::Solved, limit) => return limit,
            (Status::Limit, None) => "no solution in this share of the bound".to_owned(),
            (Status::Limit, Some(limit)) if solution.moves.is_some() => {
                format!("{limit} while listing the solutions of {}", bound())
            }
            (Status::Limit, Some(limit)) => {
                let best = solution.upper_bound.map(|it| format!(", and the best so far has {it}"));
                format!(
                    "{limit}; no solution has fewer than {}{}",
                    bound(),
                    best.unwrap_or_default()
                )
            }
            _ => return None,
        })
    }

    /// Adds what the host has noted. A search that was cancelled before it had an answer is an error.
    fn finish(&self, mut solution: Solution) -> Result<Solution> {
        let (noted, options) = (&self.noted, self.options);
        let is_narrowed = noted.lacks_memory.load(Relaxed) || noted.lacks_pool.load(Relaxed);
        let unsaved = solution.stop.and_then(|_| noted.unsaved().clone());
        let remarks =
            [self.why_unfinished(&solution), is_narrowed.then(|| NARROWED.to_owned()), unsaved];
        solution.message =
            remarks.into_iter().flatten().reduce(|all, more| format!("{all}; {more}"));
        if options.is_compared {
            solution.cpu_seconds = Some(noted.cpu.load(Relaxed) as f64 / 1e9);
            solution.threads = Some(self.solver.threads() as u32);
        }
        if (solution.status, solution.stop) != (Status::Limit, Some(Stop::Cancelled)) {
            return Ok(solution);
        } else if !options.is_inner {
            options.report(Progress::Interrupted(&solution));
        }
        Err(Error::Cancelled)
    }

    pub fn estimate(&self) -> Result<Estimate> {
        let h = is_solvable(&self.problem).then(|| self.engine.estimate(&self.problem, self));
        let (h, is_admissible) =
            (h.transpose().map_err(|it| self.explain(it))?, self.solver.settings.is_admissible());
        Ok(Estimate {
            metric: self.problem.metric(),
            heuristic: self.heuristic.to_string(),
            h,
            lower_bound: h.map(|h| self.problem.round_up(if is_admissible { h } else { 0 })),
            message: if h.is_none() { self.why_unsolvable() } else { None },
            upper_bound: None,
            forecast: None,
        })
    }

    pub fn forecast(&self, wanted: Wanted) -> Result<Estimate> {
        let estimate = self.estimate()?;
        if estimate.h.is_none() {
            return Ok(estimate);
        }
        let _permit = self.solver.store.threads.permit();
        let forecast = self.engine.forecast(&self.problem, wanted, &self.control());
        let (upper_bound, forecast) = forecast.map_err(|error| self.explain(error))?;
        Ok(Estimate { upper_bound, forecast: Some(forecast), ..estimate })
    }

    /// The forecast of one iteration of the solver's IDA*, for a solvable board.
    pub fn forecast_bound(&self, bound: u32) -> Result<Forecast> {
        if self.solver.search == Search::Textbook {
            let forecast = self.engine.textbook_forecast(&self.problem, bound, &self.control());
            return forecast.map_err(|error| self.explain(error));
        }
        let forecast =
            self.forecast(Wanted::BoundAlone(bound))?.forecast.and_then(|mut it| it.pop());
        forecast.ok_or_else(|| Error::unsupported("an unsolvable board has no forecast"))
    }
}

/// The moves of a solution that is proved shortest, or the limit that was met, or else an error. The board must be solvable.
pub(crate) fn shortest(solution: Solution) -> Result<Result<Vec<Move>, Stop>> {
    match (solution.status, solution.moves, solution.stop) {
        (Status::Optimal, Some(moves), _) => Ok(Ok(moves)),
        (.., Some(Stop::Cancelled)) => Err(Error::Cancelled),
        (.., Some(stop)) => Ok(Err(stop)),
        _ => Err(Error::settings(format!(
            "true distances need an optimal search and an admissible heuristic, not {} with {}",
            solution.search, solution.heuristic
        ))),
    }
}
