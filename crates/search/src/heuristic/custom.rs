//! A user's own heuristic, which sees boards in the user's own tile numbers.

use super::evaluator::{Batch, Child, Evaluator, Value};
use crate::error::refuse;
use crate::position::Position;
use crate::{Result, SearchError};
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use tilepdb_puzzle::{Board, GoalTest, Metric, Move, Problem, step_cost};

/// The parts of a move that a ranking by real values tells apart.
pub const FRACTIONAL_UNIT: u32 = 1024;
/// Such a ranking treats values beyond this, on either side of zero, as equal.
const FINE_RANGE: f64 = 500_000.0;
/// An admissible value may pass a whole number by this much, through rounding errors.
const TOLERANCE: f64 = 1e-4;

/// An estimate of the moves that a board needs, written by you.
///
/// Its solutions are called optimal only if [`is_admissible`](Heuristic::is_admissible) declares that it never
/// overestimates. It need not be consistent.
///
/// The same board and goal must always give the same value, or node counts will vary. A heuristic
/// with the values of a named one gives the same moves and counts as that one. Under a partial goal that need not hold,
/// and the values must be those for the partial goal.
///
/// Searches look at the clock and at cancellation only between batches of some hundreds of boards. A
/// panic ends the search, and reaches the caller of the solver.
pub trait Heuristic: Send + Sync {
    /// What results and comparisons call it. Checkpoints tell heuristics apart by this name.
    fn name(&self) -> &str;

    /// An estimate of the moves from `board` to `goal`. The two are of the same size, and the
    /// goal can be reached. It is called about once for each node, from any number of threads.
    fn estimate(&self, board: &Board, goal: &Board) -> u32;

    /// One value for each of `boards`, of which there is at least one. Searches call only this method,
    /// and by default it calls [`estimate`](Heuristic::estimate).
    ///
    /// An admissible value is rounded up to a whole number. An error, a NaN or a wrong number of values
    /// ends the search with an error that quotes it.
    fn estimate_batch(
        &self,
        boards: &[Board],
        goal: &Board,
    ) -> Result<Vec<f64>, Box<dyn std::error::Error + Send + Sync>> {
        Ok(boards.iter().map(|board| self.estimate(board, goal).into()).collect())
    }

    /// Whether it is known never to give more than the length of a shortest solution in the solver's metric, and
    /// so 0 for the goal. By default it is not.
    ///
    /// If not, any real values are allowed. A* and beams rank by them to a thousandth of a move, and
    /// IDA* by the nearest whole number from 0. No solution is then called optimal, no lower bound is
    /// proved, and no checkpoint is kept.
    ///
    /// If so, the proofs rest on that declaration. A search that notices an overestimate ends with an error that
    /// names the board, and the solver then gives that error for every board. It cannot notice every overestimate.
    fn is_admissible(&self) -> bool {
        false
    }
}

/// A user's heuristic, which is refused from the moment that it is found to break its declaration.
pub struct OwnHeuristic {
    /// The heuristic.
    pub heuristic: Arc<dyn Heuristic>,
    overestimate: OnceLock<String>,
}

impl OwnHeuristic {
    /// One that has not been found to overestimate.
    pub fn new(heuristic: Arc<dyn Heuristic>) -> Arc<OwnHeuristic> {
        Arc::new(OwnHeuristic { heuristic, overestimate: OnceLock::new() })
    }

    /// Remembers the evidence of an overestimate, and gives the error that reports it.
    pub fn caught(&self, evidence: String) -> SearchError {
        let name = self.heuristic.name();
        let cause = || format!("the heuristic {name:?} is not admissible: {evidence}");
        SearchError::Refused(self.overestimate.get_or_init(cause).clone())
    }

    /// Fails if any search has found it to overestimate.
    pub fn check(&self) -> Result<()> {
        self.overestimate.get().map_or(Ok(()), refuse)
    }
}

/// A user's heuristic and the goal that it is asked about.
#[derive(Clone)]
pub struct Custom {
    pub own: Arc<OwnHeuristic>,
    pub goal: Board,
    pub goal_test: GoalTest,
    pub metric: Metric,
    /// Whether a value is a rank in [`FRACTIONAL_UNIT`]s, and not a number of moves.
    pub is_fractional: bool,
}

/// The place of a real value among the ranks. It is never 0.
fn rank(value: f64) -> u32 {
    1 + ((value.clamp(-FINE_RANGE, FINE_RANGE) + FINE_RANGE) * f64::from(FRACTIONAL_UNIT)) as u32
}

impl Custom {
    /// The board, in the user's numbers, whose tiles have these homes.
    fn board(&self, homes: impl Iterator<Item = usize>) -> Board {
        let tiles = Vec::from_iter(homes.map(|home| self.goal.tiles()[home]));
        Board::new(self.goal.size(), tiles).expect("homes are a permutation of the cells")
    }

    fn child(&self, Child { parent, slide, .. }: &Child) -> Board {
        let mut board = self.board(parent.cells().map(|(_, home)| home));
        board.slide(slide.step);
        board
    }

    fn is_goal(&self, board: &Board) -> bool {
        let is_partial_goal = || {
            Problem::new(board, &self.goal)
                .is_ok_and(|it| self.goal_test.accepts(it.blank(), it.homes()))
        };
        *board == self.goal || !self.goal_test.is_one_board() && is_partial_goal()
    }

    /// What the heuristic gives for some boards: one number for each.
    fn ask(&self, boards: &[Board]) -> Result<Vec<f64>> {
        self.own.check()?;
        let name = self.own.heuristic.name();
        let fault = |cause| SearchError::Heuristic(format!("the heuristic {name:?} {cause}"));
        let values = self.own.heuristic.estimate_batch(boards, &self.goal);
        let values = values.map_err(|error| fault(format!("failed: {error}")))?;
        if values.len() != boards.len() {
            return Err(fault(format!(
                "gives {} values for {} boards",
                values.len(),
                boards.len()
            )));
        }
        match values.iter().position(|value| value.is_nan()) {
            Some(place) => Err(fault(format!("gives NaN for {}", boards[place]))),
            None => Ok(values),
        }
    }

    /// The values of some boards. `most` gives the moves that suffice for the board at each place.
    fn checked(&self, boards: &[Board], most: impl Fn(usize) -> u32) -> Result<Vec<u32>> {
        let is_admissible = self.own.heuristic.is_admissible();
        let whole = |(place, (board, value)): (usize, (&Board, f64))| match if self.is_goal(board) {
            0
        } else {
            most(place)
        } {
            most if is_admissible && value - TOLERANCE > most.into() => Err(self
                .own
                .caught(format!("it gives {value} for {board}, which needs at most {most} moves"))),
            _ if is_admissible => Ok((value - TOLERANCE).ceil() as u32),
            // The goal must have the value 0, or a search would prune it.
            _ if self.is_goal(board) => Ok(0),
            _ if self.is_fractional => Ok(rank(value)),
            most => Ok(most.min(value.round() as u32)),
        };
        boards.iter().zip(self.ask(boards)?).enumerate().map(whole).collect()
    }

    /// Where A* ranks the goal: at a value of 0, as under a named heuristic, or at its own value if that is lower.
    pub fn goal_rank(&self) -> Result<u32> {
        Ok(rank(self.ask(std::slice::from_ref(&self.goal))?[0].min(0.0)))
    }

    /// Checks that the goal's value is 0, without which no search would recognise it.
    pub fn audit_goal(&self) -> Result<()> {
        self.checked(std::slice::from_ref(&self.goal), |_| 0).map(drop)
    }

    /// Checks the values along a solution against the moves that are left.
    pub fn audit(&self, problem: &Problem, moves: &[Move]) -> Result<()> {
        let mut board = self.board(problem.homes().iter().map(|&home| home as usize));
        let (mut left, mut last) = (problem.length_of(moves), None);
        for steps in moves.chunks(256) {
            let (mut boards, mut most) = (Vec::new(), Vec::new());
            for &step in steps {
                boards.push(board.clone());
                let tile = board.slide(step).unwrap_or(0);
                left -= step_cost(self.metric, last.replace(step), step, tile);
                // From this board the step counts, even if it is a part of the move before.
                most.push(left + step_cost(self.metric, None, step, tile));
            }
            self.checked(&boards, |place| most[place])?;
        }
        Ok(())
    }

    /// The values of some boards. None that is too large for any board reaches a search's arithmetic.
    fn values(&self, boards: &[Board]) -> Result<Vec<u32>> {
        // Placing one tile after another takes under six moves for each step of each tile.
        let size = self.goal.size();
        let steps = (8 * size.cells() * (size.rows() + size.columns())) as u32;
        self.checked(boards, |_| {
            steps * step_cost(self.metric, None, Move::Up, size.cells() as u32)
        })
    }
}

impl Evaluator for Custom {
    fn start(&self, board: Position, _: &mut [u32]) -> Value {
        Ok(self.values(&[self.board(board.cells().map(|(_, home)| home))])?[0])
    }

    fn update(&self, child: Child, _: &mut [u32]) -> Value {
        Ok(self.values(&[self.child(&child)])?[0])
    }

    fn update_batch(&self, batch: &mut Batch, _: Range<usize>) -> Result<()> {
        let mut open = Vec::from_iter(batch.children.iter_mut().filter(|it| it.0.enough > 0));
        let boards = Vec::from_iter(open.iter().map(|(child, _)| self.child(child)));
        if !boards.is_empty() {
            open.iter_mut().zip(self.values(&boards)?).for_each(|(child, value)| child.1 = value);
        }
        Ok(())
    }
}
