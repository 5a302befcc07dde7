//! The multi-tile form of a heuristic that counts single steps.

use super::evaluator::{Child, Evaluator, Opened, Value};
use crate::position::{Geometry, Position};
use tilepdb_puzzle::Metric;

/// h divided by the length of the longest slide, rounded up.
struct InMoves {
    steps: Box<dyn Evaluator>,
    at_once: u32,
}

/// In the other metrics it gives the heuristic as it is.
pub fn in_moves(geometry: &Geometry, steps: Box<dyn Evaluator>) -> Opened {
    let at_once = geometry.size.rows().max(geometry.size.columns()) as u32 - 1;
    let is_multi_tile = geometry.costs.metric() == Metric::MultiTile;
    Ok(if is_multi_tile { Box::new(InMoves { steps, at_once }) } else { steps })
}

impl Evaluator for InMoves {
    fn state_words(&self) -> usize {
        self.steps.state_words()
    }

    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        Ok(self.steps.start(board, state)?.div_ceil(self.at_once))
    }

    fn update(&self, child: Child, after: &mut [u32]) -> Value {
        Ok(self.steps.update(Child { enough: u32::MAX, ..child }, after)?.div_ceil(self.at_once))
    }
}
