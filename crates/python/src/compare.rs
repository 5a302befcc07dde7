//! `tilepdb.compare`.

use crate::batch::{self, Tick};
use crate::boards::Piece;
use crate::engine::Engine;
use crate::errors::Failure;
use crate::records::dict;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tilepdb::{Batch, Comparison, Goal, Instance, Options, Rows, Work};

/// The rows, and the sentence on any disagreement between them. `engines` have one goal and one metric, and `expected`
/// has a length or -1 for each board.
#[pyfunction]
pub fn compare<'py>(
    py: Python<'py>,
    engines: Vec<PyRef<Engine>>,
    tiles: &[u8],
    expected: Vec<i64>,
    is_goal_assumed: bool,
    forecast: bool,
    tick: Tick,
) -> PyResult<(Vec<Bound<'py, PyDict>>, Option<String>)> {
    let Some(first) = engines.first() else { return Ok((Vec::new(), None)) };
    let (goal, piece) = (&*first.goal, Piece { size: first.goal.size(), tiles, start: 0 });
    let metric = Some(first.metric);
    let instance = |(row, &length): (usize, &i64)| {
        let mut instance = Instance::new(row.to_string(), piece.board(row)?);
        instance.goal = (!is_goal_assumed).then(|| Goal::Board(goal.clone()));
        (instance.expected, instance.metric) = (length.try_into().ok(), metric);
        Ok(instance)
    };
    let boards = expected.iter().enumerate().map(instance).collect::<Result<Vec<_>, Failure>>()?;
    let rows = Rows::new(first.settings.clone()).work(if forecast {
        Work::Forecast
    } else {
        Work::Search
    });
    let rows = engines.iter().fold(rows, |rows, engine| rows.solver(engine.settings.clone()));
    let run = |_, options: &Options| {
        let mut comparison = Comparison::of_instances(boards.iter().cloned());
        let ready = comparison.prepare(&rows, options)?;
        comparison.run(ready, options, |_, _| Ok::<_, Failure>(()))?;
        Ok((comparison.rows(), comparison.disagreement()))
    };
    let ran = batch::map(py, Batch::new(1), (0..1, goal, tick), run);
    let (rows, disagreement) = ran
        .map_err(|failure| engines.iter().fold(failure, |it, engine| engine.with_cause(it)))?
        .remove(0);
    let rows =
        rows.iter().map(|row| dict(py, row.fields().iter().map(|(name, value)| (name, value))));
    Ok((rows.collect::<PyResult<_>>()?, disagreement))
}
