//! Turns records into the bytes of each format.

use super::text::{self, Table};
use crate::common::record::{Fields, Record, Status};
use crate::common::records::{self, Column, Format};
use std::path::Path;

/// The formats of solved boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// Aligned for reading
    Text,
    /// One JSON object a line
    Jsonl,
    /// Comma-separated values under a header
    Csv,
    /// One number a board: the optimal length, -1 unsolvable, -2 limit, -3 invalid
    Length,
}

impl Style {
    /// Whether its records say enough for a later run to go on from them.
    pub fn is_resumable(self) -> bool {
        matches!(self, Style::Jsonl | Style::Csv)
    }
}

impl From<Format> for Style {
    fn from(format: Format) -> Style {
        match format {
            Format::Text => Style::Text,
            Format::Jsonl => Style::Jsonl,
            Format::Csv => Style::Csv,
        }
    }
}

#[derive(clap::Args)]
pub struct Destination {
    /// How to print the records [default: from the extension of --output, else text]
    #[arg(long, help_heading = "Output")]
    format: Option<Style>,

    /// Write to this file in place of standard output
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    output: Option<std::path::PathBuf>,

    /// Overwrite the output file if it exists
    #[arg(long, help_heading = "Output")]
    pub force: bool,
}

impl Destination {
    /// The output file, unless the records go to standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    pub fn style(&self) -> Style {
        let by_extension = || Format::of_path(self.path()?).map(Style::from);
        self.format.or_else(by_extension).unwrap_or(Style::Text)
    }
}

/// Renders the records of one run.
pub struct Printer {
    style: Style,
    fields: Fields,
    columns: Vec<Column>,
    /// How text shows a batch. A lone board is drawn instead.
    table: Option<Table>,
    /// For `length`: the board that is due, and the step to the next.
    due: (u64, u64),
}

impl Printer {
    /// `first` is the sequence number of the first record, and `step` the distance to each next.
    pub fn new(
        style: Style,
        fields: Fields,
        table: Option<Table>,
        first: u64,
        step: u64,
    ) -> Printer {
        Printer { style, fields, columns: fields.columns(), table, due: (first, step) }
    }

    pub fn style(&self) -> Style {
        self.style
    }

    /// Makes room in text for records that are about to be printed.
    pub fn fit(&mut self, records: &[Record]) {
        if let (Style::Text, Some(table)) = (self.style, &mut self.table) {
            records.iter().for_each(|record| table.fit(&record.place));
        }
    }

    /// What comes before the first record.
    pub fn header(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        match (self.style, &self.table) {
            (Style::Csv, _) => records::push_csv(&mut bytes, &records::header(&self.columns)),
            (Style::Text, Some(table)) => bytes = table.header(self.fields).into(),
            _ => {}
        }
        bytes
    }

    /// Appends a record's lines.
    pub fn push(&mut self, record: &Record, bytes: &mut Vec<u8>) {
        match (self.style, &self.table) {
            (Style::Jsonl, _) => {
                records::push_jsonl(bytes, &self.columns, &record.values(self.fields))
            }
            (Style::Csv, _) => records::push_csv(bytes, &record.values(self.fields)),
            (Style::Text, Some(table)) => bytes.append(&mut table.row(record, self.fields).into()),
            (Style::Text, None) => bytes.append(&mut text::card(record, self.fields).into()),
            // A bare number is known by its line alone, so after a gap none may follow.
            (Style::Length, _) if record.place.sequence != self.due.0 => {}
            (Style::Length, _) => {
                self.due.0 += self.due.1;
                let length = match (record.status, record.length) {
                    (Status::Optimal, Some(length)) => i64::from(length),
                    (Status::Unsolvable, _) => -1,
                    (Status::Invalid, _) => -3,
                    _ => -2,
                };
                bytes.extend_from_slice(length.to_string().as_bytes());
                bytes.push(b'\n');
            }
        }
    }
}
