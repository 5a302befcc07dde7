//! A solver's settings, and the check that they agree with each other.

use super::Solver;
use crate::{Error, Result};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tilepdb_formats::search::Search;
use tilepdb_formats::units::parse_bytes;
use tilepdb_platform::{cpu, files, memory};
use tilepdb_puzzle::{Goal, Metric};
use tilepdb_search::ThreadPool;
use tilepdb_search::heuristic::{Heuristic, OwnHeuristic, Spec};

const MOST_THREADS: usize = 4096;

/// How to search. [`SolverBuilder::search`] names these and all the other searches.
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

/// The settings of a [`Solver`]. Start from [`Solver::builder`].
#[derive(Clone)]
#[must_use]
pub struct SolverBuilder {
    pub(crate) goal: Goal,
    /// Whether nobody has stated it.
    pub(crate) is_goal_assumed: bool,
    pub(crate) metric: Metric,
    heuristic: String,
    pub(crate) custom: Option<Arc<OwnHeuristic>>,
    pub(crate) tables: Option<PathBuf>,
    threads: Option<usize>,
    pub(crate) build_missing: bool,
    algorithm: Algorithm,
    textbook: bool,
    weight: Option<f64>,
    fast: bool,
    anytime: bool,
    search: Option<String>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) node_limit: Option<u64>,
    pub(crate) memory_limit: u64,
}

impl fmt::Debug for SolverBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heuristic =
            self.custom.as_ref().map_or(&self.heuristic[..], |own| own.heuristic.name());
        let mut fields = f.debug_struct("SolverBuilder");
        fields.field("goal", &self.goal).field("heuristic", &heuristic).finish_non_exhaustive()
    }
}

impl SolverBuilder {
    pub(crate) fn new() -> SolverBuilder {
        SolverBuilder {
            goal: Goal::Last,
            is_goal_assumed: true,
            metric: Metric::SingleTile,
            heuristic: "auto".to_owned(),
            custom: None,
            tables: None,
            threads: None,
            build_missing: true,
            algorithm: Algorithm::Ida,
            textbook: false,
            weight: None,
            fast: false,
            anytime: false,
            search: None,
            time_limit: None,
            node_limit: None,
            memory_limit: 2_000_000_000,
        }
    }

    /// The arrangement to reach. By default [`Goal::Last`] is assumed, and a batch that
    /// [contradicts](crate::AssumedGoal) it is refused.
    pub fn goal(self, goal: Goal) -> Self {
        SolverBuilder { goal, is_goal_assumed: false, ..self }
    }

    /// How lengths are counted; by default [`Metric::SingleTile`].
    ///
    /// ```
    /// use tilepdb::{Board, Metric, Solver};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let solver = Solver::builder().metric(Metric::MultiTile).tables(folder.path()).open()?;
    /// let solution = solver.solve(&Board::new("2x3".parse()?, [0, 1, 2, 4, 5, 3])?)?;
    /// assert_eq!((solution.length(), solution.moves.unwrap().len()), (Some(2), 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn metric(self, metric: Metric) -> Self {
        SolverBuilder { metric, ..self }
    }

    /// The heuristic, named as on the command line: `auto` (the default), `7-8`, `manhattan`,
    /// `tiles=1-4/5-8:classic`, `max(6-6-3 walking-distance)` and so on.
    pub fn heuristic(self, name: &str) -> Self {
        SolverBuilder { heuristic: name.to_owned(), custom: None, ..self }
    }

    /// Your own heuristic, in place of a named one.
    pub fn custom_heuristic(self, heuristic: Arc<dyn Heuristic>) -> Self {
        SolverBuilder {
            heuristic: "none".to_owned(),
            custom: Some(OwnHeuristic::new(heuristic)),
            ..self
        }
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

    /// The search, named as on the command line: `ida` (the default), `ida:textbook`, `ida:weight=W`,
    /// `astar`, `astar:weight=W`, `astar:batch=N`, `bae`, `bfs`, `fast`, `anytime` or `beam:width=W`.
    /// The next five methods are short forms of it.
    pub fn search(self, name: &str) -> Self {
        SolverBuilder { search: Some(name.to_owned()), ..self }
    }

    /// Hold a solution from the start, and shorten it and raise the lower bound until they meet.
    ///
    /// A limit is then no failure, and neither is cancelling once the board is begun: the status is
    /// [`Solved`](crate::Status::Solved), with the best solution so far. It is never longer than that of
    /// [`fast`](SolverBuilder::fast), and the limits count from when that one is found.
    pub fn anytime(self, anytime: bool) -> Self {
        SolverBuilder { anytime, ..self }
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

    /// The most bytes that A*, BAE*, breadth-first search or a beam may hold; by default 2 GB, and never more
    /// than is free. A batch runs those searches and the anytime one a board at a time,
    /// so the limit holds for the whole of it.
    pub fn memory_limit(self, bytes: u64) -> Self {
        SolverBuilder { memory_limit: bytes, ..self }
    }

    /// Checks the settings. Tables are opened when the first board needs them.
    pub fn open(self) -> Result<Solver> {
        let spec = parse(&self.heuristic)?;
        self.open_with(spec)
    }

    /// The same with this heuristic in place of the named one.
    pub(crate) fn open_with(mut self, mut spec: Spec) -> Result<Solver> {
        let search = self.chosen_search()?;
        let named = !spec.is_auto();
        if search == Search::Fast && named {
            return refuse("a fast solution chooses its own heuristic, so none can be named");
        }
        if search == Search::Bfs {
            let none = parse("none")?;
            if named && spec != none || self.custom.is_some() {
                return refuse("breadth-first search uses no heuristic; name none, or use A*");
            }
            spec = none;
        }
        if search == Search::Bae && self.custom.is_some() {
            return refuse(
                "bae needs a heuristic that is known to be consistent, so it takes only named ones",
            );
        }
        let threads = self.threads.unwrap_or_else(cpu::cores);
        if !(1..=MOST_THREADS).contains(&threads) {
            return refuse(format!("threads must be from 1 to {MOST_THREADS}, not {threads}"));
        }
        let pool = ThreadPool::new(cpu::threads_that_fit(threads))
            .or_else(|error| refuse(format!("cannot start {threads} threads: {error}")))?;
        self.tables = self.tables.or_else(default_tables);
        memory::overrule_free(stated_free_memory()?);
        Ok(Solver::new(self, spec, search, pool))
    }

    /// The same settings with this search in place of theirs.
    pub(crate) fn with_search(self, search: Search) -> Self {
        let (algorithm, textbook, weight, fast, anytime) = Default::default();
        let search = Some(search.to_string());
        SolverBuilder { algorithm, textbook, weight, fast, anytime, search, ..self }
    }

    pub(crate) fn is_admissible(&self) -> bool {
        self.custom.as_ref().is_none_or(|own| own.heuristic.is_admissible())
    }

    pub(crate) fn chosen_search(&self) -> Result<Search> {
        let algorithm = match self.algorithm {
            Algorithm::Ida => None,
            Algorithm::AStar => Some(Search::PLAIN_A_STAR),
            Algorithm::Bfs => Some(Search::Bfs),
        };
        let choices = [
            self.search.as_deref().map(str::parse),
            algorithm.map(Ok),
            self.textbook.then_some(Ok(Search::Textbook)),
            self.weight.map(Search::weighted),
            self.fast.then_some(Ok(Search::Fast)),
            self.anytime.then_some(Ok(Search::Anytime)),
        ];
        let choices = choices
            .into_iter()
            .flatten()
            .collect::<Result<Vec<_>, _>>()
            .map_err(Error::settings)?;
        let first = choices.first().copied().unwrap_or(Search::Ida);
        match choices.iter().find(|&&other| other != first) {
            Some(other) => {
                refuse(format!("{first} and {other} are different searches; choose one"))
            }
            None => Ok(first),
        }
    }
}

pub(crate) fn parse(name: &str) -> Result<Spec> {
    name.parse().map_err(Error::settings)
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::Settings(cause.into()))
}

/// `$TILEPDB_FREE_MEMORY`, for a system that reports less than it can give.
fn stated_free_memory() -> Result<Option<u64>> {
    let text = std::env::var_os("TILEPDB_FREE_MEMORY").filter(|text| !text.is_empty());
    let bytes = text.map(|text| parse_bytes(&text.to_string_lossy())).transpose();
    bytes.or_else(|why| refuse(format!("TILEPDB_FREE_MEMORY: {why}")))
}

/// `$TILEPDB_TABLES`, else `tilepdb` in the user's cache folder, if there is one.
fn default_tables() -> Option<PathBuf> {
    let named = std::env::var_os("TILEPDB_TABLES").filter(|folder| !folder.is_empty());
    named.map(PathBuf::from).or_else(|| Some(files::cache_folder()?.join("tilepdb")))
}
