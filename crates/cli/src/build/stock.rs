//! `pdb-build list` and `pdb-build remove`: what the folder holds.

use super::record::{FormatArg, Printer, Record};
use super::workshop::Workshop;
use crate::common::records::{Column, Value, Writer};
use crate::common::terminal::{Stdout, note};
use crate::common::units::{show_bytes, show_plural};
use crate::common::{Exit, Shared};
use anyhow::{Context, Result};
use std::{fs, io};
use tilepdb_table::Subject;

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    format: FormatArg,
}

impl List {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let shop = Workshop::new(shared)?;
        let mut printer = Printer::new(self.format.format, &[]);
        let (mut tables, mut automata, mut bytes, mut exit) = (0, 0, 0, Exit::Success);
        for item in shop.stored()? {
            let header = match item.header() {
                Ok(header) => header,
                Err(error) => {
                    note(item.explain(&error));
                    exit = Exit::Partial;
                    continue;
                }
            };
            bytes += header.file_bytes();
            let Subject::Table(key) = &header.subject else {
                automata += 1;
                continue;
            };
            let view = &shop.view(key);
            printer.write(
                &Record {
                    view,
                    key,
                    histogram: &header.histogram,
                    path: &item.path,
                    bytes: header.file_bytes(),
                },
                Vec::new(),
            )?;
            tables += 1;
        }
        printer.writer.flush()?;
        if !shared.quiet {
            let automata = match automata {
                0 => String::new(),
                1 => " and 1 pruning automaton".to_owned(),
                _ => format!(" and {automata} pruning automata"),
            };
            let (tables, folder) = (show_plural(tables, "table"), shop.folder()?.path().display());
            note(format_args!("{tables}{automata}, {}, in {folder}", show_bytes(bytes)));
        }
        Ok(exit)
    }
}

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
        let shop = Workshop::new(shared)?;
        let mut items = shop.items_of_all(&self.heuristics)?;
        items.sort_by_key(|item| item.view.is_none());
        let folder = shop.folder()?;
        folder.clear_remains();
        let columns = [Column::right("bytes").width(7), Column::left("path")];
        let (mut writer, mut failure) =
            (Writer::new(Box::new(Stdout), self.format.format, &columns), Ok(()));
        for item in &items {
            // An automaton serves every heuristic of its size, so it goes with the last table.
            if let Some(Subject::Automaton(size, _)) = item.subject {
                let mut others = shop.stored()?.into_iter().filter_map(|item| item.subject);
                if others.any(|other| matches!(other, Subject::Table(_)) && other.serves(size)) {
                    continue;
                }
            }
            let (path, bytes) =
                (item.path.display(), item.path.metadata().map_or(0, |file| file.len()));
            match fs::remove_file(&item.path) {
                Ok(()) => writer.write(&[Value::Bytes(bytes), path.to_string().into()])?,
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    failure = Err(error).with_context(|| format!("cannot remove {path}"));
                    break;
                }
                Err(_) if item.view.is_some() => note(format_args!("{path} is not stored")),
                Err(_) => {}
            }
        }
        failure.and(writer.flush()).map(|()| Exit::Success)
    }
}
