//! Pattern tables: the index, the file format, and the folder that stores the files.
//!
//! This crate is internal to `tilepdb` and changes without notice.
#![forbid(unsafe_code)]

mod anchors;
mod automaton;
mod file;
pub mod grid;
mod index;
mod key;
pub mod labelled;
mod store;
mod table;

pub use anchors::{Anchors, Approach};
pub use automaton::Automaton;
pub use file::{Contents, EXTENSION, Fault, FileError, HEADER_BYTES, Header, Subject};
pub use index::{Index, Indexes, Place, TableSize, cohorts, orders};
pub use key::{Kind, MAX_CELLS, MAX_TILES, TableKey};
pub use store::Folder;
pub use table::Table;
