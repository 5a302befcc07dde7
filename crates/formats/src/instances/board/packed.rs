//! Boards written as one word, a character a cell, such as `123456780` or 16 hex digits.

use crate::instances::board::row::Row;
use crate::instances::board::span::Span;
use tilepdb_puzzle::Size;

/// The word's tiles with spaces between them, if it has the characters for `cells` cells.
fn spread(word: &str, cells: usize) -> Option<String> {
    let radix = if cells > 10 { 16 } else { 10 };
    let others = word.chars().filter(|c| !c.is_digit(radix)).count();
    if others > 1 || !word.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // The one character that is no digit is the blank.
    let tiles: Vec<_> = word.chars().map(|c| c.to_digit(radix).unwrap_or(0).to_string()).collect();
    Some(tiles.join(" "))
}

fn unpack_word(word: &str, size: Option<Size>, expected: bool) -> Option<String> {
    if word.split('-').count() >= 6 && word.split('-').all(|part| (1..=3).contains(&part.len())) {
        return Some(word.replace('-', " "));
    }
    let hex = word.strip_prefix("0x").or(word.strip_prefix("0X")).filter(|rest| rest.len() >= 15);
    let word = hex.unwrap_or(word);
    let word = word.strip_suffix(".0").filter(|rest| rest.len() >= 8).unwrap_or(word);
    let length = word.chars().count();
    let stated = size.is_some_and(|size| size.cells() == length);
    if length > 17 || length < if stated { 3 } else { 6 } {
        return None;
    }
    let tiles = spread(word, length)?;
    let distinct = Row::new(0, tiles.clone()).distinct_up_to(length);
    // Among other words, a long number is more often a date or a count of nodes.
    let plausible = match length {
        _ if expected && (stated || matches!(length, 8..=10 | 15..=17)) => 2 * distinct > length,
        8 | 9 | 15 | 16 => distinct + 1 >= length,
        _ => distinct == length && (expected || stated),
    };
    plausible.then_some(tiles)
}

/// The tiles of words that are the rows of a square, as in `123/456/780` and `1-2-3/4-5-6/7-8-0`.
pub(crate) fn unpack_square<'a>(words: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    let side = words.clone().count();
    let tiles = if side >= 3 && words.clone().all(|word| word.split('-').count() == side) {
        Vec::from_iter(words).join(" ").replace('-', " ")
    } else if matches!(side, 3 | 4) && words.clone().all(|word| word.len() == side) {
        spread(&words.collect::<String>(), side * side)?
    } else {
        return None;
    };
    (Row::new(0, tiles.clone()).distinct_up_to(side * side) + 1 >= side * side).then_some(tiles)
}

/// The row with each word that is a valid board spread out in brackets, if there are at least `fewest`.
pub(crate) fn unpack_each(row: &Row, size: Option<Size>, fewest: usize) -> Option<Row> {
    let may_be_board = |&at: &usize| {
        row.length(at) >= 9 || size.is_some_and(|size| size.cells() == row.length(at))
    };
    let board = |at: usize| {
        let tiles =
            Row::new(0, unpack_word(row.word(Some(at).filter(may_be_board)?), size, false)?);
        Span::whole(&tiles).is_board(&tiles, size).then_some(tiles.text)
    };
    let candidates = || (0..row.tokens.len()).filter(may_be_board);
    candidates().nth(fewest - 1)?;
    candidates().filter_map(board).nth(fewest - 1)?;
    let word = |at| board(at).map_or(row.word(at).to_owned(), |tiles| format!("[{tiles}]"));
    Some(Row::new(
        row.line,
        (0..row.tokens.len()).map(|at| row.before(at).to_owned() + &word(at)).collect(),
    ))
}

/// The row with its packed board spread out in brackets, if it has one. After a packed line,
/// `expected`, a badly damaged board is still taken for one.
pub(crate) fn unpack(row: &Row, size: Option<Size>, expected: bool) -> Option<Row> {
    let count = row.tokens.len();
    if count > 8 {
        return None;
    }
    if let Some(tiles) = unpack_square((0..count).map(|index| row.word(index))) {
        return Some(Row::new(row.line, tiles));
    }
    let find =
        |expected| (0..count).find_map(|at| Some((at, unpack_word(row.word(at), size, expected)?)));
    let (index, tiles) = find(count == 1).or_else(|| expected.then(|| find(true))?)?;
    let unpacked =
        Row::new(row.line, format!("{}[{tiles}]{}", row.split_at(index).0, row.after(index)));
    Some(Row { was_packed: !row.word(index).contains('-'), ..unpacked })
}

/// The tiles of a square whose lines are each one word. One of them may have a space for the blank.
pub(crate) fn unpack_lines(rows: &[&Row]) -> Option<String> {
    let side = rows.len();
    let is_whole = |row: &Row| row.tokens.len() == 1 && row.word(0).len() >= side;
    let indent = rows.iter().find(|row| is_whole(row))?.before(0);
    let word = |(number, row): (usize, &&Row)| {
        if is_whole(row) {
            return Some(row.word(0).to_owned());
        }
        let text = row.text.strip_prefix(indent)?;
        // A space at the end of the last line may have been trimmed.
        let padded = if number + 1 == side { format!("{text:side$}") } else { text.to_owned() };
        let (cells, rest) = padded.split_at_checked(side)?;
        rest.trim().is_empty().then(|| cells.replace(' ', "_"))
    };
    let words = rows.iter().enumerate().map(word).collect::<Option<Vec<_>>>()?;
    unpack_square(words.iter().map(String::as_str))
}
