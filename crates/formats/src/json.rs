//! The members of a JSON object, or of a Python dictionary, which differs only in its spelling.
//!
//! Only the top level is split. A value stays text, and is read like a cell of CSV.

use crate::text::newlines;
use std::borrow::Cow;

pub(crate) struct Member<'a> {
    pub key: String,
    pub value: &'a str,
    /// Lines between the object's start and the value's.
    pub lines_down: u64,
}

/// The offsets of the commas and colons that are outside all strings and brackets.
fn marks(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut depth, mut quote, mut escaped) = (0usize, None, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = quote.is_some(),
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'"' | b'\'' => quote = Some(byte),
            _ if opens(byte) => depth += 1,
            _ if closes(byte) => depth = depth.saturating_sub(1),
            _ => return depth == 0 && matches!(byte, b',' | b':'),
        }
        false
    })
}

/// A string without its quotes, nothing for a null, and anything else as it stands.
pub(crate) fn unquoted(value: &str) -> Cow<'_, str> {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    match inside('"').or(inside('\'')) {
        Some(text) if !text.contains('\\') => text.into(),
        Some(text) => {
            serde_json::from_str::<String>(&format!("\"{text}\"")).map_or(text.into(), Cow::Owned)
        }
        None if matches!(value, "null" | "None" | "NaN") => "".into(),
        None => value.into(),
    }
}

/// `object` is a chunk from its `{` to its `}`.
pub(crate) fn members(object: &str) -> Vec<Member<'_>> {
    let body = object.get(1..object.len().saturating_sub(1)).unwrap_or_default();
    let (mut members, mut start, mut colon) = (Vec::new(), 0, None);
    let (mut lines_down, mut counted) = (0, 0);
    for (at, mark) in marks(body).chain([(body.len(), b',')]) {
        if mark == b':' {
            colon = colon.or(Some(at));
            continue;
        }
        if let Some(colon) = colon.take() {
            let value = body[colon + 1..at].trim_start();
            lines_down += newlines(&body[counted..at - value.len()]);
            counted = at - value.len();
            let key = unquoted(body[start..colon].trim()).into_owned();
            members.push(Member { key, value: value.trim_end(), lines_down });
        }
        start = at + 1;
    }
    members
}

pub(crate) fn opens(byte: u8) -> bool {
    matches!(byte, b'[' | b'(' | b'{')
}

pub(crate) fn closes(byte: u8) -> bool {
    matches!(byte, b']' | b')' | b'}')
}
