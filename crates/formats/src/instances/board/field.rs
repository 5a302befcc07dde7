//! Text that is one board or one goal and nothing else: an argument, or a record's field.

use crate::instances::board::row::Row;
use crate::instances::board::span::{Span, boards_in, boards_set_apart};
use crate::instances::board::stack::stack;
use crate::instances::board::tiles::{StatedGoal, Tiles};
use crate::instances::limits::GRID_LINES;
use crate::text::{quoted, simplified};

use crate::instances::board::packed;
use tilepdb_puzzle::{Goal, Size};

/// The tiles of a field, all of whose tokens belong to the board.
pub(crate) fn tiles_in(text: &str, size: Option<Size>) -> Result<Tiles, String> {
    let lines = || {
        text.lines().filter(|line| !line.trim().is_empty()).map(|line| Row::new(0, line.to_owned()))
    };
    if text.trim().contains('\n')
        && !text.contains(['[', '(', '{', '/'])
        && lines().count() <= GRID_LINES
    {
        let rows = Vec::from_iter(lines().filter(|row| !row.tokens.is_empty()));
        // Only a grid's own lines show where spaces stand for its blank.
        if rows.windows(2).any(|pair| pair[0].tokens.len() != pair[1].tokens.len()) {
            let packed =
                packed::unpack_lines(&Vec::from_iter(&rows)).map(|tiles| Row::new(0, tiles));
            return match packed {
                Some(row) => Span::whole(&row).tiles(&row),
                None => stack(&Vec::from_iter(&rows)).map_err(|fault| fault.message),
            };
        }
    }
    let text = text.trim_matches([' ', '\n', '\r']);
    let text = match (text.find('['), text.rfind(']')) {
        // `array([...], dtype=int8)`
        (Some(start), Some(end)) if start < end && text[..start].ends_with('(') => {
            &text[start..=end]
        }
        _ => text,
    };
    let has_brackets = text.contains(['[', '(', '{']);
    let rows = || text.lines().filter(|row| !row.trim().is_empty()).collect::<Vec<_>>().join(" / ");
    let row = Row::new(0, if has_brackets { text.to_owned() } else { rows() });
    if row.tokens.is_empty() {
        return Err(format!("{} holds no tiles", quoted(text)));
    }
    let is_one_word =
        row.tokens.len() == 1 || row.tokens.iter().all(|t| t.value.is_none_or(|n| n > 9));
    let unpacked = is_one_word.then(|| packed::unpack(&row, size, true)).flatten();
    let mut row = unpacked.unwrap_or(row);
    if !Span::whole(&row).has_zero(&row) && !Span::whole(&row).is_board(&row, size) {
        let gap = row.gaps().next();
        row = gap.map(|gap| row.with_blank_at(gap)).unwrap_or(row);
    }
    Span::whole(&row).tiles(&row)
}

/// Whether some text that is about to be passed over has a valid board of nine cells or more in it.
pub(crate) fn holds_board(text: &str) -> bool {
    if text.bytes().filter(u8::is_ascii_digit).take(8).count() < 8 {
        return false;
    }
    let row = Row::new(0, text.to_owned());
    let row = packed::unpack_each(&row, None, 1).unwrap_or(row);
    boards_in(&row, None).iter().any(|span| span.len() >= 9)
        || !boards_set_apart(&row, None).is_empty()
        || tiles_in(text, None).is_ok_and(|tiles| {
            tiles.numbers.len() >= 9 && tiles.is_permutation() && tiles.size(None).is_ok()
        })
}

pub(crate) fn goal_in(
    text: &str,
    size: Option<Size>,
    positions: bool,
) -> Result<StatedGoal, String> {
    if let Some(goal) = named_goal(text) {
        return Ok(StatedGoal::Known(goal));
    }
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Err(format!("{} is not last, first, snail or a board", quoted(text)));
    }
    // A remark may follow, as in `1 2 3 0 (blank last)`.
    let remark = text.split_once(" (").filter(|(_, rest)| rest.starts_with(char::is_alphabetic));
    StatedGoal::new(tiles_in(remark.map_or(text, |(tiles, _)| tiles), size)?, positions)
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
        let sides: Option<Vec<_>> = row.tokens.iter().map(|token| token.value).collect();
        match sides?[..] {
            [side] => Size::new(side as usize, side as usize).ok(),
            [rows, columns] => Size::new(rows as usize, columns as usize).ok(),
            _ => None,
        }
    })
}
