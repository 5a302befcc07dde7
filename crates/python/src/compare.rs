//! `tilepdb.compare`.

use crate::batch::{self, Tick};
use crate::boards::Piece;
use crate::engine::Engine;
use crate::errors::Failure;
use crate::records::dict;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::path::PathBuf;
use tilepdb::{Batch, Comparison, Goal, Instance, Options, Rows, Work};
use tilepdb_cli::{ComparisonFiles, FileNames};

/// What the comparison does, and what it writes.
#[derive(FromPyObject)]
pub struct Request {
    is_goal_assumed: bool,
    forecast: bool,
    columns: Vec<String>,
    output: Option<PathBuf>,
    figures: Option<PathBuf>,
    report: Option<PathBuf>,
    force: bool,
}

/// The rows, and the sentence on any disagreement between them. `engines` have one goal and one metric, and `expected`
/// has a length or -1 for each board.
#[pyfunction]
pub fn compare<'py>(
    py: Python<'py>,
    engines: Vec<PyRef<Engine>>,
    tiles: &[u8],
    expected: Vec<i64>,
    request: Request,
    tick: Tick,
) -> PyResult<(Vec<Bound<'py, PyDict>>, Option<String>)> {
    let Some(first) = engines.first() else { return Ok((Vec::new(), None)) };
    let (goal, piece) = (&*first.goal, Piece { size: first.goal.size(), tiles, start: 0 });
    let Request { is_goal_assumed, forecast, columns, output: table, figures, report, force } =
        request;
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
    let unwritten = |error| Failure::Other(format!("{error:#}"));
    let files =
        ComparisonFiles::claim(FileNames { table, figures, report, force }).map_err(unwritten)?;
    let run = |_, options: &Options| {
        let mut comparison = Comparison::of_instances(boards.iter().cloned());
        comparison.set_columns(columns.iter().map(String::as_str))?;
        let ready = comparison.prepare(&rows, options)?;
        comparison.run(ready, options, |_, _| Ok::<_, Failure>(()))?;
        Ok(comparison)
    };
    let ran = batch::map(py, Batch::new(1), (0..1, goal, tick), run);
    let comparison = ran
        .map_err(|failure| engines.iter().fold(failure, |it, engine| engine.with_cause(it)))?
        .remove(0);
    let threads = first.solver().threads();
    py.detach(|| files.write(&comparison, threads)).map_err(unwritten)?;
    let (rows, disagreement) = (comparison.rows(), comparison.disagreement());
    let rows =
        rows.iter().map(|row| dict(py, row.fields().iter().map(|(name, value)| (name, value))));
    Ok((rows.collect::<PyResult<_>>()?, disagreement))
}
