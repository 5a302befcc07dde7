//! Manhattan distance and misplaced tiles for any goal and any costs. A tile counts its way to the nearest cell of its class.

use super::evaluator::{Child, Evaluator, Opened, Value};
use super::in_moves::in_moves;
use crate::position::{Geometry, Position};

/// A state is the sum over the tiles. h is the larger of that sum and the blank's distance from its class.
struct Nearest {
    /// By the first cell of a class with several, each cell's distance from that class.
    distances: Vec<Vec<u8>>,
    /// The most steps that count for one tile.
    most: u32,
}

pub fn open(geometry: &Geometry, most: u32) -> Opened {
    let cells = geometry.size.cells();
    let mut distances = vec![Vec::new(); cells];
    for class in geometry.goal_test.shared_classes() {
        let nearest = |cell| class.iter().map(|&end| geometry.distance(cell, end) as u8).min();
        distances[class[0]] = (0..cells).filter_map(nearest).collect();
    }
    in_moves(geometry, Box::new(Nearest { distances, most }))
}

impl Nearest {
    #[inline(always)]
    fn steps(&self, geometry: &Geometry, cell: usize, home: usize) -> u32 {
        let shared = self.distances[geometry.goal_test.class(home)].get(cell);
        shared.map_or_else(|| geometry.distance(cell, home), |&steps| steps.into()).min(self.most)
    }
}

impl Evaluator for Nearest {
    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        let geometry = board.geometry;
        state[0] = board
            .tiles()
            .map(|(cell, home)| geometry.costs.weight(home) * self.steps(geometry, cell, home))
            .sum();
        Ok(state[0].max(self.steps(geometry, board.blank, geometry.blank_home)))
    }

    #[inline(always)]
    fn update(
        &self,
        Child { parent: Position { geometry, .. }, slide, before, .. }: Child,
        after: &mut [u32],
    ) -> Value {
        let [old, new] = [slide.from, slide.to]
            .map(|cell| geometry.costs.weight(slide.tile) * self.steps(geometry, cell, slide.tile));
        after[0] = before[0] + new - old;
        Ok(after[0].max(self.steps(geometry, slide.from, geometry.blank_home)))
    }
}
