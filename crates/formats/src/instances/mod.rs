//! Instance files: boards in nearly any layout, with their goals and claimed lengths.
//!
//! Text passes through four stages, each of which uses only those before it:
//!
//! 1. `scan` decodes the bytes, and cuts the text into lines and bracketed values.
//! 2. `pieces` says what each of those is: a row of tokens, a label, or a record with named fields.
//! 3. `layout` finds the boards among the rows.
//! 4. `reader` applies what the file has said so far, such as a goal or a size, to each board.
//!
//! What makes this safe is that a board is a permutation, which very few wrong readings are.

mod board;
mod item;
mod layout;
mod limits;
mod pieces;
mod reader;
mod scan;
mod summary;

pub(crate) use board::field::holds_board;
pub use item::{Entry, Item, ReadOptions};
pub(crate) use limits::FIELD_BYTES;
pub(crate) use pieces::label::stated_field;
pub(crate) use pieces::names::{is_sum, usual_name};
pub use reader::Reader;
pub(crate) use scan::source::lines;

use crate::ParseError;
use crate::setting::name_of;
use board::field::{goal_in, tiles_in};
use board::packed::unpack_each;
use board::pair::on_line;
use board::row::Row;
use pieces::named::Remark;
use tilepdb_puzzle::{Board, Goal, Size};

/// The one board of some text, with all that the text says about it and any notes on its reading.
/// `given_goal` is as for [`Reader::given_goal`].
pub fn parse_entry(
    text: &str,
    options: ReadOptions,
    given_goal: Option<String>,
) -> Result<(Entry, Vec<String>), ParseError> {
    let tiles = tiles_in(text, options.size).map(|tiles| (tiles.spelling, tiles));
    let alone = tiles.and_then(|(spelling, tiles)| {
        Ok((tiles.into_board(options.size, options.positions)?, spelling))
    });
    let fault = match alone {
        Ok((board, spelling)) if options.scramble.is_none() => {
            let (id, goal, metric, expected, solution, notation, kept) = Default::default();
            let entry =
                Entry { line: 1, id, board, goal, metric, expected, solution, notation, kept };
            return Ok((entry, Vec::from_iter(Remark::Spelling(spelling).words())));
        }
        alone => alone.err().filter(|_| options.scramble.is_none()),
    };
    // Without a word, a second line or a second board, further numbers are a slip and not an id or a length.
    let row = Row::new(0, text.to_owned());
    let has_more = text.trim().contains(['\n', ':', '\t'])
        || row.numbers().count() < row.tokens.len()
        || !on_line(&row, options.size).is_empty()
        || unpack_each(&row, options.size, 2).is_some();
    if let (Some(fault), false) = (&fault, has_more) {
        return Err(ParseError(fault.clone()));
    }
    let (mut boards, mut notes) = (Vec::new(), Vec::new());
    let reader = Reader::new(text.as_bytes(), ReadOptions { pairs: false, ..options })
        .given_goal(given_goal);
    for item in reader {
        match item {
            Item::Board(entry) => boards.push(entry),
            Item::Invalid { message, .. } if text.trim().contains(['\n', ':']) => {
                return Err(ParseError(message));
            }
            Item::Invalid { message, .. } => return Err(ParseError(fault.unwrap_or(message))),
            Item::Note(note) => notes.push(note),
        }
    }
    match boards.pop() {
        Some(entry) if boards.is_empty() => Ok((entry, notes)),
        _ => Err(ParseError(format!("the text holds {} boards, not one", boards.len() + 1))),
    }
}

/// One board, written in any way that a file could write it.
pub fn parse_board(text: &str, options: ReadOptions) -> Result<Board, ParseError> {
    match parse_entry(text, options, None)?.0 {
        Entry { goal: None, board, .. } => Ok(board),
        _ => Err(ParseError(format!(
            "the text states a goal too: give that with {}",
            name_of("goal")
        ))),
    }
}

/// `last`, `first`, `snail` or a board. A board on one line that is not square needs `size`.
pub fn parse_goal(text: &str, size: Option<Size>) -> Result<Goal, ParseError> {
    goal_in(text, size, false).and_then(|goal| goal.for_size(size)).or_else(|fault| {
        let board = parse_board(text, ReadOptions { size, ..ReadOptions::default() });
        board.map(Goal::Board).map_err(|_| ParseError(fault))
    })
}
