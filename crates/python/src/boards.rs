//! Sizes, goals and boards as they come from Python, checked.

use crate::errors::Failure;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyTuple};
use tilepdb::{Board, Goal, Size};
use tilepdb_formats::instances::ReadOptions;

const TILE_BYTES: usize = size_of::<u32>();

/// Rows and columns.
pub type Sides = (usize, usize);

pub fn size_of_sides((rows, columns): Sides) -> Result<Size, Failure> {
    Size::new(rows, columns).map_err(Failure::settings)
}

pub fn sides(size: Size) -> Sides {
    (size.rows(), size.columns())
}

/// A goal's name, a board as text, or a board's tiles.
#[derive(FromPyObject)]
pub enum GivenGoal {
    Text(String),
    Tiles(Vec<u32>),
}

impl GivenGoal {
    pub fn board(self, size: Size) -> Result<Board, Failure> {
        let goal = match self {
            GivenGoal::Text(text) => tilepdb_formats::instances::parse_goal(&text, Some(size))
                .map_err(|why| why.to_string()),
            GivenGoal::Tiles(tiles) => {
                Board::new(size, tiles).map(Goal::Board).map_err(|why| why.to_string())
            }
        };
        let board = goal.and_then(|goal| goal.board(size).map_err(|why| why.to_string()));
        board.map_err(|why| Failure::Settings(format!("goal: {why}")))
    }
}

/// Some consecutive boards of a batch: their tiles, and the row of the first.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub size: Size,
    pub tiles: &'a [u8],
    pub start: usize,
}

/// The tiles and the first row of a piece, and what to call as it advances.
pub type Job<'a> = (&'a [u8], usize, crate::batch::Tick);

impl Piece<'_> {
    pub fn count(&self) -> usize {
        self.tiles.len() / (self.size.cells() * TILE_BYTES)
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.count()
    }

    pub fn board(&self, index: usize) -> Result<Board, Failure> {
        let (tiles, cells) = (self.tiles.as_chunks::<TILE_BYTES>().0, self.size.cells());
        let tiles = tiles[index * cells..][..cells].iter().map(|&tile| u32::from_ne_bytes(tile));
        Board::new(self.size, Vec::from_iter(tiles))
            .map_err(|why| Failure::Input(why.to_string(), Some(self.start + index)))
    }
}

#[pyfunction]
pub fn check_size(size: Sides) -> Result<Sides, Failure> {
    size_of_sides(size).map(sides)
}

#[pyfunction]
pub fn parse_size(text: &str) -> Result<Sides, Failure> {
    text.parse().map(sides).map_err(Failure::settings)
}

#[pyfunction]
pub fn parse_board(text: &str, size: Sides) -> Result<Vec<u32>, Failure> {
    let options = ReadOptions { size: Some(size_of_sides(size)?), ..ReadOptions::default() };
    match tilepdb_formats::instances::parse_board(text, options) {
        Ok(board) => Ok(board.tiles().to_vec()),
        Err(why) => Err(Failure::Input(why.to_string(), None)),
    }
}

#[pyfunction]
pub fn check_boards(tiles: &[u8], start: usize, size: Sides) -> Result<(), Failure> {
    let piece = Piece { size: size_of_sides(size)?, tiles, start };
    (0..piece.count()).try_for_each(|index| piece.board(index).map(drop))
}

/// A board from a flat list or tuple of Python's own integers, if it is one. It is the quick way for the usual case.
pub fn plain_board(board: &Bound<PyAny>, size: Size) -> Option<Board> {
    let tile =
        |item: Bound<PyAny>| item.is_exact_instance_of::<PyInt>().then(|| item.extract().ok())?;
    let mut tiles = Vec::with_capacity(size.cells().min(64));
    let mut add = |item| tile(item).map(|tile| tiles.push(tile));
    match board.cast_exact::<PyList>() {
        Ok(list) => list.iter().try_for_each(&mut add)?,
        Err(_) => board.cast_exact::<PyTuple>().ok()?.iter().try_for_each(&mut add)?,
    }
    Board::new(size, tiles).ok()
}

/// The tiles of a [`plain_board`], as a piece has them.
#[pyfunction]
pub fn plain_tiles(board: &Bound<PyAny>, size: Sides) -> Option<Vec<u8>> {
    plain_board(board, size_of_sides(size).ok()?).map(|board| tiles_of([board]))
}

pub fn tiles_of(boards: impl IntoIterator<Item = Board>) -> Vec<u8> {
    let mut bytes = Vec::new();
    boards
        .into_iter()
        .for_each(|board| bytes.extend(board.tiles().iter().flat_map(|tile| tile.to_ne_bytes())));
    bytes
}
