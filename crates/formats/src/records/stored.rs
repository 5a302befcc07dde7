//! Reads back the JSON, CSV and TSV output of `solve`, from this and every earlier release.
//!
//! Invariant: a record is one line, apart from the line breaks in its quoted cells. Fields that are not known are
//! taken for the user's own.

use super::lines::{LineFormat, Texts, object_on};
use super::schema::{Fields, Record, Status, group};
use super::write::Format;
use crate::kept::{Kept, MOST_KEPT, lasting_name};
use crate::moves::Notation;
use crate::{ParseError, json};
use std::io::{self, BufRead, Read};

/// No record is longer, so a file of something else cannot fill the memory.
const LONGEST_LINE: u64 = 256 << 20;

/// Whether some text leaves a quote of CSV or TSV open, or closes one. Zeros are what a power cut leaves.
fn has_odd_quotes(text: &[u8]) -> bool {
    text.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 && !text.contains(&0)
}

fn ends_in_quotes(line: &[u8]) -> bool {
    !line.starts_with(b"{") && has_odd_quotes(line)
}

/// Reads the next record's line, with its line break if it has one. False at the end.
pub fn read_line(from: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let mut from = from.take(LONGEST_LINE);
    from.read_until(b'\n', line)?;
    let mut is_open = ends_in_quotes(line);
    while is_open && let length @ 1.. = from.read_until(b'\n', line)? {
        let more = &line[line.len() - length..];
        is_open = !has_odd_quotes(more) && !more.contains(&0);
    }
    match from.limit() {
        0 => Err(io::Error::other("a line is too long to be a record")),
        _ => Ok(!line.is_empty()),
    }
}

/// Whether a line that [`read_line`] gave was written to its end.
pub fn is_whole(line: &[u8]) -> bool {
    line.ends_with(b"\n") && !ends_in_quotes(line)
}

/// Whether it is a whole object of JSON without its line break, which an editor may drop from the end of a file.
pub fn lacks_only_line_break(line: &[u8]) -> bool {
    line.ends_with(b"}") && serde_json::from_slice::<serde::de::IgnoredAny>(line).is_ok()
}

/// The reader of the lines of one file.
#[derive(Debug)]
pub struct StoredLines {
    lines: LineFormat,
    /// What the first line shows.
    pub format: Format,
    /// Whether a board may have only its value of h, as in the records of a comparison.
    pub allows_estimates: bool,
}

fn refuse<T>(cause: impl Into<String>) -> Result<T, ParseError> {
    Err(ParseError(cause.into()))
}

impl StoredLines {
    /// The reader of a file that begins with this line.
    pub fn new(first: &[u8]) -> Result<StoredLines, ParseError> {
        let with_header = |format: Format| {
            let (line, delimiter) = (str::from_utf8(first).ok()?, format.delimiter()?);
            Some((LineFormat::of_header(line, delimiter, |name| name == "sequence")?, format))
        };
        let (lines, format) = match first.trim_ascii_end() {
            [b'{', ..] => (LineFormat::Json, Format::Jsonl),
            b"[" => (LineFormat::Json, Format::Json),
            _ => [Format::Csv, Format::Tsv]
                .into_iter()
                .find_map(with_header)
                .ok_or(StoredLines::foreign())?,
        };
        Ok(StoredLines { lines, format, allows_estimates: false })
    }

    /// The error for a file of something else.
    pub fn foreign() -> ParseError {
        ParseError("this is not the jsonl, json, csv or tsv output of pdb-solve".to_owned())
    }

    /// The names in the header, if the file is CSV or TSV.
    pub fn header(&self) -> Option<&[String]> {
        if let LineFormat::Csv(_, names) = &self.lines { Some(names) } else { None }
    }

    /// Whether the row of this record lacks its line break, and may have lost the end of its last cell too.
    ///
    /// A last column `reached` removes the doubt. A board that is cut short does not parse, and the cell should be
    /// empty unless the goal is partial.
    pub fn may_be_cut(&self, line: &[u8], record: &Record) -> bool {
        let is_whole_cell =
            |name| name == "reached" && record.is_partial() == record.reached.is_some();
        !is_whole(line) && self.header().and_then(<[_]>::last).is_some_and(|it| !is_whole_cell(it))
    }

    /// The record on a line, and the groups of its fields. `None` for a header.
    pub fn parse(&mut self, line: &[u8]) -> Result<Option<(Record, u16)>, ParseError> {
        let line = str::from_utf8(line).or_else(|error| refuse(error.to_string()))?;
        let is_csv = self.header().is_some();
        let Some(texts) = self.lines.texts(line)? else { return Ok(None) };
        let (record, groups) = record(&texts, (!is_csv).then_some(line))?;
        if !(self.allows_estimates && record.status == Status::Solvable) {
            check(&record)?;
        }
        Ok(Some((record, groups)))
    }
}

/// `json` is the line, unless it is CSV.
fn record(texts: &Texts, json: Option<&str>) -> Result<(Record, u16), ParseError> {
    let text = |name: &str| texts.iter().find(|field| field.0 == name).map_or("", |field| &field.1);
    let groups = Fields::groups_of(texts.iter().map(|(name, _)| &name[..]));
    let required = ["status", "sequence", "total", "run", "version"];
    let required = &required[..if text("shard").is_empty() { 2 } else { required.len() }];
    if let Some(name) = required.iter().find(|name| text(name).is_empty()) {
        return refuse(format!("the field {name} is missing"));
    }
    let mut record = Record::default();
    record.set("size", text("size"))?;
    let mut members = None;
    for (place, (name, text)) in texts.iter().enumerate() {
        if Fields::is_in(name, group::STORED) {
            record.set(name, text)?;
        } else if let Some(name) = lasting_name(name).filter(|_| record.kept.len() < MOST_KEPT) {
            let members = members
                .get_or_insert_with(|| json.and_then(|line| json::members(object_on(line)).ok()));
            let written = members.as_ref().and_then(|it| it.get(place)).map(|member| member.1);
            record.kept.push(Kept::new(name, text, written));
        }
    }
    record.check_partial()?;
    // Empty text stands for no value, but a solved board has a solution of no moves.
    if record.length == Some(0) {
        record.moves = Some(String::new());
        record.best_moves = (groups & group::BEST_MOVES != 0).then(Vec::new);
        record.solutions = (groups & group::ALL != 0).then(|| vec![String::new()]);
    }
    if let (Some(solutions), true) = (&mut record.solutions, json.is_none())
        && record.notation == Some(Notation::Numbers)
    {
        *solutions = text("solutions").split(';').map(String::from).collect();
    }
    Ok((record, groups))
}

/// Refuses a record that contradicts itself, so that no later run vouches for it.
fn check(record: &Record) -> Result<(), ParseError> {
    if !(1..=record.total.unwrap_or(u64::from(u32::MAX) << 16)).contains(&record.sequence) {
        return refuse("the field sequence is out of range");
    }
    record.check_upper_bound()?;
    let has_solution =
        record.moves.is_some() && record.notation.is_some() && record.length.is_some();
    match (record.status, record.task()) {
        (Status::Invalid, _) => Ok(()),
        (_, None) => refuse("the board or its goal is missing"),
        (Status::Optimal | Status::Solved, _) if !has_solution => refuse("its solution is missing"),
        (status @ (Status::Optimal | Status::Solved), Some((board, goal))) => {
            record.check_moves(board, goal)?;
            let is_sound = status == Status::Solved || record.lower_bound == record.length;
            if is_sound { Ok(()) } else { refuse("it is optimal above its lower bound") }
        }
        (_, Some((board, goal))) if has_solution && record.met_limit_after_proof() => {
            record.check_moves(board, goal)
        }
        (Status::Limit | Status::Unsolvable, _) if record.length.is_none() => Ok(()),
        (status, _) if record.length.is_some() => {
            refuse(format!("it has a length but is {}", status.name()))
        }
        (status, _) => refuse(format!("a board that is only {} was not searched", status.name())),
    }
}
