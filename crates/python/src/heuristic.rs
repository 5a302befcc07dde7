//! A Python function as a heuristic. It is called on the search's own threads.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::sync::{Mutex, PoisonError};
use tilepdb::{Board, Heuristic};

/// `tilepdb._heuristic.Adapter`, which takes the tiles as `int64` and gives the values as `float64`.
#[derive(FromPyObject)]
pub struct Adapter {
    name: String,
    admissible: bool,
    call: Py<PyAny>,
}

pub struct Function {
    adapter: Adapter,
    /// What it raised last, to be the cause of the error that ends the search.
    raised: Mutex<Option<PyErr>>,
}

impl Function {
    pub fn new(adapter: Adapter) -> Function {
        Function { adapter, raised: Mutex::default() }
    }

    pub fn callable(&self) -> &Py<PyAny> {
        &self.adapter.call
    }

    pub fn take_raised(&self) -> Option<PyErr> {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn call(&self, py: Python, tiles: &[u8]) -> PyResult<Vec<f64>> {
        let values = self.adapter.call.bind(py).call1((PyByteArray::new(py, tiles),))?;
        let values = values.extract::<&[u8]>()?.as_chunks().0.iter();
        Ok(values.copied().map(f64::from_ne_bytes).collect())
    }
}

impl Heuristic for Function {
    fn name(&self) -> &str {
        &self.adapter.name
    }

    fn estimate(&self, board: &Board, goal: &Board) -> u32 {
        let values = self.estimate_batch(std::slice::from_ref(board), goal);
        values.ok().and_then(|values| values.first().copied()).map_or(0, |value| value as u32)
    }

    fn estimate_batch(
        &self,
        boards: &[Board],
        _: &Board,
    ) -> Result<Vec<f64>, Box<dyn std::error::Error + Send + Sync>> {
        let mut tiles = Vec::with_capacity(boards.iter().map(|board| board.tiles().len()).sum());
        for board in boards {
            tiles.extend(board.tiles().iter().map(|&tile| i64::from(tile).to_ne_bytes()));
        }
        Python::attach(|py| {
            self.call(py, tiles.as_flattened()).map_err(|error| {
                let words = error.to_string();
                // Dropping the earlier one may run Python code, which must not find the lock held.
                let earlier =
                    self.raised.lock().unwrap_or_else(PoisonError::into_inner).replace(error);
                drop(earlier);
                words.into()
            })
        })
    }

    fn is_admissible(&self) -> bool {
        self.adapter.admissible
    }
}
