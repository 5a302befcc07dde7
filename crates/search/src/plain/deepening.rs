//! Iterative deepening: the textbook's, the weighted one, and the usual one, which hands a hard
//! board over to [`split`].
//!
//! Invariant: `lower_bound` rises only when an iteration has been searched to its end.

use super::descent::{Event, Order, Rules};
use super::forest::Cuts;
use super::weight::Weight;
use super::{Searcher, unreachable_goal};
use crate::{Control, Outcome, SearchError, split};
use tilepdb_puzzle::Problem;
use tilepdb_table::Automaton;

/// How far the calling thread goes by itself.
#[derive(Clone, Copy)]
struct Reach {
    /// The last bound to search.
    bound: u32,
    /// After so many nodes it begins no further iteration.
    begin_below: u64,
    /// After so many it drops the iteration that it is in, uncounted.
    drop_at: u64,
}

const TO_THE_END: Reach = Reach { bound: u32::MAX, begin_below: u64::MAX, drop_at: u64::MAX };
/// Some milliseconds: threads and checkpoints cannot pay for themselves in less.
const WHILE_SMALL: Reach = Reach { bound: u32::MAX, begin_below: 1 << 16, drop_at: 1 << 20 };

impl Searcher {
    /// IDA* as Korf (1985) ran it: only the move back is pruned, the blank tries up, left, right
    /// and down, and each bound is the least f that the last one pruned.
    pub fn textbook(&self, problem: &Problem, control: &Control) -> Result<Outcome, SearchError> {
        let automaton = Automaton::no_move_back();
        let rules = Rules { automaton: &automaton, order: Order::KORF, weight: Weight::ONE };
        let outcome = self.deepen(problem, rules, |bound| bound, TO_THE_END, control)?;
        self.audited(problem, outcome)
    }

    /// IDA* with duplicate pruning, on every core that `control` lends, with checkpoints and
    /// shares. `identity` names the heuristic and the automaton to a checkpoint.
    pub fn ida(
        &self,
        problem: &Problem,
        automaton: &Automaton,
        identity: &str,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let rules = Rules { automaton, order: Order::USUAL, weight: Weight::ONE };
        let reach = Reach { bound: control.share.map_or(u32::MAX, |s| s.bound), ..WHILE_SMALL };
        let mut outcome = self.deepen(problem, rules, |f| problem.round_up(f), reach, control)?;
        if outcome.moves.is_none() && outcome.stop.is_none() {
            let cuts = Cuts::new(self, problem, rules, outcome.lower_bound);
            outcome = split::run(&cuts, problem, identity, outcome, control)?;
        }
        self.audited(problem, outcome)
    }

    /// Weighted IDA*, on the calling thread. The solution is at most `weight` times as long as
    /// `lower_bound`.
    pub fn weighted(
        &self,
        problem: &Problem,
        weight: f64,
        automaton: &Automaton,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let refusal = || format!("a weight is a finite number of at least 1, not {weight}");
        let weight = Weight::new(weight).ok_or_else(|| SearchError::Refused(refusal()))?;
        let rules = Rules { automaton, order: Order::USUAL, weight };
        let outcome = self.deepen(problem, rules, |f| problem.round_up(f), TO_THE_END, control)?;
        self.audited(problem, outcome)
    }

    /// Each iteration asks whether some `length` is enough, under the bound weight x `length`. On a
    /// path of that length no node has a larger f, so a failure rules the length out, along with
    /// all whose bounds are below the least f pruned. `round` picks the next length to ask about.
    fn deepen(
        &self,
        problem: &Problem,
        rules: Rules,
        round: impl Fn(u32) -> u32,
        reach: Reach,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let (mut descent, mut meter) = (self.descent(problem, rules)?, self.meter(control));
        let mut outcome = Outcome { h: descent.h(), ..Outcome::default() };
        let mut length = round(outcome.h);
        outcome.count(rules.weight.times(length), meter.take());
        outcome.moves = problem.is_solved().then(Vec::new);
        while outcome.moves.is_none()
            && outcome.stop.is_none()
            && length <= reach.bound
            && meter.total.generated < reach.begin_below
        {
            let bound = rules.weight.times(length);
            descent.plant(&[], bound, usize::MAX);
            match meter.drive(&mut *descent, bound, reach.drop_at)? {
                Ok(Event::Goal) => outcome.moves = Some(descent.path()),
                Ok(Event::Paused | Event::Horizon) => break,
                Ok(Event::Exhausted) if descent.least() == u32::MAX => {
                    return Err(unreachable_goal());
                }
                Ok(Event::Exhausted) => length = round(rules.weight.divide(descent.least())),
                Err(stop) => outcome.stop = Some(stop),
            }
            outcome.count(bound, meter.take());
        }
        outcome.lower_bound = problem.round_up(length);
        Ok(outcome)
    }
}
