//! `pdb-build build`: sees that the folder has a sound file for all that some heuristics need.

use super::each_table::{FormatArg, Printer, files_of};
use crate::args::Shared;
use crate::program::{Exit, is_closed_pipe};
use crate::terminal::{note, progress};
use anyhow::Result;
use std::time::Instant;
use tilepdb::Tables;
use tilepdb_formats::align::Column;
use tilepdb_formats::records::Value;

/// Ends the program's `--help`.
pub const EXAMPLES: &str = "Examples:
  pdb-build                                  the fastest tables for 4x4 boards
  pdb-build 7-8                              only the plain ones, a quarter of the size
  pdb-build --size 5x5                       those that 5x5 boards need
  pdb-build 6-6-3:classic                    those of a named heuristic
  pdb-build tiles=1-4/5-8 --size 3x3         those of your own patterns
  pdb-build --metric multi-tile              those of another metric
  pdb-build --only fringe                    those of a partial goal
  pdb-build list                             what is stored

Exit status: 0 on success, 1 when a stored file failed a check, 2 when the command could not run.
After Ctrl-C it dies of that signal, which a shell shows as 130.";

// The arguments of the default command, which the program also takes without the command's name.
#[derive(clap::Args)]
pub struct Build {
    /// Such as 7-8, 6-6-3:classic or tiles=1-4/5-8, in the tile numbers of --goal
    #[arg(value_name = "HEURISTIC", default_value = "auto")]
    heuristics: Vec<String>,

    /// Build the tables even if they are stored, and replace them
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    format: FormatArg,
}

impl Build {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let solver = shared.solver()?;
        let tables = Tables::of(&solver);
        let [mut files, optional] = files_of(tables, &self.heuristics, shared)?;
        tables.check_room(&files, self.force)?;
        match tables.check_room(&[&files[..], &optional].concat(), self.force) {
            Ok(()) => files.extend(optional),
            Err(error) => note(format_args!(
                "the larger tables, which make a search much faster, are left out: {error}"
            )),
        }
        let mut printer =
            Printer::new(&self.format, &[Column::right("seconds"), Column::left("built")]);
        for file in &files {
            let start = Instant::now();
            let built = tables.build(file, self.force, &progress::options())?;
            let seconds = Value::Real(start.elapsed().as_secs_f64(), 2);
            printer.write(&tables.read_header(file)?, vec![seconds, built.into()])?;
            // Whoever stops reading the records still wants the tables.
            match printer.writer.flush().map_err(anyhow::Error::from) {
                Err(error) if !is_closed_pipe(&error) => return Err(error),
                _ => {}
            }
        }
        printer.writer.flush()?;
        Ok(Exit::Success)
    }
}
