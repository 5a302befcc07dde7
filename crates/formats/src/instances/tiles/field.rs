//! Text that is one board, one goal, one size or one metric, and nothing else: an argument, or a record's field.

use super::numbers::{StatedGoal, Tiles};
use super::packed::unpack_lines;
use super::span::{Span, boards_in};
use super::stack::stack_lines;
use crate::instances::limits::GRID_LINES;
use crate::instances::tokens::row::Row;
use crate::text::{quoted, simplified};
use std::ops::Range;
use std::sync::Arc;
use tilepdb_puzzle::{Goal, Metric, Size};

/// The tiles of a field, all of whose tokens belong to the board.
pub(crate) fn tiles_in(text: &str, size: Option<Size>) -> Result<Tiles, String> {
    let trimmed = text.trim_matches([' ', '\n', '\r']);
    if trimmed.contains('\n')
        && !text.contains(['[', '(', '{', '/'])
        && text.lines().count() <= GRID_LINES
    {
        let rows = text.lines().map(|line| Row::new(0, line.to_owned()));
        let rows = rows.map(|row| row.with_hash.clone().unwrap_or(Arc::new(row)));
        let rows = Vec::from_iter(rows.filter(|row| !row.tokens.is_empty()));
        if rows.len() > 1 {
            return unpack_lines(&rows)
                .map_or_else(|| stack_lines(&rows), Ok)
                .map_err(|it| it.message);
        }
    }
    let list = match (trimmed.find('['), trimmed.rfind(']')) {
        // `array([...], dtype=int8)`
        (Some(start), Some(end)) if start < end && trimmed[..start].ends_with('(') => {
            &trimmed[start..=end]
        }
        _ => trimmed,
    };
    let row = Row::new(0, list.to_owned());
    let row =
        row.with_hash.as_deref().filter(|it| Span::whole(it).is_permutation()).unwrap_or(&row);
    let Range { start, end } = Some(row.filled())
        .filter(|it| !it.is_empty())
        .ok_or_else(|| format!("{} holds no tiles", quoted(trimmed)))?;
    // An empty cell at either end is the blank only if no other cell is.
    let places = [start..end, start.saturating_sub(1)..end, start..row.tokens.len().min(end + 1)];
    let mut places = places.into_iter().filter(|_| end - start < row.tokens.len());
    let board = places.find_map(|place| Span::new(row, place).board(size));
    board.map_or_else(|| Span::whole(row).tiles(), Ok)
}

/// Whether some text has a valid board of nine cells or more in it.
pub(crate) fn holds_board(text: &str) -> bool {
    let is_board = |tiles: Tiles| {
        tiles.numbers.len() >= 9 && tiles.is_permutation() && tiles.size(None).is_ok()
    };
    text.bytes().filter(u8::is_ascii_digit).nth(7).is_some()
        && (boards_in(&Row::new(0, text.to_owned()), None).into_iter().any(|it| is_board(it.1))
            || text.contains('\n') && tiles_in(text, None).is_ok_and(is_board))
}

/// Whether some text is a board, or would be but for a cell or two.
pub(crate) fn is_nearly_a_board(text: &str, size: Option<Size>) -> bool {
    let (cells, tiles) = match tiles_in(text, size) {
        Ok(tiles) => (tiles.numbers.len(), tiles.numbers.len() - tiles.misses()),
        Err(_) => Span::whole(&Row::new(0, text.to_owned())).cells_and_tiles(),
    };
    cells >= 4 && 4 * tiles >= 3 * cells
}

pub(crate) fn goal_in(
    text: &str,
    size: Option<Size>,
    positions: bool,
) -> Result<StatedGoal, String> {
    if let Some(goal) = named_goal(text) {
        return Ok(StatedGoal::Known(goal));
    }
    if !text.contains(char::is_numeric) {
        return Err(format!("{} is not last, first, snail or a board", quoted(text)));
    }
    // A remark may follow, as in `1 2 3 0 (blank last)`.
    let remark = text.split_once(" (").filter(|(_, rest)| rest.starts_with(char::is_alphabetic));
    StatedGoal::new(tiles_in(remark.map_or(text, |(tiles, _)| tiles), size)?, positions)
}

/// Whether what is called a goal is a sentence about the file's purpose, and not a goal, however mistyped.
pub(crate) fn is_prose(text: &str) -> bool {
    let row = Row::new(0, text.to_owned());
    row.filled().len() > 2
        && !row.is_numeric()
        && named_goal(text).is_none()
        && !is_nearly_a_board(text, None)
}

/// `first`, `Blank last`, `snail (a spiral)`.
pub(crate) fn named_goal(text: &str) -> Option<Goal> {
    let name = simplified(text.split([',', ';', '#']).next()?);
    let name = ["blank", "zero"].iter().find_map(|word| name.strip_prefix(word)).unwrap_or(&name);
    match name {
        "last" => Some(Goal::Last),
        "first" => Some(Goal::First),
        "snail" | "spiral" => Some(Goal::Snail),
        _ => None,
    }
}

/// `4x4`, `[4, 4]`, or a side.
pub(crate) fn size_in(text: &str) -> Option<Size> {
    text.parse().ok().or_else(|| {
        let row = Row::new(0, text.replace(['x', 'X', '×'], " ").replace(" by ", " "));
        let sides: Option<Vec<_>> =
            row.tokens[row.filled()].iter().map(|token| token.value).collect();
        match sides?[..] {
            [side] => Size::new(side as usize, side as usize).ok(),
            [rows, columns] => Size::new(rows as usize, columns as usize).ok(),
            _ => None,
        }
    })
}

/// The name of a metric, less any remark in brackets or after a comma.
pub(crate) fn without_remark(name: &str) -> &str {
    name.split(['(', ',', ';', '#']).next().unwrap_or_default()
}

/// The metric that some text names. `None` if the word has another sense there, as in `metric: accuracy`, and an
/// error if a metric's name is mistyped.
pub(crate) fn metric_in(text: &str) -> Result<Option<Metric>, String> {
    let is_near = |name| {
        text.len() < 64 && strsim::damerau_levenshtein(name, &simplified(text)) <= name.len() / 4
    };
    match without_remark(text).parse::<Metric>() {
        Err(error) if ["singletile", "multitile", "heavy"].into_iter().any(is_near) => {
            Err(error.to_string())
        }
        metric => Ok(metric.ok()),
    }
}
