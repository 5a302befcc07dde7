//! The commands of `pdb-build`.

mod export;
mod info;
mod make;
mod record;
mod stock;
mod verify;
mod workshop;

use crate::common::{Exit, Shared};
pub use make::Build;

/// Ends the program's `--help`.
pub const EXAMPLES: &str = "Examples:
  pdb-build                                  the tables that 4x4 boards need
  pdb-build --size 5x5                       those that 5x5 boards need
  pdb-build 6-6-3:classic                    those of a named heuristic
  pdb-build tiles=1-4/5-8 --size 3x3         those of your own patterns
  pdb-build list                             what is stored

Exit status: 0 on success, 1 when a stored file failed a check, 2 when the command could not run,
130 on Ctrl-C.";

/// Flattened into `pdb-build`.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Build the tables that are missing or damaged (the default command)
    #[command(after_help = EXAMPLES)]
    Build(Build),
    /// List the stored tables, with their sizes
    ///
    /// Tiles are numbered by --goal wherever that goal can use the table. With --size, only the
    /// tables of that size are listed. Only headers are read: `verify` checks the values.
    #[command(
        after_help = "Examples:\n  pdb-build list\n  pdb-build list --goal first --format jsonl"
    )]
    List(stock::List),
    /// Show a table's header, and draw its entries at each depth
    #[command(after_help = "Examples:\n  pdb-build info 7-8\n  pdb-build info 7-8 --format jsonl")]
    Info(info::Info),
    /// Prove the values right, not only the checksum
    ///
    /// Works out every distance again, by a search that shares no moves with the builder, and
    /// compares every entry. It takes many times as long as a build.
    #[command(after_help = "Examples:\n  pdb-build verify\n  pdb-build verify 6-6-3:classic")]
    Verify(verify::Verify),
    /// Delete the tables of a heuristic
    ///
    /// A table that another heuristic shares goes too, and is built again when it is next needed.
    /// Programs that have it open carry on.
    #[command(after_help = "Example:\n  pdb-build remove 6-6-3:classic")]
    Remove(stock::Remove),
    /// Write classic tables as plain byte arrays, for other programs
    ///
    /// Each pattern gives a .bin file, with one byte for each list of its tiles' cells in
    /// lexicographic order, and a .json file that describes it. Missing tables are built first.
    #[command(after_help = "Example:\n  pdb-build export 6-6-3:classic --goal first --output pdbs")]
    Export(export::Export),
}

impl Command {
    pub fn run(self, shared: &Shared) -> anyhow::Result<Exit> {
        match self {
            Command::Build(build) => build.run(shared),
            Command::List(list) => list.run(shared),
            Command::Info(info) => info.run(shared),
            Command::Verify(verify) => verify.run(shared),
            Command::Remove(remove) => remove.run(shared),
            Command::Export(export) => export.run(shared),
        }
    }
}
