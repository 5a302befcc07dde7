//! Results in the shapes that the Python half takes: a record becomes a `dict` of keywords for its
//! class, and numbers become the bytes of an array.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList};
use tilepdb_formats::records::{Fields, Record, Value};

pub fn array<const WIDTH: usize>(items: impl IntoIterator<Item = [u8; WIDTH]>) -> Vec<u8> {
    Vec::from_iter(items).into_flattened()
}

/// A dataclass of `tilepdb._records`. Its attributes are looked up once.
pub struct Class(&'static str, PyOnceLock<(Vec<Py<PyAny>>, Fields)>);

pub static ESTIMATE: Class = Class("Estimate", PyOnceLock::new());
pub static GRADE: Class = Class("Grade", PyOnceLock::new());
pub static SOLUTION: Class = Class("Solution", PyOnceLock::new());

impl Class {
    /// Each record as the fields that the class has.
    pub fn keywords<'py>(
        &self,
        py: Python<'py>,
        records: &[Record],
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (names, fields) = self.1.get_or_try_init(py, || -> PyResult<_> {
            let names =
                py.import("tilepdb._records")?.getattr(self.0)?.getattr("__dataclass_fields__")?;
            let names = names.try_iter()?.collect::<PyResult<Vec<_>>>()?;
            let texts = names.iter().map(|name| name.extract()).collect::<PyResult<Vec<&str>>>()?;
            let fields =
                Fields::named(texts).map_err(|name| PyKeyError::new_err(name.to_owned()))?;
            Ok((names.into_iter().map(Bound::unbind).collect(), fields))
        })?;
        records.iter().map(|record| dict(py, names.iter().zip(&fields.values(record)))).collect()
    }
}

pub fn dict<'py, 'a>(
    py: Python<'py>,
    members: impl Iterator<Item = (impl IntoPyObject<'py>, &'a Value<'a>)>,
) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for (name, value) in members {
        dict.set_item(name, object(py, value)?)?;
    }
    Ok(dict)
}

/// The object that `json.loads` would make of a value.
fn object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Count(count) | Value::Bytes(count) => count.into_bound_py_any(py),
        Value::Real(number, _) => number.into_bound_py_any(py),
        Value::Json(text) => py.import("json")?.call_method1("loads", (text,)),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Board(board) => board.tiles().into_bound_py_any(py),
        Value::Counts(counts) => counts.into_bound_py_any(py),
        Value::List(items) => {
            let items = items.iter().map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?;
            PyList::new(py, items).map(Bound::into_any)
        }
        Value::Object(members) => {
            dict(py, members.iter().map(|(name, value)| (name, value))).map(Bound::into_any)
        }
    }
}
