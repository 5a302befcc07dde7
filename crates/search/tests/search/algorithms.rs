//! Every algorithm, with every heuristic, against the true distances.

use crate::common::*;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use tilepdb_puzzle::Goal;
use tilepdb_search::Search;

#[test]
fn every_algorithm_is_optimal_with_every_heuristic() {
    for (goal, states) in SPACES.iter() {
        for (seed, (name, _)) in (0..).zip(heuristics(goal)) {
            let searcher = searcher(&name, goal);
            let weak = ["none", "misplaced"].contains(&name.as_str());
            for algorithm in ALGORITHMS {
                // Blind search is kept to the nearer boards, and breadth-first search is all alike.
                let (count, within) = match (algorithm, weak) {
                    ("bfs", _) => (3, u32::MAX),
                    (_, true) => (60, 18),
                    (_, false) => (200, u32::MAX),
                };
                let near = &states[..states.partition_point(|state| state.distance <= within)];
                for state in sample(near, count, seed) {
                    let control = Caller::default();
                    let outcome = run(algorithm, &searcher, &state.problem, &control);
                    let outcome = outcome.unwrap();
                    let what = format!("{algorithm} with {name}");
                    assert_optimal(&outcome, &state.problem, state.distance, &what);
                    assert_eq!(outcome.h.unwrap(), searcher.estimate(&state.problem).unwrap());
                }
            }
        }
    }
}

#[test]
fn the_smallest_boards_and_single_lines_are_solved() {
    for (size, cells) in [("1x2", 2), ("2x1", 2), ("1x5", 5), ("32x1", 32), ("2x2", 4), ("3x2", 6)]
    {
        for blank in [0, cells / 2, cells - 1] {
            let goal = goal_at(size, blank);
            let states = space(&goal);
            for name in ["none", "misplaced", "linear-conflict", "walking-distance", "tiles=1"] {
                let searcher = searcher(name, &goal);
                for (state, algorithm) in states.iter().flat_map(|s| ALGORITHMS.map(|a| (s, a))) {
                    let control = Caller::default();
                    let outcome = run(algorithm, &searcher, &state.problem, &control);
                    let (outcome, what) = (outcome.unwrap(), format!("{algorithm} with {name}"));
                    assert_optimal(&outcome, &state.problem, state.distance, &what);
                    assert_eq!(outcome.generated == 1, state.distance == 0, "{what}");
                }
            }
        }
    }
}

#[test]
fn the_algorithms_agree_on_larger_boards() {
    for (size, name, moves) in [
        ("3x5", "walking-distance", 34),
        ("6x2", "walking-distance", 30),
        ("6x6", "tiles=1,2,7/29,30,35:classic:dual", 30),
        ("32x32", "linear-conflict", 24),
        ("2x32", "linear-conflict", 24),
    ] {
        let goal = goal(size, Goal::Snail);
        let searcher = searcher(name, &goal);
        let manhattan = crate::common::searcher("manhattan", &goal);
        for problem in (0..10).map(|seed| walk(&goal, moves, seed)) {
            let length =
                manhattan.textbook(&problem, &Caller::default()).unwrap().lower_bound.unwrap();
            for algorithm in ["textbook", "ida", "astar"] {
                let outcome = run(algorithm, &searcher, &problem, &Caller::default());
                assert_optimal(&outcome.unwrap(), &problem, length, algorithm);
            }
        }
    }
}

/// The length that A* finds if it never reopens a closed node, with the real one's tie-breaking.
fn without_reopening(states: &[State], h: &[u32], start: usize) -> u32 {
    let mut open = BinaryHeap::from([(Reverse((h[start], h[start])), 0, start)]);
    let (mut best, mut closed, mut clock) = (HashMap::from([(start, 0)]), HashSet::new(), 0);
    while let Some((_, _, node)) = open.pop() {
        let g = best[&node];
        if states[node].distance == 0 {
            return g;
        }
        if closed.insert(node) {
            for &(_, next) in &states[node].neighbours {
                if !closed.contains(&next) && best.get(&next).is_none_or(|&known| g + 1 < known) {
                    clock += 1;
                    best.insert(next, g + 1);
                    open.push((Reverse((g + 1 + h[next], h[next])), clock, next));
                }
            }
        }
    }
    unreachable!("the goal is in the space")
}

#[test]
fn astar_is_right_where_it_would_be_wrong_without_reopening() {
    let (goal, states) = &SPACES[0];
    let searcher = searcher("tiles=1-4/5-8:classic:no-reflect", goal);
    let h = Vec::from_iter(states.iter().map(|state| searcher.estimate(&state.problem).unwrap()));
    let wrong = |&start: &usize| without_reopening(states, &h, start) > states[start].distance;
    let traps = Vec::from_iter((0..states.len()).filter(wrong).take(20));
    for state in traps.iter().map(|&start| &states[start]) {
        let outcome = run("astar", &searcher, &state.problem, &Caller::default()).unwrap();
        assert_optimal(&outcome, &state.problem, state.distance, "astar");
    }
    let first = &states[traps[0]];
    assert_eq!((first.board.to_string().as_str(), first.distance), ("5 1 3/4 0 8/7 6 2", 14));
}

#[test]
fn weights_keep_their_promise_on_all_of_2x4() {
    let (goal, states) = &SPACES[3];
    let mut longer = 0;
    for (name, every) in [("tiles=1-4/5-7", 1), ("manhattan", 37), ("tiles=1-4:classic:dual", 37)] {
        let searcher = searcher(name, goal);
        for weight in [1.05, 1.1, 1.25, 1.5, 2.0, 3.0] {
            for State { problem, distance, .. } in states.iter().step_by(every) {
                let outcome = searcher.solve(Search::Weighted(weight), problem, &Caller::default());
                let outcome = outcome.unwrap();
                let (moves, lower_bound) = (outcome.moves.unwrap(), outcome.lower_bound.unwrap());
                assert!(problem.is_solved_by(&moves));
                assert!(
                    outcome.h.unwrap() <= lower_bound && lower_bound <= *distance,
                    "{problem:?}"
                );
                assert!(moves.len() as f64 <= weight * f64::from(lower_bound), "{problem:?}");
                longer += usize::from(moves.len() > *distance as usize);
            }
        }
    }
    assert!(longer > 0, "the weights have an effect");
}

#[test]
fn a_weight_is_from_1_to_1000_and_runs_as_named() {
    let (goal, states) = &SPACES[3];
    let searcher = searcher("manhattan", goal);
    let problem = &states[states.len() - 1].problem;
    let solve = |weight| searcher.solve(Search::Weighted(weight), problem, &Caller::default());
    for weight in [0.99, -2.0, 1001.0, f64::NAN, f64::INFINITY] {
        assert!(solve(weight).unwrap_err().to_string().contains("from 1 to 1000"));
    }
    for weight in [8, 50, 1000] {
        let outcome = solve(weight.into()).unwrap();
        assert_eq!(outcome.iterations[0].bound, weight * problem.round_up(outcome.h.unwrap()));
        assert!(problem.is_solved_by(&outcome.moves.unwrap()));
    }
}

#[test]
fn the_textbook_generates_what_korf_published() {
    let goal = goal("4x4", Goal::First);
    let searcher = searcher("manhattan", &goal);
    for (tiles, length, generated) in [
        ("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", 45, 546_344),
        ("0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15", 42, 540_860),
    ] {
        let problem = problem(&board("4x4", tiles), &goal);
        let outcome = searcher.textbook(&problem, &Caller::default()).unwrap();
        assert_optimal(&outcome, &problem, length, tiles);
        assert_eq!(outcome.generated, generated);
    }
}

/// Shows any change to a search or a heuristic. Those of the textbook must never change.
#[test]
fn node_count_signature() {
    let goal = goal("4x4", Goal::First);
    let mut signature = String::new();
    for (name, moves) in [
        ("none", 12),
        ("misplaced", 22),
        ("manhattan", 44),
        ("linear-conflict", 44),
        ("walking-distance", 44),
        ("5-5-5", 60),
        ("5-5-5:classic", 60),
        ("5-5-5:classic:dual", 60),
    ] {
        let searcher = searcher(name, &goal);
        signature += name;
        for algorithm in ["textbook", "ida", "astar"] {
            let counts = |seed| {
                let (problem, control) = (walk(&goal, moves, seed), Caller::default());
                run(algorithm, &searcher, &problem, &control).unwrap()
            };
            let total =
                (0..5).map(counts).fold((0, 0), |a, b| (a.0 + b.generated, a.1 + b.expanded));
            signature += &format!(" {}/{}", total.0, total.1);
        }
        signature += "\n";
    }
    let expected = "\
none 291970/137100 121725/51616 160269/75723
misplaced 80097/37632 30274/12450 30973/14557
manhattan 466338/225262 378686/159977 270436/131414
linear-conflict 112347/54388 88957/37461 65401/31710
walking-distance 203122/92374 161419/62724 110805/51274
5-5-5 29509/14004 10995/4768 9239/4369
5-5-5:classic 51519/24739 18090/7953 15585/7475
5-5-5:classic:dual 42424/20904 18191/7863 14291/6758
";
    assert_eq!(signature, expected, "\n{signature}");
}
