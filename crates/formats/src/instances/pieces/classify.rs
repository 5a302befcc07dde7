//! Says what one line of text is: a row of tokens or of a table, a header, a label, moves, or nothing.

use super::{Piece, Pieces};
use crate::instances::board::field::holds_board;
use crate::instances::board::pair;
use crate::instances::board::row::{Row, Separator};
use crate::instances::item::Fault;
use crate::instances::limits::FIELD_BYTES;
use crate::instances::pieces::label::{Label, labels};
use crate::instances::pieces::named::Found;
use crate::instances::pieces::names::{Role, Titles, role};
use crate::instances::pieces::table::Table;
use crate::instances::summary::Layout;
use crate::moves::Written;
use crate::text::quoted;
use crate::units::whole_number;
use std::io::Read;

/// How far a goal has come that is written in comments.
#[derive(Default, PartialEq, Eq)]
pub(super) enum CommentedGoal {
    #[default]
    None,
    /// A comment has said only "goal".
    Announced,
    /// Comments of numbers have followed that one, and are the goal's rows.
    HasRows,
}

fn comment(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\t', '"']);
    let is_comment = text.starts_with(['#', '%']) || text.starts_with("//");
    is_comment.then(|| text.trim_start_matches(['#', '%', '/']))
}

/// Whether a line may be a row of a grid, as `2-3-8` may.
fn is_hyphened(text: &str) -> bool {
    let mut cells = text.trim().trim_matches(['"', ',', ';']).split('-');
    text.len() < 64
        && (3..9).contains(&cells.clone().count())
        && text.contains(|c: char| c.is_ascii_digit())
        && cells.all(|cell| cell.len() <= 2 && !cell.contains(' '))
}

/// A line drawn between rows or under a header.
fn is_rule(text: &str) -> bool {
    let is_stroke = |c: char| matches!(c, '-' | '=' | '*' | '~' | '\u{2500}'..='\u{257f}');
    !text.contains(char::is_alphanumeric) && text.chars().filter(|&c| is_stroke(c)).count() >= 3
}

impl<R: Read> Pieces<R> {
    pub(super) fn classify(&mut self, line: u64, text: String) {
        if self.continues_commented_goal(line, &text) {
            return;
        }
        let numeric = text.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let may_name_goal = std::mem::take(&mut self.commented_goal) == CommentedGoal::Announced;
        let in_hyphens = std::mem::take(&mut self.in_hyphens);
        if self.numbers_the_columns(&text) {
            self.table = Table::new(&text, true);
            let titles = self
                .table
                .is_none()
                .then(|| Titles::new(&Vec::from_iter(text.split_whitespace()), true));
            return self.queue.extend(titles.flatten().map(Piece::Titles));
        }
        if !numeric {
            if is_rule(&text) {
                return;
            }
            let may_be_header =
                comment(&text).is_none_or(|rest| rest.starts_with([',', ';', '\t']));
            let header = may_be_header.then(|| Table::new(&text, false)).flatten();
            // A row may have an id such as "#2", in quotes, or a value that is also the name of a column.
            if (header.is_some() || text.starts_with("\"#")) && self.has_board_column(&text) {
                self.table_row(line, &text);
                return;
            }
            if let Some(mut table) = header {
                // A header that is repeated is as good as the first.
                table.confirmed = self.table.as_ref().is_some_and(|table| table.confirmed);
                self.table = Some(table);
                return;
            }
            if let Some(remark) = comment(&text) {
                return self.comment(Row::new(line, remark.to_owned()), may_name_goal);
            }
        }
        if self.table.is_some() && self.table_row(line, &text) {
            return;
        }
        if self.options.scramble.is_some() && !text.trim().is_empty() {
            return self.scramble(Row::new(line, text));
        }
        if let Some(moves) = (!numeric).then(|| line_of_moves(&text)).flatten() {
            return self.queue.push_back(Piece::Moves(moves.to_owned()));
        }
        // One such line alone may be a date.
        self.in_hyphens = is_hyphened(&text)
            && (in_hyphens || self.chunks.cursor.peek_line(0).is_some_and(is_hyphened));
        let row = Row::new(line, if self.in_hyphens { text.replace('-', " ") } else { text });
        if row.tokens.is_empty() {
            if !matches!(self.queue.back(), Some(Piece::Gap)) {
                self.queue.push_back(Piece::Gap);
            }
        } else if row.tokens.iter().all(|token| token.value.is_some()) {
            self.queue.push_back(Piece::Row(row));
        } else {
            self.worded(row);
        }
    }

    /// Whether a line is a header whose cells are named 0, 1, 2 and so on: it has a word in a column in which the
    /// next line has a number.
    fn numbers_the_columns(&mut self, text: &str) -> bool {
        let numbers = || text.split([' ', '\t', ',', ';', '|', '"']).filter_map(whole_number);
        let counts_up = || numbers().take(4).eq(0..4) || numbers().take(4).eq(1..5);
        if self.table.is_some()
            || !text.contains(char::is_alphabetic)
            || !counts_up()
            || comment(text).is_some()
        {
            return false;
        }
        let row = Row::new(0, text.to_owned());
        let first = row.numbers().next().unwrap_or(0);
        if row.numbers().count() < 4
            || row.bracketed
            || !row.numbers().zip(first..).all(|(a, b)| a == b)
        {
            return false;
        }
        let start = self.chunks.cursor.after_space(0);
        let next = Row::new(0, self.chunks.cursor.peek_line(start).unwrap_or_default().to_owned());
        // pandas leaves the column of its index without a name.
        let index = next.tokens.len().checked_sub(row.tokens.len()).filter(|&extra| extra <= 1);
        let is_title = |at: usize| {
            row.tokens[at].value.is_none()
                && row.word(at).len() > 1
                && row.word(at).contains(char::is_alphabetic)
        };
        let is_number = |word: &str| word.parse::<f64>().is_ok_and(f64::is_finite);
        let is_above_number = |index| {
            (0..row.tokens.len()).any(|at| is_title(at) && is_number(next.word(at + index)))
        };
        // A title may be of several words.
        let is_above_numbers = (row.numbers().count() + 1..row.tokens.len())
            .contains(&next.tokens.len())
            && (0..next.tokens.len()).all(|at| is_number(next.word(at)));
        index.map_or(is_above_numbers, is_above_number)
    }

    /// A line where each is a scramble, apart from those that state a goal or a size.
    fn scramble(&mut self, row: Row) {
        if let Some((labels, "")) =
            labels(&row, true).filter(|(labels, _)| !labels.contains(&Label::Start))
        {
            return self
                .queue
                .extend(labels.into_iter().map(|label| Piece::Label(row.line, label)));
        }
        let moves = row.text.split('#').next().unwrap_or_default();
        if role(moves) != Some(Role::BoardOrId)
            && moves.contains(|c: char| !c.is_whitespace() && !",;\"".contains(c))
        {
            let no_tiles = Err(Fault::new(row.line, ""));
            self.push_found(Found {
                scramble: Some(moves.to_owned()),
                ..Found::new(row.line, no_tiles, Layout::Scramble)
            });
        }
    }

    /// Takes a line that belongs to a goal in comments: one of its rows, a rule, or an empty comment before it.
    fn continues_commented_goal(&mut self, line: u64, text: &str) -> bool {
        if self.commented_goal == CommentedGoal::None {
            return false;
        }
        let (rest, has_rows) = (comment(text), self.commented_goal == CommentedGoal::HasRows);
        match rest.map(|rest| Row::new(line, rest.to_owned())) {
            _ if is_rule(text) && (rest.is_some() || !has_rows) => {}
            Some(row) if row.tokens.is_empty() && !has_rows => {}
            Some(row) if row.is_numeric() => {
                self.commented_goal = CommentedGoal::HasRows;
                self.queue.push_back(Piece::Row(row));
            }
            _ => {
                // Its rows make no grid with what follows them.
                self.queue.extend(has_rows.then_some(Piece::Gap));
                return false;
            }
        }
        true
    }

    /// With `may_name_goal`, the comment before this one said only "goal".
    fn comment(&mut self, row: Row, may_name_goal: bool) {
        if row.tokens.is_empty() {
            return;
        }
        if let Some((labels, _)) = labels(&row, true) {
            if labels.contains(&Label::Goal) {
                self.commented_goal = CommentedGoal::Announced;
            }
            self.queue.extend(labels.into_iter().map(|label| Piece::Label(row.line, label)));
        } else if may_name_goal {
            self.queue.push_back(Piece::Label(row.line, Label::GoalIs(row.text.trim().to_owned())));
        } else if let Some(titles) = titles(&row).filter(|titles| titles.before_board.is_some()) {
            self.queue.push_back(Piece::Titles(titles));
        }
    }

    fn worded(&mut self, row: Row) {
        let line = row.line;
        // A start and its goal on one line are read as if on two.
        let is_goal = |&at: &usize| row.word(at).eq_ignore_ascii_case("goal");
        let follows_board =
            |&at: &usize| at >= 5 && row.numbers().count() >= 4 || holds_board(row.split_at(at).0);
        let second = (1..row.tokens.len()).find(is_goal).filter(follows_board);
        // Where the start is spoilt, its goal must not be taken for it.
        let label = (1..row.tokens.len())
            .find(is_goal)
            .filter(|&at| second.is_none() && holds_board(row.after(at)));
        let is_spoilt = |&at: &usize| {
            row.word(at).chars().count() >= 8 && row.word(at).starts_with(char::is_numeric)
        };
        if let Some(word) =
            label.and_then(|label| (0..label).find(is_spoilt)).map(|at| row.word(at))
        {
            let message = format!("{} stands before a goal, and is not a board", quoted(word));
            return self.push_found(Found::fault(Fault::new(line, message)));
        }
        let halves = second.map(|at| row.split_at(at));
        let rows = match halves {
            Some((start, goal)) => [start, goal].map(|half| Row::new(line, half.to_owned())).into(),
            None => vec![row],
        };
        for row in rows {
            let is_name = self.named_boards
                && row.tokens.len() > 1
                && row.separator(1) != Separator::Edge
                && row.tokens[1].value.is_some();
            let is_pair = !pair::on_line(&row, self.options.size).is_empty();
            if let Some((labels, rest)) = labels(&row, false).filter(|_| !is_name && !is_pair) {
                self.queue.extend(labels.into_iter().map(|label| Piece::Label(line, label)));
                let rest = Row::new(line, rest.to_owned());
                self.queue.extend((!rest.tokens.is_empty()).then_some(Piece::Row(rest)));
            } else if let Some(size) =
                row.text.trim().parse().ok().filter(|_| !row.text.starts_with('0'))
            {
                self.queue.push_back(Piece::Label(line, Label::Size(size)));
            } else if let Some(titles) = titles(&row) {
                self.queue.push_back(Piece::Titles(titles));
            } else if !row.tokens.is_empty() {
                self.named_boards |= row.tokens[0].value.is_none() && row.is_nearly_a_board();
                self.queue.push_back(Piece::Row(row));
            }
        }
    }

    /// Whether there is a table, and `text` has a board in its column for that.
    fn has_board_column(&mut self, text: &str) -> bool {
        let Some(table) = &mut self.table else { return false };
        table.split(text).is_some_and(|fields| {
            table
                .record(&fields, self.options)
                .read(0, Layout::Table, self.options)
                .is_permutation()
        })
    }

    /// Reads `text` as a row of the table. False if it is not one.
    fn table_row(&mut self, line: u64, text: &str) -> bool {
        let Some(table) = &mut self.table else { return false };
        if text.trim().is_empty() {
            return false;
        }
        let mut fields = table.split(text);
        if fields.is_none() {
            // A quoted field may hold line ends. If it never closes, only this line is lost.
            let cursor = &mut self.chunks.cursor;
            let mut offset = 0;
            while let Some(next) = cursor.peek_line(offset).filter(|_| offset < FIELD_BYTES) {
                offset += next.len() + 1;
                // Two quotes together are one of the field's own, and one before a delimiter ends the field.
                let single = next.replace("\"\"", "");
                let Some((_, after)) = single.split_once('"') else { continue };
                if single.matches('"').count() % 2 == 1 {
                    fields = table.split(&format!("{text}\n{}", cursor.slice(0, offset - 1)));
                    cursor.skip(if fields.is_some() { offset } else { 0 });
                    break;
                } else if !after.starts_with(char::from(table.delimiter)) {
                    break;
                }
            }
        }
        let Some(fields) = fields else {
            self.push_found(Found::fault(Fault::new(line, "a quote is never closed")));
            return true;
        };
        let found = table.record(&fields, self.options).read(line, Layout::Table, self.options);
        let delimited = table.confirmed || text.as_bytes().contains(&table.delimiter);
        if !((found.is_permutation() || found.scramble.is_some()) && delimited
            || table.is_row(&fields))
        {
            return false;
        }
        table.confirmed = true;
        self.push_found(found);
        true
    }
}

/// The moves of a line that holds nothing else, apart from a label such as `Solution:`.
fn line_of_moves(text: &str) -> Option<&str> {
    let is_label = |label: &str| matches!(role(label), Some(Role::Solution | Role::Moves));
    let moves =
        text.split_once(':').filter(|(label, _)| is_label(label)).map_or(text, |it| it.1).trim();
    let may_be = moves.starts_with(|c: char| "UDLRudlr[↑↓←→".contains(c));
    (may_be && Written::directions_in(moves) > 0).then_some(moves)
}

fn titles(row: &Row) -> Option<Titles> {
    let count = row.tokens.len();
    let has_digits = |at| row.word(at).bytes().filter(u8::is_ascii_digit).count() > 2;
    if count > 64 || row.numbers().count() > 0 || (0..count).any(has_digits) {
        return None;
    }
    let strongest =
        (1..count).map(|at| row.separator(at)).filter(|&s| s < Separator::Edge).max()?;
    if strongest == Separator::Space {
        return Titles::new(&(0..count).map(|at| row.word(at)).collect::<Vec<_>>(), false);
    }
    let names: Vec<_> =
        row.text.split(['\t', ';', ',', '|']).filter(|n| !n.trim().is_empty()).collect();
    Titles::new(&names, true)
}
