//! Cuts text into chunks that each hold at most one board: lines, and bracketed values.
//!
//! A bracketed value may span lines. A list *of* boards is opened and its elements are given one
//! by one, so a JSON array of any length is read in bounded memory.

use crate::instances::item::Fault;
use crate::instances::limits::NESTING;
use crate::instances::scan::brackets::Unclosed;
use crate::instances::scan::cursor::Cursor;
use crate::json::{closes, opens};
use std::io::Read;

/// The most bytes of comments before a definition of PDDL.
const LONGEST_PREAMBLE: usize = 1 << 16;

pub(crate) enum Chunk {
    Text(u64, String),
    /// A JSON object or a Python dictionary.
    Object(u64, String),
    /// A `(define ...)` of PDDL.
    Definition(u64, String),
    /// A board that cannot be read; what follows it can.
    Broken(Fault),
    /// A fault of the whole file.
    Fault(Fault),
}

pub(crate) struct Chunks<R> {
    pub cursor: Cursor<R>,
    /// The lines on which the open lists of boards began.
    lists: Vec<u64>,
    /// Whether the text so far is nothing or PDDL, in which a comment starts with a semicolon.
    may_be_pddl: bool,
}

impl<R: Read> Chunks<R> {
    pub fn new(input: R, line: u64) -> Self {
        Chunks { cursor: Cursor::new(input, line), lists: Vec::new(), may_be_pddl: true }
    }

    /// The next chunk. With `verbatim`, as in a CSV table, only an object's brackets count.
    pub fn next(&mut self, verbatim: bool) -> Option<Chunk> {
        let chunk = self.cut(verbatim);
        // Whatever was being cut when the input failed is incomplete.
        let fault = self.cursor.fault.take();
        if fault.is_some() {
            self.lists.clear();
        }
        fault.map(Chunk::Fault).or(chunk)
    }

    fn cut(&mut self, verbatim: bool) -> Option<Chunk> {
        loop {
            let chunk = if self.lists.is_empty() {
                self.cursor.byte(0)?;
                self.at_top(verbatim)
            } else {
                self.in_list()
            };
            if chunk.is_some() {
                return chunk;
            }
        }
    }

    fn at_top(&mut self, verbatim: bool) -> Option<Chunk> {
        if self.may_be_pddl {
            let definition = self.definition();
            self.may_be_pddl = definition.is_some();
            if definition.is_some() {
                return definition;
            }
        }
        let line = self.cursor.line;
        let indent = self.cursor.run(0, |byte| matches!(byte, b' ' | b'\t'));
        let start = match self.cursor.byte(indent) {
            Some(b'{') => Some(indent),
            Some(b'0'..=b'9' | b'#' | b'%' | b'/') => None,
            _ if verbatim => None,
            _ => self.value_on_line(indent),
        };
        let Some(start) = start.filter(|&start| self.cursor.is_value(start)) else {
            return self.cursor.take_line().map(|text| Chunk::Text(line, text));
        };
        if !self.cursor.is_object(start) && !self.cursor.holds_boards(start) {
            return Some(match self.cursor.partner(start) {
                Ok(end) => {
                    let end = self.cursor.line_end(end);
                    let text = self.cursor.take(end);
                    self.cursor.skip(1);
                    Chunk::Text(line, text)
                }
                Err(unclosed) => self.give_up(unclosed),
            });
        }
        if start > indent {
            return Some(Chunk::Text(line, self.cursor.take(start)));
        }
        self.cursor.skip(start);
        let chunk = self.element();
        if self.lists.is_empty() && matches!(chunk, Some(Chunk::Object(..))) {
            let end = self.cursor.run(0, |byte| matches!(byte, b' ' | b'\t' | b','));
            let ends_line = self.cursor.byte(end) == Some(b'\n');
            self.cursor.skip(end + usize::from(ends_line));
        }
        chunk
    }

    /// Takes a definition of PDDL and the comments before it, if one comes next.
    fn definition(&mut self) -> Option<Chunk> {
        let mut start = 0;
        loop {
            start = self.cursor.after_space(start);
            if self.cursor.byte(start)? != b';' || start > LONGEST_PREAMBLE {
                break;
            }
            start = self.cursor.line_end(start);
        }
        self.cursor.byte(start).filter(|&byte| byte == b'(')?;
        let word = self.cursor.after_space(start + 1);
        let end = self.cursor.run(word, |byte| byte.is_ascii_alphabetic());
        self.cursor.slice(word, end).eq_ignore_ascii_case("define").then_some(())?;
        self.cursor.skip(start);
        let (line, mut end, mut depth) = (self.cursor.line, 1, 1usize);
        while depth > 0 {
            match self.cursor.byte(end) {
                Some(b';') => end = self.cursor.line_end(end) - 1,
                Some(b'(') => depth += 1,
                Some(b')') => depth -= 1,
                Some(_) => {}
                None => return Some(self.give_up(Unclosed::Torn(end))),
            }
            end += 1;
        }
        Some(Chunk::Definition(line, self.cursor.take(end)))
    }

    /// A bracket that starts the line, or follows `name =`, `name:` or `array`.
    fn value_on_line(&mut self, indent: usize) -> Option<usize> {
        let mut from = indent;
        loop {
            let start = self.cursor.after_call(from);
            if self.cursor.byte(start).is_some_and(opens) {
                return Some(start);
            }
            let mark = self.cursor.run(from, |byte| !matches!(byte, b'=' | b':' | b'\n' | b'#'));
            self.cursor.byte(mark).filter(|byte| matches!(byte, b'=' | b':'))?;
            from = self.cursor.run(mark + 1, |byte| matches!(byte, b' ' | b'\t'));
        }
    }

    fn in_list(&mut self) -> Option<Chunk> {
        let start = self.cursor.run(0, |byte| byte.is_ascii_whitespace() || byte == b',');
        let start = self.cursor.after_call(start);
        self.cursor.skip(start);
        let line = self.cursor.line;
        match self.cursor.byte(0) {
            None => {
                let opened = self.lists.drain(..).next()?;
                Some(Chunk::Fault(Fault::new(opened, "the list that opens here is never closed")))
            }
            Some(byte) if closes(byte) => {
                self.lists.pop();
                let end = self.cursor.run(1, |byte| matches!(byte, b' ' | b'\t' | b',' | b';'));
                let ends_line = self.cursor.byte(end) == Some(b'\n');
                self.cursor.skip(end + usize::from(ends_line));
                None
            }
            Some(byte) if opens(byte) => self.element(),
            Some(b'#' | b'/') => self.cursor.take_line().map(|text| Chunk::Text(line, text)),
            Some(quote @ (b'"' | b'\'')) => {
                let end = self.cursor.run(1, |byte| byte != quote && byte != b'\n');
                Some(Chunk::Text(line, self.cursor.take(end + 1).replace("\\n", "/")))
            }
            Some(_) => {
                let end =
                    self.cursor.run(1, |b| !(opens(b) || closes(b) || matches!(b, b',' | b'\n')));
                let text = self.cursor.take(end);
                if text.starts_with("...") {
                    let message = "the printout leaves boards out at \"...\"";
                    return Some(Chunk::Broken(Fault::new(line, message)));
                }
                // A short number beside a board is its length or its id, not a header.
                (text.trim_end().len() >= 8).then_some(Chunk::Text(line, text))
            }
        }
    }

    /// Takes the value that opens here, or steps into it if it is a list of boards.
    fn element(&mut self) -> Option<Chunk> {
        let (line, object) = (self.cursor.line, self.cursor.is_object(0));
        if !object && self.cursor.holds_boards(0) {
            if self.lists.len() == NESTING {
                return Some(self.give_up(Unclosed::Deep(0)));
            }
            self.lists.push(line);
            self.cursor.skip(1);
            return None;
        }
        Some(match self.cursor.partner(0) {
            Ok(end) if object => Chunk::Object(line, self.cursor.take(end)),
            Ok(end) => Chunk::Text(line, self.cursor.take(end)),
            Err(unclosed) => self.give_up(unclosed),
        })
    }

    fn give_up(&mut self, unclosed: Unclosed) -> Chunk {
        let line = self.cursor.line;
        match unclosed {
            Unclosed::Torn(end) => {
                self.cursor.skip(end);
                Chunk::Broken(Fault::new(line, "a bracket or a quote is never closed"))
            }
            Unclosed::Deep(end) => {
                let first = self.lists.drain(..).next().unwrap_or(line);
                let message = format!("brackets nest more than {NESTING} deep");
                self.cursor.skip(end);
                // Only a value on one line has an end that can be found without its brackets.
                if self.cursor.line == first {
                    self.cursor.take_line();
                } else {
                    self.cursor.stop(first, message.clone());
                }
                Chunk::Broken(Fault::new(first, message))
            }
        }
    }
}
