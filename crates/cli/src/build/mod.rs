//! The commands of `pdb-build`.

use crate::common::{Exit, Shared};

/// Ends the program's `--help`.
pub const EXAMPLES: &str = "";

// The arguments of the default command, which the program also takes without the command's name.
#[derive(clap::Args)]
pub struct Build {}

impl Build {
    pub fn run(self, _shared: &Shared) -> anyhow::Result<Exit> {
        anyhow::bail!("this command is not written yet")
    }
}

/// Flattened into `pdb-build`.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _shared: &Shared) -> anyhow::Result<Exit> {
        match self {}
    }
}
