//! The tokens of one line or field, and the board that they spell. The later stages share these.

pub mod field;
pub mod packed;
pub mod pair;
pub mod row;
pub mod span;
pub mod stack;
pub mod tiles;
