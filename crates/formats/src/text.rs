//! Text from a file, made safe for a terminal, a spreadsheet or a shell.

use std::borrow::Cow;
use tilepdb_puzzle::{Board, Goal, NAMED_GOALS};

pub use tilepdb_puzzle::solvability::reachable_goals;

fn is_unprintable(c: char) -> bool {
    // The ranges hold the marks that reorder or break a line of text.
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each control character written as an escape, such as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Without an early exit, the test for plain ASCII takes many bytes at a time.
    let is_plain = text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    if is_plain || !text.contains(is_unprintable) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        if is_unprintable(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

fn is_formula(text: &str) -> bool {
    // A lone dash names standard input, and is only text to a spreadsheet.
    let text = text.trim_start_matches('\'');
    text != "-" && text.starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// `text` with an apostrophe before it if a spreadsheet would run it as a formula. The reader
/// takes the apostrophe off again.
pub fn csv_safe(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`csv_safe`].
pub(crate) fn from_csv_safe(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

/// The start of `text` in quotes, for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// Letters and digits only, in lower case, without a unit such as `(moves)`.
pub(crate) fn simplified(name: &str) -> String {
    let name = name.split_once('(').map_or(name, |(name, _)| name);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A word as a shell must be given it: in single quotes, unless it needs none.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "+,-./:=_".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")).into() }
}

pub(crate) fn newlines(text: &str) -> u64 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u64
}

/// A goal as `--goal` takes it: by name if it has one.
pub fn goal_name(goal: &Board) -> String {
    let is_it = |named: &Goal| named.board(goal.size()).as_ref() == Ok(goal);
    let named = NAMED_GOALS.into_iter().find(is_it);
    named.unwrap_or_else(|| Goal::Board(goal.clone())).to_string()
}
