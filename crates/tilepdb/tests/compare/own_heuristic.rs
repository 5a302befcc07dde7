//! What a heuristic of one's own may prove, and an assumed goal.

use std::sync::Arc;
use tilepdb::{Board, Comparison, Error, Goal, Heuristic, RandomBoards, Solver, Status};

/// Some multiple of the Manhattan distance. It says nothing about its admissibility.
struct Undeclared(Solver, u32);

impl Heuristic for Undeclared {
    fn name(&self) -> &str {
        "manhattan"
    }

    fn estimate(&self, board: &Board, _: &Board) -> u32 {
        self.0.estimate(board).unwrap().unwrap() * self.1
    }
}

/// It is exact for boards one move from the goal, and far too high for those two moves away.
struct Declared(Undeclared);

impl Heuristic for Declared {
    fn name(&self) -> &str {
        "declared"
    }

    fn estimate(&self, board: &Board, goal: &Board) -> u32 {
        Some(self.0.estimate(board, goal)).filter(|&h| h != 2).unwrap_or(4)
    }

    fn is_admissible(&self) -> bool {
        true
    }
}

fn manhattan(factor: u32) -> Undeclared {
    Undeclared(Solver::builder().heuristic("manhattan").open().unwrap(), factor)
}

#[test]
fn an_undeclared_heuristic_proves_nothing() {
    let solver = Solver::builder().custom_heuristic(Arc::new(manhattan(2))).open().unwrap();
    let solutions = solver.solve_batch(&crate::boards(20)).unwrap();
    assert!(solutions.iter().all(|it| it.status == Status::Solved && it.lower_bound <= Some(1)));
}

#[test]
fn a_star_is_the_same_search_under_a_function() {
    for search in ["astar", "astar:weight=5", "astar:batch=16", "astar:weight=1.5:batch=128"] {
        let settings = Solver::builder().search(search);
        let own = settings.clone().custom_heuristic(Arc::new(manhattan(1))).open().unwrap();
        let named = settings.heuristic("manhattan").open().unwrap();
        for board in crate::boards(8) {
            let [own, named] = [&own, &named].map(|solver| solver.solve(&board).unwrap());
            assert_eq!(
                (own.moves, own.generated, &own.search[..]),
                (named.moves, named.generated, search)
            );
        }
    }
}

#[test]
fn a_star_in_batches_stays_optimal() {
    let [plain, batched] = ["ida", "astar:batch=100"]
        .map(|it| Solver::builder().heuristic("manhattan").search(it).open().unwrap());
    for board in crate::boards(40) {
        let solution = batched.solve(&board).unwrap();
        assert_eq!(
            (solution.status, solution.length()),
            (Status::Optimal, plain.solve(&board).unwrap().length())
        );
    }
}

#[test]
fn a_solver_that_has_caught_an_overestimate_calls_nothing_optimal_again() {
    let solver =
        Solver::builder().custom_heuristic(Arc::new(Declared(manhattan(1)))).open().unwrap();
    let [near, far] = [[1, 2, 3, 4, 0, 5], [1, 2, 3, 0, 4, 5]]
        .map(|it| Board::new("2x3".parse().unwrap(), it).unwrap());
    assert_eq!(solver.solve(&near).unwrap().status, Status::Optimal);
    let caught = solver.solve(&far).unwrap_err();
    assert!(caught.to_string().contains("not admissible"));
    assert_eq!(solver.solve(&near), Err(caught.clone()));
    assert_eq!(solver.check_heuristic(), Err(caught));
}

#[test]
fn a_batch_that_contradicts_the_assumed_goal_is_refused() {
    let random = RandomBoards::new("4x4".parse().unwrap(), &Goal::First, 1).unwrap();
    let boards = Vec::from_iter((0..4).map(|number| random.uniform(number)));
    let settings = Solver::builder().heuristic("manhattan");
    let [assumed, stated] =
        [settings.clone(), settings.goal(Goal::Last)].map(|it| it.open().unwrap());
    assert!(
        matches!(assumed.solve_batch(&boards), Err(Error::Input(why)) if why.contains("first"))
    );
    assert!(Comparison::new(boards.clone()).add(&assumed).is_err());
    assert!(stated.solve_batch(&boards).unwrap().iter().all(|it| it.status == Status::Unsolvable));
}
