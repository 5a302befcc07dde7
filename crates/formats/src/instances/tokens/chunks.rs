//! Cuts text into chunks that each hold at most one record: lines, and bracketed values.
//!
//! A bracketed value may span lines. A list *of* boards is not kept: its elements are given as they
//! close, so a JSON array of any length is read in bounded memory.

use super::row::Row;
use super::source::{Source, too_long};
use crate::instances::item::Fault;
use crate::instances::limits::{LINE_BYTES, NESTING};
use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;

const OPEN_LIST: &str = "the list that opens here is never closed";
const LEFT_OUT: &str = "the printout leaves boards out at \"...\"";
/// A string in a list is a board, and not a tile or an id, if it has this many bytes with its quotes.
const SHORTEST_STRING: usize = 11;

pub(crate) enum Chunk {
    Text(u64, String),
    /// A JSON object or a Python dictionary.
    Object(u64, String),
    /// A board that cannot be read; what follows it can.
    Broken(Fault),
    /// A fault of the whole file.
    Fault(Fault),
}

/// A bracket or a quote that is open.
#[derive(Default)]
struct Open {
    mark: char,
    line: u64,
    /// Where it stands in the text that is kept.
    start: usize,
    /// It is an object, or is inside one.
    is_object: bool,
    /// Its elements are boards, and not the tiles or the rows of one board.
    is_list: bool,
    /// The line and the place of its first element in brackets.
    first: Option<(u64, Range<usize>)>,
    has_second: bool,
}

impl Open {
    fn is_string(&self) -> bool {
        matches!(self.mark, '"' | '\'')
    }
}

#[derive_where::derive_where(Default)]
pub(crate) struct Chunks<R> {
    pub source: Source<R>,
    out: VecDeque<Chunk>,
    open: Vec<Open>,
    /// The text of the value that is being read, and the depth of the brackets around its numbers.
    text: String,
    depth: usize,
    is_escaped: bool,
}

/// Whether a character may be in a name such as `np.array`.
fn is_name(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '.'
}

/// Where a value begins on a line: at a bracket that starts it, or that follows `name =`, `name:` or `array`.
fn value_on(line: &str) -> Option<usize> {
    if line.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '%' || c == '/') {
        return None;
    }
    let code = line.split('#').next()?;
    let opening = |(at, _): (usize, &str)| {
        let (before, inside) = (code[..at].trim_end_matches(is_name), code[at + 1..].trim_start());
        let is_call = before.len() == at || code[at..].starts_with('(');
        // A remark such as `[draft]` is no value.
        let (word, rest) = inside.split_at(inside.len() - inside.trim_start_matches(is_name).len());
        let is_data = word.len() <= 1 || word == "null" || rest.starts_with(['(', ':', '_']);
        let before = before.trim_end();
        (is_call && is_data && (before.is_empty() || before.ends_with(['=', ':']))).then_some(at)
    };
    code.match_indices(['[', '(', '{']).take(8).find_map(opening)
}

impl<R: Read> Chunks<R> {
    pub fn new(input: R) -> Self {
        Chunks { source: Source::new(input), ..Chunks::default() }
    }

    /// Whether the next chunk has at least begun to arrive.
    pub fn is_ready(&self) -> bool {
        !self.out.is_empty() || self.source.is_ready()
    }

    /// The next chunk. With `verbatim`, as in a CSV table, only an object's brackets count.
    pub fn next(&mut self, verbatim: bool) -> Option<Chunk> {
        while self.out.is_empty() {
            let number = self.source.taken + 1;
            let Some(mut line) = self.source.pop() else { return self.end() };
            // A log that was saved from a terminal has colour codes, which would hide its labels and tiles.
            if !verbatim && line.contains('\u{1b}') {
                line = console::strip_ansi_codes(&line).into_owned();
            }
            let may_open = !verbatim || line.trim_start().starts_with('{');
            if self.is_torn_before(&line) {
                self.give_up();
            }
            if !self.open.is_empty() {
                self.scan(number, &line);
            } else if let Some(start) = may_open.then(|| value_on(&line)).flatten() {
                // The sizes in `int board[3][3] =` are no tiles.
                let name = line[..start].trim_end_matches([' ', '=']);
                let bare = name.trim_end_matches(|c: char| c.is_ascii_digit() || "[]".contains(c));
                let has_sizes = name.ends_with(']') && name[bare.len()..].starts_with('[');
                self.text = if has_sizes { format!("{bare} = ") } else { line[..start].to_owned() };
                self.scan(number, &line[start..]);
            } else {
                line.pop();
                self.out.push_back(Chunk::Text(number, line));
            }
        }
        self.out.pop_front()
    }

    /// What is wrong with the input's end, if anything.
    fn end(&mut self) -> Option<Chunk> {
        let fault = self.source.fault.take().map(Chunk::Fault);
        if fault.is_none() && self.open.last().is_some_and(|open| !open.is_list) {
            self.give_up();
            return self.out.pop_front();
        }
        let list = self.open.drain(..).next().map(|list| Fault::new(list.line, OPEN_LIST));
        fault.or(list.map(Chunk::Fault))
    }

    /// Whether a new value at the margin shows that the line before was cut short.
    fn is_torn_before(&self, line: &str) -> bool {
        let opened = line.len() - line.trim_start_matches(['[', '(', '{']).len();
        match self.open.last().filter(|open| opened > 0 && !open.is_list) {
            Some(open) if open.is_object => {
                let last = self.text.trim_end_matches([' ', '\t', '\n', ',']);
                line.starts_with('{')
                    && !last.ends_with(':')
                    && (open.mark == '{' || !last.ends_with(['[', '}']))
            }
            Some(_) => self.depth > 0 && self.open.len() + opened > self.depth,
            None => false,
        }
    }

    /// Drops the value that is being read.
    fn give_up(&mut self) {
        let lists = self.open.iter().take_while(|open| open.is_list).count();
        let fault = Fault::new(self.open[lists].line, "a bracket or a quote is never closed");
        self.out.push_back(Chunk::Broken(fault));
        self.open.truncate(lists);
        (self.text, self.depth) = (String::new(), 0);
    }

    fn scan(&mut self, line: u64, text: &str) {
        let is_mark = |byte| matches!(byte, b'\n' | b'"' | b'#' | b'\''..=b')' | b'/' | b':' | b'['..=b']' | b'{' | b'}');
        let mut from = 0;
        for (at, c) in
            text.bytes().enumerate().filter(|it| is_mark(it.1)).map(|(at, it)| (at, char::from(it)))
        {
            let plain = &text[std::mem::replace(&mut from, at + 1)..at];
            self.text += plain;
            self.is_escaped &= plain.is_empty();
            let (start, depth) = (self.text.len(), self.open.len());
            let mut outside = Open::default();
            let open = self.open.last_mut().unwrap_or(&mut outside);
            let (is_object, is_quoted) = (open.is_object, open.is_string());
            self.text.push(c);
            if !is_object && depth > self.depth && plain.contains(char::is_numeric) {
                self.depth = depth;
            }
            match c {
                '\n' if is_quoted => return self.give_up(),
                _ if self.is_escaped || c == '\\' => self.is_escaped = !self.is_escaped,
                _ if is_quoted && c != open.mark => {}
                '[' | '(' | '{' if depth >= NESTING => return self.too_deep(line),
                '[' | '(' | '{' | '"' | '\'' if !is_quoted => {
                    self.open.push(Open { mark: c, line, start, is_object, ..Open::default() });
                }
                ']' | ')' | '}' | '"' | '\'' if depth > 1 => self.close(),
                ']' | ')' | '}' | '"' | '\'' if depth == 0 || is_quoted => self.open.clear(),
                ']' | ')' | '}' if open.is_list || is_object => self.close(),
                ']' | ')' | '}' => {
                    let rest = text[at + 1..].trim_end_matches('\n');
                    let whole = Chunk::Text(open.line, std::mem::take(&mut self.text) + rest);
                    (self.open, self.depth) = (Vec::new(), 0);
                    return self.out.push_back(whole);
                }
                ':' => open.is_object |= open.mark == '{',
                '#' | '/' if c == '#' || text[at..].starts_with("//") => {
                    self.text.replace_range(start.., "\n");
                    let comment = Chunk::Text(line, text[at..].trim_end().to_owned());
                    return self.out.extend(open.is_list.then_some(comment));
                }
                _ => {}
            }
            // Only another value may follow a list or an object on its line.
            if depth == 1 && self.open.is_empty() && !text[at..].contains(['[', '{']) {
                return;
            }
        }
        self.text += &text[from..];
        if self.text.len() > LINE_BYTES {
            self.source.stop(Fault::new(line, too_long()));
        }
    }

    fn too_deep(&mut self, line: u64) {
        let first = self.open.drain(..).next().map_or(line, |open| open.line);
        let fault = Fault::new(first, format!("brackets nest more than {NESTING} deep"));
        // Only a value on one line has an end that can be found without its brackets.
        match first == line {
            true => self.out.push_back(Chunk::Broken(fault)),
            false => self.source.stop(fault),
        }
    }

    /// Whether a value that has just closed inside `outer` is a board of a list, and not a tile or a row.
    fn is_listed(&self, value: &Open, outer: &Open) -> bool {
        let row = |place: Range<usize>| Row::new(0, self.text[place].to_owned());
        let is_next_to = |from: usize| !self.text[from..value.start].contains(char::is_numeric);
        match &outer.first {
            _ if outer.is_list || value.is_list || value.is_object => true,
            _ if value.is_string() => {
                self.text.len() - value.start >= SHORTEST_STRING && outer.mark != '{'
            }
            _ if outer.has_second => false,
            None => value.first.is_some() && is_next_to(outer.start),
            // Two rows of one board share no tile. A number before two boards is their id.
            Some((_, first))
                if is_next_to(first.end)
                    && !self.text[outer.start..first.start].contains(char::is_numeric) =>
            {
                let (first, second) = (row(first.clone()), row(value.start..self.text.len()));
                first.tokens.len() >= 4 && first.shares_tiles_with(&second)
            }
            Some(_) => false,
        }
    }

    /// Ends the innermost bracket or quote. If that is an object or a board of a list, it is given, with whatever has
    /// been kept before it.
    fn close(&mut self) {
        let Some(value) = self.open.pop() else { return };
        let place = value.start..self.text.len();
        if self.open.last().is_some_and(|outer| outer.is_object || !self.is_listed(&value, outer)) {
            if let Some(outer) = self.open.last_mut().filter(|_| !value.is_string()) {
                outer.has_second = outer.first.is_some();
                outer.first.get_or_insert((value.line, place));
            }
            return;
        }
        let (text, top) = (std::mem::take(&mut self.text), self.open.first().unwrap_or(&value));
        let label = text.get(..top.start).filter(|it| !top.is_list && it.contains(['=', ':']));
        self.out.extend(
            label.map(|label| Chunk::Text(top.line, label.trim_end_matches(is_name).to_owned())),
        );
        for open in &mut self.open {
            let first = open.first.take().map(|(line, it)| Chunk::Text(line, text[it].to_owned()));
            self.out.extend(first);
            open.is_list = true;
        }
        let (before, own) = text.split_at(if value.is_list { text.len() } else { place.start });
        if before.contains("...") {
            self.out.push_back(Chunk::Broken(Fault::new(value.line, LEFT_OUT)));
        }
        if value.is_object {
            self.out.push_back(Chunk::Object(value.line, own.to_owned()));
        } else if own.len() >= if value.is_string() { SHORTEST_STRING } else { 1 } {
            self.out.push_back(Chunk::Text(value.line, own.replace("\\n", "/")));
        }
        self.depth = 0;
    }
}
