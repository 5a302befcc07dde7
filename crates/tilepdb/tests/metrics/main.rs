//! The multi-tile and the heavy metric, relabelled tables and partial goals, against Dijkstra's algorithm.

mod exact;
mod large;
mod partial;
mod uses;

use std::collections::HashMap;
use std::sync::LazyLock;
use tilepdb::{Board, Goal, Metric, Move, Solver, SolverBuilder};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::truth;

const OTHERS: [Metric; 2] = [Metric::MultiTile, Metric::Heavy];

fn settings(goal: &Board, metric: Metric) -> SolverBuilder {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables");
    Solver::builder().goal(Goal::Board(goal.clone())).metric(metric).tables(folder)
}

fn board(text: &str) -> Board {
    tilepdb::parse_board(text, Default::default()).unwrap()
}

/// The length of some moves, counted here and not by the product.
fn length(start: &Board, moves: &[Move], metric: Metric) -> u32 {
    let mut board = start.clone();
    let tiles = moves.iter().map(|&step| board.slide(step).unwrap());
    match metric {
        Metric::Heavy => tiles.sum(),
        Metric::MultiTile => moves.chunk_by(|a, b| a == b).count() as u32,
        _ => moves.len() as u32,
    }
}

/// Every board that can reach a goal, nearest first.
struct Space {
    goal: Board,
    metric: Metric,
    boards: Vec<Board>,
    distances: HashMap<Board, u32>,
}

impl Space {
    fn new(goal: &str, metric: Metric) -> Space {
        let goal = board(goal);
        let distances = truth::distances(&goal, metric);
        let mut boards = Vec::from_iter(distances.keys().cloned());
        boards.sort_by_cached_key(|board| (distances[board], board.tiles().to_vec()));
        Space { goal, metric, boards, distances }
    }

    fn settings(&self) -> SolverBuilder {
        settings(&self.goal, self.metric)
    }

    /// The nearest boards, the farthest one, and a seeded sample.
    fn sample(&self, count: usize) -> Vec<Board> {
        let (mut rng, all) = (Rng::new(16, 0), self.boards.len());
        let places = (0..4).chain([all - 1]).chain((0..count).map(|_| rng.below(all)));
        places.map(|place| self.boards[place].clone()).collect()
    }
}

/// The blank in a corner, on an edge and in the centre. Some have their tiles out of order, since the
/// numbers are costs.
const GOALS: [&str; 9] = [
    "1 2 3/4 5 0",
    "5 0 1/3 2 4",
    "1 2 3 4/5 6 7 0",
    "7 2 4 1/3 0 6 5",
    "0 1/2 3/4 5/6 7",
    "1 2/3 4/5 0/6 7",
    "1 2 3/4 5 6/7 8 0",
    "3 8 1/0 5 7/2 6 4",
    "1 2 3/8 0 4/7 6 5",
];

static SPACES: LazyLock<Vec<Space>> = LazyLock::new(|| {
    GOALS.iter().flat_map(|goal| OTHERS.map(|metric| Space::new(goal, metric))).collect()
});

fn spaces_of(cells: usize) -> impl Iterator<Item = &'static Space> {
    SPACES.iter().filter(move |space| space.goal.size().cells() == cells)
}
