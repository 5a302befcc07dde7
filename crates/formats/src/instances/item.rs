//! What a reader is told, and what it gives back.

use crate::kept::Kept;
use crate::moves::Notation;
use tilepdb_puzzle::{Board, Goal, Metric, PartialGoal, Size};

/// What a file may be unable to say for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The size of every board.
    pub size: Option<Size>,
    /// The numbers are the cell of each tile, the blank's first, and not the tile on each cell.
    pub positions: bool,
    /// Boards come in twos: a start, and then its goal.
    pub pairs: bool,
    /// In place of each board there are moves in this notation, to be played from the goal.
    pub scramble: Option<Notation>,
    /// The column or key of the solutions, in place of the usual ones.
    pub solutions: Option<&'static str>,
    /// The columns or keys to copy into each entry.
    pub keep: &'static [&'static str],
}

/// One thing found in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// A valid board.
    Board(Entry),
    /// A board that is not valid, or a fault of the file as a whole.
    Invalid {
        /// Where, counted from 1.
        line: Option<u64>,
        /// As [`Entry::id`]; `None` if the fault is not one board's.
        id: Option<String>,
        /// As [`Entry::kept`].
        kept: Vec<Kept>,
        /// The cause, without the place. It holds no control characters.
        message: String,
    },
    /// Something that the user should be told about how the file was read.
    Note(String),
}

/// A board, and what its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// The file's own id, else the board's ordinal from 1. It may hold control characters.
    pub id: String,
    /// The board.
    pub board: Board,
    /// The goal that the file states.
    pub goal: Option<Goal>,
    /// The metric that the file states.
    pub metric: Option<Metric>,
    /// The partial goal that the file states.
    pub partial: PartialGoal,
    /// The optimal length that the file claims for that goal, in that metric or else in single-tile moves.
    pub expected: Option<u32>,
    /// The text of its solution, or else the names of the several fields that could hold it.
    pub solution: Option<Result<String, Vec<String>>>,
    /// The notation of `solution`, if the file names it.
    pub notation: Option<Notation>,
    /// Those of the fields of [`ReadOptions::keep`] that it has.
    pub kept: Vec<Kept>,
}

/// A cause and the line that it was found on.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub line: u64,
    pub message: String,
}

impl Fault {
    pub fn new(line: u64, message: impl Into<String>) -> Fault {
        Fault { line, message: message.into() }
    }
}
