//! A JSON object: one board's record, or a wrapper around many.
//!
//! A wrapper's text is held whole, since its goal may come after its boards. They are read one at a time.

use super::fields::Fields;
use super::record::{Layout, Record, Statement};
use crate::instances::item::ReadOptions;
use crate::instances::names::{Role, role};
use crate::instances::tiles::field::{is_nearly_a_board, is_prose, named_goal, tiles_in};
use crate::instances::tiles::numbers::Tiles;
use crate::json::{self, Member, unquoted};
use crate::text::{newlines, simplified};
use std::ops::Range;
use std::sync::Arc;
use tilepdb_puzzle::Size;

/// The keys of an object that describes the one around it.
const METADATA: [&str; 5] = ["meta", "metadata", "config", "settings", "info"];

/// A value that is still to be read, and the fields that the objects around it give to its boards.
type Pending = (Range<usize>, Arc<Fields>);

#[derive(Default)]
pub(crate) struct Walk {
    text: String,
    options: ReadOptions,
    /// The next value is the last.
    pending: Vec<Pending>,
    /// What an object with no board has said about the records after it.
    statements: Vec<Statement>,
    /// An offset in the text, and its line.
    at: usize,
    line: u64,
}

fn names_board(key: &str) -> bool {
    role(key).is_some_and(Role::is_board)
}

/// The items of a value that is a list of records or of boards, and not the rows of one board.
fn listed(value: &str, size: Option<Size>) -> Option<Vec<&str>> {
    let inner = value.strip_prefix('[')?.trim_start();
    let is_board = |text: &str| tiles_in(&unquoted(text), size).is_ok_and(|it| it.is_permutation());
    let items = inner.contains(['{', '[', '"']).then(|| json::items(value))?;
    // Most rows of one board are no boards. A long list is told so, because its tokens would fill the memory.
    let are_boards =
        || 2 * items.iter().take(64).filter(|it| is_board(it)).count() > items.len().min(64);
    let is_list = inner.starts_with('{') || items.len() > 64 && are_boards();
    if !is_list && is_board(value) {
        return None;
    }
    (items.iter().any(|item| has_boards("", item, size)) || are_boards()).then_some(items)
}

/// Whether a value has boards in it. A few small numbers under no name of a board are more often choices.
fn has_boards(key: &str, value: &str, size: Option<Size>) -> bool {
    use Role::{Answer, End, Goal, Message, Moves, Solution};
    let is_clear = |it: Tiles| it.numbers.len() >= 8 || it.shape.is_some() || size.is_some();
    match role(key) {
        Some(Goal | Message | Solution | Moves | Answer) => false,
        _ if value.starts_with('{') => {
            let members = json::members(value).unwrap_or_default();
            members.iter().any(|(key, value)| names_board(key) || has_boards(key, value, size))
        }
        _ if listed(value, size).is_some() => true,
        Some(End) => false,
        _ => {
            let text = unquoted(value);
            let is_text = value.len() > 8 && value.starts_with(['[', '"']);
            is_text && is_nearly_a_board(&text, size) && tiles_in(&text, size).is_ok_and(is_clear)
        }
    }
}

/// The fields of an object's members, and then the goal, the partial goal and the metric of its metadata.
fn fields_of(members: &[Member], options: ReadOptions) -> Fields {
    let (mut fields, size) = (Fields::default(), options.size);
    for (key, value) in members {
        let role = role(key).filter(|role| match role {
            role if role.is_board() => !is_container(value, size),
            _ => *value != "null",
        });
        fields.add((key, role), &unquoted(value), Some(value), options);
    }
    let is_about = |it: &&Member| it.1.starts_with('{') && METADATA.contains(&&*simplified(&it.0));
    let metadata = members.iter().filter(is_about).flat_map(|it| json::members(it.1)).flatten();
    for (key, text) in metadata.map(|(key, value)| (key, unquoted(value))) {
        // Such an object may hold anything, so a name that has other senses counts only with a goal as its value.
        let is_meant = simplified(&key).starts_with("goal") && !is_prose(&text);
        let is_goal = || is_meant || named_goal(&text).is_some() || is_nearly_a_board(&text, size);
        match role(&key) {
            Some(Role::Goal | Role::End) if is_goal() => fields.set(Role::Goal, &text),
            Some(role @ (Role::Metric | Role::Only | Role::Alike)) if text != "null" => {
                fields.set(role, &text)
            }
            _ => {}
        }
    }
    fields
}

fn is_container(value: &str, size: Option<Size>) -> bool {
    value.starts_with('{') || listed(value, size).is_some()
}

impl Walk {
    pub fn new(line: u64, text: String, options: ReadOptions) -> Walk {
        let pending = vec![(0..text.len(), Arc::default())];
        Walk { pending, text, options, line, ..Walk::default() }
    }

    pub fn has_more(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Gives the record of one value, or puts the values in it among the pending ones.
    fn read(&mut self, (place, outer): Pending) -> Option<Record> {
        self.line += newlines(&self.text[self.at..place.start]);
        self.at = place.start;
        let (value, line, options) = (&self.text[place], self.line, outer.options(self.options));
        let start_of = |inner: &str| inner.as_ptr().addr() - self.text.as_ptr().addr();
        let place_of = |inner: &str| start_of(inner)..start_of(inner) + inner.len();
        let record = |it: Fields| Some(it.within(&outer).read(line, Layout::Object, self.options));
        if let Some(items) = listed(value, options.size) {
            // A short value beside a board is its id or its length.
            let items = items.into_iter().filter(|it| it.len() > 8 || it.starts_with(['[', '{']));
            let shared = Arc::new(outer.shared());
            self.pending.extend(items.rev().map(|item| (place_of(item), shared.clone())));
            return None;
        } else if !value.starts_with('{') {
            return record(fields_of(&[("board".into(), value)], options));
        }
        let members = match json::members(value) {
            Ok(members) => members,
            Err(error) => return self.respell(&error),
        };
        let all = fields_of(&members, options);
        if all.board_role().is_some() {
            return record(all);
        }
        let size = all.options(options).size;
        let (mut inner, mut own): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|(key, value)| has_boards(key, value, size));
        // Beside a record, a list of numbers is no board of its own.
        let has_record = inner.iter().any(|(_, value)| value.starts_with('{'));
        own.extend(inner.extract_if(.., |(_, value)| has_record && !is_container(value, size)));
        if inner.is_empty() {
            self.statements = if self.at == 0 { all.statements(line, options) } else { Vec::new() };
            let has_goal = matches!(self.statements[..], [Statement::Goal(..), ..]);
            let is_setting = has_goal || own.len() == 1 && self.statements.len() == 1;
            return if is_setting { None } else { record(all) };
        }
        let shared = all.within(&outer).shared();
        // The one board of an object has all its fields.
        let given = if inner.len() == 1 {
            fields_of(&own, options).within(&outer)
        } else {
            Fields::default()
        };
        for (key, value) in inner.iter().rev() {
            let mut fields = shared.clone().within(&given);
            fields.set(Role::Id, if key.ends_with('s') { "" } else { key });
            self.pending.push((place_of(value), Arc::new(fields)));
        }
        None
    }

    /// Starts again with the text as a literal of Python, or else gives the error that it has as JSON.
    fn respell(&mut self, error: &serde_json::Error) -> Option<Record> {
        let text = json::from_literal(&self.text);
        if json::members(&text).is_ok() {
            *self = Walk::new(self.line, text, self.options);
            return None;
        }
        let cause = error.to_string().split(" at line").next().map(str::to_owned)?;
        let line = self.line + error.line().saturating_sub(1) as u64;
        Some(Record::invalid(line, format!("the record is not JSON: {cause}")))
    }
}

impl Iterator for Walk {
    type Item = Statement;

    fn next(&mut self) -> Option<Statement> {
        while let Some(pending) = self.pending.pop() {
            if let Some(record) = self.read(pending) {
                return Some(Statement::Record(Box::new(record)));
            }
        }
        self.statements.pop()
    }
}
