//! One record of JSON, CSV or TSV as named pieces of text, for both readers of records.

use crate::csv::Splitter;
use crate::text::from_csv_safe;
use crate::{ParseError, json};
use std::borrow::Cow;

/// Each field's name, and its text, which is empty for no value.
pub(super) type Texts<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

/// How the lines of a file are written.
#[derive(Debug)]
pub(super) enum LineFormat {
    Json,
    /// With the names in its header.
    Csv(Splitter, Vec<String>),
}

impl LineFormat {
    /// CSV with this delimiter, if the line is a header with a name that `is_key` accepts.
    pub fn of_header(line: &str, delimiter: u8, is_key: impl Fn(&str) -> bool) -> Option<Self> {
        let mut splitter = Splitter::new(delimiter);
        let names = Vec::from_iter(splitter.cells(line)?.into_iter().map(unguarded));
        let is_header = names.len() > 1 && names.iter().any(|name| is_key(name));
        is_header.then_some(LineFormat::Csv(splitter, names))
    }

    /// The fields of a line, or `None` if it is the header or a bracket of an array.
    pub fn texts<'a>(&'a mut self, line: &'a str) -> Result<Option<Texts<'a>>, ParseError> {
        let LineFormat::Csv(splitter, names) = self else {
            if matches!(line.trim(), "[" | "]") {
                return Ok(None);
            }
            let members = json::members(object_on(line));
            let members =
                members.map_err(|_| ParseError("not one whole JSON object".to_owned()))?;
            return Ok(Some(
                members.into_iter().map(|(key, it)| (key, json::unquoted(it))).collect(),
            ));
        };
        let cells = splitter.cells(line).ok_or(ParseError("a quote is not closed".to_owned()))?;
        if cells.get(names.len()..).is_none_or(|rest| rest.iter().any(|cell| !cell.is_empty())) {
            return Err(ParseError(format!("{} fields, not {}", cells.len(), names.len())));
        }
        let is_header = cells.iter().map(|cell| from_csv_safe(cell)).eq(names.iter());
        let texts = cells.into_iter().map(|cell| unguarded(cell).into());
        Ok((!is_header).then(|| names.iter().map(Cow::from).zip(texts).collect()))
    }
}

/// A cell without the apostrophe that keeps a spreadsheet from taking it for a formula.
fn unguarded(mut cell: String) -> String {
    cell.drain(..cell.len() - from_csv_safe(&cell).len());
    cell
}

/// The object on a line of JSON Lines, or on a line of an array.
pub(super) fn object_on(line: &str) -> &str {
    line.trim().strip_suffix(',').unwrap_or(line.trim())
}
