//! The ranking of a beam on boards that have no strong tables. It is not admissible.
//!
//! A beam on an admissible heuristic leaves far tiles behind, and stalls. So a tile that is r rows and
//! c columns from home counts 2(r + c) + r^2 + c^2, and one that must leave its line counts 12 more.

use super::evaluator::{Child, Evaluator, Opened, Value};
use super::linear_conflict;
use crate::position::{ByCell, Geometry, Position};
use tilepdb_puzzle::Size;

/// Linear conflict counts 1 for each step of a tile, and 2 for each tile that must leave its line.
const CONFLICT_WEIGHT: i32 = 6;

/// The terms of a ranking.
#[derive(Clone)]
pub struct Guide {
    /// By home, the factors of a tile's r + c and of its r^2 + c^2.
    pub factors: ByCell<[i32; 2]>,
    /// What the blank adds on each cell. It is never negative.
    pub blank: ByCell<i32>,
    /// Whether the tiles that must leave their lines count.
    pub has_conflicts: bool,
}

impl Guide {
    /// The one that the module describes.
    pub fn plain(size: Size) -> Guide {
        Guide {
            factors: ByCell::new(size, |_| [2, 1]),
            blank: ByCell::new(size, |_| 0),
            has_conflicts: true,
        }
    }

    /// What a tile adds on a cell, apart from any conflicts.
    #[inline(always)]
    pub fn of_tile(&self, geometry: &Geometry, cell: usize, home: usize) -> i32 {
        let [rows, columns] = [0, 1]
            .map(|axis| i32::from(geometry.lines[cell][axis].abs_diff(geometry.lines[home][axis])));
        let [linear, square] = self.factors[home];
        linear * (rows + columns) + square * (rows * rows + columns * columns)
    }

    pub fn open(mut self, geometry: &Geometry) -> Opened {
        let conflicts = self.has_conflicts.then(|| linear_conflict::open(geometry)).transpose()?;
        for home in (0..geometry.size.cells()).filter(|_| self.has_conflicts) {
            // Linear conflict brings the Manhattan distance with it.
            self.factors[home][0] -= CONFLICT_WEIGHT;
        }
        Ok(Box::new(Ranking { guide: self, conflicts }))
    }
}

/// A state is the sum of the guide's own terms, and then the state of linear conflict.
struct Ranking {
    guide: Guide,
    conflicts: Option<Box<dyn Evaluator>>,
}

impl Evaluator for Ranking {
    fn state_words(&self) -> usize {
        1 + self.conflicts.as_ref().map_or(0, |it| it.state_words())
    }

    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        let tiles =
            board.tiles().map(|(cell, home)| self.guide.of_tile(board.geometry, cell, home));
        state[0] = (tiles.sum::<i32>() + self.guide.blank[board.blank]) as u32;
        let conflicts =
            self.conflicts.as_ref().map_or(Ok(0), |it| it.start(board, &mut state[1..]))?;
        Ok((CONFLICT_WEIGHT as u32 * conflicts).wrapping_add(state[0]))
    }

    #[inline(always)]
    fn update(&self, child: Child, after: &mut [u32]) -> Value {
        let Child { parent, slide, before, .. } = child;
        let [old, new] = [slide.from, slide.to].map(|cell| {
            self.guide.of_tile(parent.geometry, cell, slide.tile) - self.guide.blank[cell]
        });
        after[0] = before[0].wrapping_add_signed(new - old);
        let child = Child { before: &before[1..], ..child };
        let conflicts =
            self.conflicts.as_ref().map_or(Ok(0), |it| it.update(child, &mut after[1..]))?;
        Ok((CONFLICT_WEIGHT as u32 * conflicts).wrapping_add(after[0]))
    }
}
