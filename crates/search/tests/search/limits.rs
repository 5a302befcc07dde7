//! Every search ends at every limit, with a true lower bound.

use crate::common::*;
use std::time::Duration;
use tilepdb_puzzle::Goal;
use tilepdb_puzzle::random::Rng;
use tilepdb_search::{Search, Status, Stop};

#[test]
fn each_limit_stops_each_search() {
    let (problem, goal) = korf_1();
    let searcher = searcher("manhattan", &goal);

    for (control, stop) in [
        (nodes(1), Stop::Nodes),
        (nodes(12_345), Stop::Nodes),
        (Caller { time: Some(Duration::ZERO), ..Caller::default() }, Stop::Time),
        (Caller { cancel: Some(&|| true), ..Caller::default() }, Stop::Cancelled),
    ] {
        let generated = control.nodes.unwrap_or(1);
        for algorithm in ALGORITHMS {
            let outcome = run(algorithm, &searcher, &problem, &control).unwrap();
            assert_eq!((outcome.stop, &outcome.moves), (Some(stop), &None), "{algorithm}");
            assert_eq!(outcome.generated, generated, "{algorithm}");
            assert!((41..=57).contains(&outcome.lower_bound.unwrap()), "{algorithm}");
        }
    }
}

#[test]
fn a_limit_also_stops_the_list_of_shortest_solutions() {
    let (problem, whole) = &HARD[0];
    let listed = solve(problem, &Caller { solutions: Some(9), ..nodes(whole.generated + 100) });
    assert_eq!(
        (listed.status, listed.stop, listed.solutions),
        (Status::Limit, Some(Stop::Nodes), None)
    );
    assert_eq!(listed.moves, whole.moves);
}

#[test]
fn a_lower_bound_at_a_limit_is_never_above_the_distance() {
    let (goal, states) = &SPACES[0];
    for name in ["none", "misplaced", "tiles=1-4/5-8:classic:dual"] {
        let searcher = searcher(name, goal);
        for (state, limit) in sample(&states[..20_000], 300, 4).zip((1..).step_by(7)) {
            let control = nodes(limit);
            for algorithm in ALGORITHMS {
                let outcome = run(algorithm, &searcher, &state.problem, &control);
                assert!(
                    outcome.unwrap().lower_bound.unwrap() <= state.distance,
                    "{algorithm} with {name}"
                );
            }
        }
    }
}

#[test]
fn astar_and_bfs_stop_at_the_memory_limit() {
    let (problem, goal) = korf_1();
    for (name, algorithm) in [("none", "bfs"), ("none", "astar"), ("manhattan", "astar")] {
        let searcher = searcher(name, &goal);
        let mut before = 0;
        for bytes in [0, 1 << 18, 1 << 23] {
            let control = memory(bytes);
            let outcome = run(algorithm, &searcher, &problem, &control).unwrap();
            assert_eq!(outcome.stop, Some(Stop::Memory));
            assert!(
                before < outcome.lower_bound.unwrap() && outcome.lower_bound.unwrap() < 57,
                "{outcome:?}"
            );
            // A board's record alone takes 12 bytes, and few children are duplicates.
            let generated = outcome.generated;
            assert!((bytes / 100..=1 + bytes / 12).contains(&generated), "{generated} in {bytes}");
            before = outcome.lower_bound.unwrap();
        }
    }
}

#[test]
fn a_deep_search_needs_no_deep_stack() {
    let goal = goal("32x32", Goal::Last);
    let problem = problem(&Rng::new(5, 0).uniform(&goal), &goal);
    let searcher = searcher("linear-conflict", &goal);
    let control = || nodes(300_000);
    let search = || {
        let weighted = searcher.solve(Search::Weighted(8.0), &problem, &control());
        [
            searcher.textbook(&problem, &control()),
            weighted,
            run("ida", &searcher, &problem, &control()),
        ]
        .map(|outcome| outcome.unwrap().stop)
    };
    let stops = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(128 << 10);
        thread.spawn_scoped(scope, search).unwrap().join().unwrap()
    });
    assert_eq!(stops, [Some(Stop::Nodes); 3]);
}
