//! Stage 3: finding the boards among rows of tokens that no header names.

pub mod grid;
pub mod header;
pub mod line;
pub mod pair;
