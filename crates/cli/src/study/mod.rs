//! Comparing heuristics, and searching for good ones.

use crate::common::{Exit, Shared};

/// Flattened into `pdb-solve`.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _shared: &Shared) -> anyhow::Result<Exit> {
        match self {}
    }
}

/// Flattened into `pdb-build`.
#[derive(clap::Subcommand)]
pub enum Tune {}

impl Tune {
    pub fn run(self, _shared: &Shared) -> anyhow::Result<Exit> {
        match self {}
    }
}
