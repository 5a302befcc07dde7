//! BAE* and weighted A*, against breadth-first search.

use crate::common::*;
use tilepdb_puzzle::Board;
use tilepdb_search::{Search, Stop};

fn keep_their_promises(
    name: &str,
    goal: &Board,
    states: &mut dyn Iterator<Item = &State>,
    is_consistent: bool,
) {
    let (searcher, control) = (searcher(name, goal), &Caller::default());
    for (&State { ref problem, distance, .. }, weight) in
        states.zip([1.5, 1.1, 3.0, 1000.0].into_iter().cycle())
    {
        if is_consistent {
            assert_optimal(
                &searcher.solve(Search::Bae, problem, control).unwrap(),
                problem,
                distance,
                name,
            );
        }
        let found = searcher.solve(Search::AStar { weight, batch: 1 }, problem, control).unwrap();
        let (moves, lower_bound) = (found.moves.unwrap(), found.lower_bound.unwrap());
        assert!(problem.is_solved_by(&moves) && lower_bound <= distance, "{name}: {problem:?}");
        assert!(moves.len() as f64 <= weight * f64::from(lower_bound), "{name}: {problem:?}");
    }
}

#[test]
fn they_keep_their_promises_under_every_heuristic() {
    for (goal, states) in SPACES.iter() {
        for (name, is_consistent) in heuristics(goal) {
            keep_their_promises(
                &name,
                goal,
                &mut sample(states, 24, 5).chain(&states[..9]),
                is_consistent,
            );
        }
    }
}

#[test]
#[ignore = "is slow"]
fn they_keep_their_promises_on_every_3x3_board() {
    std::thread::scope(|scope| {
        for (goal, states) in &SPACES[..3] {
            scope.spawn(|| keep_their_promises("tiles=1-4/5-8", goal, &mut states.iter(), true));
        }
    });
}

#[test]
fn bae_at_a_limit_has_a_true_bound_and_keeps_within_its_memory() {
    let (problem, goal) = korf_1();
    let outcome =
        searcher("manhattan", &goal).solve(Search::Bae, &problem, &memory(2_000_000)).unwrap();
    assert_eq!((outcome.stop, outcome.moves), (Some(Stop::Memory), None));
    assert!((43..=57).contains(&outcome.lower_bound.unwrap()));
    assert!((1_900_000..=2_000_000).contains(&outcome.peak_bytes.unwrap()));
}
