//! The charts of a comparison with their data, and each as a file that stands alone.
//!
//! Invariant: a row's name is escaped wherever it enters an SVG.

use super::charts::{self, Row, SQUARE, WIDE};
use super::html::escape;
use super::look::{Key, Looks};
use anyhow::Result;
use std::collections::HashSet;
use std::io::{self, Write};
use tilepdb::{ComparisonRow, Instance, Trial};
use tilepdb_formats::align::Column;
use tilepdb_formats::records::{Format, Value, Writer};

/// The names of the figures' files, in the order of [`all`].
pub const NAMES: [&str; 5] = ["lengths", "nodes", "times", "tables", "h"];
/// The height of a line of a legend, and about the width of a character there, in pixels.
const LINE: u32 = 17;
const CHARACTER: u32 = 7;
/// The panels that stand side by side in a file.
const ACROSS: u32 = 3;

/// The place of a board, unless it is about a whole row, and its two figures.
type Datum = (Option<usize>, [Option<f64>; 2]);

/// A row's place in the table, and its data.
type Data = (usize, Vec<Datum>);

/// Takes a length and a figure from a trial, given its board's distance.
type OfTrial = fn(&Trial, Option<u32>) -> Option<(Option<u32>, f64)>;

pub struct Figure {
    pub title: &'static str,
    pub text: &'static str,
    /// What the two figures of a datum are called.
    columns: [&'static str; 2],
    /// Only the rows that have any data.
    pub rows: Vec<Data>,
    /// One chart of all the rows with its legend, or else a panel and a key for each heuristic.
    pub charts: Vec<String>,
    pub keys: Vec<Key>,
    pub has_panels: bool,
}

/// The data that have both figures.
fn points(rows: &[Data], looks: &Looks) -> Vec<Row<(f64, f64)>> {
    let both = |(_, [x, y]): &Datum| x.zip(*y);
    let rows = rows
        .iter()
        .map(|(row, data)| (looks.of(*row), Vec::from_iter(data.iter().filter_map(both))));
    rows.filter(|(_, points)| !points.is_empty()).collect()
}

fn second_figures(rows: &[Data], looks: &Looks) -> Vec<Row<f64>> {
    rows.iter()
        .map(|(row, data)| (looks.of(*row), data.iter().filter_map(|it| it.1[1]).collect()))
        .collect()
}

fn legend(rows: &[Data], looks: &Looks) -> Vec<Key> {
    looks.legend(&Vec::from_iter(rows.iter().map(|(row, _)| *row)))
}

/// The trade between length and nodes. It has no data unless the rows differ in length.
fn lengths(series: &[ComparisonRow], looks: &Looks) -> Result<Figure> {
    let is_relative = series.iter().any(|row| row.mean_suboptimality.is_some());
    let point = |row: &ComparisonRow| {
        row.mean_generated.zip(if is_relative { row.mean_suboptimality } else { row.mean_length })
    };
    let mut points = Vec::from_iter(
        series.iter().enumerate().filter_map(|(number, row)| Some((number, point(row)?))),
    );
    if points.iter().all(|it| it.1.1 == points[0].1.1) {
        points.clear();
    }
    let rows = Vec::from_iter(
        points
            .iter()
            .map(|&(row, (nodes, length))| (row, vec![(None, [Some(nodes), Some(length)])])),
    );
    // A line runs through the settings of one algorithm, in the order of the table.
    let family = |row: usize| {
        (looks.heuristic(row), series[row].search.as_deref().and_then(|it| it.split(':').next()))
    };
    points.sort_by_key(|it| family(it.0));
    let lines = points.chunk_by(|a, b| family(a.0) == family(b.0));
    let lines = Vec::from_iter(
        lines.map(|line| line.iter().map(|&(row, point)| (looks.of(row), point)).collect()),
    );
    let (column, axis) = if is_relative {
        ("mean_suboptimality", "length over the optimum")
    } else {
        ("mean_length", "mean length")
    };
    Ok(Figure {
        title: "Length against nodes",
        text: "A mark is a row's mean, and a line joins the settings of one search. Lower left is better.",
        columns: ["mean_generated", column],
        charts: vec![charts::lengths(axis, &lines)?],
        keys: legend(&rows, looks),
        rows,
        has_panels: false,
    })
}

/// `distances` has each board's optimal length, where that is known.
pub fn all(
    series: &[ComparisonRow],
    looks: &Looks,
    distances: &[Option<u32>],
) -> Result<[Figure; 5]> {
    let data = |of: &dyn Fn(&ComparisonRow) -> Vec<Datum>| {
        Vec::from_iter(series.iter().map(of).enumerate().filter(|(_, data)| !data.is_empty()))
    };
    let by_board = |datum: OfTrial| {
        data(&|row| {
            let boards = row.trials.iter().zip(distances).enumerate();
            let data =
                boards.filter_map(|(board, (trial, &truth))| Some((board, datum(trial, truth)?)));
            data.map(|(board, (x, y))| (Some(board), [x.map(f64::from), Some(y)])).collect()
        })
    };
    let nodes = by_board(|trial, distance| {
        // A forecast has no status and no solution of its own.
        let length = trial.length.or(distance.filter(|_| trial.status.is_none()))?;
        Some((Some(length), trial.generated? as f64))
    });
    let times = by_board(|trial, _| Some((Some(trial.length?), trial.seconds?)));
    let (mut values, mut drawn) =
        (by_board(|trial, distance| Some((distance, trial.value()?))), HashSet::new());
    values.retain(|(row, _)| drawn.insert(looks.heuristic(*row)));
    let tables = data(&|row| {
        let bytes = row.table_bytes.filter(|&bytes| bytes > 0).map(|bytes| bytes as f64);
        Vec::from_iter(bytes.and(row.mean_generated).map(|nodes| (None, [bytes, Some(nodes)])))
    });
    let whole = |title, text, columns, chart, rows: Vec<Data>| Figure {
        title,
        text,
        columns,
        keys: legend(&rows, looks),
        rows,
        charts: vec![chart],
        has_panels: false,
    };
    let (title, text, charts) = match points(&values, looks) {
        known if known.len() == values.len() => (
            "h against the true distance",
            "A perfect heuristic would lie on the diagonal. Darker dots hold more boards.",
            charts::spreads(&known)?,
        ),
        _ => (
            "The spread of h",
            "No true distance is known, so these are the values alone.",
            charts::histograms(&second_figures(&values, looks))?,
        ),
    };
    let keys = values.iter().map(|(row, _)| looks.heuristic_key(*row)).collect();
    Ok([
        lengths(series, looks)?,
        whole(
            "Nodes against solution length",
            "A dot is a board, and a line joins the medians.",
            ["length", "generated"],
            charts::nodes(&points(&nodes, looks))?,
            nodes,
        ),
        whole(
            "Boards solved against time",
            "The boards that would be solved under each time limit.",
            ["length", "seconds"],
            charts::solved(&second_figures(&times, looks), distances.len())?,
            times,
        ),
        whole(
            "Nodes against the size of the tables",
            "A row without tables is left out.",
            ["table_bytes", "mean_generated"],
            charts::tables(&points(&tables, looks))?,
            tables,
        ),
        Figure {
            title,
            text,
            columns: ["distance", "h"],
            rows: values,
            charts,
            keys,
            has_panels: true,
        },
    ])
}

/// A mark and its name, broken to fit a width, with the top left corner at 0, 0;
/// and the height that they take.
fn key((look, label): &Key, width: u32) -> (String, u32) {
    let corners = look.mark.iter().map(|(x, y)| format!("{},{}", 22 + x, 9 + y));
    let (corners, [red, green, blue]) = (Vec::from_iter(corners).join(" "), look.colour);
    let mut svg = format!("<polygon points=\"{corners}\" fill=\"rgb({red},{green},{blue})\"/>");
    let (mut rest, mut height, room) = (&label[..], 0, ((width - 34) / CHARACTER) as usize);
    while !rest.is_empty() {
        let line;
        (line, rest) = rest.split_at(match rest.char_indices().nth(room) {
            Some((end, _)) => rest[..end].rfind([' ', '/', ',']).map_or(end, |at| at + 1),
            None => rest.len(),
        });
        let (text, y) = (escape(line), height + 13);
        svg += &format!(
            "<text x=\"32\" y=\"{y}\" font-family=\"sans-serif\" font-size=\"12\">{text}</text>"
        );
        height += LINE;
    }
    (svg, height)
}

impl Figure {
    /// The chart over its legend, or the panels under their heuristics' names.
    pub fn svg(&self) -> String {
        let (mut body, mut height) = (String::new(), 0);
        let mut put = |svg: &str, x: u32, y: u32| {
            body += &format!("<g transform=\"translate({x},{y})\">{svg}</g>\n");
        };
        let width =
            if self.has_panels { SQUARE.0 * ACROSS.min(self.rows.len() as u32) } else { WIDE.0 };
        let key_width = if self.has_panels { SQUARE.0 } else { WIDE.0 };
        let keys = Vec::from_iter(self.keys.iter().map(|it| key(it, key_width)));
        if self.has_panels {
            for (keys, panels) in
                keys.chunks(ACROSS as usize).zip(self.charts.chunks(ACROSS as usize))
            {
                let top = height + keys.iter().map(|key| key.1).max().unwrap_or(0);
                for (x, (key, panel)) in
                    (0..).step_by(SQUARE.0 as usize).zip(keys.iter().zip(panels))
                {
                    put(&key.0, x, height);
                    put(panel, x, top);
                }
                height = top + SQUARE.1 + LINE / 2;
            }
        } else {
            put(&self.charts[0], 0, 0);
            height = WIDE.1 + LINE / 2;
            for (key, lines) in &keys {
                put(key, 0, height);
                height += lines;
            }
        }
        let (title, height) = (self.title, height + LINE / 2);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n<title>{title}</title>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
        )
    }

    /// Writes every datum, though the chart may draw only a sample.
    pub fn write_data(
        &self,
        out: impl Write,
        looks: &Looks,
        boards: &[Instance],
    ) -> io::Result<()> {
        let columns = ["row", "id", self.columns[0], self.columns[1]].map(Column::left);
        let mut writer = Writer::new(out, Format::Csv, &columns);
        for (row, data) in &self.rows {
            for (board, figures) in data {
                let number = |it: f64| {
                    if it.fract() == 0.0 && it >= 0.0 { Value::Count(it as u64) } else { it.into() }
                };
                let (id, [x, y]) =
                    (board.map(|board| &boards[board].id[..]), figures.map(|it| it.map(number)));
                writer.write(&[looks.key(*row).1.into(), id.into(), x.into(), y.into()])?;
            }
        }
        writer.flush()
    }
}
