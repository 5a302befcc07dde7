//! `pdb-build list`: what the folder holds.

use super::each_table::{FormatArg, Printer};
use crate::args::Shared;
use crate::program::Exit;
use crate::terminal::note;
use anyhow::Result;
use tilepdb::{TableKind, Tables};
use tilepdb_formats::units::{counted, show_bytes};

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    format: FormatArg,
}

impl List {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let solver = shared.solver()?;
        let (tables, mut printer) = (Tables::of(&solver), Printer::new(&self.format, &[]));
        let (mut listed, mut automata, mut bytes, mut exit) = (0, 0, 0, Exit::Success);
        for file in tables.stored(shared.size)? {
            match tables.read_header(&file) {
                Ok(info) if shared.metric.is_some_and(|metric| metric != info.metric) => {}
                Ok(info) => {
                    printer.write(&info, Vec::new())?;
                    *if info.kind == TableKind::Automaton { &mut automata } else { &mut listed } +=
                        1;
                    bytes += info.bytes;
                }
                Err(error) => {
                    note(error);
                    exit = Exit::Partial;
                }
            }
        }
        printer.writer.flush()?;
        if !shared.quiet {
            let automata = match automata {
                0 => String::new(),
                1 => " and 1 pruning automaton".to_owned(),
                _ => format!(" and {automata} pruning automata"),
            };
            let (listed, folder) = (counted(listed, "table"), tables.folder()?.display());
            note(format_args!("{listed}{automata}, {}, in {folder}", show_bytes(bytes)));
        }
        Ok(exit)
    }
}
