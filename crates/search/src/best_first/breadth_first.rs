//! Breadth-first search.

use super::graph::run;
use super::store::Store;
use crate::error::{refuse, unreachable_goal};
use crate::heuristic::Estimator;
use crate::{Control, Result, Solution};
use tilepdb_puzzle::{Metric, Problem};

/// Breadth-first search. The heuristic gives only `h` and a first lower bound.
pub fn bfs(estimator: &Estimator, problem: &Problem, control: &Control) -> Result<Solution> {
    if problem.metric() == Metric::Heavy {
        return refuse("bfs needs moves of equal cost; use dijkstra");
    }
    run(estimator, problem, control, |graph, mut position| {
        graph.bound = 1;
        // Boards are numbered as they are met, so the store is its own queue.
        let (mut store, mut node) = (Store::new(&position, &[], &mut graph.budget)?, 0);
        while node < store.len() {
            let arrival = store.arrival(node);
            // Boards are tested when generated, so all those as near as this one have been.
            graph.raise(arrival.g + 1);
            store.load(node, &mut position);
            graph.meter.total.expanded += 1;
            for step in arrival.onward(&position) {
                graph.generate()?;
                let slide = position.slide(step);
                if store.improve((node, slide), arrival.g + 1, &[], &mut graph.budget)?.is_some() {
                    position.apply(slide);
                    if position.is_solved() {
                        return Ok(store.path_to(position));
                    }
                    position.apply(slide.reversed());
                }
                if position.geometry.can_slide_on(slide.from, step) {
                    let further = store.slide_on((&position, slide), arrival.g + 1, graph)?;
                    if let Some((_, goal)) = further.into_iter().find(|(_, it)| it.is_solved()) {
                        return Ok(store.path_to(goal));
                    }
                }
            }
            node += 1;
        }
        Err(unreachable_goal().into())
    })
}
