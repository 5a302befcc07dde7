//! Seeded random boards, the same as those of `pdb-solve generate`.

use crate::batch::{self, Tick};
use crate::boards::{Piece, tiles_of};
use crate::engine::Engine;
use crate::errors::Failure;
use pyo3::prelude::*;
use std::sync::{Mutex, PoisonError};
use tilepdb::{Batch, Board, BoardSet, Goal, RandomBoards, Sampling};

#[pyclass(frozen, module = "tilepdb._native")]
pub struct Random {
    engine: Py<Engine>,
    set: BoardSet,
    /// What is left of the set's plan.
    plan: Mutex<Box<dyn Iterator<Item = (u64, Option<u32>)> + Send>>,
}

#[pymethods]
impl Random {
    /// `request` is the seed and the count. `sampling` is a walk, the first and the last distance, and whether the boards are
    /// unsolvable. `excluded` has the tiles of some boards if the set is distinct.
    #[new]
    fn new(
        py: Python,
        engine: Py<Engine>,
        request: (u64, u64),
        sampling: (Option<u32>, Option<(u32, u32)>, bool),
        excluded: Option<&[u8]>,
    ) -> Result<Random, Failure> {
        let ((seed, count), (walk, distances, unsolvable)) = (request, sampling);
        let (goal, metric) = (Board::clone(&engine.get().goal), engine.get().metric);
        let sampling = match (walk, distances) {
            (Some(moves), _) => Sampling::Walk(moves),
            (_, Some((first, last))) => Sampling::Distances(first..=last),
            _ if unsolvable => Sampling::Unsolvable,
            _ => Sampling::Uniform,
        };
        let piece = excluded.map(|tiles| Piece { size: goal.size(), tiles, start: 0 });
        let excluded =
            piece.map(|piece| piece.rows().map(|row| piece.board(row)).collect()).transpose()?;
        let random = RandomBoards::new(goal.size(), &Goal::Board(goal), seed)?;
        let set = py.detach(|| BoardSet::new(random, sampling, count, metric, excluded))?;
        Ok(Random { engine, plan: Mutex::new(Box::new(set.plan())), set })
    }

    #[staticmethod]
    fn fresh_seed() -> u64 {
        RandomBoards::fresh_seed()
    }

    /// The tiles of the next `count` boards, each at its own distance if `distances` has one.
    fn draw(&self, py: Python, count: usize, distances: Vec<u32>, tick: Tick) -> PyResult<Vec<u8>> {
        let (engine, set) = (self.engine.get(), &self.set);
        let mut plan = Vec::from_iter(
            self.plan.lock().unwrap_or_else(PoisonError::into_inner).by_ref().take(count),
        );
        plan.iter_mut().zip(distances).for_each(|(item, own)| item.1 = Some(own));
        let drawn = engine.map(py, 0..plan.len(), tick, |index, options| {
            Ok(set.draw(plan[index].0, plan[index].1, engine.solver(), options)?)
        })?;
        let admitted = batch::map(py, Batch::new(1), (0..1, &engine.goal, None), |_, options| {
            let admit = |(board, item): (&Board, &(_, _))| {
                set.admit(board.clone(), item.1, engine.solver(), options)
            };
            Ok(drawn.iter().zip(&plan).map(admit).collect::<Result<Vec<_>, _>>()?)
        })?;
        Ok(tiles_of(admitted.into_iter().flatten()))
    }
}
