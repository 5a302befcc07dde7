//! Wider and wider beams from both ends of a board, each looking for a solution shorter than the last.
//!
//! Invariant: what the beams find depends only on the board, the rankers and the memory limit, so a
//! search can take the series up again from a [`Found`].

use super::stages::Stages;
use super::{Beam, Request, complete};
use crate::error::Halt;
use crate::heuristic::{Estimator, Guide};
use crate::kernel::general::General;
use crate::meter::Meter;
use crate::{Result, Stop};
use std::sync::Arc;
use tilepdb_puzzle::{Metric, Move, Problem, undone};

const FIRST_WIDTH: u64 = 16;
/// A child's code must fit 32 bits.
const WIDEST: u64 = 1 << 28;

/// One way to rank the boards of a beam.
pub struct Ranker {
    pub beam: Arc<dyn Beam>,
    /// Whether it goes from the goal to the board.
    pub reversed: bool,
    pub is_admissible: bool,
}

impl Ranker {
    /// The ranking that needs no tables, in one beam or in stages. A partial goal always has stages, which place its lines first.
    pub fn guide(problem: &Problem, reversed: bool, in_stages: bool) -> Result<Ranker> {
        let plain = Estimator::guide(&problem.directed(reversed), Guide::plain(problem.size()))?;
        let whole = General::without_automaton(Arc::new(plain));
        let beam: Arc<dyn Beam> = if in_stages || !problem.goal_test().is_one_board() {
            Arc::new(Stages { whole })
        } else {
            Arc::new(whole)
        };
        Ok(Ranker { beam, reversed, is_admissible: false })
    }

    /// A ranking by values that may overestimate, and so prune nothing.
    pub fn inadmissible(estimator: Arc<Estimator>) -> Ranker {
        Ranker {
            beam: Arc::new(General::without_automaton(estimator)),
            reversed: false,
            is_admissible: false,
        }
    }

    /// The widest beam of so many levels that fits in so many bytes.
    pub fn widest(&self, levels: u32, bytes: u64) -> u64 {
        (bytes / self.beam.bytes_per_board(levels)).min(WIDEST)
    }

    /// Runs one beam. Where it falls short of the goal, rows and columns are placed from its best board.
    pub fn solve(
        &self,
        problem: &Problem,
        request: Request,
        meter: &mut Meter,
    ) -> Result<(Vec<Move>, Option<Stop>)> {
        let problem = problem.directed(self.reversed).single_tile();
        let (start, stop) = self.beam.beam(&problem, request, meter)?;
        let moves = complete(&problem, &start)?;
        Ok((if self.reversed { undone(moves) } else { moves }, stop))
    }
}

/// How far the series has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// The shortest solution so far.
    pub best: Option<Vec<Move>>,
    /// The beams that have been finished, and their nodes.
    pub beams: u32,
    pub generated: u64,
}

impl Found {
    pub fn length(&self, problem: &Problem) -> Option<u32> {
        self.best.as_ref().map(|moves| problem.length_of(moves))
    }

    /// Keeps a solution if it is the shortest so far.
    pub fn offer(&mut self, moves: Vec<Move>, problem: &Problem) {
        if self.length(problem).is_none_or(|length| problem.length_of(&moves) < length) {
            self.best = Some(moves);
        }
    }
}

/// The series of beams of one board.
pub struct Widening<'a> {
    pub problem: &'a Problem,
    /// They take turns, and each one's beam is four times as wide as its last.
    pub rankers: Vec<Ranker>,
    /// The most memory that a beam may hold.
    pub bytes: u64,
}

impl Widening<'_> {
    /// About the levels of a beam, and the most that it is given. Beams count single tiles, so in another
    /// metric a solution with more steps may be the shorter.
    fn levels(&self, found: &Found, lower_bound: u32) -> (u32, u32) {
        let (size, steps) =
            (self.problem.size(), found.best.as_ref().map(|moves| moves.len() as u32));
        match (self.problem.metric(), steps) {
            (Metric::SingleTile, Some(steps)) => {
                (steps, self.problem.round_down(steps.saturating_sub(1)))
            }
            (Metric::SingleTile, None) => (lower_bound, 8 * lower_bound),
            _ => {
                let steps = steps.unwrap_or((size.cells() * (size.rows() + size.columns())) as u32);
                (steps, steps + steps / 2)
            }
        }
    }

    /// The next beam after those that are `found`, where no solution is shorter than `lower_bound`.
    fn next(&self, found: &Found, lower_bound: u32, meter: &Meter) -> (&Ranker, Request) {
        let ranker = &self.rankers[found.beams as usize % self.rankers.len()];
        let longest = self.levels(found, lower_bound).1;
        let wanted = FIRST_WIDTH << (2 * found.beams / self.rankers.len() as u32).min(32);
        let width = wanted.min(ranker.widest(longest, self.bytes)).max(1) as usize;
        if (width as u64) < wanted.min(WIDEST) {
            meter.control.host.note_narrowed_beam();
        }
        let (is_admissible, seed) = (ranker.is_admissible, found.beams.into());
        (ranker, Request { width, longest, is_admissible, seed, lower_bound })
    }

    /// About the nodes that the series will have generated after its next beam.
    pub fn cost_after_next(&self, found: &Found, lower_bound: u32, meter: &Meter) -> f64 {
        let levels = self.levels(found, lower_bound).0;
        let width = self.next(found, lower_bound, meter).1.width;
        found.generated as f64 + 2.0 * width as f64 * f64::from(levels)
    }

    /// Runs at least one beam, and as many as fit in about so many nodes.
    pub fn spend(
        &self,
        nodes: f64,
        found: &mut Found,
        lower_bound: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        while found.best.is_none()
            || self.cost_after_next(found, lower_bound, meter) <= nodes
                && found.length(self.problem) > Some(lower_bound)
        {
            self.advance(found, lower_bound, meter)?.map_or(Ok(()), |(stop, _)| Err(stop))?;
        }
        Ok(())
    }

    /// Runs the next beam. If it is stopped, it gives what it had come to, and `found` stays as it was.
    pub fn advance(
        &self,
        found: &mut Found,
        lower_bound: u32,
        meter: &mut Meter,
    ) -> Result<Option<(Stop, Vec<Move>)>> {
        let ((ranker, request), before) =
            (self.next(found, lower_bound, meter), meter.total.generated);
        meter.upper_bound = found.length(self.problem);
        let (moves, stop) = ranker.solve(self.problem, request, meter)?;
        if let Some(stop) = stop {
            return Ok(Some((stop, moves)));
        }
        found.offer(moves, self.problem);
        // Even a beam that dies at once counts its width, so that the series always moves on.
        found.generated += (meter.total.generated - before).max(request.width as u64);
        found.beams += 1;
        Ok(None)
    }
}
