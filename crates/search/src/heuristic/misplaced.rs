//! The number of tiles that are not on their goal cell. In the heavy metric it is the sum of their numbers.

use super::evaluator::{Child, Evaluator, Opened, Value, keep};
use super::in_moves::in_moves;
use crate::position::{Geometry, Position};

struct Misplaced;

pub fn open(geometry: &Geometry) -> Opened {
    if !geometry.goal_test.is_one_board() {
        return super::nearest::open(geometry, 1);
    }
    in_moves(geometry, Box::new(Misplaced))
}

impl Evaluator for Misplaced {
    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        let misplaced = board.tiles().filter(|(cell, home)| cell != home);
        keep(misplaced.map(|(_, home)| board.geometry.costs.weight(home)).sum(), state)
    }

    fn update(&self, Child { parent, slide, before, .. }: Child, after: &mut [u32]) -> Value {
        let weight = parent.geometry.costs.weight(slide.tile);
        let (leaves, arrives) = (slide.tile == slide.from, slide.tile == slide.to);
        keep(before[0] + weight * u32::from(leaves) - weight * u32::from(arrives), after)
    }
}
