//! An open solver for one size and goal, and its work on a piece of a batch.
//!
//! Invariant: an engine is used, and its solver dropped, only in the process that opened it. After
//! a fork its threads are gone and its locks may be held, so the Python half opens another.

use crate::batch::{self, Tick};
use crate::boards::{GivenGoal, Job, Piece, Sides, plain_board, size_of_sides};
use crate::errors::Failure;
use crate::heuristic::{Adapter, Function};
use crate::records::{ESTIMATE, GRADE, SOLUTION, array};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tilepdb::{
    Algorithm, Answer, AssumedGoal, Batch, Board, GradeStatus, Metric, Move, Notation, Options,
    PartialGoal, Solution, Solvability, Solver, SolverBuilder, Status,
};
use tilepdb_formats::records::Record;

const UNSOLVABLE: i32 = -1;
const LIMIT: i32 = -2;
/// So few estimates take less time than starting threads for them.
const FEW_ESTIMATES: usize = 64;

/// `tilepdb._settings.Settings`.
#[derive(FromPyObject)]
pub struct Settings {
    size: Sides,
    goal: GivenGoal,
    tables: Option<PathBuf>,
    threads: Option<usize>,
    time_limit: Option<f64>,
    node_limit: Option<u64>,
    memory_limit: Option<u64>,
    build_missing: bool,
    algorithm: String,
    textbook: bool,
    weight: Option<f64>,
    fast: bool,
    search: Option<String>,
    anytime: bool,
    metric: String,
    only: Option<String>,
    alike: Option<String>,
}

/// A heuristic's name, or a function.
#[derive(FromPyObject)]
pub enum GivenHeuristic {
    Name(String),
    Function(Adapter),
}

impl Settings {
    fn algorithm(&self) -> Result<Algorithm, Failure> {
        match &self.algorithm[..] {
            "ida" => Ok(Algorithm::Ida),
            "astar" => Ok(Algorithm::AStar),
            "bfs" => Ok(Algorithm::Bfs),
            other => Err(Failure::Settings(format!(
                "algorithm must be ida, astar or bfs, not {other:?}"
            ))),
        }
    }

    fn metric(&self) -> Result<Metric, Failure> {
        self.metric.parse().map_err(Failure::settings)
    }

    fn builder(&self) -> Result<SolverBuilder, Failure> {
        let builder = Solver::builder()
            .metric(self.metric()?)
            .build_missing(self.build_missing)
            .algorithm(self.algorithm()?)
            .textbook(self.textbook)
            .fast(self.fast)
            .anytime(self.anytime);
        let builder = self.search.iter().fold(builder, |builder, name| builder.search(name));
        let builder = self.only.iter().fold(builder, |builder, tiles| builder.only(tiles));
        let builder = self.alike.iter().fold(builder, |builder, classes| builder.alike(classes));
        let time_limit =
            self.time_limit.map(|it| Duration::try_from_secs_f64(it).unwrap_or(Duration::MAX));
        let builder = time_limit.into_iter().fold(builder, SolverBuilder::time_limit);
        let builder = self.node_limit.into_iter().fold(builder, SolverBuilder::node_limit);
        let builder = self.memory_limit.into_iter().fold(builder, SolverBuilder::memory_limit);
        let builder = self.weight.into_iter().fold(builder, SolverBuilder::weight);
        let builder = self.threads.into_iter().fold(builder, SolverBuilder::threads);
        Ok(self.tables.iter().fold(builder, SolverBuilder::tables))
    }
}

#[pyclass(frozen, module = "tilepdb._native")]
pub struct Engine {
    /// `None` only while it is dropped.
    solver: Option<Solver>,
    pub settings: SolverBuilder,
    function: Option<Arc<Function>>,
    pub goal: Arc<Board>,
    partial: PartialGoal,
    pub metric: Metric,
    /// Whether an estimate has opened the tables, so that the next cannot start a build.
    has_tables: AtomicBool,
    /// Whether the caller has set a limit of time or nodes.
    is_limited: bool,
    /// The process that opened it.
    #[pyo3(get)]
    pid: u32,
}

impl Drop for Engine {
    fn drop(&mut self) {
        if self.pid != std::process::id() {
            std::mem::forget(self.solver.take());
        }
    }
}

impl Engine {
    pub fn solver(&self) -> &Solver {
        self.solver.as_ref().expect("only dropping takes the solver")
    }

    /// Runs a search for each of some rows, as [`batch::map`] does.
    pub fn map<T: Send + 'static>(
        &self,
        py: Python,
        rows: Range<usize>,
        tick: Tick,
        work: impl Fn(usize, &Options) -> Result<T, Failure> + Sync,
    ) -> Result<Vec<T>, Failure> {
        // A function is promised the solver's threads, with their large stacks.
        let is_lone = rows.len() == 1 && tick.is_none() && self.function.is_none();
        if let Some(result) =
            is_lone.then(|| batch::on_this_thread(py, &self.goal, &work)).flatten()
        {
            return result.map(|result| vec![result]);
        }
        batch::map(py, self.solver().batch(), (rows, &self.goal, tick), work)
            .map_err(|it| self.with_cause(it))
    }

    /// Adds what the heuristic's function raised to a failure of that function.
    pub fn with_cause(&self, failure: Failure) -> Failure {
        match (failure, &self.function) {
            (Failure::Heuristic(cause, None), Some(function)) => {
                Failure::Heuristic(cause, function.take_raised())
            }
            (failure, _) => failure,
        }
    }

    fn record(&self, board: Board, answer: impl Answer, notation: Notation) -> Record {
        let mut record = Record::of(board, self.goal.clone()).with_partial(&self.partial);
        answer.fill(&mut record, notation);
        record
    }

    fn piece<'a>(&self, (tiles, start, tick): Job<'a>) -> (Piece<'a>, Tick) {
        (Piece { size: self.goal.size(), tiles, start }, tick)
    }

    /// What `then` makes of the solution of each row. The easy boards of a batch are solved together.
    fn solve_each<T: Send + 'static>(
        &self,
        py: Python,
        (piece, tick): (Piece, Tick),
        (best_moves, max_solutions): (bool, Option<usize>),
        then: impl Fn(usize, Solution) -> Result<T, Failure> + Sync,
    ) -> Result<Vec<T>, Failure> {
        fn with_ties(options: Options, best_moves: bool, max_solutions: Option<usize>) -> Options {
            max_solutions
                .into_iter()
                .fold(options.best_moves(best_moves), Options::shortest_solutions)
        }
        let solve = |index, easy: Option<Solution>, options: &Options| match easy {
            Some(solution) => then(index, solution),
            None => {
                let options = with_ties(*options, best_moves, max_solutions);
                then(index, self.solver().solve_with(&piece.board(index)?, &options)?)
            }
        };
        if piece.count() == 1 {
            return self.map(py, piece.rows(), tick, |index, options| solve(index, None, options));
        }
        let prepare = |indexes: &[usize], options: &Options| {
            let boards = Vec::from_iter(indexes.iter().map(|&index| piece.board(index).ok()));
            let boards = boards.iter().map(|board| Some((board.as_ref()?, &*self.goal)));
            self.solver().solve_easy(
                &Vec::from_iter(boards),
                &with_ties(*options, best_moves, max_solutions),
            )
        };
        batch::map_prepared(
            py,
            self.solver().batch(),
            (piece.rows(), &self.goal, tick),
            prepare,
            solve,
        )
        .map_err(|it| self.with_cause(it))
    }

    /// The solution of one row as a label. A limit is a failure, unless it is to be marked.
    fn label(
        piece: Piece,
        index: usize,
        mark: bool,
        solution: Solution,
    ) -> Result<Solution, Failure> {
        match solution.status {
            Status::Optimal | Status::Unsolvable => Ok(solution),
            Status::Limit if mark => Ok(solution),
            Status::Limit => {
                Err(Failure::Limit(solution.message.unwrap_or_default(), piece.start + index))
            }
            _ => Err(Failure::settings("the search did not prove its solution shortest")),
        }
    }
}

#[pymethods]
impl Engine {
    /// Lets Python collect a solver whose heuristic refers back to it.
    fn __traverse__(&self, visit: pyo3::PyVisit) -> Result<(), pyo3::PyTraverseError> {
        visit.call(self.function.as_deref().map(Function::callable))
    }

    #[new]
    fn new(settings: Settings, heuristic: GivenHeuristic) -> Result<Engine, Failure> {
        let (builder, function) = match heuristic {
            GivenHeuristic::Name(name) => (settings.builder()?.heuristic(&name), None),
            GivenHeuristic::Function(adapter) => {
                let function = Arc::new(Function::new(adapter));
                (settings.builder()?.custom_heuristic(function.clone()), Some(function))
            }
        };
        let metric = settings.metric()?;
        let is_limited = settings.time_limit.is_some() || settings.node_limit.is_some();
        let goal = Arc::new(settings.goal.board(size_of_sides(settings.size)?)?);
        let partial = PartialGoal::new(settings.only.as_deref(), settings.alike.as_deref());
        let partial = partial.map_err(Failure::settings)?;
        Solvability::partial(&goal, &goal, &partial).map_err(Failure::settings)?;
        Ok(Engine {
            solver: Some(builder.clone().open()?),
            settings: builder,
            function,
            goal,
            partial,
            metric,
            has_tables: AtomicBool::new(false),
            is_limited,
            pid: std::process::id(),
        })
    }

    fn goal_tiles(&self) -> Vec<u32> {
        self.goal.tiles().to_vec()
    }

    fn metric_name(&self) -> String {
        self.metric.to_string()
    }

    /// Fails if the heuristic does not suit the size and goal. It opens no table.
    fn heuristic_name(&self) -> Result<String, Failure> {
        Ok(self.solver().heuristic_name(&self.goal)?)
    }

    /// The name of the search, unless its solutions are proved shortest.
    fn inexact_search(&self) -> Option<String> {
        (!self.solver().search().is_optimal()).then(|| self.solver().search_name())
    }

    /// Whether a search has found that the function overestimates, though it is declared admissible.
    fn has_overestimated(&self) -> bool {
        self.solver().check_heuristic().is_err()
    }

    /// Fails if the first boards of a batch contradict the goal that is assumed.
    fn check_assumed_goal(&self, tiles: &[u8]) -> Result<(), Failure> {
        let (piece, mut assumed) = (self.piece((tiles, 0, None)).0, AssumedGoal::default());
        for index in (0..piece.count()).filter(|_| self.partial.is_whole()) {
            assumed.add(&piece.board(index)?, None, self.metric);
            if !assumed.wants_more() {
                break;
            }
        }
        Ok(assumed.check()?)
    }

    fn forecast<'py>(
        &self,
        py: Python<'py>,
        job: Job,
        bound: Option<u32>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (piece, tick) = self.piece(job);
        let records = self.map(py, piece.rows(), tick, |index, options| {
            let board = piece.board(index)?;
            let estimate = self.solver().forecast(&board, bound, options)?;
            Ok(self.record(board, estimate, Notation::Blank))
        })?;
        ESTIMATE.keywords(py, &records)
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        job: Job,
        notation: &str,
        best_moves: bool,
        max_solutions: Option<usize>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (piece, tick) = self.piece(job);
        let notation: Notation = notation.parse().map_err(Failure::settings)?;
        let records =
            self.solve_each(py, (piece, tick), (best_moves, max_solutions), |index, solution| {
                Ok(self.record(piece.board(index)?, solution, notation))
            })?;
        SOLUTION.keywords(py, &records)
    }

    fn distances(&self, py: Python, job: Job, mark: bool) -> PyResult<Vec<u8>> {
        let (piece, tick) = self.piece(job);
        let lengths = self.solve_each(py, (piece, tick), (false, None), |index, solution| {
            let solution = Engine::label(piece, index, mark, solution)?;
            Ok(match solution.status {
                Status::Limit => LIMIT,
                _ => solution.length().map_or(UNSOLVABLE, u32::cast_signed),
            })
        })?;
        Ok(array(lengths.into_iter().map(i32::to_ne_bytes)))
    }

    /// Four `i8` a board.
    fn best_moves(&self, py: Python, job: Job, mark: bool) -> PyResult<Vec<u8>> {
        let (piece, tick) = self.piece(job);
        let rows = self.solve_each(py, (piece, tick), (true, None), |index, solution| {
            let solution = Engine::label(piece, index, mark, solution)?;
            let best = solution.best_moves.unwrap_or_default();
            Ok(match solution.status {
                Status::Limit => [LIMIT as u8; 4],
                _ => Move::ALL.map(|step| best.contains(&step).into()),
            })
        })?;
        Ok(array(rows))
    }

    fn estimate(&self, py: Python, job: Job) -> PyResult<Vec<u8>> {
        let (piece, tick) = self.piece(job);
        let one = |index, options: &Options| -> Result<i32, Failure> {
            let h = self.solver().estimate_with(&piece.board(index)?, options)?.h;
            Ok(h.map_or(UNSOLVABLE, u32::cast_signed))
        };
        let values = if piece.count() <= FEW_ESTIMATES && self.has_tables.load(Relaxed) {
            let options = Options::default().goal(&self.goal);
            py.detach(|| {
                (0..piece.count()).map(|index| one(index, &options)).collect::<Result<_, _>>()
            })
        } else {
            let batch = Batch::new(self.solver().threads());
            batch::map(py, batch, (piece.rows(), &self.goal, tick), one)
        };
        let values: Vec<i32> = values.map_err(|failure| self.with_cause(failure))?;
        self.has_tables.fetch_or(values.iter().any(|&h| h != UNSOLVABLE), Relaxed);
        Ok(array(values.into_iter().map(i32::to_ne_bytes)))
    }

    /// The estimate of a list or a tuple of tiles, if it is a valid board and the tables are open. Otherwise the
    /// caller takes the longer way, which says what is wrong.
    fn quick_estimate(&self, board: &Bound<PyAny>) -> Option<i32> {
        let board = plain_board(board, self.goal.size())
            .filter(|_| self.function.is_none() && self.has_tables.load(Relaxed))?;
        let estimate = self.solver().estimate_with(&board, &Options::default().goal(&self.goal));
        Some(estimate.ok()?.h.map_or(UNSOLVABLE, u32::cast_signed))
    }

    fn grade<'py>(
        &self,
        py: Python<'py>,
        job: Job,
        solutions: Vec<Option<String>>,
        notation: &str,
        mark: bool,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (piece, tick) = self.piece(job);
        let notation: Notation = notation.parse().map_err(Failure::settings)?;
        let records = self.map(py, piece.rows(), tick, |index, options| {
            let board = piece.board(index)?;
            // A record is invalid until it is filled.
            let Some(solution) = &solutions[index] else {
                return Ok(Record {
                    metric: self.metric,
                    correct: Some(false),
                    ..Record::default()
                });
            };
            let grade = self.solver().grade_with(&board, solution, notation, options)?;
            let met_limit = grade.wasted.is_none() && grade.status != GradeStatus::Unsolvable;
            // A large board's default limit is only marked, since raising it would cost the caller a whole batch.
            if met_limit && !mark && self.is_limited {
                return Err(Failure::Limit(grade.message.unwrap_or_default(), piece.start + index));
            }
            Ok(self.record(board, grade, notation))
        })?;
        GRADE.keywords(py, &records)
    }
}
