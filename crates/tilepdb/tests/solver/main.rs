//! The public solver, against plain breadth-first search.

mod course;

use std::collections::HashMap;
use std::time::Duration;
use tempfile::TempDir;
use tilepdb::{Algorithm, Board, Error, Goal, Move, Size, Solver, SolverBuilder, Status};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::truth::boards_by_distance;

fn builder() -> (TempDir, SolverBuilder) {
    let folder = tempfile::tempdir().unwrap();
    let builder = Solver::builder().tables(folder.path()).threads(2);
    (folder, builder)
}

fn shuffled(size: Size, rng: &mut Rng) -> Board {
    let mut pool = Vec::from_iter(0..size.cells() as u32);
    Board::new(size, Vec::from_iter((0..size.cells()).map(|_| pool.remove(rng.below(pool.len())))))
        .unwrap()
}

fn distances(goal: &Board) -> HashMap<Board, u32> {
    let levels = boards_by_distance(goal).into_iter().zip(0..);
    levels.flat_map(|(boards, distance)| boards.into_iter().map(move |b| (b, distance))).collect()
}

fn last(size: &str) -> Board {
    Goal::Last.board(size.parse().unwrap()).unwrap()
}

#[test]
fn every_shape_of_up_to_nine_cells_matches_breadth_first_search_for_random_goals() {
    let (_folder, builder) = builder();
    let shapes =
        (1..=9).flat_map(|rows| (1..=9 / rows).map(move |columns| Size::new(rows, columns)));
    for (size, stream) in shapes.flatten().zip(0..) {
        let mut rng = Rng::new(2, stream);
        for _ in 0..3 {
            let goal = shuffled(size, &mut rng);
            let solver = builder.clone().goal(Goal::Board(goal.clone())).open().unwrap();
            let truth = distances(&goal);
            let mut boards = Vec::from_iter((0..200).map(|_| shuffled(size, &mut rng)));
            boards.extend((0..50).map(|_| rng.uniform(&goal)));
            for (board, solution) in boards.iter().zip(solver.solve_batch(&boards).unwrap()) {
                let distance = truth.get(board).copied();
                let status = if distance.is_some() { Status::Optimal } else { Status::Unsolvable };
                assert_eq!(
                    (solution.status, solution.length()),
                    (status, distance),
                    "{board} to {goal}"
                );
            }
        }
    }
}

#[test]
fn best_moves_and_the_number_of_solutions_match_breadth_first_search() {
    let (_folder, builder) = builder();
    let solver = builder.open().unwrap();
    for (goal, every) in [(last("2x4"), 1), (last("3x3"), 61)] {
        let (distance, mut ways) = (distances(&goal), HashMap::<Board, usize>::new());
        for (number, board) in boards_by_distance(&goal).into_iter().flatten().enumerate() {
            let after = |step| Some(board.clone()).and_then(|mut b| b.slide(step).map(|_| b));
            let nearer =
                |&step: &Move| after(step).is_some_and(|b| distance[&b] < distance[&board]);
            let best = Vec::from_iter(Move::ALL.into_iter().filter(nearer));
            let count = best.iter().map(|&step| ways[&after(step).unwrap()]).sum::<usize>().max(1);
            if number % every == 0 {
                assert_eq!(solver.best_moves(&board).unwrap().best_moves, Some(best), "{board}");
                let all = solver.shortest_solutions(&board, 5).unwrap();
                let listed = (all.solutions.unwrap().len(), all.more_solutions);
                assert_eq!(listed, (count.min(5), count > 5), "{board}");
            }
            ways.insert(board, count);
        }
    }
}

#[test]
fn an_easy_large_board_needs_no_table() {
    let (folder, builder) = builder();
    let solver = builder.build_missing(false).open().unwrap();
    for size in ["4x5", "5x5", "6x6", "7x7", "32x32"] {
        let board = Rng::new(1, 0).walk(&last(size), 12).unwrap();
        let solution = solver.solve(&board).unwrap();
        assert_eq!(
            (solution.status, &solution.heuristic[..]),
            (Status::Optimal, "linear-conflict")
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_missing_table_comes_with_the_command_that_builds_it() {
    let (_folder, builder) = builder();
    let solver = builder.build_missing(false).goal(Goal::First).open().unwrap();
    let board = Rng::new(1, 0).uniform(&Goal::First.board("4x4".parse().unwrap()).unwrap());
    let Err(Error::Tables(message)) = solver.solve(&board) else { panic!("it was solved") };
    assert!(message.contains("pdb-build 7-8 --size 4x4 --goal first --tables "), "{message}");
}

#[test]
fn a_limit_is_an_answer_with_a_lower_bound() {
    let (_folder, builder) = builder();
    let (board, builder) = (Rng::new(1, 0).uniform(&last("4x4")), builder.heuristic("none"));
    for (limited, words) in [
        (builder.clone().node_limit(5000), "node limit of 5000"),
        (builder.clone().time_limit(Duration::from_millis(20)), "time limit of 0.02 s"),
        (builder.algorithm(Algorithm::Bfs).memory_limit(1 << 20), "memory limit"),
    ] {
        let solution = limited.open().unwrap().solve(&board).unwrap();
        assert_eq!((solution.status, solution.length()), (Status::Limit, None));
        assert!(solution.lower_bound.is_some() && solution.message.unwrap().contains(words));
    }
}

#[test]
fn settings_that_contradict_each_other_are_refused() {
    let (_folder, builder) = builder();
    for (wrong, cause) in [
        (builder.clone().textbook(true).weight(2.0), "textbook and ida:weight=2"),
        (builder.clone().algorithm(Algorithm::AStar).fast(true), "astar and fast"),
        (builder.clone().weight(f64::NAN), "weight must be from 1"),
        (builder.clone().threads(0), "threads must be from 1"),
        (builder.clone().fast(true).heuristic("7-8"), "its own heuristic"),
        (builder.clone().algorithm(Algorithm::Bfs).heuristic("manhattan"), "uses no heuristic"),
        (builder.heuristic("7-9"), "unknown name"),
    ] {
        assert!(
            matches!(wrong.open(), Err(Error::Settings(text)) if text.contains(cause)),
            "{cause}"
        );
    }
}

#[test]
fn a_fresh_solver_can_be_shared_by_the_callers_own_rayon_pool() {
    use rayon::prelude::*;
    let (_folder, builder) = builder();
    let (solver, goal) = (builder.open().unwrap(), last("3x4"));
    let boards = Vec::from_iter((0..200).map(|number| Rng::new(4, number).uniform(&goal)));
    let lengths: Vec<_> = boards.par_iter().map(|b| solver.solve(b).unwrap().length()).collect();
    let again = solver.solve_batch(&boards).unwrap();
    assert_eq!(lengths, Vec::from_iter(again.iter().map(|solution| solution.length())));
}

/// Notes the threads that ask it for a value.
struct Witness(std::sync::Mutex<std::collections::HashSet<std::thread::ThreadId>>);

impl tilepdb::Heuristic for Witness {
    fn name(&self) -> &str {
        "witness"
    }

    fn estimate(&self, _: &Board, _: &Board) -> u32 {
        self.0.lock().unwrap().insert(std::thread::current().id());
        0
    }
}

#[test]
fn a_batch_of_astar_searches_holds_one_at_a_time() {
    let witness = std::sync::Arc::new(Witness(Default::default()));
    let settings = Solver::builder().custom_heuristic(witness.clone()).threads(4);
    let solver = settings.algorithm(tilepdb::Algorithm::AStar).open().unwrap();
    let board = Board::new("2x3".parse().unwrap(), [4, 5, 0, 1, 2, 3]).unwrap();
    let solutions = solver.solve_batch(&vec![board; 500]).unwrap();
    assert!(solutions.iter().all(|solution| solution.length() == Some(21)));
    assert_eq!(witness.0.lock().unwrap().len(), 1);
}
