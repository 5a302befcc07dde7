//! Which tokens of one line are a board, or nearly one, judged by that line alone.

use super::numbers::{Spelling, Tiles, distinct_up_to, nearest_square, numbers_of, square};
use super::packed::unpack;
use super::stack::{not_a_tile, stack};
use crate::instances::tokens::row::{Row, Separator, Token};
use std::ops::Range;
use tilepdb_puzzle::Size;

/// The most numbers, such as an id and figures, that may stand on one side of a board in the same run.
const EXTRA: usize = 8;
/// The most boards that are looked for on one line.
const MOST_BOARDS: usize = 32;

/// Some tokens of a row.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub row: &'a Row,
    pub start: usize,
    pub end: usize,
}

impl<'a> Span<'a> {
    pub fn new(row: &'a Row, Range { start, end }: Range<usize>) -> Span<'a> {
        Span { row, start, end }
    }

    pub fn whole(row: &'a Row) -> Span<'a> {
        Span::new(row, row.filled())
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn tokens(self) -> &'a [Token] {
        &self.row.tokens[self.start..self.end]
    }

    fn inner(self) -> impl Iterator<Item = Separator> {
        self.tokens().iter().skip(1).map(|token| token.before)
    }

    /// Whether it has one kind of separator throughout, which is not that of rows.
    pub fn is_flat(self) -> bool {
        self.inner().all(|it| it == self.row.separator(self.start + 1) && it != Separator::Row)
    }

    /// Whether other separators, or the line's ends, set it apart from its neighbours.
    pub fn is_set_apart(self) -> bool {
        let (usual, filled) = (self.row.separator(self.start + 1), self.row.filled());
        (self.start <= filled.start || self.row.separator(self.start) != usual)
            && (self.end >= filled.end || self.row.separator(self.end) != usual)
    }

    /// The separator between its rows, if it shows any. One that is weaker than a bracket must recur evenly.
    fn between_rows(self) -> Option<Separator> {
        let strongest = self.inner().max().filter(|_| !self.is_flat())?;
        let width = 1 + self.inner().take_while(|&kind| kind != strongest).count();
        let recurs = |(kind, at)| (kind == strongest) == (at % width == 0);
        let is_even = self.inner().zip(1..).all(recurs) && self.len().is_multiple_of(width);
        (strongest >= Separator::Edge || is_even).then_some(strongest)
    }

    /// Its tiles, if its words have one character for each cell, and most of those differ.
    fn packed(self) -> Option<Tiles> {
        let may_be = match self.tokens() {
            [word] => (3..=19).contains(&word.len()),
            rows => matches!(rows.len(), 3 | 4) && rows.iter().all(|it| it.len() == rows.len()),
        };
        let words = || Vec::from_iter((self.start..self.end).map(|at| self.row.word(at)));
        may_be.then(|| unpack(&words()))?.filter(|tiles| 2 * tiles.misses() < tiles.numbers.len())
    }

    /// Its tiles, which may be no board, or why it has none.
    pub fn tiles(self) -> Result<Tiles, String> {
        let (row, mut end) = (self.row, self.start);
        if let Some(tiles) = self.packed() {
            return Ok(tiles);
        } else if let Some(between) = self.between_rows() {
            let rows = self.tokens().chunk_by(|_, next| next.before != between).map(|cells| {
                end += cells.len();
                (row, end - cells.len()..end)
            });
            return stack(&Vec::from_iter(rows)).map_err(|fault| fault.message);
        }
        let word = || not_a_tile(&[(row, self.start..self.end)]).message;
        let (numbers, spelling) = numbers_of(self.tokens()).ok_or_else(word)?;
        // `[[1,0,2]]` shows one row; a longer one is more often a list of one flat board.
        let is_row = self.len() < 9 && row.before(self.start).matches('[').count() > 1;
        Ok(Tiles { numbers, shape: is_row.then_some((1, self.len())), spelling })
    }

    pub fn is_permutation(self) -> bool {
        self.tiles().is_ok_and(|tiles| tiles.is_permutation())
    }

    /// Its tiles, if they are a board that accounts for the separators in it and around it.
    pub fn board(self, size: Option<Size>) -> Option<Tiles> {
        let are_cells = self.len() > 1
            && (self.tokens().iter().all(|it| it.value.is_some())
                || numbers_of(self.tokens()).is_some());
        let tiles = if are_cells { self.tiles().ok() } else { self.packed() };
        let tiles = tiles.filter(Tiles::is_permutation)?;
        let (row, filled) = (self.row, self.row.filled());
        let is_whole = self.start <= filled.start && filled.end <= self.end;
        let ends = [row.separator(self.start), row.separator(self.end)];
        let in_rows = ends.contains(&Separator::Row);
        let is_sound = match self.between_rows() {
            Some(Separator::Edge) => false,
            Some(Separator::Row) if !row.words(self.start, self.end - 1).contains('/') => {
                ends == [Separator::Edge; 2]
            }
            Some(between) => !ends.contains(&between) && !in_rows,
            None if self.is_flat() => {
                !in_rows || self.len() >= 9 && row.before(0).matches('[').count() < 2
            }
            // Where only its first or last separator differs, the number beyond that is another column.
            None => is_whole && !Span::new(row, self.start + 1..self.end - 1).is_flat(),
        };
        let cells = tiles.numbers.len();
        let fits = size.map_or(square(cells).is_some(), |size| size.cells() == cells);
        // What could be other numbers by chance is a board only if something else says so.
        let is_clear = match (tiles.spelling, tiles.shape) {
            (Spelling::Packed, None) => fits && (cells >= 9 || size.is_some()),
            (Spelling::Packed, _) => is_whole || !self.is_flat(),
            (Spelling::ShortRow, _) => is_whole || ends == [Separator::Edge; 2],
            (_, Some((_, width))) => {
                // The numbers beside it must not be the rest of its first or last row.
                let beside = (self.start.saturating_sub(width - 1)..self.start)
                    .chain(self.end..self.end + width);
                (is_whole || cells >= 9 || cells >= 4 && tiles.numbers.contains(&0))
                    && (ends == [Separator::Edge; 2]
                        || beside.map(|at| row.separator(at)).all(|it| it != Separator::Row))
            }
            _ if size.is_some() => fits && (cells >= 4 || self.start <= 1),
            _ => fits && (cells >= 9 || is_whole || row.bracketed && tiles.numbers.contains(&0)),
        };
        (is_sound && is_clear).then_some(tiles)
    }

    /// How many cells it has, and how many different tiles of a board of about that size.
    pub fn cells_and_tiles(self) -> (usize, usize) {
        let numbers = self.tokens().iter().filter_map(|token| token.value);
        match self.packed() {
            Some(tiles) => (tiles.numbers.len(), tiles.numbers.len() - tiles.misses()),
            None => (self.len(), distinct_up_to(numbers, self.len() + 1)),
        }
    }

    /// The part of it that was most likely meant for a board.
    pub fn likeliest(self, size: Option<Size>) -> Span<'a> {
        let (row, all) = (self.row, self.start..self.end);
        let is_number = |&at: &usize| row.tokens[at].value.is_some() && !row.tokens[at].is_empty();
        let mut end = all.clone().find(is_number).unwrap_or(self.start);
        let numbers =
            Span::new(row, end..all.clone().rfind(is_number).map_or(self.end, |at| at + 1));
        // Columns that another separator cuts off are not part of the board.
        let usual = row.separator((numbers.start + numbers.end).div_ceil(2));
        let joins = |kind: Separator| kind == usual || kind.max(usual) == Separator::Row;
        let mut fields = numbers.tokens().chunk_by(|_, next| joins(next.before)).map(|field| {
            end += field.len();
            Span::new(row, end - field.len()..end)
        });
        let field = fields.find(|it| 2 * it.len() > numbers.len() + 1).unwrap_or(numbers);
        // An id or a length may stand beside it, and its first or last tile may be mistyped.
        let cells = size.map_or(nearest_square(field.len()), Size::cells);
        let is_window = |it: &Span| {
            it.end <= self.end
                && it.is_flat()
                && it.tokens()[0].len() <= 3
                && it.cells_and_tiles().1 + 1 == cells
        };
        let starts = [field.start + 1, field.start, field.start.saturating_sub(1).max(self.start)];
        let may_differ =
            field.len().abs_diff(cells + 1) <= 2 && field.len() != cells && !row.bracketed;
        let starts = starts
            .into_iter()
            .filter(|_| may_differ && (field.len() < cells || !field.is_permutation()));
        let window = starts.map(|start| Span::new(row, start..start + cells)).find(is_window);
        let words = all.take(2 * EXTRA).map(|at| Span::new(row, at..at + 1)).chain([self]);
        let spans = words.filter(|it| it.packed().is_some()).chain([window.unwrap_or(field)]);
        spans.max_by_key(|it| it.cells_and_tiles().1).unwrap_or(field)
    }
}

/// The place and the tiles of each board on a row that is not the start of a longer one, in order. The time is linear,
/// since a board is looked for only near a word, the start of the line, or the end of another board.
pub(crate) fn boards_in(row: &Row, size: Option<Size>) -> Vec<(Range<usize>, Tiles)> {
    let count = row.tokens.len();
    let board = |place: Range<usize>| Some((place.clone(), Span::new(row, place).board(size)?));
    if let Some(whole) =
        (count > 0 && row.filled().len() == count).then(|| board(0..count)).flatten()
    {
        return vec![whole];
    }
    let (mut found, mut after_word) = (Vec::<(Range<usize>, _)>::new(), row.filled().start);
    // For each number, the last start from which it was seen.
    let (mut seen, mut ends) = (vec![usize::MAX; count + 2], Vec::new());
    for (start, first) in row.tokens.iter().enumerate() {
        let mut marks = found.iter().map(|it| it.0.end).chain([after_word]);
        let is_near = marks.any(|mark| start.abs_diff(mark) <= EXTRA);
        let (mut largest, mut signs) = (0, 0);
        ends.clear();
        ends.extend(
            [1, first.len()]
                .map(|words| start + words)
                .into_iter()
                .filter(|&end| first.len() >= 3 && end <= count.min(start + 4)),
        );
        for (length, token) in
            (1..).zip(&row.tokens[start..]).take_while(|(_, it)| is_near && it.is_cell())
        {
            let tile = token.value.filter(|_| !token.is_empty()).map(|value| value as usize);
            if signs > 1
                || tile.is_some_and(|it| {
                    it > count + 1 || std::mem::replace(&mut seen[it], start) == start
                })
            {
                break;
            }
            (largest, signs) =
                (largest.max(tile.unwrap_or(0)), signs + usize::from(tile.is_none()));
            ends.extend(
                (length > 1 && (largest..=largest + 2).contains(&length)).then_some(start + length),
            );
        }
        found.extend(ends.iter().rev().take(EXTRA).find_map(|&end| board(start..end)));
        if found.len() == MOST_BOARDS {
            break;
        } else if !first.is_cell() || row.separator(start + 1) == Separator::Edge {
            after_word = start + 1;
        }
    }
    found
}

/// Whether a row has two boards that do not overlap.
pub(crate) fn has_pair(row: &Row, size: Option<Size>) -> bool {
    let boards = boards_in(row, size);
    boards.iter().any(|it| it.0.start >= boards[0].0.end)
}
