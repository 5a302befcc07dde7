//! Bytes in, lines out.
//!
//! Invariant: the input is read only when no whole line is in hand, so nothing here waits for a
//! line that has not been asked for.

use super::encoding::{BLOCK, Decoded, decoded, legacy};
use crate::instances::item::Fault;
use crate::instances::limits::{FIELD_BYTES, LINE_BYTES};
use std::collections::VecDeque;
use std::io::{BufRead, ErrorKind, Read};

/// A pipe usually holds no more than this, so a longer read comes from a file.
const PIPE_BYTES: usize = 1 << 16;

/// Lines, each with a `\n` at its end. An array on one long line comes in parts, of which only the last has one.
#[derive_where::derive_where(Default)]
pub(crate) struct Source<R> {
    /// The input until its first read, which must not happen before a line is asked for.
    unread: Option<R>,
    input: Option<Decoded<R>>,
    ahead: VecDeque<String>,
    /// How many whole lines have been taken, and how many have been read.
    pub taken: u64,
    read: u64,
    /// Why the input ended early.
    pub fault: Option<Fault>,
    is_file: bool,
    after_return: bool,
    in_array: bool,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        Source { unread: Some(input), ..Source::default() }
    }

    /// Whether the next line has at least begun to arrive, or is known not to exist.
    pub fn is_ready(&self) -> bool {
        let Some(input) = &self.input else { return self.unread.is_none() };
        let is_line_end = self.after_return && input.buffer() == b"\n";
        self.is_file || !self.ahead.is_empty() || !(input.buffer().is_empty() || is_line_end)
    }

    /// The line that comes after `index` others, without taking it.
    pub fn peek(&mut self, index: usize) -> Option<&str> {
        while self.ahead.len() <= index {
            match self.read_line() {
                Ok(line) => self.ahead.push_back(line?),
                Err(error) => self.stop(Fault::new(self.read + 1, error)),
            }
        }
        Some(&self.ahead[index])
    }

    pub fn pop(&mut self) -> Option<String> {
        self.taken += u64::from(self.peek(0)?.ends_with('\n'));
        self.ahead.pop_front()
    }

    /// `text`, a line of CSV that ends inside quotes, with the lines up to their end, which are taken. If the quotes
    /// never close, or `may_join` refuses a line, nothing is taken.
    pub fn close_quotes(&mut self, text: &str, may_join: impl Fn(&str) -> bool) -> Option<String> {
        let (mut whole, mut count) = (format!("{text}\n"), 0);
        while let Some(next) =
            self.peek(count).filter(|it| whole.len() < FIELD_BYTES && may_join(it))
        {
            (whole, count) = (whole + next, count + 1);
            // Two quotes together are one of the cell's own, and one before a delimiter ends the cell.
            let single = next.replace("\"\"", "");
            let Some((_, after)) = single.split_once('"') else { continue };
            if single.matches('"').count() % 2 == 1 {
                (0..count).for_each(|_| drop(self.pop()));
                whole.pop();
                return Some(whole);
            } else if !after.starts_with(['\t', ';', ',', '|']) {
                break;
            }
        }
        None
    }

    /// Takes a whole line, and gives it without its end.
    pub fn line(&mut self) -> Option<Result<String, String>> {
        let Some(mut line) = self.pop() else {
            return self.fault.take().map(|fault| Err(fault.message));
        };
        let is_whole = line.pop() == Some('\n');
        Some(if is_whole { Ok(line) } else { Err("it is too long to be a record".to_owned()) })
    }

    /// Reads no more.
    pub fn stop(&mut self, fault: Fault) {
        (self.input, self.fault) = (None, Some(fault));
    }

    fn read_line(&mut self) -> Result<Option<String>, String> {
        let failed = |error| format!("cannot be read: {error}");
        if let Some(input) = self.unread.take() {
            self.input = Some(decoded(input).map_err(failed)?);
        }
        let mut bytes = Vec::new();
        while let Some(input) = self.input.as_mut().filter(|_| !bytes.ends_with(b"\n")) {
            let block = match input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                block => block.map_err(failed)?,
            };
            self.is_file |= block.len() > PIPE_BYTES;
            let is_array = self.in_array || bytes.trim_ascii_start().starts_with(b"[");
            let may_cut = bytes.len() > BLOCK && is_array;
            let end = block
                .iter()
                .position(|&it| matches!(it, b'\n' | b'\r' | 0) || may_cut && it == b',');
            let (stop, length) = (end.map(|end| block[end]), end.unwrap_or(block.len()));
            let is_second_half = self.after_return && block.starts_with(b"\n");
            bytes.reserve(length + 1);
            bytes.extend_from_slice(&block[..length]);
            input.consume(length + usize::from(end.is_some()));
            self.after_return = stop == Some(b'\r');
            match stop {
                _ if is_second_half => {}
                Some(0) => return Err(NOT_TEXT.to_owned()),
                Some(b',') => {
                    bytes.push(b',');
                    break;
                }
                Some(_) => bytes.push(b'\n'),
                None if bytes.len() > LINE_BYTES => return Err(too_long()),
                None if length > 0 => {}
                None if bytes.is_empty() => self.input = None,
                None => {
                    bytes.push(b'\n');
                    self.input = None;
                }
            }
        }
        self.in_array = !bytes.ends_with(b"\n");
        self.read += u64::from(!self.in_array);
        // What is not UTF-8 was most likely saved by Windows, and can only be a title or an id.
        let text = String::from_utf8(bytes).unwrap_or_else(|it| legacy(it.as_bytes()));
        let text = text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text);
        Ok(Some(text).filter(|text| !text.is_empty()))
    }
}

const NOT_TEXT: &str = "this is not a text file: it holds a zero byte (unpack an archive first, and save a spreadsheet as CSV)";

pub(super) fn too_long() -> String {
    format!("a line or a record is longer than {} MiB", LINE_BYTES >> 20)
}
