//! Stage 2: says what each chunk is, and holds the pieces that have been looked at but not yet taken.

mod classify;
pub mod label;
pub mod named;
pub mod names;
pub mod object;
mod pddl;
pub mod table;

use crate::instances::board::row::Row;
use crate::instances::item::{Fault, ReadOptions};
use crate::instances::limits::LINE_BYTES;
use crate::instances::pieces::label::Label;
use crate::instances::pieces::named::Found;
use crate::instances::pieces::names::Titles;
use crate::instances::pieces::table::Table;
use crate::instances::scan::chunks::{Chunk, Chunks};
use classify::CommentedGoal;
use std::collections::VecDeque;
use std::io::Read;

pub(crate) enum Piece {
    /// One empty line or more.
    Gap,
    Row(Row),
    Label(u64, Label),
    Titles(Titles),
    /// A line of nothing but moves.
    Moves(String),
    Object(u64, String),
    Found(Box<Found>),
    Fault(Fault),
}

/// Whether to wait for input that has not arrived.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Yes,
    No,
}

pub(crate) struct Pieces<R> {
    chunks: Chunks<R>,
    pub options: ReadOptions,
    queue: VecDeque<Piece>,
    table: Option<Table>,
    commented_goal: CommentedGoal,
    /// Boards have had names, so `goal` with no colon after it is one more name.
    named_boards: bool,
    /// The last line was a row of a grid with hyphens between its tiles.
    in_hyphens: bool,
}

impl<R: Read> Pieces<R> {
    pub fn new(input: R, line: u64, options: ReadOptions) -> Self {
        let (chunks, queue) = (Chunks::new(input, line), VecDeque::new());
        Pieces {
            chunks,
            options,
            queue,
            table: None,
            commented_goal: CommentedGoal::None,
            named_boards: false,
            in_hyphens: false,
        }
    }

    pub fn peek(&mut self, index: usize, wait: Wait) -> Option<&Piece> {
        while self.queue.len() <= index {
            if wait == Wait::No && !self.chunks.cursor.is_ready_at(0) {
                return None;
            }
            match self.chunks.next(self.table.is_some())? {
                Chunk::Definition(line, text) => {
                    pddl::read(line, &text).into_iter().for_each(|it| self.push_found(it))
                }
                Chunk::Text(line, text) => self.classify(line, text),
                Chunk::Object(line, text) => self.queue.push_back(Piece::Object(line, text)),
                Chunk::Broken(fault) => self.push_found(Found::fault(fault)),
                Chunk::Fault(fault) => self.queue.push_back(Piece::Fault(fault)),
            }
        }
        self.queue.get(index)
    }

    pub fn pop(&mut self) -> Option<Piece> {
        self.peek(0, Wait::Yes)?;
        self.queue.pop_front()
    }

    pub fn put_back(&mut self, row: Row) {
        self.queue.push_front(Piece::Row(row));
    }

    pub fn discard(&mut self, count: usize) {
        self.queue.drain(..count);
    }

    /// A row that has been looked at.
    pub fn row(&self, index: usize) -> Option<&Row> {
        match self.queue.get(index)? {
            Piece::Row(row) => Some(row),
            _ => None,
        }
    }

    pub fn is_gap(&mut self, index: usize) -> bool {
        matches!(self.peek(index, Wait::Yes), Some(Piece::Gap))
    }

    /// The index of the first piece from `index` that is not a gap.
    pub fn next_piece(&mut self, index: usize, wait: Wait) -> Option<usize> {
        let is_gap = matches!(self.peek(index, wait)?, Piece::Gap);
        let index = index + usize::from(is_gap);
        self.peek(index, wait).map(|_| index)
    }

    /// As [`Pieces::next_piece`], if that piece is a row.
    pub fn next_row(&mut self, index: usize, wait: Wait) -> Option<usize> {
        self.next_piece(index, wait).filter(|&index| self.row(index).is_some())
    }

    /// The index of a line of moves, if the piece at `index` is a lone number and that line comes next.
    pub fn moves_after_count(&mut self, index: usize, wait: Wait) -> Option<usize> {
        self.row(index)
            .filter(|row| row.tokens.len() == 1 && row.word(0).len() <= 7 && row.is_numeric())?;
        self.next_piece(index + 1, wait).filter(|&next| matches!(self.queue[next], Piece::Moves(_)))
    }

    /// Takes the lines of moves that come next, and any number of moves before them.
    pub fn take_moves(&mut self) -> Option<String> {
        let first = self.next_piece(0, Wait::No)?;
        let first = self.moves_after_count(first, Wait::No).unwrap_or(first);
        matches!(self.queue[first], Piece::Moves(_)).then(|| self.discard(first))?;
        let mut all = String::new();
        while let Some(Piece::Moves(moves)) =
            self.peek(0, Wait::No).filter(|_| all.len() < LINE_BYTES)
        {
            all += if all.is_empty() { "" } else { " " };
            all += moves;
            self.discard(1);
        }
        Some(all)
    }

    fn push_found(&mut self, found: Found) {
        self.queue.push_back(Piece::Found(Box::new(found)));
    }
}
