//! Says what each line is by itself, and holds the lines that have been looked at but not yet taken.

use super::label::{Context, Label, labels};
use super::pddl;
use super::record::{Layout, Record, Remark, Statement};
use super::table::{Table, numbers_the_columns};
use crate::instances::item::ReadOptions;
use crate::instances::limits::GRID_LINES;
use crate::instances::names::{Role, Titles, role};
use crate::instances::tiles::field::holds_board;
use crate::instances::tiles::span::{Span, boards_in, has_pair};
use crate::instances::tokens::chunks::{Chunk, Chunks};
use crate::instances::tokens::row::{Row, Separator, is_error_cell};
use crate::moves::Written;
use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

pub(crate) enum Line {
    /// One empty line or more.
    Gap,
    /// Tokens that only their neighbours can explain. A comment that may be a row has none, but has
    /// [`Row::with_hash`].
    Row(Arc<Row>),
    Label(u64, Label),
    Titles(Titles),
    /// Moves as letters, or nothing for a line that is named as other moves or as a figure.
    Moves(String),
    Object(u64, String),
    /// What needs no neighbours, such as a row of a table.
    Read(Statement),
}

/// Whether to wait for input that has not arrived.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Yes,
    No,
}

#[derive_where::derive_where(Default)]
pub(crate) struct Lines<R> {
    chunks: Chunks<R>,
    pub options: ReadOptions,
    /// The rows before this line are known to begin no grid.
    pub figures_end: u64,
    queue: VecDeque<Line>,
    table: Option<Table>,
    /// Whether boards have had names, so that `goal` with no colon after it is one more name.
    has_names: bool,
    /// Whether the last label was that of a start.
    after_start: bool,
    /// Whether a board on one line has had `#` for its blank.
    has_hashes: bool,
}

fn comment(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\t', '"']);
    let is_comment = text.starts_with(['#', '%']) && !is_error_cell(text) || text.starts_with("//");
    is_comment.then(|| text.trim_start_matches(['#', '%', '/']))
}

/// Whether the last cell of a line begins with a quote and a letter, and does not end.
fn ends_in_quotes(text: &str) -> bool {
    text.rsplit_once('"').is_some_and(|(before, cell)| {
        before.ends_with(['\t', ';', ','])
            && cell.starts_with(char::is_alphabetic)
            && before.matches('"').count() % 2 == 0
    })
}

/// A line drawn between rows or under a header.
fn is_rule(text: &str) -> bool {
    let is_stroke = |c: char| matches!(c, '-' | '=' | '*' | '~' | '\u{2500}'..='\u{257f}');
    !text.contains(char::is_alphanumeric) && text.chars().filter(|&c| is_stroke(c)).count() >= 3
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, options: ReadOptions) -> Self {
        Lines { chunks: Chunks::new(input), options, ..Lines::default() }
    }

    pub fn get(&mut self, index: usize, wait: Wait) -> Option<&Line> {
        while self.queue.len() <= index {
            if wait == Wait::No && !self.chunks.is_ready() {
                return None;
            }
            match self.chunks.next(self.table.is_some())? {
                Chunk::Text(line, text) => self.classify(line, text),
                Chunk::Object(line, text) => self.queue.push_back(Line::Object(line, text)),
                Chunk::Broken(fault) => self.push(Record::invalid(fault.line, fault.message)),
                Chunk::Fault(fault) => self.queue.push_back(Line::Read(Statement::Fault(fault))),
            }
        }
        self.queue.get(index)
    }

    /// The first line from `index` that is neither a gap nor a comment, and its index.
    pub fn next(&mut self, index: usize, wait: Wait) -> Option<(usize, &Line)> {
        for index in index..index + GRID_LINES {
            match self.get(index, wait)? {
                Line::Gap => {}
                Line::Row(row) if row.tokens.is_empty() => {}
                _ => return Some((index, &self.queue[index])),
            }
        }
        None
    }

    /// As [`Lines::next`], if that line is a row.
    pub fn next_row(&mut self, index: usize, wait: Wait) -> Option<(usize, Arc<Row>)> {
        let (index, Line::Row(row)) = self.next(index, wait)? else { return None };
        Some((index, row.clone()))
    }

    /// The line at `index`, if that is a row.
    pub fn row(&mut self, index: usize) -> Option<Arc<Row>> {
        if let Line::Row(row) = self.get(index, Wait::Yes)? { Some(row.clone()) } else { None }
    }

    /// Takes lines that have been looked at, and gives the last of them.
    pub fn take(&mut self, count: usize) -> Option<Line> {
        (0..count).fold(None, |_, _| self.queue.pop_front())
    }

    fn push(&mut self, record: Record) {
        self.queue.push_back(Line::Read(Statement::Record(Box::new(record))));
    }

    fn classify(&mut self, line: u64, mut text: String) {
        // The name of a column may have a line break in it.
        if self.table.is_none() && ends_in_quotes(&text) {
            let whole = self.chunks.source.close_quotes(&text, |next| !holds_board(next));
            text = whole.map_or(text, |whole| whole.replace('\n', " "));
        }
        let (source, options, remark) = (&mut self.chunks.source, self.options, comment(&text));
        if is_rule(&text) {
            return;
        } else if let Some(problem) = pddl::take(line, &text, source) {
            return problem.into_iter().for_each(|record| self.push(record));
        }
        let may_be_header = remark.is_none_or(|rest| rest.starts_with([',', ';', '\t']));
        let header =
            may_be_header.then(|| Table::new(&text, source, self.table.as_ref())).flatten();
        // A row may have an id such as "#2", in quotes, or a value that is also the name of a column.
        let may_be_row = header.is_some() || text.starts_with("\"#");
        if !(may_be_row && self.table.as_mut().is_some_and(|it| it.has_board(&text, options))) {
            if header.is_some() {
                return self.table = header;
            } else if let Some(remark) = remark {
                return self.comment(Row::new(line, remark.to_owned()), &text);
            }
        }
        match self.table.as_mut().and_then(|table| table.read(line, &text, source, options)) {
            Some(record) => self.push(record),
            None => self.push_row(Row::new(line, text)),
        }
    }

    fn push_row(&mut self, row: Row) {
        if let Some(hashed) = row.with_hash.as_ref().filter(|it| needs_hash(it, &row)) {
            self.has_hashes = true;
            self.queue.push_back(Line::Row(hashed.clone()));
        } else if row.tokens.is_empty() {
            self.queue.extend((!matches!(self.queue.back(), Some(Line::Gap))).then_some(Line::Gap));
        } else if self.options.scramble.is_some() {
            self.scramble(row);
        } else if row.is_bare() {
            self.queue.push_back(Line::Row(Arc::new(row)));
        } else {
            self.worded(row);
        }
    }

    /// A line where each is a scramble, apart from those that state a goal or a size.
    fn scramble(&mut self, row: Row) {
        let moves = row.text.split('#').next().unwrap_or_default();
        match labels(&row, Context::Comment) {
            Some((labels, _)) if !labels.contains(&Label::Start) => {
                self.push_labels(row.line, labels)
            }
            _ if role(moves) == Some(Role::BoardOrId) => {}
            _ => {
                let (line, scramble) = (row.line, Some(moves.to_owned()));
                self.push(Record { line, scramble, layout: Layout::Scramble, ..Record::default() });
            }
        }
    }

    fn push_labels(&mut self, line: u64, labels: Vec<Label>) {
        self.after_start = labels.contains(&Label::Start);
        self.queue.extend(labels.into_iter().map(|label| Line::Label(line, label)));
    }

    /// `remark` is what follows the mark of a comment in `text`.
    fn comment(&mut self, remark: Row, text: &str) {
        let whole = remark.is_numeric().then(|| Row::new(remark.line, text.to_owned()));
        let is_board = whole.iter().any(|row| row.with_hash.iter().any(|it| needs_hash(it, row)));
        let has_id =
            || boards_in(&remark, None).iter().any(|it| it.0.start == 1 && it.1.numbers.len() >= 9);
        if let Some((mut labels, _)) = labels(&remark, Context::Comment) {
            if let Some(label @ Label::Goal) = labels.last_mut() {
                *label = self.commented_goal().map_or(Label::Goal, Label::GoalIs);
            }
            self.push_labels(remark.line, labels);
        } else if let Some(titles) = titles(&remark).filter(|titles| titles.before_board.is_some())
        {
            self.queue.push_back(Line::Titles(titles));
        } else if is_board && self.has_hashes {
            whole.into_iter().for_each(|row| self.push_row(row));
        } else if is_board || remark.text.trim_start().starts_with(char::is_numeric) && has_id() {
            let words = Remark::on(
                text,
                "is read as a comment; if it is a board, write it with no # at its start",
            );
            self.queue.push_back(Line::Read(Statement::Remark(remark.line, words)));
        } else if let Some(row) =
            whole.filter(|row| row.tokens.is_empty() && row.with_hash.is_some())
        {
            // Of a run of such comments, only the first and the last can be next to a grid.
            let is_such = |it: &Line| matches!(it, Line::Row(row) if row.tokens.is_empty());
            if self.queue.iter().rev().take(2).filter(|it| is_such(it)).count() == 2 {
                self.queue.pop_back();
            }
            self.queue.push_back(Line::Row(Arc::new(row)));
        }
    }

    /// Takes the comments after one that says only "goal": its rows, or one comment of words.
    fn commented_goal(&mut self) -> Option<String> {
        let (source, mut goal) = (&mut self.chunks.source, String::new());
        while let Some(line) = source.peek(0) {
            let Some(text) = (if is_rule(line) { Some("") } else { comment(line) }) else { break };
            let row = Row::new(0, text.to_owned());
            if !goal.is_empty() && !row.is_numeric() && !is_rule(line) {
                break;
            }
            source.pop();
            if !row.tokens.is_empty() && !row.is_numeric() {
                return Some(row.text.trim().to_owned());
            }
            goal += &row.text;
        }
        Some(goal).filter(|goal| goal.contains(char::is_numeric))
    }

    fn worded(&mut self, row: Row) {
        let context = if self.after_start { Context::AfterStart } else { Context::Elsewhere };
        let is_name =
            row.tokens.get(1).is_some_and(|it| it.value.is_some() && it.before != Separator::Edge);
        let label = labels(&row, context).filter(|_| !(is_name && self.has_names));
        // Where a goal stands before its start on one line, the reading of that line tells them apart.
        let is_pair =
            |it: &[Label]| !it.contains(&Label::Start) && has_pair(&row, self.options.size);
        if let Some((labels, rest)) = label.filter(|(labels, _)| !is_pair(labels)) {
            let rest = Row::new(row.line, rest.to_owned());
            self.push_labels(row.line, labels);
            self.queue.extend((!rest.tokens.is_empty()).then(|| Line::Row(Arc::new(rest))));
        } else if let Some(moves) = moves_on(&row) {
            self.queue.push_back(Line::Moves(moves.to_owned()));
        } else if let Some(size) =
            row.text.trim().parse().ok().filter(|_| !row.text.starts_with('0'))
        {
            self.queue.push_back(Line::Label(row.line, Label::Size(size)));
        } else if let Some(titles) = titles(&row).or_else(|| self.numbered_titles(&row)) {
            self.queue.push_back(Line::Titles(titles));
        } else {
            self.has_names = self.has_names
                || is_name && row.numbers().count() >= 8 && role(row.word(0)).is_none();
            self.queue.push_back(Line::Row(Arc::new(row)));
        }
    }

    /// A header of words parted by spaces, whose cells are named 0, 1, 2 and so on.
    fn numbered_titles(&mut self, row: &Row) -> Option<Titles> {
        let words = Vec::from_iter(row.filled().take(1 << 12).map(|at| row.word(at)));
        numbers_the_columns(&row.text, &mut self.chunks.source)
            .then(|| Titles::new(&words, true))?
    }
}

/// Whether a line is a board only if its `#` is the blank, as it is in `hashed`.
fn needs_hash(hashed: &Row, row: &Row) -> bool {
    let cells = |row| boards_in(row, None).iter().map(|it| it.1.numbers.len()).max().unwrap_or(0);
    cells(hashed) > cells(row).max(8)
}

/// The text of a [`Line::Moves`], if the row is one.
fn moves_on(row: &Row) -> Option<&str> {
    let named = (0..row.tokens.len().min(8)).find(|&at| row.assigns(at));
    let name = named.and_then(|at| role(row.words(0, at)));
    let values = Span::new(row, named.map_or(0, |at| at + 1)..row.tokens.len());
    let is_solution = matches!(name, Some(Role::Solution | Role::Moves | Role::Answer));
    let rest = named.filter(|_| is_solution).map_or(&row.text[..], |at| row.after(at));
    let rest = rest.trim_start_matches([' ', '\t', ':', '=', '：']).trim_end();
    if rest.starts_with(|c| "UDLRudlr[↑↓←→".contains(c)) && Written::directions_in(rest) > 0
    {
        return Some(rest);
    }
    // The tiles that are moved never include the blank.
    let is_moved =
        is_solution && values.tokens().iter().all(|it| matches!(it.value, Some(1..1000)));
    (is_moved || name == Some(Role::Figure) && values.len() == 1).then_some("")
}

/// The names of columns, if the row has no numbers.
fn titles(row: &Row) -> Option<Titles> {
    let words = row.filled();
    let has_digits = |at| row.word(at).bytes().filter(u8::is_ascii_digit).count() > 2;
    if words.len() > 64 || row.numbers().count() > 0 || words.clone().any(has_digits) {
        return None;
    }
    let inner = words.clone().skip(1).map(|at| row.separator(at));
    if inner.filter(|&it| it < Separator::Edge).max()? == Separator::Space {
        return Titles::new(&Vec::from_iter(words.map(|at| row.word(at))), false);
    }
    let names = row.text.split(['\t', ';', ',', '|']).filter(|name| !name.trim().is_empty());
    Titles::new(&Vec::from_iter(names), true)
}
