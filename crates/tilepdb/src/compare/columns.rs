//! The fields of a row: their names and values for programs, and their titles and cells for people.

use super::ComparisonRow;
use crate::{Error, Result};
use tilepdb_formats::records::Value;
use tilepdb_formats::units::{show_bytes, show_figure, show_share};

#[derive(Debug)]
pub struct Column {
    pub name: &'static str,
    pub title: &'static str,
    value: fn(&ComparisonRow) -> Value<'_>,
    /// How a real number is shown.
    show: fn(f64) -> String,
}

macro_rules! columns {
    ($($name:ident, $title:literal, $show:expr, |$field:ident| $value:expr;)*) => {
        &[$(Column {
            name: stringify!($name),
            title: $title,
            value: |ComparisonRow { $name: $field, .. }| $value.into(),
            show: $show,
        },)*]
    };
}

fn two_decimals(number: f64) -> String {
    format!("{number:.2}")
}

/// In the order of the output. The first 16 are those of release 0.1.0.
static COLUMNS: &[Column] = columns! {
    heuristic, "heuristic", show_figure, |it| &it[..];
    boards, "boards", show_figure, |it| *it;
    solved, "solved", show_figure, |it| *it;
    compared, "compared", show_figure, |it| *it;
    mean_h, "mean h", two_decimals, |it| *it;
    mean_length, "mean length", two_decimals, |it| *it;
    mean_generated, "mean nodes", show_figure, |it| *it;
    mean_expanded, "mean expanded", show_figure, |it| *it;
    seconds, "seconds", show_figure, |it| *it;
    table_bytes, "tables", show_figure, |it| it.map(Value::Bytes);
    limited, "limited", show_figure, |it| *it;
    nodes_per_second, "Mnodes/s", |rate| show_figure(rate / 1e6), |it| *it;
    ratio, "ratio", show_figure, |it| *it;
    build_seconds, "build", |seconds| format!("{seconds:.2} s"), |it| *it;
    search, "search", show_figure, |it| it.as_deref();
    source, "source", show_figure, |it| it.as_deref();
    median_generated, "median nodes", show_figure, |it| *it;
    generated_interval, "nodes, 95% interval", show_figure, |it| it.map(Value::list);
    paired_ratio, "paired ratio", show_figure, |it| *it;
    paired_interval, "ratio, 95% interval", show_figure, |it| it.map(Value::list);
    cpu_seconds, "CPU seconds", show_figure, |it| *it;
    peak_bytes, "peak memory", show_figure, |it| it.map(Value::Bytes);
    mean_suboptimality, "over optimum", |ratio| format!("{ratio:.3}"), |it| *it;
    mean_error, "mean error", two_decimals, |it| *it;
    overestimates, "too high", show_figure, |it| *it;
    mean_h_all, "h, all", two_decimals, |it| *it;
    mean_lower_bound, "bound, all", two_decimals, |it| *it;
    forecast, "forecast", show_figure, |it| *it;
    inadmissible, "inadmissible", show_figure, |it| *it;
    threads, "threads", show_figure, |it| *it;
    optimal_share, "optimal", show_share, |it| *it;
};

impl ComparisonRow {
    /// Its fields by name, as the programs and the Python package give them.
    #[doc(hidden)]
    pub fn fields(&self) -> Vec<(&'static str, Value<'_>)> {
        COLUMNS.iter().map(|column| (column.name, (column.value)(self))).collect()
    }
}

impl Column {
    pub fn named(name: &str) -> Result<&'static Column> {
        COLUMNS.iter().find(|column| column.name == name.trim()).ok_or_else(|| {
            let names = Vec::from_iter(COLUMNS.iter().map(|column| column.name)).join(", ");
            Error::Settings(format!("there is no column {name:?}; the columns are {names}"))
        })
    }

    /// `None` where the row has nothing to show.
    pub fn cell(&self, row: &ComparisonRow) -> Option<String> {
        let show = |value: &Value| match *value {
            Value::Null | Value::Bytes(0) => None,
            Value::Real(number, _) => Some((self.show)(number)),
            Value::Bytes(bytes) => Some(show_bytes(bytes)),
            _ => Some(value.text()),
        };
        match (self.name, (self.value)(row)) {
            ("solved", _) if !row.searched => None,
            ("build_seconds", Value::Null) if row.table_bytes > Some(0) => {
                Some("stored".to_owned())
            }
            (_, Value::List(ends)) => {
                Some(Vec::from_iter(ends.iter().filter_map(show)).join(" to "))
            }
            (_, value) => show(&value),
        }
    }
}

/// The columns that have something to say about these rows. For print there are at most six.
pub fn usual(rows: &[ComparisonRow], for_print: bool) -> Vec<&'static Column> {
    let any = |test: fn(&ComparisonRow) -> bool| rows.iter().any(test);
    let is_limited = any(|row| row.limited > 0);
    let is_inexact = any(|row| row.mean_suboptimality.is_some_and(|ratio| ratio != 1.0));
    let wanted = [
        ("solved", !for_print || any(|row| row.searched && row.solved < row.boards)),
        ("mean_h_all", is_limited),
        ("mean_lower_bound", is_limited),
        ("mean_h", !(for_print && is_limited)),
        ("overestimates", any(|row| row.overestimates > Some(0))),
        ("mean_length", true),
        ("mean_suboptimality", is_inexact),
        ("optimal_share", is_inexact),
        ("mean_generated", true),
        ("ratio", !for_print),
        ("nodes_per_second", !for_print),
        ("seconds", true),
        ("paired_ratio", for_print && rows.len() > 1),
        ("peak_bytes", true),
        ("table_bytes", true),
        ("build_seconds", !for_print),
    ];
    let columns = wanted.iter().filter(|it| it.1).flat_map(|it| Column::named(it.0));
    let filled = columns.filter(|column| rows.iter().any(|row| column.cell(row).is_some()));
    let mut columns = Vec::from_iter(filled);
    // What shows that a length or a value of h is too high always stays.
    for name in [
        "table_bytes",
        "peak_bytes",
        "paired_ratio",
        "optimal_share",
        "seconds",
        "mean_h_all",
        "mean_lower_bound",
    ] {
        if for_print && columns.len() > 6 {
            columns.retain(|column| column.name != name);
        }
    }
    columns
}
