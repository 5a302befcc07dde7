//! A stored file: what it holds, its header, and reading and writing it.

mod error;
mod header;
mod load;
mod save;
mod subject;

pub use error::{Fault, FileError};
pub use header::{HEADER_BYTES, Header};
pub use load::Contents;
pub use subject::{EXTENSION, Subject};

/// The latest version of the format. This release reads every version from 1 to that.
const LATEST_VERSION: u32 = 2;
