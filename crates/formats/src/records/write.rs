//! Writes rows of values as aligned text, JSON, CSV or TSV.
//!
//! Invariant: the output only ever receives whole rows, and no control character of a value but for the line breaks and
//! tabs of a quoted cell.

use super::value::{Value, push_object};
use crate::align::{self, Column};
use std::io::{self, Write};

/// The writer passes on what it holds at about this many bytes.
const BUFFER: usize = 64 << 10;
/// A longer cell sticks out of its column, and does not widen it for every row.
const WIDEST: usize = 60;

/// The form of the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Aligned for reading.
    Text,
    /// One JSON object a line.
    Jsonl,
    /// Those lines as the items of a [`JsonArray`].
    Json,
    /// Comma-separated values under a header.
    Csv,
    /// The same with tabs.
    Tsv,
}

impl Format {
    /// What stands between its cells, if it is CSV or TSV.
    pub fn delimiter(self) -> Option<u8> {
        match self {
            Format::Csv => Some(b','),
            Format::Tsv => Some(b'\t'),
            Format::Text | Format::Jsonl | Format::Json => None,
        }
    }
}

/// Turns JSON Lines into one array, whose brackets and items have a line each.
#[derive(Default)]
pub struct JsonArray {
    has_items: bool,
}

impl JsonArray {
    /// Some whole lines as its next items. They may be lines of such an array.
    pub fn items(&mut self, lines: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(lines.len() + 2);
        for line in lines.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end) {
            bytes.extend(if std::mem::replace(&mut self.has_items, true) {
                b",\n"
            } else {
                b"[\n"
            });
            bytes.extend_from_slice(line.strip_suffix(b",").unwrap_or(line));
        }
        bytes
    }

    /// What follows the items so far.
    pub fn end(&self) -> &'static [u8] {
        if self.has_items { b"\n]\n" } else { b"[\n]\n" }
    }
}

/// Appends one row, which has a value for each column.
pub fn push_line(bytes: &mut Vec<u8>, format: Format, columns: &[Column], values: &[Value]) {
    assert_eq!(values.len(), columns.len(), "one value for each column");
    match format {
        Format::Text => {
            return bytes.extend(align::line(columns, values.iter().map(Value::text)).bytes());
        }
        Format::Jsonl | Format::Json => {
            push_object(bytes, columns.iter().map(|column| column.name).zip(values))
        }
        Format::Csv | Format::Tsv => {
            for (place, value) in values.iter().enumerate() {
                bytes.extend(format.delimiter().filter(|_| place > 0));
                value.push_cell(bytes);
            }
        }
    }
    bytes.push(b'\n');
}

/// The line that names the columns. JSON has none.
pub fn header_line(format: Format, columns: &[Column]) -> Vec<u8> {
    let (mut bytes, names) = (Vec::new(), columns.iter().map(|column| column.name.into()));
    if !matches!(format, Format::Jsonl | Format::Json) {
        push_line(&mut bytes, format, columns, &Vec::from_iter(names));
    }
    bytes
}

/// Writes rows of fixed columns, in bounded memory. Call [`Writer::finish`] after the last.
///
/// Text columns fit the rows written before the first flush, and afterwards only widen. Text without
/// rows is empty; CSV without rows is its header.
pub struct Writer<W = Box<dyn Write + Send>> {
    /// Where the rows go.
    pub out: W,
    format: Format,
    columns: Vec<Column>,
    bytes: Vec<u8>,
    /// Rows of text that wait for their columns' widths, and their total length.
    rows: Vec<Vec<String>>,
    held: usize,
    needs_header: bool,
    array: JsonArray,
}

impl<W: Write> Writer<W> {
    /// Nothing is written before the first flush.
    pub fn new(out: W, format: Format, columns: &[Column]) -> Self {
        let needs_header = format == Format::Text;
        let bytes = if needs_header { Vec::new() } else { header_line(format, columns) };
        let columns = columns.to_vec();
        Writer {
            out,
            format,
            columns,
            bytes,
            rows: Vec::new(),
            held: 0,
            needs_header,
            array: JsonArray::default(),
        }
    }

    /// Adds a row, which has one value for each column.
    pub fn write(&mut self, values: &[Value]) -> io::Result<()> {
        if self.format == Format::Text {
            let cells = Vec::from_iter(values.iter().map(Value::text));
            self.columns.iter_mut().zip(&cells).for_each(|(column, cell)| column.fit(cell, WIDEST));
            self.held += cells.iter().map(|cell| cell.len() + 1).sum::<usize>();
            self.rows.push(cells);
        } else if self.format == Format::Json {
            let mut line = Vec::new();
            push_line(&mut line, self.format, &self.columns, values);
            self.bytes.extend(self.array.items(&line));
        } else {
            push_line(&mut self.bytes, self.format, &self.columns, values);
        }
        if self.bytes.len() + self.held >= BUFFER { self.flush() } else { Ok(()) }
    }

    /// Adds lines as they are, after the rows so far.
    pub fn write_lines(&mut self, lines: &str) {
        self.align();
        self.bytes.extend_from_slice(lines.as_bytes());
    }

    /// Passes on everything written so far.
    pub fn flush(&mut self) -> io::Result<()> {
        self.align();
        let written = self.out.write_all(&self.bytes).and_then(|()| self.out.flush());
        self.bytes.clear();
        written.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write the results: {error}"))
        })
    }

    /// The last flush.
    pub fn finish(&mut self) -> io::Result<()> {
        if self.format == Format::Json {
            self.bytes.extend_from_slice(self.array.end());
        }
        self.flush()
    }

    fn align(&mut self) {
        if !self.rows.is_empty() && std::mem::take(&mut self.needs_header) {
            self.bytes.extend(header_line(self.format, &self.columns));
        }
        for row in self.rows.drain(..) {
            self.bytes.extend(align::line(&self.columns, row).bytes());
        }
        self.held = 0;
    }
}
