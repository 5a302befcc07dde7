//! Fields of the user's own, which are copied from the input into the records.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// The most such fields in one run.
pub const MOST_KEPT: usize = 256;

/// One such field of one record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kept {
    /// Its name in the output.
    pub name: &'static str,
    pub(crate) text: String,
    /// Whether the text is a number, a list or the like in JSON, which stays one.
    pub(crate) is_json: bool,
}

/// Whether a cell is a number. A long run of digits is an id, which a reader of JSON would round.
fn is_number(text: &str) -> bool {
    let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse::<f64>().is_ok_and(|it| it.is_finite() && (!is_digits || it.to_string() == text))
}

impl Kept {
    /// `json` is the value as it was written, if the input is JSON.
    pub(crate) fn new(name: &'static str, text: &str, json: Option<&str>) -> Kept {
        let json = match json {
            // A cell that holds a plain number stays a number, and so gets no apostrophe for its minus sign.
            None => Some(text).filter(|it| is_number(it)),
            json => json.filter(|it| !it.starts_with('"')),
        };
        let is_json = |it: &&str| serde_json::from_str::<serde::de::IgnoredAny>(it).is_ok();
        match json.filter(is_json) {
            // A record is one line, and JSON has line breaks only between its tokens.
            Some(json) => Kept {
                name,
                text: json.lines().map(str::trim).collect::<String>().replace('\t', " "),
                is_json: true,
            },
            None => Kept { name, text: text.to_owned(), is_json: false },
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of::<Kept>() + self.text.len()
    }
}

/// A name that lasts as long as those of the program's own columns. Each is stored once, and `None` is given
/// once the process has stored many runs' worth.
pub fn lasting_name(name: &str) -> Option<&'static str> {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if !names.contains(name) && names.len() < 16 * MOST_KEPT && name.len() <= 1 << 10 {
        names.insert(String::from(name).leak());
    }
    names.get(name).copied()
}
