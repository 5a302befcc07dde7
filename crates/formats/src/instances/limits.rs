//! The limits that the manual states, which keep any input from exhausting the memory or the time.

/// Bytes in one line or one bracketed value: room for a 1000x1000 board and its goal.
pub const LINE_BYTES: usize = 32 << 20;
/// Brackets open at once.
pub const NESTING: usize = 32;
/// Lines read ahead to tell which columns hold the board.
pub const COLUMN_LOOK_AHEAD: usize = 64;
/// Bytes in a quoted CSV field of several lines.
pub const FIELD_BYTES: usize = 4 << 20;
/// Lines in one grid.
pub const GRID_LINES: usize = 4096;
/// Cells of the largest board.
pub const CELLS: usize = tilepdb_puzzle::MAX_SIDE * tilepdb_puzzle::MAX_SIDE;
