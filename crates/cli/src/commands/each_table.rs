//! What the commands of `pdb-build` share: the files that the user's words stand for, and their rows.

use crate::args::{Shared, Style, styles};
use crate::terminal::{Stdout, note};
use anyhow::{Context, Result, bail, ensure};
use std::path::PathBuf;
use tilepdb::{Error, TableFile, TableInfo, TableKind, Tables};
use tilepdb_formats::align::Column;
use tilepdb_formats::records::{Value, Writer};
use tilepdb_formats::text::goal_name;
use tilepdb_formats::units::ranges;

#[derive(clap::Args)]
pub struct FormatArg {
    /// How to print the records
    #[arg(long, default_value = "text", value_parser = styles(&[]))]
    format: Style,
}

impl FormatArg {
    pub fn is_text(&self) -> bool {
        self.format == Style::Text
    }

    pub fn writer(&self, columns: &[Column]) -> Writer {
        Writer::new(Box::new(Stdout), self.format.format(), columns)
    }
}

pub fn is_table(file: &TableFile) -> bool {
    file.kind != Some(TableKind::Automaton)
}

fn add_new(all: &mut Vec<TableFile>, files: impl IntoIterator<Item = TableFile>) {
    for file in files {
        if all.iter().all(|earlier| earlier.path != file.path) {
            all.push(file);
        }
    }
}

/// The files that some heuristics need, and then the others that they use where those are stored, each once.
pub fn files_of(
    tables: Tables,
    heuristics: &[String],
    shared: &Shared,
) -> Result<[Vec<TableFile>; 2]> {
    let mut all = Vec::new();
    for heuristic in heuristics {
        let files = tables.needed_by(heuristic, shared.size)?;
        if !files.iter().any(is_table) {
            note(format_args!("{heuristic} uses no tables on this size"));
        }
        add_new(&mut all, files);
    }
    let needed = all.len();
    for heuristic in heuristics {
        add_new(&mut all, tables.optional_for(heuristic, shared.size)?);
    }
    let optional = all.split_off(needed);
    Ok([all, optional])
}

/// The files that some words stand for, each of which is a heuristic or a file. A heuristic's
/// automaton and optional tables are among them only if they are stored, since solvers can do without.
pub fn files_named(tables: Tables, words: &[PathBuf], shared: &Shared) -> Result<Vec<TableFile>> {
    let mut all = Vec::new();
    for word in words {
        let text = word.to_string_lossy();
        let files = match tables.needed_by(&text, shared.size) {
            Err(_) if word.is_file() || text.ends_with(".tpdb") => {
                add_new(&mut all, [tables.file(word)]);
                continue;
            }
            Err(_) if word.is_dir() => bail!("{text} is a folder: name it with --tables"),
            Err(error @ Error::Settings(_)) => {
                return Err(error).context(format!("there is no file {text}"));
            }
            files => files?,
        };
        ensure!(files.iter().any(is_table), "{text} uses no tables on this size");
        add_new(&mut all, files.into_iter().filter(|file| is_table(file) || file.path.exists()));
        add_new(
            &mut all,
            tables.optional_for(&text, shared.size)?.into_iter().filter(|file| file.path.exists()),
        );
    }
    Ok(all)
}

/// Prints a row for each table. Text leaves out the histogram, and ends with the long path.
pub struct Printer {
    pub writer: Writer,
    is_text: bool,
}

impl Printer {
    /// A printer for the common fields, and `extra` ones.
    pub fn new(format: &FormatArg, extra: &[Column]) -> Printer {
        let common = [
            Column::left("size"),
            Column::left("goal").width(5),
            Column::left("tiles").width(14),
            Column::left("kind").width(10),
            Column::right("entries").width(13),
            Column::right("bytes").width(7),
            Column::left("path"),
            Column::right("mean").width(5),
            Column::left("histogram"),
            Column::left("metric").width(11),
            Column::left("classes"),
        ];
        let is_text = format.is_text();
        Printer { writer: format.writer(&arrange(common, extra.to_vec(), is_text)), is_text }
    }

    /// An automaton gets no row.
    pub fn write(&mut self, info: &TableInfo, extra: Vec<Value>) -> Result<()> {
        if info.kind == TableKind::Automaton {
            return Ok(());
        }
        let tiles = Vec::from_iter(info.tiles.iter().map(|&tile| tile as usize));
        let classes =
            Vec::from_iter(info.classes.iter().map(|class| {
                ranges(&Vec::from_iter(class.iter().map(|&tile| tile as usize)), ",")
            }));
        let classes = (!classes.is_empty()).then(|| classes.join("/"));
        let common = [
            info.goal.size().to_string().into(),
            if self.is_text { goal_name(&info.goal).into() } else { (&info.goal).into() },
            if self.is_text {
                classes.clone().unwrap_or_else(|| ranges(&tiles, ",")).into()
            } else {
                Value::list(tiles)
            },
            info.kind.to_string().into(),
            info.entries().into(),
            Value::Bytes(info.bytes),
            info.path.display().to_string().into(),
            info.mean().into(),
            Value::list(info.histogram.iter().copied()),
            info.metric.to_string().into(),
            classes.into(),
        ];
        Ok(self.writer.write(&arrange(common, extra, self.is_text))?)
    }
}

fn arrange<T>(common: [T; 11], extra: Vec<T>, is_text: bool) -> Vec<T> {
    let [first @ .., path, mean, histogram, metric, classes] = common;
    if !is_text {
        // The columns of release 1 keep their places.
        let first = first.into_iter().chain([path, mean, histogram]);
        return first.chain(extra).chain([metric, classes]).collect();
    }
    first.into_iter().chain([metric, mean]).chain(extra).chain([path]).collect()
}
