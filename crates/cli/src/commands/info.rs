//! `pdb-build info`: a table's header, and its histogram drawn in the terminal.

use super::each_table::{FormatArg, Printer, files_named};
use crate::args::Shared;
use crate::program::Exit;
use crate::terminal::note;
use anyhow::Result;
use std::path::PathBuf;
use tilepdb::{TableInfo, Tables};
use tilepdb_formats::align::{self, Column};
use tilepdb_formats::text::printable;
use tilepdb_formats::units::{show_bytes, show_count};

/// The length of the longest bar, in characters.
const BAR: usize = 50;

#[derive(clap::Args)]
pub struct Info {
    /// A heuristic such as 7-8, or a table's file
    #[arg(value_name = "HEURISTIC|FILE", default_value = "auto")]
    names: Vec<PathBuf>,

    #[command(flatten)]
    format: FormatArg,
}

impl Info {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let solver = shared.solver()?;
        let (tables, mut printer) = (Tables::of(&solver), Printer::new(&self.format, &[]));
        let (mut exit, mut gap) = (Exit::Success, "");
        for file in files_named(tables, &self.names, shared)? {
            match tables.read(&file) {
                Ok(info) if self.format.is_text() => {
                    printer.writer.write_lines(std::mem::replace(&mut gap, "\n"));
                    printer.writer.write_lines(&describe(&info));
                }
                Ok(info) => printer.write(&info, Vec::new())?,
                Err(error) => {
                    note(format_args!("error: {error}"));
                    exit = Exit::Failure;
                }
            }
        }
        printer.writer.flush()?;
        Ok(exit)
    }
}

fn describe(info: &TableInfo) -> String {
    let TableInfo { description, version, checksum, histogram, .. } = info;
    let (path, bytes) =
        (printable(&info.path.to_string_lossy()).into_owned(), show_bytes(info.bytes));
    let mut text = format!(
        "{description}\npath     {path}\nfile     {bytes}, format version {version}, CRC-32 {checksum:08x}\n"
    );
    let Some(&most) = histogram.iter().max() else { return text };
    let (entries, deepest) = (show_count(info.entries()), histogram.len() - 1);
    text += &format!("entries  {entries}, of mean {:.3} and at most {deepest}\n", info.mean());
    for (code, &count) in info.codes.iter().enumerate() {
        text += &format!("code {code}   {}\n", show_count(count));
    }
    text += "\n";
    let columns = [
        Column::right("depth"),
        Column::right("entries").width(show_count(most).len()),
        Column::left(""),
    ];
    text += &align::line(&columns, columns.map(|column| column.name));
    for (depth, &count) in histogram.iter().enumerate() {
        let cells = [depth.to_string(), show_count(count), bar(count as f64 / most as f64)];
        text += &align::line(&columns, cells);
    }
    text
}

/// A bar of this share of the full length, to an eighth of a character.
fn bar(share: f64) -> String {
    let eighths = (share * (8 * BAR) as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
