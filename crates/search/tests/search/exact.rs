//! Lengths against plain breadth-first search, and against a search that shares no loop.

use crate::common::*;
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::truth::boards_by_distance;
use tilepdb_puzzle::{Board, Goal, Problem};

fn check_every_board(heuristic: &str, goal: &Board) -> usize {
    let search = searcher(heuristic, goal);
    let levels = boards_by_distance(goal);
    for (distance, board) in
        levels.iter().enumerate().flat_map(|(d, b)| b.iter().map(move |b| (d, b)))
    {
        let problem = Problem::new(board, goal).unwrap();
        let outcome = run("ida", &search, &problem, &Caller::default()).unwrap();
        let moves = outcome.moves.unwrap();
        assert_eq!(
            (moves.len(), outcome.lower_bound.unwrap() as usize),
            (distance, distance),
            "{board}"
        );
        assert!(problem.is_solved_by(&moves), "{board}");
    }
    levels.iter().map(Vec::len).sum()
}

#[test]
fn every_3x3_board_matches_breadth_first_search() {
    assert_eq!(check_every_board("auto", &goal("3x3", Goal::Last)), 181_440);
    assert_eq!(check_every_board("tiles=1-4/5-8", &goal("3x3", Goal::First)), 181_440);
}

#[test]
fn every_2x3_and_2x4_board_matches_breadth_first_search() {
    for named in [Goal::Last, Goal::First, Goal::Snail] {
        for size in ["2x3", "3x2"] {
            for heuristic in ["auto", "tiles=1,2/3-5", "tiles=1/2/3/4/5"] {
                assert_eq!(check_every_board(heuristic, &goal(size, named.clone())), 360);
            }
        }
        for heuristic in ["auto", "max(tiles=1-3/4-7 tiles=1,5/2,3,4,6,7 tiles=1-6/7)"] {
            assert_eq!(check_every_board(heuristic, &goal("2x4", named.clone())), 20_160);
        }
    }
}

#[test]
fn residual_tables_match_breadth_first_search() {
    assert_eq!(check_every_board("tiles=1-4/5-8:residual", &goal("3x3", Goal::Last)), 181_440);
    for blank in [0, 1, 6] {
        for heuristic in ["tiles=1-3/4-7:residual", "tiles=1,2/3,4/5,6:residual", "auto:residual"] {
            assert_eq!(check_every_board(heuristic, &goal_at("2x4", blank)), 20_160);
        }
    }
}

#[test]
#[ignore = "is slow"]
fn residual_tables_match_breadth_first_search_on_every_3x3_and_2x5_board() {
    for blank in [0, 1, 4] {
        for partition in ["1-4/5-8", "1,5,8/2,3,7/4,6", "1,2/3,4/5,6/7,8", "1-6"] {
            let heuristic = format!("tiles={partition}:residual");
            assert_eq!(check_every_board(&heuristic, &goal_at("3x3", blank)), 181_440);
        }
    }
    for (blank, partition) in
        [(9, "1,2,6,7/3-5,8,9"), (0, "1,5,6/2,3,7/4,8,9"), (2, "1,2,5-7/3,4,8,9")]
    {
        let heuristic = format!("tiles={partition}:residual");
        assert_eq!(check_every_board(&heuristic, &goal_at("2x5", blank)), 1_814_400);
    }
}

#[test]
fn residual_tables_save_nodes_and_lose_no_solution() {
    let goal = goal("4x4", Goal::First);
    let searchers = ["5-5-5", "5-5-5:residual"].map(|name| searcher(name, &goal));
    for search in ["ida", "textbook"] {
        let mut nodes = [0, 0];
        for seed in 0..30 {
            let (problem, all) =
                (walk(&goal, 60, seed), Caller { solutions: Some(1000), ..Caller::default() });
            let [plain, residual] =
                searchers.each_ref().map(|it| run(search, it, &problem, &all).unwrap());
            assert_eq!((plain.h, &plain.solutions), (residual.h, &residual.solutions));
            nodes = [nodes[0] + plain.generated, nodes[1] + residual.generated];
        }
        assert!(10 * nodes[1] < 9 * nodes[0], "{search}: {nodes:?}");
    }
}

fn check_against_textbook(heuristic: &str, goal: &Board, walk: u64, boards: u64) {
    let search = searcher(heuristic, goal);
    let textbook = searcher("linear-conflict", goal);
    for number in 0..boards {
        let board = Rng::new(5, number).walk(goal, walk + number % 2).unwrap();
        let problem = Problem::new(&board, goal).unwrap();
        let moves = run("ida", &search, &problem, &Caller::default()).unwrap().moves.unwrap();
        let expected =
            textbook.textbook(&problem, &Caller::default()).unwrap().lower_bound.unwrap();
        assert!(problem.is_solved_by(&moves), "{board}");
        assert_eq!(moves.len(), expected as usize, "{board} to {goal}");
    }
}

#[test]
fn larger_boards_match_the_textbook_search() {
    check_against_textbook("auto", &goal("3x4", Goal::Snail), 60, 100);
    check_against_textbook("auto", &goal("6x2", Goal::Last), 40, 100);
    check_against_textbook("max(5-5-5 6-6-3)", &goal("4x4", Goal::Last), 40, 100);
    let fours = "tiles=1-4/5-8/9-12/13-16/17-20/21-24/25-28/29-31";
    check_against_textbook(fours, &goal("4x8", Goal::Last), 30, 50);
}

#[test]
fn searching_from_both_ends_matches_the_textbook_search() {
    check_against_textbook("two-way", &goal("5x5", Goal::Last), 44, 200);
    check_against_textbook("two-way", &goal("4x5", Goal::Last), 44, 100);
}

/// The board and the goal change places, so each direction of one search is the other direction of
/// the other. Where the backward direction wins, one search is the other's forward search, undone.
#[test]
fn a_5x5_board_that_the_backward_direction_wins() {
    let goal = goal("5x5", Goal::First);
    let (two_way, one_way) = (searcher("two-way", &goal), searcher("6-6-6-6", &goal));
    let control = nodes(3_000_000);
    let boards = (0..2000).filter_map(|number| Rng::new(6, number).walk(&goal, 90));
    let mut backward_wins = 0;
    for board in boards.filter(|board| board.blank() == goal.blank()).take(20) {
        let problem = problem(&board, &goal);
        let outcome = run("ida", &two_way, &problem, &control).unwrap();
        let [forward, backward] = [problem.clone(), problem.reversed()]
            .map(|problem| run("ida", &one_way, &problem, &control).unwrap());
        let (Some(moves), Some(expected)) = (&outcome.moves, &forward.moves) else { continue };
        assert_optimal(&outcome, &problem, expected.len() as u32, "two-way");
        let undone = backward.moves.map(tilepdb_puzzle::undone);
        backward_wins += usize::from(moves != expected && Some(moves) == undone.as_ref());
    }
    assert!(backward_wins > 0);
}

/// Each pair has the same values, and its two sides run on different kernels.
#[test]
fn equal_heuristics_give_the_same_moves_and_counts() {
    let goal = goal("4x4", Goal::First);
    let mut pairs = vec![["6-6-3".to_owned(), "max(6-6-3 manhattan)".to_owned()]];
    for seed in 0..6 {
        // A random partition, and the same with a lone tile left to count its Manhattan distance.
        let board = Rng::new(seed, 9).uniform(&goal);
        let tiles =
            Vec::from_iter(board.tiles().iter().filter(|&&tile| tile != 0).map(u32::to_string));
        let patterns =
            Vec::from_iter(tiles[1..].chunks(5).map(|pattern| pattern.join(","))).join("/");
        pairs.push([format!("tiles={patterns}/{}", tiles[0]), format!("tiles={patterns}")]);
    }
    let (control, mut was_split) = (nodes(600_000), false);
    for names in pairs {
        let searchers = names.each_ref().map(|name| searcher(name, &goal));
        for problem in (0..10).map(|seed| walk(&goal, 30 + 5 * seed, seed)) {
            let [one, other] =
                searchers.each_ref().map(|it| run("ida", it, &problem, &control).unwrap());
            assert_eq!(
                (&one.moves, &one.iterations),
                (&other.moves, &other.iterations),
                "{names:?}"
            );
            was_split |= one.split.is_some();
        }
    }
    assert!(was_split);
}

#[test]
fn node_count_signature() {
    let all = (0..20).map(|number| solve(&random_problem(number), &Caller::default()));
    let sums = all.fold((0, 0), |sums, it| (sums.0 + it.generated, sums.1 + it.expanded));
    assert_eq!(sums, (6_368_659, 2_852_378), "the search has changed");
}
