//! Bidirectional A* with error, BAE* (Sadhukhan, 2013).
//!
//! Two searches take turns, one from each end. A node's priority is its f plus the error of the other
//! direction's heuristic there: 2g + h to the far end - h to its own end. With consistent heuristics, a
//! path through an open node of each search has at least the mean of their priorities. So the best
//! meeting is a shortest solution once it is no longer than the mean of the two lowest.

use super::expansion::{Expansion, Step};
use super::graph::{Graph, run};
use super::open_list::{Open, OpenList};
use super::store::Store;
use crate::error::{Halt, refuse, unreachable_goal};
use crate::heuristic::{Estimator, Plan};
use crate::position::OwnedPosition;
use crate::{Control, Result, Solution};
use tilepdb_puzzle::{Metric, Problem, undone};

/// Refuses a heuristic or a metric that BAE* cannot use.
pub fn check_for_bae(plan: &Plan) -> Result<()> {
    let name = plan.name();
    if plan.costs().metric() == Metric::MultiTile {
        refuse(
            "bae adds the lengths of two paths, and in the multi-tile metric they may meet within a move; use astar",
        )
    } else if !plan.goal_test().is_one_board() {
        refuse("bae searches back from the goal, so that must be one board; use astar")
    } else if !plan.labelled_tables().is_empty() {
        refuse(format!(
            "bae would need new tables like those of {name} for the way back to each board; use astar, or a heuristic without tables"
        ))
    } else if !plan.is_consistent() {
        refuse(format!("bae needs a consistent heuristic, and {name} is not; leave out :classic"))
    } else {
        Ok(())
    }
}

/// BAE*. `forward` estimates the way to the goal, and `backward` is for the reversed problem. Both must
/// pass [`check_for_bae`].
pub fn bae(
    [forward, backward]: [&Estimator; 2],
    problem: &Problem,
    control: &Control,
) -> Result<Solution> {
    run(forward, problem, control, |graph, start| {
        let reversed = problem.reversed();
        let goal = backward.geometry.position(&reversed)?;
        let (start_cells, boards) = (goal.homes.clone(), [(forward, start), (backward, goal)]);
        let expansions = boards.map(|(estimator, board)| Expansion::new(estimator, board, 1));
        let (steps, memo, meeting) = Default::default();
        let mut search = Bae { expansions, start_cells, steps, memo, forward_memo: 0, meeting };

        graph.bound = graph.h;
        let first = search.side(0, graph)?;
        let position = &mut search.expansions[0].parents[0];
        (position.homes, position.blank) =
            ((0..position.homes.len() as u16).collect(), problem.blank_home());
        let mut sides = [first, search.side(1, graph)?];
        for turn in [0, 1].into_iter().cycle() {
            let [one, other] = sides.each_ref().map(|side| side.open.lowest_priority());
            let mean = one.zip(other).map(|(one, other)| (one + other).div_ceil(2) as u32);
            let best = search.meeting.as_ref().map(|(length, _)| *length);
            let bounds = mean.map(|mean| problem.round_up(mean)).into_iter().chain(best);
            graph.raise(bounds.min().ok_or_else(unreachable_goal)?);
            if best.is_some_and(|best| best <= graph.bound) {
                break;
            }
            search.expand(&mut sides, turn, graph)?;
        }
        let (_, middle) = search.meeting.ok_or_else(unreachable_goal)?;
        let [there, back] = sides.map(|mut side| side.store.path_to(middle.clone()));
        Ok([there, undone(back)].concat())
    })
}

/// The search from one end. Both stores name each tile by its goal cell.
struct Side {
    store: Store,
    open: OpenList,
}

struct Bae<'a> {
    /// Toward the goal, and toward the start. The second names each tile by its cell at the start.
    expansions: [Expansion<'a>; 2],
    /// That cell, by the tile's goal cell.
    start_cells: Vec<u16>,
    steps: Vec<Step>,
    /// The memos of both heuristics, and the length of the first.
    memo: Vec<u8>,
    forward_memo: usize,
    /// The shortest solution so far: its length, and a board that both sides have reached.
    meeting: Option<(u32, OwnedPosition<'a>)>,
}

impl Bae<'_> {
    /// Gives the second heuristic the board of the first.
    fn rename(&mut self) {
        let [from, to] = self.expansions.each_mut().map(|it| &mut it.parents[0]);
        to.blank = from.blank;
        for (to, &home) in to.homes.iter_mut().zip(&from.homes) {
            *to = self.start_cells[usize::from(home)];
        }
    }

    /// The side that begins at the current board.
    fn side(&mut self, turn: usize, graph: &mut Graph) -> Result<Side, Halt> {
        self.rename();
        self.memo.clear();
        let to_goal = self.expansions[0].start(&mut self.memo)?;
        self.forward_memo = self.memo.len();
        let h = [to_goal, self.expansions[1].start(&mut self.memo)?][turn];
        let store = Store::new(&self.expansions[0].parents[0], &self.memo, &mut graph.budget)?;
        let mut open = OpenList::default();
        open.push(Open { priority: h.into(), g: 0, node: 0 }, &mut graph.budget)?;
        Ok(Side { store, open })
    }

    /// Expands the best node of one side.
    fn expand(
        &mut self,
        sides: &mut [Side; 2],
        turn: usize,
        graph: &mut Graph,
    ) -> Result<(), Halt> {
        let [first, second] = sides;
        let (own, other) = if turn == 0 { (first, second) } else { (second, first) };
        let popped = own.open.pop(&mut graph.budget);
        let Some(parent) = popped.filter(|open| own.store.arrival(open.node).g == open.g) else {
            return Ok(());
        };
        own.store.load(parent.node, &mut self.expansions[0].parents[0]);
        self.rename();
        graph.meter.total.expanded += 1;
        self.steps.clear();
        for step in own.store.arrival(parent.node).onward(&self.expansions[0].parents[0]) {
            graph.generate()?;
            self.steps.push((0, step));
        }
        let memos = own.store.memo(parent.node).split_at(self.forward_memo);
        for (expansion, memo) in self.expansions.iter_mut().zip([memos.0, memos.1]) {
            expansion.restore(0, memo)?;
            expansion.evaluate(&self.steps)?;
        }

        let position = &self.expansions[0].parents[0];
        for (child, &(_, step)) in self.steps.iter().enumerate() {
            self.memo.clear();
            self.expansions.iter().for_each(|it| it.write_memo(child, &mut self.memo));
            let (slide, budget) = (position.slide(step), &mut graph.budget);
            let g = parent.g + position.geometry.costs.weight(slide.tile);
            let Some(node) = own.store.improve((parent.node, slide), g, &self.memo, budget)? else {
                continue;
            };
            let [ahead, behind] = [turn, 1 - turn].map(|way| self.expansions[way].values[child]);
            let priority = (2 * g + ahead).saturating_sub(behind).into();
            own.open.push(Open { priority, g, node }, budget)?;
            let length =
                other.store.find_same(&own.store).map(|met| g + other.store.arrival(met).g);
            if let Some(length) = length
                && self.meeting.as_ref().is_none_or(|(best, _)| length < *best)
            {
                let mut middle = position.clone();
                middle.apply(slide);
                self.meeting = Some((length, middle));
            }
        }
        Ok(())
    }
}
