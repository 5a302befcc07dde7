//! A* and breadth-first search, which remember every board that they meet.
//!
//! A* puts a board back on the open list whenever it finds a shorter way there, so a node of some
//! shortest path is always open with its true distance. Hence every f that it takes off the list
//! is a lower bound, even when the heuristic is inconsistent.

use super::Searcher;
use super::evaluate::Evaluator;
use super::meter::Meter;
use super::position::{Position, Slide};
use super::store::{Arrival, Budget, Store};
use crate::{Control, Outcome, SearchError, Stop};
use std::collections::BTreeMap;
use tilepdb_puzzle::{Move, Problem};

/// The open list: lowest f first, then lowest h, then the newest.
#[derive(Default)]
struct Open(BTreeMap<(u32, u32, u32), Vec<u32>>);

impl Open {
    /// A bucket is cut into blocks of one size, so that none is ever copied to grow and the
    /// allocator can use every freed one again. The last part of a key counts them downward.
    const BLOCK: usize = 250;
    /// A block's share of the map, generously.
    const ENTRY_BYTES: usize = 96;

    fn push(&mut self, g: u32, h: u32, node: u32, budget: &mut Budget) -> Result<(), Stop> {
        let mut number = u32::MAX;
        if let Some((key, block)) = self.0.range_mut((g + h, h, 0)..=(g + h, h, u32::MAX)).next() {
            if block.len() < Self::BLOCK {
                block.push(node);
                return Ok(());
            }
            number = key.2 - 1;
        }
        budget.take(Self::ENTRY_BYTES)?;
        let mut block = budget.vector(Self::BLOCK)?;
        block.push(node);
        self.0.insert((g + h, h, number), block);
        Ok(())
    }

    /// The g, h and number of the best node.
    fn pop(&mut self, budget: &mut Budget) -> Option<(u32, u32, u32)> {
        let mut first = self.0.first_entry()?;
        let ((f, h, _), node) = (*first.key(), first.get_mut().pop()?);
        if first.get().is_empty() {
            first.remove();
            budget.give_back(Self::ENTRY_BYTES);
            budget.give_back(Self::BLOCK * size_of::<u32>());
        }
        Some((f - h, h, node))
    }
}

/// What ends either search without a solution.
enum Halt {
    Stop(Stop),
    Error(SearchError),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stop(stop)
    }
}

impl From<SearchError> for Halt {
    fn from(error: SearchError) -> Halt {
        Halt::Error(error)
    }
}

/// What the two searches share.
struct Graph<'a> {
    position: Position<'a>,
    budget: Budget,
    meter: Meter<'a>,
    allowance: u64,
    /// The f or the depth that is being worked on, which is a lower bound.
    bound: u32,
    outcome: Outcome,
}

impl Graph<'_> {
    /// Counts one more child, if the limits allow it.
    #[inline]
    fn generate(&mut self) -> Result<(), Stop> {
        if self.allowance == 0 {
            self.allowance = self.meter.allowance(self.bound)?;
        }
        self.allowance -= 1;
        self.meter.total.generated += 1;
        Ok(())
    }

    fn raise(&mut self, bound: u32) {
        if bound > self.bound {
            self.outcome.count(self.bound, self.meter.take());
            self.bound = bound;
        }
    }

    /// A store that holds the start board as node 0.
    fn store(&mut self, memo: &[u8]) -> Result<Store, Stop> {
        let mut store = Store::new(self.position.geometry, memo.len());
        store.find(&self.position);
        store.add(Arrival { g: 0, step: Move::Up }, memo, &mut self.budget)?;
        Ok(store)
    }

    fn breadth_first(&mut self) -> Result<Vec<Move>, Halt> {
        self.bound = 1;
        let mut store = self.store(&[])?;
        // Boards are numbered as they are met, so the store is its own queue.
        let mut node = 0;
        while node < store.len() {
            let arrival = store.arrival(node);
            // Boards are tested when generated, so all those as near as this one have been.
            self.raise(arrival.g + 1);
            store.load(node, &mut self.position);
            self.meter.total.expanded += 1;
            let moves = self.position.geometry.moves(self.position.blank);
            for step in moves.filter(|&step| !arrival.is_undone_by(step)) {
                self.generate()?;
                let slide = self.position.slide(step);
                if store.find_child(node, slide, self.position.geometry.blank_home).is_none() {
                    store.add(Arrival { g: arrival.g + 1, step }, &[], &mut self.budget)?;
                    self.position.apply(slide);
                    if self.position.is_solved() {
                        return Ok(store.path_to(self.position.clone()));
                    }
                    self.position.apply(slide.reversed());
                }
            }
            node += 1;
        }
        Err(super::unreachable_goal().into())
    }

    fn best_first<E: Evaluator>(&mut self, mut h_of: E, pathmax: bool) -> Result<Vec<Move>, Halt> {
        self.bound = E::value(h_of.start(&self.position, &[])?);
        let (mut memo, mut children) = (Vec::new(), Vec::<(Slide, u32)>::new());
        h_of.write_memo(&mut memo);
        let memo_bytes = memo.len();
        let (mut store, mut open) = (self.store(&memo)?, Open::default());
        open.push(0, self.bound, 0, &mut self.budget)?;
        while let Some((g, mut h, node)) = open.pop(&mut self.budget) {
            let arrival = store.arrival(node);
            if arrival.g != g {
                continue; // It has been reopened by a shorter way since.
            }
            self.raise(g + h);
            store.load(node, &mut self.position);
            if h == 0 && self.position.is_solved() {
                return Ok(store.path_to(self.position.clone()));
            }
            self.meter.total.expanded += 1;
            let note = h_of.start(&self.position, store.memo(node))?;
            memo.clear();
            children.clear();
            let moves = self.position.geometry.moves(self.position.blank);
            for step in moves.filter(|&step| !arrival.is_undone_by(step)) {
                self.generate()?;
                let slide = self.position.slide(step);
                let child_h = E::value(h_of.probe(note, &self.position, slide, u32::MAX));
                h_of.enter(slide);
                h_of.write_memo(&mut memo);
                h_of.leave(slide.reversed());
                h = h.max(child_h.saturating_sub(1));
                children.push((slide, child_h));
            }
            h_of.check()?;
            // Bidirectional pathmax, one move deep: the best child lifts its parent and siblings.
            let floor = if pathmax { h.saturating_sub(1) } else { 0 };
            for (child, &(slide, child_h)) in children.iter().enumerate() {
                let arrival = Arrival { g: g + 1, step: slide.step };
                let node = match store.find_child(node, slide, self.position.geometry.blank_home) {
                    Some(node) if store.arrival(node).g <= arrival.g => continue,
                    Some(node) => {
                        store.set_arrival(node, arrival);
                        node
                    }
                    None => {
                        let memo = &memo[child * memo_bytes..][..memo_bytes];
                        store.add(arrival, memo, &mut self.budget)?
                    }
                };
                open.push(arrival.g, child_h.max(floor), node, &mut self.budget)?;
            }
        }
        Err(super::unreachable_goal().into())
    }
}

impl Searcher {
    /// A*, which reopens nodes. It ends with [`Stop::Memory`] rather than pass the memory limit.
    pub fn astar(&self, problem: &Problem, control: &Control) -> Result<Outcome, SearchError> {
        self.graph(problem, control, |graph| graph.best_first(self.mixed(), self.pathmax()))
    }

    /// Breadth-first search, likewise. The heuristic gives only `h` and a first lower bound.
    pub fn bfs(&self, problem: &Problem, control: &Control) -> Result<Outcome, SearchError> {
        self.graph(problem, control, |graph| graph.breadth_first())
    }

    fn graph(
        &self,
        problem: &Problem,
        control: &Control,
        search: impl FnOnce(&mut Graph) -> Result<Vec<Move>, Halt>,
    ) -> Result<Outcome, SearchError> {
        let position = self.position(problem)?;
        let h = self.value(&position)?;
        let mut graph = Graph {
            position,
            budget: Budget::new(control.limits.memory),
            meter: self.meter(control),
            allowance: 0,
            bound: 0,
            outcome: Outcome { h, ..Outcome::default() },
        };
        let result = if problem.is_solved() { Ok(Vec::new()) } else { search(&mut graph) };
        let mut outcome = graph.outcome;
        outcome.count(graph.bound, graph.meter.take());
        outcome.lower_bound = problem.round_up(graph.bound.max(h));
        match result {
            Ok(moves) => outcome.moves = Some(moves),
            Err(Halt::Stop(stop)) => outcome.stop = Some(stop),
            Err(Halt::Error(error)) => return Err(error),
        }
        self.audited(problem, outcome)
    }
}
