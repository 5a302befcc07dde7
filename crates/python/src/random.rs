//! Seeded random boards, the same as those of `pdb-solve generate`.

use crate::batch::Tick;
use crate::boards::tiles_of;
use crate::engine::Engine;
use crate::errors::Failure;
use pyo3::prelude::*;

use tilepdb::{Goal, RandomBoards};

#[pyclass(frozen, module = "tilepdb._native")]
pub struct Random {
    engine: Py<Engine>,
    boards: RandomBoards,
    walk: Option<u32>,
}

#[pymethods]
impl Random {
    #[new]
    fn new(engine: Py<Engine>, seed: u64, walk: Option<u32>) -> Result<Random, Failure> {
        let goal = &engine.get().goal;
        let boards =
            RandomBoards::new(goal.size(), &Goal::Board(tilepdb::Board::clone(goal)), seed)?;
        Ok(Random { engine, boards, walk })
    }

    #[staticmethod]
    fn fresh_seed() -> u64 {
        RandomBoards::fresh_seed()
    }

    /// The tiles of `count` boards from number `start` on, each at its own distance if `distances` has one.
    fn draw(
        &self,
        py: Python,
        start: usize,
        count: usize,
        distances: Vec<u32>,
        tick: Tick,
    ) -> PyResult<Vec<u8>> {
        let (engine, boards) = (self.engine.get(), &self.boards);
        let drawn = engine.map(py, start..start + count, tick, |index, options| {
            let number = (start + index) as u64;
            Ok(match (self.walk, distances.get(index).copied()) {
                (Some(moves), _) => boards.walk(number, moves)?,
                (_, Some(distance)) => {
                    boards.at_distance_with(number, distance, engine.solver(), options)?
                }
                _ => boards.uniform(number),
            })
        })?;
        Ok(tiles_of(drawn))
    }
}
