//! Records: what a command says about one board, written and read in every format.
//!
//! `schema` lists the fields, once. The writers, the readers and the Python package follow it.

mod claim;
mod combine;
mod figures;
mod foreign;
mod lines;
mod retry;
mod schema;
mod shard;
mod stored;
mod value;
mod write;

pub use crate::kept::{Kept, MOST_KEPT, lasting_name};
pub use claim::Evidence;
pub use combine::combine;
pub use foreign::{ForeignRecord, read_foreign};
pub use schema::{Fields, Forecast, Iteration, Record, Status, group};
pub use shard::Shard;
pub use stored::{StoredLines, is_whole, lacks_only_line_break, read_line};
pub use value::Value;
pub use write::{Format, JsonArray, Writer, header_line, push_line};
