//! Which tokens of one line could be a board, judged by that line alone.

use crate::instances::board::row::{Row, Separator, Sign, Token};
use crate::instances::board::tiles::{
    Spelling, Tiles, is_permutation, nearest_square, square, with_sign_as_blank,
};
use crate::moves::Written;
use crate::setting::name_of;
use crate::text::quoted;
use crate::units::counted;
use std::collections::HashSet;
use std::ops::Range;
use tilepdb_puzzle::Size;

/// The most columns of numbers that may stand before a board, and beside it in all.
const LEADING: usize = 4;
const EXTRA: usize = 8;

/// The tokens `start..end` of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

/// What the separators inside a span show.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Flat,
    /// Flat, with separators mixed in no order.
    Untidy,
    Rows(usize, Separator),
    Ragged,
}

impl Span {
    pub fn whole(row: &Row) -> Span {
        Span { start: 0, end: row.tokens.len() }
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    fn shape(self, row: &Row) -> Shape {
        let inner = || (self.start + 1..self.end).map(|index| row.separator(index));
        let (Some(weakest), Some(strongest)) = (inner().min(), inner().max()) else {
            return Shape::Flat;
        };
        if weakest == strongest && strongest != Separator::Row {
            // `[[1,0,2]]` shows one row; a longer one is more often a list of one flat board.
            let doubled = || row.text.replace(' ', "").contains("[[");
            let one_row = row.bracketed && self.len() < 9 && doubled();
            return if one_row { Shape::Rows(self.len(), Separator::Row) } else { Shape::Flat };
        }
        let width = 1 + inner().take_while(|&kind| kind != strongest).count();
        let even = inner().zip(1..).all(|(kind, at)| (kind == strongest) == (at % width == 0));
        match strongest {
            Separator::Row if even && self.len().is_multiple_of(width) => {
                Shape::Rows(width, strongest)
            }
            Separator::Row | Separator::Edge => Shape::Ragged,
            _ if even && self.len().is_multiple_of(width) => Shape::Rows(width, strongest),
            _ => Shape::Untidy,
        }
    }

    pub fn is_permutation(self, row: &Row) -> bool {
        row.tokens.get(self.start..self.end).is_some_and(|tokens| {
            is_permutation(tokens.iter().map(|token| token.value.unwrap_or(u32::MAX)))
                || with_sign_as_blank(tokens).is_some()
        })
    }

    pub fn has_zero(self, row: &Row) -> bool {
        row.tokens[self.start..self.end]
            .iter()
            .any(|token| token.value == Some(0) || token.sign == Some(Sign::MinusOne))
    }

    pub fn has_gap(self, row: &Row) -> bool {
        row.tokens[self.start + 1..self.end].iter().any(|token| token.after_gap)
    }

    /// Whether slashes, brackets or a second separator show its rows.
    pub fn has_rows(self, row: &Row) -> bool {
        matches!(self.shape(row), Shape::Rows(..))
    }

    /// Whether other separators, or the line's ends, set it apart from its neighbours.
    pub fn is_set_apart(self, row: &Row) -> bool {
        let usual = row.separator(self.start + 1);
        row.separator(self.start) != usual && row.separator(self.end) != usual
    }

    /// Whether it is a valid board, and does not end in the middle of a larger one's rows.
    pub fn is_board(self, row: &Row, size: Option<Size>) -> bool {
        if self.len() < 2 || !self.is_permutation(row) {
            return false;
        }
        let ends = [row.separator(self.start), row.separator(self.end)];
        let fits = size.map_or(square(self.len()).is_some(), |size| size.cells() == self.len());
        match self.shape(row) {
            _ if ends.contains(&Separator::Row) => false,
            Shape::Flat | Shape::Untidy => fits,
            Shape::Rows(_, Separator::Row) if row.bracketed => ends == [Separator::Edge; 2],
            Shape::Rows(_, between) => !ends.contains(&between),
            Shape::Ragged => false,
        }
    }

    /// Its numbers and its shape, or why it has none.
    pub fn tiles(self, row: &Row) -> Result<Tiles, String> {
        let (numbers, spelling) = numbers_of(&row.tokens[self.start..self.end])
            .map_err(|at| not_a_tile(row, self.start + at))?;
        let spelling =
            if row.was_packed && spelling == Spelling::Plain { Spelling::Packed } else { spelling };
        let shape = match self.shape(row) {
            Shape::Rows(width, _) => Some((self.len() / width, width)),
            Shape::Ragged => return self.ragged(row, numbers),
            _ => None,
        };
        Ok(Tiles { numbers, shape, spelling })
    }

    fn ragged(self, row: &Row, numbers: Vec<u32>) -> Result<Tiles, String> {
        let tokens = &row.tokens[self.start..self.end];
        let rows = tokens.chunk_by(|_, next| next.before < Separator::Edge);
        let widths: Vec<usize> = rows.map(<[_]>::len).collect();
        // Spaces that no other row has may stand for the blank, which is then not at the end.
        let last_row = self.end - widths.last().unwrap_or(&0);
        let widest =
            |tokens: Range<usize>| tokens.map(|at| row.before(at).matches(' ').count()).max();
        let is_spaced = widest(last_row..self.end) > widest(self.start + 1..last_row).max(Some(1));
        from_rows(numbers, &widths, !is_spaced).map_err(|(_, message)| message)
    }

    /// The part of a line with no valid board that was most likely meant for one.
    pub fn likeliest(row: &Row, size: Option<Size>) -> Span {
        let is_number = |&index: &usize| row.tokens[index].value.is_some();
        let count = row.tokens.len();
        let start = (0..count).find(is_number).unwrap_or(0);
        let mut span = Span { start, end: (0..count).rfind(is_number).map_or(count, |at| at + 1) };
        // Columns that a stronger separator cuts off are not part of the board.
        let usual = row.separator((span.start + span.end).div_ceil(2));
        let mut at = span.start;
        for field in row.tokens[span.start..span.end].chunk_by(|_, next| {
            next.before == usual || next.before == Separator::Row || usual == Separator::Row
        }) {
            if 3 * field.len() > 2 * span.len() {
                span = Span { start: at, end: at + field.len() };
                break;
            }
            at += field.len();
        }
        let cells = size.map_or(nearest_square(span.len()), Size::cells);
        if span.len() + 1 == cells && span.end < count && row.separator(span.end) == usual {
            span.end += 1;
        } else if span.len() + 1 == cells && span.start > 0 && row.word(span.start - 1).len() <= 2 {
            span.start -= 1;
        } else if (cells + 1..=cells + 3).contains(&span.len())
            && span.shape(row) == Shape::Flat
            && !row.bracketed
            && !span.is_permutation(row)
        {
            let window = |start| Span { start, end: start + cells };
            let tiles = |window: &Span| {
                let numbers = row.tokens[window.start..window.end].iter().filter_map(|t| t.value);
                numbers.filter(|&number| (number as usize) < cells).collect::<HashSet<_>>().len()
            };
            let best = (span.start..=span.start + 1).map(window).max_by_key(tiles);
            span = best.filter(|best| tiles(best) + 1 == cells).unwrap_or(span);
        }
        span
    }
}

pub(crate) fn not_a_tile(row: &Row, index: usize) -> String {
    let advice = if Written::directions_in(&row.text) > 1 {
        format!("; if these are moves, give {}", name_of("scramble"))
    } else {
        String::new()
    };
    format!("{} is not a tile{advice}", quoted(row.word(index)))
}

/// The numbers of a board's tokens, or the place of one that is no tile.
pub(crate) fn numbers_of(tokens: &[Token]) -> Result<(Vec<u32>, Spelling), usize> {
    let plain = || {
        tokens.iter().enumerate().map(|(at, it)| it.value.ok_or(at)).collect::<Result<Vec<_>, _>>()
    };
    match plain() {
        Ok(numbers) if is_permutation(numbers.iter().copied()) => Ok((numbers, Spelling::Plain)),
        plain => with_sign_as_blank(tokens).map_or(plain.map(|it| (it, Spelling::Plain)), Ok),
    }
}

/// Tiles in rows of the given widths, where the blank `may_end` a short last row. A fault comes with the
/// index of its row.
pub(crate) fn from_rows(
    mut numbers: Vec<u32>,
    widths: &[usize],
    may_end: bool,
) -> Result<Tiles, (usize, String)> {
    let (width, spelling) = (usual_width(widths), Spelling::Plain);
    let shape = Some((widths.len(), width));
    let Some(odd) = widths.iter().position(|&other| other != width) else {
        return Ok(Tiles { numbers, shape, spelling });
    };
    if may_end && odd + 1 == widths.len() && widths[odd] + 1 == width {
        numbers.push(0);
        let cells = numbers.len() as u32;
        if is_permutation(numbers.iter().copied()) && !numbers.contains(&cells) {
            return Ok(Tiles { numbers, shape, spelling });
        }
    }
    let lacks_blank = widths[odd] + 1 == width
        && numbers.iter().filter(|&&it| it == 0).count()
            <= usize::from(may_end && odd + 1 == widths.len());
    let advice = if lacks_blank { "; if the blank is in that row, write it as 0" } else { "" };
    Err((
        odd,
        format!("a row of {} in a grid {width} wide{advice}", counted(widths[odd], "number")),
    ))
}

/// The commonest width; of equally common ones, the earliest.
pub(crate) fn usual_width(widths: &[usize]) -> usize {
    let votes = |width: &&usize| widths.iter().filter(|other| other == width).count();
    widths.iter().take(8).rev().max_by_key(votes).copied().unwrap_or(0)
}

/// Every span of the row that is a valid board. Of two, a tidy one hides an untidy one.
pub(crate) fn boards_in(row: &Row, size: Option<Size>) -> Vec<Span> {
    boards_among(row, size, |token| token.value.is_some())
}

/// The same for boards that have -1 or a letter for the blank.
pub(crate) fn boards_with_sign(row: &Row, size: Option<Size>) -> Vec<Span> {
    match row.tokens.iter().any(|token| token.sign.is_some()) {
        true => boards_among(row, size, |token| token.value.is_some() || token.sign.is_some()),
        false => Vec::new(),
    }
}

/// The boards of nine cells or more that their separators set apart, however much else the row holds.
pub(crate) fn boards_set_apart(row: &Row, size: Option<Size>) -> Vec<Span> {
    let mut spans = Vec::new();
    for kind in [Separator::Space, Separator::Tab, Separator::Comma, Separator::Semicolon] {
        let is_cell = |token: &Token| token.value.is_some() || token.sign == Some(Sign::MinusOne);
        let joins = |a: &Token, b: &Token| {
            is_cell(a) && is_cell(b) && [kind, Separator::Row].contains(&b.before)
        };
        let mut end = 0;
        for tokens in row.tokens.chunk_by(joins) {
            let span = Span { start: end, end: end + tokens.len() };
            spans.extend(Some(span).filter(|span| span.len() >= 9 && span.is_board(row, size)));
            end = span.end;
        }
    }
    spans.sort_by_key(|span| span.start);
    spans
}

/// Looks in the longest run of tokens that are cells.
fn boards_among(row: &Row, size: Option<Size>, is_cell: impl Fn(&Token) -> bool) -> Vec<Span> {
    let (mut run, mut at) = (Span { start: 0, end: 0 }, 0);
    for tokens in row.tokens.chunk_by(|a, b| is_cell(a) && is_cell(b)) {
        if tokens.len() > run.len() {
            run = Span { start: at, end: at + tokens.len() };
        }
        at += tokens.len();
    }
    if run.is_board(row, size) && run.shape(row) != Shape::Untidy && run == Span::whole(row) {
        return vec![run];
    }
    let numbers = row.numbers().count();
    let mut spans = Vec::new();
    for before in 0..=LEADING.min(run.len()) {
        for after in 0..=(EXTRA - before).min(run.len() - before) {
            let span = Span { start: run.start + before, end: run.end - after };
            // A few small numbers among others are a board only if something else says so.
            let convincing = || {
                let marked = size.is_some() || span.has_rows(row) || row.bracketed;
                span == Span::whole(row)
                    || span.len() >= 9
                    || (marked && span.len() >= 4)
                    || size.is_some_and(|size| size.cells() == span.len() && run.start == 0)
            };
            if 2 * span.len() > numbers && span.is_board(row, size) && convincing() {
                spans.push(span);
            }
        }
    }
    if spans.iter().any(|span| span.shape(row) != Shape::Untidy) {
        spans.retain(|span| span.shape(row) != Shape::Untidy);
    }
    // Where one field has as many numbers, that is the board, and its neighbour must not make up for a wrong tile.
    let has_field_of = |cells: usize| {
        let usual = row.separator(run.start + run.len() / 2);
        row.tokens[run.start..run.end]
            .chunk_by(|_, next| next.before == usual)
            .any(|it| it.len() == cells)
    };
    spans.retain(|span| span.shape(row) != Shape::Untidy || !has_field_of(span.len()));
    spans
}
