//! A board on several lines, or a start and its goal side by side.
//!
//! The rows of one grid share no tile, so a grid ends where tiles begin to repeat. That finds its
//! height with no header and no empty line, and keeps one bad grid from spoiling the next.

use super::lines::{Line, Lines, Wait};
use super::record::{Layout, Record};
use crate::instances::limits::{CELLS, GRID_LINES};
use crate::instances::tiles::numbers::{distinct_up_to, square};
use crate::instances::tiles::packed::unpack_lines;
use crate::instances::tiles::span::Span;
use crate::instances::tiles::stack::stack_lines;
use crate::instances::tokens::row::{Row, Separator};
use fixedbitset::FixedBitSet;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;
use tilepdb_puzzle::Size;

/// The most columns of each of two grids that stand side by side.
const WIDEST_HALF: usize = 32;

/// Two lines or more that are a board, or nearly one.
pub(crate) struct Grid {
    pub record: Record,
    /// The grid on its right.
    pub beside: Option<Record>,
    /// The index of the first line after it.
    pub end: usize,
}

/// Rows, each with the index of its line.
type Rows = Vec<(usize, Arc<Row>)>;

/// The grid whose first row is line `first`. Nothing is taken. `likely` is the size that the file has led one to
/// expect; it only says where a grid with a fault in it ends.
pub(crate) fn grid_at<R: Read>(
    lines: &mut Lines<R>,
    first: usize,
    likely: Option<Size>,
) -> Option<Grid> {
    lines.row(first).filter(|row| row.line >= lines.figures_end)?;
    if let Some(grid) = side_by_side(lines, first, likely).or_else(|| packed(lines, first)) {
        return Some(grid);
    }
    let mut has_hash = false;
    let plain = gather(lines, first, likely, |row| {
        has_hash |= row.with_hash.is_some();
        Some(row.clone())
    });
    // A `#` is the blank where the rows have no other, and it makes them as wide as each other.
    if has_hash && plain.iter().all(|(_, row)| row.numbers().all(|tile| tile > 0)) {
        let rows = gather(lines, first, likely, |row| row.with_hash.clone().or(Some(row.clone())));
        let is_even = rows.iter().all(|(_, row)| row.tokens.len() == rows[0].1.tokens.len());
        if let Some(grid) = read(rows, None).filter(|_| is_even) {
            return Some(grid);
        }
    }
    let (at, top) = plain.first().cloned()?;
    // Two numbers are rather a size than a short row, unless they make a grid of the expected size.
    let may_be_size =
        top.tokens.len() == 2 && plain.get(1).is_some_and(|it| it.1.tokens.len() == 3);
    let is_expected = plain.len() == likely.map_or(3, Size::rows);
    // A long run of rows that is no grid is not gathered again from each of them, or the time would be quadratic.
    let end = plain.len().checked_sub(2 * WIDEST_HALF).map_or(0, |at| plain[at].1.line);
    let grid = (at == first && (is_expected || !may_be_size || top.up_to(0).len() > 1))
        .then(|| read(plain, likely))?;
    lines.figures_end = if grid.is_none() { end } else { 0 };
    grid
}

/// The rows as a grid, if at most a quarter of their cells are wrong, if every number could be a tile, or if they are
/// different numbers in the `likely` shape.
fn read(rows: Rows, likely: Option<Size>) -> Option<Grid> {
    let (end, width) = (rows.get(1..)?.last()?.0 + 1, rows[0].1.filled().len());
    let rows = Vec::from_iter(rows.into_iter().map(|(_, row)| row));
    let cells: usize = rows.iter().map(|row| row.filled().len()).sum();
    let numbers = || rows.iter().flat_map(|row| row.numbers());
    let largest = (cells + 1).max(width * width).min(CELLS);
    let tiles = distinct_up_to(numbers(), largest);
    let are_tiles = numbers().all(|it| it as usize <= largest);
    let begins = 2 * rows[0].numbers().filter(|&it| it as usize <= largest).count() >= width;
    // A few lone numbers are more often figures.
    let is_clear = width > 1 || cells >= 6 || tiles == cells && numbers().any(|it| it == 0);
    let is_near = begins && (4 * tiles >= 3 * cells || 2 * tiles > cells && are_tiles);
    let has_shape = |size: Size| {
        (size.rows(), size.columns(), size.cells()) == (rows.len(), width, cells)
            && distinct_up_to(numbers(), 100 * cells) == cells
    };
    (is_clear && (is_near || likely.is_some_and(has_shape))).then(|| {
        let record = Record::new(rows[0].line, stack_lines(&rows), Layout::Grid);
        Grid { record, beside: None, end }
    })
}

/// The rows of a grid so far.
#[derive(Default)]
struct Gathered {
    rows: Rows,
    width: usize,
    cells: usize,
    tiles: FixedBitSet,
    distinct: usize,
    largest: usize,
    /// Whether a cell is -1 or a letter.
    has_sign: bool,
}

impl Gathered {
    fn add(&mut self, at: usize, row: Arc<Row>) {
        let cells = &row.tokens[row.filled()];
        if self.rows.is_empty() || self.rows.len() == 1 && cells.len() == self.width + 1 {
            self.width = cells.len();
        }
        self.cells += cells.len();
        for tile in cells.iter().filter_map(|it| it.value).filter(|&it| it as usize <= CELLS) {
            self.tiles.grow(tile as usize + 1);
            self.distinct += usize::from(!self.tiles.put(tile as usize));
        }
        self.largest = self.largest.max(row.numbers().max().unwrap_or(0) as usize);
        self.has_sign |= cells.iter().any(|it| it.sign.is_some() && it.value.is_none());
        self.rows.push((at, row));
    }

    /// Whether they are a board. One number on each line is one only at a likely length.
    fn is_whole(&self, likely: Option<Size>) -> bool {
        let Gathered { cells, tiles, .. } = self;
        let likely = || likely.or(square(*cells).filter(|_| *cells > 4));
        self.distinct + usize::from(self.has_sign) == *cells
            && self.largest + usize::from(tiles.contains(0)) == self.distinct
            && (self.width > 1 || likely().is_some_and(|size| size.cells() == *cells))
    }

    /// Whether a row goes on from them. `is_apart` says that an empty line is between.
    fn is_continued_by(&self, row: &Row, is_apart: bool, likely: Option<Size>) -> bool {
        let Gathered { width, cells, .. } = *self;
        let (count, numbers) = (row.filled().len(), row.numbers().count());
        let repeats = row.numbers().filter(|it| self.tiles.contains(*it as usize)).count();
        let has_rows = row.tokens[1..].iter().any(|token| token.before >= Separator::Edge);
        let is_short = row.tokens[0].value.is_some() || row.tokens.iter().all(|it| it.len() <= 2);
        let is_mistyped = count == width && !is_apart && is_short;
        if has_rows || !(row.is_numeric() || 2 * numbers > count || is_mistyped) {
            return false;
        } else if self.rows.is_empty() {
            return true;
        }
        let usual = if width == 1 { GRID_LINES } else { width * width };
        let expected = likely.map(Size::cells).filter(|it| it.is_multiple_of(width));
        let is_full = self.rows.len() * width >= expected.unwrap_or(usual);
        let is_whole = self.is_whole(likely);
        // Figures may follow a grid. A damaged row must not end one, or a smaller board would be left.
        let largest = match count == width {
            _ if !is_whole => GRID_LINES * width,
            true if !self.tiles.contains(0) => GRID_LINES * width,
            _ if is_full || count + 1 < width => cells + width,
            _ => expected.unwrap_or(2 * usual),
        };
        let new = row
            .numbers()
            .filter(|it| *it as usize <= largest && !self.tiles.contains(*it as usize));
        let may_end = (is_whole || is_full) && (count != width || row.is_numeric());
        let is_figures =
            may_end && 2 * new.count() < numbers + usize::from(count != 2 || width != 2);
        let is_nearly_whole =
            || self.tiles.ones().take_while(|&it| it <= cells).count() + 1 >= cells;
        let is_next_board = match is_apart {
            true => repeats > 0,
            false => 2 * repeats > count && (is_nearly_whole() || is_full || count >= 8),
        };
        // A row that has lost cells still belongs, unless the grid has all its rows or only one.
        let slack = match self.rows.len() {
            1 => usize::from(width > 1 && !is_apart),
            _ if is_full || is_apart || count >= 8 || width == 1 => usize::from(width > 1),
            _ => usize::MAX,
        };
        !is_figures && !is_next_board && count.abs_diff(width) <= slack
    }
}

/// The rows that belong with the first. `view` gives the tokens of a line that count, or `None` to end the grid.
fn gather<R: Read>(
    lines: &mut Lines<R>,
    first: usize,
    likely: Option<Size>,
    mut view: impl FnMut(&Arc<Row>) -> Option<Arc<Row>>,
) -> Rows {
    // An empty line ends a whole grid, and one of the likely size that has no tile, unless every row has one after it.
    let is_done = |grid: &Gathered| {
        let has_no_tile = grid.tiles.minimum().is_some_and(|least| least > grid.cells);
        grid.is_whole(likely) || has_no_tile && likely.map(Size::cells) == Some(grid.cells)
    };
    let (mut grid, mut is_spaced, mut is_apart) = (Gathered::default(), true, false);
    for at in first..first + 3 * GRID_LINES {
        match lines
            .get(at, Wait::Yes)
            .filter(|_| grid.rows.len() < GRID_LINES && grid.cells <= CELLS)
        {
            Some(Line::Gap) if is_spaced || !is_done(&grid) => is_apart = true,
            Some(Line::Row(row)) => match view(row) {
                Some(row) if row.tokens.is_empty() => {}
                // The number of the moves that follow.
                Some(row)
                    if row.tokens.len() == 1
                        && grid.width > 1
                        && matches!(lines.get(at + 1, Wait::Yes), Some(Line::Moves(_))) =>
                {
                    break;
                }
                Some(row) if grid.is_continued_by(&row, is_apart, likely) => {
                    (is_spaced, is_apart) = (is_spaced && (is_apart || at == first), false);
                    grid.add(at, row);
                }
                _ => break,
            },
            _ => break,
        }
    }
    grid.rows
}

/// Rows with nothing between their tiles: `123`, `456`, `780`.
fn packed<R: Read>(lines: &mut Lines<R>, first: usize) -> Option<Grid> {
    let mut rows = Vec::new();
    while let Some(row) = lines.row(first + rows.len()).filter(|_| rows.len() < 4) {
        let row = row.with_hash.clone().unwrap_or(row);
        let cells = Some(row.filled()).filter(|cells| matches!(cells.len(), 1 | 2))?;
        (2..=4).contains(&row.words(cells.start, cells.end - 1).len()).then(|| rows.push(row))?;
        if let Some(tiles) = unpack_lines(&rows).filter(|_| rows.len() > 2) {
            let record = Record::new(rows[0].line, Ok(tiles), Layout::Packed);
            return Some(Grid { record, beside: None, end: first + rows.len() });
        }
    }
    None
}

/// The two halves of a row, if a word, an empty cell or the widest space is in its middle.
fn halves(row: &Row) -> Option<[Row; 2]> {
    let parted = |Range { start, end }: Range<usize>| {
        let half = Some((end - start) / 2).filter(|half| (2..=WIDEST_HALF).contains(half))?;
        let (middle, token) = (start + half, row.tokens[start + half]);
        let is_word = !token.is_cell() && !row.word(middle).contains(char::is_numeric);
        let strength = |at: usize| (row.separator(at), row.before(at).len());
        let is_widest = (start + 1..end).all(|at| at == middle || strength(at) < strength(middle));
        let is_parted = if middle + half < end { token.is_empty() || is_word } else { is_widest };
        is_parted.then(|| [row.part(start..middle), row.part(end - half..end)])
    };
    let halves = parted(0..row.tokens.len()).or_else(|| parted(row.filled()));
    halves.filter(|halves| halves.iter().all(Row::is_numeric))
}

fn side_by_side<R: Read>(lines: &mut Lines<R>, first: usize, likely: Option<Size>) -> Option<Grid> {
    let top = lines.row(first).filter(|row| halves(row).is_some())?;
    let whole = Span::whole(&top);
    let has_size =
        square(whole.len()).into_iter().chain(likely).any(|it| it.cells() == whole.len());
    if whole.is_permutation() && (!whole.is_flat() || whole.len() >= 9 && has_size) {
        return None;
    }
    let mut right = Vec::new();
    let left = gather(lines, first, None, |row| {
        // A row that has lost a cell must not end the grids.
        let (count, half) = (row.tokens.len(), top.tokens.len() / 2);
        let is_alike = count.abs_diff(top.tokens.len()) <= 1;
        let [left, beside] =
            halves(row).or(is_alike.then(|| [row.part(0..half), row.part(half..count)]))?;
        right.push(Arc::new(beside));
        Some(Arc::new(left))
    });
    let beside = read(left.iter().map(|(at, _)| *at).zip(right).collect(), None)?.record;
    let grid =
        read(left, None).filter(|it| it.record.is_permutation() || beside.is_permutation())?;
    Some(Grid { beside: Some(beside), ..grid })
}
