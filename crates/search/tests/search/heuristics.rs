//! The heuristics' values.

use crate::common::*;
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Board, Goal, distance};

#[test]
fn all_are_admissible_and_consistent_where_they_claim_it() {
    let mut inconsistent = std::collections::BTreeSet::new();
    for (goal, states) in SPACES.iter() {
        for (number, (name, consistent)) in heuristics(goal).into_iter().enumerate() {
            let searcher = searcher(&name, goal);
            let values = states.iter().map(|state| searcher.estimate(&state.problem).unwrap());
            let values = Vec::from_iter(values);
            for (state, &h) in states.iter().zip(&values) {
                assert!(h <= state.distance, "{name} gives {h} for {} to {goal}", state.board);
                if state.neighbours.iter().any(|&(_, next)| h > values[next] + 1) {
                    assert!(!consistent, "{name} jumps at {} to {goal}", state.board);
                    inconsistent.insert(number);
                }
            }
        }
    }
    assert_eq!(inconsistent.len(), 4, "each that makes no claim is seen to jump");
}

#[test]
fn each_refinement_is_never_lower_and_sometimes_higher() {
    let (goal, states) = &SPACES[0];
    let classic = "tiles=1-4/5-8:classic";
    for (weak, strong) in [
        ("none", "misplaced"),
        ("misplaced", "manhattan"),
        ("manhattan", "linear-conflict"),
        ("manhattan", "walking-distance"),
        ("manhattan", "tiles=1,2,3"),
        ("tiles=1-4/5-8:classic:no-reflect", classic),
        (classic, "tiles=1-4/5-8:classic:dual"),
        (classic, "tiles=1-4/5-8"),
        ("walking-distance", "max(walking-distance linear-conflict)"),
        ("linear-conflict", "max(walking-distance linear-conflict)"),
    ] {
        let searchers = [weak, strong].map(|name| searcher(name, goal));
        let values =
            |state: &State| searchers.each_ref().map(|s| s.estimate(&state.problem).unwrap());
        let values = Vec::from_iter(sample(states, 2000, 1).map(values));
        assert!(values.iter().all(|[a, b]| a <= b), "{weak} exceeds {strong}");
        assert!(values.iter().any(|[a, b]| a < b), "{strong} never exceeds {weak}");
    }
}

#[test]
fn a_line_adds_twice_the_tiles_outside_its_longest_increasing_run() {
    // The lower rows mend the parity. In the second case that puts 7 above 4 in their column.
    for (size, tiles, added) in [
        ("3x3", "3 1 2/4 5 6/7 8 0", 2),
        ("3x3", "3 2 1/7 5 6/4 8 0", 4 + 2),
        ("3x3", "3 2 1/4 8 6/7 0 5", 4),
        ("2x5", "2 4 1 5 3/6 7 8 9 0", 4),
    ] {
        let goal = goal(size, Goal::Last);
        let problem = problem(&board(size, tiles), &goal);
        let h = |name| searcher(name, &goal).estimate(&problem).unwrap();
        assert_eq!(h("linear-conflict") - h("manhattan"), added, "{tiles}");
    }
}

/// Linear conflict straight from its definition.
fn linear_conflict(board: &Board, goal: &Board) -> usize {
    let (size, problem) = (board.size(), problem(board, goal));
    let tiles = problem.homes().iter().map(|&home| home as usize).enumerate();
    let tiles = Vec::from_iter(tiles.filter(|&(cell, _)| cell != board.blank()));
    let mut value = tiles.iter().map(|&(cell, home)| distance(size, cell, home)).sum();
    for axis in 0..2 {
        let line_of = |cell: usize| [cell / size.columns(), cell % size.columns()][axis];
        for line in 0..32 {
            let own =
                tiles.iter().filter(|&&(c, home)| line_of(c) == line && line_of(home) == line);
            let mut runs: Vec<(usize, usize)> = Vec::new();
            for &(_, home) in own {
                let before = runs.iter().filter(|run| run.0 < home).map(|run| run.1).max();
                runs.push((home, before.unwrap_or(0) + 1));
            }
            value += 2 * (runs.len() - runs.iter().map(|run| run.1).max().unwrap_or(0));
        }
    }
    value
}

#[test]
fn linear_conflict_matches_its_definition_on_every_shape() {
    for size in ["2x2", "4x4", "2x32", "32x2", "7x5", "32x32"] {
        for goal in [Goal::Last, Goal::First, Goal::Snail].map(|kind| goal(size, kind)) {
            let searcher = searcher("linear-conflict", &goal);
            for seed in 0..20 {
                let mut rng = Rng::new(seed, 0);
                for board in [rng.uniform(&goal), rng.walk(&goal, 300).unwrap()] {
                    let h = searcher.estimate(&problem(&board, &goal)).unwrap();
                    assert_eq!(h as usize, linear_conflict(&board, &goal), "{board}");
                }
            }
        }
    }
}

#[test]
fn walking_distance_reaches_its_maximum() {
    // The board turned half round: 35 each way, where Manhattan distance gives 58 in all.
    let goal = goal("4x4", Goal::Last);
    let turned = board("4x4", "0 15 14 13/12 11 10 9/8 7 6 5/4 3 2 1");
    assert_eq!(searcher("walking-distance", &goal).estimate(&problem(&turned, &goal)).unwrap(), 70);
}

#[test]
fn what_cannot_be_searched_is_refused_with_the_reason() {
    for size in ["4x5", "2x7", "5x5", "32x32"] {
        let error = try_searcher("walking-distance", &goal(size, Goal::Last)).err().unwrap();
        assert!(error.to_string().contains("millions of states"), "{error}");
    }
    let error = try_searcher("manhattan", &goal("2x33", Goal::Last)).err().unwrap();
    assert!(error.to_string().contains("up to 32x32"), "{error}");

    let (last, first) = (goal("2x3", Goal::Last), goal("2x3", Goal::First));
    let searcher = searcher("walking-distance", &last);
    for wrong in [problem(&board("2x3", "1 2 3/5 4 0"), &last), problem(&first, &first)] {
        assert!(searcher.estimate(&wrong).is_err());
        for algorithm in ALGORITHMS {
            let status = run(algorithm, &searcher, &wrong, &Default::default()).map(|it| it.status);
            assert_eq!(
                status.ok(),
                (!wrong.is_solved()).then_some(tilepdb_search::Status::Unsolvable)
            );
        }
    }
}
