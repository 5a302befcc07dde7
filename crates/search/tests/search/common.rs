//! Searchers by name, and whole state spaces with their true distances.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;
use tilepdb_builder::{BuildControl, automaton_for, build_table};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Board, Goal, Metric, Move, Problem, Size, truth};
use tilepdb_search::heuristic::{Plan, TableSet};
use tilepdb_search::{Control, Engine, Host, Lead, Search, SearchError, Share, Solution};
use tilepdb_table::{Automaton, Table, TableKey};

/// Builds each table once, in memory.
fn table(key: TableKey) -> Arc<Table> {
    static BUILT: LazyLock<Mutex<HashMap<TableKey, Arc<Table>>>> = LazyLock::new(Mutex::default);
    let build = || Arc::new(build_table(&key, BuildControl::default()).unwrap());
    BUILT.lock().unwrap().entry(key).or_insert_with(build).clone()
}

pub type Saved = Mutex<Option<Vec<u8>>>;

/// The terms of one search, and its host.
#[derive(Clone, Copy, Default)]
pub struct Caller<'a> {
    /// The heuristic's name, if it is not `test`.
    pub name: Option<&'a str>,
    pub nodes: Option<u64>,
    pub memory: Option<u64>,
    pub time: Option<Duration>,
    /// A clock that advances by a second whenever it is read. Without it, time stands still.
    pub clock: Option<&'a AtomicU64>,
    pub cancel: Option<&'a (dyn Fn() -> bool + Sync)>,
    pub checkpoint: Option<&'a Saved>,
    pub helpers: usize,
    pub share: Option<Share>,
    pub solutions: Option<usize>,
}

impl Host for Caller<'_> {
    /// It has no tables for the last rows and columns of an anytime search, which so starts from a long solution.
    fn tables(&self, plan: &Plan, _: &Board) -> Result<TableSet, SearchError> {
        if plan.name() == "7-8" {
            return Err(SearchError::Tables("7-8 is not built".to_owned()));
        }
        Ok(plan.tables().into_iter().map(|needed| table(needed.key)).collect())
    }

    fn automaton(
        &self,
        size: Size,
        metric: Metric,
        _: usize,
    ) -> Result<Arc<Automaton>, SearchError> {
        Ok(Arc::new(automaton_for(metric, size, 10)))
    }

    fn now(&self) -> Duration {
        Duration::from_secs(self.clock.map_or(0, |clock| clock.fetch_add(1, Ordering::Relaxed)))
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|is_cancelled| is_cancelled())
    }

    fn memory_limit(&self) -> u64 {
        self.memory.unwrap_or(u64::MAX)
    }

    fn load_checkpoint(&self) -> Result<Option<Vec<u8>>, SearchError> {
        Ok(self.checkpoint.unwrap().lock().unwrap().clone())
    }

    fn save_checkpoint(&self, bytes: Vec<u8>) {
        *self.checkpoint.unwrap().lock().unwrap() = Some(bytes);
    }

    fn with_helpers(&self, help: &(dyn Fn() + Sync), lead: Lead) {
        let started = &AtomicUsize::new(0);
        std::thread::scope(|scope| {
            lead(&|most| {
                let is_idle = |_: &usize| started.fetch_add(1, Ordering::Relaxed) < self.helpers;
                (0..most).take_while(is_idle).for_each(|_| drop(scope.spawn(help)));
            })
        });
    }
}

impl Caller<'_> {
    pub fn control(&self) -> Control<'_> {
        Control {
            heuristic: self.name.unwrap_or("test"),
            is_auto: self.name == Some("auto"),
            node_limit: self.nodes,
            time_limit: self.time,
            has_checkpoint: self.checkpoint.is_some(),
            share: self.share,
            solutions: self.solutions,
            ..Control::new(self)
        }
    }
}

/// Every heuristic and modifier for boards of seven or eight tiles, and whether it is consistent.
pub fn heuristics(goal: &Board) -> Vec<(String, bool)> {
    let halves = format!("tiles=1-4/5-{}", goal.size().cells() - 1);
    let names = [
        ("none", true),
        ("misplaced", true),
        ("manhattan", true),
        ("linear-conflict", true),
        ("walking-distance", true),
        ("HALVES", true),
        ("tiles=1,3,6/2,7:no-reflect", true),
        ("max(misplaced linear-conflict walking-distance tiles=2,4,7)", true),
        ("HALVES:residual", true),
        ("tiles=1,3,6/2,7:residual", true),
        ("HALVES:classic", false),
        ("HALVES:classic:no-reflect", false),
        ("HALVES:classic:dual", false),
        ("max(tiles=1,2,5:classic:dual:no-reflect tiles=3,4/6,7)", false),
    ];
    names.map(|(name, consistent)| (name.replace("HALVES", &halves), consistent)).to_vec()
}

/// One heuristic, ready for every search.
pub struct Searcher(pub Engine);

impl Searcher {
    pub fn new(engine: Engine) -> Result<Searcher, SearchError> {
        engine.prepare(false, &Caller::default()).map(|()| Searcher(engine))
    }

    pub fn estimate(&self, problem: &Problem) -> Result<u32, SearchError> {
        self.0.estimate(problem, &())
    }

    pub fn solve(
        &self,
        search: Search,
        problem: &Problem,
        caller: &Caller,
    ) -> Result<Solution, SearchError> {
        self.0.solve(problem, search, &caller.control())
    }

    pub fn textbook(&self, problem: &Problem, caller: &Caller) -> Result<Solution, SearchError> {
        self.solve(Search::Textbook, problem, caller)
    }
}

pub fn plan(name: &str, goal: &Board) -> Plan {
    Plan::new(&name.parse().unwrap(), goal).unwrap()
}

pub fn try_searcher(name: &str, goal: &Board) -> Result<Searcher, SearchError> {
    Searcher::new(Engine::new(goal.clone(), plan(name, goal), None))
}

pub fn searcher(name: &str, goal: &Board) -> Searcher {
    try_searcher(name, goal).unwrap()
}

pub fn board(size: &str, tiles: &str) -> Board {
    let tiles = Vec::from_iter(tiles.split([' ', '/']).map(|tile| tile.parse().unwrap()));
    Board::new(size.parse().unwrap(), tiles).unwrap()
}

pub fn goal(size: &str, goal: Goal) -> Board {
    goal.board(size.parse().unwrap()).unwrap()
}

/// The tiles in order, around a blank on the given cell.
pub fn goal_at(size: &str, blank: usize) -> Board {
    let first = goal(size, Goal::First);
    let mut tiles = first.tiles().to_vec();
    tiles[..=blank].rotate_left(1);
    Board::new(first.size(), tiles).unwrap()
}

pub fn problem(board: &Board, goal: &Board) -> Problem {
    Problem::new(board, goal).unwrap()
}

pub fn walk(goal: &Board, moves: u64, seed: u64) -> Problem {
    problem(&Rng::new(seed, 0).walk(goal, moves).unwrap(), goal)
}

/// The first of Korf's 100, which takes 57 moves.
pub fn korf_1() -> (Problem, Board) {
    let goal = goal("4x4", Goal::First);
    (problem(&board("4x4", "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"), &goal), goal)
}

pub fn nodes(limit: u64) -> Caller<'static> {
    Caller { nodes: Some(limit), ..Caller::default() }
}

pub fn memory(bytes: u64) -> Caller<'static> {
    Caller { memory: Some(bytes), ..Caller::default() }
}

pub const ALGORITHMS: [&str; 5] = ["textbook", "ida", "weight 1", "astar", "bfs"];

pub fn run(
    algorithm: &str,
    searcher: &Searcher,
    problem: &Problem,
    control: &Caller,
) -> Result<Solution, SearchError> {
    let search = if algorithm == "weight 1" {
        Search::Weighted(1.0)
    } else {
        algorithm.replace("textbook", "ida:textbook").parse().unwrap()
    };
    let mut outcome = searcher.solve(search, problem, control)?;
    // These two differ between searches that are otherwise the same.
    (outcome.peak_bytes, outcome.seconds) = (None, 0.0);
    Ok(outcome)
}

#[track_caller]
pub fn assert_optimal(outcome: &Solution, problem: &Problem, length: u32, what: &str) {
    let moves = outcome.moves.as_ref().unwrap_or_else(|| panic!("{what}: {outcome:?}"));
    assert!(problem.is_solved_by(moves), "{what}: {problem:?}");
    let found = (moves.len() as u32, outcome.lower_bound.unwrap(), outcome.stop);
    assert_eq!(found, (length, length, None), "{what}: {problem:?}");
}

pub struct State {
    pub board: Board,
    pub problem: Problem,
    pub distance: u32,
    /// Each legal move, and the number of the state that it leads to.
    pub neighbours: Vec<(Move, usize)>,
}

/// Every board that can reach `goal`, nearest first.
pub fn space(goal: &Board) -> Vec<State> {
    let levels = truth::boards_by_distance(goal);
    let numbers: HashMap<&Board, usize> = levels.iter().flatten().zip(0..).collect();
    let state = |board: &Board, distance| {
        let neighbour = |step| {
            let mut child = board.clone();
            child.slide(step).map(|_| (step, numbers[&child]))
        };
        let neighbours = Move::ALL.into_iter().filter_map(neighbour).collect();
        State { board: board.clone(), problem: problem(board, goal), distance, neighbours }
    };
    let by_level = levels.iter().zip(0..);
    by_level.flat_map(|(level, d)| level.iter().map(move |board| state(board, d))).collect()
}

/// The goal and the space of 3x3 with the blank in a corner, on an edge and in the centre, then
/// those of 2x4 with the blank in a corner and on an edge.
pub static SPACES: LazyLock<[(Board, Vec<State>); 5]> = LazyLock::new(|| {
    let centre = goal("3x3", Goal::Snail);
    [goal_at("3x3", 8), goal_at("3x3", 1), centre, goal_at("2x4", 7), goal_at("2x4", 1)]
        .map(|goal| (goal.clone(), space(&goal)))
});

/// A seeded sample of states.
pub fn sample(states: &[State], count: usize, seed: u64) -> impl Iterator<Item = &State> {
    let mut rng = Rng::new(seed, 0);
    (0..count).map(move |_| &states[rng.below(states.len())])
}

/// 5-5-5 is weak enough that most random boards outgrow the kept tree and are split.
pub static WEAK: LazyLock<Searcher> =
    LazyLock::new(|| searcher("5-5-5", &goal("4x4", Goal::First)));

pub fn random_problem(number: u64) -> Problem {
    let goal = goal("4x4", Goal::First);
    problem(&Rng::new(11, number).uniform(&goal), &goal)
}

pub fn solve(problem: &Problem, control: &Caller) -> Solution {
    run("ida", &WEAK, problem, control).unwrap()
}

/// Boards that take [`WEAK`] a few iterations after the split, with their outcomes.
pub static HARD: LazyLock<Vec<(Problem, Solution)>> = LazyLock::new(|| {
    let control = nodes(4_000_000);
    let outcomes = (0..200).map(random_problem).map(|problem| (solve(&problem, &control), problem));
    let hard = outcomes.filter(|(o, _)| o.moves.is_some() && o.generated > 1_500_000);
    let hard = Vec::from_iter(hard.map(|(outcome, problem)| (problem, outcome)).take(3));
    assert_eq!(hard.len(), 3);
    hard
});
