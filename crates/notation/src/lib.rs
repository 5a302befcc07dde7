//! Instance files and move strings, read and written.
//!
//! This crate is internal to `tilepdb` and changes without notice.
