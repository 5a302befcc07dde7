//! Any string is refused or names a heuristic, and the name that it is given names it again.
#![no_main]

use tilepdb_puzzle::{Goal, METRICS, Size};
use tilepdb_search::heuristic::{Plan, Spec};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(spec) = text.parse::<Spec>() else { return };
    for (rows, columns) in [(1, 3), (2, 2), (3, 3), (4, 3), (4, 4), (5, 5), (2, 18), (9, 9)] {
        for (goal, metric) in
            METRICS.into_iter().flat_map(|it| [(Goal::Last, it), (Goal::Snail, it)])
        {
            let goal = goal.board(Size::new(rows, columns).unwrap()).unwrap();
            let Ok(plan) = Plan::in_metric(&spec, &goal, metric) else { continue };
            let again = Plan::in_metric(&plan.name().parse().unwrap(), &goal, metric).unwrap();
            assert_eq!(
                (again.name(), again.subjects().len()),
                (plan.name(), plan.subjects().len())
            );
        }
    }
});
