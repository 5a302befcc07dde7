//! An instance file, read into columns. Invariant: its boards share one size, goal and metric, since
//! they are bound for one array and one solver.

use crate::boards::{Sides, sides, size_of_sides};
use crate::errors::Failure;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::cell::Cell;
use std::io::{self, Read};
use tilepdb::{Board, Goal};
use tilepdb_formats::instances::{Entry, Item, ReadOptions, Reader};

/// A Python function that returns up to so many bytes. What it raises is kept for the caller,
/// since the reader would turn it into words.
struct Source<'a, 'py> {
    read: &'a Bound<'py, PyAny>,
    raised: &'a Cell<Option<PyErr>>,
}

impl Read for Source<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let py = self.read.py();
        let mut fill = || -> PyResult<usize> {
            // Lets other threads run, as reading from memory would not.
            py.detach(|| ());
            py.check_signals()?;
            let bytes = self.read.call1((buffer.len(),))?;
            Ok(bytes.extract::<&[u8]>()?.read(buffer)?)
        };
        fill().map_err(|error| {
            self.raised.set(Some(error));
            io::Error::other("raised in Python")
        })
    }
}

#[derive(Default)]
struct Columns {
    first: Option<Entry>,
    tiles: Vec<u8>,
    lines: Vec<u8>,
    expected: Vec<u8>,
    ids: String,
    /// Where each id ends in `ids`, in characters.
    id_ends: Vec<u8>,
    id_characters: u64,
    /// Whether a length was left out for being that of a partial goal.
    has_partial_claims: bool,
}

fn stated_goal(entry: &Entry) -> Option<Board> {
    entry.goal.as_ref().and_then(|goal| goal.board(entry.board.size()).ok())
}

impl Columns {
    fn push(&mut self, entry: Entry) -> Result<(), String> {
        let first = self.first.get_or_insert_with(|| entry.clone());
        let (size, first_size, line) = (entry.board.size(), first.board.size(), first.line);
        if size != first_size {
            return Err(format!("this board is {size}, but that of line {line} is {first_size}"));
        }
        if entry.goal != first.goal && stated_goal(&entry) != stated_goal(first) {
            return Err(format!("this board's goal is not that of line {line}"));
        }
        if entry.metric.unwrap_or_default() != first.metric.unwrap_or_default() {
            return Err(format!("this board's metric is not that of line {line}"));
        }
        // The widths of `tilepdb._boards.tile_type`.
        for &tile in entry.board.tiles() {
            match size.cells() {
                ..=0x100 => self.tiles.push(tile as u8),
                0x101..=0x1_0000 => self.tiles.extend((tile as u16).to_ne_bytes()),
                _ => self.tiles.extend(tile.to_ne_bytes()),
            }
        }
        self.lines.extend(entry.line.to_ne_bytes());
        self.has_partial_claims |= entry.expected.is_some() && !entry.partial.is_whole();
        self.expected.extend(
            entry.expected.filter(|_| entry.partial.is_whole()).map_or(-1, i64::from).to_ne_bytes(),
        );
        self.ids.push_str(&entry.id);
        self.id_characters += entry.id.chars().count() as u64;
        self.id_ends.extend(self.id_characters.to_ne_bytes());
        Ok(())
    }
}

#[derive(IntoPyObject)]
pub struct Contents<'py> {
    size: Option<Sides>,
    goal: Option<String>,
    metric: String,
    tiles: Bound<'py, PyByteArray>,
    lines: Bound<'py, PyByteArray>,
    expected: Bound<'py, PyByteArray>,
    ids: String,
    id_ends: Bound<'py, PyByteArray>,
    notes: Vec<String>,
}

/// `name` is the file's, for messages.
#[pyfunction]
pub fn read_instances<'py>(
    read: &Bound<'py, PyAny>,
    name: &str,
    size: Option<Sides>,
    positions: bool,
    pairs: bool,
) -> PyResult<Contents<'py>> {
    let options = ReadOptions {
        size: size.map(size_of_sides).transpose()?,
        positions,
        pairs,
        ..ReadOptions::default()
    };
    let (raised, mut columns, mut notes) = (Cell::new(None), Columns::default(), Vec::new());
    let mut reader = Reader::new(Source { read, raised: &raised }, options);
    let outcome = reader.try_for_each(|item| match item {
        Item::Board(entry) => {
            let line = Some(entry.line);
            columns.push(entry).map_err(|why| (line, why))
        }
        Item::Invalid { line, message, .. } => Err((line, message)),
        Item::Note(note) => {
            notes.push(format!("{name}: {note}"));
            Ok(())
        }
    });
    if let Some(error) = raised.take() {
        return Err(error);
    }
    if let Err((line, why)) = outcome {
        let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
        return Err(Failure::Input(format!("{name}{line}: {why}"), None).into());
    }
    notes.extend(
        columns
            .has_partial_claims
            .then(|| format!("{name}: the lengths of partial goals are left out of expected")),
    );
    let column = |bytes: Vec<u8>| PyByteArray::new(read.py(), &bytes);
    Ok(Contents {
        size: columns.first.as_ref().map(|first| sides(first.board.size())),
        metric: columns
            .first
            .as_ref()
            .and_then(|first| first.metric)
            .unwrap_or_default()
            .to_string(),
        goal: columns.first.and_then(|first| first.goal).as_ref().map(Goal::to_string),
        tiles: column(columns.tiles),
        lines: column(columns.lines),
        expected: column(columns.expected),
        ids: columns.ids,
        id_ends: column(columns.id_ends),
        notes,
    })
}
