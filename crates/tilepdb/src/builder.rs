//! A solver's settings, and the check that they agree with each other.

use crate::{Error, Goal, Heuristic, Solver};
use etcetera::BaseStrategy;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tilepdb_search::Spec;

const MOST_THREADS: usize = 4096;

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Iterative-deepening A*, which needs almost no memory.
    #[default]
    Ida,
    /// A*, up to the memory limit.
    AStar,
    /// Breadth-first search, with no heuristic, up to the memory limit.
    Bfs,
}

/// The algorithm together with the settings that vary it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    Ida,
    Textbook,
    Weighted(f64),
    AStar,
    Bfs,
    Fast,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Method::Ida => f.write_str("ida"),
            Method::Textbook => f.write_str("ida:textbook"),
            Method::Weighted(weight) => write!(f, "ida:weight={weight}"),
            Method::AStar => f.write_str("astar"),
            Method::Bfs => f.write_str("bfs"),
            Method::Fast => f.write_str("fast"),
        }
    }
}

/// The settings of a [`Solver`]. Start from [`Solver::builder`].
#[derive(Clone)]
#[must_use]
pub struct SolverBuilder {
    pub(crate) goal: Goal,
    heuristic: String,
    pub(crate) custom: Option<Arc<dyn Heuristic>>,
    pub(crate) tables: Option<PathBuf>,
    threads: Option<usize>,
    pub(crate) build_missing: bool,
    algorithm: Algorithm,
    textbook: bool,
    weight: Option<f64>,
    fast: bool,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) node_limit: Option<u64>,
    pub(crate) memory_limit: u64,
}

impl fmt::Debug for SolverBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heuristic = self.custom.as_ref().map_or(&self.heuristic[..], |custom| custom.name());
        let mut fields = f.debug_struct("SolverBuilder");
        fields.field("goal", &self.goal).field("heuristic", &heuristic).finish_non_exhaustive()
    }
}

impl SolverBuilder {
    pub(crate) fn new() -> SolverBuilder {
        SolverBuilder {
            goal: Goal::Last,
            heuristic: "auto".to_owned(),
            custom: None,
            tables: None,
            threads: None,
            build_missing: true,
            algorithm: Algorithm::Ida,
            textbook: false,
            weight: None,
            fast: false,
            time_limit: None,
            node_limit: None,
            memory_limit: 2_000_000_000,
        }
    }

    /// The arrangement to reach; by default [`Goal::Last`].
    pub fn goal(self, goal: Goal) -> Self {
        SolverBuilder { goal, ..self }
    }

    /// The heuristic, named as on the command line: `auto` (the default), `7-8`, `manhattan`,
    /// `tiles=1-4/5-8:classic`, `max(6-6-3 walking-distance)` and so on.
    pub fn heuristic(self, name: &str) -> Self {
        SolverBuilder { heuristic: name.to_owned(), custom: None, ..self }
    }

    /// Your own heuristic, in place of a named one.
    pub fn custom_heuristic(self, heuristic: Arc<dyn Heuristic>) -> Self {
        SolverBuilder { heuristic: "none".to_owned(), custom: Some(heuristic), ..self }
    }

    /// The folder of tables; by default `$TILEPDB_TABLES`, else `tilepdb` in the user's cache.
    pub fn tables(self, folder: impl Into<PathBuf>) -> Self {
        SolverBuilder { tables: Some(folder.into()), ..self }
    }

    /// The threads for a batch, a hard board or a build; by default one for each core.
    pub fn threads(self, threads: usize) -> Self {
        SolverBuilder { threads: Some(threads), ..self }
    }

    /// Whether to build a missing table when that takes only seconds; by default yes.
    pub fn build_missing(self, build_missing: bool) -> Self {
        SolverBuilder { build_missing, ..self }
    }

    /// The algorithm; by default [`Algorithm::Ida`].
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        SolverBuilder { algorithm, ..self }
    }

    /// Run the plain IDA* of the papers, whose node counts are the same in every release.
    pub fn textbook(self, textbook: bool) -> Self {
        SolverBuilder { textbook, ..self }
    }

    /// Accept a solution that is proved to be at most `weight` times as long as a shortest one.
    pub fn weight(self, weight: f64) -> Self {
        SolverBuilder { weight: Some(weight), ..self }
    }

    /// Solve any board at once, with no promise of length: place rows and columns, and finish
    /// the last few optimally.
    pub fn fast(self, fast: bool) -> Self {
        SolverBuilder { fast, ..self }
    }

    /// The longest search of one board; by default there is no limit.
    pub fn time_limit(self, limit: Duration) -> Self {
        SolverBuilder { time_limit: Some(limit), ..self }
    }

    /// The most nodes to generate for one board; by default there is no limit.
    pub fn node_limit(self, nodes: u64) -> Self {
        SolverBuilder { node_limit: Some(nodes), ..self }
    }

    /// The most bytes that A* or breadth-first search may hold for one board; by default 2 GB.
    pub fn memory_limit(self, bytes: u64) -> Self {
        SolverBuilder { memory_limit: bytes, ..self }
    }

    /// Checks the settings. Tables are opened when the first board needs them.
    pub fn open(mut self) -> Result<Solver, Error> {
        let method = self.method()?;
        let mut spec = parse(&self.heuristic)?;
        let named = !spec.is_auto();
        if method == Method::Fast && named {
            return refuse("a fast solution chooses its own heuristic, so none can be named");
        }
        if method == Method::Bfs {
            let none = parse("none")?;
            if named && spec != none || self.custom.is_some() {
                return refuse("breadth-first search uses no heuristic; name none, or use A*");
            }
            spec = none;
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.unwrap_or_else(cores);
        if !(1..=MOST_THREADS).contains(&threads) {
            return refuse(format!("threads must be from 1 to {MOST_THREADS}, not {threads}"));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.or_else(|error| refuse(format!("cannot start {threads} threads: {error}")))?;
        self.tables = self.tables.or_else(default_tables);
        Ok(Solver::new(self, spec, method, pool))
    }

    fn method(&self) -> Result<Method, Error> {
        if let Some(weight) = self.weight.filter(|weight| !(1.0..=1000.0).contains(weight)) {
            return refuse(format!("the weight must be from 1 to 1000, not {weight}"));
        }
        let choices = [
            (self.algorithm == Algorithm::AStar).then_some(("astar", Method::AStar)),
            (self.algorithm == Algorithm::Bfs).then_some(("bfs", Method::Bfs)),
            self.textbook.then_some(("textbook", Method::Textbook)),
            self.weight.map(|weight| ("weight", Method::Weighted(weight))),
            self.fast.then_some(("fast", Method::Fast)),
        ];
        match Vec::from_iter(choices.into_iter().flatten())[..] {
            [] | [(_, Method::Weighted(1.0))] => Ok(Method::Ida),
            [(_, method)] => Ok(method),
            [(first, _), (second, _), ..] => {
                refuse(format!("{first} and {second} are different searches; choose one"))
            }
        }
    }
}

fn parse(name: &str) -> Result<Spec, Error> {
    name.parse().or_else(|error: tilepdb_search::SpecError| refuse(error.to_string()))
}

fn refuse<T>(cause: impl Into<String>) -> Result<T, Error> {
    Err(Error::Settings(cause.into()))
}

/// `$TILEPDB_TABLES`, else `tilepdb` in the user's cache folder, if there is one.
pub fn default_tables() -> Option<PathBuf> {
    let named = std::env::var_os("TILEPDB_TABLES").filter(|folder| !folder.is_empty());
    let cache = || etcetera::base_strategy::choose_native_strategy().ok().map(|s| s.cache_dir());
    named.map(PathBuf::from).or_else(|| Some(cache()?.join("tilepdb")))
}
