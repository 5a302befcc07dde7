//! How the length of a solution is counted.
//!
//! A solution is always a list of single steps, and a metric gives each step a cost. A
//! [`Problem`](crate::Problem) carries those [`Costs`], and the searches take them from there.

use crate::{Board, BoardError, Move};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// What a move costs. It parses from and prints as `single-tile`, `multi-tile` or `heavy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Metric {
    /// Each slide of one tile costs 1.
    #[default]
    SingleTile,
    /// Any number of slides in a row in one direction cost 1.
    MultiTile,
    /// A slide costs the number of its tile.
    Heavy,
}

/// Every metric. Files number them in this order.
pub const METRICS: [Metric; 3] = [Metric::SingleTile, Metric::MultiTile, Metric::Heavy];

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(metric_name(*self))
    }
}

/// The name that a metric prints as.
pub fn metric_name(metric: Metric) -> &'static str {
    ["single-tile", "multi-tile", "heavy"][metric as usize]
}

impl FromStr for Metric {
    type Err = BoardError;

    /// Case and punctuation do not count, and the usual abbreviations STM and MTM are understood.
    fn from_str(text: &str) -> Result<Metric, BoardError> {
        let letters = String::from_iter(text.chars().filter(|it| it.is_alphanumeric()));
        match letters.to_lowercase().as_str() {
            "singletile" | "stm" => Ok(Metric::SingleTile),
            "multitile" | "mtm" => Ok(Metric::MultiTile),
            "heavy" => Ok(Metric::Heavy),
            _ => Err(BoardError::Metric(text.chars().take(40).collect())),
        }
    }
}

/// The cost of a step that follows `last`, and slides the tile with this number.
#[inline(always)]
pub fn step_cost(metric: Metric, last: Option<Move>, step: Move, tile: u32) -> u32 {
    match metric {
        Metric::SingleTile => 1,
        Metric::MultiTile => u32::from(last != Some(step)),
        Metric::Heavy => tile,
    }
}

/// The length of some legal moves from a board, or `u32::MAX` if it is no less than that.
pub fn length_from(metric: Metric, board: &Board, moves: &[Move]) -> u32 {
    let mut board = board.clone();
    total(metric, moves, |step| board.slide(step).unwrap_or(0))
}

/// The length of some moves. `slide` makes one, and gives the number of its tile.
pub(crate) fn total(metric: Metric, moves: &[Move], mut slide: impl FnMut(Move) -> u32) -> u32 {
    let mut last = None;
    let costs = moves.iter().map(|&step| step_cost(metric, last.replace(step), step, slide(step)));
    costs.fold(0, u32::saturating_add)
}

/// A metric, for tiles that are named by their goal cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Costs {
    metric: Metric,
    /// The tile on each goal cell. Only the heavy metric has them, so that the others serve any goal.
    weights: Option<Arc<[u32]>>,
}

impl Costs {
    /// The costs for boards with this goal.
    pub fn new(metric: Metric, goal: &Board) -> Costs {
        Costs { metric, weights: (metric == Metric::Heavy).then(|| goal.tiles().into()) }
    }

    /// The metric.
    #[inline(always)]
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The number of the tile with this goal cell in the heavy metric, and otherwise 1.
    #[inline(always)]
    pub fn weight(&self, home: usize) -> u32 {
        self.weights.as_ref().map_or(1, |weights| weights[home])
    }

    /// The cost of a step that follows `last`, and slides the tile with this goal cell.
    #[inline(always)]
    pub fn of(&self, last: Option<Move>, step: Move, home: usize) -> u32 {
        step_cost(self.metric, last, step, self.weight(home))
    }

    /// About what one move costs.
    pub fn unit(&self) -> u32 {
        self.weights.as_ref().map_or(1, |weights| weights.len().div_ceil(2) as u32)
    }

    /// The same for tiles that are named anew: the one that is now `n` was `old_homes[n]`.
    pub(crate) fn renamed(&self, old_homes: &[u32]) -> Costs {
        let rename =
            |weights: &Arc<[u32]>| old_homes.iter().map(|&old| weights[old as usize]).collect();
        Costs { metric: self.metric, weights: self.weights.as_ref().map(rename) }
    }
}
