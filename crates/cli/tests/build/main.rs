//! Tests of `pdb-build`, and of how both programs treat the folder of tables, on the real programs.
#![cfg_attr(not(unix), allow(unused, reason = "some tests need signals or a shell"))]

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod export;
mod reference;
#[cfg(target_os = "linux")]
mod simulated;
#[cfg(unix)]
mod trust;

use std::path::{Path, PathBuf};
use support::Ran;

/// The files of a folder, by name.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

/// The files of a folder that are not finished tables or automata.
fn remains(folder: &Path) -> Vec<PathBuf> {
    files(folder).into_iter().filter(|path| path.extension().is_none_or(|e| e != "tpdb")).collect()
}

/// The file of the first record.
fn path_of(ran: &Ran) -> PathBuf {
    ran.records()[0]["path"].as_str().unwrap().into()
}
