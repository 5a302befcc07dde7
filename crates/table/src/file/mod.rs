//! The bytes of a stored file: what it holds, its name, its header and its payload.

mod contents;
mod error;
mod header;
mod subject;

pub use contents::Contents;
pub use error::Fault;
pub use header::{HEADER_BYTES, Header};
pub use subject::{EXTENSION, Subject};

/// The latest version of the format. This release reads every version from 1 to that.
const LATEST_VERSION: u32 = 3;
