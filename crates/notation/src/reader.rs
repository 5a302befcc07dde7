//! The reader: takes pieces in order, and keeps what the file has said so far.
//!
//! Invariant: every piece that could be a board becomes exactly one item, valid or not.

use crate::header::Headers;
use crate::item::{Entry, Fault, Item, ReadOptions};
use crate::label::Label;
use crate::line::Lines;
use crate::names::{Role, role};
use crate::pieces::{Piece, Pieces, Wait};
use crate::record::{Found, size_in};
use crate::row::Row;
use crate::single::goal_in;
use crate::span::Span;
use crate::summary::{Layout, Summary};
use crate::text::quoted;
use crate::tiles::StatedGoal;
use crate::{grid, json, packed};
use std::{collections::VecDeque, io::Read};
use tilepdb_puzzle::Size;

/// Reads boards in any layout, in order and in bounded memory.
///
/// A file with no board in it gives one [`Item::Invalid`] with no line. A line that is a whole
/// board is given without waiting for the next.
pub struct Reader<R> {
    pieces: Pieces<R>,
    options: ReadOptions,
    lines: Lines,
    headers: Headers,
    /// What has been read and not yet given out, with the layout of each board.
    out: VecDeque<Result<Found, Item>>,
    summary: Summary,
    ordinal: u64,
    /// The size that a label stated, and that of the last grid.
    size: Option<Size>,
    last_grid: Option<Size>,
    goal: Option<StatedGoal>,
    /// The line of a goal that no board has come after.
    unused_goal: Option<u64>,
    /// Whether a board has been read that had no goal stated for it.
    goalless: bool,
    after_start_label: bool,
    finished: bool,
}

impl<R: Read> Reader<R> {
    /// Starts to read `input`, which needs no buffer.
    pub fn new(input: R, options: ReadOptions) -> Self {
        Reader::from_line(input, 1, options)
    }

    fn from_line(input: R, line: u64, options: ReadOptions) -> Self {
        Reader {
            pieces: Pieces::new(input, line, options),
            options,
            lines: Lines::default(),
            headers: Headers::default(),
            out: VecDeque::new(),
            summary: Summary::default(),
            ordinal: 0,
            size: None,
            last_grid: None,
            goal: None,
            unused_goal: None,
            goalless: false,
            after_start_label: false,
            finished: false,
        }
    }

    /// How the items given so far were read: their count, layout, size and goal, in one line.
    pub fn describe(&self) -> String {
        self.summary.to_string()
    }

    fn fault(&mut self, fault: Fault) {
        let Fault { line, message } = fault;
        self.out.push_back(Err(Item::Invalid { line: Some(line), id: None, message }));
    }

    fn note(&mut self, note: String) {
        self.out.push_back(Err(Item::Note(note)));
    }

    /// The next board or other item, before it is checked and numbered.
    fn next_found(&mut self) -> Option<Result<Found, Item>> {
        while self.out.is_empty() && !self.finished {
            match self.pieces.pop() {
                Some(Piece::Gap) => {}
                Some(Piece::Row(row)) => self.row(row),
                Some(Piece::Label(line, label)) => self.label(line, label),
                Some(Piece::Titles(titles)) => self.lines.titles = Some(titles),
                Some(Piece::Object(line, text)) => self.object(line, &text),
                Some(Piece::Found(found)) => self.accept(*found),
                Some(Piece::Fault(fault)) => self.fault(fault),
                None => self.finish(),
            }
        }
        self.out.pop_front()
    }

    fn finish(&mut self) {
        self.finished = true;
        self.headers.finish().into_iter().for_each(|fault| self.fault(fault));
        if let Some(line) = self.unused_goal.filter(|_| self.goalless) {
            self.late_goal(line);
        }
    }

    fn late_goal(&mut self, line: u64) {
        let message = "this goal comes after boards that were read without it: put it first";
        self.fault(Fault::new(line, message));
        self.goalless = false;
    }

    fn label(&mut self, line: u64, label: Label) {
        match label {
            Label::Start => self.after_start_label = true,
            Label::Size(size) => self.size = Some(size),
            Label::Positions if self.options.positions => {}
            Label::Positions => {
                self.options.positions = true;
                self.note(format!(
                    "line {line}: by this label, the numbers are read as the cell of each tile, \
                     the blank's first; if they are the tile on each cell, remove the label"
                ));
            }
            Label::Goal => {
                if let Some(goal) = self.goal_ahead() {
                    self.set_goal(line, goal);
                }
            }
            Label::GoalIs(text) => {
                let goal = goal_in(&text, self.stated_size(), self.options.positions);
                let words = Row::new(line, text.clone());
                if goal.is_err() && words.tokens.len() > 2 && !words.is_numeric() {
                    return self
                        .note(format!("line {line}: {} was not read as a goal", quoted(&text)));
                }
                self.set_goal(line, goal.map_err(|why| Fault::new(line, why)));
            }
        }
    }

    fn set_goal(&mut self, line: u64, goal: Result<StatedGoal, Fault>) {
        self.unused_goal = goal.is_ok().then_some(line);
        self.goal = goal.clone().ok();
        if let Err(Fault { line, message }) = goal {
            self.fault(Fault::new(line, format!("in the goal, {message}")));
        }
    }

    /// Takes the board that comes next, if one does, as a goal.
    fn goal_ahead(&mut self) -> Option<Result<StatedGoal, Fault>> {
        let index = self.pieces.next_row(0, Wait::Yes)?;
        self.pieces.discard(index);
        let Some(Piece::Row(row)) = self.pieces.pop() else { return None };
        let found = self.board_from(row, false)?;
        let (line, positions) = (found.line, self.options.positions);
        let goal = |tiles| StatedGoal::new(tiles, positions).map_err(|why| Fault::new(line, why));
        Some(found.tiles.and_then(goal))
    }

    fn stated_size(&self) -> Option<Size> {
        self.options.size.or(self.headers.size(None)).or(self.size)
    }

    fn row(&mut self, row: Row) {
        let Some(mut found) = self.board_from(row, true) else { return };
        let labelled = std::mem::take(&mut self.after_start_label);
        let wait = if labelled { Wait::Yes } else { Wait::No };
        // Once a goal has come before its boards, the next one does too.
        let goal = if self.goal.is_none() && self.take_goal_label(wait) {
            if self.goalless {
                self.late_goal(found.line + 1);
            }
            self.goal_ahead()
        } else if self.is_start_and_goal(&found) {
            let note = "after a size, exactly two boards are read as a start and its goal";
            self.note(format!("line {}: {note}", found.line));
            self.goal_ahead()
        } else {
            None
        };
        match goal {
            Some(Ok(goal)) => found.goal = Some(goal),
            Some(Err(Fault { line, message })) if found.tiles.is_ok() => {
                found.tiles = Err(Fault::new(line, format!("in the goal, {message}")));
            }
            _ => {}
        }
        self.accept(found);
    }

    fn take_goal_label(&mut self, wait: Wait) -> bool {
        let Some(mut index) = self.pieces.next_piece(0, wait) else { return false };
        let mut is = |index, wanted| matches!(self.pieces.peek(index, wait), Some(Piece::Label(_, label)) if *label == wanted);
        index += usize::from(self.options.positions && is(index, Label::Positions));
        let found = is(index, Label::Goal);
        self.pieces.discard(if found { index + 1 } else { 0 });
        found
    }

    /// Whether `found` is the first of exactly two flat boards under a size.
    fn is_start_and_goal(&mut self, found: &Found) -> bool {
        let sized = self.headers.is_fresh_size() && self.goal.is_none();
        if !sized || found.layout != Layout::Line || found.id.is_some() {
            return false;
        }
        let cells = self.stated_size().map_or(0, Size::cells);
        let mut flat_board_at = |from| {
            let index = self.pieces.next_row(from, Wait::Yes)?;
            let row = self.pieces.row(index)?;
            (row.tokens.len().abs_diff(cells) <= 1 && row.is_numeric()).then_some(index)
        };
        flat_board_at(0).is_some_and(|second| flat_board_at(second + 1).is_none())
    }

    /// The board that begins with `row`. `None` if the row is a remark or a header.
    fn board_from(&mut self, row: Row, may_be_header: bool) -> Option<Found> {
        let size = self.stated_size();
        let row = match self.lines.read(row, size, &mut self.pieces) {
            Ok(found) => {
                self.lines.note.take().into_iter().for_each(|note| self.note(note));
                return Some(found);
            }
            Err(row) => row,
        };
        let (line, width, numeric) = (row.line, row.tokens.len(), row.is_numeric());
        let is_short = width <= 3 && row.numbers().count() == width && !row.bracketed;
        let is_date = row.text.contains(['/', ':']) && !Span::whole(&row).is_permutation(&row);
        self.pieces.put_back(row);
        if let Some(found) = self.packed_grid() {
            return Some(found);
        }
        if !numeric || (is_date && width <= 6) {
            self.pieces.discard(1);
            return None;
        }
        let likely = size.or(self.last_grid);
        let grid = grid::look(&mut self.pieces, 0, likely);
        if may_be_header && is_short && self.is_header(&grid, likely) {
            let numbers = self.pieces.row(0)?.numbers().map(|number| number as usize).collect();
            self.pieces.discard(1);
            self.headers.begin(line, numbers).into_iter().for_each(|fault| self.fault(fault));
            return None;
        }
        self.pieces.discard(grid.end);
        if let (true, Ok(Some((rows, columns)))) =
            (grid.is_valid(), grid.tiles.as_ref().map(|t| t.shape))
        {
            self.last_grid = Size::new(rows, columns).ok();
        }
        Some(Found::new(line, grid.tiles, Layout::Grid))
    }

    /// Rows with nothing between their tiles: `123`, `456`, `780`.
    fn packed_grid(&mut self) -> Option<Found> {
        let first = self.pieces.row(0).filter(|row| row.tokens.len() == 1)?;
        let (line, side) = (first.line, first.word(0).len());
        let mut words = Vec::new();
        for index in 0..if side <= 4 { side } else { 0 } {
            self.pieces.peek(index, Wait::Yes)?;
            let row = self.pieces.row(index).filter(|row| row.tokens.len() == 1)?;
            words.push(row.word(0).to_owned());
        }
        let row = Row::new(line, packed::unpack_square(words.iter().map(String::as_str))?);
        self.pieces.discard(side);
        let tiles = Span::whole(&row).tiles(&row).map_err(|why| Fault::new(line, why));
        Some(Found::new(line, tiles, Layout::Packed))
    }

    /// Whether the first row, of three numbers at most, stands before boards and is no part of
    /// one. `grid` is the other reading.
    fn is_header(&mut self, grid: &grid::Grid, likely: Option<Size>) -> bool {
        let Some(row) = self.pieces.row(0) else { return false };
        let numbers: Vec<u32> = row.numbers().collect();
        let cells = grid.tiles.as_ref().map_or(0, |tiles| tiles.numbers.len());
        let is_stated = self.stated_size().is_some_and(|size| size.cells() == cells);
        if grid.is_valid() && (cells > 3 || is_stated || numbers.contains(&0)) {
            return false;
        }
        let is_size = |rows, columns| Size::new(rows as usize, columns as usize).is_ok();
        match numbers[..] {
            [0] | [0, 0] | [0, 0, 0] if grid.end == 1 => return true,
            [rows, columns, ..] if !is_size(rows, columns) => return false,
            _ => {}
        }
        let Some(next) = self.pieces.next_piece(1, Wait::Yes) else { return numbers.len() < 3 };
        match self.pieces.row(next).map(|row| (row.tokens.len(), row.is_numeric())) {
            Some((width, true)) if width == numbers.len() => {
                let apart = next > 1 || (width == 1 && grid.end < 4);
                apart || grid::look(&mut self.pieces, next, likely).is_valid()
            }
            // A short first row of a grid is not a header, unless it gives that grid's width.
            Some((width, true)) if width == numbers.len() + 1 && width > 2 && next == 1 => {
                numbers[..2].contains(&(width as u32)) || numbers[0] * numbers[1] == width as u32
            }
            _ => true,
        }
    }

    fn object(&mut self, line: u64, text: &str) {
        let members = json::members(text);
        let record = json::record(&members);
        let ReadOptions { size, positions } = self.options;
        if record.board_role().is_some() {
            return self.accept(record.read(line, Layout::Object, size, positions));
        }
        // An object around the boards: its goal and its size are theirs.
        let mut boards = Vec::new();
        let is_nested = |member: &&json::Member| {
            member.value.len() > 8 && !matches!(role(&member.key), Some(Role::Goal | Role::Message))
        };
        for member in members.iter().filter(is_nested).take(4096) {
            let line = line + member.lines_down;
            let mut inner = Reader::from_line(member.value.as_bytes(), line, self.options);
            inner.size = record.size(0).ok().flatten().or(record.get(Role::Size).and_then(size_in));
            let mut items: Vec<_> = std::iter::from_fn(|| inner.next_found()).collect();
            let is_board = |found: &Found| found.layout == Layout::Object || found.is_permutation();
            if !items.iter().flatten().any(is_board)
                || !member.value.starts_with(['[', '{', '(', '"'])
            {
                continue;
            }
            if let ([Ok(only)], false) = (&mut items[..], member.key.ends_with('s')) {
                only.id.get_or_insert_with(|| member.key.clone());
            }
            boards.append(&mut items);
        }
        let goal = record.get(Role::Goal).map(|text| goal_in(text, size, positions));
        if boards.is_empty() && goal.is_none() {
            return self.accept(record.read(line, Layout::Object, size, positions));
        }
        let outer_goal = self.goal.clone();
        if let Some(goal) = goal {
            self.set_goal(line, goal.map_err(|why| Fault::new(line, why)));
        }
        let had_boards = !boards.is_empty();
        for item in boards {
            match item {
                Ok(found) => self.accept(Found { layout: Layout::Object, ..found }),
                other => self.out.push_back(other),
            }
        }
        if had_boards {
            self.goal = outer_goal;
        }
    }

    /// Gives a board what the file has said so far, and queues it.
    fn accept(&mut self, mut found: Found) {
        let shape = found.tiles.as_ref().ok().and_then(|tiles| tiles.shape);
        found.size = found.size.or(self.headers.size(shape)).or(self.size);
        found.positions |= self.options.positions;
        found.goal = found.goal.or_else(|| self.goal.clone());
        self.goalless |= found.goal.is_none();
        self.unused_goal = None;
        let size =
            found.tiles.as_ref().ok().and_then(|t| t.size(self.options.size.or(found.size)).ok());
        self.headers.count(size);
        self.out.push_back(Ok(found));
    }

    fn check(&mut self, found: Found) -> Item {
        self.ordinal += 1;
        let Found { line, layout, positions, expected, solution, notation, .. } = found;
        self.summary.ids |= found.id.is_some();
        let id = found.id.unwrap_or_else(|| self.ordinal.to_string());
        let checked = found.tiles.and_then(|tiles| {
            let fault = |message| Fault::new(line, message);
            if let (Some(given), Some(stated), None) = (self.options.size, found.size, tiles.shape)
                && given != stated
                && layout != Layout::Line
                && layout != Layout::Grid
            {
                return Err(fault(format!("the record is {stated}, but --size is {given}")));
            }
            let board =
                tiles.into_board(self.options.size.or(found.size), positions).map_err(fault)?;
            let goal = found.goal.map(|goal| goal.for_size(Some(board.size()))).transpose();
            Ok((board, goal.map_err(|why| fault(format!("in the goal, {why}")))?))
        });
        match checked {
            Ok((board, goal)) => {
                let entry = Entry { line, id, board, goal, expected, solution, notation };
                self.summary.add(&entry, layout);
                self.summary.positions |= positions;
                Item::Board(entry)
            }
            Err(Fault { line, message }) => {
                Item::Invalid { line: Some(line), id: Some(id), message }
            }
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let item = match self.next_found() {
            Some(Ok(found)) => self.check(found),
            Some(Err(item)) => item,
            None if self.summary.boards + self.summary.invalid > 0 => return None,
            None => Item::Invalid { line: None, id: None, message: "no boards in the file".into() },
        };
        self.summary.invalid += u64::from(matches!(item, Item::Invalid { .. }));
        Some(item)
    }
}
