//! `pdb-build export`: classic tables as plain byte arrays, in the user's goal.

use super::each_table::{FormatArg, Printer};
use crate::args::Shared;
use crate::program::Exit;
use crate::terminal::{note, progress};
use anyhow::Result;
use std::path::PathBuf;
use tilepdb::{TableKind, Tables};

#[derive(clap::Args)]
pub struct Export {
    /// Such as 6-6-3:classic or tiles=1-4/5-8:classic, in the tile numbers of --goal
    heuristic: String,

    /// The folder to write to
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    /// Overwrite files that exist
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    format: FormatArg,
}

impl Export {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let solver = shared.solver()?;
        let tables = Tables::of(&solver);
        let (size, options) = (shared.size, &progress::options());
        let exported = tables.export(&self.heuristic, size, &self.output, self.force, options)?;
        let stored = tables.needed_by(&self.heuristic, shared.size).unwrap_or_default();
        if stored
            .iter()
            .any(|file| matches!(file.kind, Some(TableKind::ZeroAware | TableKind::Residual)))
        {
            note(
                "a byte array has no place for the blank, so the patterns are exported as classic tables",
            );
        }
        if shared.goal.is_none() {
            note("no --goal was given, so the files are for goal last (1 2 ... 0)");
        }
        let mut printer = Printer::new(&self.format, &[]);
        exported.iter().try_for_each(|info| printer.write(info, Vec::new()))?;
        printer.writer.flush()?;
        Ok(Exit::Success)
    }
}
