//! Adds a heuristic of your own to the table of `pdb-solve compare`.
//!
//!     cargo run --release -p tilepdb --example own_heuristic

use std::sync::Arc;
use tilepdb::{Board, Comparison, Heuristic, Solver};

/// One move for each tile outside its goal row, and one for each outside its goal column.
struct RowsAndColumns;

impl Heuristic for RowsAndColumns {
    fn name(&self) -> &str {
        "rows-and-columns"
    }

    fn estimate(&self, board: &Board, goal: &Board) -> u32 {
        let columns = board.size().columns();
        let mut moves = 0;
        for (cell, tile) in board.tiles().iter().enumerate().filter(|(_, tile)| **tile != 0) {
            let home = goal.tiles().iter().position(|other| other == tile).unwrap_or(cell);
            moves += u32::from(cell / columns != home / columns);
            moves += u32::from(cell % columns != home % columns);
        }
        moves
    }

    /// No move helps more than one tile by one, so the value is never too high.
    fn is_admissible(&self) -> bool {
        true
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let size = "3x3".parse()?;
    let mut comparison = Comparison::new([
        Board::new(size, [8, 6, 7, 2, 5, 4, 3, 0, 1])?,
        Board::new(size, [6, 4, 7, 8, 5, 0, 3, 2, 1])?,
        Board::new(size, [8, 1, 3, 4, 0, 2, 7, 6, 5])?,
    ]);
    comparison.add(&Solver::builder().custom_heuristic(Arc::new(RowsAndColumns)).open()?)?;
    for name in ["misplaced", "manhattan", "linear-conflict"] {
        comparison.add(&Solver::builder().heuristic(name).open()?)?;
    }
    println!("{comparison}");
    Ok(())
}
