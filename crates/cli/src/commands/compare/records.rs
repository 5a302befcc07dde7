//! `--records`: a record for each row and board, which `--resume` can go on from.

use crate::args::Style;
use crate::output::journal::{Earlier, Journal, check_board};
use crate::output::sink::Target;
use crate::terminal::note;
use anyhow::{Result, bail};
use std::cell::RefCell;
use std::collections::HashSet;
use std::path::Path;
use tilepdb::Answer;
use tilepdb::{BoardResult, Notation, ReadyRows, Trial};
use tilepdb_formats::records::{Fields, Format, Record, group, header_line, push_line};
use tilepdb_formats::units::counted;

pub struct Records<'a> {
    pub target: Target,
    format: Format,
    fields: Fields,
    /// The valid boards of the input.
    jobs: &'a [Record],
    /// For a stream, which cannot be sorted afterwards: the records of the current row, by their places.
    held: Vec<(u64, Vec<u8>)>,
    has_begun: bool,
}

/// Where a row's record of a board belongs in the file.
fn place_in_file(jobs: &[Record], row: usize, board: usize) -> u64 {
    (row * jobs.len() + board + 1) as u64
}

impl<'a> Records<'a> {
    /// Locks the file, and changes nothing in it.
    pub fn open(path: &Path, is_forecast: bool, jobs: &'a [Record]) -> Result<Self> {
        let named = Style::of_path(path).map(Style::format);
        let format = named.filter(|&format| format != Format::Text).unwrap_or(Format::Jsonl);
        let fields =
            Fields::of(group::SOLVE | if is_forecast { group::FORECAST } else { group::COMPARE });
        let target = Target::open(Some(path), format, 1)?;
        Ok(Records { target, format, fields, jobs, held: Vec::new(), has_begun: false })
    }

    /// Gives the rows what the file holds of them.
    pub fn resume(&mut self, rows: &mut ReadyRows, quiet: bool) -> Result<()> {
        let Target::File(journal) = &mut self.target else {
            bail!("--resume needs a regular file as its --records");
        };
        let (kept, fields) = take_up(journal, self.jobs, rows)?;
        fields.into_iter().for_each(|fields| self.fields = fields);
        if kept > 0 && !quiet {
            note(format_args!("resuming after {}", counted(kept, "record")));
        }
        Ok(())
    }

    pub fn write(&mut self, row: usize, results: Vec<(usize, BoardResult)>) -> Result<()> {
        let columns = self.fields.columns();
        let mut lines = Vec::new();
        for (board, result) in results {
            let (mut record, mut line) = (self.jobs[board].clone(), Vec::new());
            let place = place_in_file(self.jobs, row, board);
            result.fill(&mut record, Notation::Blank);
            if let Some(earlier) = self.target.earlier(place)? {
                record = record.after(earlier);
            }
            push_line(&mut line, self.format, &columns, &self.fields.values(&record));
            lines.push((place, line));
        }
        lines.sort_unstable();
        if !lines.is_empty() && !std::mem::replace(&mut self.has_begun, true) {
            let header = header_line(self.format, &columns);
            match &mut self.target {
                Target::File(journal) => {
                    journal.write_header(&header).and_then(|()| journal.begin())?
                }
                Target::Stream(_) => self.held.push((0, header)),
            }
        }
        let Target::File(journal) = &mut self.target else {
            self.held.extend(lines);
            let is_whole = self.held.iter().filter(|line| line.0 > 0).count() >= self.jobs.len();
            return if is_whole { self.flush() } else { Ok(()) };
        };
        let lengths = Vec::from_iter(lines.iter().map(|(place, line)| (*place, line.len())));
        let bytes = Vec::from_iter(lines.into_iter().flat_map(|(_, line)| line));
        journal.append(&bytes, &lengths, Vec::new())
    }

    fn flush(&mut self) -> Result<()> {
        let Target::Stream(stream) = &mut self.target else { return Ok(()) };
        self.held.sort_unstable();
        self.held.drain(..).try_for_each(|(_, line)| stream.write(&line))
    }

    /// Leaves the records in the order of the rows, and of the boards in each.
    pub fn close(mut self) -> Result<()> {
        self.flush().and_then(|()| self.target.close())
    }
}

/// The number of records that count, and the fields of the file's header if it has one.
fn take_up(
    journal: &mut Journal,
    jobs: &[Record],
    rows: &mut ReadyRows,
) -> Result<(usize, Option<Fields>)> {
    let state = RefCell::new((rows, HashSet::new()));
    let place_of = |record: &Record| {
        let Ok(board) = jobs.binary_search_by_key(&record.sequence, |job| job.sequence) else {
            bail!("it was made from other boards: the input has no board {}", record.sequence);
        };
        check_board(record, Some(jobs[board].clone()))?;
        // A value of h alone is quicker to take again.
        let Some((heuristic, search)) = record.heuristic.as_ref().zip(record.search.as_ref())
        else {
            return Ok(None);
        };
        let (rows, kept) = &mut *state.borrow_mut();
        // On a board, `auto` may be the same as another row's heuristic.
        let matching = rows.matching(board, heuristic, search).into_iter();
        let Some(row) = matching.min_by_key(|&row| kept.contains(&(row, board))) else {
            bail!("it holds {search} with {heuristic}, which is no row of this comparison");
        };
        if rows.keep(row, board, Trial::from(record)) {
            kept.insert((row, board));
        }
        Ok(Some(place_in_file(jobs, row, board)))
    };
    let (groups, notation, share) = (group::SOLVE, Notation::Blank, &Record::default());
    let (weight, place_of) = (f64::INFINITY, Some(&place_of as _));
    let earlier = Earlier { groups, kept: &[], threads: 1, notation, share, weight, place_of };
    let fields = journal.resume(&earlier, || jobs.iter().cycle().cloned(), |(), _| ())?.fields;
    Ok((state.borrow().1.len(), fields))
}
