//! Tests of `pdb-solve` and `pdb-solve merge`, on the real program.
#![cfg_attr(not(unix), allow(unused, reason = "some tests need signals or a shell"))]

#[path = "../support/mod.rs"]
mod support;

mod adaptive;
mod anytime;
mod assumed_goal;
mod best_so_far;
mod boards;
mod file_formats;
mod golden;
mod input;
mod memory;
mod metrics;
mod own_words;
mod ownership;
mod partial;
mod program;
mod records;
mod reference;
mod release_1;
mod residual;
mod resume;
mod retries;
mod shards;
mod streams;
