//! Turns the records of solved boards into the bytes of each style.

use super::text::{self, Table};
use crate::args::Style;
use tilepdb_formats::align::Column;
use tilepdb_formats::records::{Fields, Format, Record, Status, header_line, push_line};

/// Renders the records of one run.
pub struct Printer {
    pub style: Style,
    /// The groups of fields that the run was asked for.
    groups: u16,
    fields: Fields,
    columns: Vec<Column>,
    /// How text shows a batch. A lone board is drawn instead.
    table: Option<Table>,
    /// For `length`: the board that is due, and the step to the next.
    due: (u64, u64),
}

impl Printer {
    /// `due` is the sequence number of the first record, and the distance to each next.
    pub fn new(
        style: Style,
        (groups, kept): (u16, &[&'static str]),
        table: Option<Table>,
        due: (u64, u64),
    ) -> Printer {
        let style =
            if matches!(style, Style::Markdown | Style::Latex) { Style::Text } else { style };
        let fields = Fields::of(groups).keeping(kept);
        Printer { style, groups, columns: fields.columns(), fields, table, due }
    }

    /// Whether its records say enough for a later run to go on from them.
    pub fn is_resumable(&self) -> bool {
        self.style.format() != Format::Text
    }

    /// Prints just these fields, for a file whose header an earlier release wrote.
    pub fn use_fields(&mut self, fields: Fields) {
        (self.columns, self.fields) = (fields.columns(), fields);
    }

    /// Makes room in text for records that are about to be printed.
    pub fn fit(&mut self, records: &[Record]) {
        if let (Style::Text, Some(table)) = (self.style, &mut self.table) {
            records.iter().for_each(|record| table.fit(record));
        }
    }

    /// What comes before the first record.
    pub fn header(&mut self) -> Vec<u8> {
        match (self.style, &mut self.table) {
            (Style::Text, Some(table)) => table.header(),
            (Style::Text | Style::Length, _) => Vec::new(),
            (style, _) => header_line(style.format(), &self.columns),
        }
    }

    /// Appends a record's lines.
    pub fn push(&mut self, record: &Record, bytes: &mut Vec<u8>) {
        match (self.style, &mut self.table) {
            (Style::Text, Some(table)) => bytes.extend(table.row(record, self.groups).bytes()),
            (Style::Text, None) => bytes.extend(text::card(record, self.groups).bytes()),
            // A bare number is known by its line alone, so after a gap none may follow.
            (Style::Length, _) if record.sequence != self.due.0 => {}
            (Style::Length, _) => {
                self.due.0 += self.due.1;
                let length = match (record.status, record.length) {
                    (Status::Optimal, Some(length)) => i64::from(length),
                    (Status::Unsolvable, _) => -1,
                    (Status::Invalid, _) => -3,
                    _ => -2,
                };
                bytes.extend(format!("{length}\n").bytes());
            }
            (style, _) => {
                push_line(bytes, style.format(), &self.columns, &self.fields.values(record))
            }
        }
    }
}
