//! The output file of a run: records are appended as they finish, and sorted at the end.
//!
//! Invariant: whenever the process dies, the file holds whole records and at most one torn line, at
//! its end. A board's last record holds the best of all its tries. A checkpoint is removed only after its
//! board's record is synced. A JSON array has its brackets and commas in their places only once it is closed.

mod checkpoints;
mod parse;
mod recover;
mod spans;

pub use checkpoints::Checkpoints;
pub use recover::{Earlier, Resumed, check_board};
pub use spans::Spans;

use super::file::OutputFile;
use anyhow::{Context, Result};
use std::time::{Duration, Instant};
use tilepdb_formats::records::{Format, JsonArray, Record, StoredLines, read_line};

/// A record that is written survives the process at once, and a power cut after this long.
const SYNC_EVERY: Duration = Duration::from_secs(1);

pub struct Journal {
    pub file: OutputFile,
    pub checkpoints: Checkpoints,
    format: Format,
    /// The bytes before the first record.
    header: u64,
    spans: Spans,
    /// The reader of the records, if the file was resumed.
    lines: Option<StoredLines>,
    synced: Instant,
    unsynced: bool,
    /// The boards whose checkpoints are deleted after the next sync.
    spent: Vec<u64>,
}

impl Journal {
    /// `step` is the distance between the sequence numbers of the run's boards.
    pub fn new(file: OutputFile, format: Format, step: u64) -> Journal {
        Journal {
            checkpoints: Checkpoints::beside(&file.path),
            file,
            format,
            header: 0,
            spans: Spans::new(step),
            lines: None,
            synced: Instant::now(),
            unsynced: false,
            spent: Vec::new(),
        }
    }

    /// Starts from nothing. The work of an earlier run is refused without `force`, and with it stays until
    /// this run [begins](Journal::begin).
    pub fn restart(&mut self, force: bool, resumable: bool) -> Result<()> {
        let advice = if resumable { ", and --resume goes on with it" } else { "" };
        self.file.allow_replacing(force, self.checkpoints.mark_stale(), advice)
    }

    /// Puts what this run has written in the place of any earlier work.
    pub fn begin(&mut self) -> Result<()> {
        if !self.file.has_begun() {
            self.checkpoints.discard(None);
            self.file.begin()?;
            self.unsynced = true;
        }
        Ok(())
    }

    /// Writes the header, unless the file has one.
    pub fn write_header(&mut self, header: &[u8]) -> Result<()> {
        if self.file.length() == 0 {
            self.file.append(header)?;
            self.header = self.file.length();
        }
        Ok(())
    }

    /// The record that an earlier try has left for a board.
    pub fn earlier(&mut self, sequence: u64) -> Result<Option<Record>> {
        let Some((lines, span)) = self.lines.as_mut().zip(self.spans.find(sequence)) else {
            return Ok(None);
        };
        let (mut reader, mut line, mut skipped) = (self.file.reader(span.offset), Vec::new(), 0);
        for _ in 0..self.spans.records_before(span, sequence) {
            read_line(&mut reader, &mut line)?;
            skipped += line.len() as u64;
        }
        read_line(&mut reader, &mut line)?;
        let parsed =
            lines.parse(&line).ok().flatten().filter(|_| skipped + line.len() as u64 <= span.bytes);
        let (record, _) = parsed.with_context(|| self.file.changed())?;
        self.spans.isolate(sequence, skipped, line.len() as u64);
        Ok(Some(record))
    }

    /// Appends `bytes`, which are the records whose sequence numbers and lengths are given. Each replaces
    /// the [earlier](Journal::earlier) one, which must have been asked for. The checkpoints of the boards in
    /// `spent` go once these are safe.
    pub fn append(
        &mut self,
        bytes: &[u8],
        records: &[(u64, usize)],
        spent: Vec<u64>,
    ) -> Result<()> {
        let mut offset = self.file.length();
        self.file.append(bytes)?;
        for &(sequence, length) in records {
            self.spans.add(sequence, offset, length as u64, true);
            offset += length as u64;
        }
        self.spent.extend(spent);
        self.unsynced |= !bytes.is_empty();
        if self.synced.elapsed() >= SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    fn sync(&mut self) -> Result<()> {
        // A checkpoint is work too, and a resumed run must find it beside this run's records.
        if !self.file.has_begun() && self.checkpoints.has_new() {
            self.begin()?;
        }
        if std::mem::take(&mut self.unsynced) {
            self.file.sync()?;
        }
        self.synced = Instant::now();
        self.spent.drain(..).for_each(|sequence| self.checkpoints.remove(sequence));
        Ok(())
    }

    /// Leaves the records in input order, each board once.
    pub fn close(mut self) -> Result<()> {
        self.file.check()?;
        self.sync()?;
        if !self.file.has_begun() {
            return Ok(());
        }
        self.checkpoints.remove_remains();
        let pieces = || self.spans.in_order().map(|span| (span.offset, span.bytes));
        let end = pieces()
            .try_fold(self.header, |end, (offset, bytes)| (offset == end).then_some(end + bytes));
        let array = (self.format == Format::Json).then(JsonArray::default);
        if end == Some(self.file.length()) && array.is_none() {
            return Ok(());
        }
        self.file.rearrange([(0, self.header)].into_iter().chain(pieces()), array)
    }
}
