//! What is known about a board without a search.

use crate::{Forecast, Metric};

/// A heuristic's value for one board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// How its lengths are counted.
    pub metric: Metric,
    /// The heuristic's name, with `auto` resolved.
    pub heuristic: String,
    /// Its value. `None` for an unsolvable board.
    pub h: Option<u32>,
    /// The least length from `h` up that a solution can have.
    pub lower_bound: Option<u32>,
    /// Why the board is unsolvable.
    pub message: Option<String>,
    /// From [`Solver::forecast`](crate::Solver::forecast): the length of a solution that a short search found.
    pub upper_bound: Option<u32>,
    /// Likewise: each complete iteration from `h` up to just below `upper_bound`. The list ends early at an
    /// iteration of 10^19 nodes.
    pub forecast: Option<Vec<Forecast>>,
}
