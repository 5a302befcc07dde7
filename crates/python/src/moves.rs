//! Moves on the boards of a piece, with no solver.

use crate::boards::{Piece, Sides, size_of_sides, tiles_of};
use crate::errors::Failure;
use pyo3::prelude::*;
use tilepdb::{Board, Notation};
use tilepdb_formats::answer;
use tilepdb_formats::moves::Written;

/// For each solution that cannot be read, its place and why.
#[pyfunction]
pub fn unreadable_solutions(solutions: Vec<String>) -> Vec<(usize, String)> {
    let fault = |(place, text): (usize, &String)| {
        Some((place, format!("in the solution, {}", answer::read_or_denial(text).err()?)))
    };
    solutions.iter().enumerate().filter_map(fault).collect()
}

#[pyfunction]
pub fn apply_moves(
    tiles: &[u8],
    start: usize,
    size: Sides,
    moves: Vec<String>,
    notation: &str,
) -> Result<Vec<u8>, Failure> {
    let piece = Piece { size: size_of_sides(size)?, tiles, start };
    let notation: Notation = notation.parse().map_err(Failure::settings)?;
    let play = |(index, text): (usize, &String)| {
        let (board, written) =
            (piece.board(index)?, text.parse::<Written>().map_err(|why| why.to_string()));
        written
            .and_then(|it| it.play(&board, notation).whole())
            .map_err(|why| Failure::Input(why, Some(start + index)))
    };
    moves
        .iter()
        .take(piece.count())
        .enumerate()
        .map(play)
        .collect::<Result<Vec<_>, _>>()
        .map(tiles_of)
}

/// Four boards for each, of which one that cannot be reached is the board itself, and four flags.
#[pyfunction]
pub fn neighbours(tiles: &[u8], start: usize, size: Sides) -> Result<(Vec<u8>, Vec<u8>), Failure> {
    let (piece, mut all, mut legal) =
        (Piece { size: size_of_sides(size)?, tiles, start }, Vec::<Board>::new(), Vec::new());
    for index in 0..piece.count() {
        let board = piece.board(index)?;
        for next in tilepdb::neighbours(&board) {
            legal.push(u8::from(next.is_some()));
            all.push(next.unwrap_or_else(|| board.clone()));
        }
    }
    Ok((tiles_of(all), legal))
}
