//! Which tokens make a board, and what its tiles are. These functions know nothing of the rest of a file.

pub mod field;
pub mod numbers;
pub mod packed;
pub mod span;
pub mod stack;
