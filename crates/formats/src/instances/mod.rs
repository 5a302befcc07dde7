//! Instance files: boards in nearly any layout, with their goals and claimed lengths.
//!
//! Text passes through three stages, each of which uses only those before it:
//!
//! 1. `tokens` turns text into tokens: numbers, words and empty cells, each with the separator before it.
//! 2. `records` turns tokens into records: the tiles of one board, with its id, its goal and its figures.
//! 3. `boards` turns records into boards: it applies what the file has stated, and checks the result.
//!
//! `tiles` says which tokens make a board, and `names` what a label, a column or a key is called.
//!
//! A board is a permutation, which very few wrong readings are. Three rules deal with the rest:
//!
//! - A reading must account for the whole token, line or grid. A smaller board is never taken out of a larger one.
//! - Where two readings do, the neighbouring lines decide, or else the message names both.
//! - What is nearly a board is an error. Other text, and the figures that follow a board, are passed over.

mod boards;
mod item;
mod limits;
mod names;
mod records;
mod tiles;
mod tokens;

pub use boards::Reader;
pub use item::{Entry, Item, ReadOptions};
pub(crate) use names::{is_sum, usual_name};
pub(crate) use records::label::stated_field;
pub(crate) use tiles::field::holds_board;
pub(crate) use tokens::source::Source;

use crate::ParseError;
use crate::setting::name_of;
use tilepdb_puzzle::{Board, Goal, Size};
use tiles::field::{goal_in, tiles_in};
use tiles::span::has_pair;
use tokens::row::Row;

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
    // A comment on a line of its own may state a goal or a metric.
    let has_comment = text.trim().contains('\n')
        && text.contains(['#', '%'])
        && text.contains(char::is_alphabetic);
    let fault = match alone {
        Ok((board, spelling)) if options.scramble.is_none() && !has_comment => {
            let (id, goal, metric, partial, expected, solution, notation, kept) =
                Default::default();
            let entry = Entry {
                line: 1,
                id,
                board,
                goal,
                metric,
                partial,
                expected,
                solution,
                notation,
                kept,
            };
            return Ok((entry, Vec::from_iter(boards::remark_on(spelling).map(str::to_owned))));
        }
        alone => alone.err().filter(|_| options.scramble.is_none()),
    };
    // Without a word, a second line or a second board, further numbers are a slip and not an id or a length.
    let row = Row::new(0, text.to_owned());
    let has_more =
        text.trim().contains(['\n', ':', '\t']) || !row.is_bare() || has_pair(&row, options.size);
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
