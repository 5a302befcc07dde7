//! Boards with one character for each cell: `123456780`, `123/456/780`, or 16 hex digits.

use super::numbers::{Spelling, Tiles};
use crate::instances::tokens::row::Row;
use std::sync::Arc;

/// The tiles of one word, or of several that are the rows of a square. They may not be a board.
pub(crate) fn unpack(words: &[&str]) -> Option<Tiles> {
    let (text, side) = (words.concat(), words.len());
    let hex = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let text = hex.filter(|rest| rest.len() >= 15).unwrap_or(&text);
    let text = text.strip_suffix(".0").filter(|rest| rest.len() >= 8).unwrap_or(text);
    let cells = text.chars().count();
    let radix = if cells > 10 { 16 } else { 10 };
    // A character that is no digit is the blank. With two, the word is a board that is mistyped.
    let is_packed = (3..=19).contains(&cells)
        && text.chars().filter(|c| !c.is_digit(radix)).count() <= 1 + usize::from(cells >= 8)
        && (side == 1 || words.iter().all(|word| word.chars().count() == side));
    is_packed.then(|| Tiles {
        numbers: text.chars().map(|c| c.to_digit(radix).unwrap_or(0)).collect(),
        shape: (side > 1).then_some((side, side)),
        spelling: Spelling::Packed,
    })
}

/// The tiles of a square whose lines are each one word. One of them may have a space for the blank.
pub(crate) fn unpack_lines(rows: &[Arc<Row>]) -> Option<Tiles> {
    let side = rows.len();
    let whole = |row: &Row| {
        Some(row.filled()).filter(|it| it.len() == 1 && row.tokens[it.start].len() >= side)
    };
    let indent = rows.iter().find_map(|row| Some(row.up_to(whole(row)?.start)))?;
    let word = |row: &Arc<Row>| match whole(row) {
        Some(tokens) => Some(row.word(tokens.start).to_owned()),
        None => Some(format!("{:side$}", row.text.strip_prefix(indent)?.trim_end())),
    };
    let words = rows.iter().map(word).collect::<Option<Vec<_>>>()?;
    unpack(&Vec::from_iter(words.iter().map(String::as_str))).filter(|tiles| tiles.misses() <= 1)
}
