//! Moves on boards, with no solver.

use crate::{Board, Error, Move, Result};
use tilepdb_formats::moves::{Notation, Written};

/// The board after some moves of the blank. A move that cannot be made is an [`Error::Input`] that names it.
///
/// ```
/// use tilepdb::Move::{Down, Right};
/// use tilepdb::{Board, apply_moves};
///
/// let board = Board::new("2x2".parse()?, [0, 1, 3, 2])?;
/// assert_eq!(apply_moves(&board, &[Right, Down])?.tiles(), [1, 2, 3, 0]);
/// assert!(apply_moves(&board, &[Right, Right]).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn apply_moves(board: &Board, moves: &[Move]) -> Result<Board> {
    Written::Directions(moves.to_vec()).play(board, Notation::Blank).whole().map_err(Error::Input)
}

/// The boards after the blank's moves U, D, L and R, with `None` for a move that cannot be made.
///
/// ```
/// use tilepdb::{Board, neighbours};
///
/// let [up, down, ..] = neighbours(&Board::new("2x2".parse()?, [0, 1, 3, 2])?);
/// assert_eq!((up, down.unwrap().tiles()), (None, &[3, 1, 0, 2][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn neighbours(board: &Board) -> [Option<Board>; 4] {
    Move::ALL.map(|step| {
        let mut next = board.clone();
        next.slide(step).map(|_| next)
    })
}
