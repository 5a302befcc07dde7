//! Text from a file, made safe for a terminal, a spreadsheet or a shell.

use std::borrow::Cow;
use std::collections::BTreeSet;
use tilepdb_puzzle::{Board, Goal, Metric, NAMED_GOALS, PartialGoal};
use unicode_normalization::{UnicodeNormalization, is_nfkc};

fn is_unprintable(c: char) -> bool {
    // The ranges hold the marks that reorder or break a line of text. XML does not allow the last two.
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` with each control character written as an escape, such as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    escaping(text, is_unprintable)
}

fn escaping(text: &str, is_escaped: fn(char) -> bool) -> Cow<'_, str> {
    // Without an early exit, the test for plain ASCII takes many bytes at a time.
    let is_plain = text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    if is_plain || !text.contains(is_escaped) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        if is_escaped(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

fn is_formula(text: &str) -> bool {
    // A lone dash names standard input, and is only text to a spreadsheet.
    let text = text.trim_start_matches('\'');
    text != "-" && text.starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// `text` with an apostrophe before it if a spreadsheet would run it as a formula. The reader
/// takes the apostrophe off again. Line breaks and tabs stay, and other control characters are escaped.
pub fn csv_safe(text: &str) -> Cow<'_, str> {
    let text = escaping(text, |c| c.is_control() && !matches!(c, '\n' | '\r' | '\t'));
    if is_formula(&text) { format!("'{text}").into() } else { text }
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

/// Letters and digits only, normalised and in lower case, without a unit such as `(moves)`.
pub(crate) fn simplified(name: &str) -> String {
    if !name.is_ascii() && !is_nfkc(name) {
        return simplified(&String::from_iter(name.nfkc()));
    }
    let name = name.split_once('(').map_or(name, |(name, _)| name);
    let mut letters = name.to_lowercase();
    letters.retain(char::is_alphanumeric);
    letters
}

/// The character that this one is another form of, such as the colon for a full-width colon.
#[inline(always)]
pub(crate) fn usual_form(c: char) -> char {
    if c.is_ascii() {
        return c;
    }
    let mut usual = c.nfkc();
    usual.next().filter(|_| usual.next().is_none()).unwrap_or(c)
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

/// The sentence that says what the lengths of a table mean, given the goal of each of its boards.
pub fn goal_and_metric<'a>(
    goals: impl IntoIterator<Item = &'a Board>,
    partial: &PartialGoal,
    metric: Metric,
) -> String {
    let words = |goal: &Board| match goal_name(goal) {
        name if name == "last" || name == "first" => format!("blank {name}"),
        name if name.len() > 200 => "the stated board".to_owned(),
        name => name,
    };
    let goals = Vec::from_iter(goals);
    let names = BTreeSet::from_iter(goals.chunk_by(|a, b| a == b).map(|same| words(same[0])));
    let goal = match names.len() {
        0 => "blank last".to_owned(),
        1..=3 => Vec::from_iter(names).join(" or "),
        _ => "the one stated with each board".to_owned(),
    };
    let partial = if partial.is_whole() {
        String::new()
    } else {
        format!(" ({})", printable(&partial.to_string()))
    };
    format!("The goal is {goal}{partial}, and the metric is {metric}.")
}
