//! Pattern tables: the index, the file format, the memory map and the folder that holds them.
//!
//! This crate is internal to `tilepdb` and changes without notice.

mod automaton;
pub mod cohorts;
pub mod grid;
mod index;
mod key;
pub mod orders;

pub use automaton::Automaton;
pub use index::{Index, Place};
pub use key::{Kind, MAX_CELLS, MAX_TILES, TableKey};
