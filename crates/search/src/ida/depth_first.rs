//! Plain depth-first search under a bound, one node at a time: for iterative deepening, the textbook's IDA*, the weighted
//! one, and the list of all solutions. A search starts below the root only for a checkpoint of release 1.
//!
//! The path is an explicit stack, so no depth overflows the thread's, and the search can pause at
//! any node. Invariant: `position` is the board of `node`, the end of the path.

use crate::error::{refuse, unreachable_goal};
use crate::heuristic::{Child, Estimator, Evaluator, Manhattan, Partitions};
use crate::meter::Meter;
use crate::position::OwnedPosition;
use crate::weight::Weight;
use crate::{Control, Counts, Result, Solution, Stop};
use std::sync::Arc;
use tilepdb_platform::cpu::with_best_instructions;
use tilepdb_puzzle::{Metric, Move, Problem};
use tilepdb_table::Automaton;

/// A weighted search uses most of its bound, and holds its whole path in memory.
const LONGEST_PATH: u32 = 1_000_000;

/// The order in which moves are tried: for each set of moves as bits, the first.
#[derive(Clone, Copy)]
pub struct MoveOrder([Move; 16]);

impl MoveOrder {
    /// U, D, L, R: the order that the automaton was made for.
    pub const USUAL: MoveOrder = MoveOrder::new(Move::ALL);
    /// Up, left, right, down (Korf, 1985).
    const KORF: MoveOrder = MoveOrder::new([Move::Up, Move::Left, Move::Right, Move::Down]);

    const fn new(moves: [Move; 4]) -> MoveOrder {
        let (mut first, mut set) = ([Move::Up; 16], 1);
        while set < 16 {
            let mut rank = 0;
            while set >> moves[rank] as usize & 1 == 0 {
                rank += 1;
            }
            first[set] = moves[rank];
            set += 1;
        }
        MoveOrder(first)
    }
}

/// What shapes the tree, apart from the heuristic and the bound.
#[derive(Clone)]
pub struct Rules {
    pub automaton: Arc<Automaton>,
    pub order: MoveOrder,
    pub weight: Weight,
}

impl Rules {
    /// Prunes only the move back, so every shortest path is met.
    pub fn every_path() -> Rules {
        Rules {
            automaton: Arc::new(Automaton::no_move_back()),
            order: MoveOrder::USUAL,
            weight: Weight::ONE,
        }
    }
}

/// Why [`DepthFirst::run`] returned. After any but `Exhausted`, it can go on.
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

/// A node on the path.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The length of the path to it.
    pub g: u32,
    /// The value, raised by pathmax.
    pub h: u32,
    /// The automaton's state.
    pub state: u32,
    /// The moves still to try, as bits.
    pub untried: u8,
    /// The move that led here.
    pub step: Move,
}

/// The part of the tree that is being searched.
#[derive(Default)]
pub struct Scope {
    /// The depth of the node below which it lies.
    pub floor: usize,
    /// The depth at which a node is reported, and not searched below.
    pub horizon: usize,
    pub bound: u32,
    /// The least f that was pruned under this bound.
    least: u32,
}

/// A search below one node, which is never itself tested for the goal.
pub struct DepthFirst<'a> {
    estimator: &'a Estimator,
    rules: Rules,
    position: OwnedPosition<'a>,
    /// The heuristic's state for each node on the path, and room for one more.
    states: Vec<u32>,
    /// The start board's value.
    h: u32,
    pub node: Frame,
    pub ancestors: Vec<Frame>,
    pub scope: Scope,
    /// The work since this was last taken.
    pub counts: Counts,
}

impl<'a> DepthFirst<'a> {
    pub fn new(estimator: &'a Estimator, problem: &Problem, rules: Rules) -> Result<Self> {
        let position = estimator.geometry.position(problem)?;
        let mut states = vec![0; 2 * estimator.state_words()];
        let h = estimator.start(position.view(), &mut states)?;
        let node = Frame { g: 0, h, state: Automaton::START, untried: 0, step: Move::Up };
        let (ancestors, counts, scope) = Default::default();
        Ok(DepthFirst { estimator, rules, position, states, h, node, ancestors, scope, counts })
    }

    /// Begins anew below the end of `path`, which the rules must allow, and expands that node.
    pub fn begin(&mut self, path: &[Move], bound: u32, horizon: usize) -> Result<()> {
        while let Some(parent) = self.ancestors.pop() {
            self.position.apply(self.position.slide(self.node.step.opposite()));
            self.node = parent;
        }
        self.node.h = self.h;
        path.iter().try_for_each(|&step| self.descend(step))?;
        self.node.untried = self.allowed(self.node.state);
        self.counts.expanded += 1;
        self.scope = Scope { floor: path.len(), bound, horizon, least: u32::MAX };
        Ok(())
    }

    /// The moves that the board and the automaton allow in `state`.
    #[inline(always)]
    pub fn allowed(&self, state: u32) -> u8 {
        let next = &self.rules.automaton.transitions()[state as usize];
        let bit = |step: usize| u8::from(next[step] != Automaton::REJECT) << step;
        (bit(0) | bit(1) | bit(2) | bit(3)) & self.position.geometry.open[self.position.blank]
    }

    /// The value of a child of the end of the path, as for [`Evaluator::update`].
    #[inline(always)]
    fn child_value(
        &mut self,
        step: Move,
        words: usize,
        enough: u32,
        only: Option<&impl Evaluator>,
    ) -> Result<u32> {
        let (before, after) =
            self.states[self.ancestors.len() * words..][..2 * words].split_at_mut(words);
        let (parent, slide) = (self.position.view(), self.position.slide(step));
        let child = Child { parent, before, slide, enough };
        match only {
            Some(only) => only.update(child, after),
            None => self.estimator.update(child, after),
        }
    }

    /// The length of the path to a child of `parent`, the end of the path.
    #[inline(always)]
    fn child_length(&self, parent: Frame, step: Move) -> u32 {
        let last = (!self.ancestors.is_empty()).then_some(parent.step);
        parent.g + self.position.geometry.costs.of(last, step, self.position.slide(step).tile)
    }

    /// Moves to the child that was evaluated last, and returns its frame.
    #[inline(always)]
    fn enter(&mut self, parent: Frame, step: Move, (g, h): (u32, u32), words: usize) -> Frame {
        self.position.apply(self.position.slide(step));
        self.ancestors.push(parent);
        if self.states.len() < (self.ancestors.len() + 2) * words {
            self.states.resize(2 * self.states.len(), 0);
        }
        let state = self.rules.automaton.transitions()[parent.state as usize][step as usize];
        Frame { g, h, state, untried: 0, step }
    }

    /// Makes an allowed move, whatever the bound.
    pub fn descend(&mut self, step: Move) -> Result<()> {
        let words = self.estimator.state_words();
        let floor = if self.estimator.pathmax { self.node.h.saturating_sub(1) } else { 0 };
        let h = self.child_value(step, words, u32::MAX, None::<&Manhattan>)?.max(floor);
        self.node = self.enter(self.node, step, (self.child_length(self.node, step), h), words);
        Ok(())
    }

    /// Searches on, generating at most `nodes` more.
    pub fn run(&mut self, nodes: u64) -> Result<Event> {
        let (estimator, weight) = (self.estimator, self.rules.weight);
        let (words, pathmax) = (estimator.state_words(), estimator.pathmax);
        let counts_steps = estimator.geometry.costs.metric() == Metric::SingleTile;
        // The papers' baselines get their own copies of the loop, with their updates inlined.
        if let (Some(only), Weight::ONE) = (estimator.only::<Manhattan>(), weight) {
            self.run_with(nodes, Some(only), (1, Weight::ONE, false))
        } else if let Some(only) = estimator.only::<Partitions>().filter(|_| counts_steps) {
            with_best_instructions(
                #[inline(always)]
                || self.run_with(nodes, Some(only), (words, weight, pathmax)),
            )
        } else {
            self.run_with(nodes, None::<&Manhattan>, (words, weight, pathmax))
        }
    }

    /// `only` is the heuristic's one term, if that is known to be of the single-tile metric.
    #[inline(always)]
    fn run_with(
        &mut self,
        nodes: u64,
        only: Option<&impl Evaluator>,
        (words, weight, pathmax): (usize, Weight, bool),
    ) -> Result<Event> {
        let (mut node, mut left, mut expanded) = (self.node, nodes, 0);
        let event = loop {
            if node.untried == 0 {
                let climbs = self.ancestors.len() > self.scope.floor;
                let Some(mut parent) = self.ancestors.pop_if(|_| climbs) else {
                    break Event::Exhausted;
                };
                self.position.apply(self.position.slide(node.step.opposite()));
                if pathmax {
                    self.raise(&mut parent, node.h);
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
            let g = if only.is_some() { node.g + 1 } else { self.child_length(node, step) };
            // A multi-tile move that goes on may bring the value down by one at no cost.
            let blank = self.position.geometry.beside(self.position.blank, step);
            let may_fall = only.is_none() && self.position.geometry.can_slide_on(blank, step);
            // A child with this value is pruned and cannot lower the next bound, so cutting its
            // evaluation short changes no count. Residual codes are tested against it too.
            let enough = if pathmax {
                u32::MAX
            } else {
                weight.least_reaching(self.scope.least.saturating_sub(g)) + u32::from(may_fall)
            };
            let floor = if pathmax { node.h.saturating_sub(1) } else { 0 };
            let h = self.child_value(step, words, enough, only)?.max(floor);
            let f = g + weight.times(h.saturating_sub(may_fall.into()));
            if f > self.scope.bound {
                self.scope.least = self.scope.least.min(f);
                if pathmax {
                    self.raise(&mut node, h);
                }
                continue;
            }
            node = self.enter(node, step, (g, h), words);
            // The goal has the value 0, but other boards may too.
            if h == 0 && self.position.is_solved() {
                break Event::Goal;
            }
            if self.ancestors.len() == self.scope.horizon {
                break Event::Horizon;
            }
            node.untried = self.allowed(node.state);
            if may_fall && g + weight.times(h) > self.scope.bound {
                self.scope.least = self.scope.least.min(g + weight.times(h));
                node.untried = 1 << step as u8;
            }
            expanded += 1;
        };
        self.node = node;
        self.counts += Counts { generated: nodes - left, expanded };
        Ok(event)
    }

    /// Bidirectional pathmax (Felner and others, 2005): a node needs at most one move fewer than
    /// its child. Where that puts it past the bound, its other children need no look.
    #[inline(always)]
    fn raise(&mut self, node: &mut Frame, child_h: u32) {
        if child_h > node.h + 1 {
            node.h = child_h - 1;
            let f = node.g + self.rules.weight.times(node.h);
            if f > self.scope.bound {
                (self.scope.least, node.untried) = (f.min(self.scope.least), 0);
            }
        }
    }

    /// Searches on within the limits, and says whether it met a goal before the subtree's end.
    pub fn next_goal(&mut self, meter: &mut Meter) -> Result<Result<bool, Stop>> {
        loop {
            let nodes = match meter.allowance(self.scope.bound) {
                Ok(nodes) => nodes,
                Err(stop) => return Ok(Err(stop)),
            };
            let mut event = self.run(nodes)?;
            while event == Event::Horizon {
                self.scope.least = self.scope.least.min(self.node.g + 1);
                event = self.run(nodes - self.counts.generated)?;
            }
            meter.total += std::mem::take(&mut self.counts);
            if event != Event::Paused {
                return Ok(Ok(event == Event::Goal));
            }
        }
    }

    /// The moves from the start board to the current node.
    pub fn path(&self) -> Vec<Move> {
        self.ancestors.iter().chain([&self.node]).skip(1).map(|frame| frame.step).collect()
    }
}

/// The bounds of an iterative deepening.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bounds {
    /// Each is the least f that the last one pruned.
    Least,
    /// The same, less the lengths that no solution can have.
    Possible,
    /// Each is a depth from 1 on, at which boards are tested and not expanded.
    Depths,
}

/// Iterative deepening with a depth-first search.
///
/// Each iteration asks whether some length is enough, and prunes above the weight times that length.
/// On a path of that length no node has a larger f, so a failure rules the length out, along with
/// every length whose product is below the least f that was pruned.
fn deepen(
    estimator: &Estimator,
    problem: &Problem,
    rules: Rules,
    bounds: Bounds,
    control: &Control,
) -> Result<Solution> {
    let (weight, mut meter) = (rules.weight, Meter::new(control, estimator.stride()));
    let mut search = DepthFirst::new(estimator, problem, rules)?;
    let round = |length: u32| match bounds {
        Bounds::Least => length,
        Bounds::Possible => problem.round_up(length),
        Bounds::Depths => length.max((!problem.is_solved()).into()),
    };
    let (mut solution, mut length) = (Solution::new(problem, search.h), round(search.h));
    solution.count(weight.times(length), meter.take());
    solution.moves = problem.is_solved().then(Vec::new);
    while solution.moves.is_none() && solution.stop.is_none() {
        let longest = LONGEST_PATH.saturating_mul(problem.costs().unit());
        if weight != Weight::ONE && length > weight.divide(longest) {
            return refuse(format!(
                "with this weight the search would follow paths of over {LONGEST_PATH} moves; \
                 use a smaller one"
            ));
        }
        let horizon = if bounds == Bounds::Depths { length as usize } else { usize::MAX };
        search.begin(&[], weight.times(length), horizon)?;
        match search.next_goal(&mut meter)? {
            Ok(true) => solution.moves = Some(search.path()),
            Ok(false) if search.scope.least == u32::MAX => return Err(unreachable_goal()),
            Ok(false) => length = round(weight.divide(search.scope.least)),
            Err(stop) => solution.stop = Some(stop),
        }
        solution.count(search.scope.bound, meter.take());
    }
    solution.lower_bound = Some(problem.round_up(length));
    // The searches of a course tell their memory, to be set beside those that store their boards.
    let path = search.ancestors.capacity() * size_of::<Frame>() + size_of_val(&search.states[..]);
    solution.peak_bytes = (bounds != Bounds::Possible)
        .then(|| (path + size_of_val(&search.position.homes[..])) as u64);
    Ok(solution)
}

/// Weighted IDA*. The solution is at most `weight` times as long as its lower bound.
pub fn weighted(
    estimator: &Estimator,
    automaton: &Arc<Automaton>,
    problem: &Problem,
    weight: f64,
    control: &Control,
) -> Result<Solution> {
    let Some(weight) = Weight::new(weight) else {
        return refuse(format!("a weight is from 1 to 1000, not {weight}"));
    };
    let rules = Rules { automaton: automaton.clone(), order: MoveOrder::USUAL, weight };
    deepen(estimator, problem, rules, Bounds::Possible, control)
}

/// IDA* under an exact heuristic, which never turns back. Batches would only follow several shortest solutions at once.
pub fn downhill(estimator: &Estimator, problem: &Problem, control: &Control) -> Result<Solution> {
    deepen(estimator, problem, Rules::every_path(), Bounds::Possible, control)
}

/// IDA* as Korf (1985) ran it: only the move back is pruned, the blank tries up, left, right and
/// down, and each bound is the least f that the last one pruned. Its counts must never change.
pub fn textbook(estimator: &Estimator, problem: &Problem, control: &Control) -> Result<Solution> {
    let rules = Rules { order: MoveOrder::KORF, ..Rules::every_path() };
    deepen(estimator, problem, rules, Bounds::Least, control)
}

/// Iterative deepening, for the heuristic `none`. Where steps differ in cost, its bounds are on the cost.
pub fn iddfs(estimator: &Estimator, problem: &Problem, control: &Control) -> Result<Solution> {
    let bounds =
        if problem.metric() == Metric::SingleTile { Bounds::Depths } else { Bounds::Least };
    deepen(estimator, problem, Rules::every_path(), bounds, control)
}
