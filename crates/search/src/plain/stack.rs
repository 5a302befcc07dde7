//! The depth-first loop. The path is an explicit stack, so no depth overflows the thread's, and the
//! search can pause at any node.
//!
//! Invariant: the position and the evaluator stand at `node`, the end of the path.

use super::descent::{Descent, Event, Rules};
use super::evaluate::Evaluator;
use super::position::Position;
use crate::{Counts, SearchError};
use tilepdb_puzzle::Move;
use tilepdb_table::Automaton;
use tilepdb_table::cpu::with_best_instructions;

/// A node on the path.
#[derive(Clone, Copy)]
struct Frame<N> {
    note: N,
    /// The value, raised by pathmax. Not kept by a plain search.
    h: u32,
    state: u32,
    /// The moves still to try, as bits.
    untried: u8,
    /// The move that led here.
    step: Move,
}

/// `PLAIN` promises a weight of 1 and no pathmax, and leaves both out of the loop.
pub struct Stack<'a, E: Evaluator, const PLAIN: bool> {
    evaluator: E,
    position: Position<'a>,
    rules: Rules<'a>,
    pathmax: bool,
    node: Frame<E::Note>,
    ancestors: Vec<Frame<E::Note>>,
    /// The depth of the subtree's root.
    floor: usize,
    horizon: usize,
    bound: u32,
    least: u32,
    counts: Counts,
}

type Boxed<'a> = Result<Box<dyn Descent + 'a>, SearchError>;

impl<'a, E: Evaluator + 'a> Stack<'a, E, true> {
    pub fn plain(evaluator: E, position: Position<'a>, rules: Rules<'a>) -> Boxed<'a> {
        Self::boxed(evaluator, position, rules, false)
    }
}

impl<'a, E: Evaluator + 'a> Stack<'a, E, false> {
    pub fn general(evaluator: E, at: Position<'a>, rules: Rules<'a>, pathmax: bool) -> Boxed<'a> {
        Self::boxed(evaluator, at, rules, pathmax)
    }
}

impl<'a, E: Evaluator + 'a, const PLAIN: bool> Stack<'a, E, PLAIN> {
    fn boxed(
        mut evaluator: E,
        position: Position<'a>,
        rules: Rules<'a>,
        pathmax: bool,
    ) -> Boxed<'a> {
        let note = evaluator.start(&position, &[])?;
        let node = Frame { note, h: 0, state: Automaton::START, untried: 0, step: Move::Up };
        Ok(Box::new(Self {
            evaluator,
            position,
            rules,
            pathmax,
            node,
            ancestors: Vec::new(),
            floor: 0,
            horizon: usize::MAX,
            bound: 0,
            least: u32::MAX,
            counts: Counts::default(),
        }))
    }

    /// The moves that the board and the automaton allow in `state`.
    #[inline(always)]
    fn allowed(&self, state: u32) -> u8 {
        let next = &self.rules.automaton.transitions()[state as usize];
        let bit = |step: usize| u8::from(next[step] != Automaton::REJECT) << step;
        (bit(0) | bit(1) | bit(2) | bit(3)) & self.position.geometry.open[self.position.blank]
    }

    /// Takes back the move that led to the current node.
    #[inline(always)]
    fn take_back(&mut self, step: Move) {
        let slide = self.position.slide(step.opposite());
        self.position.apply(slide);
        self.evaluator.leave(slide);
    }

    /// Makes an allowed move, whatever the bound.
    fn descend(&mut self, step: Move) {
        let (parent, slide) = (self.node, self.position.slide(step));
        let note = self.evaluator.probe(parent.note, &self.position, slide, u32::MAX);
        self.evaluator.enter(slide);
        self.position.apply(slide);
        let state = self.rules.automaton.transitions()[parent.state as usize][step as usize];
        let h = E::value(note).max(parent.h.saturating_sub(1));
        self.node = Frame { note, h, state, untried: 0, step };
        self.ancestors.push(parent);
    }

    fn climb_to(&mut self, depth: usize) {
        while self.ancestors.len() > depth
            && let Some(parent) = self.ancestors.pop()
        {
            self.take_back(self.node.step);
            self.node = parent;
        }
    }

    #[inline(always)]
    fn search(&mut self, nodes: u64) -> Event {
        let (mut node, mut least, mut left, mut expanded) = (self.node, self.least, nodes, 0);
        let (bound, weight, pathmax) = (self.bound, self.rules.weight, !PLAIN && self.pathmax);
        let event = loop {
            if node.untried == 0 {
                let climbs = self.ancestors.len() > self.floor;
                let Some(mut parent) = self.ancestors.pop_if(|_| climbs) else {
                    break Event::Exhausted;
                };
                self.take_back(node.step);
                if pathmax {
                    self.lift(&mut parent, node.h, &mut least);
                }
                node = parent;
                continue;
            }
            if left == 0 {
                break Event::Paused;
            }
            left -= 1;
            let step = self.rules.order.first(node.untried);
            node.untried ^= 1 << step as u8;
            let (slide, depth) = (self.position.slide(step), self.ancestors.len() + 1);
            let g = depth as u32;
            // A child with this value is pruned and cannot lower the next bound, so cutting its
            // evaluation short changes no count.
            let enough = match (PLAIN, pathmax) {
                (true, _) => least.saturating_sub(g),
                (_, true) => u32::MAX,
                _ => weight.least_reaching(least.saturating_sub(g)),
            };
            let note = self.evaluator.probe(node.note, &self.position, slide, enough);
            let mut h = E::value(note);
            if pathmax {
                h = h.max(node.h.saturating_sub(1));
            }
            let f = g + if PLAIN { h } else { weight.times(h) };
            if f > bound {
                least = least.min(f);
                if pathmax {
                    self.lift(&mut node, h, &mut least);
                }
                continue;
            }
            self.evaluator.enter(slide);
            self.position.apply(slide);
            self.ancestors.push(node);
            let state = self.rules.automaton.transitions()[node.state as usize][step as usize];
            node = Frame { note, h: if PLAIN { 0 } else { h }, state, untried: 0, step };
            if h == 0 && self.position.is_solved() {
                break Event::Goal;
            }
            if depth == self.horizon {
                break Event::Horizon;
            }
            node.untried = self.allowed(state);
            expanded += 1;
        };
        (self.node, self.least) = (node, least);
        self.counts += Counts { generated: nodes - left, expanded };
        event
    }

    /// Bidirectional pathmax (Felner and others, 2005): a node needs at most one move fewer than
    /// its child. Where that puts it past the bound, its other children need no look.
    #[inline(always)]
    fn lift(&self, node: &mut Frame<E::Note>, child_h: u32, least: &mut u32) {
        if child_h > node.h + 1 {
            node.h = child_h - 1;
            let f = self.ancestors.len() as u32 + self.rules.weight.times(node.h);
            if f > self.bound {
                *least = f.min(*least);
                node.untried = 0;
            }
        }
    }
}

impl<'a, E: Evaluator + 'a, const PLAIN: bool> Descent for Stack<'a, E, PLAIN> {
    fn h(&self) -> u32 {
        E::value(self.ancestors.first().unwrap_or(&self.node).note)
    }

    fn plant(&mut self, path: &[Move], bound: u32, horizon: usize) {
        self.climb_to(0);
        self.node.h = E::value(self.node.note);
        path.iter().for_each(|&step| self.descend(step));
        self.node.untried = self.allowed(self.node.state);
        self.counts.expanded += 1;
        (self.floor, self.bound, self.horizon, self.least) = (path.len(), bound, horizon, u32::MAX);
    }

    fn run(&mut self, nodes: u64) -> Result<Event, SearchError> {
        let event = if E::COUNTS_BITS {
            with_best_instructions(
                #[inline(always)]
                || self.search(nodes),
            )
        } else {
            self.search(nodes)
        };
        self.evaluator.check().map(|()| event)
    }

    fn abandon(&mut self, moves: usize) {
        self.climb_to(moves);
        self.node.untried = 0;
    }

    fn path(&self) -> Vec<Move> {
        self.ancestors.iter().chain([&self.node]).skip(1).map(|frame| frame.step).collect()
    }

    fn take_counts(&mut self) -> Counts {
        std::mem::take(&mut self.counts)
    }

    fn least(&self) -> u32 {
        self.least
    }

    /// Six bytes a node: the move to it, its untried moves, and its value.
    fn save(&self) -> Vec<u8> {
        let bytes = |frame: &Frame<E::Note>| {
            [frame.step as u8, frame.untried].into_iter().chain(frame.h.to_le_bytes())
        };
        self.ancestors.iter().chain([&self.node]).skip(self.floor).flat_map(bytes).collect()
    }

    fn resume(&mut self, saved: &[u8]) -> bool {
        let (frames @ [_, ..], []) = saved.as_chunks::<6>() else { return false };
        self.counts = Counts::default();
        for (below, &[step, untried, h @ ..]) in frames.iter().enumerate() {
            if below > 0 {
                let room = self.ancestors.len() < self.horizon.min(self.bound as usize);
                if step > 3 || self.allowed(self.node.state) >> step & 1 == 0 || !room {
                    return false;
                }
                self.descend(Move::ALL[usize::from(step)]);
            }
            (self.node.untried, self.node.h) = (untried, u32::from_le_bytes(h));
            if untried & !self.allowed(self.node.state) != 0 || self.node.h >> 24 != 0 {
                return false;
            }
        }
        true
    }
}
