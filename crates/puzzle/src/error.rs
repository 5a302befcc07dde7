//! Why a size, a board or a goal is not valid, and the ways to make a size, which can fail.

use crate::Size;

/// Why a size, a board, a goal or a metric is not valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is zero or too long, or the board has a single cell.
    #[error("{rows}x{columns} is not a board size: sizes run from 1x2 to 1000x1000")]
    #[non_exhaustive]
    Size {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        columns: usize,
    },
    /// Text that is not of the form `RxC`.
    #[error("{0:?} is not a size: write rows by columns, such as 4x4")]
    SizeText(String),
    /// Text that names no metric.
    #[error("{0:?} is not a metric: the metrics are single-tile, multi-tile and heavy")]
    Metric(String),
    /// Text that states no partial goal, or one that does not suit the board.
    #[error("{0}")]
    PartialGoal(String),
    /// The number of tiles differs from the number of cells.
    #[error("a {size} board has {} cells, not {found}", size.cells())]
    #[non_exhaustive]
    Length {
        /// The size asked for.
        size: Size,
        /// The number of tiles given, the blank included.
        found: usize,
    },
    /// A tile's number is too large for the board.
    #[error("{tile} is outside 0..{largest}")]
    #[non_exhaustive]
    OutOfRange {
        /// The number given.
        tile: u32,
        /// The board's largest tile.
        largest: u32,
    },
    /// One tile stands on two cells, so another is absent.
    #[error("{} appears twice and {} is missing", tile_name(*twice), tile_name(*missing))]
    #[non_exhaustive]
    Duplicate {
        /// The first tile that repeats.
        twice: u32,
        /// The lowest tile that is absent.
        missing: u32,
    },
    /// The goal is a board of another size.
    #[error("the board is {board} but the goal is {goal}")]
    #[non_exhaustive]
    GoalSize {
        /// The board's size.
        board: Size,
        /// The goal's size.
        goal: Size,
    },
}

fn tile_name(tile: u32) -> String {
    if tile == 0 { "the blank (0)".to_owned() } else { format!("tile {tile}") }
}

impl Size {
    /// Checks a number of rows and columns.
    pub fn new(rows: usize, columns: usize) -> Result<Size, BoardError> {
        Size::checked(rows, columns).ok_or(BoardError::Size { rows, columns })
    }
}

impl std::str::FromStr for Size {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Size, BoardError> {
        let sides = text.split_once(['x', 'X', '×']).and_then(|(rows, columns)| {
            Some((rows.trim().parse().ok()?, columns.trim().parse().ok()?))
        });
        let (rows, columns) = sides.ok_or_else(|| BoardError::SizeText(text.to_owned()))?;
        Size::new(rows, columns)
    }
}
