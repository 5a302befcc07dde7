//! `pdb-build remove`: deletes the tables of some heuristics.

use super::each_table::{FormatArg, files_of, is_table};
use crate::args::Shared;
use crate::program::Exit;
use crate::terminal::note;
use anyhow::Result;
use tilepdb::Tables;
use tilepdb_formats::align::Column;
use tilepdb_formats::records::Value;

#[derive(clap::Args)]
pub struct Remove {
    /// Such as 7-8, 6-6-3:classic or tiles=1-4/5-8, in the tile numbers of --goal
    #[arg(value_name = "HEURISTIC", required = true)]
    heuristics: Vec<String>,

    #[command(flatten)]
    format: FormatArg,
}

impl Remove {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let solver = shared.solver()?;
        let [mut files, optional] = files_of(Tables::of(&solver), &self.heuristics, shared)?;
        files.extend(optional.into_iter().filter(|file| file.path.exists()));
        // An automaton goes with the last table of its size.
        files.sort_by_key(|file| !is_table(file));
        let mut writer =
            self.format.writer(&[Column::right("bytes").width(7), Column::left("path")]);
        let removed = files.iter().try_for_each(|file| -> Result<()> {
            let path = file.path.display().to_string();
            match Tables::of(&solver).remove(file)? {
                Some(bytes) => writer.write(&[Value::Bytes(bytes), path.into()])?,
                None if is_table(file) => note(format_args!("{path} is not stored")),
                None => {}
            }
            Ok(())
        });
        let flushed = writer.flush();
        removed.and(Ok(flushed?)).map(|()| Exit::Success)
    }
}
