//! A user's own heuristic, which sees boards in the user's own tile numbers.

use super::Evaluator;
use crate::SearchError;
use crate::plain::position::{Position, Slide};
use std::sync::Arc;
use tilepdb_puzzle::{Board, Move, Problem};

/// An estimate of the moves that a board needs, written by you.
///
/// It must be *admissible*: never more than the length of a shortest solution, and so 0 for the
/// goal. It need not be consistent. A search that notices an overestimate ends with an error that
/// names the board, but it cannot notice every one, and then a longer solution is called optimal.
///
/// The same board and goal must always give the same value, or node counts will vary.
pub trait Heuristic: Send + Sync {
    /// What results and comparisons call it. Checkpoints tell heuristics apart by this name.
    fn name(&self) -> &str;

    /// A lower bound on the moves from `board` to `goal`. The two are of the same size, and the
    /// goal can be reached. It is called once for each node, from any number of threads.
    fn estimate(&self, board: &Board, goal: &Board) -> u32;
}

/// A user's heuristic and the goal that it is asked about.
pub struct Custom {
    pub heuristic: Arc<dyn Heuristic>,
    pub goal: Board,
}

impl Custom {
    /// The board, in the user's numbers, whose tiles have these homes.
    fn board(&self, homes: impl Iterator<Item = usize>) -> Board {
        let tiles = Vec::from_iter(homes.map(|home| self.goal.tiles()[home]));
        Board::new(self.goal.size(), tiles).expect("homes are a permutation of the cells")
    }

    /// The value of a board that is known to need at most `most` moves.
    fn at_most(&self, board: &Board, most: u32) -> Result<u32, SearchError> {
        match self.heuristic.estimate(board, &self.goal) {
            estimate if estimate <= most => Ok(estimate),
            estimate => Err(SearchError::Refused(format!(
                "the heuristic {:?} is not admissible: it gives {estimate} for {board}, which \
                 needs at most {most} moves",
                self.heuristic.name()
            ))),
        }
    }

    /// Checks that the goal's value is 0, without which no search would recognise it.
    pub fn audit_goal(&self) -> Result<(), SearchError> {
        self.at_most(&self.goal, 0).map(drop)
    }

    /// Checks the values along a solution against the moves that are left.
    pub fn audit(&self, problem: &Problem, moves: &[Move]) -> Result<(), SearchError> {
        let mut board = self.board(problem.homes().iter().map(|&home| home as usize));
        for (made, &step) in moves.iter().enumerate() {
            self.at_most(&board, (moves.len() - made) as u32)?;
            board.slide(step);
        }
        Ok(())
    }

    pub fn evaluator(&self) -> Caller<'_> {
        // Placing one tile after another takes under six moves for each step of each tile.
        let size = self.goal.size();
        let ceiling = (8 * size.cells() * (size.rows() + size.columns())) as u32;
        Caller { custom: self, board: self.goal.clone(), ceiling, fault: None }
    }
}

/// Keeps the user's board in step with the search.
pub struct Caller<'a> {
    custom: &'a Custom,
    board: Board,
    /// More than any board of this size needs. No larger value reaches a search's arithmetic.
    ceiling: u32,
    fault: Option<SearchError>,
}

impl Evaluator for Caller<'_> {
    type Note = u32;

    #[inline(always)]
    fn value(note: u32) -> u32 {
        note
    }

    fn start(&mut self, position: &Position, _: &[u8]) -> Result<u32, SearchError> {
        self.board = self.custom.board(position.cells().map(|(_, home)| home));
        self.custom.at_most(&self.board, self.ceiling)
    }

    fn probe(&mut self, _: u32, _: &Position, slide: Slide, _: u32) -> u32 {
        self.board.slide(slide.step);
        let value = self.custom.at_most(&self.board, self.ceiling);
        self.board.slide(slide.step.opposite());
        value.unwrap_or_else(|fault| {
            self.fault.get_or_insert(fault);
            self.ceiling
        })
    }

    fn enter(&mut self, slide: Slide) {
        self.board.slide(slide.step);
    }

    fn leave(&mut self, slide: Slide) {
        self.board.slide(slide.step);
    }

    fn check(&mut self) -> Result<(), SearchError> {
        self.fault.take().map_or(Ok(()), Err)
    }
}
