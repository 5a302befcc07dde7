//! A*, weighted A* and greedy best-first search.
//!
//! A board goes back on the open list whenever a shorter way there is found, so a node of some
//! shortest path is always open with its true distance. Hence the lowest open priority, over the weight,
//! is a lower bound, even when the heuristic is inconsistent.

use super::expansion::{Expansion, Step};
use super::graph::{Graph, run};
use super::open_list::{Open, OpenList};
use super::store::Store;
use crate::error::{Halt, unreachable_goal};
use crate::heuristic::Estimator;
use crate::weight::{UNIT, fixed_point};
use crate::{Control, Result, Solution};
use tilepdb_puzzle::{Move, Problem};

/// A* with the priority g + `weight` x h, for a weight from 1 to 1000, which expands the best `batch` nodes at a
/// time. The solution is at most `weight` times as long as `lower_bound`.
///
/// With no weight it is greedy: the priority is h alone, and no board is opened twice.
pub fn astar(
    estimator: &Estimator,
    problem: &Problem,
    (weight, batch): (Option<f64>, usize),
    control: &Control,
) -> Result<Solution> {
    run(estimator, problem, control, |graph, start| {
        let (ranking, unit, goal_rank) = estimator.ranking()?;
        let (mut expansion, mut memo) = (Expansion::new(ranking, start, batch), Vec::new());
        let (h, per_h) = (expansion.start(&mut memo)?, fixed_point(weight.unwrap_or(1.0)));
        graph.bound = graph.h;
        let mut store = Store::new(&expansion.parents[0], &memo, &mut graph.budget)?;
        store.keeps_first_way = weight.is_none();
        let mut open = OpenList::default();
        open.push(Open { priority: per_h * u64::from(h), g: 0, node: 0 }, &mut graph.budget)?;
        let (per_g, (parents, steps, fresh)) =
            (weight.map_or(0, |_| UNIT * u64::from(unit)), Default::default());
        AStar {
            ranking,
            goal_rank,
            expansion,
            store,
            open,
            per_g,
            per_h,
            parents,
            steps,
            fresh,
            memo,
        }
        .search(graph)
    })
}

struct AStar<'a> {
    ranking: &'a Estimator,
    /// What stands for the goal's value of 0 in a priority.
    goal_rank: u32,
    expansion: Expansion<'a>,
    store: Store,
    open: OpenList,
    /// What one more of g, and one more of h, add to a priority.
    per_g: u64,
    per_h: u64,
    /// The nodes that are being expanded, and their moves.
    parents: Vec<Open>,
    steps: Vec<Step>,
    /// The nodes that the last expansion opened, each with its place among the children.
    fresh: Vec<(u32, usize)>,
    memo: Vec<u8>,
}

impl AStar<'_> {
    fn search(&mut self, graph: &mut Graph) -> Result<Vec<Move>, Halt> {
        while self.open.lowest_priority().is_some() {
            if self.take_parents(graph)? {
                return Ok(self.store.path_to(self.expansion.parents[0].clone()));
            }
            self.expansion.evaluate(&self.steps)?;
            if self.ranking.pathmax {
                self.apply_pathmax();
            }
            self.open_children(graph)?;
        }
        Err(unreachable_goal().into())
    }

    /// Takes the best open nodes, and lists their moves. Returns whether the very best is the goal.
    fn take_parents(&mut self, graph: &mut Graph) -> Result<bool, Halt> {
        self.parents.clear();
        self.steps.clear();
        while self.parents.len() < self.expansion.parents.len()
            && let Some(open) = self.open.pop(&mut graph.budget)
        {
            let (arrival, place) = (self.store.arrival(open.node), self.parents.len());
            if arrival.g != open.g {
                continue;
            }
            if place == 0
                && self.per_g == UNIT
                && open.priority > u64::from(graph.bound) * self.per_h
            {
                graph.raise(open.priority.div_ceil(self.per_h) as u32);
            }
            let position = &mut self.expansion.parents[place];
            self.store.load(open.node, position);
            if position.is_solved() {
                // The nodes before it in the batch may yet lead to it by a shorter way.
                self.open.push(open, &mut graph.budget)?;
                return Ok(place == 0);
            }
            graph.meter.total.expanded += 1;
            for step in arrival.onward(position) {
                graph.generate()?;
                self.steps.push((place, step));
            }
            match self.fresh.iter().rev().take(3).find(|fresh| fresh.0 == open.node) {
                Some(&(_, child)) => self.expansion.adopt(place, child),
                None => self.expansion.restore(place, self.store.memo(open.node))?,
            }
            self.parents.push(open);
        }
        Ok(false)
    }

    /// Bidirectional pathmax, one move deep: the best child lifts its parent, and that lifts the others.
    fn apply_pathmax(&mut self) {
        let mut values = &mut self.expansion.values[..];
        for steps in self.steps.chunk_by(|a, b| a.0 == b.0) {
            let Some(siblings) = values.split_off_mut(..steps.len()) else { return };
            let Open { priority, g, .. } = self.parents[steps[0].0];
            let h = ((priority - self.per_g * u64::from(g)) / self.per_h) as u32;
            let h = siblings.iter().fold(h, |h, child| h.max(child.saturating_sub(1)));
            siblings.iter_mut().for_each(|child| *child = h.saturating_sub(1).max(*child));
        }
    }

    fn open_children(&mut self, graph: &mut Graph) -> Result<(), Halt> {
        self.fresh.clear();
        for (child, &(place, step)) in self.steps.iter().enumerate() {
            let (parent, position) = (self.parents[place], &self.expansion.parents[place]);
            let (slide, geometry) = (position.slide(step), position.geometry);
            let (g, h) =
                (parent.g + geometry.costs.weight(slide.tile), self.expansion.values[child]);
            let rank = |h: u32| u64::from(if h == 0 { self.goal_rank } else { h });
            let priority = |h: u32| self.per_g * u64::from(g) + self.per_h * rank(h);
            self.memo.clear();
            self.expansion.write_memo(child, &mut self.memo);
            let budget = &mut graph.budget;
            if let Some(node) = self.store.improve((parent.node, slide), g, &self.memo, budget)? {
                self.open.push(Open { priority: priority(h), g, node }, budget)?;
                self.fresh.push((node, child));
            }
            if geometry.can_slide_on(slide.from, step) {
                for (node, board) in self.store.slide_on((position, slide), g, graph)? {
                    let priority = priority(self.ranking.value_of(board.view())?);
                    self.open.push(Open { priority, g, node }, &mut graph.budget)?;
                }
            }
        }
        Ok(())
    }
}
