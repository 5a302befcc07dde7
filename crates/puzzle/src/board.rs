//! A board. Invariant: its tiles are a permutation of `0..cells`, and `blank` is the cell of 0.

use crate::{BoardError, Move, Size, neighbour};
use std::fmt;

/// The tile on each cell, row by row, with 0 for the blank. Prints as `1 2 3/4 5 0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    blank: u32,
    tiles: Vec<u32>,
}

impl Board {
    /// Checks that `tiles` holds each number below the number of cells exactly once.
    pub fn new(size: Size, tiles: impl Into<Vec<u32>>) -> Result<Board, BoardError> {
        let tiles = tiles.into();
        if tiles.len() != size.cells() {
            return Err(BoardError::Length { size, found: tiles.len() });
        }
        let mut present = vec![false; tiles.len()];
        let mut repeated = None;
        for &tile in &tiles {
            let largest = tiles.len() as u32 - 1;
            let mark =
                present.get_mut(tile as usize).ok_or(BoardError::OutOfRange { tile, largest })?;
            if std::mem::replace(mark, true) {
                repeated.get_or_insert(tile);
            }
        }
        if let Some(twice) = repeated {
            let missing = present.iter().take_while(|&&present| present).count() as u32;
            return Err(BoardError::Duplicate { twice, missing });
        }
        Ok(Board::from_permutation(size, tiles))
    }

    pub(crate) fn from_permutation(size: Size, tiles: Vec<u32>) -> Board {
        let blank = tiles.iter().take_while(|&&tile| tile != 0).count() as u32;
        Board { size, blank, tiles }
    }

    /// Its rows and columns.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tile on each cell, row by row.
    #[inline]
    pub fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    /// The blank's cell, counted row by row from 0.
    #[inline]
    pub fn blank(&self) -> usize {
        self.blank as usize
    }

    /// Moves the blank and returns the tile that slid. A move off the board changes nothing and
    /// returns `None`.
    #[inline]
    pub fn slide(&mut self, step: Move) -> Option<u32> {
        let (from, to) = (self.blank(), neighbour(self.size, self.blank(), step)?);
        self.tiles.swap(from, to);
        self.blank = to as u32;
        Some(self.tiles[from])
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (cell, tile) in self.tiles.iter().enumerate() {
            match (cell, cell % self.size.columns()) {
                (0, _) => write!(f, "{tile}")?,
                (_, 0) => write!(f, "/{tile}")?,
                _ => write!(f, " {tile}")?,
            }
        }
        Ok(())
    }
}
