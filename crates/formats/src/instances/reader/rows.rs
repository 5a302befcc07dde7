//! What a row with no named fields begins: a board, a board and its goal, a header, or nothing.

use super::MOST_REMARKS;
use super::Reader;
use crate::instances::board::field::{goal_in, holds_board};
use crate::instances::board::packed;
use crate::instances::board::row::Row;
use crate::instances::board::span::{Span, boards_in};
use crate::instances::board::tiles::Tiles;
use crate::instances::item::Fault;
use crate::instances::layout::grid;
use crate::instances::layout::line::is_fact;
use crate::instances::pieces::label::Label;
use crate::instances::pieces::named::{Found, Remark};
use crate::instances::pieces::{Piece, Wait};
use crate::instances::summary::Layout;
use crate::text::quoted;
use std::io::Read;
use tilepdb_puzzle::Size;

/// What a row of three numbers or fewer can be.
enum Short {
    Row,
    Header,
    Stray,
}

impl<R: Read> Reader<R> {
    pub(super) fn row(&mut self, row: Row) {
        let Some(mut found) = self.board_from(row, true) else { return };
        let labelled = std::mem::take(&mut self.after_start_label);
        let wait = if labelled { Wait::Yes } else { Wait::No };
        // Once a goal has come before its boards, the next one does too, unless it is on this board's line.
        let is_on_line = matches!(self.pieces.peek(0, Wait::No), Some(Piece::Label(line, _)) if *line == found.line);
        let goal = if found.goal.is_some() {
            None
        } else if let (true, Some(Piece::Label(_, Label::GoalIs(text)))) =
            (is_on_line, self.pieces.peek(0, Wait::No))
        {
            let (text, line) = (text.clone(), found.line);
            self.pieces.discard(1);
            match goal_in(&text, self.stated_size(), self.options.positions) {
                Ok(goal) => found.goal = Some(goal),
                Err(why) => found = found.with_goal(line, Err(Fault::new(line, why)), false),
            }
            None
        } else if (self.goal.is_none() || is_on_line) && self.take_goal_label(wait) {
            if self.goalless && !is_on_line && !labelled {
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
        found = goal.into_iter().fold(found, |found, goal| {
            found.with_goal(goal.line, goal.tiles, self.options.positions)
        });
        found.solution = found.solution.or_else(|| self.pieces.take_moves().map(Ok));
        if let Some(id) = self.caption.take() {
            found.id.get_or_insert(id.to_string());
            found.remarks.push(Remark::Caption);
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
        let sized = self.headers.is_fresh_size() && self.goal.is_none() && !self.options.pairs;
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
        let is_fact = is_fact(&row);
        let has_digit = row.text.contains(|c: char| c.is_ascii_digit());
        if !numeric && row.text.trim_start().starts_with('{') {
            let message = format!("{} is not a JSON record", quoted(&row.text));
            return Some(Found::fault(Fault::new(line, message)));
        }
        self.pieces.put_back(row);
        if let Some(found) = self.packed_grid() {
            return Some(found);
        }
        if !numeric || is_fact || (is_date && width <= 6) {
            self.pass_over();
            return None;
        }
        if may_be_header && let Some(id) = self.caption_id() {
            (self.caption, self.last_caption) = (Some(id), Some(id));
            self.pieces.discard(1);
            return None;
        }
        let likely = size.or(self.last_grid);
        let grid = grid::look(&mut self.pieces, 0, likely);
        if !has_digit && !grid.is_valid() {
            self.pieces.discard(1);
            return None;
        }
        match if may_be_header && is_short { self.short_row(&grid, likely) } else { Short::Row } {
            Short::Row => {}
            Short::Header => {
                let numbers = self.pieces.row(0)?.numbers().map(|n| n as usize).collect();
                self.pieces.discard(1);
                self.headers.begin(line, numbers).into_iter().for_each(|fault| self.fault(fault));
                return None;
            }
            Short::Stray => {
                let text = quoted(self.pieces.row(0)?.words(0, width - 1));
                self.pieces.discard(1);
                let message = format!("{text} is neither a board nor the size of the next one");
                return Some(Found::fault(Fault::new(line, message)));
            }
        }
        self.pieces.discard(grid.end);
        if let (true, Ok(Some((rows, columns)))) =
            (grid.is_valid(), grid.tiles.as_ref().map(|t| t.shape))
        {
            self.last_grid = Size::new(rows, columns).ok();
        }
        Some(Found::new(line, grid.tiles, Layout::Grid))
    }

    /// Drops the first row, which is no board in any layout. The user is told if it holds one all the same.
    fn pass_over(&mut self) {
        let Some(Piece::Row(row)) = self.pieces.pop() else { return };
        self.passed_numbers |= row.numbers().count() >= 6;
        if holds_board(&row.text) {
            self.passed_boards += 1;
            if self.passed_boards <= MOST_REMARKS {
                let more = if self.passed_boards == MOST_REMARKS {
                    "; further such lines are not named"
                } else {
                    ""
                };
                self.note(format!(
                    "line {}: {} holds a board, and was not read{more}",
                    row.line,
                    quoted(&row.text)
                ));
            }
        }
    }

    /// The id of the first row, if that is an id and some figures on a line of their own before a board. They are no
    /// size, and either go on from the last such id or cannot be tiles.
    fn caption_id(&mut self) -> Option<u32> {
        let row = self
            .pieces
            .row(0)
            .filter(|row| (2..=6).contains(&row.tokens.len()) && !row.bracketed)?;
        let (id, numbers, width) =
            (row.tokens[0].value?, Vec::from_iter(row.numbers().map(u64::from)), row.tokens.len());
        let (size, next) = (self.options.size.or(self.size), self.pieces.next_row(1, Wait::Yes)?);
        let cells =
            boards_in(self.pieces.row(next)?, size).first().filter(|span| span.len() >= 9)?.len()
                as u64;
        let is_size = width <= 3
            && numbers.get(1).is_some_and(|second| {
                numbers[0] * second == cells || width == 2 && numbers[0].pow(2) == cells
            });
        let goes_on = self.last_caption.is_some_and(|last| last.checked_add(1) == Some(id));
        (goes_on || !is_size && numbers.iter().any(|&number| number > cells)).then_some(id)
    }

    /// Rows with nothing between their tiles: `123`, `456`, `780`.
    fn packed_grid(&mut self) -> Option<Found> {
        let first = self.pieces.row(0).filter(|row| row.tokens.len() <= 2)?;
        let line = first.line;
        let is_word = |row: &Row| match row.tokens.len() {
            1 => (2..=4).contains(&row.word(0).len()),
            count => count == 2 && row.words(0, 1).len() <= 4,
        };
        let (side, tiles) = (3..=4).find_map(|side| {
            for index in 0..side {
                self.pieces.peek(index, Wait::Yes)?;
                self.pieces.row(index).filter(|row| is_word(row))?;
            }
            Some((
                side,
                packed::unpack_lines(&Vec::from_iter(
                    (0..side).filter_map(|index| self.pieces.row(index)),
                ))?,
            ))
        })?;
        let row = Row::new(line, tiles);
        self.pieces.discard(side);
        let tiles = Span::whole(&row).tiles(&row).map_err(|why| Fault::new(line, why));
        Some(Found::new(line, tiles, Layout::Packed))
    }

    /// What the first row is, which has three numbers at most. `grid` is one reading.
    fn short_row(&mut self, grid: &grid::Grid, likely: Option<Size>) -> Short {
        let Some(row) = self.pieces.row(0) else { return Short::Row };
        let numbers: Vec<usize> = row.numbers().map(|number| number as usize).collect();
        let cells = grid.tiles.as_ref().map_or(0, |tiles| tiles.numbers.len());
        let is_stated = self.stated_size().is_some_and(|size| size.cells() == cells);
        if grid.is_valid() && (cells > 3 || is_stated || numbers.contains(&0)) {
            return Short::Row;
        }
        let next = self.pieces.next_row(1, Wait::Yes);
        let width = next.and_then(|next| self.pieces.row(next)).filter(|row| row.is_numeric());
        let width = width.map(|row| row.tokens.len());
        let apart = next.is_some_and(|next| next > 1);
        let stated = match numbers[..] {
            [first, second, ..] => Size::new(first, second).ok(),
            _ => likely,
        };
        // The other reading: the board that would begin on the next row.
        let after = next.map(|next| grid::look(&mut self.pieces, next, stated));
        let after = after.and_then(|grid| grid.tiles.ok()).filter(Tiles::is_permutation);
        let shape_after = after.as_ref().and_then(|tiles| tiles.shape);
        let cells_after = after.map_or(0, |tiles| tiles.numbers.len());
        let is_header = match (&numbers[..], width) {
            // Online judges end their input with a line of zeros.
            ([0] | [0, 0] | [0, 0, 0], None) => true,
            ([_], width) => width != Some(1) || apart || grid.end < 4 || cells_after > 0,
            _ if stated.is_none() => false,
            (&[first, second, ..], Some(width)) => {
                let is_flat = (first * second..first * second + 3).contains(&width)
                    && (width > numbers.len() + 1
                        || (width != numbers.len() && cells_after == width));
                let may_be_row = width.abs_diff(numbers.len()) <= 1 && !apart;
                let is_side_and_count = numbers.len() == 2 && cells_after == first * first;
                let is_first_square = first == second && first == width && self.last_grid.is_none();
                let shapes = [Some((first, second)), Some((second, first))];
                let is_line = cells_after == first * second && first.min(second) == 1;
                let borne_out = shapes.contains(&shape_after) || is_side_and_count || is_line;
                // A count is a promise of boards, so a third number is never 0.
                numbers.get(2) != Some(&0)
                    && (is_flat
                        || ([1, first, second].contains(&width)
                            && (!may_be_row || borne_out || is_first_square)))
            }
            _ => numbers.len() == 2 || self.pieces.next_piece(1, Wait::Yes).is_some(),
        };
        let is_other_width = width.is_some_and(|width| width != numbers.len());
        let stands_alone = grid.end == 1 || numbers.iter().all(|&number| number < cells_after);
        match is_header {
            true => Short::Header,
            false if is_other_width && stands_alone => Short::Stray,
            false => Short::Row,
        }
    }

    /// Takes the board that comes next, if one does, as a goal.
    pub(super) fn goal_ahead(&mut self) -> Option<Found> {
        let index = self.pieces.next_row(0, Wait::Yes)?;
        self.pieces.discard(index);
        let Some(Piece::Row(row)) = self.pieces.pop() else { return None };
        self.board_from(row, false)
    }
}
