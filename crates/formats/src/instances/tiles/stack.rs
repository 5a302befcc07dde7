//! The tiles of rows of tokens. Where one row is a cell short and no other cell is the blank, its gap is the blank.

use super::numbers::{Spelling, Tiles, numbers_of};
use crate::instances::item::Fault;
use crate::instances::tokens::row::{Row, Token, filled};
use crate::moves::Written;
use crate::setting::name_of;
use crate::text::quoted;
use crate::units::counted;
use std::ops::Range;
use std::sync::Arc;

/// A wider grid is not searched for a gap of spaces.
const WIDEST_SPACED: usize = 64;

/// Some tokens of a line, which are one row of a board.
pub(crate) type Cells<'a> = (&'a Row, Range<usize>);

pub(crate) fn stack(rows: &[Cells]) -> Result<Tiles, Fault> {
    let inner = |(row, cells): &Cells| filled(&row.tokens[cells.clone()]);
    let widths = Vec::from_iter(rows.iter().map(|cells| inner(cells).len()));
    let votes = |width: &usize| {
        (
            widths.iter().take(64).filter(|it| *it == width).count(),
            rows.len() == 2 && *width > widths[0],
        )
    };
    let width = widths.iter().copied().take(8).rev().max_by_key(votes).unwrap_or(0);
    let mut tokens = Vec::<Token>::with_capacity(widths.iter().sum::<usize>() + 1);
    for cells in rows {
        tokens.extend(&cells.0.tokens[cells.1.clone()][inner(cells)]);
    }
    let mut odd = (0..rows.len()).filter(|&at| widths[at] != width);
    let mut is_marked = true;
    if let Some(short) = odd.next() {
        let lacks_blank = widths[short] + 1 == width && tokens.iter().all(|it| it.value != Some(0));
        let gap = (lacks_blank && odd.next().is_none()).then(|| gap_in(rows, short, width));
        let Some(gap) = gap.flatten() else {
            let advice =
                if lacks_blank { "; if the blank is in that row, write it as 0" } else { "" };
            let numbers = counted(widths[short], "number");
            let message = format!("a row of {numbers} in a grid {width} wide{advice}");
            return Err(Fault::new(rows[short].0.line, message));
        };
        is_marked = gap + 1 < width || widths[short] < rows[short].1.len();
        tokens.insert(short * width + gap, Token::BLANK);
    }
    let (numbers, spelling) = numbers_of(&tokens).ok_or_else(|| not_a_tile(rows))?;
    let spelling = if is_marked { spelling } else { Spelling::ShortRow };
    Ok(Tiles { numbers, shape: Some((rows.len(), width)), spelling })
}

/// The tiles of a grid, whose rows are whole lines. A fault has the line of the first wrong cell.
pub(crate) fn stack_lines(rows: &[Arc<Row>]) -> Result<Tiles, Fault> {
    let mut tiles = stack(&Vec::from_iter(rows.iter().map(|row| (&**row, 0..row.tokens.len()))))?;
    let width = tiles.numbers.len() / rows.len();
    // One number on each line says nothing about the shape.
    tiles.shape = tiles.shape.filter(|_| width > 1);
    let largest = tiles.numbers.len() - usize::from(tiles.numbers.contains(&0));
    let mut seen = vec![false; largest + 1];
    let is_repeat = |&number: &u32| std::mem::replace(&mut seen[number as usize], true);
    let outside = tiles.numbers.iter().position(|&number| number as usize > largest);
    if let Some(cell) = outside.or_else(|| tiles.numbers.iter().position(is_repeat)) {
        tiles
            .clone()
            .into_board(None, false)
            .map_err(|why| Fault::new(rows[cell / width].line, why))?;
    }
    Ok(tiles)
}

/// The fault of rows that have a word among their cells.
pub(crate) fn not_a_tile(rows: &[Cells]) -> Fault {
    let mut cells = rows.iter().flat_map(|(row, cells)| cells.clone().map(move |at| (row, at)));
    let (row, at) =
        cells.find(|(row, at)| row.tokens[*at].value.is_none()).expect("a cell is a word");
    let advice = format!("; if these are moves, give {}", name_of("scramble"));
    let advice = if Written::directions_in(&row.text) > 1 { &advice } else { "" };
    Fault::new(row.line, format!("{} is not a tile{advice}", quoted(row.word(at))))
}

/// The column of the cell that row `short` lacks. `None` if its spaces leave that in doubt.
fn gap_in(rows: &[Cells], short: usize, width: usize) -> Option<usize> {
    let full = Vec::from_iter((0..rows.len()).filter(|&at| at != short).map(|at| &rows[at]));
    let (row, cells) = &rows[short];
    let leading = |(row, cells): &Cells| filled(&row.tokens[cells.clone()]).start;
    if full.iter().all(|other| leading(&rows[short]) > leading(other)) {
        return Some(0);
    } else if cells.len() >= width {
        return Some(width - 1);
    } else if std::ptr::eq(*row, full[0].0) || width > WIDEST_SPACED {
        return (!row.words(cells.start.saturating_sub(1), cells.end - 1).contains("  "))
            .then_some(width - 1);
    }
    // Only a space that no full row has can show a gap.
    let space = |(row, cells): &Cells, column: usize| row.before(cells.start + column).len();
    let is_wider = |&at: &usize| {
        let others = if at == 0 { 0..1 } else { 1..width };
        full.iter().all(|it| others.clone().all(|other| space(&rows[short], at) > space(it, other)))
    };
    match Vec::from_iter((0..width - 1).filter(is_wider))[..] {
        [] => Some(width - 1),
        [gap] if row.before(cells.start + gap).contains("  ") => Some(gap),
        _ => None,
    }
}
