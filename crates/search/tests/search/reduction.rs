//! Placing rows and columns, replayed on many shapes and goals.

use crate::common::*;
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Goal, Move, Problem};
use tilepdb_search::suboptimal;

fn solve(problem: &Problem, max_cells: usize) -> Vec<Move> {
    let reduction = suboptimal::reduce(problem, max_cells).unwrap();
    let (rest, size) = (&reduction.rest, reduction.rest.size());
    assert!(size.cells() <= max_cells.max(4) && size.rows().max(size.columns()) <= 4, "{size}");
    let searcher = searcher("linear-conflict", &goal_at(&size.to_string(), rest.blank_home()));
    let ending = searcher.textbook(rest, &Caller::default()).unwrap().moves.unwrap();
    let moves = reduction.finish(&ending);
    assert!(problem.is_solved_by(&moves), "{problem:?}");
    assert!(moves.windows(2).all(|pair| pair[0] != pair[1].opposite()));
    moves
}

#[test]
fn every_shape_is_solved_for_every_cell_of_the_blank() {
    for (rows, columns) in (1..=7).flat_map(|r| (1..=7).map(move |c| (r, c))).skip(1) {
        for blank in 0..rows * columns {
            let goal = goal_at(&format!("{rows}x{columns}"), blank);
            for (seed, max_cells) in (0..12).zip([0, 6, 9].into_iter().cycle()) {
                solve(&problem(&Rng::new(seed, 0).uniform(&goal), &goal), max_cells);
            }
            assert_eq!(solve(&problem(&goal, &goal), 4), []);
        }
    }
}

#[test]
fn every_board_of_3x3_and_2x4_is_solved() {
    for (_, states) in &SPACES[2..] {
        for state in states {
            assert!(solve(&state.problem, 4).len() >= state.distance as usize);
        }
    }
}

#[test]
fn large_boards_get_solutions_of_a_fair_length() {
    for (size, count) in [("10x10", 100), ("32x32", 3), ("3x32", 10), ("32x2", 10), ("1x32", 10)] {
        for goal in [Goal::Last, Goal::First, Goal::Snail].map(|kind| goal(size, kind)) {
            let manhattan = searcher("manhattan", &goal);
            for seed in 0..count {
                let problem = problem(&Rng::new(seed, 1).uniform(&goal), &goal);
                let least = manhattan.estimate(&problem).unwrap() as usize;
                assert!(solve(&problem, 9).len() <= 6 * least, "{size}");
            }
        }
    }
}

#[test]
fn a_small_board_is_left_whole_and_a_hopeless_one_is_refused() {
    let (korf, _) = korf_1();
    let reduction = suboptimal::reduce(&korf, 16).unwrap();
    assert_eq!((reduction.moves.len(), &reduction.rest), (0, &korf));
    let unsolvable = problem(&board("2x3", "1 2 3/5 4 0"), &goal("2x3", Goal::Last));
    assert!(suboptimal::reduce(&unsolvable, 4).is_err());
    let wide = goal("2x33", Goal::Last);
    assert!(suboptimal::reduce(&problem(&wide, &wide), 4).is_err());
}

#[test]
fn a_large_board_leaves_the_blanks_home_in_a_corner() {
    for blank in 0..64 {
        let goal = goal_at("8x8", blank);
        let rest = suboptimal::reduce(&walk(&goal, 200, 1), 16).unwrap().rest;
        assert!(rest.size().cells() == 16 && [0, 3, 12, 15].contains(&rest.blank_home()));
    }
}
