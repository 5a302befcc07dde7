//! The heuristics of a comparison in which the user names none.

use crate::{Board, Metric, PartialGoal, Search};
use tilepdb_formats::units::show_count;
use tilepdb_puzzle::GoalTest;
use tilepdb_search::heuristic::{Plan, Spec};

/// Above this many cells, counting misplaced tiles solves next to nothing.
const TINY_BOARD: usize = 9;

/// The nodes that one row may generate over all boards: about ten seconds. It counts nodes, not
/// time, so that the table has the same rows on every machine.
pub fn budget(boards: usize) -> u64 {
    (boards as u64 * 1_000_000).max(500_000_000)
}

/// From weak to strong, those that suit all the goals, each once.
pub fn heuristics(goals: &[&Board], partial: &PartialGoal, metric: Metric) -> Vec<Spec> {
    let plans = |spec: &Spec| {
        goals
            .iter()
            .map(|goal| Plan::partial(spec, goal, metric, &GoalTest::new(partial, goal).ok()?).ok())
            .collect::<Option<Vec<_>>>()
    };
    let has_mirror = |plan: &Plan| {
        plan.partitions().any(|it| it.views(plan.size(), plan.blank_home()).len() > 1)
    };
    let is_reflected =
        plans(&Spec::one_way_auto()).is_some_and(|plans| plans.iter().any(has_mirror));
    let is_tiny = goals.iter().all(|goal| goal.size().cells() <= TINY_BOARD);
    let names = is_tiny.then_some("misplaced").into_iter();
    let stronger: &[_] = match metric {
        Metric::MultiTile => &[],
        Metric::Heavy => &["linear-conflict", "5-5-5"],
        _ => &["linear-conflict", "walking-distance", "5-5-5", "6-6-3"],
    };
    let names = names.chain(["manhattan"]).chain(stronger.iter().copied());
    let specs = names.chain(is_reflected.then_some("auto:no-reflect")).flat_map(str::parse);

    let mut ladder = Vec::new();
    for spec in specs
        .chain([Spec::one_way_auto()])
        .chain(["two-way", "auto"].into_iter().flat_map(str::parse))
    {
        let Some(plans) = plans(&spec) else { continue };
        ladder.retain(|(_, earlier)| *earlier != plans);
        ladder.push((spec, plans));
    }
    ladder.into_iter().map(|(spec, _)| spec).collect()
}

/// Each search that has passed its budget, with the heuristics that it leaves out, from the strongest.
#[derive(Default)]
pub struct Unsearched(Vec<(Search, Vec<String>)>);

impl Unsearched {
    pub fn has_ended(&self, search: Search) -> bool {
        self.0.iter().any(|(ended, _)| *ended == search)
    }

    pub fn add(&mut self, search: Search, heuristic: &str) {
        match self.0.iter_mut().find(|(ended, _)| *ended == search) {
            Some((_, names)) => names.push(heuristic.to_owned()),
            None => self.0.push((search, vec![heuristic.to_owned()])),
        }
    }

    /// What the user is told.
    pub fn remarks(&self, budget: u64) -> impl Iterator<Item = String> {
        let remark = move |(search, names): &(Search, Vec<String>)| {
            let memory = if search.fills_memory() { " or too much memory" } else { "" };
            let (strongest, budget) = (&names[0], show_count(budget));
            let names = Vec::from_iter(names.iter().rev().map(String::as_str)).join(", ");
            format!(
                "Not searched: {names}, since {search} with {strongest} needs over {budget} nodes in all{memory}."
            )
        };
        let advice = "To search with those, name them with --heuristic or set a limit.";
        self.0.iter().map(remark).chain(self.0.first().map(|_| advice.to_owned()))
    }
}
