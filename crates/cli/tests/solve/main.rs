//! Tests of `pdb-solve` and `pdb-solve merge`, on the real program.

#[path = "../support/mod.rs"]
mod support;

mod program;
