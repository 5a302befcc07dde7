//! Tests of `pdb-solve compare` and `pdb-build tune`, on the real programs.
#![cfg_attr(not(unix), allow(unused, reason = "some tests need signals or a shell"))]

#[path = "../support/mod.rs"]
mod support;

mod compare;
mod literature;
mod markup;
mod outputs;
mod paper;
mod results;
mod resume;
mod sweep;
mod tune;

use support::Sandbox;
use tilepdb_puzzle::Goal;
use tilepdb_puzzle::random::Rng;

/// A sandbox with `boards.txt`: seeded uniform boards for the goal with the blank last.
fn with_boards(size: &str, count: u64) -> Sandbox {
    let (sandbox, goal) = (Sandbox::new(), Goal::Last.board(size.parse().unwrap()).unwrap());
    let boards = (0..count).map(|number| format!("{}\n", Rng::new(7, number).uniform(&goal)));
    sandbox.write("boards.txt", format!("# goal: last\n{}", String::from_iter(boards)));
    sandbox
}

#[track_caller]
fn number(record: &serde_json::Value, name: &str) -> f64 {
    record[name].as_f64().unwrap_or_else(|| panic!("no number {name} in {record}"))
}
