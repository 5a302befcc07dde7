//! Writes rows of values as aligned text, JSON Lines or CSV.
//!
//! Invariant: the output only ever receives whole lines, and no control character of a value.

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
    /// Comma-separated values under a header.
    Csv,
}

/// Appends one row, which has a value for each column.
pub fn push_line(bytes: &mut Vec<u8>, format: Format, columns: &[Column], values: &[Value]) {
    assert_eq!(values.len(), columns.len(), "one value for each column");
    match format {
        Format::Text => {
            return bytes.extend(align::line(columns, values.iter().map(Value::text)).bytes());
        }
        Format::Jsonl => push_object(bytes, columns.iter().map(|column| column.name).zip(values)),
        Format::Csv => {
            for (place, value) in values.iter().enumerate() {
                bytes.extend((place > 0).then_some(b','));
                value.push_csv(bytes);
            }
        }
    }
    bytes.push(b'\n');
}

/// The line that names the columns. JSON Lines have none.
pub fn header_line(format: Format, columns: &[Column]) -> Vec<u8> {
    let (mut bytes, names) = (Vec::new(), columns.iter().map(|column| column.name.into()));
    if format != Format::Jsonl {
        push_line(&mut bytes, format, columns, &Vec::from_iter(names));
    }
    bytes
}

/// Writes rows of fixed columns, in bounded memory. Call [`Writer::flush`] after the last.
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
}

impl<W: Write> Writer<W> {
    /// Nothing is written before the first flush.
    pub fn new(out: W, format: Format, columns: &[Column]) -> Self {
        let needs_header = format == Format::Text;
        let bytes = if needs_header { Vec::new() } else { header_line(format, columns) };
        let columns = columns.to_vec();
        Writer { out, format, columns, bytes, rows: Vec::new(), held: 0, needs_header }
    }

    /// Adds a row, which has one value for each column.
    pub fn write(&mut self, values: &[Value]) -> io::Result<()> {
        if self.format == Format::Text {
            let cells = Vec::from_iter(values.iter().map(Value::text));
            self.columns.iter_mut().zip(&cells).for_each(|(column, cell)| column.fit(cell, WIDEST));
            self.held += cells.iter().map(|cell| cell.len() + 1).sum::<usize>();
            self.rows.push(cells);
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
