//! The tiles of a grid whose rows are known. Where one row is a cell short, its gap is the blank.

use crate::instances::board::row::{Row, Token};
use crate::instances::board::span::{from_rows, not_a_tile, numbers_of, usual_width};
use crate::instances::board::tiles::Tiles;
use crate::instances::item::Fault;
use std::ops::Range;

/// A wider grid is not searched for a gap of spaces.
const WIDEST_SPACED: usize = 64;

/// What the spaces of a short row say.
enum Gap {
    Before(usize),
    /// They are those of any other row.
    None,
    Doubtful,
}

pub(crate) fn stack(rows: &[&Row]) -> Result<Tiles, Fault> {
    let mut widths: Vec<usize> = rows.iter().map(|row| row.tokens.len()).collect();
    let width = match widths[..] {
        [first, second] if first + 1 == second => second,
        _ => usual_width(&widths),
    };
    let is_one_short = widths.iter().filter(|&&count| count != width).count() == 1;
    let (mut tokens, mut may_end) = (Vec::<Token>::new(), true);
    for (row, count) in rows.iter().zip(&mut widths) {
        let lacks_blank = || rows.iter().all(|row| row.numbers().all(|tile| tile != 0));
        let gap = match row.gaps().next() {
            _ if *count + 1 != width => Gap::None,
            Some(gap) => Gap::Before(gap),
            None if is_one_short && width <= WIDEST_SPACED && lacks_blank() => {
                spaced_gap(row, rows, width)
            }
            None => Gap::None,
        };
        may_end &= !matches!(gap, Gap::Doubtful);
        match gap {
            Gap::Before(gap) => {
                tokens.extend(row.with_blank_at(gap).tokens);
                *count = width;
            }
            _ => tokens.extend(&row.tokens),
        }
    }
    let (numbers, spelling) = numbers_of(&tokens).map_err(|_| {
        let word = |row: &&Row| {
            let at = row.tokens.iter().position(|token| token.value.is_none())?;
            Some(Fault::new(row.line, not_a_tile(row, at)))
        };
        rows.iter().find_map(word).expect("some token is no number")
    })?;
    // One row, or one number a line, says nothing about the shape.
    if rows.len() == 1 || widths.iter().all(|&width| width == 1) {
        return Ok(Tiles { numbers, shape: None, spelling });
    }
    let tiles = from_rows(numbers, &widths, may_end)
        .map_err(|(odd, why)| Fault::new(rows[odd].line, why))?;
    let tiles = Tiles { spelling, ..tiles };
    match first_wrong_cell(&tiles.numbers) {
        Some(cell) => match tiles.clone().into_board(None, false) {
            Err(message) => Err(Fault::new(rows[cell / width.max(1)].line, message)),
            Ok(_) => Ok(tiles),
        },
        None => Ok(tiles),
    }
}

/// Where the spaces of `short` leave room for a cell, going by the full rows.
fn spaced_gap(short: &Row, rows: &[&Row], width: usize) -> Gap {
    let full = Vec::from_iter(rows.iter().filter(|row| row.tokens.len() == width));
    let column = |at: usize| {
        let extents = full.iter().map(|row| row.extent(at));
        let lines_up =
            extents.clone().map(|it| it.start).max() < extents.clone().map(|it| it.end).min();
        extents.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).filter(|_| lines_up)
    };
    // A gap at the end shows only by trailing spaces. Without them a 0 may have been lost anywhere.
    let at_end = |from: usize| {
        let is_padded =
            short.text.chars().count() > from && full.iter().all(|row| !row.text.ends_with("  "));
        if is_padded { Gap::Before(width - 1) } else { Gap::None }
    };
    if let Some(columns) = (0..width).map(column).collect::<Option<Vec<_>>>() {
        let overlap = |a: &Range<usize>, b: Range<usize>| a.start < b.end && b.start < a.end;
        let fits = |&gap: &usize| {
            (0..width - 1)
                .all(|at| overlap(&columns[at + usize::from(at >= gap)], short.extent(at)))
        };
        match Vec::from_iter((0..width).filter(fits))[..] {
            [gap] if gap + 1 == width => return at_end(columns[gap].start),
            [gap] => return Gap::Before(gap),
            _ => {}
        }
    }
    // The columns do not line up, so only a space that no full row has can show a gap.
    let is_wider = |&at: &usize| {
        let places = if at == 0 { 0..1 } else { 1..width };
        full.iter()
            .all(|row| places.clone().all(|other| short.before(at).len() > row.before(other).len()))
    };
    let is_even = full.iter().all(|row| (1..width).all(|at| row.before(at) == full[0].before(1)));
    match Vec::from_iter((0..width - 1).filter(is_wider))[..] {
        [] => at_end(short.text.trim_end().chars().count() + 1),
        [gap] if is_even && short.before(gap).contains("  ") => Gap::Before(gap),
        _ => Gap::Doubtful,
    }
}

/// The cell that a message should point to: the first out of range, else the first repeat.
fn first_wrong_cell(numbers: &[u32]) -> Option<usize> {
    let largest = numbers.len() - usize::from(numbers.contains(&0));
    let mut seen = vec![false; largest + 1];
    let outside = numbers.iter().position(|&number| number as usize > largest);
    outside.or_else(|| numbers.iter().position(|&n| std::mem::replace(&mut seen[n as usize], true)))
}
