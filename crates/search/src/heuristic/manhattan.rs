//! Manhattan distance: the sum of the tiles' distances from their goal cells.

use super::evaluator::{Child, Evaluator, Opened, Value, keep};
use crate::position::{Geometry, Position};
use tilepdb_puzzle::Metric;

pub struct Manhattan;

pub fn open(geometry: &Geometry) -> Opened {
    match (geometry.costs.metric(), geometry.goal_test.is_one_board()) {
        (Metric::SingleTile, true) => Ok(Box::new(Manhattan)),
        (Metric::MultiTile, true) => Ok(Box::new(ByDirection)),
        _ => super::nearest::open(geometry, u32::MAX),
    }
}

/// In the heavy metric, each tile's distance counts as often as the tile's number. A tile that need not end on its
/// own home does not count.
pub fn distance(board: Position) -> u32 {
    let geometry = board.geometry;
    board.tiles().map(|(cell, home)| geometry.weight(home) * geometry.distance(cell, home)).sum()
}

/// What a move adds to [`distance`] in the heavy metric.
#[inline(always)]
pub fn heavy_change(Child { parent, slide, .. }: Child) -> i32 {
    parent.geometry.weight(slide.tile) as i32 * parent.geometry.distance_change(slide)
}

impl Evaluator for Manhattan {
    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        keep(distance(board), state)
    }

    #[inline(always)]
    fn update(&self, Child { parent, slide, before, .. }: Child, after: &mut [u32]) -> Value {
        keep(before[0].wrapping_add_signed(parent.geometry.distance_change(slide)), after)
    }
}

/// The multi-tile form. A state has, for each move of the blank, the steps that tiles must make with it.
struct ByDirection;

impl ByDirection {
    /// One move makes at most a line's length less one of those steps, and the two axes take turns.
    #[inline(always)]
    fn value(geometry: &Geometry, steps: &[u32]) -> Value {
        let [vertical, horizontal] =
            [(0, geometry.size.rows()), (2, geometry.size.columns())].map(|(first, side)| {
                let at_once = (side as u32 - 1).max(1);
                steps[first].div_ceil(at_once) + steps[first + 1].div_ceil(at_once)
            });
        Ok((vertical + horizontal).max((2 * vertical.max(horizontal)).saturating_sub(1)))
    }
}

impl Evaluator for ByDirection {
    fn state_words(&self) -> usize {
        4
    }

    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        state[..4].fill(0);
        for (cell, home) in board.tiles() {
            for axis in 0..2 {
                let [now, wanted] = [cell, home].map(|it| board.geometry.lines[it][axis]);
                state[2 * axis + usize::from(wanted < now)] += u32::from(now.abs_diff(wanted));
            }
        }
        ByDirection::value(board.geometry, state)
    }

    #[inline(always)]
    fn update(&self, Child { parent, slide, before, .. }: Child, after: &mut [u32]) -> Value {
        let change = parent.geometry.distance_change(slide);
        let needed = if change < 0 { slide.step } else { slide.step.opposite() } as usize;
        after[..4].copy_from_slice(&before[..4]);
        after[needed] = before[needed].wrapping_add_signed(change);
        ByDirection::value(parent.geometry, after)
    }
}
