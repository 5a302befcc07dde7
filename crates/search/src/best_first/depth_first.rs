//! Depth-first search that never returns to a board.

use super::graph::run;
use super::store::{Arrival, Store};
use crate::error::unreachable_goal;
use crate::heuristic::Estimator;
use crate::{Control, Result, Solution};
use tilepdb_puzzle::{Move, Problem};

/// It takes single steps in every metric. The store has the step that led to each board, so the search needs no stack.
pub fn dfs(estimator: &Estimator, problem: &Problem, control: &Control) -> Result<Solution> {
    run(estimator, problem, control, |graph, mut position| {
        let mut store = Store::new(&position, &[], &mut graph.budget)?;
        store.keeps_first_way = true;
        graph.meter.total.expanded += 1;
        let (mut node, mut tried) = (0, None::<Move>);
        loop {
            let Arrival { g, step: last } = store.arrival(node);
            let is_untried = |&step: &Move| {
                tried.is_none_or(|tried| step as u8 > tried as u8)
                    && (g == 0 || step != last.opposite())
            };
            let Some(step) = position.geometry.moves(position.blank).find(is_untried) else {
                let parent = (g > 0).then(|| {
                    position.apply(position.slide(last.opposite()));
                    store.find(&position)
                });
                (node, tried) = (parent.flatten().ok_or_else(unreachable_goal)?, Some(last));
                continue;
            };
            graph.generate()?;
            let slide = position.slide(step);
            tried = Some(step);
            if let Some(child) = store.improve((node, slide), g + 1, &[], &mut graph.budget)? {
                position.apply(slide);
                if position.is_solved() {
                    return Ok(store.path_to(position));
                }
                graph.meter.total.expanded += 1;
                (node, tried) = (child, None);
            }
        }
    })
}
