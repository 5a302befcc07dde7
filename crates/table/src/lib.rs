//! Pattern tables: the index, the file format, the memory map and the folder that holds them.
//!
//! This crate is internal to `tilepdb` and changes without notice.

mod automaton;
mod census;
pub mod cohorts;
pub mod grid;
mod index;
mod key;
pub mod orders;
mod pages;
mod replace;
mod table;

pub use automaton::Automaton;
pub use census::Census;
pub use index::{Index, Place};
pub use key::{Kind, MAX_CELLS, MAX_TILES, TableKey};
pub use pages::Pages;
pub use replace::replace_file;
pub use table::{HEADER_BYTES, Table};
