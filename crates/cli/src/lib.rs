//! The programs `pdb-build` and `pdb-solve`. They parse arguments, call the library, and print.
//!
//! This crate is internal to `tilepdb` and changes without notice. Each program is a function that
//! returns its exit status, because the Python package runs them inside the interpreter.

mod args;
mod commands;
mod input;
mod output;
mod program;
mod terminal;

pub use commands::{ComparisonFiles, FileNames, pdb_build, pdb_solve};
