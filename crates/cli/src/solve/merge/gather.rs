//! Reads the files of a merge, and refuses any that are not of one run.
//!
//! The records are copied to one temporary file and only their places are kept, so neither the
//! number of shards nor the size of the records is limited by open files or memory.

use super::share_name;
use crate::common::record::stored::{Layout, read_line};
use crate::common::record::{Fields, Part, Record, Shard, Status};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// One record's place in the run, and in the temporary file.
pub struct Entry {
    pub sequence: u64,
    pub bound: Option<u32>,
    pub shard: Shard,
    /// False where a limit ended the search.
    pub conclusive: bool,
    /// Whether `--resume` would try the board again, and append another record.
    provisional: bool,
    file: u32,
    bytes: u32,
    offset: u64,
}

pub struct Gathered {
    /// In the order of board, bound and shard.
    pub entries: Vec<Entry>,
    pub fields: Fields,
    /// The number of boards in the run.
    pub total: u64,
    /// For each bound, or for the batch: the number of shards, and the first file that said so.
    pub counts: BTreeMap<Option<u32>, (u32, usize)>,
    /// The first record's run, and its file.
    first: Option<(Part, usize)>,
    files: Vec<(String, Layout)>,
    copy: File,
    copied: u64,
}

impl Gathered {
    pub fn read(paths: &[PathBuf]) -> Result<Gathered> {
        let mut gathered = Gathered {
            entries: Vec::new(),
            fields: Fields::default(),
            total: 0,
            counts: BTreeMap::new(),
            first: None,
            files: Vec::new(),
            copy: tempfile::tempfile().context("cannot make a temporary file")?,
            copied: 0,
        };
        for path in paths {
            gathered.read_file(path).with_context(|| path.display().to_string())?;
        }
        ensure!(!gathered.entries.is_empty(), "the files hold no record");
        gathered.entries.sort_by_key(|entry| (entry.sequence, entry.bound, entry.shard));
        Ok(gathered)
    }

    /// Whether the shards divide each board's search, not the batch.
    pub fn shares_boards(&self) -> bool {
        self.fields.bound
    }

    fn read_file(&mut self, path: &Path) -> Result<()> {
        let mut lines: Box<dyn BufRead> = match path == "-" {
            true => Box::new(io::stdin().lock()),
            false => Box::new(BufReader::new(File::open(path)?)),
        };
        let file = self.files.len();
        self.files.push((path.display().to_string(), Layout::Jsonl));
        let (mut line, mut number) = (Vec::new(), 0);
        while read_line(&mut lines, &mut line)? {
            number += 1;
            if number == 1 {
                self.files[file].1 = Layout::of(&line)?;
            }
            let layout = &self.files[file].1;
            // What a kill or a power cut leaves. The record that was lost shows as a gap.
            let torn = !line.ends_with(b"\n") || line.contains(&0);
            if layout.is_header(&line) || torn && layout.parse(&line).is_err() {
                continue;
            }
            let (record, fields) = layout.parse(&line).with_context(|| format!("line {number}"))?;
            self.add(&record, fields, file, &line)?;
        }
        Ok(())
    }

    fn add(&mut self, record: &Record, fields: Fields, file: usize, line: &[u8]) -> Result<()> {
        let part = record.part.as_deref().context("it was not made with --shard")?;
        let sequence = record.place.sequence;
        if self.first.is_none() {
            (self.fields, self.total) = (fields, part.total);
        }
        self.check(part, fields, file)?;
        let in_place = part.bound.is_some() || part.shard.holds(sequence);
        ensure!(in_place, "board {sequence} does not belong to shard {}", part.shard);
        self.copy.write_all(line).context("cannot write a temporary file")?;
        let conclusive = record.status != Status::Limit || record.exhausted;
        self.entries.push(Entry {
            sequence,
            bound: part.bound,
            shard: part.shard,
            conclusive,
            provisional: !conclusive || record.status == Status::Invalid,
            file: file as u32,
            bytes: line.len() as u32,
            offset: self.copied,
        });
        self.copied += line.len() as u64;
        Ok(())
    }

    fn check(&mut self, part: &Part, fields: Fields, file: usize) -> Result<()> {
        let (first, first_file) = self.first.get_or_insert_with(|| (part.clone(), file));
        let (count, count_file) =
            *self.counts.entry(part.bound).or_insert((part.shard.count, file));
        let (other, difference) = if (&part.run, part.total) != (&first.run, first.total) {
            (*first_file, "the boards, the goal or the search flags differ".to_owned())
        } else if part.bound.is_some() != first.bound.is_some() {
            (*first_file, "only one was made with --bound".to_owned())
        } else if fields != self.fields {
            (*first_file, "their fields differ".to_owned())
        } else if part.bound.is_some() && part.version != first.version {
            (
                *first_file,
                format!(
                    "versions {} and {} may split a search differently",
                    part.version, first.version
                ),
            )
        } else if part.shard.count != count {
            (count_file, format!("that has {count} shards"))
        } else {
            return Ok(());
        };
        let (share, other) = (share_name(part.shard, part.bound), &self.files[other].0);
        bail!("{share} is from another run than {other}: {difference}")
    }

    /// Keeps one record of each share of each board, and names the shares that were there twice.
    pub fn drop_doubles(&mut self) -> Vec<String> {
        let mut doubles = BTreeSet::new();
        self.entries.dedup_by(|later, kept| {
            if (later.sequence, later.bound, later.shard) != (kept.sequence, kept.bound, kept.shard)
            {
                return false;
            }
            // A resumed run that was killed leaves a board's old record before its new one.
            if !(kept.provisional && kept.file == later.file) {
                doubles.insert((kept.bound, kept.shard, kept.file.min(later.file), later.file));
            }
            if kept.provisional {
                std::mem::swap(later, kept);
            }
            true
        });
        let name = |file: u32| &self.files[file as usize].0;
        let lines = doubles.into_iter().map(|(bound, shard, one, other)| {
            let share = share_name(shard, bound);
            format!("{share} is doubled, in {} and in {}; it counts once", name(one), name(other))
        });
        lines.collect()
    }

    pub fn record(&self, entry: &Entry) -> Result<Record> {
        let (mut copy, mut line) = (&self.copy, vec![0; entry.bytes as usize]);
        copy.seek(SeekFrom::Start(entry.offset))?;
        copy.read_exact(&mut line)?;
        Ok(self.files[entry.file as usize].1.parse(&line)?.0)
    }
}
