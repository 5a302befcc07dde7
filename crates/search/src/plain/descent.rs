//! One bounded depth-first search: the loop behind every kind of iterative deepening here.
//!
//! The path is an explicit stack, so no depth overflows the thread's, and the search can pause at
//! any node. The drivers hold it as `dyn Descent`, so only the loop is compiled for each heuristic.

use super::evaluate::Evaluator;
use super::position::Position;
use super::weight::Weight;
use crate::{Counts, SearchError};
use tilepdb_puzzle::Move;
use tilepdb_table::Automaton;

/// The order in which moves are tried: for each set of moves as bits, the first.
#[derive(Clone, Copy)]
pub struct Order([Move; 16]);

impl Order {
    /// U, D, L, R: the order that the automaton was made for.
    pub const USUAL: Order = Order::new(Move::ALL);
    /// Up, left, right, down (Korf, 1985).
    pub const KORF: Order = Order::new([Move::Up, Move::Left, Move::Right, Move::Down]);

    const fn new(moves: [Move; 4]) -> Order {
        let mut first = [Move::Up; 16];
        let mut set = 1;
        while set < 16 {
            let mut rank = 0;
            while set >> moves[rank] as usize & 1 == 0 {
                rank += 1;
            }
            first[set] = moves[rank];
            set += 1;
        }
        Order(first)
    }
}

/// What shapes the tree, apart from the heuristic and the bound.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub automaton: &'a Automaton,
    pub order: Order,
    pub weight: Weight,
}

/// Why [`Descent::run`] returned. After any but `Exhausted`, it can go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// The path leads to the goal.
    Goal,
    /// The path has reached the horizon, and nothing below it is searched.
    Horizon,
    /// It has generated as many nodes as it was allowed.
    Paused,
    /// The subtree is searched to its end.
    Exhausted,
}

/// A search below one node, which is never itself tested for the goal.
pub trait Descent: Send {
    /// The heuristic's value for the start board.
    fn h(&self) -> u32;

    /// Begins anew below the end of `path`, which the rules must allow, and expands that node.
    /// `horizon` is the number of moves at which to report a node and not search below it.
    fn plant(&mut self, path: &[Move], bound: u32, horizon: usize);

    /// Searches on, generating at most `nodes` more.
    fn run(&mut self, nodes: u64) -> Result<Event, SearchError>;

    /// Gives up everything below the current node's ancestor after `moves` moves, so that the
    /// search goes on with that ancestor's next sibling.
    fn abandon(&mut self, moves: usize);

    /// The moves from the start board to the current node.
    fn path(&self) -> Vec<Move>;

    /// The work done since this was last asked.
    fn take_counts(&mut self) -> Counts;

    /// The least f that was pruned since `plant`.
    fn least(&self) -> u32;

    /// Where it stands below the node at which it was planted.
    fn save(&self) -> Vec<u8>;

    /// Straight after `plant`, goes to what `save` gave. False if that cannot be from this search.
    fn resume(&mut self, saved: &[u8]) -> bool;
}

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
            let step = self.rules.order.0[usize::from(node.untried % 16)];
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
