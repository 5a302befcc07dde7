//! Any string is refused or names a heuristic, and the name that it is given names it again. Up to two further lines
//! are the texts of `--only` and `--alike`, whose goal is likewise found again from its own description.
#![no_main]

use tilepdb_puzzle::{Goal, GoalTest, METRICS, PartialGoal, Size};
use tilepdb_search::heuristic::{Plan, Spec};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.splitn(3, '\n').map(|line| Some(line).filter(|it| !it.is_empty()));
    let [name, only, alike] = std::array::from_fn(|_| lines.next().flatten());
    let Ok(partial) = PartialGoal::new(only, alike) else { return };
    let Ok(spec) = name.unwrap_or("auto").parse::<Spec>() else { return };
    for (rows, columns) in [(1, 3), (2, 2), (3, 3), (4, 3), (4, 4), (5, 5), (2, 18), (9, 9)] {
        for (goal, metric) in
            METRICS.into_iter().flat_map(|it| [(Goal::Last, it), (Goal::Snail, it)])
        {
            let goal = goal.board(Size::new(rows, columns).unwrap()).unwrap();
            let Ok(test) = GoalTest::new(&partial, &goal) else { continue };
            assert_eq!(GoalTest::new(&test.partial_goal(&goal), &goal).as_ref(), Ok(&test));
            let Ok(plan) = Plan::partial(&spec, &goal, metric, &test) else { continue };
            let again = Plan::partial(&plan.name().parse().unwrap(), &goal, metric, &test).unwrap();
            assert_eq!(
                (again.name(), again.subjects().len()),
                (plan.name(), plan.subjects().len())
            );
        }
    }
});
