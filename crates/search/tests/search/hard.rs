//! A hard board on several threads, under limits, and in shares.

use crate::common::*;
use std::time::Duration;
use tilepdb_search::{Share, Solution, Stop};

#[test]
fn threads_change_neither_moves_nor_counts() {
    for helpers in [1, 4] {
        for (problem, alone) in HARD.iter() {
            assert_eq!(&solve(problem, &Caller { helpers, ..Caller::default() }), alone);
        }
    }
}

#[test]
fn a_node_limit_gives_one_result_on_any_threads() {
    let (problem, whole) = &HARD[0];
    let needed = whole.generated;
    for limit in [1, 1000, 300_000, needed / 2, needed - 1, needed] {
        let control = nodes(limit);
        let alone = solve(problem, &control);
        assert_eq!(solve(problem, &Caller { helpers: 3, ..control }), alone);
        assert_eq!(alone.stop, (limit < needed).then_some(Stop::Nodes));
        assert!(alone.lower_bound.unwrap() <= whole.lower_bound.unwrap());
        assert_eq!(alone.generated, limit);
    }
}

#[test]
fn a_deadline_that_has_passed_leaves_the_first_bound() {
    let control = Caller { time: Some(Duration::ZERO), ..Caller::default() };
    let outcome = solve(&HARD[0].0, &control);
    assert_eq!(
        (outcome.stop, outcome.lower_bound.unwrap()),
        (Some(Stop::Time), outcome.h.unwrap())
    );
}

#[test]
fn shares_find_a_solution_only_from_the_optimal_bound_up() {
    for (problem, whole) in HARD.iter() {
        let length = whole.lower_bound.unwrap();
        let shares = |bound, count| {
            let share =
                |index| Caller { share: Some(Share { bound, index, count }), ..Caller::default() };
            Vec::from_iter((0..count).map(|index| solve(problem, &share(index))))
        };
        let below = shares(length - 1, 3);
        assert!(below.iter().all(|outcome| outcome.moves.is_none() && outcome.stop.is_none()));
        assert!(below.iter().all(|outcome| outcome.lower_bound.unwrap() <= length));
        assert_eq!(shares(length - 2, 1)[0].lower_bound.unwrap(), length);
        let found = Vec::from_iter(shares(length, 3).into_iter().filter_map(|o| o.moves));
        assert!(!found.is_empty());
        assert!(found.iter().all(|m| m.len() == length as usize && problem.is_solved_by(m)));
    }
}

#[test]
fn shares_divide_a_bound_without_gap_or_overlap() {
    let last_iteration = |outcome: Solution| outcome.iterations.last().unwrap().generated;
    // Two iterations past the split, so that the kept tree's own nodes are counted elsewhere.
    let (problem, whole) = (0..200)
        .map(|number| (random_problem(number), solve(&random_problem(number), &Caller::default())))
        .find(|(_, outcome)| {
            let before =
                outcome.iterations.iter().filter(|i| i.bound + 2 < outcome.lower_bound.unwrap());
            before.map(|iteration| iteration.generated).sum::<u64>() > 300_000
        })
        .unwrap();
    let nodes = |count| {
        let share = |index| Some(Share { bound: whole.lower_bound.unwrap() - 2, index, count });
        let each =
            (0..count).map(|i| solve(&problem, &Caller { share: share(i), ..Caller::default() }));
        each.map(last_iteration).sum::<u64>()
    };
    assert_eq!(nodes(7), nodes(1));
}

#[test]
fn a_share_of_an_absurd_bound_keeps_to_its_limit() {
    let share = Some(Share { bound: u32::MAX, index: 0, count: 2 });
    let control = Caller { share, ..nodes(10_000_000) };
    let (problem, whole) = &HARD[0];
    let outcome = solve(problem, &control);
    assert!(outcome.lower_bound.unwrap() <= whole.lower_bound.unwrap());
    match outcome.moves {
        Some(moves) => assert!(problem.is_solved_by(&moves)),
        None => assert_eq!(outcome.stop, Some(Stop::Nodes)),
    }
}
