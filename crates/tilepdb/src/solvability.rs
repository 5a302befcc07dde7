//! Whether a board can reach its goal.

use crate::{Board, Goal, Metric, PartialGoal, Result};
use std::fmt;
use tilepdb_formats::setting::with_value;
use tilepdb_puzzle::{Problem, solvability};

/// Whether a board can reach a goal, found in linear time and with no tables. It prints as the reason.
///
/// ```
/// use tilepdb::{Board, Goal, Solvability};
///
/// let board = Board::new("2x3".parse()?, [1, 2, 3, 5, 4, 0])?;
/// assert!(!Solvability::new(&board, &Goal::Last.board(board.size())?)?.is_solvable());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solvability {
    board: Board,
    problem: Problem,
}

impl Solvability {
    /// Fails if the two differ in size.
    pub fn new(board: &Board, goal: &Board) -> Result<Solvability> {
        Solvability::partial(board, goal, &PartialGoal::default())
    }

    /// The same for a partial goal. It also fails if that does not suit the goal board.
    pub fn partial(board: &Board, goal: &Board, partial: &PartialGoal) -> Result<Solvability> {
        Ok(Solvability {
            board: board.clone(),
            problem: Problem::partial(board, goal, Metric::SingleTile, partial)?,
        })
    }

    /// Whether any moves reach the goal.
    pub fn is_solvable(&self) -> bool {
        solvability::is_solvable(&self.problem)
    }

    /// The argument for that answer, in a sentence.
    pub fn reason(&self) -> String {
        solvability::reason(&self.problem)
    }

    /// For a board that cannot reach its whole goal, the first named goal that it can reach, if there is one.
    pub fn other_goal(&self) -> Option<Goal> {
        let is_wanted = !self.is_solvable() && self.problem.goal_test().is_one_board();
        is_wanted.then(|| solvability::reachable_goals(&self.board))?.into_iter().next()
    }
}

impl fmt::Display for Solvability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason())?;
        self.other_goal().map_or(Ok(()), |goal| {
            write!(f, "; it can be solved with {}", with_value("goal", goal))
        })
    }
}
