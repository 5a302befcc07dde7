//! Which heuristics a comparison runs: those that the user names, or a ladder that suits the boards.

use super::Compare;
use crate::common::solver::Algorithm;
use crate::study::ONE_WAY_AUTO;
use anyhow::{Result, ensure};
use std::collections::HashSet;
use tilepdb::Board;
use tilepdb::comparing::Case;
use tilepdb_search::terms::Term;
use tilepdb_search::{Plan, Spec};

/// From weak to strong. A rung that does not apply to the boards is passed over.
const LADDER: [&str; 9] = [
    "misplaced",
    "manhattan",
    "linear-conflict",
    "walking-distance",
    "5-5-5",
    "6-6-3",
    "auto:no-reflect",
    ONE_WAY_AUTO,
    "auto",
];
/// Above this many cells, counting misplaced tiles solves next to nothing.
const TINY_BOARD: usize = 9;

/// The nodes that one rung may generate over all boards: about ten seconds. It counts nodes,
/// not time, so that the table has the same rows on every machine.
pub fn ladder_budget(boards: usize) -> u64 {
    (boards as u64 * 1_000_000).max(500_000_000)
}

/// The heuristics' names in the order of the rows, each of which applies to every board.
pub fn names(compare: &Compare, cases: &[Case]) -> Result<Vec<String>> {
    let mut seen = HashSet::new();
    let goals = Vec::from_iter(cases.iter().map(|c| &*c.goal).filter(|&goal| seen.insert(goal)));
    if compare.method.algorithm == Algorithm::Bfs && compare.heuristics.is_empty() {
        return Ok(vec!["none".to_owned()]);
    }
    if compare.heuristics.is_empty() {
        return Ok(ladder(&goals));
    }
    let mut names = Vec::new();
    for text in &compare.heuristics {
        let name = match compare.method.algorithm {
            Algorithm::Bfs => text.clone(),
            _ => resolved(text, &plans(text, &goals)?),
        };
        ensure!(!names.contains(&name), "--heuristic names {name} twice");
        names.push(name);
    }
    Ok(names)
}

fn plans(name: &str, goals: &[&Board]) -> Result<Vec<Plan>> {
    let spec: Spec = name.parse()?;
    Ok(goals.iter().map(|goal| Plan::new(&spec, goal)).collect::<Result<_, _>>()?)
}

/// The full name, if it is the same for every goal. Plain `auto` would leave the solver free to
/// try easy boards with another heuristic, whose nodes do not belong in the row.
fn resolved(name: &str, plans: &[Plan]) -> String {
    let first = plans.first().map(Plan::name);
    first.filter(|&first| plans.iter().all(|plan| plan.name() == first)).unwrap_or(name).to_owned()
}

fn ladder(goals: &[&Board]) -> Vec<String> {
    let is_tiny = goals.iter().all(|goal| goal.size().cells() <= TINY_BOARD);
    let has_mirror = |plan: &Plan| {
        let mut partitions = plan.terms().iter().filter_map(Term::partition);
        partitions.any(|tiles| tiles.views(plan.size(), plan.blank_home()).len() > 1)
    };
    let is_reflected = plans("auto", goals).is_ok_and(|plans| plans.iter().any(has_mirror));
    let mut rungs = Vec::new();
    for rung in LADDER {
        let idle = rung == "misplaced" && !is_tiny || rung == "auto:no-reflect" && !is_reflected;
        let Ok(plans) = plans(rung, goals) else { continue };
        if !idle {
            rungs.retain(|(_, earlier)| *earlier != plans);
            rungs.push((rung, plans));
        }
    }
    rungs.iter().map(|(rung, plans)| resolved(rung, plans)).collect()
}
