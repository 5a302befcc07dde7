//! Searchers by name, and whole state spaces with their true distances.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::Duration;
use tilepdb_builder::{BuildControl, build_automaton, build_table};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Board, Goal, Move, Problem, Size, truth};
use tilepdb_search::heuristic::{Estimator, Plan, TableSet};
use tilepdb_search::ida::{self, Ida};
use tilepdb_search::{Control, Limits, Outcome, SearchError, best_first};
use tilepdb_table::{Table, TableKey};

/// Builds each table once, in memory.
fn table(key: TableKey) -> Arc<Table> {
    static BUILT: LazyLock<Mutex<HashMap<TableKey, Arc<Table>>>> = LazyLock::new(Mutex::default);
    let build = || Arc::new(build_table(&key, BuildControl::default()).unwrap());
    BUILT.lock().unwrap().entry(key).or_insert_with(build).clone()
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
        ("HALVES:classic", false),
        ("HALVES:classic:no-reflect", false),
        ("HALVES:classic:dual", false),
        ("max(tiles=1,2,5:classic:dual:no-reflect tiles=3,4/6,7)", false),
    ];
    names.map(|(name, consistent)| (name.replace("HALVES", &halves), consistent)).to_vec()
}

/// One heuristic, ready for every search.
pub struct Searcher {
    pub estimator: Arc<Estimator>,
    ida: OnceLock<Ida>,
    size: Size,
}

impl Searcher {
    pub fn new(estimator: Estimator, goal: &Board) -> Searcher {
        Searcher { estimator: Arc::new(estimator), ida: OnceLock::new(), size: goal.size() }
    }

    pub fn ida(&self) -> &Ida {
        let automaton = || Arc::new(build_automaton(self.size, 10));
        self.ida
            .get_or_init(|| Ida::new(self.estimator.clone(), automaton(), build_automaton).unwrap())
    }

    pub fn estimate(&self, problem: &Problem) -> Result<u32, SearchError> {
        self.estimator.estimate(problem)
    }

    pub fn textbook(&self, problem: &Problem, control: &Control) -> Result<Outcome, SearchError> {
        ida::textbook(&self.estimator, problem, control)
    }
}

pub fn plan(name: &str, goal: &Board) -> Plan {
    Plan::new(&name.parse().unwrap(), goal).unwrap()
}

pub fn try_searcher(name: &str, goal: &Board) -> Result<Searcher, SearchError> {
    let plan = plan(name, goal);
    let tables = TableSet::from_iter(plan.tables().into_iter().map(|needed| table(needed.key)));
    Ok(Searcher::new(Estimator::new(&plan, tables)?, goal))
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

pub fn limited(limits: Limits) -> Control<'static> {
    Control { limits, ..Control::default() }
}

pub const ALGORITHMS: [&str; 5] = ["textbook", "ida", "weight 1", "astar", "bfs"];

pub fn run(
    algorithm: &str,
    searcher: &Searcher,
    problem: &Problem,
    control: &Control,
) -> Result<Outcome, SearchError> {
    let outcome = match algorithm {
        "textbook" => searcher.textbook(problem, control),
        "ida" => searcher.ida().solve(problem, "test", control),
        "weight 1" => searcher.ida().weighted(problem, 1.0, control),
        "astar" => best_first::astar(&searcher.estimator, problem, (1.0, 1), control),
        "bfs" => best_first::bfs(&searcher.estimator, problem, control),
        _ => panic!("no algorithm {algorithm}"),
    };
    // These two differ between searches that are otherwise the same.
    outcome.map(|outcome| Outcome { peak_bytes: None, earlier_time: Duration::ZERO, ..outcome })
}

#[track_caller]
pub fn assert_optimal(outcome: &Outcome, problem: &Problem, length: u32, what: &str) {
    let moves = outcome.moves.as_ref().unwrap_or_else(|| panic!("{what}: {outcome:?}"));
    assert!(problem.is_solved_by(moves), "{what}: {problem:?}");
    let found = (moves.len() as u32, outcome.lower_bound, outcome.stop);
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

pub fn solve(problem: &Problem, control: &Control) -> Outcome {
    run("ida", &WEAK, problem, control).unwrap()
}

/// Boards that take [`WEAK`] a few iterations after the split, with their outcomes.
pub static HARD: LazyLock<Vec<(Problem, Outcome)>> = LazyLock::new(|| {
    let control = limited(Limits { nodes: Some(4_000_000), ..Limits::default() });
    let outcomes = (0..200).map(random_problem).map(|problem| (solve(&problem, &control), problem));
    let hard = outcomes.filter(|(o, _)| o.moves.is_some() && o.counts().generated > 1_500_000);
    let hard = Vec::from_iter(hard.map(|(outcome, problem)| (problem, outcome)).take(3));
    assert_eq!(hard.len(), 3);
    hard
});
