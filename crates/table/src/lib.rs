//! Pattern tables: their index, and the bytes in which they are stored.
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
pub mod residual;
mod table;

pub use anchors::{Anchors, Approach};
pub use automaton::Automaton;
pub use file::{Contents, EXTENSION, Fault, HEADER_BYTES, Header, Subject};
pub use index::{Index, Indexes, Place, TableSize, cohorts, orders};
pub use key::{Kind, MAX_CELLS, MAX_TILES, TableKey};
pub use table::Table;
