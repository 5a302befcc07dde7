//! A board on several lines.
//!
//! The rows of one grid share no tile, so a grid ends where tiles begin to repeat. That finds its
//! height with no header and no empty line, and keeps one bad grid from spoiling the next.

use crate::instances::board::row::{Row, Separator};
use crate::instances::board::stack::stack;
use crate::instances::board::tiles::{Tiles, square};
use crate::instances::item::Fault;
use crate::instances::limits::{CELLS, GRID_LINES};
use crate::instances::pieces::{Pieces, Wait};
use std::io::Read;
use tilepdb_puzzle::Size;

/// The rows that belong together, and the index of the first piece after them.
pub(crate) struct Grid {
    pub tiles: Result<Tiles, Fault>,
    pub end: usize,
}

impl Grid {
    pub fn is_valid(&self) -> bool {
        self.tiles.as_ref().is_ok_and(Tiles::is_permutation)
    }
}

#[derive(Default)]
struct Seen {
    marks: Vec<bool>,
    count: usize,
    distinct: usize,
    /// Tokens that may be the blank, and are no numbers.
    signs: usize,
}

impl Seen {
    fn add(&mut self, row: &Row) {
        self.count += row.tokens.len();
        self.signs +=
            row.tokens.iter().filter(|it| it.sign.is_some() && it.value.is_none()).count();
        for number in row.numbers().map(|number| number as usize).filter(|&n| n <= CELLS) {
            if number >= self.marks.len() {
                self.marks.resize(number + 1, false);
            }
            self.distinct += usize::from(!std::mem::replace(&mut self.marks[number], true));
        }
    }

    fn repeats(&self, row: &Row) -> usize {
        row.numbers().filter(|&number| self.marks.get(number as usize) == Some(&true)).count()
    }

    fn is_complete(&self) -> bool {
        let from_one = self.marks.first() == Some(&false);
        let numbers = self.count - self.signs.min(1);
        self.distinct == numbers && self.marks.len() == numbers + usize::from(from_one)
    }
}

/// The grid whose first row is piece `first`. Nothing is taken. `likely` is the size that the
/// file has led one to expect; it only says where a grid with a fault in it ends.
pub(crate) fn look<R: Read>(pieces: &mut Pieces<R>, first: usize, likely: Option<Size>) -> Grid {
    let (mut rows, mut seen) = (Vec::new(), Seen::default());
    let (mut index, mut spaced, mut uneven) = (first, true, 0);
    let width = pieces.row(first).map_or(1, |row| row.tokens.len().max(1));
    let height = match likely {
        Some(size) if size.cells().is_multiple_of(width) => size.cells() / width,
        _ if width == 1 => GRID_LINES,
        _ => width,
    };
    while let Some(row) = pieces.row(index) {
        seen.add(row);
        uneven += usize::from(row.tokens.len() != width);
        rows.push(index);
        let is_whole = |cells| likely.is_some_and(|size| size.cells() == cells);
        let complete = seen.is_complete()
            && (width > 1
                || is_whole(seen.count)
                || (seen.count > 4 && square(seen.count).is_some()));
        // After a whole grid an empty line is the end, unless every row has one after it.
        if rows.len() == GRID_LINES
            || seen.count > CELLS
            || (uneven > 32 && seen.count < 4 * rows.len())
            || (complete && !spaced && pieces.is_gap(index + 1))
        {
            break;
        }
        let Some(following) = pieces.next_row(index + 1, Wait::Yes) else { break };
        if width > 1 && rows.len() > 1 && pieces.moves_after_count(following, Wait::Yes).is_some() {
            break;
        }
        let Some(next) = pieces.row(following) else { break };
        let (count, repeats) = (next.tokens.len(), seen.repeats(next));
        let has_rows = (1..count).any(|at| next.separator(at) == Separator::Row);
        let ends = if following > index + 1 {
            repeats > 0 || count.abs_diff(width) > usize::from(rows.len() > 1)
        } else {
            spaced = false;
            let full = complete || rows.len() >= height;
            let is_flat_board = count >= 9 && count > width + 1 && next.is_nearly_a_board();
            (full && 2 * repeats > count) || is_flat_board || (width == 1 && count > 1)
        };
        // Skipping a spoilt row as a remark could leave a smaller board that is valid.
        let is_spoilt = following == index + 1 && count == width && next.is_like_cells();
        if ends || has_rows || !(next.is_numeric() || is_spoilt) {
            break;
        }
        index = following;
    }
    let end = rows.last().map_or(first, |last| last + 1);
    let rows: Vec<&Row> = rows.iter().filter_map(|&index| pieces.row(index)).collect();
    Grid { tiles: stack(&rows), end }
}
