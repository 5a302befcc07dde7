//! Two boards of one size on one line.

use crate::instances::board::row::Row;
use crate::instances::board::span::Span;
use crate::instances::board::tiles::Tiles;
use tilepdb_puzzle::Size;

/// The most tokens on a line beside its two boards.
const EXTRA: usize = 16;

/// The tiles of a span, if that is a valid board when it is read by itself.
pub(crate) fn board_at(row: &Row, span: Span, size: Option<Size>) -> Option<Tiles> {
    let alone = Row::new(
        row.line,
        span.is_permutation(row).then(|| row.words(span.start, span.end - 1))?.to_owned(),
    );
    let whole = Span::whole(&alone);
    let is_clear = whole.len() >= 9 || size.is_some() || whole.has_rows(&alone);
    (is_clear && whole.is_board(&alone, size)).then(|| whole.tiles(&alone).ok())?
}

/// Every way to read a line as two boards with no number between them.
pub(crate) fn on_line(row: &Row, size: Option<Size>) -> Vec<[Span; 2]> {
    let (count, is_twice) =
        (row.tokens.len(), |tile| row.numbers().filter(|&it| it == tile).nth(1).is_some());
    if !(is_twice(1) && is_twice(2)) {
        return Vec::new();
    }
    let pairs = |cells: usize| {
        let board = move |start| {
            Some(Span { start, end: start + cells }).filter(|&it| board_at(row, it, size).is_some())
        };
        let pairs = (0..=count - 2 * cells).filter_map(board).filter_map(|first| {
            let is_word = |&at: &usize| row.tokens[at].value.is_none() && row.word(at) != "...";
            let words = (first.end..count).take_while(is_word).count();
            Some([first, (first.end..=first.end + words).rev().find_map(board)?])
        });
        Some(Vec::from_iter(pairs)).filter(|pairs| !pairs.is_empty())
    };
    ((count.saturating_sub(EXTRA) / 2).max(4)..=count / 2).rev().find_map(pairs).unwrap_or_default()
}
