//! Reads the files of a merge, and refuses any that are not of one run.
//!
//! The records are copied to one temporary file and only their places are kept, so neither the
//! number of shards nor the size of the records is limited by open files or memory.

use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use tilepdb::Metric;
use tilepdb_formats::records::{Record, Shard, Status, StoredLines, group, is_whole, read_line};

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

impl Entry {
    /// Whether both are tries of the same share of the same board.
    pub fn is_same_share(&self, other: &Entry) -> bool {
        (self.sequence, self.bound, self.shard) == (other.sequence, other.bound, other.shard)
    }
}

pub struct Gathered {
    /// In the order of board, bound and shard.
    pub entries: Vec<Entry>,
    /// The groups of fields that the records have.
    pub groups: u16,
    /// The names of the user's own fields.
    pub kept: Vec<&'static str>,
    /// The number of boards in the run.
    pub total: u64,
    /// For each bound, or for the batch: the number of shards, and the first file that said so.
    pub counts: BTreeMap<Option<u32>, (u32, usize)>,
    /// The first record, and its file.
    first: Option<(Record, usize)>,
    files: Vec<(String, RefCell<StoredLines>)>,
    copy: File,
    copied: u64,
}

impl Gathered {
    /// `metric` is the one that every record must have, if any.
    pub fn read(paths: &[PathBuf], metric: Option<Metric>) -> Result<Gathered> {
        let copy = tempfile::tempfile().context("cannot make a temporary file")?;
        let (entries, groups, kept, total, counts, first, files) = Default::default();
        let mut gathered =
            Gathered { entries, groups, kept, total, counts, first, files, copy, copied: 0 };
        for path in paths {
            gathered.read_file(path, metric).with_context(|| path.display().to_string())?;
        }
        ensure!(!gathered.entries.is_empty(), "the files hold no record");
        gathered.entries.sort_by_key(|entry| (entry.sequence, entry.bound, entry.shard));
        Ok(gathered)
    }

    /// Whether the shards divide each board's search, not the batch.
    pub fn shares_boards(&self) -> bool {
        self.groups & group::BOUND != 0
    }

    fn read_file(&mut self, path: &Path, metric: Option<Metric>) -> Result<()> {
        let mut lines: Box<dyn BufRead> = match path == "-" {
            true => Box::new(io::stdin().lock()),
            false => Box::new(BufReader::new(File::open(path)?)),
        };
        let file = self.files.len();

        let (mut line, mut next) = (Vec::new(), 1);
        while read_line(&mut lines, &mut line)? {
            let number = next;
            next += line.iter().filter(|&&byte| byte == b'\n').count();
            if number == 1 {
                self.files.push((path.display().to_string(), StoredLines::new(&line)?.into()));
            }
            if line.trim_ascii().is_empty() {
                continue;
            }
            // What a kill or a power cut leaves. The record that was lost shows as a gap.
            let torn = !is_whole(&line) || line.contains(&0);
            let reader = self.files[file].1.get_mut();
            match reader.parse(&line) {
                Ok(Some((record, _))) if reader.may_be_cut(&line, &record) => {
                    terminal::note(format!(
                        "{}: line {number} is left out, since it has no line break and its last \
                         cell may be cut short; add the line break if it is whole",
                        path.display()
                    ));
                }
                Ok(Some((record, _))) if metric.is_some_and(|it| it != record.metric) => {
                    bail!(
                        "line {number}: it is in the {} metric, and --metric names another",
                        record.metric
                    )
                }
                Ok(Some((record, groups))) => self.add(&record, groups, file, &line)?,
                Err(error) if !torn => return Err(error).with_context(|| format!("line {number}")),
                _ => {}
            }
        }
        Ok(())
    }

    fn add(&mut self, record: &Record, groups: u16, file: usize, line: &[u8]) -> Result<()> {
        let (shard, total) =
            record.shard.zip(record.total).context("it was not made with --shard")?;
        let sequence = record.sequence;
        if self.first.is_none() {
            (self.groups, self.total) = (groups, total);
        }
        for kept in &record.kept {
            self.kept.extend(Some(kept.name).filter(|name| !self.kept.contains(name)));
        }
        self.check(record, shard, groups, file)?;
        ensure!(
            record.bound.is_some() || shard.holds(sequence),
            "board {sequence} does not belong to shard {shard}"
        );
        self.copy.write_all(line).context("cannot write a temporary file")?;
        let conclusive = record.status != Status::Limit || record.exhausted;
        self.entries.push(Entry {
            sequence,
            bound: record.bound,
            shard,
            conclusive,
            provisional: !record.is_final(),
            file: file as u32,
            bytes: line.len() as u32,
            offset: self.copied,
        });
        self.copied += line.len() as u64;
        Ok(())
    }

    fn check(&mut self, part: &Record, shard: Shard, groups: u16, file: usize) -> Result<()> {
        let (first, first_file) = self.first.get_or_insert_with(|| (part.clone(), file));
        let (count, count_file) = *self.counts.entry(part.bound).or_insert((shard.count, file));
        let (other, difference) = if part.sequence == first.sequence && part.metric != first.metric
        {
            (*first_file, format!("that is in the {} metric", first.metric))
        } else if (&part.run, part.total) != (&first.run, first.total) {
            (*first_file, "the boards, the goal, the metric or the search flags differ".to_owned())
        } else if part.bound.is_some() != first.bound.is_some() {
            (*first_file, "only one was made with --bound".to_owned())
        } else if groups != self.groups {
            (*first_file, "their fields differ".to_owned())
        } else if shard.count != count {
            (count_file, format!("that has {count} shards"))
        } else {
            return Ok(());
        };
        let (share, other) = (shard.describe(part.bound), &self.files[other].0);
        bail!("{share} is from another run than {other}: {difference}")
    }

    /// Names the shares that are there twice.
    pub fn doubles(&self) -> Vec<String> {
        let pairs = self.entries.iter().zip(&self.entries[1..]).filter(|(a, b)| a.is_same_share(b));
        // A resumed run that was killed leaves a board's old record before its new one.
        let pairs = pairs.filter(|(first, later)| !(first.provisional && first.file == later.file));
        let doubles = BTreeSet::from_iter(pairs.map(|(a, b)| (a.bound, a.shard, a.file, b.file)));
        let name = |file: u32| &self.files[file as usize].0;
        let lines = doubles.into_iter().map(|(bound, shard, one, other)| {
            let share = shard.describe(bound);
            format!("{share} is doubled, in {} and in {}; it counts once", name(one), name(other))
        });
        lines.collect()
    }

    pub fn record(&self, entry: &Entry) -> Result<Record> {
        let (mut copy, mut line) = (&self.copy, vec![0; entry.bytes as usize]);
        copy.seek(SeekFrom::Start(entry.offset))?;
        copy.read_exact(&mut line)?;
        let mut lines = self.files[entry.file as usize].1.borrow_mut();
        Ok(lines.parse(&line)?.context("a record has changed")?.0)
    }
}
