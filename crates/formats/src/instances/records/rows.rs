//! What a row with no named fields begins: a board, a header, a caption, figures, or a board that is damaged.

use super::Records;
use super::grid::{Grid, grid_at};
use super::line::Boards;
use super::lines::Wait;
use super::record::{Layout, NOT_READ, Record, Remark, Statement};
use crate::instances::tiles::field::holds_board;
use crate::instances::tiles::numbers::{Tiles, distinct_up_to, nearest_square};
use crate::instances::tiles::span::{Span, boards_in};
use crate::instances::tokens::row::Row;
use crate::moves::{Notation, Written};
use crate::text::quoted;
use std::io::Read;
use tilepdb_puzzle::Size;

/// A board with one character for each cell is not looked for among more words than this.
const MOST_WORDS: usize = 7;
const FIGURES: &str = "these numbers are no board, and are passed over, as are any like them";

impl<R: Read> Records<R> {
    /// Takes the board that begins with `row`, the first line. If none does, it takes that line alone. With
    /// `is_declared`, a label has said that a board is there.
    pub(super) fn board_from(&mut self, row: &Row, is_declared: bool) -> Option<Record> {
        let boards = self.boards_on(row);
        let grid = self.grid_from(row, &boards);
        let valid = grid.as_ref().map(|it| &it.record).filter(|it| it.is_permutation());
        // A size and the rows after it may be a grid by chance.
        let may_be_size = row.filled().len() < 3 + usize::from(self.last.layout.is_none());
        let is_board = valid.is_some() && !may_be_size || grid.is_none() && !boards.is_empty();
        if !is_board && !is_declared && !row.tokens.is_empty() {
            let is_short = row.filled().len() <= 6 && row.is_bare() && !self.is_damaged(row);
            let size = size_on(row).or(self.size());
            let after = (is_short || grid.is_some()).then(|| self.board_at(1, size, Wait::Yes));
            // A header of three numbers may begin a board of two rows by chance, or a damaged one.
            let may_be_header = valid.is_none_or(|it| it.tiles.shape == Some((2, 3)));
            let is_row = grid.is_some() && !(may_be_header && self.heads_a_grid(row));
            let is_valid =
                |it: &Tiles| it.is_permutation() && it.size(size).or(it.size(None)).is_ok();
            let after = after.flatten().map(|it| it.0).filter(is_valid);
            let after = after.unwrap_or_default();
            if is_short && self.take_header(row, &after, is_row) {
                return None;
            } else if valid.is_none() && (grid.is_none() || self.stands_before(row, &after)) {
                self.lines.take(1);
                return self.lone_row(row, &after);
            }
        }
        let end = grid.as_ref().map_or(1, |grid| grid.end);
        let mut record = match grid {
            Some(Grid { record, beside: Some(right), .. }) => Some(self.pair(record, right, false)),
            Some(Grid { record, .. }) => Some(record),
            None if row.tokens.is_empty() => None,
            None if boards.is_empty() => Some(self.damaged_line(row)),
            None => Some(self.read_line(row, boards)),
        };
        self.lines.take(end);
        record.iter_mut().for_each(|it| it.positions = self.lines.options.positions);
        record
    }

    /// The boards on a row, unless they are more likely something else there.
    fn boards_on(&self, row: &Row) -> Boards {
        let usual = self.columns.usual_board(row, self.size());
        let boards = usual.unwrap_or_else(|| boards_in(row, self.size()));
        let [(place, Tiles { numbers, shape: None, .. })] = &boards[..] else { return boards };
        let is_prose = place.len() == 1 && row.filled().len() - row.numbers().count() > MOST_WORDS;
        // After a larger board, a few numbers with no blank are moves or choices.
        let is_list = numbers.len() < self.last.cells().min(9) && !numbers.contains(&0);
        if is_prose || is_list { Vec::new() } else { boards }
    }

    /// The grid that begins with the first line. A row that looks like a whole board, valid or not, does not wait for
    /// the next, and if it is valid, it is part only of a valid grid.
    fn grid_from(&mut self, row: &Row, boards: &Boards) -> Option<Grid> {
        let (whole, size) = (Span::whole(row), self.size());
        let is_clear = |it: &Tiles| it.numbers.len() >= 9 || it.shape.is_some() || size.is_some();
        let is_board = boards.iter().any(|it| is_clear(&it.1));
        let (cells, tiles) = whole.cells_and_tiles();
        let is_usual = nearest_square(cells) == cells || cells.abs_diff(self.last.cells()) <= 1;
        let is_wide = cells >= 8 && is_usual && 2 * tiles > cells;
        if is_wide || is_board && (size.is_some() || !whole.is_flat() || !whole.is_permutation()) {
            let (_, next) = self.lines.next_row(1, Wait::No)?;
            let after_line = self.last.layout.is_some_and(|layout| layout != Layout::Grid);
            if whole.len() == 1 || after_line && row.shares_tiles_with(&next) {
                return None;
            }
        }
        let grid = grid_at(&mut self.lines, 0, size.or(self.last.size));
        grid.filter(|grid| !is_board || grid.record.is_permutation())
    }

    /// The tiles of the board, valid or damaged, that is the first thing from line `from`, and the index after it.
    pub(super) fn board_at(
        &mut self,
        from: usize,
        size: Option<Size>,
        wait: Wait,
    ) -> Option<(Tiles, usize)> {
        let (at, row) = self.lines.next_row(from, wait)?;
        let on_line = |size| boards_in(&row, size).pop().map(|it| it.1);
        let may_be_row = on_line(size).is_none_or(|tiles| tiles.numbers.len() <= 4);
        if let Some(grid) = may_be_row.then(|| grid_at(&mut self.lines, at, size)).flatten() {
            return Some((grid.record.tiles, grid.end));
        }
        let board = on_line(size).or_else(|| on_line(None));
        Some((board.or_else(|| self.is_damaged(&row).then(Tiles::default))?, at + 1))
    }

    /// Takes the first line if it is a size or a count. `after` is the valid board that follows it, or has no tiles.
    /// With `is_row`, the line could also begin a grid.
    fn take_header(&mut self, row: &Row, after: &Tiles, is_row: bool) -> bool {
        let Some(numbers) = header_numbers(row) else { return false };
        let (is_first, cells) = (self.last.layout.is_none(), after.numbers.len());
        let is_usual = is_first || self.headers.is_headed;
        let is_due = self.headers.may_go_on_with(numbers.len());
        let is_row = is_row && !self.headers.is_repeated_by(&numbers);
        let is_header = match numbers[..] {
            [_] if is_first => !is_row || cells > 0,
            // After a board, a lone number may be a figure, and must then not end a stated size.
            [lone] => is_usual && cells > 0 && (lone * lone == cells || self.size().is_none()),
            [rows, columns, ..] if size_on(row).is_some() && (is_due || !is_row) => {
                let has = |shape| after.shape.map_or(cells == rows * columns, |it| it == shape);
                let has_count = is_first && numbers.len() == 2 && after.shape == Some((rows, rows));
                let is_borne_out = has((rows, columns)) || has((columns, rows)) || has_count;
                // The board after it may be damaged, or have a title. No row of a grid repeats a number.
                let is_no_row = !is_row || is_first && rows == columns && rows <= 4;
                let may_be =
                    is_due && is_no_row && cells == 0 && self.lines.next(1, Wait::Yes).is_some();
                is_borne_out && numbers.len() == 2 || is_usual && (is_borne_out || may_be)
            }
            _ => false,
        };
        if is_header {
            self.lines.take(1);
            let fault = self.headers.begin(row.line, numbers, is_first, self.lines.options.pairs);
            self.out.extend(fault.map(Statement::Fault));
        }
        is_header
    }

    /// Whether the first line is a width, a height and a count, and the lines under it lack at most one tile of that size.
    fn heads_a_grid(&mut self, row: &Row) -> bool {
        let is_likely = |size: &Size| row.filled().len() == 3 && (3..=32).contains(&size.rows());
        size_on(row).filter(is_likely).is_some_and(|size| {
            let rows = Vec::from_iter((1..=size.rows()).map_while(|at| self.lines.row(at)));
            let tiles = distinct_up_to(rows.iter().flat_map(|it| it.numbers()), size.cells());
            rows.iter().all(|it| it.filled().len() == size.columns()) && tiles + 1 >= size.cells()
        })
    }

    /// Whether a row that begins a damaged grid is rather a line of its own, before the valid board `after`.
    fn stands_before(&self, row: &Row, after: &Tiles) -> bool {
        let Some((rows, columns)) = after.shape else { return !after.numbers.is_empty() };
        let is_expected = rows == columns || self.last.size == Size::new(rows, columns).ok();
        let tiles = distinct_up_to(row.numbers(), (rows + 1) * columns - 1);
        let is_like_row = row.filled().len() == columns && row.is_numeric() && 2 * tiles > columns;
        is_expected
            && (!is_like_row || !row.text.contains(char::is_numeric) || self.is_solution(row))
    }

    /// Reads a row that is neither a board nor a header: the caption of the board `after`, a damaged board, or text
    /// that is passed over.
    fn lone_row(&mut self, row: &Row, after: &Tiles) -> Option<Record> {
        let (whole, last, cells) = (Span::whole(row), &self.last, after.numbers.len());
        let is_first = last.layout.is_none();
        let is_bare = row.is_bare() && row.text.contains(char::is_numeric);
        let largest = [cells, last.cells()].into_iter().find(|&it| it > 0).unwrap_or(16);
        let are_tiles =
            is_bare && whole.is_flat() && row.numbers().all(|it| it as usize <= largest);
        let id = row.numbers().next().filter(|_| is_bare && whole.len() >= 2 && !row.bracketed);
        let goes_on = self.last_caption.is_some_and(|last| last.checked_add(1) == id);
        let may_be_caption = goes_on || !are_tiles && (is_first || self.last_caption.is_some());
        if id.is_some() && may_be_caption && cells >= 9 && after.shape.is_none() {
            (self.caption, self.last_caption) = (id, id);
            return None;
        }
        // What is left of a board that was cut short is as wide as the last grid, or has three tiles or more.
        let is_cut = match last.size {
            Some(size) if last.layout == Some(Layout::Grid) => {
                whole.len() == size.columns()
                    && distinct_up_to(row.numbers(), largest) == whole.len()
            }
            _ => whole.len() >= if is_first { 2 } else { 3 } && !last.has_figures,
        };
        let text = quoted(row.text.trim());
        if holds_board(&row.text) && self.size().is_none() {
            self.remark(row.line, Remark::on(&row.text, NOT_READ));
        } else if self.is_damaged(row) && !self.is_solution(row) {
            return Some(self.damaged_line(row));
        } else if is_cut && are_tiles && !self.is_solution(row) {
            let message = format!("{text} is neither a board nor the size of the next one");
            return Some(Record::invalid(row.line, message));
        } else if row.text.trim_start().starts_with('{') && !row.is_numeric() {
            return Some(Record::invalid(row.line, format!("{text} is not a JSON record")));
        } else if is_bare
            && (whole.len() >= 3 || whole.cells_and_tiles().1 >= 8)
            && !last.has_figures
        {
            self.remark(row.line, FIGURES.into());
        }
        self.passed_numbers |= row.numbers().count() >= 6;
        self.last.has_figures |= is_bare && !is_first;
        None
    }

    /// Whether the numbers of a row are tiles that can be moved in turn on the last board.
    fn is_solution(&self, row: &Row) -> bool {
        let (span, last) = (Span::whole(row).likeliest(None), &self.last);
        let is_small = span.len() >= 3 && last.cells() <= 1 << 10;
        let board = is_small.then(|| last.tiles.clone().into_board(last.size, false).ok());
        board.flatten().is_some_and(|board| {
            let moves = row.words(span.start, span.end - 1).parse::<Written>();
            moves.is_ok_and(|moves| moves.play(&board, Notation::Numbers).illegal.is_none())
        })
    }

    /// Whether a row with no valid board was meant for one. Less is asked of a row that is written like the last board.
    fn is_damaged(&self, row: &Row) -> bool {
        let (span, last) = (Span::whole(row).likeliest(self.size()), &self.last);
        let (cells, tiles) = span.cells_and_tiles();
        let is_packed = span.len() < cells;
        let is_like_last = match last.layout {
            None => !is_packed && (row.is_bare() || tiles >= 8 || row.text.starts_with("[[")),
            Some(Layout::Packed) if is_packed && cells.abs_diff(last.cells()) <= 2 => true,
            // In a file of other boards, a long number is a count of nodes or a date.
            _ if is_packed && cells < 15 => return false,
            // Under a grid, a list with a name is rather its moves or its figures.
            Some(Layout::Grid) if !row.is_bare() && cells != last.cells() => return false,
            Some(Layout::Packed | Layout::Grid) => false,
            Some(_) => !is_packed && cells.abs_diff(last.cells()) <= 2,
        };
        let has_rows = !span.is_flat() && row.is_bare();
        let fewest = if is_like_last || has_rows {
            4
        } else if tiles == cells {
            6
        } else {
            8
        };
        let is_most = if row.is_numeric() { 2 * tiles > cells } else { 3 * tiles > 2 * cells };
        let is_near = tiles + cells.div_ceil(9) >= cells || is_like_last && is_most;
        let is_in_place = is_like_last && cells == last.cells() && !last.has_figures;
        cells >= fewest && is_near || is_in_place && row.is_numeric()
    }
}

/// The numbers of a row that has one, two or three, and nothing else.
fn header_numbers(row: &Row) -> Option<Vec<usize>> {
    let is_plain = row.filled().len() <= 3
        && row.is_bare()
        && !row.text.contains([':', '/', '-', '[', '(', '|', '│']);
    is_plain.then(|| row.numbers().map(|number| number as usize).collect())
}

/// The size that a row would give as a header. A count is a promise of boards, so a third number is never 0.
fn size_on(row: &Row) -> Option<Size> {
    match header_numbers(row)?[..] {
        [rows, columns] | [columns, rows, (1..)] => Size::new(rows, columns).ok(),
        _ => None,
    }
}
