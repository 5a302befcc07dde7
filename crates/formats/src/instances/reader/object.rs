//! A JSON object: one board's record, or a wrapper around many.
//!
//! A wrapper's text is held whole, since its goal may come after its boards. They are read one at a time.

use super::Reader;
use crate::instances::board::field::{goal_in, size_in};
use crate::instances::board::tiles::StatedGoal;
use crate::instances::item::{Fault, Item, ReadOptions};
use crate::instances::pieces::named::Found;
use crate::instances::pieces::names::{Role, role};
use crate::instances::pieces::object;
use crate::instances::summary::Layout;
use crate::json;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;
use tilepdb_puzzle::{Metric, Size};

/// A part of a wrapper's text.
struct Part(Arc<String>, Range<usize>);

impl Read for Part {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        (&self.0.as_bytes()[self.1.clone()]).read(bytes).inspect(|length| self.1.start += length)
    }
}

/// The boards of a wrapper that are still to come.
pub(super) struct Wrapper {
    options: ReadOptions,
    size: Option<Size>,
    /// The key, the first line and the value of each member that may hold boards.
    members: VecDeque<(String, u64, Part)>,
    /// The reader of the current member, and what has been read ahead of it.
    inner: Option<Reader<Part>>,
    ahead: VecDeque<Result<Found, Item>>,
    /// The goal and the metric that are in force again after the wrapper.
    outer: (Option<StatedGoal>, Option<Metric>),
}

impl Wrapper {
    /// Goes to the next member that holds a board, if there is one.
    fn next_member(&mut self) -> Option<()> {
        let is_board = |found: &Found| {
            found.layout == Layout::Object || found.scramble.is_some() || found.is_permutation()
        };
        loop {
            let (key, line, value) = self.members.pop_front()?;
            let inner = self.inner.insert(Reader::from_line(value, line, self.options));
            inner.size = self.size;
            let mut items = std::iter::from_fn(|| inner.next_found());
            let has_board = items.any(|item| {
                let holds_board = item.as_ref().is_ok_and(is_board);
                self.ahead.push_back(item);
                holds_board
            });
            if has_board {
                self.ahead.extend(items.next());
                if let ([Ok(only)], false) = (self.ahead.make_contiguous(), key.ends_with('s')) {
                    only.id.get_or_insert(key);
                }
                return Some(());
            }
            self.ahead.clear();
        }
    }

    fn next(&mut self) -> Option<Result<Found, Item>> {
        let item = self.ahead.pop_front().or_else(|| self.inner.as_mut()?.next_found());
        item.or_else(|| self.next_member().and_then(|()| self.ahead.pop_front()))
    }
}

impl<R: Read> Reader<R> {
    pub(super) fn object(&mut self, line: u64, text: String) {
        let text = Arc::new(text);
        let members = json::members(&text);
        let record = object::record(&members, self.options);
        let ReadOptions { size, positions, .. } = self.options;
        if record.board_role().is_some() {
            return self.accept(record.read(line, Layout::Object, self.options));
        }
        // An object around the boards: its goal, its size and its metric are theirs.
        let is_nested = |member: &&json::Member| {
            member.value.len() > 8
                && member.value.starts_with(['[', '{', '(', '"'])
                && !matches!(role(&member.key), Some(Role::Goal | Role::Metric | Role::Message))
                && record.get(Role::Goal) != Some(member.value)
        };
        let nested = members.iter().filter(is_nested).map(|member| {
            let start = member.value.as_ptr().addr() - text.as_ptr().addr();
            let value = Part(text.clone(), start..start + member.value.len());
            (member.key.clone(), line + member.lines_down, value)
        });
        let mut wrapper = Wrapper {
            options: ReadOptions { pairs: false, ..self.options },
            size: record.size(0).ok().flatten().or(record.get(Role::Size).and_then(size_in)),
            members: nested.collect(),
            inner: None,
            ahead: VecDeque::new(),
            outer: (self.goal.clone(), self.metric),
        };
        let has_boards = wrapper.next_member().is_some();
        let metric = record.get(Role::Metric);
        metric.into_iter().for_each(|name| self.set_metric(line, name.to_owned()));
        match record.get(Role::Goal).map(|text| goal_in(text, size, positions)) {
            Some(goal) => self.set_goal(line, goal.map_err(|why| Fault::new(line, why))),
            None if has_boards || metric.is_some() && members.len() == 1 => {}
            None => self.accept(record.read(line, Layout::Object, self.options)),
        }
        self.wrapper = has_boards.then(|| Box::new(wrapper));
    }

    /// Takes the next item of the open wrapper, or closes it.
    pub(super) fn read_wrapper(&mut self, mut wrapper: Box<Wrapper>) {
        match wrapper.next() {
            Some(Ok(found)) => self.accept(Found { layout: Layout::Object, ..found }),
            Some(other) => self.out.push_back(other),
            None => return (self.goal, self.metric) = wrapper.outer,
        }
        self.wrapper = Some(wrapper);
    }
}
