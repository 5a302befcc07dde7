//! Comparing heuristics, and searching for good ones.

mod compare;
mod halt;
mod report;
mod tune;

use crate::common::{Exit, Shared};

/// The partitions of `auto`, without the race from both ends that plain `auto` is on some sizes.
const ONE_WAY_AUTO: &str = "max(auto auto)";

/// Flattened into `pdb-solve`.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve the same boards with several heuristics, and print a row for each
    #[command(after_help = compare::EXAMPLES)]
    Compare(compare::Compare),
}

impl Command {
    pub fn run(self, shared: &Shared) -> anyhow::Result<Exit> {
        let Command::Compare(compare) = self;
        compare.run(shared)
    }
}

/// Flattened into `pdb-build`.
#[derive(clap::Subcommand)]
pub enum Tune {
    /// Search for the partition that needs the fewest nodes, within a budget of bytes and seconds
    #[command(after_help = tune::EXAMPLES)]
    Tune(tune::Tune),
}

impl Tune {
    pub fn run(self, shared: &Shared) -> anyhow::Result<Exit> {
        let Tune::Tune(tune) = self;
        tune.run(shared)
    }
}
