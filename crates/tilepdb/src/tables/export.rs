//! Classic tables as plain byte arrays, in the user's goal.

use super::pattern::Pattern;
use super::{TableFile, TableInfo, Tables, failed};
use crate::store::{Policy, build_command};
use crate::{Error, Metric, Options, Result, Size};
use std::path::{Path, PathBuf};
use tilepdb_builder::{BuildControl, lexicographic};
use tilepdb_formats::setting::name_of;
use tilepdb_formats::units::ranges;
use tilepdb_platform::lock::Lock;
use tilepdb_platform::replace::replace_file;
use tilepdb_table::{Contents, Header, Kind, Subject, TableKey};

/// The version of the exported format.
const VERSION: u32 = 1;

/// The layout, as every description states it.
const FORMULA: &str = "Number the cells row by row from 0. Start with rank = 0. For each tile of \
    `tiles` in turn, counting i from 0: rank = rank * (cells - i) + (the tile's cell, less the \
    number of earlier tiles of the list that stand on lower cells). Byte `rank` of `file` is the \
    least number of moves of these tiles that brings them to their cells in `goal`.";

impl Tables<'_> {
    /// Writes each pattern of a heuristic into `folder` as a classic table, for other programs.
    ///
    /// A pattern gives a `.bin` file, with one byte for each list of its tiles' cells in
    /// lexicographic order, and a `.json` file that describes it. Missing tables are built first.
    /// Unless `force` is set, nothing is written if any of the files exists. One that another export is
    /// writing is refused in any case. `size` is as for
    /// [`Tables::needed_by`]. The result describes the `.bin` files.
    pub fn export(
        &self,
        heuristic: &str,
        size: Option<Size>,
        folder: &Path,
        force: bool,
        options: &Options,
    ) -> Result<Vec<TableInfo>> {
        let ((plan, goal), mut patterns) = (self.plan(heuristic, size)?, Vec::<Pattern>::new());
        // Patterns that share a stored table still need a file each.
        for &cells in plan.partitions().flat_map(|partition| &partition.patterns) {
            let is_new = patterns.iter().all(|earlier| earlier.cells != cells);
            patterns.extend(is_new.then(|| Pattern::new(&goal, cells)));
        }
        if let Some(key) = plan.labelled_tables().first() {
            return Err(Error::Unsupported(format!(
                "only single-tile pattern tables are exported, and {} has a {key}",
                plan.name()
            )));
        }
        if patterns.is_empty() {
            let (name, size) = (plan.name(), goal.size());
            return Err(Error::Unsupported(format!("{name} uses no tables on {size}")));
        }
        let paths = |pattern: &Pattern| {
            let name = format!("{}_tiles{}", goal.size(), ranges(&pattern.tiles(), "+"));
            ["bin", "json"].map(|extension| folder.join(format!("{name}.{extension}")))
        };
        std::fs::create_dir_all(folder).map_err(|error| failed("write", folder, error))?;
        // A name is free only for as long as no other export can take it.
        let lock = |[data, _]: [PathBuf; 2]| {
            let in_use =
                || Error::Tables(format!("{} is being written by another export", data.display()));
            Lock::try_take(&data).map_err(|error| failed("write", &data, error))?.ok_or_else(in_use)
        };
        let _locks = patterns.iter().map(paths).map(lock).collect::<Result<Vec<_>>>()?;
        let is_taken = |path: &PathBuf| !force && path.symlink_metadata().is_ok();
        if let Some(path) = patterns.iter().flat_map(paths).find(is_taken) {
            let (path, force) = (path.display(), name_of("force"));
            return Err(Error::Tables(format!("{path} exists; {force} overwrites it")));
        }
        let export = |pattern: Pattern| {
            let (size, [data, description]) = (goal.size(), paths(&pattern));
            let (key, turn) = TableKey::new(size, goal.blank(), pattern.cells, Kind::Classic)
                .ok_or_else(|| Error::unsupported("the pattern has no table"))?;
            let frame = Vec::from_iter((0..size.cells()).map(|cell| turn.cell(size, cell) as u8));
            let (heuristic, store) = (pattern.heuristic(Kind::Classic), &self.0.store);
            let command = build_command(
                &heuristic,
                &goal,
                (Metric::SingleTile, &Default::default()),
                store.path(),
            );
            let Contents::Table(table) =
                store.get(Subject::Table(key), Policy::Any, &command, options)?
            else {
                unreachable!("contents are filed under their subject")
            };
            let (homes, control) =
                (pattern.homes(), BuildControl { cancel: options.cancel, progress: None });
            let bytes = store.threads.install(|| lexicographic(&table, &frame, &homes, control));
            let bytes = bytes.map_err(Error::of_build)?;

            let (subject, histogram) = (Subject::Table(key), table.histogram().to_vec());
            let payload_checksum = crc32fast::hash(&bytes);
            let header = Header { subject, histogram, payload_bytes: 0, payload_checksum };
            let info =
                self.info(&TableFile::new(data, Some(subject), Some(pattern), None), header)?;
            let info = TableInfo { bytes: bytes.len() as u64, version: VERSION, ..info };
            for (path, contents) in
                [(&info.path, &bytes[..]), (&description, describe(&info).as_bytes())]
            {
                replace_file(path, contents).map_err(|error| failed("write", path, error))?;
            }
            Ok(info)
        };
        patterns.into_iter().map(export).collect()
    }
}

fn describe(info: &TableInfo) -> String {
    let goal = &info.goal;
    let fields = serde_json::json!({
        "format": "tilepdb-export",
        "version": info.version,
        "file": info.path.file_name().map(|name| name.to_string_lossy()),
        "bytes": info.bytes,
        "crc32": info.checksum,
        "size": goal.size().to_string(),
        "rows": goal.size().rows(),
        "columns": goal.size().columns(),
        "cells": goal.size().cells(),
        "goal": goal.tiles(),
        "tiles": info.tiles,
        "kind": Kind::Classic.name(),
        "formula": FORMULA,
        "unreachable": u8::MAX,
        "entries": info.entries(),
        "mean": info.mean(),
        "histogram": info.histogram,
    });
    let fields = fields.as_object().into_iter().flatten();
    let lines = Vec::from_iter(fields.map(|(name, value)| format!("  \"{name}\": {value}")));
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}
