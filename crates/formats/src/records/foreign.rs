//! Reads the results of other programs, in JSON, CSV or TSV, as people save them.

use super::figures::Figures;
use super::lines::LineFormat;
use super::schema::{Fields, Record, Status, group};
use crate::ParseError;
use crate::instances::{Source, holds_board, is_sum, stated_field, usual_name};
use crate::text::quoted;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

/// How spreadsheets and data frames write that they have no value.
const UNKNOWN: [&str; 7] = ["", "-", "na", "n/a", "#n/a", "nan", "null"];
/// The fields that hold figures.
const TIMES: [&str; 2] = ["seconds", "cpu_seconds"];
const COUNTS: [&str; 5] = ["length", "lower_bound", "generated", "expanded", "peak_bytes"];
/// The most names of ignored fields that are reported.
const MOST_IGNORED: usize = 20;

/// One result. Its board and goal are still text, since their size may not be stated.
#[allow(missing_docs)]
pub struct ForeignRecord {
    pub board: Option<String>,
    pub goal: Option<String>,
    /// Whether it has the fields of a record that `pdb-solve` wrote.
    pub is_ours: bool,
    /// The heuristic's value, which may have a fraction. The record has it rounded down, and never below 0.
    pub h: Option<f64>,
    /// Its line, size, figures, moves, heuristic and search. A stated length with no status is
    /// taken for optimal.
    pub record: Record,
}

/// Gives `take` each record of a file that is not `invalid`, in bounded memory. The result is a remark on
/// any fields that were ignored. An error, that of `take` too, starts with its line.
pub fn read_foreign(
    input: impl Read,
    mut take: impl FnMut(ForeignRecord) -> Result<(), String>,
) -> Result<Option<String>, ParseError> {
    let (mut ignored, known) =
        (BTreeSet::new(), Fields::of(group::SOLVE | group::COMPARE).columns());
    let (mut stated, mut header, mut title) = (BTreeMap::new(), None, None);
    let mut figures = Figures::default();
    let mut source = Source::new(input);
    while let (number, Some(line)) = (source.taken + 1, source.line()) {
        let located = |cause| ParseError(format!("line {number}: {cause}"));
        let mut line = line.map_err(|cause| located(ParseError(cause)))?;
        if let Some(LineFormat::Csv(splitter, _)) = &mut header
            && line.contains('"')
            && !line.starts_with('#')
            && splitter.cells(&line).is_none()
        {
            line = source.close_quotes(&line, |_| true).unwrap_or(line);
        }
        let line = &line;
        if let Some(comment) = line.strip_prefix('#') {
            stated.extend(stated_field(comment));
        } else if line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c))
            || header.is_some() && is_total(line)
        {
            continue;
        } else if header.is_some() || line.trim_start().starts_with(['{', '[']) {
            let json = &mut LineFormat::Json;
            figures.mark = figures.mark.or(header.is_none().then_some('.'));
            let texts = header.as_mut().unwrap_or(json).texts(line);
            let Some(texts) = texts.map_err(located)? else { continue };
            let stated = stated.iter().map(|(&name, text)| (name.into(), Cow::from(text)));
            let texts = with_values(texts.into_iter().chain(stated)).map_err(located)?;
            let is_unknown = |name: &&String| {
                !known.iter().any(|column| column.name == *name) && usual_name(name).is_none()
            };
            let unknown = texts.iter().map(|(name, _)| name).filter(is_unknown);
            ignored.extend(unknown.take(MOST_IGNORED - ignored.len()).cloned());
            if let Some(record) = record(&texts, number, &mut figures).map_err(located)? {
                take(record).map_err(|cause| located(ParseError(cause)))?;
            }
        } else {
            let is_board = |name: &str| usual_name(name) == Some("board");
            header = b"\t;,".iter().find_map(|&byte| LineFormat::of_header(line, byte, is_board));
            figures.has_semicolons = line.contains(';');
            title.get_or_insert(number);
        }
    }
    if let Some(line) = title.filter(|_| header.is_none()) {
        return Err(ParseError(format!(
            "line {line}: no header from here on has a field named board"
        )));
    }
    let names = Vec::from_iter(ignored).join(", ");
    let remark = format!(
        "ignored {names}; the figures are {}",
        [&["h"], &COUNTS[..], &TIMES].concat().join(", ")
    );
    Ok((!names.is_empty()).then_some(remark))
}

/// Whether a line sums up those above it.
fn is_total(line: &str) -> bool {
    let mut cells =
        line.split([',', ';', '\t']).filter(|cell| cell.contains(char::is_alphanumeric));
    cells.next().is_some_and(is_sum) && !holds_board(line)
}

/// Whether a field has another name for a result. In our own records `expected` is the input's claim, and no result.
fn stands_for(field: &str, name: &str) -> bool {
    field != name && field != "expected" && usual_name(field) == Some(name)
}

/// The fields that have a value, trimmed, and with their names in lower case.
///
/// A file may have the true length beside the solver's own, and that must not fill in for a board that it did not solve.
fn with_values<'a>(
    texts: impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)>,
) -> Result<Vec<(String, String)>, ParseError> {
    let mut texts = Vec::from_iter(
        texts.map(|(name, text)| (name.trim().to_lowercase(), text.trim().to_owned())),
    );
    let has_length = texts.iter().any(|field| field.0 == "length");
    texts.retain(|field| !(has_length && stands_for(&field.0, "length")));
    let lengths = Vec::from_iter(texts.iter().filter(|field| stands_for(&field.0, "length")));
    if let Some([one, other]) = lengths.windows(2).find(|pair| pair[0].1 != pair[1].1) {
        return Err(ParseError(format!(
            "{} and {} differ; give the name length to the one that the solver found",
            quoted(&one.0),
            quoted(&other.0)
        )));
    }
    texts.retain(|field| !UNKNOWN.contains(&field.1.to_lowercase().as_str()));
    Ok(texts)
}

fn record(
    texts: &[(String, String)],
    line: u64,
    figures: &mut Figures,
) -> Result<Option<ForeignRecord>, ParseError> {
    let text = |name: &str| {
        let others = texts.iter().filter(|field| stands_for(&field.0, name));
        let field = texts.iter().find(|field| field.0 == name).or_else(|| others.min());
        field.map(|field| &field.1[..])
    };
    let mut record = Record { line: Some(line), ..Record::default() };
    if text("status") == Some(Status::Invalid.name()) {
        return Ok(None);
    }
    // The times come first, since they may show which mark is the decimal one.
    for name in TIMES {
        record.set(name, &figures.real(text(name).unwrap_or_default()).map_err(ParseError)?)?;
    }
    let h = text("h").map(|given| {
        let h =
            figures.real(given).map_err(ParseError)?.parse().ok().filter(|h: &f64| h.abs() < 1e9);
        h.ok_or_else(|| ParseError(format!("the field h is not a number: {}", quoted(given))))
    });
    let h = h.transpose()?;
    record.h = h.map(|h| h as u32);
    for name in COUNTS {
        record.set(name, &figures.count(text(name).unwrap_or_default()).map_err(ParseError)?)?;
    }
    for name in
        ["status", "size", "moves", "heuristic", "search", "search_threads", "only", "alike"]
    {
        record.set(name, text(name).unwrap_or_default())?;
    }
    record.check_partial()?;
    // Release 1 ignored this field, and other programs may mean something else by it.
    record.metric = text("metric").and_then(|name| name.parse().ok()).unwrap_or_default();
    record.notation = text("notation").and_then(|name| name.parse().ok());
    record.status = match (record.status, record.length) {
        (Status::Invalid, Some(_)) => Status::Optimal,
        _ if record.met_limit_after_proof() => Status::Optimal,
        (Status::Invalid, None) => Status::Solvable,
        (status @ (Status::Optimal | Status::Solved), Some(_))
        | (status @ (Status::Unsolvable | Status::Limit | Status::Solvable), None) => status,
        (status @ (Status::Optimal | Status::Solved), None) => {
            return Err(ParseError(format!("{}, but with no length", status.name())));
        }
        (status, _) => {
            return Err(ParseError(format!(
                "the status must be optimal or solved with a length, and limit or unsolvable \
                 without one, not {:?}",
                status.name()
            )));
        }
    };
    let goal = text("goal").or(text("end").filter(|it| holds_board(it)));
    let [board, goal] = [text("board"), goal].map(|it| it.map(String::from));
    let is_ours = ["sequence", "search"].iter().all(|name| text(name).is_some());
    Ok(Some(ForeignRecord { board, goal, is_ours, h, record }))
}
