//! One field of a record, in each format.

use crate::kept::Kept;
use crate::text::{csv_safe, printable};
use crate::units;
use std::borrow::Cow;
use tilepdb_puzzle::Board;

/// One field of a record. `.into()` makes one from numbers, strings, boards and options of them.
#[derive(Clone, Debug)]
pub enum Value<'a> {
    /// `null` in JSON, an empty cell in CSV and `-` in text.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// Text groups its digits, from 10,000 up.
    Count(u64),
    /// A number and the decimals that text shows of it. The other formats give all of them.
    Real(f64, usize),
    /// A size, which text shows as `18.6 MB`.
    Bytes(u64),
    /// A string.
    Text(Cow<'a, str>),
    /// A value of JSON, on one line. Elsewhere it is that text.
    Json(&'a str),
    /// An array of the tile on each cell in JSON, and `1 2 3/4 5 0` elsewhere.
    Board(&'a Board),
    /// An array in JSON. Elsewhere its items stand between spaces, or between semicolons where
    /// they hold spaces themselves.
    List(Vec<Value<'a>>),
    /// A list of counts, which may be long.
    Counts(&'a [u32]),
    /// An object. It, and a list of them, is JSON in every format.
    Object(Vec<(&'static str, Value<'a>)>),
}

fn json(line: &mut Vec<u8>, value: &(impl serde::Serialize + ?Sized)) {
    serde_json::to_writer(line, value).expect("plain values serialise to memory");
}

/// Appends a board's tiles, with one separator inside the rows and another between them. Boards are most of a record.
fn push_tiles(line: &mut Vec<u8>, board: &Board, [inside, between]: [u8; 2]) {
    for row in board.tiles().chunks(board.size().columns()) {
        for &tile in row {
            if tile < 100 {
                // Choosing one of two lengths needs no branch.
                let (tens, units) = (b'0' + tile as u8 / 10, b'0' + tile as u8 % 10);
                line.extend([if tile < 10 { units } else { tens }, units]);
                line.truncate(line.len() - usize::from(tile < 10));
            } else {
                json(line, &tile);
            }
            line.push(inside);
        }
        line.pop();
        line.push(between);
    }
    line.pop();
}

/// Appends counts with spaces between them.
fn push_counts(line: &mut Vec<u8>, counts: &[u32]) {
    for (place, count) in counts.iter().enumerate() {
        line.extend((place > 0).then_some(b' '));
        json(line, count);
    }
}

/// Appends an object of JSON.
pub(super) fn push_object<'a>(
    line: &mut Vec<u8>,
    members: impl Iterator<Item = (&'a str, &'a Value<'a>)>,
) {
    for (place, (name, value)) in members.enumerate() {
        line.push(if place == 0 { b'{' } else { b',' });
        if name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
            line.push(b'"');
            line.extend_from_slice(name.as_bytes());
            line.push(b'"');
        } else {
            Value::from(name).push_json(line);
        }
        line.push(b':');
        value.push_json(line);
    }
    line.push(b'}');
}

impl<'a> Value<'a> {
    /// A list of anything that makes a value.
    pub fn list(items: impl IntoIterator<Item: Into<Value<'a>>>) -> Value<'a> {
        Value::List(items.into_iter().map(Into::into).collect())
    }

    fn push_json(&self, line: &mut Vec<u8>) {
        match self {
            Value::Null => line.extend_from_slice(b"null"),
            Value::Bool(flag) => json(line, flag),
            Value::Count(number) | Value::Bytes(number) => json(line, number),
            Value::Real(number, _) => json(line, number),
            Value::Text(text) if text.chars().any(char::is_control) => {
                Value::Json(&serde_json::Value::from(&**text).to_string()).push_json(line);
            }
            // JSON lets DEL and the C1 controls through, and a terminal obeys them.
            Value::Json(text) => {
                for character in text.chars() {
                    let escape = || format!("\\u{:04x}", u32::from(character));
                    line.extend(
                        if character.is_control() { escape() } else { character.into() }.bytes(),
                    );
                }
            }
            Value::Text(text) => json(line, text),
            Value::Board(board) => {
                line.push(b'[');
                push_tiles(line, board, [b','; 2]);
                line.push(b']');
            }
            Value::List(items) => {
                line.push(b'[');
                for (place, item) in items.iter().enumerate() {
                    if place > 0 {
                        line.push(b',');
                    }
                    item.push_json(line);
                }
                line.push(b']');
            }
            Value::Counts(counts) => json(line, counts),
            Value::Object(members) => push_object(line, members.iter().map(|(name, v)| (*name, v))),
        }
    }

    /// Appends a cell of CSV or TSV. It is quoted so that neither a spreadsheet nor our own readers take a part of
    /// it for a delimiter, or its start for a comment or for JSON.
    pub(super) fn push_cell(&self, line: &mut Vec<u8>) {
        let mut cell = |text: &str| {
            if text.contains([',', '"', ';', '\t', '\n', '\r']) || text.starts_with(['#', '{']) {
                line.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
            } else {
                line.extend_from_slice(text.as_bytes());
            }
        };
        match self {
            Value::Null => {}
            Value::Text(text) => cell(&csv_safe(text)),
            Value::List(_) | Value::Object(_) | Value::Json(_) => cell(&self.plain()),
            Value::Counts(counts) => push_counts(line, counts),
            Value::Board(board) => {
                push_tiles(line, board, [b' ', b'/']);
            }
            Value::Real(number, _) if !number.is_finite() => {}
            Value::Bool(_) | Value::Count(_) | Value::Bytes(_) | Value::Real(..) => {
                self.push_json(line)
            }
        }
    }

    /// The value in full, with no quotes.
    fn plain(&self) -> String {
        match self {
            Value::Text(text) => printable(text).to_string(),
            Value::Board(board) => board.to_string(),
            Value::Counts(counts) => Value::list(counts.iter().copied()).plain(),
            Value::List(items) if !matches!(items.first(), Some(Value::Object(_))) => {
                let items: Vec<String> = items.iter().map(Value::plain).collect();
                items.join(if items.iter().any(|item| item.contains(' ')) { ";" } else { " " })
            }
            _ => {
                let mut line = Vec::new();
                self.push_json(&mut line);
                String::from_utf8_lossy(&line).into_owned()
            }
        }
    }

    /// The value as the text format shows it.
    pub fn text(&self) -> String {
        match *self {
            Value::Null => "-".to_owned(),
            Value::Count(count @ 10_000..) => units::show_count(count),
            Value::Count(count) => count.to_string(),
            Value::Bytes(bytes) => units::show_bytes(bytes),
            Value::Real(number, decimals) if number.is_finite() => format!("{number:.decimals$}"),
            Value::Real(..) => "-".to_owned(),
            _ => self.plain(),
        }
    }
}

impl Kept {
    /// The value of the field of some name, which is null where a record lacks it.
    pub fn value_of<'a>(all: &'a [Kept], name: &str) -> Value<'a> {
        match all.iter().rfind(|kept| kept.name == name) {
            Some(Kept { text, is_json: true, .. }) if text != "null" => Value::Json(text),
            Some(Kept { text, is_json: false, .. }) => Value::from(&text[..]),
            _ => Value::Null,
        }
    }
}

macro_rules! values_from {
    ($($source:ty => $make:expr,)*) => {$(
        impl<'a> From<$source> for Value<'a> {
            fn from(source: $source) -> Value<'a> {
                $make(source)
            }
        }
    )*};
}

values_from! {
    bool => Value::Bool,
    u32 => |count| Value::Count(u64::from(count)),
    u64 => Value::Count,
    usize => |count| Value::Count(count as u64),
    f64 => |number| Value::Real(number, 2),
    &'a str => |text| Value::Text(Cow::Borrowed(text)),
    String => |text| Value::Text(Cow::Owned(text)),
    &'a Board => Value::Board,
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(option: Option<T>) -> Value<'a> {
        option.map_or(Value::Null, Into::into)
    }
}
