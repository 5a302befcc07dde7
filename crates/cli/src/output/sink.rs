//! Where the records of a run go, and what is said about them on the way.

use super::Output;
use super::journal::{Checkpoints, Journal};
use super::printer::Printer;
use super::tally::Tally;
use crate::args::Style;
use crate::input::located;
use crate::terminal;
use anyhow::{Context, Result};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use tilepdb_formats::records::{Format, JsonArray, Record, Status};

/// Standard error names no more faulty records than this. The output has them all.
const MOST_COMPLAINTS: u64 = 20;

pub enum Target {
    Stream(Stream),
    File(Box<Journal>),
}

impl Target {
    /// Opens the destination. A file is locked, and not yet changed.
    pub fn open(path: Option<&Path>, format: Format, step: u64) -> Result<Target> {
        Ok(match Output::claim(path)? {
            Output::Stream(out) => {
                Target::Stream(Stream { out, is_array: format == Format::Json, array: None })
            }
            Output::File(file) => Target::File(Box::new(Journal::new(file, format, step))),
        })
    }

    /// Starts a file from nothing. See [`Journal::restart`].
    pub fn restart(&mut self, force: bool, is_resumable: bool) -> Result<()> {
        if let Target::File(journal) = self { journal.restart(force, is_resumable) } else { Ok(()) }
    }

    /// The record that an earlier try has left at a place of the file.
    pub fn earlier(&mut self, place: u64) -> Result<Option<Record>> {
        if let Target::File(journal) = self { journal.earlier(place) } else { Ok(None) }
    }

    pub fn close(self) -> Result<()> {
        match self {
            Target::File(journal) => journal.close(),
            Target::Stream(stream) => stream.close(),
        }
    }
}

/// A pipe or a terminal, which takes the lines of records in order.
pub struct Stream {
    out: Box<dyn Write + Send>,
    is_array: bool,
    /// Once it has begun.
    array: Option<JsonArray>,
}

impl Stream {
    pub fn write(&mut self, lines: &[u8]) -> Result<()> {
        let items = self.is_array.then(|| self.array.get_or_insert_default().items(lines));
        self.out.write_all(items.as_deref().unwrap_or(lines)).context("cannot write the results")
    }

    pub fn close(mut self) -> Result<()> {
        self.array
            .iter()
            .try_for_each(|array| self.out.write_all(array.end()))
            .context("cannot write the results")
    }
}

pub struct Sink {
    target: Target,
    printer: Printer,
    pub tally: Tally,
    has_header: bool,
    /// Whether the user reads the records themselves, and needs no second telling of a fault.
    on_screen: bool,
    complaints: u64,
    bytes: Vec<u8>,
}

impl Sink {
    pub fn new(target: Target, printer: Printer, tally: Tally) -> Sink {
        let on_screen = matches!(target, Target::Stream(_))
            && printer.style == Style::Text
            && io::stdout().is_terminal();
        Sink {
            target,
            printer,
            tally,
            has_header: false,
            on_screen,
            complaints: 0,
            bytes: Vec::new(),
        }
    }

    /// Whether records must come in input order. A file takes each as soon as it is finished, except
    /// under `--format length`, whose lines have no id.
    pub fn needs_order(&self) -> bool {
        matches!(self.target, Target::Stream(_)) || self.printer.style == Style::Length
    }

    /// Where hard boards keep their places, if the output is one that can be resumed.
    pub fn checkpoints(&self) -> Option<Checkpoints> {
        match &self.target {
            Target::File(journal) if self.printer.is_resumable() => {
                Some(journal.checkpoints.clone())
            }
            _ => None,
        }
    }

    /// Writes the records of some tries, each with the best of its board's earlier tries. The boards in
    /// `checkpointed` lose their checkpoints if their records are final. Calls with no records give a file its
    /// chance to sync.
    pub fn write(&mut self, mut tries: Vec<Record>, checkpointed: &[u64]) -> Result<()> {
        tries.sort_by_cached_key(|record| record.sequence);
        self.printer.fit(&tries);
        let has_records = !tries.is_empty();
        if has_records {
            self.write_header()?;
        }
        self.bytes.clear();
        let (mut lengths, mut spent, mut faulty) = (Vec::new(), Vec::new(), Vec::new());
        for tried in tries {
            let earlier = self.target.earlier(tried.sequence)?;
            // A try that was refused is reported, and leaves the file's record as it is.
            let is_refused = tried.status == Status::Invalid
                && earlier.as_ref().is_some_and(|it| it.status != Status::Invalid);
            let met_limit = tried.status == Status::Limit;
            let record = match earlier {
                Some(earlier) if !is_refused => tried.after(earlier),
                _ => tried,
            };
            self.tally.add(&record);
            self.tally.unanswered |= met_limit && record.status != Status::Optimal;
            if !is_refused {
                let start = self.bytes.len();
                self.printer.push(&record, &mut self.bytes);
                lengths.push((record.sequence, self.bytes.len() - start));
            }
            spent.extend(
                checkpointed.iter().filter(|&&it| it == record.sequence && record.is_final()),
            );
            if record.status == Status::Invalid || record.objection().is_some() {
                faulty.push(record);
            }
        }
        match &mut self.target {
            Target::File(journal) => {
                journal.append(&self.bytes, &lengths, spent)?;
                if journal.file.is_due(&self.tally) {
                    journal.begin()?;
                }
            }
            Target::Stream(_) if !has_records => {}
            Target::Stream(stream) => stream.write(&self.bytes)?,
        }
        faulty.iter().for_each(|record| self.complain(record));
        Ok(())
    }

    /// Writes the header, once.
    fn write_header(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_header, true) {
            return Ok(());
        }
        let header = self.printer.header();
        match &mut self.target {
            Target::File(journal) => journal.write_header(&header),
            Target::Stream(stream) => stream.write(&header),
        }
    }

    fn complain(&mut self, record: &Record) {
        if self.on_screen {
            return;
        }
        self.complaints += 1;
        if self.complaints <= MOST_COMPLAINTS {
            terminal::note(located(record, record.message.as_deref().unwrap_or_default()));
        } else if self.complaints == MOST_COMPLAINTS + 1 {
            terminal::note("further faults are only in the records");
        }
    }

    /// Leaves the output in input order. A complete run has its header or its brackets even without records.
    pub fn close(mut self, complete: bool) -> Result<Tally> {
        if complete && self.printer.is_resumable() {
            self.write_header()?;
        }
        if let (Target::File(journal), true) = (&mut self.target, complete) {
            journal.file.refuse_if_nothing_ran(&self.tally)?;
            journal.begin()?;
        }
        self.target.close().map(|()| self.tally)
    }
}
