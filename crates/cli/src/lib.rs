//! The programs `pdb-build` and `pdb-solve`.
//!
//! This crate is internal to `tilepdb` and changes without notice.
