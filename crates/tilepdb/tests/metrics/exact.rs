//! Each heuristic and each search, on the boards whose whole spaces are known.

use crate::*;
use tilepdb::{Error, Status};

/// Those that the metric accepts, from strong to weak.
fn heuristics(metric: Metric) -> Vec<&'static str> {
    let own = match metric {
        Metric::Heavy => ["tiles=1,2/3-5", "max(tiles=2,4:no-reflect tiles=1,3,5 linear-conflict)"],
        _ => ["max(classes=1,3/2 classes=4,5/1 manhattan)", "walking-distance"],
    };
    let classes = ["classes=1,2/3,5/4", "classes=1,4/2,3:no-reflect"];
    let plain = ["linear-conflict", "manhattan", "misplaced", "none"];
    ["auto"].into_iter().chain(own).chain(classes).chain(plain).collect()
}

#[track_caller]
fn assert_shortest(space: &Space, solver: &Solver, boards: &[Board]) {
    for (board, solution) in boards.iter().zip(solver.solve_batch(boards).unwrap()) {
        let (truth, moves) = (space.distances[board], solution.moves.as_ref().unwrap());
        let what = (board, &space.goal, &solution);
        assert_eq!(tilepdb::apply_moves(board, moves).as_ref(), Ok(&space.goal), "{what:?}");
        assert_eq!(length(board, moves, space.metric), truth, "{what:?}");
        let claims = (solution.status, solution.length(), solution.lower_bound, solution.metric);
        assert_eq!(claims, (Status::Optimal, Some(truth), Some(truth), space.metric), "{what:?}");
    }
}

#[track_caller]
fn assert_admissible(space: &Space, solver: &Solver, boards: &[Board]) {
    for board in boards {
        let h = solver.estimate(board).unwrap().unwrap();
        assert!(h <= space.distances[board], "{h} for {board} in {} by {solver:?}", space.metric);
    }
}

#[test]
fn every_heuristic_gives_the_true_lengths() {
    for space in SPACES.iter() {
        let is_tiny = space.boards.len() < 1000;
        for name in heuristics(space.metric) {
            let solver = space.settings().heuristic(name).open().unwrap();
            assert_admissible(space, &solver, &space.sample(500));
            if is_tiny || !["none", "misplaced"].contains(&name) {
                let boards = if is_tiny { space.boards.clone() } else { space.sample(6) };
                assert_shortest(space, &solver, &boards);
            }
        }
    }
}

#[test]
#[ignore = "is slow"]
fn every_board_is_bounded_by_every_heuristic_and_solved_by_auto() {
    for space in SPACES.iter() {
        assert_shortest(space, &space.settings().open().unwrap(), &space.boards);
        for name in heuristics(space.metric) {
            assert_admissible(
                space,
                &space.settings().heuristic(name).open().unwrap(),
                &space.boards,
            );
        }
    }
}

#[test]
fn every_optimal_search_gives_the_true_lengths() {
    for space in SPACES.iter().filter(|space| space.goal.size().cells() < 9) {
        let only_here = if space.metric == Metric::Heavy { "bae" } else { "bfs" };
        for search in ["ida:textbook", "ida:weight=1", "astar", "anytime", "fast", only_here] {
            let names: &[_] = match search {
                "fast" | "bfs" => &["auto"],
                "bae" => &["linear-conflict", "manhattan"],
                _ => &["auto", "classes=1,2/3,5/4"],
            };
            for name in names {
                let solver = space.settings().heuristic(name).search(search).open().unwrap();
                assert_shortest(space, &solver, &space.sample(8));
            }
        }
    }
}

#[test]
fn a_weight_keeps_its_promise() {
    for space in spaces_of(8) {
        for search in ["ida:weight=1.5", "astar:weight=1.5"] {
            let solver =
                space.settings().heuristic("classes=1,2/3,5/4").search(search).open().unwrap();
            for board in space.sample(10) {
                let solution = solver.solve(&board).unwrap();
                let (found, bound) = (solution.length().unwrap(), solution.lower_bound.unwrap());
                assert_eq!(found, length(&board, &solution.moves.unwrap(), space.metric));
                assert!(bound <= space.distances[&board] && 2 * found <= 3 * bound, "{board}");
            }
        }
    }
}

#[test]
fn classes_serve_single_tile_moves_too() {
    let space = Space::new(GOALS[3], Metric::SingleTile);
    let exact = space.settings().heuristic("classes=1/2/3/4/5/6").open().unwrap();
    assert!(space.boards.iter().all(|it| exact.estimate(it) == Ok(Some(space.distances[it]))));
    let fringe = space.settings().heuristic("classes=1/4/5").open().unwrap();
    assert_admissible(&space, &fringe, &space.boards);
    assert_shortest(&space, &fringe, &space.sample(40));
}

#[test]
fn what_a_metric_cannot_use_is_refused_with_the_reason() {
    let refusals = [
        (Metric::MultiTile, "tiles=1-4/5-8", "ida", "can shift tiles of several"),
        (Metric::MultiTile, "manhattan", "bae", "may meet within a move"),
        (Metric::MultiTile, "classes=1-4:compressed", "ida", "whole 4x4 boards"),
        (Metric::Heavy, "tiles=1-4:classic", "ida", "leave out :classic"),
        (Metric::Heavy, "walking-distance", "ida", "heavy"),
        (Metric::Heavy, "none", "bfs", "equal cost"),
        (Metric::Heavy, "tiles=1-4", "bae", "the way back"),
        (Metric::Heavy, "manhattan", "beam:width=10", "use anytime"),
    ];
    for (metric, name, search, reason) in refusals {
        let solver =
            settings(&board(GOALS[6]), metric).heuristic(name).search(search).open().unwrap();
        let refusal = solver.solve(&board("8 6 7/2 5 4/3 0 1"));
        assert!(
            matches!(&refusal, Err(Error::Unsupported(why)) if why.contains(reason)),
            "{refusal:?}"
        );
    }
}
