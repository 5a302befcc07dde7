//! Records as aligned text, JSON Lines or CSV.
//!
//! Invariant: the output only ever receives whole lines, and no control character of a value.

mod value;

pub use value::Value;

use anyhow::{Context, Result};
use console::{Alignment, measure_text_width};
use std::io::Write;
use std::path::Path;

/// The writer passes on what it holds at about this many bytes.
const BUFFER: usize = 64 << 10;
/// A longer cell sticks out of its column, and does not widen it for every row.
const WIDEST: usize = 60;

/// The form of the records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned for reading
    #[default]
    Text,
    /// One JSON object a line
    Jsonl,
    /// Comma-separated values under a header
    Csv,
}

impl Format {
    /// The format that a file's extension names, if any. It warns of one that promises another.
    pub fn of_path(path: &Path) -> Option<Format> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        if ["json", "tsv", "xls", "xlsx", "htm", "html"].contains(&&*extension) {
            static WARNED: std::sync::Once = std::sync::Once::new();
            let warning = "will not be what its extension says; .csv and .jsonl choose a format";
            WARNED
                .call_once(|| super::terminal::note(format_args!("{} {warning}", path.display())));
        }
        match &*extension {
            "jsonl" | "ndjson" | "json" => Some(Format::Jsonl),
            "csv" => Some(Format::Csv),
            _ => None,
        }
    }
}

/// A field's name, and how it stands in text.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    name: &'static str,
    alignment: Alignment,
    width: usize,
}

impl Column {
    /// A column of words.
    pub const fn left(name: &'static str) -> Column {
        Column { name, alignment: Alignment::Left, width: name.len() }
    }

    /// A column of numbers.
    pub const fn right(name: &'static str) -> Column {
        Column { name, alignment: Alignment::Right, width: name.len() }
    }

    /// Leaves room in text for rows that come after the first flush.
    pub const fn width(self, width: usize) -> Column {
        Column { width: if width > self.width { width } else { self.width }, ..self }
    }

    /// The field's name.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// Appends a record as one line of JSON.
pub fn push_jsonl(line: &mut Vec<u8>, columns: &[Column], values: &[Value]) {
    for (place, (column, value)) in columns.iter().zip(values).enumerate() {
        line.extend_from_slice(if place == 0 { b"{\"" } else { b",\"" });
        line.extend_from_slice(column.name.as_bytes());
        line.extend_from_slice(b"\":");
        value.push_json(line);
    }
    line.extend_from_slice(b"}\n");
}

/// Appends a record as one line of CSV.
pub fn push_csv(line: &mut Vec<u8>, values: &[Value]) {
    for (place, value) in values.iter().enumerate() {
        if place > 0 {
            line.push(b',');
        }
        value.push_csv(line);
    }
    line.push(b'\n');
}

/// The names of the columns, as a record.
pub fn header(columns: &[Column]) -> Vec<Value<'static>> {
    columns.iter().map(|column| column.name.into()).collect()
}

/// Writes records of fixed columns, in bounded memory. Call [`Writer::flush`] after the last.
///
/// Text columns fit the rows written before the first flush, and afterwards only widen. Text without
/// rows is empty; CSV without rows is its header.
pub struct Writer {
    out: Box<dyn Write + Send>,
    format: Format,
    columns: Vec<Column>,
    bytes: Vec<u8>,
    /// Cells of text that wait for their columns' widths, and their total length.
    cells: Vec<String>,
    held: usize,
    started: bool,
}

impl Writer {
    /// Nothing is written before the first flush.
    pub fn new(out: Box<dyn Write + Send>, format: Format, columns: &[Column]) -> Writer {
        let mut bytes = Vec::new();
        if format == Format::Csv {
            push_csv(&mut bytes, &header(columns));
        }
        let columns = columns.to_vec();
        Writer { out, format, columns, bytes, cells: Vec::new(), held: 0, started: false }
    }

    /// Adds a record, which has one value for each column.
    pub fn write(&mut self, values: &[Value]) -> Result<()> {
        assert_eq!(values.len(), self.columns.len(), "one value for each column");
        match self.format {
            Format::Jsonl => push_jsonl(&mut self.bytes, &self.columns, values),
            Format::Csv => push_csv(&mut self.bytes, values),
            Format::Text => {
                if !std::mem::replace(&mut self.started, true) {
                    self.hold(&header(&self.columns));
                }
                self.hold(values);
            }
        }
        if self.bytes.len() + self.held >= BUFFER { self.flush() } else { Ok(()) }
    }

    /// Adds lines as they are, after the records so far.
    pub fn write_lines(&mut self, lines: &str) {
        self.align();
        self.bytes.extend_from_slice(lines.as_bytes());
    }

    /// Passes on everything written so far.
    pub fn flush(&mut self) -> Result<()> {
        self.align();
        let written = self.out.write_all(&self.bytes).and_then(|()| self.out.flush());
        self.bytes.clear();
        written.context("cannot write the results")
    }

    fn hold(&mut self, values: &[Value]) {
        for (column, value) in self.columns.iter_mut().zip(values) {
            let cell = value.text();
            column.width = column.width.max(width(&cell).min(WIDEST));
            self.held += cell.len() + 1;
            self.cells.push(cell);
        }
    }

    fn align(&mut self) {
        for row in self.cells.chunks(self.columns.len().max(1)) {
            let start = self.bytes.len();
            for (column, cell) in self.columns.iter().zip(row) {
                let room = column.width.saturating_sub(width(cell));
                let before = if column.alignment == Alignment::Right { room } else { 0 };
                self.bytes.resize(self.bytes.len() + before, b' ');
                self.bytes.extend_from_slice(cell.as_bytes());
                self.bytes.resize(self.bytes.len() + room - before + 2, b' ');
            }
            self.bytes.truncate(start + self.bytes[start..].trim_ascii_end().len());
            self.bytes.push(b'\n');
        }
        self.cells.clear();
        self.held = 0;
    }
}

fn width(cell: &str) -> usize {
    if cell.is_ascii() { cell.len() } else { measure_text_width(cell) }
}
