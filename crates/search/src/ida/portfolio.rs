//! The first phase of the default search: the iterations that keep their whole tree.
//!
//! A board's cost differs severalfold between its two directions and between partitions, and its
//! early iterations predict which will be cheapest. So a heuristic may offer several candidates.
//! All of them search the early iterations, and a bound that one exhausts is ruled out for all.
//! Then the one that has generated the fewest nodes goes on alone. Most heuristics offer just one.
//!
//! The constants here shape the frontier, and so the results and the checkpoints.

use super::bounds::{End, is_answered, next_bound};
use super::candidate::{Candidate, FrontierOrder};
use super::kept_tree::{KeptTree, STEP, widths};
use super::parallel::{Split, identity};
use super::tree::Run;
use crate::kernel::{BATCH, scale_of};
use crate::meter::Meter;
use crate::{Result, Solution};
use std::sync::Arc;
use tilepdb_puzzle::{Problem, undone};
use tilepdb_table::Automaton;

/// The generated nodes at which a tree is frozen. It bounds the memory of a board, and the part of
/// a hard board that only one thread can search.
const KEPT_NODES: u64 = 1 << 18;
/// The choice is made once the cheapest candidate has generated this many nodes.
const CHOOSE_AFTER: u64 = 10_000;

/// One candidate at work on the board.
struct CandidateRun {
    tree: Box<dyn KeptTree>,
    /// Its place among the candidates.
    number: usize,
    /// Whether it searches from the goal to the board.
    reversed: bool,
    is_residual: bool,
    generated: u64,
    /// Whether it has searched any bound yet.
    has_begun: bool,
}

pub struct Portfolio<'a> {
    /// Those still in the running, the cheapest first.
    entries: Vec<CandidateRun>,
    problem: &'a Problem,
    meter: Meter<'a>,
    /// The start's value under each candidate.
    values: Vec<u32>,
    kept_nodes: u64,
}

impl<'a> Portfolio<'a> {
    /// Each candidate comes with whether it searches from the goal to the board.
    pub fn new(
        candidates: impl IntoIterator<Item = (&'a Arc<dyn Candidate>, bool)>,
        problem: &'a Problem,
        meter: Meter<'a>,
        order: FrontierOrder,
    ) -> Result<Self> {
        let (mut entries, mut values) = (Vec::new(), Vec::new());
        for (number, (candidate, reversed)) in candidates.into_iter().enumerate() {
            let (mut tree, h) = candidate.clone().begin(&problem.directed(reversed), order)?;
            if let Some(neighbour) = meter.control.neighbour.filter(|_| !reversed) {
                tree.rule_out(neighbour.back);
            }
            let is_residual = candidate.is_residual();
            entries.push(CandidateRun {
                tree,
                number,
                reversed,
                is_residual,
                generated: 0,
                has_begun: false,
            });
            values.push(h);
        }
        let kept_nodes = KEPT_NODES / scale_of(problem.size()) as u64;
        Ok(Portfolio { entries, problem, meter, values, kept_nodes })
    }

    /// Searches rising bounds until the search ends or the tree is full, and then also gives its frozen frontier. The
    /// reported h is that of the first candidate, and the first bound is the highest of all.
    pub fn run(mut self, automaton: &Automaton) -> Result<(Solution, Option<Split<'static>>)> {
        let (problem, control) = (self.problem, self.meter.control);
        let mut solution = Solution::new(problem, self.values[0]);
        solution.lower_bound = self.values.iter().max().map(|&h| problem.round_up(h));
        self.meter.total.expanded = u64::from(!problem.is_solved());
        let first = next_bound(&solution, problem, control).unwrap_or(solution.proved());
        solution.count(first, self.meter.take());
        solution.moves = problem.is_solved().then(Vec::new);
        while let Some(bound) = next_bound(&solution, problem, control).filter(|_| !self.is_full())
            && self.search_all(bound, &mut solution)?.enter(bound, problem, &mut solution)
        {}
        let is_open =
            self.is_full() && solution.stop.is_none() && !is_answered(&solution, problem, control);
        let split = self.entries.pop().filter(|_| is_open).map(|mut chosen| {
            chosen.tree.requeue();
            let identity = identity(control.heuristic, automaton, Some(chosen.number));
            Split::new(chosen.tree.freeze(solution.proved()), identity, chosen.reversed)
        });
        Ok((solution, split))
    }

    fn is_full(&self) -> bool {
        matches!(&self.entries[..], [chosen] if chosen.generated >= self.kept_nodes)
    }

    /// Searches with one candidate until its iteration ends, or it has generated `allowance` nodes
    /// in all.
    fn search_one(&mut self, place: usize, bound: u32, allowance: u64) -> Result<End> {
        let (entry, meter) = (&mut self.entries[place], &mut self.meter);
        if std::mem::replace(&mut entry.has_begun, true) {
            entry.tree.requeue();
        }
        // Below the least length that a solved neighbour allows there is no goal, so no batch is wasted and all are full.
        let holds_no_goal = meter.control.neighbour.is_some_and(|it| bound < it.least_length);
        loop {
            let (batch, dive_batch) = if holds_no_goal {
                (BATCH, BATCH)
            } else {
                widths(entry.generated, entry.is_residual)
            };
            let step_end = entry.generated + STEP;
            while entry.generated < step_end {
                let nodes = match meter.allowance(bound) {
                    Ok(nodes) => nodes.min(step_end - entry.generated),
                    Err(stop) => return Ok(End::Stopped(stop)),
                };
                let node_limit = meter.nodes_left();
                let (counts, moves) = entry.tree.search(Run {
                    bound,
                    batch,
                    dive_batch,
                    nodes,
                    node_limit,
                    keep: true,
                })?;
                meter.total += counts;
                entry.generated += counts.generated;
                match moves {
                    Some(moves) if entry.reversed => return Ok(End::Solved(undone(moves))),
                    Some(moves) => return Ok(End::Solved(moves)),
                    None if entry.tree.is_exhausted() => return Ok(End::Exhausted),
                    None => {}
                }
            }
            if entry.generated >= allowance {
                return Ok(End::Partial);
            }
        }
    }

    /// One iteration of every candidate that is still in the running.
    fn search_all(&mut self, bound: u32, solution: &mut Solution) -> Result<End> {
        let (mut allowance, mut result) = (self.kept_nodes, End::Partial);
        for place in 0..self.entries.len() {
            let end = self.search_one(place, bound, allowance)?;
            solution.count(bound, self.meter.take());
            match end {
                End::Solved(_) | End::Stopped(_) => return Ok(end),
                End::Partial => continue,
                End::Exhausted => result = end,
            }
            // A later candidate is dropped once it has cost four times as much as this one. If the
            // choice is made after this iteration, it is dropped as soon as it has cost more.
            let generated = self.entries[place].generated;
            let factor = if generated < CHOOSE_AFTER { 4 } else { 1 };
            allowance = allowance.min(factor * generated.max(STEP / 4));
        }
        self.entries.sort_by_key(|entry| (!entry.tree.is_exhausted(), entry.generated));
        let finished = self.entries.iter().filter(|entry| entry.tree.is_exhausted()).count();
        self.entries.truncate(if self.entries[0].generated < CHOOSE_AFTER { finished } else { 1 });
        Ok(result)
    }
}
