//! Bytes in, text out: encodings, byte-order marks and line ends.
//!
//! Invariant: the input is read only when no whole line is in hand, so nothing here waits for a
//! line that has not been asked for.

use crate::instances::limits::LINE_BYTES;
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{self, Chain, Cursor, ErrorKind, Read};

const BLOCK: usize = 1 << 18;
/// A pipe usually holds no more than this, so a longer read comes from a file.
const PIPE_BYTES: usize = 1 << 16;

/// The input with UTF-16 turned into UTF-8.
type Decoded<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>;

/// Reads the first two bytes, which give away UTF-16 that has no byte-order mark.
fn decoded<R: Read>(mut input: R) -> io::Result<Decoded<R>> {
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    let unmarked = match start[..] {
        [b'\t'..=b'~', 0] => Some(UTF_16LE),
        [0, b'\t'..=b'~'] => Some(UTF_16BE),
        _ => None,
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(unmarked).utf8_passthru(true).strip_bom(true);
    builder.build_with_buffer(Cursor::new(start).chain(input), vec![0; BLOCK])
}

#[derive_where::derive_where(Default)]
pub(crate) struct Source<R> {
    /// The input until its first read, which must not happen before a line is asked for.
    unread: Option<R>,
    input: Option<Decoded<R>>,
    block: Vec<u8>,
    bytes: Vec<u8>,
    at: usize,

    ended: bool,
    filled_block: bool,
    after_return: bool,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        Source { unread: Some(input), block: vec![0; BLOCK], ..Source::default() }
    }

    /// Whether the next line has at least begun to arrive, or is known not to exist.
    pub fn is_ready(&self) -> bool {
        let rest = &self.bytes[self.at..];
        self.ended || self.filled_block || !(rest.is_empty() || self.after_return && rest == b"\n")
    }

    /// Appends the next line with a `\n`, or a part of a long one without. False at the end.
    pub fn append_to(&mut self, text: &mut String) -> Result<bool, String> {
        let mut scanned = 0;
        loop {
            if self.after_return && self.at < self.bytes.len() {
                self.after_return = false;
                self.at += usize::from(self.bytes[self.at] == b'\n');
            }
            let rest = &self.bytes[self.at..];
            let stop = rest[scanned..].iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            if let Some(end) = stop.map(|stop| scanned + stop) {
                if rest[end] == 0 {
                    return Err("this is not a text file: it holds a zero byte (unpack an \
                                archive first, and save a spreadsheet as CSV)"
                        .to_owned());
                }
                decode(&rest[..end], text);
                text.push('\n');
                self.after_return = rest[end] == b'\r';
                self.at += end + 1;
                return Ok(true);
            }
            if self.ended {
                let (last, any) = (rest.len(), !rest.is_empty());
                decode(rest, text);
                text.extend(any.then_some('\n'));
                self.at += last;
                return Ok(any);
            }
            if rest.len() > BLOCK {
                // Cut between characters, and keep something back for the line's end to follow.
                let starts_character = |&end: &usize| rest[end] & 0xc0 != 0x80;
                let end = (BLOCK - 3..=BLOCK).rfind(starts_character).unwrap_or(BLOCK);
                decode(&rest[..end], text);
                self.at += end;
                return Ok(true);
            }
            scanned = rest.len();
            self.fill().map_err(|error| format!("cannot be read: {error}"))?;
        }
    }

    fn fill(&mut self) -> io::Result<()> {
        self.bytes.drain(..self.at);
        self.at = 0;
        if let Some(input) = self.unread.take() {
            self.input = Some(decoded(input)?);
        }
        let count = loop {
            match self.input.as_mut().map_or(Ok(0), |input| input.read(&mut self.block)) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                count => break count?,
            }
        };
        (self.ended, self.filled_block) = (count == 0, count > PIPE_BYTES);
        self.bytes.extend_from_slice(&self.block[..count]);
        Ok(())
    }
}

/// The lines of a file, without their ends, decoded as instance files are.
pub fn lines(input: impl Read) -> impl Iterator<Item = Result<String, String>> {
    let mut source = Source::new(input);
    std::iter::from_fn(move || {
        let mut line = String::new();
        while line.len() <= LINE_BYTES {
            match source.append_to(&mut line) {
                Ok(true) if line.ends_with('\n') => return line.pop().map(|_| Ok(line)),
                Ok(true) => {}
                Ok(false) => return None,
                Err(cause) => return Some(Err(cause)),
            }
        }
        Some(Err("it is too long to be a record".to_owned()))
    })
}

/// What is not UTF-8 was most likely saved by Windows, and can only be a title or an id.
fn decode(bytes: &[u8], text: &mut String) {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    match str::from_utf8(bytes) {
        Ok(line) => text.push_str(line),
        Err(_) => text.push_str(&WINDOWS_1252.decode_without_bom_handling(bytes).0),
    }
}
