//! BAE* and weighted A*, against breadth-first search.

use crate::common::*;
use std::collections::HashMap;
use tilepdb_puzzle::{Board, Goal, Problem};
use tilepdb_search::best_first::{astar, bae};
use tilepdb_search::heuristic::Plan;
use tilepdb_search::{Control, Limits, Outcome, Stop};

/// BAE* under a named heuristic.
fn both_ways(name: &str, goal: &Board) -> impl Fn(&Problem, &Control) -> Outcome + use<> {
    let back = |blank| {
        let (spec, goal) = plan(name, goal).way_back(goal, blank);
        (blank, searcher(Plan::new(&spec, &goal).unwrap().name(), &goal))
    };
    let (forward, backward) =
        (searcher(name, goal), HashMap::<_, _>::from_iter((0..goal.size().cells()).map(back)));
    move |problem, control| {
        bae([&forward.estimator, &backward[&problem.blank()].estimator], problem, control).unwrap()
    }
}

fn keep_their_promises(
    name: &str,
    goal: &Board,
    states: &mut dyn Iterator<Item = &State>,
    is_consistent: bool,
) {
    let (searcher, control) = (searcher(name, goal), &Control::default());
    let bae = is_consistent.then(|| both_ways(name, goal));
    for (&State { ref problem, distance, .. }, weight) in
        states.zip([1.5, 1.1, 3.0, 1000.0].into_iter().cycle())
    {
        bae.iter().for_each(|bae| assert_optimal(&bae(problem, control), problem, distance, name));
        let Outcome { moves, lower_bound, .. } =
            astar(&searcher.estimator, problem, (weight, 1), control).unwrap();
        let moves = moves.unwrap();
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
    let (bae, (problem, _)) = (both_ways("manhattan", &goal("4x4", Goal::First)), korf_1());
    let outcome = bae(&problem, &limited(Limits { memory: Some(2_000_000), ..Limits::default() }));
    assert_eq!((outcome.stop, outcome.moves), (Some(Stop::Memory), None));
    assert!((43..=57).contains(&outcome.lower_bound));
    assert!((1_900_000..=2_000_000).contains(&outcome.peak_bytes.unwrap()));
}
