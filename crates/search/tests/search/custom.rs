//! A user's own heuristic.

use crate::common::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use tilepdb_puzzle::{Board, Goal};
use tilepdb_search::heuristic::{Heuristic, OwnHeuristic};
use tilepdb_search::{Engine, SearchError};

struct Own<F>(F);

impl<F: Fn(&Board, &Board) -> u32 + Send + Sync> Heuristic for Own<F> {
    fn name(&self) -> &str {
        "mine"
    }

    fn estimate(&self, board: &Board, goal: &Board) -> u32 {
        self.0(board, goal)
    }

    fn is_admissible(&self) -> bool {
        true
    }
}

fn own(
    goal: &Board,
    estimate: impl Fn(&Board, &Board) -> u32 + Send + Sync + 'static,
) -> Result<Searcher, SearchError> {
    let own = OwnHeuristic::new(Arc::new(Own(estimate)));
    Searcher::new(Engine::new(goal.clone(), plan("none", goal), Some(own)))
}

/// A custom heuristic is asked afresh at every node, so this also checks every incremental update.
#[test]
fn a_built_in_heuristic_asked_afresh_searches_the_same_nodes() {
    let names = heuristics(&goal_at("2x4", 0));
    for goal in [goal("3x3", Goal::Snail), goal_at("2x4", 7), goal_at("5x3", 4), goal_at("3x7", 9)]
    {
        // Linear conflict is worked out in another way on 3x7, and walking distance not at all.
        let applies = |name: &str| goal.size().cells() <= 16 || !name.contains("walking");
        for (name, _) in names.iter().filter(|(name, _)| !name.contains("dual") && applies(name)) {
            let built_in = Arc::new(searcher(name, &goal));
            let asked = built_in.clone();
            let custom = own(&goal, move |b, goal| asked.estimate(&problem(b, goal)).unwrap());
            let custom = custom.unwrap();
            let moves = if ["none", "misplaced"].contains(&name.as_str()) { 10 } else { 26 };
            for (seed, algorithm) in (0..4).flat_map(|seed| ALGORITHMS.map(|a| (seed, a))) {
                let problem = walk(&goal, if algorithm == "bfs" { 8 } else { moves }, seed);
                let solve = |s| run(algorithm, s, &problem, &Caller::default());
                assert_eq!(solve(&custom).unwrap(), solve(&built_in).unwrap(), "{name}");
            }
        }
    }
}

#[test]
fn a_wildly_inconsistent_heuristic_still_gives_optimal_lengths() {
    let (goal, states) = &SPACES[4];
    let exact = searcher("tiles=1-7", goal);
    let custom = own(goal, move |board, goal| {
        let forgets = board.tiles()[0] % 3 == board.tiles()[5] % 3;
        if forgets { 0 } else { exact.estimate(&problem(board, goal)).unwrap() }
    });
    let custom = custom.unwrap();
    for state in sample(states, 100, 2) {
        for algorithm in ["textbook", "ida", "astar"] {
            let outcome = run(algorithm, &custom, &state.problem, &Caller::default());
            assert_optimal(&outcome.unwrap(), &state.problem, state.distance, algorithm);
        }
    }
}

#[test]
fn an_overestimate_that_is_noticed_is_an_error() {
    let goal = goal("3x3", Goal::Last);
    let start = walk(&goal, 10, 3);
    let error = own(&goal, |_, _| 1).err().unwrap().to_string();
    assert!(
        error.contains("\"mine\" is not admissible: it gives 1 for 1 2 3/4 5 6/7 8 0"),
        "{error}"
    );
    for (value, spares_the_start) in [(u32::MAX, false), (u32::MAX, true), (40, false), (5, true)] {
        let spared = start.clone();
        let custom = own(&goal, move |board, goal| {
            let spared = board == goal || spares_the_start && problem(board, goal) == spared;
            if spared { 0 } else { value }
        });
        let custom = custom.unwrap();
        assert_eq!(custom.estimate(&start).is_err(), value == u32::MAX && !spares_the_start);
        for algorithm in ALGORITHMS {
            let error = run(algorithm, &custom, &start, &Caller::default());
            assert!(error.unwrap_err().to_string().contains("not admissible"), "{algorithm}");
        }
    }
}

#[test]
fn an_absurd_value_late_in_a_long_search_is_an_error() {
    let (problem, goal) = korf_1();
    let calls = AtomicU64::new(0);
    let absurd = move |_: &Board, _: &Board| match calls.fetch_add(1, Ordering::Relaxed) {
        1_500_000 => u32::MAX,
        _ => 0,
    };
    let outcome = run("ida", &own(&goal, absurd).unwrap(), &problem, &Caller::default());
    assert!(outcome.unwrap_err().to_string().contains("4294967295"));
}
