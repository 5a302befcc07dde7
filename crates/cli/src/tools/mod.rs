//! The commands of `pdb-solve` that work on boards without solving a batch.

use crate::common::{Exit, Shared};

/// Flattened into `pdb-solve`.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _shared: &Shared) -> anyhow::Result<Exit> {
        match self {}
    }
}
