//! A solver's settings, and the check that they agree with each other.

use super::Solver;
use crate::store::{MemoryTables, Place, Store};
use crate::threads::Threads;
use crate::{Error, Goal, Metric, PartialGoal, Result, Search, Size};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use tilepdb_formats::setting::name_of;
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
    only: Option<String>,
    alike: Option<String>,
    pub(crate) metric: Metric,
    heuristic: String,
    pub(crate) custom: Option<Arc<OwnHeuristic>>,
    tables: Place,
    threads: Option<usize>,
    pub(crate) build_missing: bool,
    /// What each method that names a search was last told, by that method's name. They must all agree.
    searches: BTreeMap<&'static str, Result<Search, String>>,
    clock: Option<fn() -> Duration>,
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
            only: None,
            alike: None,
            metric: Metric::SingleTile,
            heuristic: "auto".to_owned(),
            custom: None,
            tables: Place::Folder(None),
            threads: None,
            build_missing: true,
            searches: BTreeMap::new(),
            clock: cfg!(feature = "system").then_some(system_clock),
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

    /// The tiles that must reach their homes, such as `1-4`, `row` or `fringe`; by default all. [`PartialGoal::new`]
    /// explains the text.
    ///
    /// ```
    /// use tilepdb::{Board, Solver, apply_moves};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let solver = Solver::builder().only("row").tables(folder.path()).open()?;
    /// let board = Board::new("3x3".parse()?, [6, 0, 2, 5, 7, 1, 4, 8, 3])?;
    /// let moves = solver.solve(&board)?.moves.unwrap();
    /// assert_eq!((moves.len(), &apply_moves(&board, &moves)?.tiles()[..3]), (14, &[1, 2, 3][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn only(self, tiles: &str) -> Self {
        SolverBuilder { only: Some(tiles.to_owned()), ..self }
    }

    /// Classes such as `1-4/5-8`, whose tiles may end on each other's cells; by default there are none.
    pub fn alike(self, classes: &str) -> Self {
        SolverBuilder { alike: Some(classes.to_owned()), ..self }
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
    #[cfg(feature = "system")]
    pub fn tables(self, folder: impl Into<std::path::PathBuf>) -> Self {
        SolverBuilder { tables: Place::Folder(Some(folder.into())), ..self }
    }

    /// Keeps its tables with these, and in no folder.
    pub fn tables_in_memory(self, tables: &MemoryTables) -> Self {
        SolverBuilder { tables: Place::Memory(tables.clone()), ..self }
    }

    /// The clock of its limits, its reports and its times, which gives the time since any fixed moment. By default it is
    /// the system's. With none, every time is 0, and a search reports no progress.
    pub fn clock(self, now: fn() -> Duration) -> Self {
        SolverBuilder { clock: Some(now), ..self }
    }

    /// The threads for a batch, a hard board or a build; by default one for each core.
    #[cfg(feature = "system")]
    pub fn threads(self, threads: usize) -> Self {
        SolverBuilder { threads: Some(threads), ..self }
    }

    /// Whether to build a missing table when that takes only seconds; by default yes.
    pub fn build_missing(self, build_missing: bool) -> Self {
        SolverBuilder { build_missing, ..self }
    }

    /// The search, named as on the command line: `ida` (the default), `ida:textbook`, `ida:weight=W`,
    /// `astar`, `astar:weight=W`, `astar:batch=N`, `bae`, `bfs`, `dijkstra`, `dfs`, `iddfs`, `greedy`, `fast`, `anytime` or `beam:width=W`.
    /// The next five methods are short forms of it.
    pub fn search(self, name: &str) -> Self {
        self.naming("search", Some(name.parse()))
    }

    /// Hold a solution from the start, and shorten it and raise the lower bound until they meet.
    ///
    /// A limit is then no failure, and neither is cancelling once the board is begun: the status is
    /// [`Solved`](crate::Status::Solved), with the best solution so far. It is never longer than that of
    /// [`fast`](SolverBuilder::fast), and the limits count from when that one is found.
    pub fn anytime(self, anytime: bool) -> Self {
        self.naming("anytime", anytime.then_some(Ok(Search::Anytime)))
    }

    /// The algorithm; by default [`Algorithm::Ida`].
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        let search = match algorithm {
            Algorithm::Ida => None,
            Algorithm::AStar => Some(Search::PLAIN_A_STAR),
            Algorithm::Bfs => Some(Search::Bfs),
        };
        self.naming("algorithm", search.map(Ok))
    }

    /// Run the plain IDA* of the papers, whose node counts are the same in every release.
    pub fn textbook(self, textbook: bool) -> Self {
        self.naming("textbook", textbook.then_some(Ok(Search::Textbook)))
    }

    /// Accept a solution that is proved to be at most `weight` times as long as a shortest one.
    pub fn weight(self, weight: f64) -> Self {
        self.naming("weight", Some(Search::weighted(weight)))
    }

    /// Solve any board at once, with no promise of length: place rows and columns, and finish
    /// the last few optimally.
    pub fn fast(self, fast: bool) -> Self {
        self.naming("fast", fast.then_some(Ok(Search::Fast)))
    }

    /// The longest search of one board; by default there is no limit.
    pub fn time_limit(self, limit: Duration) -> Self {
        SolverBuilder { time_limit: Some(limit), ..self }
    }

    /// The most nodes to generate for one board; by default there is no limit.
    pub fn node_limit(self, nodes: u64) -> Self {
        SolverBuilder { node_limit: Some(nodes), ..self }
    }

    /// The most bytes that a beam, or a search that stores its boards, may hold; by default 2 GB, and never more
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
    pub(crate) fn open_with(self, mut spec: Spec) -> Result<Solver> {
        let search = self.chosen_search()?;
        let named = !spec.is_auto();
        if search == Search::Fast && named {
            return refuse("a fast solution chooses its own heuristic, so none can be named");
        }
        if !search.takes_heuristic() && search != Search::Fast {
            let none = parse("none")?;
            if named && spec != none || self.custom.is_some() {
                return refuse(format!("{search} uses no heuristic; name none, or use astar"));
            }
            spec = none;
        }
        if search == Search::Bae && self.custom.is_some() {
            return refuse(
                "bae needs a heuristic that is known to be consistent, so it takes only named ones",
            );
        }
        if self.clock.is_none() && self.time_limit.is_some() {
            return refuse(
                "a time limit needs a clock, and without the feature system none is given",
            );
        }
        let (partial, (place, threads)) = (self.partial()?, self.system()?);
        let store = Store::new(place, threads, self.clock.unwrap_or(Duration::default));
        let (memory, by_goal, engines) = Default::default();
        Ok(Solver { settings: self, partial, spec, search, store, memory, by_goal, engines })
    }

    /// Finds the folder and starts the threads.
    #[cfg(feature = "system")]
    fn system(&self) -> Result<(Place, Threads)> {
        use tilepdb_platform::{cpu, files, memory};
        let threads = self.threads.unwrap_or_else(cpu::cores);
        if !(1..=MOST_THREADS).contains(&threads) {
            return refuse(format!("threads must be from 1 to {MOST_THREADS}, not {threads}"));
        }
        let started = Threads::start(cpu::threads_that_fit(threads))
            .or_else(|error| refuse(format!("cannot start {threads} threads: {error}")))?;
        let variable = |name| std::env::var_os(name).filter(|text| !text.is_empty());
        // TILEPDB_FREE_MEMORY is for a system that reports less memory than it can give.
        let free = variable("TILEPDB_FREE_MEMORY")
            .map(|text| tilepdb_formats::units::parse_bytes(&text.to_string_lossy()));
        memory::overrule_free(
            free.transpose().or_else(|why| refuse(format!("TILEPDB_FREE_MEMORY: {why}")))?,
        );
        let named = || variable("TILEPDB_TABLES").map(Into::into);
        let place = match &self.tables {
            Place::Folder(None) => {
                Place::Folder(named().or_else(|| Some(files::cache_folder()?.join("tilepdb"))))
            }
            place => place.clone(),
        };
        Ok((place, started))
    }

    #[cfg(not(feature = "system"))]
    fn system(&self) -> Result<(Place, Threads)> {
        Ok((self.tables.clone(), Threads::default()))
    }

    /// Notes the search that one of the methods names, or that it names none.
    fn naming(mut self, method: &'static str, search: Option<Result<Search, String>>) -> Self {
        self.searches.remove(method);
        self.searches.extend(search.map(|search| (method, search)));
        self
    }

    /// The same settings with this search in place of theirs.
    pub(crate) fn with_search(self, search: Search) -> Self {
        SolverBuilder { searches: BTreeMap::from([("search", Ok(search))]), ..self }
    }

    pub(crate) fn partial(&self) -> Result<PartialGoal> {
        PartialGoal::new(self.only.as_deref(), self.alike.as_deref()).map_err(Error::settings)
    }

    /// The same settings with this partial goal in place of theirs.
    pub(crate) fn with_partial(self, partial: &PartialGoal) -> Self {
        SolverBuilder {
            only: partial.only().map(String::from),
            alike: partial.alike().map(String::from),
            ..self
        }
    }

    pub(crate) fn is_admissible(&self) -> bool {
        self.custom.as_ref().is_none_or(|own| own.heuristic.is_admissible())
    }

    pub(crate) fn chosen_search(&self) -> Result<Search> {
        let choices = self
            .searches
            .values()
            .cloned()
            .collect::<Result<Vec<_>, _>>()
            .map_err(Error::Settings)?;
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
    if name.parse::<Size>().is_ok() {
        return refuse(format!(
            "{name} is a size, not a heuristic; give it with {}",
            name_of("size")
        ));
    }
    name.parse().map_err(Error::settings)
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::Settings(cause.into()))
}

fn system_clock() -> Duration {
    static FIRST_READ: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_READ.elapsed()
}
