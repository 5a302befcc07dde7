//! The arrangement to reach.

use crate::{Board, BoardError, Move, Size, neighbour};
use std::fmt;

/// The arrangement to reach. Prints as `last`, `first`, `snail` or the board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// `1 2 ... 0`
    #[default]
    Last,
    /// `0 1 2 ...`
    First,
    /// A clockwise spiral from the top left corner, with the blank at its end.
    Snail,
    /// Any board.
    Board(Board),
}

/// The goals that have a name.
pub const NAMED_GOALS: [Goal; 3] = [Goal::Last, Goal::First, Goal::Snail];

impl Goal {
    /// This goal on a board of the given size. Fails for a [`Goal::Board`] of another size.
    pub fn board(&self, size: Size) -> Result<Board, BoardError> {
        let cells = size.cells() as u32;
        let tiles = match self {
            Goal::Last => (1..cells).chain([0]).collect(),
            Goal::First => (0..cells).collect(),
            Goal::Snail => spiral(size),
            Goal::Board(board) if board.size() == size => return Ok(board.clone()),
            Goal::Board(board) => {
                return Err(BoardError::GoalSize { board: size, goal: board.size() });
            }
        };
        Ok(Board::from_permutation(size, tiles))
    }
}

fn spiral(size: Size) -> Vec<u32> {
    let mut tiles = vec![0; size.cells()];
    let mut headings = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut cell = 0;
    for tile in 1..size.cells() as u32 {
        tiles[cell] = tile;
        cell = loop {
            match neighbour(size, cell, headings[0]) {
                Some(next) if tiles[next] == 0 => break next,
                _ => headings.rotate_left(1),
            }
        };
    }
    tiles
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Goal::Last => f.write_str("last"),
            Goal::First => f.write_str("first"),
            Goal::Snail => f.write_str("snail"),
            Goal::Board(board) => board.fmt(f),
        }
    }
}
